#include "array/ops/sets/bins.h"

#include "array/host_number.h"
#include "array/ops/sets/lookup.h"
#include "array/primitives/cast.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "even_bin.text.h"
#include "even_edge.text.h"

// Even edges

static double rounded_to_float16(double number) {
    int exponent;
    frexp(number, &exponent);
    double spacing = ldexp(1, (exponent > -13 ? exponent : -13) - 11);
    double nearest = rint(number / spacing) * spacing;
    return fabs(nearest) < 0x1p16 ? nearest : nearest * INFINITY;
}

static double rounded_to(lw_dtype dtype, double number) {
    if (dtype == LW_FLOAT16) return rounded_to_float16(number);
    return dtype == LW_FLOAT32 ? (float)number : number;
}

static double step_of(const binning *bins) {
    double span = rounded_to(bins->arithmetic, bins->high - bins->low);
    return rounded_to(bins->arithmetic, span / rounded_to(bins->arithmetic, (double)bins->count));
}

// As even_edge.kernel does.
static double edge_at(const binning *bins, double step, int64_t i) {
    lw_dtype dtype = bins->arithmetic;
    double covered = rounded_to(dtype, rounded_to(dtype, (double)i) * step);
    double edge = i == bins->count ? bins->high : rounded_to(dtype, covered + bins->low);
    return rounded_to(bins->precision, edge);
}

static bool has_distinct_edges(const binning *bins) {
    double step = step_of(bins);
    double lower = edge_at(bins, step, 0);
    for (int64_t i = 1; i <= bins->count; i++) {
        double upper = edge_at(bins, step, i);
        if (!(lower < upper && isfinite(lower) && isfinite(upper))) return false;
        lower = upper;
    }
    return true;
}

static lw_array *uploaded_edges(lw_device *device, const binning *bins) {
    int64_t length = bins->count + 1;
    float *elements = allocate((size_t)length * sizeof *elements);
    if (!elements) return NULL;

    double step = step_of(bins);
    for (int64_t i = 0; i < length; i++) elements[i] = (float)edge_at(bins, step, i);
    lw_array *edges = lw_from_host(device, LW_FLOAT32, 1, &length, elements);
    free(elements);
    return edges;
}

static lw_array *computed_edges(lw_device *device, const binning *bins) {
    LW_AUTO(lw_array) *numbers = lw_iota(device, LW_INT64, bins->count + 1);
    LW_AUTO(lw_array) *count = lw_int(bins->count);
    LW_AUTO(lw_array) *step = lw_float(step_of(bins));
    LW_AUTO(lw_array) *low = lw_float(bins->low);
    LW_AUTO(lw_array) *high = lw_float(bins->high);
    LW_AUTO(lw_array) *edges = lw_map(RECIPE(even_edge_text, "even_edge", {"T", bins->arithmetic}),
                                      5, (lw_array *[]){numbers, count, step, low, high});
    return edges ? cast_if_needed(device, edges, bins->precision) : NULL;
}

// An upload may wait, so a device that has the arithmetic computes them itself.
lw_array *edges_of_bins(const lw_array *x, const binning *bins) {
    if (bins->edges) return lw_array_retain(bins->edges);

    lw_dtype dtype = computed_dtype(bins->precision);
    bool can_compute = bins->arithmetic == LW_FLOAT64 ? device_capabilities(x->device)->float64
                                                      : bins->arithmetic == LW_FLOAT32;
    TRY_NULL(check_float64(x->device, dtype == LW_FLOAT64));

    LW_AUTO(lw_array) *edges = (can_compute ? computed_edges : uploaded_edges)(x->device, bins);
    return edges ? cast_if_needed(x->device, edges, dtype) : NULL;
}

// Choosing the bins

static lw_status check_real(lw_array *x) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));

    const dtype_info *type = dtype_of(x->dtype);
    if (type->kind != LW_KIND_COMPLEX && type->kind != LW_KIND_STRUCT) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "bins are of real numbers, not of %s", type->name);
}

// The bound on the count also bounds the time that has_distinct_edges takes.
static lw_status check_even(const lw_device *device, const binning *bins) {
    if (bins->count < 1)
        return FAIL(LW_ERROR_ARGUMENT, "there must be at least 1 bin, not %" PRId64, bins->count);
    if (!(bins->low <= bins->high && isfinite(bins->high - bins->low)))
        return FAIL(LW_ERROR_ARGUMENT, "the range from %g to %g must be finite and not decrease",
                    bins->low, bins->high);
    TRY(check_new_array(device, LW_INT64, 1, &bins->count, &(layout){0}));

    uint64_t edge_size = (uint64_t)dtype_of(computed_dtype(bins->precision))->size;
    if ((uint64_t)bins->count < device_capabilities(device)->max_buffer_bytes / edge_size)
        return LW_OK;
    return FAIL(LW_ERROR_MEMORY,
                "the edges of %" PRId64 " bins do not fit in the memory of %s: take fewer",
                bins->count, lw_device_name(device));
}

// NumPy widens an empty range.
static binning in_arithmetic(binning bins, lw_dtype arithmetic, lw_dtype precision) {
    double widening = bins.low == bins.high ? 0.5 : 0;
    return (binning){bins.count, .low = rounded_to(arithmetic, bins.low - widening),
                     .high = rounded_to(arithmetic, bins.high + widening), arithmetic, precision};
}

// Where NumPy's edges would run together, so that it refuses, they are computed more precisely.
static lw_status settle_even(const lw_array *x, binning wanted, binning *out) {
    TRY(check_even(x->device, &wanted));

    *out = in_arithmetic(wanted, wanted.arithmetic, wanted.precision);
    if (has_distinct_edges(out)) return LW_OK;

    *out = in_arithmetic(wanted, LW_FLOAT64, computed_dtype(wanted.precision));
    if (has_distinct_edges(out)) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT,
                "%s cannot hold distinct edges for %" PRId64 " bins from %.17g to %.17g",
                dtype_of(out->precision)->name, out->count, out->low, out->high);
}

// The type of the edges among such numbers. NumPy has no bfloat16.
static lw_dtype edge_dtype(lw_dtype numbers) {
    if (numbers == LW_BFLOAT16) return LW_FLOAT32;
    return dtype_of(numbers)->kind == LW_KIND_FLOAT ? numbers : LW_FLOAT64;
}

static lw_status bins_between(lw_array *x, lw_array *edges, binning *out) {
    if (!edges) return fail_earlier();
    TRY(check_operands(2, (lw_array *[]){x, edges}, &(lw_device *){NULL}));
    TRY(check_real(edges));
    if (edges->layout.ndim != 1 || edges->layout.shape[0] < 2)
        return FAIL(LW_ERROR_SHAPE, "the edges must be 1-d and at least 2, not of shape %s",
                    SHAPE_TEXT(&edges->layout));

    *out = (binning){edges->layout.shape[0] - 1, edges};
    return LW_OK;
}

lw_status bins_as_given(lw_array *x, const lw_bins *bins, binning *out) {
    TRY(check_real(x));
    if (bins->edges && bins->count != LW_BY_EDGES && bins->count != 0)
        return FAIL(LW_ERROR_ARGUMENT, "an axis has both edges and a count of %" PRId64 " bins",
                    bins->count);
    if (bins->edges || bins->count == LW_BY_EDGES) return bins_between(x, bins->edges, out);

    return settle_even(
        x, (binning){bins->count, NULL, bins->low, bins->high, LW_FLOAT64, edge_dtype(x->dtype)},
        out);
}

static lw_status read_bound(lw_array *bound, const char *role, double *out) {
    host_number number;
    TRY(read_number(bound, role, &number));
    if (number.is_complex) return FAIL(LW_ERROR_DTYPE, "%s must be real", role);

    *out = number.real;
    return LW_OK;
}

static lw_status bins_from_to(lw_array *x, int64_t count, lw_array *low, lw_array *high,
                              edge_rule rule, binning *out) {
    binning wanted = {count};
    TRY(read_bound(low, "the start of the range", &wanted.low));
    TRY(read_bound(high, "the end of the range", &wanted.high));

    lw_dtype of_range;
    lw_dtype of_all;
    TRY(promote(2, (lw_array *[]){low, high}, &of_range));
    TRY(promote(3, (lw_array *[]){low, high, x}, &of_all));
    wanted.arithmetic = edge_dtype(of_range);
    wanted.precision = edge_dtype(of_all);

    if (rule == EDGES_OF_GRID)
        wanted.precision = promote_pair(wanted.arithmetic, edge_dtype(x->dtype));
    if (wanted.precision == LW_FLOAT64 && !device_capabilities(x->device)->float64)
        wanted.precision = computed_dtype(edge_dtype(x->dtype));
    return settle_even(x, wanted, out);
}

lw_status bins_over_range(lw_array *x, int64_t count, lw_array *const *range, edge_rule rule,
                          binning *out) {
    TRY(check_real(x));
    if (range) return bins_from_to(x, count, range[0], range[1], rule, out);

    bool is_empty = layout_size(&x->layout) == 0;
    LW_AUTO(lw_array) *low = is_empty ? lw_int(0) : lw_min(x, LW_ALL_AXES, NULL, NULL);
    LW_AUTO(lw_array) *high = is_empty ? lw_int(1) : lw_max(x, LW_ALL_AXES, NULL, NULL);
    return bins_from_to(x, count, low, high, rule, out);
}

// Finding the bins

static lw_array *search_edges(lw_array *x, lw_array *given) {
    lw_dtype dtype;
    TRY_NULL(compared_dtype(x, given, &dtype));

    LW_AUTO(lw_array) *elements = cast_if_needed(x->device, x, dtype);
    LW_AUTO(lw_array) *edges = cast_like(x->device, given, dtype, &given->layout);
    LW_AUTO(lw_array) *lower = lw_slice(edges, 0, 0, -1, 1);
    LW_AUTO(lw_array) *upper = lw_slice(edges, 0, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *is_in_order = lw_less_equal(lower, upper);
    if (!is_in_order) return NULL;

    LW_AUTO(lw_array) *checked = insist(lower, is_in_order, FAULT_EDGES);
    LW_AUTO(lw_array) *passed = find_places(checked, lower->layout.shape[0], elements, true);
    LW_AUTO(lw_array) *minus_one = lw_int(-1);
    LW_AUTO(lw_array) *bins = lw_add(passed, minus_one);

    LW_AUTO(lw_array) *last = lw_index(edges, 0, -1);
    LW_AUTO(lw_array) *is_inside = lw_less_equal(elements, last);
    return lw_where(is_inside, bins, minus_one);
}

// Roughly a unit in the last place of a number as large as `size`.
static double unit_of(lw_dtype dtype, double size) {
    if (dtype == LW_FLOAT16) return size * 0x1p-10 + 0x1p-14;
    return dtype == LW_FLOAT32 ? size * FLT_EPSILON + FLT_MIN : size * DBL_EPSILON + DBL_MIN;
}

// How far an element's estimated position can be from its true one among the edges. An edge takes
// five roundings and the estimate seven, each of half a unit in the last place of a number no
// greater than twice the farthest edge.
static double rounding_error(const binning *bins) {
    double farthest = fmax(fabs(bins->low), fabs(bins->high));
    return 5 * unit_of(bins->arithmetic, farthest) + unit_of(bins->precision, farthest) +
           10 * unit_of(computed_dtype(bins->precision), farthest);
}

static lw_array *find_even_bins(lw_array *x, const binning *bins, lw_array *edges) {
    // even_bin needs a doubt that spans one edge at most, and bins that int32 can count.
    double factor = (double)bins->count / (bins->high - bins->low);
    double margin = rounding_error(bins) * factor;
    if (margin > 0.25 || bins->count > INT32_MAX / 2) return search_edges(x, edges);

    LW_AUTO(lw_array) *low = lw_float(rounded_to(bins->precision, bins->low));
    LW_AUTO(lw_array) *high = lw_float(rounded_to(bins->precision, bins->high));
    LW_AUTO(lw_array) *scale = lw_float(factor);
    LW_AUTO(lw_array) *shift = lw_float(-bins->low * factor - margin);
    LW_AUTO(lw_array) *doubt = lw_float(2 * margin);
    return lw_map(RECIPE(even_bin_text, "even_bin", {"T", edges->dtype}), 7,
                  (lw_array *[]){x, low, high, scale, shift, doubt, edges});
}

lw_array *find_bins(lw_array *x, const binning *bins) {
    LW_AUTO(lw_array) *edges = edges_of_bins(x, bins);
    if (!edges) return NULL;

    return bins->edges ? search_edges(x, edges) : find_even_bins(x, bins, edges);
}
