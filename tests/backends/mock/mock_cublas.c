#include "tests/backends/mock/mock_cublas.h"

#include "backends/cuda/cublas.h"
#include "tests/backends/mock/mock_parts.h"

#include <complex.h>
#include <stdatomic.h>
#include <stdlib.h>

#define SAME(prefix, name) _Static_assert((int)BLAS_##name == (int)prefix##name, #name " differs")
SAME(CUBLAS_, STATUS_SUCCESS);
SAME(CUBLAS_, STATUS_ALLOC_FAILED);
SAME(CUBLAS_, STATUS_ARCH_MISMATCH);
SAME(CUBLAS_, STATUS_NOT_SUPPORTED);
SAME(CUBLAS_, OP_N);
SAME(CUBLAS_, OP_T);
SAME(CUBLAS_, GEMM_DEFAULT);
SAME(CUBLAS_, MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
SAME(CUBLAS_, COMPUTE_32F);
SAME(CUBLAS_, COMPUTE_64F);
SAME(CUBLAS_, COMPUTE_32F_FAST_TF32);
SAME(CUDA_, R_32F);
SAME(CUDA_, R_64F);
SAME(CUDA_, R_16F);
SAME(CUDA_, C_32F);
SAME(CUDA_, C_64F);
SAME(CUDA_, R_16BF);

#define SAME_SIGNATURE(result, name, ...)                                                          \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)),            \
                   #name " differs");
CUBLAS_FUNCTIONS(SAME_SIGNATURE)

#define NEEDS_CONTEXT()                                                                            \
    REQUIRE(mock_current_context() == mock_primary_context(), CUBLAS_STATUS_NOT_INITIALIZED)

struct cublasContext {
    cudaStream_t stream;
    cublasMath_t math_mode;
    atomic_bool is_in_use;
};

mock_cublas_state mock_cublas;

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    NEEDS_CONTEXT();
    *handle = calloc(1, sizeof **handle);
    REQUIRE(*handle, CUBLAS_STATUS_ALLOC_FAILED);

    mock_cublas.handles++;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    NEEDS_CONTEXT();
    free(handle);
    mock_cublas.handles--;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t streamId) {
    handle->stream = streamId;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    handle->math_mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status) {
    return status == CUBLAS_STATUS_EXECUTION_FAILED ? "CUBLAS_STATUS_EXECUTION_FAILED" : "another";
}

static double complex load(const void *elements, cudaDataType type, long long index) {
    switch (type) {
    case CUDA_R_32F: return ((const float *)elements)[index];
    case CUDA_R_64F: return ((const double *)elements)[index];
    case CUDA_C_32F: return ((const float complex *)elements)[index];
    case CUDA_C_64F: return ((const double complex *)elements)[index];
    default: return 0;
    }
}

static void store(void *elements, cudaDataType type, long long index, double complex value) {
    switch (type) {
    case CUDA_R_32F: ((float *)elements)[index] = (float)creal(value); break;
    case CUDA_R_64F: ((double *)elements)[index] = creal(value); break;
    case CUDA_C_32F: ((float complex *)elements)[index] = (float complex)value; break;
    case CUDA_C_64F: ((double complex *)elements)[index] = value; break;
    default: break;
    }
}

static long long index_of(cublasOperation_t operation, long long row, long long column, int pitch) {
    return operation == CUBLAS_OP_N ? row + column * pitch : column + row * pitch;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo) {
    bool is_double = Ctype == CUDA_R_64F || Ctype == CUDA_C_64F;
    cudaDataType scalar = Ctype == CUDA_R_16F || Ctype == CUDA_R_16BF ? CUDA_R_32F : Ctype;
    NEEDS_CONTEXT();
    REQUIRE(mock_cublas.failure == CUBLAS_STATUS_SUCCESS, mock_cublas.failure);
    REQUIRE(Atype == Ctype && Btype == Ctype && is_double == (computeType == CUBLAS_COMPUTE_64F) &&
                algo == CUBLAS_GEMM_DEFAULT && load(alpha, scalar, 0) == 1 &&
                load(beta, scalar, 0) == 0,
            CUBLAS_STATUS_INTERNAL_ERROR);
    REQUIRE(lda >= (transa == CUBLAS_OP_N ? m : k) && ldb >= (transb == CUBLAS_OP_N ? k : n) &&
                ldc >= m,
            CUBLAS_STATUS_INVALID_VALUE);

    mock_cublas.overlaps += atomic_exchange(&handle->is_in_use, true);
    mock_cublas.stream = handle->stream;
    mock_cublas.math_mode = (int)handle->math_mode;
    mock_cublas.element_type = (int)Ctype;
    mock_cublas.compute_type = (int)computeType;

    for (long long element = 0; element < (long long)batchCount * m * n; element++) {
        long long row = element % m;
        long long column = element / m % n;
        long long batch = element / m / n;

        double complex sum = 0;
        for (int i = 0; i < k; i++)
            sum += load(A, Atype, batch * strideA + index_of(transa, row, i, lda)) *
                   load(B, Btype, batch * strideB + index_of(transb, i, column, ldb));
        store(C, Ctype, batch * strideC + index_of(CUBLAS_OP_N, row, column, ldc), sum);
    }

    handle->is_in_use = false;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t algo) {
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, 0, B,
                                      Btype, ldb, 0, beta, C, Ctype, ldc, 0, 1, computeType, algo);
}
