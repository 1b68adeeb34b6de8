// Reduces that describe the elements: their mean and spread, their extremes, and what is true.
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

#endif
