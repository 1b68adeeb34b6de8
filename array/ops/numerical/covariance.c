// Covariances and correlation coefficients: one matrix product of the deviations from the means.
#include "array/ops/operands.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/numerical.h>
#include <lanewise/shape.h>

#include <inttypes.h>

// The variables

// A matrix with a row for each.
static lw_array *as_rows(lw_device *device, lw_array *x, lw_dtype dtype, bool in_columns) {
    if (x->layout.ndim > 2)
        return FAIL_NULL(LW_ERROR_SHAPE, "observations have at most 2 dimensions, unlike shape %s",
                         SHAPE_TEXT(&x->layout));

    LW_AUTO(lw_array) *typed = on_device_as(device, x, dtype);
    if (x->layout.ndim < 2) return lw_reshape(typed, 2, (int64_t[]){1, layout_size(&x->layout)});
    return in_columns ? lw_matrix_transpose(typed) : lw_array_retain(typed);
}

// As in NumPy, a y of one row is one variable, wherever the others lie.
static lw_array *all_variables(lw_device *device, lw_array *x, lw_dtype dtype,
                               const lw_cov_options *options) {
    lw_array *y = options->y;
    LW_AUTO(lw_array) *first = as_rows(device, x, dtype, options->in_columns);
    if (!first || !y) return lw_array_retain(first);

    bool is_one_row = y->layout.ndim == 2 && y->layout.shape[0] == 1;
    LW_AUTO(lw_array) *second = as_rows(device, y, dtype, options->in_columns && !is_one_row);
    if (second && first->layout.shape[1] != second->layout.shape[1])
        return FAIL_NULL(LW_ERROR_SHAPE, "x has %" PRId64 " observations, and y has %" PRId64,
                         first->layout.shape[1], second->layout.shape[1]);
    return lw_concat(LW_ARRAYS(first, second), 0);
}

// The weights

// Ones, unless there are `given`.
static lw_array *weights_for(lw_array *variables, lw_array *given, bool are_whole) {
    lw_dtype real = part_dtype(variables->dtype);
    int64_t count = variables->layout.shape[1];
    if (!given) return lw_ones(variables->device, real, 1, &count);

    LW_AUTO(lw_array) *weights = checked_weights(variables->device, given, count, real);
    if (!are_whole) return lw_array_retain(weights);

    LW_AUTO(lw_array) *rounded = lw_round(weights);
    LW_AUTO(lw_array) *is_whole = lw_equal(weights, rounded);
    return insist(weights, is_whole, FAULT_WEIGHTS);
}

// The sums along the observations, of x times the weights if there are any.
static lw_array *weighted_sums(lw_array *x, lw_array *weights) {
    LW_AUTO(lw_array) *weighted = weights ? lw_multiply(x, weights) : lw_array_retain(x);
    return lw_sum(weighted, 1, &(int32_t){-1}, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
}

// The sum of the weights, by which the means are divided.
static lw_array *total_of(lw_array *weights) {
    LW_AUTO(lw_array) *total = weighted_sums(weights, NULL);
    LW_AUTO(lw_array) *can_divide = with_integer(lw_not_equal, total, 0);
    return insist(total, can_divide, FAULT_NO_WEIGHT);
}

// The covariances

// The sums of products of the deviations. `weights` may be NULL, and `total` is their sum.
static lw_array *scatter_matrix(lw_array *variables, lw_array *weights, lw_array *total) {
    LW_AUTO(lw_array) *sums = weighted_sums(variables, weights);
    LW_AUTO(lw_array) *means = lw_divide(sums, total);
    LW_AUTO(lw_array) *deviations = lw_subtract(variables, means);

    LW_AUTO(lw_array) *weighted =
        weights ? lw_multiply(deviations, weights) : lw_array_retain(deviations);
    LW_AUTO(lw_array) *conjugates =
        is_complex(variables->dtype) ? lw_conj(weighted) : lw_array_retain(weighted);
    LW_AUTO(lw_array) *columns = lw_matrix_transpose(conjugates);
    return lw_matmul(deviations, columns, NULL);
}

static lw_array *plain_covariances(lw_array *variables, double correction) {
    double count = (double)variables->layout.shape[1];
    LW_AUTO(lw_array) *total = lw_float(count);
    LW_AUTO(lw_array) *products = scatter_matrix(variables, NULL, total);
    return with_float(lw_divide, products, count > correction ? count - correction : 0);
}

static lw_array *weighted_covariances(lw_array *variables, double correction,
                                      const lw_cov_options *options) {
    LW_AUTO(lw_array) *frequencies = weights_for(variables, options->fweights, true);
    LW_AUTO(lw_array) *importances = weights_for(variables, options->aweights, false);
    LW_AUTO(lw_array) *weights = lw_multiply(frequencies, importances);
    if (!weights) return NULL;

    LW_AUTO(lw_array) *total = total_of(weights);
    LW_AUTO(lw_array) *all_importance = weighted_sums(importances, weights);
    LW_AUTO(lw_array) *mean_importance = lw_divide(all_importance, total);
    LW_AUTO(lw_array) *lost = with_float(lw_multiply, mean_importance, correction);
    LW_AUTO(lw_array) *left = lw_subtract(total, lost);
    LW_AUTO(lw_array) *freedom = with_integer(lw_maximum, left, 0);

    LW_AUTO(lw_array) *products = scatter_matrix(variables, weights, total);
    return lw_divide(products, freedom);
}

// The coefficients

static lw_array *clipped(lw_array *x) {
    LW_AUTO(lw_array) *not_below = with_integer(lw_maximum, x, -1);
    return with_integer(lw_minimum, not_below, 1);
}

static lw_array *coefficients_of(lw_array *covariances) {
    LW_AUTO(lw_array) *diagonal = lw_diagonal(covariances, 0);
    LW_AUTO(lw_array) *variances = lw_real(diagonal);
    LW_AUTO(lw_array) *row = lw_sqrt(variances);
    LW_AUTO(lw_array) *column = laid_along(row, 2, 0);
    LW_AUTO(lw_array) *by_column = lw_divide(covariances, column);
    LW_AUTO(lw_array) *by_both = lw_divide(by_column, row);
    if (!by_both || !is_complex(by_both->dtype)) return clipped(by_both);

    LW_AUTO(lw_array) *real = lw_real(by_both);
    LW_AUTO(lw_array) *imag = lw_imag(by_both);
    LW_AUTO(lw_array) *clipped_real = clipped(real);
    LW_AUTO(lw_array) *clipped_imag = clipped(imag);
    return lw_make_complex(clipped_real, clipped_imag);
}

// The calls

// Reads the options, and settles their dtype.
static lw_status check_call(lw_array *x, const lw_cov_options *options, lw_cov_options *own,
                            lw_device **device) {
    lw_dtype common;
    if (!x) return fail_earlier();
    TRY(options_read(own, sizeof *own, options));
    TRY(check_flagged_arrays(own->flags, LW_ARRAYS(own->y, own->fweights, own->aweights)));
    TRY(check_numbers(own->y ? 2 : 1, (lw_array *[]){x, own->y}, device, &common));

    lw_dtype real = widest_float(*device);
    if (own->dtype == LW_INFER) own->dtype = is_complex(common) ? complex_for(real) : real;
    TRY(dtype_check(own->dtype));
    if (keeps_kind(LW_FLOAT32, own->dtype)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "the dtype is %s, but must be a float or complex type",
                dtype_of(own->dtype)->name);
}

static lw_array *relate(lw_array *x, double correction, const lw_cov_options *options,
                        bool normalises) {
    lw_cov_options own;
    lw_device *device;
    TRY_NULL(check_call(x, options, &own, &device));

    LW_AUTO(lw_array) *variables = all_variables(device, x, computed_dtype(own.dtype), &own);
    if (!variables) return NULL;

    LW_AUTO(lw_array) *covariances = own.fweights || own.aweights
                                         ? weighted_covariances(variables, correction, &own)
                                         : plain_covariances(variables, correction);
    LW_AUTO(lw_array) *matrix =
        normalises ? coefficients_of(covariances) : lw_array_retain(covariances);
    LW_AUTO(lw_array) *rounded = on_device_as(device, matrix, own.dtype);
    return lw_squeeze(rounded, LW_ALL_AXES, NULL);
}

lw_array *lw_cov(lw_array *x, double correction, const lw_cov_options *options) {
    ENTER();
    return AS_ONE_CALL(relate(x, correction, options, false));
}

lw_array *lw_corrcoef(lw_array *x, const lw_cov_options *options) {
    ENTER();
    return AS_ONE_CALL(relate(x, 0, options, true));
}
