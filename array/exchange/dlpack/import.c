#include "array/array.h"
#include "array/exchange/dlpack/terms.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/foreign.h>
#include <lanewise/native.h>

#include <stdlib.h>

void lw_dlpack_delete(dlpack_versioned *tensor) {
    if (tensor && tensor->deleter) tensor->deleter(tensor);
}

void lw_dlpack_delete_legacy(dlpack_legacy *tensor) {
    if (tensor && tensor->deleter) tensor->deleter(tensor);
}

// The tensor to give back, of either struct. Until the import has succeeded there is none, as it is
// then still the caller's.
typedef struct loan {
    dlpack_versioned *versioned;
    dlpack_legacy *legacy;
} loan;

static void loan_end(void *context) {
    loan *own = context;
    lw_dlpack_delete(own->versioned);
    lw_dlpack_delete_legacy(own->legacy);
    free(own);
}

static lw_status check_device(lw_device *device, const dlpack_tensor *given) {
    int32_t type, id;
    TRY(lw_dlpack_device(device, &type, &id, NULL));

    const lw_capabilities *capabilities = device_capabilities(device);
    bool is_own = given->device_type == type && given->device_id == id;
    bool is_reached = (given->device_type == LW_DLPACK_PINNED && capabilities->host_memory) ||
                      (given->device_type == LW_DLPACK_MANAGED && capabilities->cuda_memory);
    if (is_own || is_reached) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED,
                "the tensor is on DLPack's device (%d, %d), and %s is (%d, %d): import it there, "
                "and move it with lw_to_device",
                given->device_type, given->device_id, lw_device_name(device), type, id);
}

// CuPy divides a negative stride by the element's size as if it were unsigned, so a stride in bytes
// may fit either 64-bit type.
static lw_status read_layout(const dlpack_tensor *given, int64_t element_size, layout *out) {
    TRY(layout_contiguous(given->ndim, given->shape, element_size, out));

    for (int32_t axis = 0; given->strides && axis < out->ndim; axis++) {
        int64_t stride = given->strides[axis];
        if (__builtin_mul_overflow(stride, element_size, &out->strides[axis]) &&
            __builtin_mul_overflow(stride, element_size, &(uint64_t){0}) && out->shape[axis] > 1)
            return FAIL(LW_ERROR_OVERFLOW, "the stride of axis %d is beyond any address", axis);
    }
    return LW_OK;
}

// With negative strides, elements lie before an address that has the offset folded in.
static lw_buffer *borrow(lw_device *device, const dlpack_tensor *given, byte_range reached,
                         loan *own) {
    uint64_t before = (uint64_t)reached.before;
    uint64_t size = before + (uint64_t)reached.after;
    if (size == 0) return lw_buffer_from_native(device, NULL, 0, 0, loan_end, own);
    if (!given->data)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the tensor has elements, but its data is NULL");

    if (device_capabilities(device)->addresses)
        return lw_buffer_from_native(device, (char *)given->data + given->byte_offset - before, 0,
                                     size, loan_end, own);
    if (given->byte_offset < before)
        return FAIL_NULL(LW_ERROR_INDEX, "the tensor's elements start before its memory");

    return lw_buffer_from_native(device, given->data, given->byte_offset - before, size, loan_end,
                                 own);
}

static lw_array *import_tensor(lw_device *device, const dlpack_tensor *given, loan terms) {
    lw_dtype dtype;
    layout elements;
    byte_range reached = {0};
    TRY_NULL(check_device(device, given));
    TRY_NULL(dtype_from_dlpack(given->dtype, &dtype));
    TRY_NULL(read_layout(given, dtype_of(dtype)->size, &elements));
    if (layout_size(&elements) > 0 && !layout_measure(&elements, dtype_of(dtype)->size, &reached))
        return FAIL_NULL(LW_ERROR_OVERFLOW, "shape %s reaches too far with its strides",
                         SHAPE_TEXT(&elements));

    loan *own = allocate(sizeof *own);
    LW_AUTO(lw_buffer) *buffer = own ? borrow(device, given, reached, own) : NULL;
    if (!buffer) {
        free(own);
        return NULL;
    }

    TRY_NULL(lw_buffer_expose(buffer));
    lw_array *made = lw_array_from_buffer(device, dtype, elements.ndim, elements.shape,
                                          elements.strides, buffer, (uint64_t)reached.before);
    if (made) *own = terms;
    return made;
}

lw_array *lw_from_dlpack(lw_device *device, dlpack_versioned *tensor) {
    ENTER();
    if (!device || !tensor) return FAIL_EARLIER_NULL();
    if (tensor->major != DLPACK_MAJOR)
        return FAIL_NULL(LW_ERROR_UNSUPPORTED, "the tensor has DLPack's major version %u, not %d",
                         tensor->major, DLPACK_MAJOR);

    lw_array *made = import_tensor(device, &tensor->tensor, (loan){.versioned = tensor});
    if (made && tensor->flags & DLPACK_READ_ONLY) made->read_only_as = "the imported tensor";
    return made;
}

lw_array *lw_from_dlpack_legacy(lw_device *device, dlpack_legacy *tensor) {
    ENTER();
    if (!device || !tensor) return FAIL_EARLIER_NULL();

    lw_array *made = import_tensor(device, &tensor->tensor, (loan){.legacy = tensor});
    if (made) made->read_only_as = legacy_import;
    return made;
}
