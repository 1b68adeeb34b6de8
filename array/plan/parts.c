#include "array/plan/parts.h"

#include "core/types/dtype.h"

static bool has_part_at(lw_dtype whole, lw_dtype part, int64_t offset) {
    if (whole == part) return offset == 0;
    if (is_complex(whole)) return part == part_dtype(whole) && offset % dtype_of(part)->size == 0;

    const dtype_info *type = dtype_of(whole);
    for (int32_t i = type->field_count - 1; i >= 0; i--) {
        if (type->offsets[i] > offset) continue;

        const lw_field *field = &type->fields[i];
        int64_t size = dtype_of(field->dtype)->size, within = offset - type->offsets[i];
        return within < size * (field->length ? field->length : 1) &&
               has_part_at(field->dtype, part, within % size);
    }
    return false;
}

bool takes_parts(const layout *view, lw_dtype dtype, lw_dtype whole) {
    int64_t size = dtype_of(whole)->size;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->shape[axis] > 1 && view->strides[axis] % size != 0) return false;
    return has_part_at(whole, dtype, view->offset % size);
}
