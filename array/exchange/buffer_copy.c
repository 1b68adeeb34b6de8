// Copies between arrays and buffers.
#include "array/direct.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/device/stream.h"

#include <lanewise/foreign.h>

static lw_status check_pair(lw_array *array, const lw_buffer *buffer) {
    lw_device *device;
    return buffer ? require_device(1, &array, &device) : fail_earlier();
}

lw_status lw_array_copy_to(lw_array *array, lw_buffer *buffer, uint64_t offset) {
    ENTER();
    TRY(check_pair(array, buffer));

    LW_AUTO(lw_array) *elements = array_packed(array);
    if (!elements) return lw_error_status();
    TRY(report_faults(elements));

    uint64_t size = (uint64_t)array_bytes(elements);
    return lw_buffer_copy(buffer, offset, buffer_of(elements),
                          size ? (uint64_t)elements->layout.offset : 0, size,
                          stream_of(elements->device));
}

lw_array *lw_array_copy_from(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                             lw_buffer *buffer, uint64_t offset) {
    ENTER();
    if (!buffer) return FAIL_EARLIER_NULL();
    TRY_NULL(refuse_if_recording("fills an array from a buffer"));

    LW_AUTO(lw_array) *made = lw_empty(device, dtype, ndim, shape);
    if (!made) return NULL;

    TRY_NULL(lw_buffer_copy(buffer_of(made), 0, buffer, offset, (uint64_t)array_bytes(made),
                            stream_of(device)));
    return lw_array_retain(made);
}
