// Copies between arrays and the host, and between devices.
#include "array/direct.h"
#include "array/exchange/peek.h"
#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>
#include <string.h>

static lw_status check_host_memory(lw_array *x, const void *memory, uint64_t size) {
    lw_device *device;
    TRY(check_operands(1, &x, &device));

    if (size != (uint64_t)array_bytes(x))
        return FAIL(LW_ERROR_ARGUMENT,
                    "%s elements of shape %s take %" PRId64 " bytes, not %" PRIu64,
                    dtype_of(x->dtype)->name, SHAPE_TEXT(&x->layout), array_bytes(x), size);
    if (size > 0 && !memory) return FAIL(LW_ERROR_ARGUMENT, "the host's memory is NULL");
    return LW_OK;
}

// Every element of a view of a scalar is the same one.
static void repeat_scalar(const lw_array *x, char *destination, uint64_t size) {
    size_t element_size = (size_t)dtype_of(x->dtype)->size;
    for (uint64_t done = 0; done < size; done += element_size)
        memcpy(destination + done, scalar_of(x), element_size);
}

lw_status lw_array_read(lw_array *array, void *destination, uint64_t size) {
    ENTER();
    TRY(check_host_memory(array, destination, size));
    if (size == 0 || !array->device) {
        repeat_scalar(array, destination, size);
        return LW_OK;
    }

    bool is_read = false;
    if (layout_size(&array->layout) == 1 && !is_recording())
        TRY(peek_at_element(array, destination, &is_read));
    if (is_read) return LW_OK;

    LW_AUTO(lw_array) *elements = array_packed(array);
    if (!elements) return lw_error_status();

    TRY(report_faults(elements));
    return lw_buffer_read(elements->storage->node->buffer, (uint64_t)elements->layout.offset,
                          destination, size, stream_of(elements->device));
}

lw_status lw_array_write(lw_array *array, const void *source, uint64_t size) {
    ENTER();
    TRY(check_host_memory(array, source, size));
    TRY(check_writable(array));
    if (size == 0) return LW_OK;

    if (!array_is_contiguous(array) || is_recording()) {
        LW_AUTO(lw_array) *elements = lw_from_host(array->device, array->dtype, array->layout.ndim,
                                                   array->layout.shape, source);
        return lw_assign(array, elements);
    }

    __attribute__((cleanup(end_write))) direct_write write = {0};
    TRY(begin_write(array, covers_storage(array), &write));
    TRY(lw_buffer_write(write.node->buffer, (uint64_t)array->layout.offset, source, size,
                        stream_of(array->device)));
    commit_write(&write, covers_storage(array) ? &(faults){0} : NULL, false);
    return LW_OK;
}

static lw_array *upload(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                        const void *source) {
    LW_AUTO(lw_array) *made = lw_empty(device, dtype, ndim, shape);
    return made && lw_array_write(made, source, (uint64_t)array_bytes(made)) == LW_OK
               ? lw_array_retain(made)
               : NULL;
}

lw_array *lw_from_host(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                       const void *source) {
    ENTER();
    if (!is_recording()) return upload(device, dtype, ndim, shape, source);

    // The recording keeps the elements, and each replay gets an array of its own that has them.
    struct lw_recording *paused = open_recording;
    open_recording = NULL;
    LW_AUTO(lw_array) *constant = upload(device, dtype, ndim, shape, source);
    open_recording = paused;
    return array_of_constant(constant);
}

lw_array *lw_to_device(lw_array *array, lw_device *device) {
    ENTER();
    if (!array || !device) return FAIL_EARLIER_NULL();
    if (!array->device || lw_device_equal(array->device, device))
        return cast_like(device, array, array->dtype, &array->layout);

    LW_AUTO(lw_array) *copy =
        lw_empty(device, array->dtype, array->layout.ndim, array->layout.shape);
    if (!copy || array_bytes(copy) == 0) return lw_array_retain(copy);

    LW_AUTO(lw_array) *elements = array_packed(array);
    if (!elements) return NULL;

    TRY_NULL(report_faults(elements));
    TRY_NULL(lw_buffer_copy(copy->storage->node->buffer, 0, elements->storage->node->buffer,
                            (uint64_t)elements->layout.offset, (uint64_t)array_bytes(copy),
                            stream_of(elements->device)));
    return lw_array_retain(copy);
}
