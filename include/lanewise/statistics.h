// Reduces that describe the elements: their mean, spread, extremes and quantiles, and what is true.
//
// Each takes numbers, with axes and options as lw_sum does, reads the elements once, and fuses as
// any reduce does. Outputs that are given through pointers may each be NULL, and are NULL after a
// failure.
#ifndef LANEWISE_STATISTICS_H
#define LANEWISE_STATISTICS_H

#include <lanewise/fold.h>

// Floats and complex numbers keep their dtype; the 16-bit floats are computed in float32 and
// rounded once, at the end. Bools and integers give float64, which a device without it refuses:
// ask for float32 in the options. No elements give NaN.
LW_API lw_array *lw_mean(lw_array *x, int32_t axis_count, const int32_t *axes,
                         const lw_reduce_options *options);

// The sum of |element - mean|^2, divided by the count of elements less `correction`: 0 for a
// population, 1 for a sample. It is NaN unless that divisor is positive and all elements are
// finite. A large mean does not drown a small spread. The dtype is that of lw_mean, or of its real
// part.
LW_API lw_array *lw_var(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                        const lw_reduce_options *options);

// The square root of that.
LW_API lw_array *lw_std(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                        const lw_reduce_options *options);

// Both from one pass. Only short rows are read twice, if the two are evaluated apart.
LW_API lw_status lw_mean_and_var(lw_array *x, int32_t axis_count, const int32_t *axes,
                                 double correction, const lw_reduce_options *options,
                                 lw_array **mean, lw_array **var);

// Where the least, or the greatest, of real elements is: an int64 that counts in C order within the
// reduced axes. A NaN wins, the two zeros are equal, and of equal elements the first is taken.
// No elements are an error.
LW_API lw_array *lw_argmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);
LW_API lw_array *lw_argmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);

// lw_min and lw_argmin, or lw_max and lw_argmax, which share a pass as in lw_mean_and_var.
LW_API lw_status lw_min_and_index(lw_array *x, int32_t axis_count, const int32_t *axes,
                                  const lw_reduce_options *options, lw_array **item,
                                  lw_array **index);
LW_API lw_status lw_max_and_index(lw_array *x, int32_t axis_count, const int32_t *axes,
                                  const lw_reduce_options *options, lw_array **item,
                                  lw_array **index);

// Whether any element, and whether every element, is other than zero, as a NaN is. No elements give
// false, and true.
LW_API lw_array *lw_any(lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options);
LW_API lw_array *lw_all(lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options);

// How many elements are other than zero, as int64.
LW_API lw_array *lw_count_nonzero(lw_array *x, int32_t axis_count, const int32_t *axes,
                                  const lw_reduce_options *options);

// Folds that leave the NaNs out
//
// In all else each is the function without "nan" in its name. A complex number is a NaN if either
// part is.

// A NaN counts as 0 in a sum, and as 1 in a product.
LW_API lw_array *lw_nansum(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);
LW_API lw_array *lw_nanprod(lw_array *x, int32_t axis_count, const int32_t *axes,
                            const lw_reduce_options *options);
LW_API lw_array *lw_nancumsum(lw_array *x, int32_t axis, const lw_scan_options *options);
LW_API lw_array *lw_nancumprod(lw_array *x, int32_t axis, const lw_scan_options *options);

// These give NaN where all elements are NaN.
LW_API lw_array *lw_nanmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);
LW_API lw_array *lw_nanmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);
LW_API lw_array *lw_nanmean(lw_array *x, int32_t axis_count, const int32_t *axes,
                            const lw_reduce_options *options);
LW_API lw_array *lw_nanvar(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                           const lw_reduce_options *options);
LW_API lw_array *lw_nanstd(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                           const lw_reduce_options *options);

// If all elements of a row are NaN, each read of what is computed from the result fails with
// LW_ERROR_ARGUMENT.
LW_API lw_array *lw_nanargmin(lw_array *x, int32_t axis_count, const int32_t *axes,
                              const lw_reduce_options *options);
LW_API lw_array *lw_nanargmax(lw_array *x, int32_t axis_count, const int32_t *axes,
                              const lw_reduce_options *options);

// Medians and quantiles of real numbers
//
// These do not fuse: they find their elements by the select of lw_partition, which runs at their
// call and does not wait. A NaN among the elements gives NaN, and so do no elements. Those whose
// names start with "nan" leave the NaNs out instead.

// The middle element, or the mean of the two middle ones. The dtype is that of lw_mean.
LW_API lw_array *lw_median(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);
LW_API lw_array *lw_nanmedian(lw_array *x, int32_t axis_count, const int32_t *axes,
                              const lw_reduce_options *options);

typedef struct lw_quantile_options {
    uint32_t size;
    int32_t keepdims; // Nonzero: the reduced axes stay, with extent 1.

    // What is given for a quantile that lies between two elements, by NumPy's names. NULL is
    // "linear".
    // - These give one of the elements, of x's dtype: "lower", "higher", "nearest", "inverted_cdf"
    //   and "closest_observation".
    // - These give a float between them, of the dtype to which x and q promote: "linear",
    //   "midpoint", "averaged_inverted_cdf", "interpolated_inverted_cdf", "hazen", "weibull",
    //   "median_unbiased" and "normal_unbiased".
    const char *method;
} lw_quantile_options;

// For each of `q`, the number below which that share of the elements lies. The axes of q come first
// in the result. A scalar q that is not from 0 to 1 fails at the call. With an array of such, each
// read of what is computed from the result fails with LW_ERROR_ARGUMENT.
LW_API lw_array *lw_quantile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                             const lw_quantile_options *options);
LW_API lw_array *lw_nanquantile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                                const lw_quantile_options *options);

// The same for q from 0 to 100.
LW_API lw_array *lw_percentile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                               const lw_quantile_options *options);
LW_API lw_array *lw_nanpercentile(lw_array *x, lw_array *q, int32_t axis_count, const int32_t *axes,
                                  const lw_quantile_options *options);

#endif
