// The part of cuBLAS that the backend uses, declared here so that it builds without the library's
// headers, and found at run time.
#ifndef LANEWISE_BACKENDS_CUDA_CUBLAS_H
#define LANEWISE_BACKENDS_CUDA_CUBLAS_H

#include <lanewise/driver.h>

#include <cuda.h>
#include <stdbool.h>

struct listed_device;
typedef struct cublasContext *blas_handle;

// Each is the constant of that name which starts with CUBLAS_ or, for the types, with CUDA_.
enum {
    BLAS_STATUS_SUCCESS = 0,
    BLAS_STATUS_ALLOC_FAILED = 3,
    BLAS_STATUS_ARCH_MISMATCH = 8,
    BLAS_STATUS_NOT_SUPPORTED = 15,

    BLAS_OP_N = 0,
    BLAS_OP_T = 1,
    BLAS_GEMM_DEFAULT = -1,
    BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,

    BLAS_COMPUTE_32F = 68,
    BLAS_COMPUTE_64F = 70,
    BLAS_COMPUTE_32F_FAST_TF32 = 77,

    BLAS_R_32F = 0,
    BLAS_R_64F = 1,
    BLAS_R_16F = 2,
    BLAS_C_32F = 4,
    BLAS_C_64F = 5,
    BLAS_R_16BF = 14,
};

// X(result, name, parameters...)
#define CUBLAS_FUNCTIONS(X)                                                                        \
    X(unsigned, cublasCreate_v2, blas_handle *handle)                                              \
    X(unsigned, cublasDestroy_v2, blas_handle handle)                                              \
    X(unsigned, cublasSetStream_v2, blas_handle handle, CUstream stream)                           \
    X(unsigned, cublasSetMathMode, blas_handle handle, unsigned mode)                              \
    X(const char *, cublasGetStatusName, unsigned status)                                          \
    X(unsigned, cublasGemmEx, blas_handle handle, unsigned a_operation, unsigned b_operation,      \
      int m, int n, int k, const void *alpha, const void *a, unsigned a_type, int a_pitch,         \
      const void *b, unsigned b_type, int b_pitch, const void *beta, void *c, unsigned c_type,     \
      int c_pitch, unsigned compute_type, int algorithm)                                           \
    X(unsigned, cublasGemmStridedBatchedEx, blas_handle handle, unsigned a_operation,              \
      unsigned b_operation, int m, int n, int k, const void *alpha, const void *a,                 \
      unsigned a_type, int a_pitch, long long a_stride, const void *b, unsigned b_type,            \
      int b_pitch, long long b_stride, const void *beta, void *c, unsigned c_type, int c_pitch,    \
      long long c_stride, int count, unsigned compute_type, int algorithm)

#define CUBLAS_FIELD(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct cublas_functions {
    CUBLAS_FUNCTIONS(CUBLAS_FIELD)
} cublas_functions;

// The library for a GPU, as toolkit_find chooses it. LW_ERROR_UNSUPPORTED without one.
lw_status cublas_find(const struct listed_device *device, const cublas_functions **out,
                      lw_driver_error *error);

// LW_OK for success; else a failure that names `call` and the code.
lw_status cublas_check(const cublas_functions *cublas, unsigned code, const char *call,
                       lw_driver_error *error);

#define CALL_CUBLAS(cublas, error, function, ...)                                                  \
    cublas_check(cublas, (cublas)->function(__VA_ARGS__), #function, error)

#endif
