// The gather primitive, and the places at which gathers read and scatters write.
//
// kernels/ir/pass.h defines a place. A caller's indices become places through `locate`, which
// reports those that are out of range.
#ifndef LANEWISE_ARRAY_PRIMITIVES_GATHER_H
#define LANEWISE_ARRAY_PRIMITIVES_GATHER_H

#include "array/array.h"

// A row of `length` elements, `step` bytes apart, that starts at each element of `starts`. All of
// them lie within `array`, whose storage the layout refers to. Holds no reference.
typedef struct rows {
    lw_array *array;
    layout starts;
    int64_t step, length;
} rows;

// The rows along a checked axis of x. In `starts` that axis has extent 1.
rows rows_along(lw_array *x, int32_t axis);

static inline view view_of_rows(const rows *in) {
    return (view){.storage = in->array->storage,
                  .has_rows = true,
                  .dtype = in->array->dtype,
                  .row = {in->step, in->length},
                  .layout = in->starts,
                  .argument_of = in->array->argument_of};
}

// int32 if that can count to `length`, and else int64.
lw_dtype place_dtype(int64_t length);

// A 1-d array as a view of `ndim` dimensions, in which it lies along `axis`.
lw_array *laid_along(lw_array *line, int32_t ndim, int32_t axis);

// 0, 1, 2 and so on along `axis` of the shape of `like`, with extent 1 on the other axes. It has
// the place_dtype of that extent, and reads no memory.
lw_array *places_along(lw_device *device, const layout *like, int32_t axis);

// Integers of any type as places: negative ones count from `length`. One that is out of range gives
// -1, and each read of what is computed from the result then fails with `reason`. Where `mask`,
// which may be NULL, is false, the result is -1 and no failure. Bools and floats are refused.
lw_array *locate(lw_device *device, lw_array *indices, int64_t length, lw_array *mask,
                 fault_reason reason);

// A function of array/primitives/places.kernel, for places of `dtype`.
lw_function *place_function(const char *name, lw_dtype dtype);

// x, unchanged. But if any of `is_right`, bools that broadcast to x, is false, each read of what is
// computed from the result fails with `reason`.
lw_array *insist(lw_array *x, lw_array *is_right, fault_reason reason);

// The element of each row at its place; the starts and the places are broadcast together. It is
// deferred, and fuses with the work behind `places` and the work that reads it.
lw_array *gather(const rows *from, lw_array *places);

#endif
