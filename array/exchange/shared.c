// New arrays in memory that the host and the device share.
#include "array/array.h"
#include "array/schedule/fixed.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"

#include <lanewise/foreign.h>
#include <lanewise/mapping.h>

lw_array *lw_empty_shared(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    ENTER();
    layout where;
    TRY_NULL(check_new_array(device, dtype, ndim, shape, &where));
    TRY_NULL(refuse_if_recording("makes an array in shared memory"));

    int64_t bytes = layout_size(&where) * dtype_of(dtype)->size;
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create_shared(device, (uint64_t)bytes);
    node *made = buffer ? node_of_buffer(device, dtype, buffer) : NULL;
    if (made) fix_shared(made);
    return array_of_node(made, &where);
}

lw_array *lw_zeros_shared(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    ENTER();
    LW_AUTO(lw_array) *made = lw_empty_shared(device, dtype, ndim, shape);
    if (!made) return NULL;

    TRY_NULL(lw_buffer_fill(made->storage->node->buffer, 0, &(uint8_t){0}, 1,
                            (uint64_t)array_bytes(made), stream_of(device)));
    return lw_array_retain(made);
}

lw_array *lw_to_shared(lw_array *array, lw_device *device) {
    ENTER();
    if (!array || !device) return FAIL_EARLIER_NULL();

    bool is_here = lw_device_equal(array->device, device);
    LW_AUTO(lw_array) *elements = is_here ? lw_array_retain(array) : lw_to_device(array, device);
    if (!elements) return NULL;

    LW_AUTO(lw_array) *made =
        lw_empty_shared(device, elements->dtype, elements->layout.ndim, elements->layout.shape);
    TRY_NULL(lw_assign(made, elements));
    return lw_array_retain(made);
}
