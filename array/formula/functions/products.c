// Products of vectors, matrices and tensors.
#include "array/formula/functions/callable.h"

#define MATMUL_OPTIONS(given) LW_OPTIONS(lw_matmul_options, .allow_tf32 = (given)->allow_tf32)

static lw_array *make_matmul(const call *given) {
    return lw_matmul(given->x, given->x2, MATMUL_OPTIONS(given));
}

static lw_array *make_vecdot(const call *given) {
    return lw_vecdot(given->x, given->x2, given->axis);
}

// `axes` is a count, or the axes of each operand.
static lw_array *make_tensordot(const call *given) {
    const sequence *pair = given->value.sequence;
    if (!pair) {
        int64_t count = 0;
        TRY_NULL(value_as_integer(&given->value, "axes", &count));
        if (count >= 0 && count <= LW_MAX_DIMS)
            return lw_tensordot(given->x, given->x2, (int32_t)count, NULL, NULL,
                                MATMUL_OPTIONS(given));
    } else if (pair->count == 2) {
        axis_list first;
        axis_list second;
        TRY_NULL(value_as_axes(&pair->entries[0], "an axis", &first));
        TRY_NULL(value_as_axes(&pair->entries[1], "an axis", &second));
        if (first.count == second.count && first.count != LW_ALL_AXES)
            return lw_tensordot(given->x, given->x2, first.count, first.items, second.items,
                                MATMUL_OPTIONS(given));
    }
    return FAIL_NULL(LW_ERROR_ARGUMENT,
                     "axes must be a count of axes, or two equally long lists, as in ([1], [0])");
}

// Sums along x1's last axis, and the one of x2 that is `variant` from its end, if it has so many.
static lw_array *make_dot(const call *given) {
    int32_t ndim = lw_array_ndim(given->x2);
    if (ndim == 0 || lw_array_ndim(given->x) == 0) return lw_multiply(given->x, given->x2);

    int32_t axis = ndim == 1 ? -1 : -(int32_t)given->function->variant;
    return lw_tensordot(given->x, given->x2, 1, (int32_t[]){-1}, &axis, NULL);
}

static lw_array *make_outer(const call *given) {
    LW_AUTO(lw_array) *column = lw_reshape(given->x, 2, (int64_t[]){lw_array_size(given->x), 1});
    LW_AUTO(lw_array) *row = flatten(given->x2);
    return lw_multiply(column, row);
}

const callable product_functions[] = {
    {"matmul(x1, x2, *, allow_tf32=False)", make_matmul},
    {"tensordot(x1, x2, axes=2, *, allow_tf32=False)", make_tensordot},
    {"vecdot(x1, x2, *, axis=-1)", make_vecdot, ONE_AXIS},
    {"dot(x1, x2)", make_dot, .variant = 2},
    {"inner(x1, x2)", make_dot, .variant = 1},
    {"outer(x1, x2)", make_outer},
    {0},
};
