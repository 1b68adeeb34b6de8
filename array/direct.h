// For the calls that work on buffers themselves, and not through a pass: copies, sorts and the
// vendors' libraries. They run at their call.
#ifndef LANEWISE_ARRAY_DIRECT_H
#define LANEWISE_ARRAY_DIRECT_H

#include "array/array.h"

// x, evaluated, in a storage of its own: its buffer stays as it is whatever another thread writes
// to x.
lw_array *array_snapshot(lw_array *x);

// The same for an array that nothing will write to.
lw_array *array_of_constant(lw_array *constant);

// array_snapshot, but of a pending array, only the elements that x views are computed, so the
// result may be a copy with a layout of its own.
lw_array *array_stored(lw_array *x);

// The same, with the elements side by side in C order.
lw_array *array_packed(lw_array *x);

// The buffer that the layout of a stored array refers to.
static inline lw_buffer *buffer_of(const lw_array *stored) {
    return stored->storage->node->buffer;
}

// Comes before anything hands out an array's values. Fails if it has been computed from a bad
// index, and while the thread is recording. May wait.
lw_status report_faults(const lw_array *stored);

// Adds the faults of a stored node to a set.
lw_status inherit_faults(faults *into, lw_device *device, node *source);

// A new array of the shape of `like`, whose buffer the caller fills from the stored `sources`.
// Reading it reports the indices that were out of range in the work behind those.
lw_array *array_computed_from(lw_device *device, lw_dtype dtype, const layout *like, int32_t count,
                              lw_array *const *sources);

#endif
