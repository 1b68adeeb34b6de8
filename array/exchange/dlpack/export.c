#include "array/array.h"
#include "array/exchange/dlpack/terms.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"

#include <lanewise/foreign.h>
#include <lanewise/native.h>

#include <inttypes.h>
#include <stdlib.h>

// The consumer gets one of the first two, which lie at the same address.
typedef struct exported {
    union {
        dlpack_versioned versioned;
        dlpack_legacy legacy;
    };
    lw_buffer *buffer;
    int64_t shape[LW_MAX_DIMS], strides[LW_MAX_DIMS];
} exported;

static void exported_release(exported *own) {
    if (own) lw_buffer_release(own->buffer);
    free(own);
}

static void delete_versioned(dlpack_versioned *self) {
    exported_release(self->context);
}

static void delete_legacy(dlpack_legacy *self) {
    exported_release(self->context);
}

static lw_status describe_layout(const lw_array *x, exported *own) {
    int64_t size = dtype_of(x->dtype)->size;
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        if (x->layout.shape[axis] > 1 && x->layout.strides[axis] % size != 0)
            return FAIL(LW_ERROR_UNSUPPORTED,
                        "DLPack has no stride of %" PRId64 " bytes for elements of %" PRId64
                        ": export a copy",
                        x->layout.strides[axis], size);

        own->shape[axis] = x->layout.shape[axis];
        own->strides[axis] = x->layout.strides[axis] / size;
    }
    return LW_OK;
}

// Some consumers ignore the byte offset, so it goes into the pointer where that is an address.
static lw_status describe_memory(lw_array *x, exported *own, dlpack_tensor *out) {
    uint64_t first, start;
    own->buffer = lw_array_buffer(x, &first);
    if (!own->buffer) return fail_earlier();
    if (array_bytes(x) == 0) return LW_OK;

    TRY(lw_buffer_native(own->buffer, &out->data, &start));
    if (device_capabilities(x->device)->addresses)
        out->data = (char *)out->data + start + first;
    else
        out->byte_offset = start + first;
    return LW_OK;
}

static lw_status check_stream_number(const lw_device *device, int64_t number) {
    int64_t highest =
        device_capabilities(device)->numbered_streams ? INT64_MAX : LW_DLPACK_DEFAULT_STREAM;
    if (number >= LW_DLPACK_NO_STREAM && number <= highest) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "%s has no stream with the number %" PRId64,
                lw_device_name(device), number);
}

// The array's stream first follows what other streams have done to the buffer.
static lw_status order_consumer(const lw_array *x, const exported *own, int64_t number) {
    lw_stream *stream = stream_of(x->device);
    if (number == LW_DLPACK_NO_STREAM) return LW_OK;

    TRY(lw_buffer_touch(own->buffer, stream));
    if (!device_capabilities(x->device)->numbered_streams) return lw_stream_synchronize(stream);

    // The handles of the default streams, too, are DLPack's numbers for them.
    return stream_lead_native(stream,
                              (void *)(intptr_t)number); // NOLINT(performance-no-int-to-ptr)
}

static lw_status describe(lw_array *x, int64_t stream, exported *own, dlpack_tensor *out) {
    lw_device *device;
    TRY(require_device(1, &x, &device));

    *out = (dlpack_tensor){.ndim = x->layout.ndim, .shape = own->shape, .strides = own->strides};
    TRY(lw_dlpack_device(device, &out->device_type, &out->device_id, NULL));
    TRY(check_stream_number(device, stream));
    TRY(dtype_to_dlpack(x->dtype, &out->dtype));
    TRY(describe_layout(x, own));
    TRY(describe_memory(x, own, out));
    TRY(order_consumer(x, own, stream));
    return lw_buffer_expose(own->buffer);
}

static exported *export_array(lw_array *x, int64_t stream, dlpack_tensor *tensor) {
    exported *own = allocate(sizeof *own);
    if (own && describe(x, stream, own, tensor) == LW_OK) return own;

    exported_release(own);
    return NULL;
}

dlpack_versioned *lw_to_dlpack(lw_array *array, int64_t stream) {
    ENTER();
    dlpack_tensor tensor;
    exported *own = export_array(array, stream, &tensor);
    if (!own) return NULL;

    uint64_t flags = array->read_only_as ? DLPACK_READ_ONLY : 0;
    own->versioned = (dlpack_versioned){DLPACK_MAJOR, 0, own, delete_versioned, flags, tensor};
    return &own->versioned;
}

void lw_dlpack_mark_copy(dlpack_versioned *tensor) {
    if (tensor) tensor->flags |= DLPACK_IS_COPY;
}

dlpack_legacy *lw_to_dlpack_legacy(lw_array *array, int64_t stream) {
    ENTER();
    if (array && array->device && array->read_only_as && array->read_only_as != legacy_import)
        return FAIL_NULL(LW_ERROR_UNSUPPORTED,
                         "the legacy struct cannot be read-only: export a copy");

    dlpack_tensor tensor;
    exported *own = export_array(array, stream, &tensor);
    if (!own) return NULL;

    own->legacy = (dlpack_legacy){tensor, own, delete_legacy};
    return &own->legacy;
}
