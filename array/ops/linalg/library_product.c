#include "array/ops/linalg/library_product.h"

#include "array/direct.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/product.h"
#include "core/types/dtype.h"

// What the library asks of matrices.
typedef struct terms {
    lw_dtype dtype;
    int64_t element_size;
    int64_t limit; // Of extents and pitches.
} terms;

// An axis of the batch, with the elements from one matrix to the next on each side.
typedef struct batch_axis {
    uint64_t extent;
    uint64_t left, right, result;
} batch_axis;

// The innermost comes first.
typedef struct batch_list {
    int32_t count;
    batch_axis axes[LW_MAX_DIMS];
} batch_list;

// Operands

// False if no pitch describes the last two axes of `in`.
static bool describe_matrices(const layout *in, const terms *library, lw_driver_matrices *out) {
    int64_t element_size = library->element_size;
    for (int32_t transposed = 0; transposed < 2; transposed++) {
        int32_t along = in->ndim - 1 - transposed;
        int32_t across = in->ndim - 2 + transposed;
        if (in->shape[along] > 1 && in->strides[along] != element_size) continue;

        int64_t pitch =
            in->shape[across] > 1 ? in->strides[across] / element_size : in->shape[along];
        if (pitch < in->shape[along] || pitch > library->limit) continue;

        *out = (lw_driver_matrices){NULL, (uint64_t)in->offset, transposed, (uint64_t)pitch};
        return true;
    }
    return false;
}

static bool is_usable(const lw_array *x, const terms *library) {
    const layout *in = &x->layout;
    for (int32_t axis = 0; axis < in->ndim; axis++) {
        int64_t stride = in->shape[axis] > 1 ? in->strides[axis] : 0;
        if (stride < 0 || stride % library->element_size != 0) return false;
    }

    LW_AUTO(node) *elements = node_of_storage(x->storage);
    lw_buffer *buffer = node_buffer(elements);
    int64_t start = in->offset + (buffer ? (int64_t)buffer_start(buffer) : 0);
    return x->dtype == library->dtype && start % library->element_size == 0 &&
           describe_matrices(in, library, &(lw_driver_matrices){0});
}

// x, stored as the library takes it. A copy holds a matrix that x repeats only once.
static lw_array *usable_operand(lw_device *device, lw_array *x, const terms *library) {
    bool can_stay = x->device && is_usable(x, library);
    if (can_stay && is_settled(x)) return array_snapshot(x);

    layout distinct = x->layout;
    axis_set repeated = layout_repeats(&distinct) & batch_axes(&distinct);
    for (int32_t axis = 0; axis < distinct.ndim; axis++)
        if (has_axis(repeated, axis)) distinct.shape[axis] = 1;

    LW_AUTO(lw_array) *once = array_view(x, &distinct);
    if (!once || can_stay) return array_stored(once);

    LW_AUTO(lw_array) *copy = cast_like(device, once, library->dtype, &distinct);
    return array_stored(copy);
}

// Batches

// The batch on the fewest axes.
static void list_batch(const matrix_product *product, const layout *left, const layout *right,
                       int64_t element_size, batch_list *out) {
    const layout *batch = &product->batch;
    uint64_t result = (uint64_t)(product->rows * product->columns);

    out->count = 0;
    for (int32_t axis = batch->ndim - 1; axis >= 0; axis--) {
        if (batch->shape[axis] == 1) continue;

        batch_axis outer = {(uint64_t)batch->shape[axis],
                            (uint64_t)(batch_stride(left, batch, axis) / element_size),
                            (uint64_t)(batch_stride(right, batch, axis) / element_size), result};
        result *= outer.extent;

        batch_axis *inner = out->count > 0 ? &out->axes[out->count - 1] : NULL;
        if (inner && outer.left == inner->left * inner->extent &&
            outer.right == inner->right * inner->extent) {
            inner->extent *= outer.extent;
        } else {
            out->axes[out->count++] = outer;
        }
    }
}

// Left matrices that follow each other and meet one right matrix are one tall matrix.
static void stack_rows(lw_driver_product *work, batch_axis *innermost, uint64_t limit) {
    uint64_t pitch = work->rows == 1 ? innermost->left : work->left.pitch;
    bool follow = !work->left.transposed && innermost->left == work->rows * pitch;
    bool fits = pitch >= work->depth && pitch <= limit && innermost->extent <= limit / work->rows;
    if (innermost->right != 0 || !follow || !fits) return;

    work->left.pitch = pitch;
    work->rows *= innermost->extent;
    innermost->extent = 1;
}

// The library walks the longest axis, and each index of the others is a call of its own.
static void put_longest_first(batch_list *batch) {
    for (int32_t i = 1; i < batch->count; i++) {
        if (batch->axes[i].extent <= batch->axes[0].extent) continue;

        batch_axis longer = batch->axes[i];
        batch->axes[i] = batch->axes[0];
        batch->axes[0] = longer;
    }
}

// Runs `request` at each index of the first `count` axes, until the library does not take one.
static lw_status run_batch(lw_stream *stream, product_request request, const batch_axis *axes,
                           int32_t count, const terms *library, bool *is_taken) {
    if (count == 0) return product_run(stream, &request, is_taken);

    lw_driver_product *work = &request.work;
    const batch_axis *axis = &axes[count - 1];
    uint64_t most = count == 1 ? (uint64_t)library->limit : 1;
    work->left.stride = axis->left;
    work->right.stride = axis->right;
    work->result.stride = axis->result;

    for (uint64_t done = 0; done < axis->extent && *is_taken; done += work->count) {
        work->count = axis->extent - done < most ? axis->extent - done : most;
        TRY(run_batch(stream, request, axes, count - 1, library, is_taken));

        uint64_t step = work->count * (uint64_t)library->element_size;
        work->left.offset += step * axis->left;
        work->right.offset += step * axis->right;
        work->result.offset += step * axis->result;
    }
    return LW_OK;
}

static lw_status multiply_into(lw_array *result, const matrix_product *product,
                               const lw_array *left, const lw_array *right, const terms *library,
                               bool *is_taken) {
    product_request request = {
        .work = {.dtype = library->dtype,
                 .allow_tf32 = product->allows_tf32,
                 .count = 1,
                 .rows = (uint64_t)product->rows,
                 .columns = (uint64_t)product->columns,
                 .depth = (uint64_t)product->depth,
                 .result = {.pitch = (uint64_t)product->columns}},
        .left = buffer_of(left),
        .right = buffer_of(right),
        .result = buffer_of(result),
    };
    describe_matrices(&left->layout, library, &request.work.left);
    describe_matrices(&right->layout, library, &request.work.right);

    batch_list batch;
    list_batch(product, &left->layout, &right->layout, library->element_size, &batch);
    if (batch.count > 0) stack_rows(&request.work, &batch.axes[0], (uint64_t)library->limit);
    put_longest_first(&batch);

    *is_taken = true;
    return run_batch(stream_of(product->device), request, batch.axes, batch.count, library,
                     is_taken);
}

// The product as the library computes it in `dtype`, or NULL in `*out`.
static lw_status product_in(lw_dtype dtype, const matrix_product *product, lw_array **out) {
    lw_device *device = product->device;
    int64_t limit = (int64_t)device_capabilities(device)->max_product_extent;
    terms library = {dtype, dtype_of(dtype)->size, limit};
    if (product->rows > limit || product->columns > limit || product->depth > limit) return LW_OK;

    bool is_taken = false;
    TRY(product_prepare(device, dtype, &is_taken));
    if (!is_taken) return LW_OK;

    LW_AUTO(lw_array) *left = usable_operand(device, product->left, &library);
    LW_AUTO(lw_array) *right = left ? usable_operand(device, product->right, &library) : NULL;
    if (!right) return fail_earlier();

    LW_AUTO(lw_array) *result =
        array_computed_from(device, dtype, &product->result, 2, (lw_array *[]){left, right});
    if (!result) return fail_earlier();

    TRY(multiply_into(result, product, left, right, &library, &is_taken));
    if (is_taken) *out = lw_array_retain(result);
    return LW_OK;
}

lw_status library_product(const matrix_product *product, lw_array **out) {
    lw_dtype dtype = product->dtype;
    TRY(product_in(dtype, product, out));
    if (*out || computed_dtype(dtype) == dtype) return LW_OK;

    // A library without the 16-bit floats may have the type in which they are summed anyway.
    LW_AUTO(lw_array) *wide = NULL;
    TRY(product_in(computed_dtype(dtype), product, &wide));
    if (!wide) return LW_OK;

    *out = cast_if_needed(product->device, wide, dtype);
    return *out ? LW_OK : fail_earlier();
}
