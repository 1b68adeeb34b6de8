// Medians and quantiles. The reduced axes become the rows of a matrix. Each quantile has a position
// in its sorted row, and the elements on both sides of that are selected by their ranks. NaNs have
// the highest ranks, so leaving them out only shortens the row.
#include "array/host_number.h"
#include "array/ops/sort/ranks.h"
#include "array/ops/statistics/reduction.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/device.h"
#include "core/types/dtype.h"
#include "quantiles.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/statistics.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

// The position of q among n elements is (n + extra) * q + shift, after a function of
// quantiles.kernel. Hyndman and Fan (1996) define the last eight.
typedef struct method {
    const char *name;
    double extra, shift;
    const char *rounding;
    bool picks_one; // It gives one of the elements.
} method;

static const method methods[] = {
    {"linear", -1, 0, "as_it_is"},
    {"lower", -1, 0, "rounded_down", true},
    {"higher", -1, 0, "rounded_up", true},
    {"nearest", -1, 0, "to_nearest", true},
    {"midpoint", -1, 0, "halfway"},
    {"inverted_cdf", 0, -1, "rounded_up", true},
    {"averaged_inverted_cdf", 0, -1, "up_or_halfway"},
    {"closest_observation", 0, 0, "to_nearest_from_one", true},
    {"interpolated_inverted_cdf", 0, -1, "as_it_is"},
    {"hazen", 0, -0.5, "as_it_is"},
    {"weibull", 1, -1, "as_it_is"},
    {"median_unbiased", 1.0 / 3, -2.0 / 3, "as_it_is"},
    {"normal_unbiased", 0.25, -0.625, "as_it_is"},
};

static lw_status find_method(const char *name, const method **out) {
    for (*out = methods; *out < methods + COUNT_OF(methods); ++*out)
        if (!name || strcmp(name, (*out)->name) == 0) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "there is no method '%.40s': take 'linear', 'lower', 'higher', 'nearest', "
                "'midpoint' or another of NumPy's",
                name);
}

// The elements, with a row for each result.
typedef struct samples {
    lw_array *matrix;
    int64_t length;
    bool skips_nans;
    lw_dtype position_dtype;
    layout result; // For one quantile.
} samples;

static void samples_cleanup(samples *own) {
    lw_array_release(own->matrix);
}

#define AUTO_SAMPLES __attribute__((cleanup(samples_cleanup))) samples

static lw_status take_samples(const reduction *asked, bool skips_nans, samples *out) {
    lw_array *x = asked->elements;
    TRY(check_ordered(x));

    int32_t order[LW_MAX_DIMS], kept = 0, ndim = x->layout.ndim;
    for (int32_t axis = 0; axis < ndim; axis++) {
        bool is_reduced = has_axis(asked->reduced, axis);
        if (!is_reduced) order[kept++] = axis;
        if (!is_reduced || asked->keeps_dims)
            out->result.shape[out->result.ndim++] = is_reduced ? 1 : x->layout.shape[axis];
    }
    for (int32_t axis = 0; axis < ndim; axis++)
        if (has_axis(asked->reduced, axis)) order[kept++] = axis;

    out->length = layout_size(&asked->row);
    out->skips_nans = skips_nans && can_be_nan(x->dtype);
    out->position_dtype = device_capabilities(x->device)->float64 ? LW_FLOAT64 : LW_FLOAT32;
    if (out->position_dtype == LW_FLOAT32 && out->length > 1 << 23)
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "%s has no float64, which positions among %" PRId64
                    " elements need: use lw_partition",
                    lw_device_name(x->device), out->length);

    LW_AUTO(lw_array) *moved = lw_permute_dims(x, ndim, order);
    out->matrix = lw_reshape(moved, 2, (int64_t[]){layout_size(&out->result), out->length});
    return out->matrix ? LW_OK : fail_earlier();
}

static lw_array *with_number(lw_array *(*operate)(lw_array *, lw_array *), lw_array *x,
                             double number) {
    LW_AUTO(lw_array) *scalar = lw_float(number);
    return operate(x, scalar);
}

// A column with how many elements count in each row, or with one entry for all.
static lw_array *counts_of(const samples *from) {
    if (!from->skips_nans) {
        LW_AUTO(lw_array) *length = lw_int(from->length);
        return lw_full(from->matrix->device, from->position_dtype, 2, (int64_t[]){1, 1}, length);
    }

    LW_AUTO(lw_array) *is_number = lw_equal(from->matrix, from->matrix);
    LW_AUTO(lw_array) *counts =
        lw_count_nonzero(is_number, 1, &(int32_t){1}, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    return converted(counts, from->position_dtype);
}

// `shares` are a row, or a scalar.
static lw_array *positions_of(const samples *from, const method *how, lw_array *shares) {
    LW_AUTO(lw_array) *counts = counts_of(from);
    LW_AUTO(lw_array) *spans = with_number(lw_add, counts, how->extra);
    LW_AUTO(lw_array) *scaled = lw_multiply(spans, shares);
    LW_AUTO(lw_array) *exact = with_number(lw_add, scaled, how->shift);
    return lw_map(RECIPE(quantiles_text, how->rounding, {"T", from->position_dtype}), 2,
                  (lw_array *[]){exact, counts});
}

static lw_array *elements_at(const samples *from, lw_array *whole_positions) {
    LW_AUTO(lw_array) *ranks = converted(whole_positions, LW_INT64);
    return elements_of_ranks(from->matrix, ranks);
}

static lw_array *interpolated(const samples *from, lw_array *positions, bool is_median,
                              lw_dtype dtype) {
    LW_AUTO(lw_array) *below = lw_floor(positions);
    LW_AUTO(lw_array) *above = lw_ceil(positions);
    LW_AUTO(lw_array) *both = lw_concat(2, (lw_array *[]){below, above}, 1);
    LW_AUTO(lw_array) *elements = elements_at(from, both);
    LW_AUTO(lw_array) *floats = converted(elements, computed_dtype(dtype));
    if (!floats) return NULL;

    int64_t count = positions->layout.shape[1];
    LW_AUTO(lw_array) *low = lw_slice(floats, 1, 0, count, 1);
    LW_AUTO(lw_array) *high = lw_slice(floats, 1, count, 2 * count, 1);
    if (is_median)
        return lw_map(RECIPE(quantiles_text, "mean_of_two", {"T", floats->dtype}), 2,
                      (lw_array *[]){low, high});

    LW_AUTO(lw_array) *fractions = lw_subtract(positions, below);
    LW_AUTO(lw_array) *shares = converted(fractions, floats->dtype);
    return lw_map(RECIPE(quantiles_text, "between", {"T", floats->dtype}), 3,
                  (lw_array *[]){low, high, shares});
}

// Makes the results of the rows that have a NaN, which is not left out, NaN.
static lw_array *with_nans(const samples *from, lw_array *results) {
    if (from->skips_nans || !can_be_nan(from->matrix->dtype)) return lw_array_retain(results);

    LW_AUTO(lw_array) *is_nan = lw_isnan(from->matrix);
    LW_AUTO(lw_array) *has_nan =
        lw_any(is_nan, 1, &(int32_t){1}, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    LW_AUTO(lw_array) *nan = lw_float(NAN);
    return lw_where(has_nan, nan, results);
}

// What is wanted of each row.
typedef struct query {
    const method *how;
    bool is_median;
    lw_array *shares; // A row, or a scalar.
    layout shape;     // Of q.
    lw_dtype dtype;   // Of the results.
} query;

// A row for each row of the samples, and a column for each share.
static lw_array *table_of(const samples *from, const query *wanted) {
    if (from->length == 0) {
        if (!can_be_nan(wanted->dtype))
            return FAIL_NULL(LW_ERROR_SHAPE,
                             "there are no elements for the method '%s' to give, and %s has no NaN",
                             wanted->how->name, dtype_of(wanted->dtype)->name);

        LW_AUTO(lw_array) *nan = lw_float(NAN);
        int64_t shape[] = {layout_size(&from->result), layout_size(&wanted->shape)};
        return lw_full(from->matrix->device, wanted->dtype, 2, shape, nan);
    }

    bool is_middle_one = wanted->is_median && !from->skips_nans && from->length % 2;
    LW_AUTO(lw_array) *positions = positions_of(from, wanted->how, wanted->shares);
    LW_AUTO(lw_array) *found =
        wanted->how->picks_one || is_middle_one
            ? elements_at(from, positions)
            : interpolated(from, positions, wanted->is_median, wanted->dtype);
    LW_AUTO(lw_array) *results = converted(found, wanted->dtype);
    return with_nans(from, results);
}

static lw_array *answer(const samples *from, const query *wanted) {
    layout all = wanted->shape;
    if (all.ndim + from->result.ndim > LW_MAX_DIMS)
        return FAIL_NULL(LW_ERROR_SHAPE, "the result would have %d axes, of at most %d: flatten q",
                         all.ndim + from->result.ndim, LW_MAX_DIMS);
    for (int32_t axis = 0; axis < from->result.ndim; axis++)
        all.shape[all.ndim++] = from->result.shape[axis];

    LW_AUTO(lw_array) *table = table_of(from, wanted);
    LW_AUTO(lw_array) *by_share = lw_matrix_transpose(table);
    LW_AUTO(lw_array) *shaped = lw_reshape(by_share, all.ndim, all.shape);
    return lw_copy(shaped);
}

static lw_array *median(lw_array *x, bool skips_nans, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options) {
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    AUTO_SAMPLES from = {0};
    TRY_NULL(take_samples(&asked, skips_nans, &from));

    LW_AUTO(lw_array) *half = lw_float(0.5);
    query wanted = {methods, .is_median = true, half, .dtype = real_result(&asked)};
    TRY_NULL(dtype_check(wanted.dtype));
    return answer(&from, &wanted);
}

// q as shares of `whole`, with its range checked: at once for a scalar, and else on the device.
static lw_array *shares_of(const samples *from, lw_array *q, double whole) {
    lw_kind kind = dtype_of(q->dtype)->kind;
    if (kind == LW_KIND_COMPLEX || kind == LW_KIND_STRUCT)
        return FAIL_NULL(LW_ERROR_DTYPE, "q must be real, not %s", dtype_of(q->dtype)->name);

    if (!q->device) {
        host_number given;
        TRY_NULL(read_number(q, "q", &given));
        if (given.real >= 0 && given.real <= whole) return lw_float(given.real / whole);
        return FAIL_NULL(LW_ERROR_ARGUMENT, "q is %g, but must be from 0 to %g", given.real, whole);
    }

    LW_AUTO(lw_array) *row = lw_reshape(q, 2, (int64_t[]){1, layout_size(&q->layout)});
    LW_AUTO(lw_array) *floats = converted(row, from->position_dtype);
    LW_AUTO(lw_array) *shares = with_number(lw_divide, floats, whole);
    LW_AUTO(lw_array) *is_not_low = with_number(lw_greater_equal, shares, 0);
    LW_AUTO(lw_array) *is_not_high = with_number(lw_less_equal, shares, 1);
    LW_AUTO(lw_array) *is_right = lw_logical_and(is_not_low, is_not_high);
    return insist(shares, is_right, FAULT_QUANTILE);
}

static lw_dtype quantile_dtype(const reduction *asked, lw_array *q, const method *how) {
    if (how->picks_one) return asked->elements->dtype;

    // A device without float64 cannot promote integers with floats.
    if (q->is_weak || !device_capabilities(asked->elements->device)->float64)
        return real_result(asked);

    lw_dtype common = lw_result_type(2, (lw_array *[]){asked->elements, q});
    return lw_dtype_kind(common) == LW_KIND_FLOAT ? common : real_result(asked);
}

static lw_array *quantiles(lw_array *x, bool skips_nans, lw_array *q, double whole,
                           int32_t axis_count, const int32_t *axes,
                           const lw_quantile_options *options) {
    lw_quantile_options own;
    query wanted = {0};
    TRY_NULL(require_device(2, (lw_array *[]){x, q}, &(lw_device *){NULL}));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(find_method(own.method, &wanted.how));

    AUTO_REDUCTION asked =
        reduction_of(x, axis_count, axes, LW_OPTIONS(lw_reduce_options, .keepdims = own.keepdims));
    AUTO_SAMPLES from = {0};
    TRY_NULL(take_samples(&asked, skips_nans, &from));

    LW_AUTO(lw_array) *shares = shares_of(&from, q, whole);
    if (!shares) return NULL;

    wanted.shares = shares;
    wanted.shape = q->layout;
    wanted.dtype = quantile_dtype(&asked, q, wanted.how);
    TRY_NULL(dtype_check(wanted.dtype));
    return answer(&from, &wanted);
}

lw_array *lw_median(lw_array *x, int32_t axis_count, const int32_t *axes,
                    const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(median(x, false, axis_count, axes, options));
}

lw_array *lw_nanmedian(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options) {
    ENTER();
    return AS_ONE_CALL(median(x, true, axis_count, axes, options));
}

lw_array *lw_quantile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                      const lw_quantile_options *options) {
    ENTER();
    return AS_ONE_CALL(quantiles(x, false, q, 1, axis_count, axes, options));
}

lw_array *lw_nanquantile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                         const lw_quantile_options *options) {
    ENTER();
    return AS_ONE_CALL(quantiles(x, true, q, 1, axis_count, axes, options));
}

lw_array *lw_percentile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                        const lw_quantile_options *options) {
    ENTER();
    return AS_ONE_CALL(quantiles(x, false, q, 100, axis_count, axes, options));
}

lw_array *lw_nanpercentile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                           const lw_quantile_options *options) {
    ENTER();
    return AS_ONE_CALL(quantiles(x, true, q, 100, axis_count, axes, options));
}
