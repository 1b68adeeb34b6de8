#include "array/ops/linalg/summed_products.h"

#include "array/primitives/map.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/fold.h>

#include <stdlib.h>

// With so many rows and columns, the products take far longer than a copy of an operand.
enum { WORTH_A_COPY = 32 };

lw_array *summed_products(lw_device *device, lw_dtype dtype, lw_array *x1, lw_array *x2,
                          int32_t axis) {
    if (!x1 || !x2) return NULL;

    lw_dtype wide = computed_dtype(dtype);
    LW_AUTO(lw_array) *products =
        map_converted(device, builtin_function(BUILTIN_multiply), &(call_types){wide, {wide, wide}},
                      (lw_array *[]){x1, x2});
    LW_AUTO(lw_array) *sums =
        lw_sum(products, 1, &axis, LW_OPTIONS(lw_reduce_options, .dtype = wide));
    return sums ? cast_if_needed(device, sums, dtype) : NULL;
}

static lw_status add_axis(layout *to, int64_t extent, int64_t stride) {
    if (to->ndim == LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "the products span more than %d axes: merge some by a reshape",
                    LW_MAX_DIMS);

    to->shape[to->ndim] = extent;
    to->strides[to->ndim++] = stride;
    return LW_OK;
}

// An operand as a view of batch x rows x depth x columns, without the batch's axes of extent 1.
static lw_array *spread_out(const lw_array *x, const layout *batch, bool is_left) {
    const layout *own = &x->layout;
    layout out = {.offset = own->offset};
    for (int32_t axis = 0; axis < batch->ndim; axis++) {
        if (batch->shape[axis] == 1) continue;

        TRY_NULL(add_axis(&out, batch->shape[axis], batch_stride(own, batch, axis)));
    }

    if (!is_left) TRY_NULL(add_axis(&out, 1, 0));
    for (int32_t axis = own->ndim - 2; axis < own->ndim; axis++)
        TRY_NULL(add_axis(&out, own->shape[axis], own->strides[axis]));
    if (is_left) TRY_NULL(add_axis(&out, 1, 0));
    return array_view(x, &out);
}

// A pass walks memory in the order of its largest array: along the depth if that is the left
// operand, and along the columns if it is the result. It is several times slower where the right
// operand lies across that order, so this then gives a copy.
static lw_array *right_in_walking_order(const matrix_product *product) {
    lw_array *right = product->right;
    const layout *own = &right->layout;
    bool is_largest = product->depth > product->rows && product->columns > product->rows;
    bool is_small = product->rows < WORTH_A_COPY || product->columns < WORTH_A_COPY;
    bool walks_depth = product->depth > product->columns;
    bool lies_along_depth = llabs(own->strides[own->ndim - 2]) < llabs(own->strides[own->ndim - 1]);
    if (is_largest || is_small || layout_repeats(own) || product->depth == 1 ||
        walks_depth == lies_along_depth)
        return lw_array_retain(right);

    LW_AUTO(lw_array) *turned = walks_depth ? lw_matrix_transpose(right) : lw_array_retain(right);
    if (!turned) return NULL;

    LW_AUTO(lw_array) *copy = cast_like(product->device, turned, turned->dtype, &turned->layout);
    return walks_depth ? lw_matrix_transpose(copy) : lw_array_retain(copy);
}

lw_array *generated_product(const matrix_product *product) {
    LW_AUTO(lw_array) *ordered = right_in_walking_order(product);
    if (!ordered) return NULL;

    LW_AUTO(lw_array) *left = spread_out(product->left, &product->batch, true);
    LW_AUTO(lw_array) *right = spread_out(ordered, &product->batch, false);
    LW_AUTO(lw_array) *sums = summed_products(product->device, product->dtype, left, right, -2);
    return lw_reshape(sums, product->result.ndim, product->result.shape);
}
