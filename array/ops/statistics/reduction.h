// The arguments that every call of statistics.h takes.
#ifndef LANEWISE_ARRAY_OPS_STATISTICS_REDUCTION_H
#define LANEWISE_ARRAY_OPS_STATISTICS_REDUCTION_H

#include "array/array.h"

#include <lanewise/fold.h>

typedef struct reduction {
    lw_array *elements; // Numbers on a device, of the dtype that the options ask for.
    int32_t axis_count;
    const int32_t *axes;
    bool keeps_dims;
    layout row; // The elements' shape, with extent 1 on the axes that are not reduced.
} reduction;

// Checks the arguments. After a failure `elements` is NULL.
reduction reduction_of(lw_array *x, int32_t axis_count, const int32_t *axes,
                       const lw_reduce_options *options);

void reduction_cleanup(reduction *asked);
#define AUTO_REDUCTION __attribute__((cleanup(reduction_cleanup))) reduction

// Reduces `mapped`, which has the shape of the elements, as was asked.
lw_array *reduce_as(const reduction *asked, lw_operator *op, lw_array *mapped);

// The same with a predefined operator, after any cast to `dtype`.
lw_array *reduce_in(const reduction *asked, predefined which, lw_dtype dtype, lw_array *mapped);

// cast_if_needed on x's own device, for an x that may have failed.
lw_array *converted(lw_array *x, lw_dtype dtype);

#endif
