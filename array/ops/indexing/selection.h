// The elements of an array that indices name, in the form that gathers and scatters take.
#ifndef LANEWISE_ARRAY_OPS_INDEXING_SELECTION_H
#define LANEWISE_ARRAY_OPS_INDEXING_SELECTION_H

#include "array/primitives/gather.h"

// The starts and the places broadcast together to `shape`. It owns the places only.
typedef struct selection {
    rows rows;
    lw_array *places;
    layout shape;
} selection;

static inline void selection_cleanup(selection *chosen) {
    lw_array_release(chosen->places);
}

#define AUTO_SELECTION(name) __attribute__((cleanup(selection_cleanup))) selection name = {0}

// `indices` has an array for each of `count` axes of x, from `axis` on. They are broadcast
// together, and their shape takes the place of those axes. Where `mask`, which may be NULL, is
// false, nothing is selected. With a count of 0, the mask alone decides.
lw_status select_at(lw_array *x, int32_t axis, int32_t count, lw_array *const *indices,
                    lw_array *mask, selection *out);

// The same for indices that have x's dimensions, and differ from row to row.
lw_status select_along(lw_array *x, int32_t axis, lw_array *indices, lw_array *mask,
                       selection *out);

// `places` + `counts` * `step` as `dtype`, or -1 where either array is negative.
lw_array *places_further(lw_dtype dtype, lw_array *places, lw_array *counts, int64_t step);

// `places` where `condition` is true, and -1 elsewhere.
lw_array *places_where(lw_array *condition, lw_array *places);

// x with axes of extent 1 before and after its own.
lw_array *padded_with_axes(lw_array *x, int32_t before, int32_t after);

// The functions of indices.kernel.
lw_function *indices_recipe(const char *name, lw_dtype dtype);

// Refuses all but bools.
lw_status check_mask(const lw_array *mask);

// The same for a mask, or NULL, that must be on x's device and broadcast to `shape`.
lw_status check_mask_fits(lw_array *x, lw_array *mask, const layout *shape);

#endif
