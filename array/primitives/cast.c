#include "array/primitives/cast.h"

#include "array/promote.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

#include <string.h>

bool are_alike(lw_dtype a, lw_dtype b) {
    if (a == b) return true;

    int32_t count = dtype_of(a)->field_count;
    if (count == 0 || count != dtype_of(b)->field_count) return false;

    for (int32_t i = 0; i < count; i++) {
        const lw_field *left = &dtype_of(a)->fields[i];
        const lw_field *right = &dtype_of(b)->fields[i];
        if (strcmp(left->name, right->name) != 0 || left->length != right->length ||
            !are_alike(left->dtype, right->dtype))
            return false;
    }
    return true;
}

// x's bytes as elements of a struct that is alike. Within a kernel the two are different types, so
// pending elements are stored first.
static lw_array *renamed(lw_array *x, lw_dtype dtype) {
    if (!x->device) {
        LW_AUTO(lw_array) *scalar = lw_scalar(dtype, scalar_of(x));
        return lw_broadcast_to(scalar, x->layout.ndim, x->layout.shape);
    }

    TRY_NULL(lw_evaluate(1, &x));
    lw_array *made = array_view(x, &x->layout);
    if (made) made->dtype = dtype;
    return made;
}

static bool drops_imaginary_part(lw_dtype from, lw_dtype to) {
    return is_complex(from) && to != LW_BOOL && keeps_kind(to, LW_FLOAT64);
}

static lw_status check_cast(lw_dtype from, lw_dtype to) {
    if (drops_imaginary_part(from, to))
        return FAIL(LW_ERROR_DTYPE, "%s cannot be cast to %s: take real, imag or abs first",
                    dtype_of(from)->name, dtype_of(to)->name);
    if (are_alike(from, to) || keeps_kind(from, to) || keeps_kind(to, from)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "%s cannot be cast to %s", dtype_of(from)->name,
                dtype_of(to)->name);
}

static bool converts_on_host(const lw_array *x, lw_dtype dtype) {
    return are_alike(x->dtype, dtype) || (x->is_weak && dtype_of(dtype)->kind != LW_KIND_STRUCT);
}

static lw_array *convert_on_host(lw_array *x, lw_dtype dtype) {
    if (x->dtype == dtype) return lw_array_retain(x);

    return x->is_weak ? weak_as(x, dtype) : renamed(x, dtype);
}

lw_array *cast_like(lw_device *device, lw_array *x, lw_dtype dtype, const layout *like) {
    TRY_NULL(dtype_check(dtype));
    TRY_NULL(check_cast(x->dtype, dtype));

    LW_AUTO(lw_array) *source =
        converts_on_host(x, dtype) ? convert_on_host(x, dtype) : lw_array_retain(x);
    if (!source) return NULL;

    return array_defer(&(operation){NODE_MAP, dtype, device, {builtin_function(BUILTIN_copy)}},
                       like, like, 1, &source);
}

lw_array *cast_if_needed(lw_device *device, lw_array *x, lw_dtype dtype) {
    if (x->dtype == dtype) return lw_array_retain(x);

    TRY_NULL(check_cast(x->dtype, dtype));
    return converts_on_host(x, dtype) ? convert_on_host(x, dtype)
                                      : cast_like(device, x, dtype, &x->layout);
}

lw_status check_conversion(const lw_array *x, lw_dtype dtype, const char *role) {
    if (are_alike(x->dtype, dtype) || keeps_kind(x->dtype, dtype)) return LW_OK;

    const char *way_out = drops_imaginary_part(x->dtype, dtype) ? ": take real, imag or abs first"
                          : keeps_kind(dtype, x->dtype) ? ": cast it with astype if that is meant"
                                                        : "";
    return FAIL(LW_ERROR_DTYPE, "%s takes %s, not %s%s", role, dtype_of(dtype)->name,
                dtype_of(x->dtype)->name, way_out);
}

lw_array *lw_astype(lw_array *x, lw_dtype dtype) {
    ENTER();
    lw_device *device;
    TRY_NULL(require_device(1, &x, &device));
    return cast_like(device, x, dtype, &x->layout);
}
