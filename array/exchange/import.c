// Arrays over a caller's buffer.
#include "array/array.h"
#include "array/schedule/fixed.h"
#include "core/base/error.h"
#include "core/memory/buffer.h"
#include "core/types/dtype.h"

#include <lanewise/foreign.h>

#include <inttypes.h>
#include <stdlib.h>

static lw_status check_within(const layout *elements, int64_t element_size, const lw_buffer *buffer,
                              uint64_t offset, byte_range *out) {
    uint64_t size = lw_buffer_size(buffer);
    bool is_measured = layout_size(elements) == 0 || layout_measure(elements, element_size, out);
    if (is_measured && offset <= size && (uint64_t)out->before <= offset &&
        (uint64_t)out->after <= size - offset)
        return LW_OK;

    return FAIL(LW_ERROR_INDEX,
                "shape %s with strides %s at offset %" PRIu64
                " reaches outside the buffer, which has %" PRIu64 " bytes",
                SHAPE_TEXT(elements), shape_text_of(elements->ndim, elements->strides).string,
                offset, size);
}

static lw_status check_aligned(const layout *elements, lw_dtype dtype, uint64_t start) {
    uint64_t all = start;
    for (int32_t axis = 0; axis < elements->ndim; axis++) all |= (uint64_t)elements->strides[axis];
    if (layout_size(elements) == 0 || all % (uint64_t)dtype_of(dtype)->alignment == 0) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the address and the strides of %s elements must be multiples of %d",
                dtype_of(dtype)->name, (int)dtype_of(dtype)->alignment);
}

// False if each axis steps over all that the axes with shorter steps reach.
static bool may_overlap_itself(const layout *elements, int64_t element_size) {
    for (int32_t axis = 0; axis < elements->ndim; axis++) {
        int64_t step = llabs(elements->strides[axis]);
        int64_t covered = element_size;
        for (int32_t other = 0; other < elements->ndim; other++) {
            int64_t other_step = llabs(elements->strides[other]);
            if (other != axis && other_step <= step)
                covered += other_step * (elements->shape[other] - 1);
        }
        if (elements->shape[axis] > 1 && step < covered) return true;
    }
    return false;
}

static void release_buffer(void *buffer) {
    lw_buffer_release(buffer);
}

// Only the part that the elements reach, which is what pending readers may need a copy of.
static node *node_of_part(lw_device *device, lw_dtype dtype, lw_buffer *buffer, uint64_t offset,
                          byte_range extent) {
    LW_AUTO(lw_buffer) *part =
        buffer_alias(buffer, offset - (uint64_t)extent.before,
                     (uint64_t)(extent.before + extent.after), release_buffer, buffer);
    if (!part) return NULL;
    lw_buffer_retain(buffer);

    node *made = node_of_buffer(device, dtype, part);
    if (made) fix_foreign(made);
    return made;
}

lw_array *lw_array_from_buffer(lw_device *device, lw_dtype dtype, int32_t ndim,
                               const int64_t *shape, const int64_t *strides, lw_buffer *buffer,
                               uint64_t offset) {
    ENTER();
    if (!buffer) return FAIL_EARLIER_NULL();

    layout elements;
    TRY_NULL(check_new_array(device, dtype, ndim, shape, &elements));
    TRY_NULL(buffer_check_usable(buffer, device));

    // A stride that is never taken may be anything, and so is not kept.
    bool has_elements = layout_size(&elements) > 0;
    for (int32_t axis = 0; strides && has_elements && axis < ndim; axis++)
        if (elements.shape[axis] > 1) elements.strides[axis] = strides[axis];

    byte_range extent = {0};
    int64_t element_size = dtype_of(dtype)->size;
    TRY_NULL(check_within(&elements, element_size, buffer, offset, &extent));
    TRY_NULL(check_aligned(&elements, dtype, buffer_start(buffer) + offset));

    elements.offset = extent.before;
    lw_array *made = array_of_node(node_of_part(device, dtype, buffer, offset, extent), &elements);
    if (made && has_elements && may_overlap_itself(&elements, element_size))
        made->read_only_as = "an import whose elements may overlap";
    return made;
}
