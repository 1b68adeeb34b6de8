// The public products: their checks, and how each becomes matrices or a sum.
#include "array/axes.h"
#include "array/ops/linalg/library_product.h"
#include "array/ops/linalg/small_matrices.h"
#include "array/ops/linalg/summed_products.h"
#include "array/primitives/cast.h"
#include "array/promote.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/device.h"
#include "core/types/dtype.h"
#include "kernels/gpu/tuning.h"

#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/view.h>

#include <inttypes.h>

static lw_status check_factors(lw_array *x1, lw_array *x2, lw_device **device, lw_dtype *dtype) {
    lw_array *factors[] = {x1, x2};
    TRY(require_device(2, factors, device));

    for (int i = 0; i < 2; i++) {
        const dtype_info *type = dtype_of(factors[i]->dtype);
        if (type->kind == LW_KIND_STRUCT)
            return FAIL(LW_ERROR_DTYPE, "the struct %s has no products: take a field", type->name);
    }
    return promote(2, factors, dtype);
}

static lw_status check_summed_axes(const lw_array *x1, int32_t axis1, const lw_array *x2,
                                   int32_t axis2) {
    int64_t first = x1->layout.shape[axis1];
    int64_t second = x2->layout.shape[axis2];
    if (first == second) return LW_OK;

    return FAIL(LW_ERROR_SHAPE,
                "shapes %s and %s do not fit: axis %d of the first has %" PRId64
                " items against %" PRId64 " in axis %d of the second",
                SHAPE_TEXT(&x1->layout), SHAPE_TEXT(&x2->layout), axis1, first, second, axis2);
}

// Widens the shape `others`, of x1's axes that are not multiplied, by that of x2's.
static lw_status join_other_axes(const lw_array *x1, layout *others, const lw_array *x2,
                                 const layout *others2) {
    if (layout_join_shape(others, others2) == LW_OK) return LW_OK;

    return FAIL(LW_ERROR_SHAPE, "shapes %s and %s do not fit in their other axes: %s",
                SHAPE_TEXT(&x1->layout), SHAPE_TEXT(&x2->layout), error_cause());
}

// Matrices

static lw_status start_product(lw_array *x1, lw_array *x2, const lw_matmul_options *options,
                               matrix_product *out) {
    lw_matmul_options own;
    TRY(check_factors(x1, x2, &out->device, &out->dtype));
    TRY(options_read(&own, sizeof own, options));

    out->allows_tf32 = own.allow_tf32 != 0;
    return LW_OK;
}

static void set_matrices(matrix_product *product, lw_array *left, lw_array *right) {
    product->left = left;
    product->right = right;
    product->rows = left->layout.shape[left->layout.ndim - 2];
    product->depth = left->layout.shape[left->layout.ndim - 1];
    product->columns = right->layout.shape[right->layout.ndim - 1];
}

static double distinct_elements(const lw_array *x) {
    layout distinct = layout_without(&x->layout, layout_repeats(&x->layout));
    return (double)layout_size(&distinct);
}

// The library of a CPU is quick to call, so only the smallest products gain by fusing.
enum { MOST_FUSED_ON_A_CPU = 1 << 9 };

static bool has_small_matrices(const matrix_product *product) {
    return product->rows <= LARGEST_SMALL_ORDER && product->depth <= LARGEST_SMALL_ORDER &&
           product->columns <= LARGEST_SMALL_ORDER;
}

// An outer product is a map and an inner one a plain reduce. A library gains nothing either on a
// tiny product, on many small ones, or where the speed is that of reading an operand once. All of
// those gain by fusing.
static bool is_better_fused(const matrix_product *product, const tuning *tuned) {
    if (product->depth == 1 || (product->rows == 1 && product->columns == 1)) return true;
    if (tuned->fused_products > 0 && has_small_matrices(product)) return true;

    double products = (double)layout_size(&product->result) * (double)product->depth;
    return tuned->fused_products > 0 && (products <= (double)tuned->fused_products ||
                                         products <= distinct_elements(product->left) ||
                                         products <= distinct_elements(product->right));
}

static lw_status run_product(const routine_call *call) {
    matrix_product product = *(const matrix_product *)call->settings;
    product.left = call->inputs[0];
    product.right = call->inputs[1];

    TRY(library_product(&product, call->outputs));
    if (!call->outputs[0]) call->outputs[0] = generated_product(&product);
    return call->outputs[0] ? LW_OK : lw_error_status();
}

static lw_array *multiply_matrices(const matrix_product *product) {
    const layout *result = &product->result;
    layout where;
    TRY_NULL(check_new_array(product->device, product->dtype, result->ndim, result->shape, &where));
    if (layout_size(&where) == 0 || product->depth == 0)
        return lw_zeros(product->device, product->dtype, result->ndim, result->shape);

    tuning tuned;
    TRY_NULL(tuning_for(device_capabilities(product->device), &tuned));
    if (!device_capabilities(product->device)->gpu && tuned.fused_products > MOST_FUSED_ON_A_CPU)
        tuned.fused_products = MOST_FUSED_ON_A_CPU;
    if (is_better_fused(product, &tuned)) return generated_product(product);

    static const routine by_library = {run_product};
    lw_array *made = NULL;
    call_routine(&(routine_call){&by_library, product->device, product, sizeof *product, 2, 1,
                                 (lw_array *[]){product->left, product->right}, &made});
    return made;
}

// x or, if that is 1-d, a matrix of it with a new `axis`.
static lw_array *as_matrices(lw_array *x, int32_t axis) {
    return x->layout.ndim > 1 ? lw_array_retain(x) : lw_expand_dims(x, 1, &axis);
}

static lw_status check_matmul(const lw_array *x1, const lw_array *x2) {
    int32_t ndim1 = x1->layout.ndim;
    int32_t ndim2 = x2->layout.ndim;
    if (ndim1 == 0 || ndim2 == 0)
        return FAIL(LW_ERROR_SHAPE,
                    "shapes %s and %s do not fit: a 0-d array is no matrix, so use multiply",
                    SHAPE_TEXT(&x1->layout), SHAPE_TEXT(&x2->layout));

    return check_summed_axes(x1, ndim1 - 1, x2, ndim2 > 1 ? ndim2 - 2 : 0);
}

lw_array *lw_matmul(lw_array *x1, lw_array *x2, const lw_matmul_options *options) {
    ENTER();
    matrix_product product;
    TRY_NULL(start_product(x1, x2, options, &product));
    TRY_NULL(check_matmul(x1, x2));
    if (x1->layout.ndim == 1 && x2->layout.ndim == 1 && x1->layout.shape[0] > 0)
        return AS_ONE_CALL(summed_products(product.device, product.dtype, x1, x2, 0));

    LW_AUTO(lw_array) *left = as_matrices(x1, 0);
    LW_AUTO(lw_array) *right = as_matrices(x2, 1);
    if (!left || !right) return NULL;
    set_matrices(&product, left, right);

    layout right_batch = layout_without(&right->layout, ~batch_axes(&right->layout));
    product.batch = layout_without(&left->layout, ~batch_axes(&left->layout));
    TRY_NULL(join_other_axes(x1, &product.batch, x2, &right_batch));

    layout_copy(&product.batch, &product.result);
    if (x1->layout.ndim > 1) product.result.shape[product.result.ndim++] = product.rows;
    if (x2->layout.ndim > 1) product.result.shape[product.result.ndim++] = product.columns;
    return AS_ONE_CALL(multiply_matrices(&product));
}

// Tensors

// The axes of an operand that are summed, in the caller's order, and the shape of the others.
typedef struct summed_axes {
    int32_t count;
    int32_t list[LW_MAX_DIMS];
    axis_set set;
    layout others;
} summed_axes;

// Without a list, the axes are the first ones or, if `from_end`, the last.
static lw_status read_summed_axes(const lw_array *x, int32_t count, const int32_t *axes,
                                  bool from_end, summed_axes *out) {
    int32_t ndim = x->layout.ndim;
    if (count < 0 || (count > ndim && !axes) || count > LW_MAX_DIMS)
        return FAIL(LW_ERROR_ARGUMENT, "a %d-d array has no %d axes to sum along", ndim, count);

    out->count = count;
    for (int32_t i = 0; i < count; i++) {
        out->list[i] = axes ? axes[i] : i + (from_end ? ndim - count : 0);
        TRY(check_axis(&out->list[i], ndim));
    }

    TRY(check_axes(count, out->list, ndim, &out->set));
    out->others = layout_without(&x->layout, out->set);
    return LW_OK;
}

// A view of x with the summed axes last.
static lw_array *summed_last(lw_array *x, const summed_axes *summed) {
    layout out = summed->others;
    for (int32_t i = 0; i < summed->count; i++, out.ndim++) {
        out.shape[out.ndim] = x->layout.shape[summed->list[i]];
        out.strides[out.ndim] = x->layout.strides[summed->list[i]];
    }
    return array_view(x, &out);
}

// x as one matrix, with a row for each index of the axes that are not summed or, if `transposes`,
// a column.
static lw_array *as_one_matrix(const matrix_product *product, lw_array *x,
                               const summed_axes *summed, bool transposes) {
    layout along = layout_without(&x->layout, ~summed->set);
    int64_t shape[] = {layout_size(&summed->others), layout_size(&along)};

    // A view of a weak scalar is no longer weak.
    LW_AUTO(lw_array) *ordered =
        x->is_weak ? cast_if_needed(product->device, x, product->dtype) : summed_last(x, summed);
    LW_AUTO(lw_array) *matrix = lw_reshape(ordered, 2, shape);
    return transposes ? lw_permute_dims(matrix, LW_ALL_AXES, NULL) : lw_array_retain(matrix);
}

static lw_status chain_shapes(const layout *first, const layout *second, layout *out) {
    if (first->ndim + second->ndim > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "an array has at most %d dimensions, and the result needs %d",
                    LW_MAX_DIMS, first->ndim + second->ndim);

    *out = *first;
    for (int32_t axis = 0; axis < second->ndim; axis++)
        out->shape[out->ndim++] = second->shape[axis];
    return LW_OK;
}

static lw_array *multiply_tensors(matrix_product *product, lw_array *x1, const summed_axes *summed1,
                                  lw_array *x2, const summed_axes *summed2) {
    LW_AUTO(lw_array) *left = as_one_matrix(product, x1, summed1, false);
    LW_AUTO(lw_array) *right = as_one_matrix(product, x2, summed2, true);
    if (!left || !right) return NULL;

    set_matrices(product, left, right);
    return multiply_matrices(product);
}

lw_array *lw_tensordot(lw_array *x1, lw_array *x2, int32_t axis_count, const int32_t *axes1,
                       const int32_t *axes2, const lw_matmul_options *options) {
    ENTER();
    matrix_product product = {0};
    TRY_NULL(start_product(x1, x2, options, &product));
    if (axis_count > 0 && !axes1 != !axes2)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "one list of axes is NULL: give both, or neither");

    summed_axes summed1 = {0};
    summed_axes summed2 = {0};
    TRY_NULL(read_summed_axes(x1, axis_count, axes1, true, &summed1));
    TRY_NULL(read_summed_axes(x2, axis_count, axes2, false, &summed2));
    for (int32_t i = 0; i < axis_count; i++)
        TRY_NULL(check_summed_axes(x1, summed1.list[i], x2, summed2.list[i]));

    TRY_NULL(chain_shapes(&summed1.others, &summed2.others, &product.result));
    return AS_ONE_CALL(multiply_tensors(&product, x1, &summed1, x2, &summed2));
}

// Vectors

static lw_array *multiply_vectors(lw_device *device, lw_dtype dtype, lw_array *x1, lw_array *x2) {
    LW_AUTO(lw_array) *conjugate = is_complex(x1->dtype) ? lw_conj(x1) : lw_array_retain(x1);
    return summed_products(device, dtype, conjugate, x2, -1);
}

lw_array *lw_vecdot(lw_array *x1, lw_array *x2, int32_t axis) {
    ENTER();
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(check_factors(x1, x2, &device, &dtype));

    summed_axes summed1 = {0};
    summed_axes summed2 = {0};
    TRY_NULL(read_summed_axes(x1, 1, &axis, true, &summed1));
    TRY_NULL(read_summed_axes(x2, 1, &axis, true, &summed2));
    TRY_NULL(check_summed_axes(x1, summed1.list[0], x2, summed2.list[0]));

    layout others = summed1.others;
    TRY_NULL(join_other_axes(x1, &others, x2, &summed2.others));

    LW_AUTO(lw_array) *left = summed_last(x1, &summed1);
    LW_AUTO(lw_array) *right = summed_last(x2, &summed2);
    return left && right ? AS_ONE_CALL(multiply_vectors(device, dtype, left, right)) : NULL;
}
