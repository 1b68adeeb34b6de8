#include "backends/cuda/products.h"

#include "backends/cuda/linalg/handles.h"
#include "backends/cuda/objects.h"
#include "backends/plugin.h"

typedef struct product_type {
    unsigned element;
    unsigned exact, fast; // What it is computed in, without and with TF32.
} product_type;

static const product_type types[] = {
    [LW_FLOAT16] = {BLAS_R_16F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F},
    [LW_BFLOAT16] = {BLAS_R_16BF, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F},
    [LW_FLOAT32] = {BLAS_R_32F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F_FAST_TF32},
    [LW_FLOAT64] = {BLAS_R_64F, BLAS_COMPUTE_64F, BLAS_COMPUTE_64F},
    [LW_COMPLEX64] = {BLAS_C_32F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F_FAST_TF32},
    [LW_COMPLEX128] = {BLAS_C_64F, BLAS_COMPUTE_64F, BLAS_COMPUTE_64F},
};

static lw_status product_prepare(lw_driver_device *device, lw_dtype dtype, lw_driver_error *error) {
    if ((size_t)dtype >= COUNT_OF(types) || !types[dtype].exact)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuBLAS has no products of dtype %d", dtype);

    const cublas_functions *cublas = NULL;
    return cublas_find(&device->listed, &cublas, error);
}

static void *start_of(const lw_driver_matrices *side) {
    return (char *)side->memory + side->offset;
}

static unsigned operation_of(const lw_driver_matrices *side) {
    return side->transposed ? BLAS_OP_T : BLAS_OP_N;
}

// cuBLAS reads matrices column by column, and so sees the transpose of each. The transposed result
// is the transposed right operand times the transposed left one.
static lw_status multiply(const handle_set *own, const lw_driver_product *work,
                          lw_driver_error *error) {
    const product_type *type = &types[work->dtype];
    unsigned computed = work->allow_tf32 ? type->fast : type->exact;
    const lw_driver_matrices *a = &work->right;
    const lw_driver_matrices *b = &work->left;
    const lw_driver_matrices *c = &work->result;
    int m = (int)work->columns;
    int n = (int)work->rows;
    int k = (int)work->depth;

    if (work->count == 1)
        return CALL_CUBLAS(own->cublas, error, cublasGemmEx, own->blas, operation_of(a),
                           operation_of(b), m, n, k, scalar_one(work->dtype), start_of(a),
                           type->element, (int)a->pitch, start_of(b), type->element, (int)b->pitch,
                           scalar_zero(), start_of(c), type->element, (int)c->pitch, computed,
                           BLAS_GEMM_DEFAULT);

    return CALL_CUBLAS(own->cublas, error, cublasGemmStridedBatchedEx, own->blas, operation_of(a),
                       operation_of(b), m, n, k, scalar_one(work->dtype), start_of(a),
                       type->element, (int)a->pitch, (long long)a->stride, start_of(b),
                       type->element, (int)b->pitch, (long long)b->stride, scalar_zero(),
                       start_of(c), type->element, (int)c->pitch, (long long)c->stride,
                       (int)work->count, computed, BLAS_GEMM_DEFAULT);
}

static lw_status product(lw_driver_stream *stream, const lw_driver_product *work,
                         lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    handle_set *own = NULL;
    TRY(handles_of_stream(stream, &own, error));

    lw_status status = multiply(own, work, error);
    handles_put_back(own);
    return status;
}

void products_add_slots(lw_driver *table) {
    table->product_prepare = product_prepare;
    table->product = product;
}
