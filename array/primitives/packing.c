#include "array/primitives/packing.h"

#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <stdio.h>

lw_dtype packed_dtype(lw_dtype dtype, int32_t count) {
    static const char names[LW_MAX_ARITY][2] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                                "i", "j", "k", "l", "m", "n", "o", "p"};

    lw_field fields[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) fields[i] = (lw_field){names[i], dtype};

    char name[64];
    (void)snprintf(name, sizeof name, "%.40s_by_%d", dtype_of(dtype)->name, count);
    return lw_dtype_struct(name, count, fields);
}

// The packed elements lie side by side, so that once they are stored each struct is one load. A
// copy that makes them so is usually inlined.
lw_array *pack_axes(lw_array *x, int32_t count) {
    if (!x) return FAIL_EARLIER_NULL();

    operation is = {NODE_ZIP, x->dtype, x->device};
    layout kept = x->layout;
    while (kept.ndim > x->layout.ndim - count) {
        is.folded |= only_axis(--kept.ndim);
        is.dtype = packed_dtype(is.dtype, (int32_t)kept.shape[kept.ndim]);
    }

    layout packed = layout_without(&x->layout, ~is.folded);
    LW_AUTO(lw_array) *source = layout_is_contiguous(&packed, dtype_of(x->dtype)->size)
                                    ? lw_array_retain(x)
                                    : cast_like(x->device, x, x->dtype, &x->layout);
    return source ? array_defer(&is, &x->layout, &kept, 1, &source) : NULL;
}

lw_array *unpack_axes(lw_array *x, int32_t count) {
    if (!x) return FAIL_EARLIER_NULL();
    if (x->layout.ndim + count > LW_MAX_DIMS)
        return FAIL_NULL(LW_ERROR_SHAPE,
                         "the work spans more than %d axes: merge some by a reshape", LW_MAX_DIMS);

    layout where = x->layout;
    lw_dtype dtype = x->dtype;
    for (int32_t i = 0; i < count; i++) {
        where.shape[where.ndim] = dtype_of(dtype)->field_count;
        dtype = dtype_of(dtype)->fields[0].dtype;
        where.strides[where.ndim++] = dtype_of(dtype)->size;
    }

    lw_array *made = array_view(x, &where);
    if (made) made->dtype = dtype;
    return made;
}
