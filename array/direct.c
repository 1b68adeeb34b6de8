#include "array/direct.h"

#include "core/base/error.h"

#include <lanewise/elementwise.h>

static lw_array *stored_if(bool is_usable, lw_array *x) {
    node *whole = x->storage->node;
    is_usable = is_usable && (array_bytes(x) >= whole->bytes || node_buffer(whole));

    LW_AUTO(lw_array) *elements = is_usable ? lw_array_retain(x) : lw_copy(x);
    return lw_evaluate(1, &elements) == LW_OK ? lw_array_retain(elements) : NULL;
}

lw_array *array_stored(lw_array *x) {
    return x ? stored_if(x->device, x) : NULL;
}

lw_array *array_packed(lw_array *x) {
    if (!x) return NULL;

    return stored_if(x->device && array_is_contiguous(x), x);
}

lw_array *array_computed_from(lw_device *device, lw_dtype dtype, const layout *like, int32_t count,
                              lw_array *const *sources) {
    LW_AUTO(lw_array) *made = lw_empty(device, dtype, like->ndim, like->shape);
    if (!made) return NULL;

    for (int32_t i = 0; i < count; i++)
        TRY_NULL(
            faults_add(&made->storage->node->faults, device, &sources[i]->storage->node->faults));
    return lw_array_retain(made);
}
