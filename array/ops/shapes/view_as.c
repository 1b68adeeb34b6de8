// Views that read an array's bytes as another dtype. See array/plan/parts.h for how they are run.
#include "array/array.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/view.h>

#include <inttypes.h>

// Cuts the bytes of each row into elements of another size.
static lw_status resize_rows(const dtype_info *from, const dtype_info *to, layout *rows) {
    int32_t last = rows->ndim - 1;
    if (last < 0)
        return FAIL(LW_ERROR_SHAPE,
                    "%s and %s differ in size, which takes an axis: reshape the 0-d array to (1,)",
                    from->name, to->name);
    if (rows->shape[last] != 1 && layout_size(rows) > 0 && rows->strides[last] != from->size)
        return FAIL(LW_ERROR_ARGUMENT,
                    "%s and %s differ in size, so the last axis must be contiguous: view a copy",
                    from->name, to->name);

    int64_t bytes = rows->shape[last] * from->size;
    if (bytes % to->size != 0)
        return FAIL(LW_ERROR_SHAPE,
                    "the last axis has %" PRId64 " bytes, which is no multiple of the %d of %s",
                    bytes, to->size, to->name);

    rows->shape[last] = bytes / to->size;
    rows->strides[last] = to->size;
    return layout_contiguous(rows->ndim, rows->shape, to->size, &(layout){0});
}

// Also clears the strides that no element uses, so that all are multiples of the alignment.
static lw_status align(const lw_array *x, const dtype_info *to, layout *elements) {
    bool is_empty = layout_size(elements) == 0;
    bool is_aligned = is_empty || is_aligned_to(x->storage, elements->offset, to->alignment);
    for (int32_t axis = 0; axis < elements->ndim; axis++) {
        if (elements->strides[axis] % to->alignment == 0) continue;

        is_aligned &= is_empty || elements->shape[axis] == 1;
        elements->strides[axis] = 0;
    }
    if (is_aligned) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the address and the strides of %s elements must be multiples of %d: view a copy",
                to->name, to->alignment);
}

lw_array *lw_view_as(lw_array *x, lw_dtype dtype) {
    ENTER();
    lw_device *device;
    TRY_NULL(require_device(1, &x, &device));
    TRY_NULL(dtype_check(dtype));

    const dtype_info *from = dtype_of(x->dtype), *to = dtype_of(dtype);
    layout elements = x->layout;
    TRY_NULL(check_float64(device, to->has_float64));
    if (from->size != to->size) TRY_NULL(resize_rows(from, to, &elements));
    TRY_NULL(align(x, to, &elements));

    lw_array *made = array_view(x, &elements);
    if (made) made->dtype = dtype;
    return made;
}
