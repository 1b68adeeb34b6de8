// The parts of cuSOLVER and cuBLAS that factor matrices, declared here so that the backend builds
// without their headers, and found at run time.
#ifndef LANEWISE_BACKENDS_CUDA_LINALG_CUSOLVER_H
#define LANEWISE_BACKENDS_CUDA_LINALG_CUSOLVER_H

#include "backends/cuda/cublas.h"

#include <stddef.h>

typedef struct cusolverDnContext *solver_handle;
typedef struct cusolverDnParams *solver_settings;
typedef struct syevjInfo *syevj_settings;
typedef struct gesvdjInfo *gesvdj_settings;

// Each is the constant of that name which starts with CUSOLVER_ or CUBLAS_.
enum {
    SOLVER_STATUS_SUCCESS = 0,
    SOLVER_STATUS_ALLOC_FAILED = 2,
    SOLVER_STATUS_ARCH_MISMATCH = 4,
    SOLVER_STATUS_NOT_SUPPORTED = 9,

    SOLVER_EIG_MODE_NOVECTOR = 0,
    SOLVER_EIG_MODE_VECTOR = 1,
    SOLVER_DETERMINISTIC_RESULTS = 1,

    BLAS_OP_C = 2,
    BLAS_FILL_MODE_LOWER = 0,
    BLAS_FILL_MODE_UPPER = 1,
    BLAS_DIAG_NON_UNIT = 0,
    BLAS_DIAG_UNIT = 1,
    BLAS_SIDE_LEFT = 0,
};

// All functions give a status.

// X(name, parameters...)
#define CUSOLVER_FUNCTIONS(X)                                                                      \
    X(cusolverDnCreate, solver_handle *handle)                                                     \
    X(cusolverDnDestroy, solver_handle handle)                                                     \
    X(cusolverDnSetStream, solver_handle handle, CUstream stream)                                  \
    X(cusolverDnCreateParams, solver_settings *settings)                                           \
    X(cusolverDnDestroyParams, solver_settings settings)                                           \
    X(cusolverDnCreateSyevjInfo, syevj_settings *settings)                                         \
    X(cusolverDnDestroySyevjInfo, syevj_settings settings)                                         \
    X(cusolverDnCreateGesvdjInfo, gesvdj_settings *settings)                                       \
    X(cusolverDnDestroyGesvdjInfo, gesvdj_settings settings)

// Those that came with CUDA 12.6 or shortly before. The first tells which library they are from.
#define NEWER_CUSOLVER_FUNCTIONS(X)                                                                \
    X(cusolverDnCreate, solver_handle *handle)                                                     \
    X(cusolverDnSetDeterministicMode, solver_handle handle, unsigned mode)                         \
    X(cusolverDnXgeev_bufferSize, solver_handle handle, solver_settings settings,                  \
      unsigned left_job, unsigned right_job, int64_t n, unsigned a_type, const void *a,            \
      int64_t a_pitch, unsigned values_type, const void *values, unsigned left_type,               \
      const void *left, int64_t left_pitch, unsigned right_type, const void *right,                \
      int64_t right_pitch, unsigned compute_type, size_t *device_bytes, size_t *host_bytes)        \
    X(cusolverDnXgeev, solver_handle handle, solver_settings settings, unsigned left_job,          \
      unsigned right_job, int64_t n, unsigned a_type, void *a, int64_t a_pitch,                    \
      unsigned values_type, void *values, unsigned left_type, void *left, int64_t left_pitch,      \
      unsigned right_type, void *right, int64_t right_pitch, unsigned compute_type,                \
      void *device_work, size_t device_bytes, void *host_work, size_t host_bytes, int *info)

// clang-format off

// The functions of each dtype, whose elements are E and whose reals are R. Their names have a
// prefix and the dtype's letter before them: X(real name, complex name, parameters...)
#define CUSOLVER_ROUTINES(X, E, R)                                                                 \
    X(getrf_bufferSize, getrf_bufferSize, solver_handle handle, int m, int n, E *a, int pitch,     \
      int *work_count)                                                                             \
    X(getrf, getrf, solver_handle handle, int m, int n, E *a, int pitch, E *work, int *pivots,     \
      int *info)                                                                                   \
    X(getrs, getrs, solver_handle handle, unsigned operation, int n, int columns, const E *a,      \
      int a_pitch, const int *pivots, E *b, int b_pitch, int *info)                                \
    X(potrf_bufferSize, potrf_bufferSize, solver_handle handle, unsigned triangle, int n, E *a,    \
      int pitch, int *work_count)                                                                  \
    X(potrf, potrf, solver_handle handle, unsigned triangle, int n, E *a, int pitch, E *work,      \
      int work_count, int *info)                                                                   \
    X(potrfBatched, potrfBatched, solver_handle handle, unsigned triangle, int n, E **a,           \
      int pitch, int *info, int count)                                                             \
    X(geqrf_bufferSize, geqrf_bufferSize, solver_handle handle, int m, int n, E *a, int pitch,     \
      int *work_count)                                                                             \
    X(geqrf, geqrf, solver_handle handle, int m, int n, E *a, int pitch, E *scales, E *work,       \
      int work_count, int *info)                                                                   \
    X(orgqr_bufferSize, ungqr_bufferSize, solver_handle handle, int m, int n, int k, const E *a,   \
      int pitch, const E *scales, int *work_count)                                                 \
    X(orgqr, ungqr, solver_handle handle, int m, int n, int k, E *a, int pitch, const E *scales,   \
      E *work, int work_count, int *info)                                                          \
    X(syevd_bufferSize, heevd_bufferSize, solver_handle handle, unsigned job, unsigned triangle,   \
      int n, const E *a, int pitch, const R *values, int *work_count)                              \
    X(syevd, heevd, solver_handle handle, unsigned job, unsigned triangle, int n, E *a, int pitch, \
      R *values, E *work, int work_count, int *info)                                               \
    X(syevjBatched_bufferSize, heevjBatched_bufferSize, solver_handle handle, unsigned job,        \
      unsigned triangle, int n, const E *a, int pitch, const R *values, int *work_count,           \
      syevj_settings settings, int count)                                                          \
    X(syevjBatched, heevjBatched, solver_handle handle, unsigned job, unsigned triangle, int n,    \
      E *a, int pitch, R *values, E *work, int work_count, int *info, syevj_settings settings,     \
      int count)                                                                                   \
    X(gesvd_bufferSize, gesvd_bufferSize, solver_handle handle, int m, int n, int *work_count)     \
    X(gesvd, gesvd, solver_handle handle, signed char u_job, signed char vh_job, int m, int n,     \
      E *a, int a_pitch, R *values, E *u, int u_pitch, E *vh, int vh_pitch, E *work,               \
      int work_count, R *superdiagonal, int *info)                                                 \
    X(gesvdjBatched_bufferSize, gesvdjBatched_bufferSize, solver_handle handle, unsigned job,      \
      int m, int n, const E *a, int a_pitch, const R *values, const E *u, int u_pitch, const E *v, \
      int v_pitch, int *work_count, gesvdj_settings settings, int count)                           \
    X(gesvdjBatched, gesvdjBatched, solver_handle handle, unsigned job, int m, int n, E *a,        \
      int a_pitch, R *values, E *u, int u_pitch, E *v, int v_pitch, E *work, int work_count,       \
      int *info, gesvdj_settings settings, int count)

#define CUBLAS_ROUTINES(X, E, R)                                                                   \
    X(getrfBatched, getrfBatched, blas_handle handle, int n, E *const *a, int pitch, int *pivots,  \
      int *info, int count)                                                                        \
    X(getrsBatched, getrsBatched, blas_handle handle, unsigned operation, int n, int columns,      \
      const E *const *a, int a_pitch, const int *pivots, E *const *b, int b_pitch,                 \
      int *host_info, int count)                                                                   \
    X(trsm_v2, trsm_v2, blas_handle handle, unsigned side, unsigned triangle, unsigned operation,  \
      unsigned diagonal, int m, int n, const E *scale, const E *a, int a_pitch, E *b, int b_pitch) \
    X(trsmBatched, trsmBatched, blas_handle handle, unsigned side, unsigned triangle,              \
      unsigned operation, unsigned diagonal, int m, int n, const E *scale, const E *const *a,      \
      int a_pitch, E *const *b, int b_pitch, int count)                                            \
    X(geqrfBatched, geqrfBatched, blas_handle handle, int m, int n, E *const *a, int pitch,        \
      E *const *scales, int *host_info, int count)                                                 \
    X(geam, geam, blas_handle handle, unsigned a_operation, unsigned b_operation, int m, int n,    \
      const E *alpha, const E *a, int a_pitch, const E *beta, const E *b, int b_pitch, E *c,       \
      int c_pitch)

// clang-format on

#define SOLVER_FIELD(name, ...) unsigned (*name)(__VA_ARGS__);
#define ROUTINE_FIELD(name, complex_name, ...) SOLVER_FIELD(name, __VA_ARGS__)

enum { SOLVER_DTYPES = LW_COMPLEX128 - LW_FLOAT32 + 1 };

typedef struct cusolver_routines {
    CUSOLVER_ROUTINES(ROUTINE_FIELD, void, void)
} cusolver_routines;

typedef struct cublas_routines {
    CUBLAS_ROUTINES(ROUTINE_FIELD, void, void)
} cublas_routines;

typedef struct cusolver_functions {
    CUSOLVER_FUNCTIONS(SOLVER_FIELD)
    cusolver_routines of_dtype[SOLVER_DTYPES]; // From LW_FLOAT32 on.
} cusolver_functions;

typedef struct newer_cusolver_functions {
    NEWER_CUSOLVER_FUNCTIONS(SOLVER_FIELD)
} newer_cusolver_functions;

typedef struct solver_libraries {
    const cusolver_functions *cusolver;
    const newer_cusolver_functions *newer; // NULL if the library is older.
    const cublas_routines *cublas;         // For each dtype too.
} solver_libraries;

// The libraries for a GPU, as toolkit_find chooses them. LW_ERROR_UNSUPPORTED without them.
lw_status cusolver_find(const struct listed_device *device, solver_libraries *out,
                        lw_driver_error *error);

// LW_OK for success; else a failure that names `call` and the code.
lw_status cusolver_check(unsigned code, const char *call, lw_driver_error *error);

#define CALL_CUSOLVER(functions, error, name, ...)                                                 \
    cusolver_check((functions)->name(__VA_ARGS__), #name, error)

#endif
