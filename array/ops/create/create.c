// Scalars, and arrays that come from no other.
#include "array/primitives/gather.h"
#include "array/primitives/map.h"
#include "array/schedule/flush.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

lw_array *lw_scalar(lw_dtype dtype, const void *item) {
    ENTER();
    TRY_NULL(dtype_check(dtype));
    if (!item) return FAIL_NULL(LW_ERROR_ARGUMENT, "the element is NULL");

    return array_of_scalar(dtype, item);
}

static lw_array *weak_scalar(lw_dtype dtype, const void *element) {
    lw_array *made = lw_scalar(dtype, element);
    if (made) made->is_weak = true;
    return made;
}

lw_array *lw_bool(int32_t number) {
    ENTER();
    return weak_scalar(LW_BOOL, &(uint8_t){number != 0});
}

lw_array *lw_int(int64_t number) {
    ENTER();
    return weak_scalar(LW_INT64, &number);
}

lw_array *lw_uint(uint64_t number) {
    ENTER();
    return weak_scalar(number > INT64_MAX ? LW_UINT64 : LW_INT64, &number);
}

lw_array *lw_float(double number) {
    ENTER();
    return weak_scalar(LW_FLOAT64, &number);
}

lw_array *lw_complex(double real, double imaginary) {
    ENTER();
    return weak_scalar(LW_COMPLEX128, (double[]){real, imaginary});
}

typedef struct blank {
    lw_dtype dtype;
    layout where;
} blank;

static lw_status allocate_blank(const routine_call *call) {
    const blank *wanted = call->settings;
    int64_t bytes = layout_size(&wanted->where) * dtype_of(wanted->dtype)->size;
    LW_AUTO(lw_buffer) *buffer = allocate_elements(call->device, bytes);
    if (!buffer) return lw_error_status();

    call->outputs[0] =
        array_of_node(node_of_buffer(call->device, wanted->dtype, buffer), &wanted->where);
    return call->outputs[0] ? LW_OK : lw_error_status();
}

lw_array *lw_empty(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    ENTER();
    static const routine allocation = {allocate_blank, .kind = MAKES_SOURCE};
    blank wanted = {dtype};
    TRY_NULL(check_new_array(device, dtype, ndim, shape, &wanted.where));

    lw_array *made = NULL;
    call_routine(&(routine_call){&allocation, device, &wanted, sizeof wanted, 0, 1, NULL, &made});
    return made;
}

lw_array *lw_full(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                  lw_array *filling) {
    ENTER();
    if (!filling) return FAIL_EARLIER_NULL();
    if (dtype == LW_INFER) dtype = filling->dtype;

    layout like;
    TRY_NULL(check_new_array(device, dtype, ndim, shape, &like));
    if (filling->device && !lw_device_equal(filling->device, device))
        return FAIL_NULL(LW_ERROR_ARGUMENT,
                         "the filling is on %s, not on %s: move it with lw_to_device",
                         lw_device_name(filling->device), lw_device_name(device));

    return cast_like(device, filling, dtype, &like);
}

lw_array *lw_zeros(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    static char zeros[MAX_ELEMENT_SIZE]; // Not const, or it would take room in the library's file.

    ENTER();
    if (!device) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *zero = lw_scalar(dtype, zeros);
    return lw_full(device, dtype, ndim, shape, zero);
}

lw_array *lw_iota(lw_device *device, lw_dtype dtype, int64_t count) {
    ENTER();
    if (dtype == LW_INFER) dtype = LW_INT64;

    layout flat;
    TRY_NULL(check_new_array(device, dtype, 1, &count, &flat));

    lw_dtype counted = dtype == LW_INT64 ? dtype : place_dtype(count);
    LW_AUTO(lw_array) *numbers =
        array_defer(&(operation){NODE_INDEX, counted, device}, &flat, &flat, 0, NULL);
    return numbers ? cast_if_needed(device, numbers, dtype) : NULL;
}
