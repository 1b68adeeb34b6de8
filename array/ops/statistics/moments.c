// Means and variances. The parts of complex numbers are reduced each on its own, in one pass.
#include "array/ops/results.h"
#include "array/ops/statistics/reduction.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "moments.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/statistics.h>

#include <math.h>

static lw_function *moments_function(const char *name, lw_dtype number) {
    const lw_field fields[] = {
        {"pivot", number}, {"offset", number}, {"squares", number}, {"count", number}};
    return RECIPE(moments_text, name, {"T", number},
                  {"moments", lw_dtype_struct("running_moments", 4, fields)});
}

// How many elements count in each row, less `correction`. It is NaN unless both are positive.
static lw_array *divisor_of(const reduction *asked, double correction, lw_dtype dtype) {
    int64_t length = layout_size(&asked->row);
    if (!asked->is_number)
        return lw_float(length > 0 && (double)length > correction ? (double)length - correction
                                                                  : NAN);

    LW_AUTO(lw_array) *whole = reduce_in(asked, SUM, place_dtype(length), asked->is_number);
    LW_AUTO(lw_array) *count = converted(whole, dtype);
    LW_AUTO(lw_array) *taken = lw_float(correction);
    return lw_map(moments_function("corrected", dtype), 2, (lw_array *[]){count, taken});
}

static lw_array *divided(const reduction *asked, lw_array *totals, double correction) {
    LW_AUTO(lw_array) *divisor = totals ? divisor_of(asked, correction, totals->dtype) : NULL;
    return lw_divide(totals, divisor);
}

static lw_array *mean_of_part(const reduction *asked, lw_dtype dtype, lw_array *part) {
    LW_AUTO(lw_array) *total = reduce_in(asked, SUM, computed_dtype(dtype), part);
    LW_AUTO(lw_array) *mean = divided(asked, total, 0);
    return converted(mean, dtype);
}

static lw_array *mean_of(const reduction *asked) {
    lw_dtype dtype = real_result(asked);
    TRY_NULL(dtype_check(dtype));
    if (!is_complex(asked->elements->dtype)) return mean_of_part(asked, dtype, asked->elements);

    LW_AUTO(lw_array) *real = lw_real(asked->elements);
    LW_AUTO(lw_array) *imag = lw_imag(asked->elements);
    LW_AUTO(lw_array) *real_mean = mean_of_part(asked, dtype, real);
    LW_AUTO(lw_array) *imag_mean = mean_of_part(asked, dtype, imag);
    return lw_make_complex(real_mean, imag_mean);
}

static lw_array *squares_of_part(const reduction *asked, lw_dtype dtype, lw_array *part) {
    static const double no_elements[4] = {0};

    LW_AUTO(lw_operator) *merge =
        lw_operator_create(moments_function("merge", dtype), no_elements, LW_COMMUTATIVE);
    LW_AUTO(lw_array) *each = asked->is_number
                                  ? lw_map(moments_function("moments_if", dtype), 2,
                                           (lw_array *[]){part, asked->is_number})
                                  : lw_map(moments_function("moments_of", dtype), 1, &part);
    LW_AUTO(lw_array) *all = reduce_as(asked, merge, each);
    return lw_map(moments_function("squares_of", dtype), 1, &all);
}

// The sum of the squared distances from the mean.
static lw_array *squares_of(const reduction *asked, lw_dtype dtype) {
    if (!is_complex(asked->elements->dtype)) return squares_of_part(asked, dtype, asked->elements);

    LW_AUTO(lw_array) *real = lw_real(asked->elements);
    LW_AUTO(lw_array) *imag = lw_imag(asked->elements);
    LW_AUTO(lw_array) *real_squares = squares_of_part(asked, dtype, real);
    LW_AUTO(lw_array) *imag_squares = squares_of_part(asked, dtype, imag);
    return lw_add(real_squares, imag_squares);
}

static lw_array *spread_of(const reduction *asked, double correction, bool takes_root) {
    lw_dtype dtype = real_result(asked);
    TRY_NULL(dtype_check(dtype));

    LW_AUTO(lw_array) *squares = squares_of(asked, computed_dtype(dtype));
    LW_AUTO(lw_array) *variance = divided(asked, squares, correction);
    LW_AUTO(lw_array) *spread = takes_root ? lw_sqrt(variance) : lw_array_retain(variance);
    return converted(spread, dtype);
}

lw_array *lw_mean(lw_array *x, int32_t axis_count, const int32_t *axes,
                  const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(mean_of(&asked));
}

lw_array *lw_var(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                 const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(spread_of(&asked, correction, false));
}

lw_array *lw_std(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                 const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    return end_one_call(spread_of(&asked, correction, true));
}

lw_status lw_mean_and_var(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                          const lw_reduce_options *options, lw_array **mean, lw_array **var) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of(x, axis_count, axes, options);
    LW_AUTO(lw_array) *means = mean_of(&asked);
    LW_AUTO(lw_array) *variances = spread_of(&asked, correction, false);
    return end_with_tied_pair(means, variances, mean, var);
}

lw_array *lw_nanmean(lw_array *x, int32_t axis_count, const int32_t *axes,
                     const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of_numbers(x, 0, axis_count, axes, options);
    return end_one_call(mean_of(&asked));
}

lw_array *lw_nanvar(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                    const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of_numbers(x, 0, axis_count, axes, options);
    return end_one_call(spread_of(&asked, correction, false));
}

lw_array *lw_nanstd(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                    const lw_reduce_options *options) {
    ENTER();
    defer_foreign_reads();
    AUTO_REDUCTION asked = reduction_of_numbers(x, 0, axis_count, axes, options);
    return end_one_call(spread_of(&asked, correction, true));
}
