#include "array/primitives/gather.h"

#include "array/primitives/map.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include "places.text.h"

rows rows_along(lw_array *x, int32_t axis) {
    rows along = {x, x->layout, x->layout.strides[axis], x->layout.shape[axis]};
    along.starts.shape[axis] = 1;
    along.starts.strides[axis] = 0;
    return along;
}

lw_dtype place_dtype(int64_t length) {
    return length <= INT32_MAX ? LW_INT32 : LW_INT64;
}

lw_array *laid_along(lw_array *line, int32_t ndim, int32_t axis) {
    if (!line) return FAIL_EARLIER_NULL();

    layout where = layout_with(&line->layout, only_axis(ndim) - 1 - only_axis(axis));
    return array_view(line, &where);
}

lw_array *places_along(lw_device *device, const layout *like, int32_t axis) {
    LW_AUTO(lw_array) *line = lw_iota(device, place_dtype(like->shape[axis]), like->shape[axis]);
    return laid_along(line, like->ndim, axis);
}

lw_function *place_function(const char *name, lw_dtype dtype) {
    return RECIPE(places_text, name, {"I", dtype}, {"P", dtype});
}

// A type that holds the indices and the length.
static lw_dtype index_dtype(lw_dtype given, lw_dtype place) {
    if (dtype_of(given)->size == 8) return given;

    return given == LW_UINT32 && place == LW_INT32 ? given : place;
}

lw_array *locate(lw_device *device, lw_array *indices, int64_t length, lw_array *mask,
                 fault_reason reason) {
    if (!indices) return FAIL_EARLIER_NULL();

    if (!is_integer(indices->dtype))
        return FAIL_NULL(LW_ERROR_DTYPE, "indices are integers, not %s",
                         dtype_of(indices->dtype)->name);

    lw_dtype dtype = place_dtype(length);
    lw_function *place_of = RECIPE(places_text, mask ? "masked_place_of" : "place_of",
                                   {"I", index_dtype(indices->dtype, dtype)}, {"P", dtype});
    LW_AUTO(lw_array) *given =
        indices->device ? lw_array_retain(indices) : lw_to_device(indices, device);
    LW_AUTO(lw_array) *limit = lw_int(length);
    LW_AUTO(lw_array) *places = lw_map(place_of, mask ? 3 : 2, (lw_array *[]){given, limit, mask});

    lw_function *test = place_function(mask ? "is_masked_place" : "is_place", dtype);
    LW_AUTO(lw_array) *is_right = lw_map(test, mask ? 2 : 1, (lw_array *[]){places, mask});
    return insist(places, is_right, reason);
}

lw_array *insist(lw_array *x, lw_array *is_right, fault_reason reason) {
    lw_device *device;
    lw_array *inputs[] = {x, is_right};
    TRY_NULL(require_device(2, inputs, &device));

    operation is = {NODE_CHECK, x->dtype, device, .reason = reason};
    return array_defer(&is, &x->layout, &x->layout, 2, inputs);
}

lw_array *gather(const rows *from, lw_array *places) {
    lw_device *device;
    TRY_NULL(require_device(1, &from->array, &device));
    TRY_NULL(check_operands(2, (lw_array *[]){from->array, places}, &device));

    layout shape = from->starts;
    TRY_NULL(layout_join_shape(&shape, &places->layout));

    if (from->length == 0) return lw_zeros(device, from->array->dtype, shape.ndim, shape.shape);

    view inputs[2] = {[1] = view_of_rows(from)};
    capture_view(places, &inputs[0]);
    return defer_on_views(&(operation){NODE_GATHER, from->array->dtype, device}, &shape, &shape, 2,
                          inputs);
}
