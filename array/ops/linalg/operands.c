#include "array/ops/linalg/operands.h"

#include "array/primitives/cast.h"
#include "array/promote.h"
#include "array/view.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

#include <inttypes.h>

layout batch_of(const lw_array *x, int32_t own_ndim) {
    layout batch = x->layout;
    batch.ndim -= own_ndim;
    return batch;
}

lw_array *with_last_axes(lw_array *x, int32_t count) {
    return lw_expand_dims(x, count, (int32_t[]){-1, -2});
}

lw_array *adjoint(lw_array *matrices) {
    LW_AUTO(lw_array) *turned = lw_matrix_transpose(matrices);
    return turned && is_complex(turned->dtype) ? lw_conj(turned) : lw_array_retain(turned);
}

lw_status find_working_dtype(int32_t count, lw_array *const *arrays, lw_device **device,
                             lw_dtype *out) {
    TRY(require_device(count, arrays, device));
    TRY(promote(count, arrays, out));

    const dtype_info *type = dtype_of(*out);
    if (type->kind == LW_KIND_STRUCT)
        return FAIL(LW_ERROR_DTYPE, "the entries must be numbers: take a field of the struct %s",
                    type->name);

    bool is_floating = type->kind == LW_KIND_FLOAT || type->kind == LW_KIND_COMPLEX;
    *out = is_floating ? computed_dtype(*out) : LW_FLOAT64;
    return LW_OK;
}

lw_status check_square(const lw_array *x) {
    if (!x) return fail_earlier();

    TRY(check_matrices(x));
    if (row_count(x) == column_count(x)) return LW_OK;
    return FAIL(LW_ERROR_SHAPE, "the matrices in the last two axes of shape %s must be square",
                SHAPE_TEXT(&x->layout));
}

lw_array *working_matrices(lw_array *x) {
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(find_working_dtype(1, &x, &device, &dtype));
    TRY_NULL(check_matrices(x));
    return cast_if_needed(device, x, dtype);
}

lw_array *working_squares(lw_array *x) {
    TRY_NULL(check_square(x));
    return working_matrices(x);
}

// Systems

lw_array *right_sides(lw_device *device, lw_dtype dtype, const layout *batch, int64_t rows,
                      lw_array *x) {
    if (x->layout.ndim == 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "the right side is 0-d, and must be a vector or matrices");

    LW_AUTO(lw_array) *columns = with_last_axes(x, x->layout.ndim == 1);
    if (!columns) return NULL;
    if (row_count(columns) != rows)
        return FAIL_NULL(LW_ERROR_SHAPE,
                         "the matrices have %" PRId64 " rows, and the right side of shape %s has "
                         "%" PRId64 "%s",
                         rows, SHAPE_TEXT(&x->layout), row_count(columns),
                         x->layout.ndim > 1 ? ". For a batch of vectors, add a last axis of 1"
                                            : "");

    layout common = *batch, own = batch_of(columns, 2);
    if (layout_join_shape(&common, &own) != LW_OK)
        return FAIL_NULL(LW_ERROR_SHAPE, "the batches of the two sides do not fit: %s",
                         error_cause());
    return cast_if_needed(device, columns, dtype);
}

void linear_system_release(linear_system *unused) {
    lw_array_release(unused->matrices);
    lw_array_release(unused->right_sides);
}

lw_status read_system(lw_array *x1, lw_array *x2, linear_system *out) {
    lw_device *device;
    lw_dtype dtype;
    TRY(find_working_dtype(2, (lw_array *[]){x1, x2}, &device, &dtype));
    TRY(check_matrices(x1));

    layout batch = batch_of(x1, 2);
    out->right_sides = right_sides(device, dtype, &batch, row_count(x1), x2);
    out->matrices = out->right_sides ? cast_if_needed(device, x1, dtype) : NULL;
    return out->matrices ? LW_OK : fail_earlier();
}

lw_array *shaped_as_given(lw_array *columns, const lw_array *given) {
    return given->layout.ndim == 1 ? lw_squeeze(columns, 1, &(int32_t){-1})
                                   : lw_array_retain(columns);
}

// Results

lw_status end_with_all(lw_status status, int32_t count, lw_array **made,
                       lw_array **const *outputs) {
    resume_foreign_reads();
    for (int32_t i = 0; i < count && status == LW_OK; i++) {
        if (outputs[i]) made[i] = run_if_foreign(made[i]);
        if (outputs[i] && !made[i]) status = fail_earlier();
    }

    for (int32_t i = 0; i < count; i++) {
        if (outputs[i]) *outputs[i] = status == LW_OK ? lw_array_retain(made[i]) : NULL;
        lw_array_release(made[i]);
    }
    return status;
}
