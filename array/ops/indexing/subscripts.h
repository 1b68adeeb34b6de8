// Reads a list of subscripts by NumPy's rules.
#ifndef LANEWISE_ARRAY_OPS_INDEXING_SUBSCRIPTS_H
#define LANEWISE_ARRAY_OPS_INDEXING_SUBSCRIPTS_H

#include "array/array.h"

#include <lanewise/indexing.h>

// What is left to do once all that makes a view has been applied. The axes that the arrays index
// are neighbours in `view`, and lie where the arrays' own axes belong in the result.
typedef struct subscripted {
    lw_array *view;
    int32_t first_axis, axis_count;

    // Indices for one axis, or masks for as many as they have. A 0-d mask has been given an axis,
    // and so has the view.
    int32_t array_count;
    lw_array *arrays[LW_MAX_DIMS];
} subscripted;

void subscripted_cleanup(subscripted *parts);

// Leaves the room for arrays uncleared, which a view does not need.
#define AUTO_SUBSCRIPTED(name)                                                                     \
    __attribute__((cleanup(subscripted_cleanup))) subscripted name;                                \
    (name).view = NULL;                                                                            \
    (name).first_axis = (name).axis_count = (name).array_count = 0

lw_status read_subscripts(lw_array *x, int32_t count, const lw_subscript *subscripts,
                          subscripted *out);

// Replaces each mask by indices for each of its axes. Waits if there are any.
lw_status replace_masks(subscripted *parts);

#endif
