// Exchange with other libraries through DLPack, without a copy. The structs are those of DLPack's
// own header, which a caller that only passes them on does not need.
//
// Arrays that are exchanged are foreign (foreign.h), and their memory is exposed (native.h): on
// CUDA, both sides' work on it runs in the order of their calls, whatever their streams. An import
// stays so. An export ends when its consumer calls the deleter, which any thread may do, also while
// the consumer's work is still queued. Structs, and strides that are no whole number of elements,
// cannot be exchanged.
#ifndef LANEWISE_DLPACK_H
#define LANEWISE_DLPACK_H

#include <lanewise/array.h>

struct DLManagedTensorVersioned;
struct DLManagedTensor;

// A stream's number is its handle, but for these. Only a device with the property
// "numbered_streams" has numbers for its streams.
enum {
    LW_DLPACK_NO_STREAM = -1, // Nothing is ordered: the consumer sees to that.
    LW_DLPACK_DEFAULT_STREAM = 0,
    LW_DLPACK_LEGACY_STREAM = 1, // On CUDA, the same as the default.
    LW_DLPACK_PER_THREAD_STREAM = 2,
};

// DLPack's type and id of `device`, and the number of its stream, which a producer is to order its
// work before. Any output may be NULL.
LW_API lw_status lw_dlpack_device(lw_device *device, int32_t *type, int32_t *id, int64_t *stream);

// Evaluates `array` and exports it, as version 1.0. Work that the consumer then queues on `stream`
// follows the array's. Where streams have no numbers, LW_DLPACK_DEFAULT_STREAM waits instead. Also
// waits if lw_array_check would. The legacy struct cannot say that it is read-only, and so refuses
// such an array, unless it came from a legacy struct.
LW_API struct DLManagedTensorVersioned *lw_to_dlpack(lw_array *array, int64_t stream);
LW_API struct DLManagedTensor *lw_to_dlpack_legacy(lw_array *array, int64_t stream);

// An array over a tensor of major version 1 that lies on `device`, and that its producer has
// ordered before the device's stream. Pinned memory counts as the host's, and managed memory as any
// CUDA device's. The last release waits for the work on the array, and then calls the deleter.
// After a failure the tensor is still the caller's. A dtype, device or version that does not fit is
// LW_ERROR_UNSUPPORTED. A NULL tensor acts as a NULL handle does. The legacy struct cannot say that
// it may be written, so its array is read-only.
LW_API lw_array *lw_from_dlpack(lw_device *device, struct DLManagedTensorVersioned *tensor);
LW_API lw_array *lw_from_dlpack_legacy(lw_device *device, struct DLManagedTensor *tensor);

// Call the deleter of a tensor that no consumer has taken. They ignore NULL.
LW_API void lw_dlpack_delete(struct DLManagedTensorVersioned *tensor);
LW_API void lw_dlpack_delete_legacy(struct DLManagedTensor *tensor);

// Tells the tensor's consumer that it is a copy, which nobody else uses. Ignores NULL.
LW_API void lw_dlpack_mark_copy(struct DLManagedTensorVersioned *tensor);

#endif
