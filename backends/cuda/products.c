// cuBLAS gives the same bits on every run if no two streams share a handle, whose workspace they
// would compete for, and if atomics stay off, as they are in a new handle.
#include "backends/cuda/products.h"

#include "backends/cuda/cublas.h"
#include "backends/cuda/objects.h"
#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// A handle, which serves one stream at a time. Making one is slow and destroying one waits for the
// whole device, so each lasts as long as the device and passes from a stream to a later one.
struct multiplier {
    const cublas_functions *cublas;
    blas_handle handle;
    pthread_mutex_t turn; // Held during each call with the handle.
    atomic_bool is_taken;
    multiplier *next;
};

typedef struct product_type {
    unsigned element;
    unsigned exact, fast; // What it is computed in, without and with TF32.
    const void *one;
} product_type;

// These serve as real numbers and as complex ones.
static _Alignas(16) const float float_one[2] = {1, 0};
static _Alignas(16) const double double_one[2] = {1, 0};
static _Alignas(16) const double any_zero[2] = {0, 0};

static const product_type types[] = {
    [LW_FLOAT16] = {BLAS_R_16F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F, float_one},
    [LW_BFLOAT16] = {BLAS_R_16BF, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F, float_one},
    [LW_FLOAT32] = {BLAS_R_32F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F_FAST_TF32, float_one},
    [LW_FLOAT64] = {BLAS_R_64F, BLAS_COMPUTE_64F, BLAS_COMPUTE_64F, double_one},
    [LW_COMPLEX64] = {BLAS_C_32F, BLAS_COMPUTE_32F, BLAS_COMPUTE_32F_FAST_TF32, float_one},
    [LW_COMPLEX128] = {BLAS_C_64F, BLAS_COMPUTE_64F, BLAS_COMPUTE_64F, double_one},
};

// Handles

// A handle belongs to the context that is current when it is made.
static lw_status create_handle(const lw_driver_device *device, multiplier *made,
                               lw_driver_error *error) {
    TRY(cublas_find(&device->listed, &made->cublas, error));
    TRY(CALL_CUBLAS(made->cublas, error, cublasCreate_v2, &made->handle));

    // By default, partial sums of 16-bit floats may be kept in 16 bits.
    lw_status status = CALL_CUBLAS(made->cublas, error, cublasSetMathMode, made->handle,
                                   BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status != LW_OK) made->cublas->cublasDestroy_v2(made->handle);
    return status;
}

static lw_status take_multiplier(lw_driver_device *device, multiplier **out,
                                 lw_driver_error *error) {
    for (*out = device->multipliers; *out; *out = (*out)->next)
        if (!atomic_exchange(&(*out)->is_taken, true)) return LW_OK;

    multiplier *made = calloc(1, sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    lw_status status = create_handle(device, made, error);
    if (status != LW_OK) {
        free(made);
        return status;
    }

    pthread_mutex_init(&made->turn, NULL);
    made->is_taken = true;
    while (!atomic_compare_exchange_weak(&device->multipliers, &made->next, made)) continue;
    *out = made;
    return LW_OK;
}

static lw_status give_multiplier(lw_driver_stream *stream, lw_driver_error *error) {
    multiplier *taken = NULL;
    TRY(take_multiplier(stream->device, &taken, error));
    lw_status status =
        CALL_CUBLAS(taken->cublas, error, cublasSetStream_v2, taken->handle, stream->handle);

    // Another thread may have given the stream one meanwhile.
    multiplier *none = NULL;
    if (status != LW_OK || !atomic_compare_exchange_strong(&stream->multiplier, &none, taken))
        taken->is_taken = false;
    return status;
}

void products_leave_stream(lw_driver_stream *stream) {
    multiplier *own = stream->multiplier;
    if (own) own->is_taken = false;
}

void products_close_device(lw_driver_device *device) {
    if (!device->multipliers) return;

    IN_CONTEXT(device->context);
    for (multiplier *each = device->multipliers, *next; each; each = next) {
        next = each->next;
        if (!toolkit_has_ended()) each->cublas->cublasDestroy_v2(each->handle);
        pthread_mutex_destroy(&each->turn);
        free(each);
    }
}

// Products

static lw_status product_prepare(lw_driver_device *device, lw_dtype dtype, lw_driver_error *error) {
    if ((size_t)dtype >= COUNT_OF(types) || !types[dtype].one)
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
static lw_status multiply(const multiplier *own, const lw_driver_product *work,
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
        return CALL_CUBLAS(own->cublas, error, cublasGemmEx, own->handle, operation_of(a),
                           operation_of(b), m, n, k, type->one, start_of(a), type->element,
                           (int)a->pitch, start_of(b), type->element, (int)b->pitch, any_zero,
                           start_of(c), type->element, (int)c->pitch, computed, BLAS_GEMM_DEFAULT);

    return CALL_CUBLAS(own->cublas, error, cublasGemmStridedBatchedEx, own->handle, operation_of(a),
                       operation_of(b), m, n, k, type->one, start_of(a), type->element,
                       (int)a->pitch, (long long)a->stride, start_of(b), type->element,
                       (int)b->pitch, (long long)b->stride, any_zero, start_of(c), type->element,
                       (int)c->pitch, (long long)c->stride, (int)work->count, computed,
                       BLAS_GEMM_DEFAULT);
}

static lw_status product(lw_driver_stream *stream, const lw_driver_product *work,
                         lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    if (!stream->multiplier) TRY(give_multiplier(stream, error));

    multiplier *own = stream->multiplier;
    pthread_mutex_lock(&own->turn);
    lw_status status = multiply(own, work, error);
    pthread_mutex_unlock(&own->turn);
    return status;
}

void products_add_slots(lw_driver *table) {
    table->product_prepare = product_prepare;
    table->product = product;
}
