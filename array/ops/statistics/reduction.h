// The arguments that every call of statistics.h takes.
#ifndef LANEWISE_ARRAY_OPS_STATISTICS_REDUCTION_H
#define LANEWISE_ARRAY_OPS_STATISTICS_REDUCTION_H

#include "array/array.h"

#include <lanewise/fold.h>

typedef struct reduction {
    lw_array *elements;  // Numbers on a device, of the dtype that the options ask for.
    lw_array *is_number; // False for the elements that are left out. NULL if there can be none.
    int32_t axis_count;
    const int32_t *axes;
    axis_set reduced;
    bool keeps_dims;
    layout row; // The elements' shape, with extent 1 on the axes that are not reduced.
} reduction;

// Checks the arguments. After a failure `elements` is NULL.
reduction reduction_of(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options);

// The same for a reduction that leaves the NaNs out. Among the elements they become `filling`.
reduction reduction_of_numbers(lw_array *x, double filling, int32_t axis_count, const int32_t *axes,
                               const lw_reduce_options *options);

void reduction_cleanup(reduction *asked);
#define AUTO_REDUCTION __attribute__((cleanup(reduction_cleanup))) reduction

// Reduces `mapped`, which has the shape of the elements, as was asked.
lw_array *reduce_as(const reduction *asked, lw_operator *op, lw_array *mapped);

// The same with a predefined operator, after any cast to `dtype`.
lw_array *reduce_in(const reduction *asked, predefined which, lw_dtype dtype, lw_array *mapped);

// The dtype of a variance, or of a real mean. After a failure it is LW_DTYPE_FAILED.
lw_dtype real_result(const reduction *asked);

bool can_be_nan(lw_dtype dtype);

// x, which may have failed, with `filling` in place of each NaN.
lw_array *nans_replaced(lw_array *x, double filling);

// cast_if_needed on x's own device, for an x that may have failed.
lw_array *converted(lw_array *x, lw_dtype dtype);

#endif
