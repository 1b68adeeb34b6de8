#include "tests/backends/mock/mock_cusolver.h"

#include "backends/cuda/linalg/cusolver.h"
#include "backends/plugin.h"
#include "tests/backends/mock/mock_cuda.h"
#include "tests/backends/mock/mock_lapack.h"

#include <stdlib.h>

enum { INVALID_VALUE = 3, WORK_COUNT = 1000, HOST_BYTES = 100, JACOBI_EXTENT = 32 };

mock_cusolver_state mock_cusolver;

// Objects

struct cusolverDnContext {
    CUstream stream;
    unsigned mode;
};

#define DEFINE_OBJECT(type, create, destroy)                                                       \
    MOCKED create(__typeof__(type) *out) {                                                         \
        void *made = calloc(1, sizeof(struct cusolverDnContext));                                  \
        *out = made;                                                                               \
        mock_cusolver.objects++;                                                                   \
        return mock_current_context() ? 0 : INVALID_VALUE;                                         \
    }                                                                                              \
    MOCKED destroy(type unused) {                                                                  \
        free(unused);                                                                              \
        mock_cusolver.objects--;                                                                   \
        return 0;                                                                                  \
    }
DEFINE_OBJECT(solver_handle, cusolverDnCreate, cusolverDnDestroy)
DEFINE_OBJECT(solver_settings, cusolverDnCreateParams, cusolverDnDestroyParams)
DEFINE_OBJECT(syevj_settings, cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo)
DEFINE_OBJECT(gesvdj_settings, cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo)

MOCKED cusolverDnSetStream(solver_handle handle, CUstream stream) {
    handle->stream = stream;
    return 0;
}

MOCKED cusolverDnSetDeterministicMode(solver_handle handle, unsigned mode) {
    handle->mode = mode;
    return 0;
}

// Routines

static unsigned begin(solver_handle handle, bool is_valid, void *work, size_t work_bytes) {
    bool is_ready = mock_current_context() && handle->mode == SOLVER_DETERMINISTIC_RESULTS;
    if (!is_valid || !is_ready || (uintptr_t)work % 256 != 0) return INVALID_VALUE;

    if (work) memset(work, 0xff, work_bytes);
    mock_cusolver.calls++;
    mock_cusolver.stream = handle->stream;
    return mock_cusolver.failure;
}

#define BEGIN(is_valid, work, work_bytes)                                                          \
    unsigned status = begin(handle, is_valid, work, work_bytes);                                   \
    if (status != 0) return status
#define BEGIN_WITH_WORK(dtype, is_valid)                                                           \
    BEGIN(work_count == WORK_COUNT && (is_valid), work, WORK_COUNT * product_element_size(dtype))

#define MEASURES(name, ...)                                                                        \
    MOCKED name##_bufferSize(solver_handle handle, __VA_ARGS__) {                                  \
        *work_count = WORK_COUNT;                                                                  \
        return handle && mock_current_context() ? 0 : INVALID_VALUE;                               \
    }

static uint32_t options_of(unsigned job) {
    return job == SOLVER_EIG_MODE_VECTOR ? LW_ROUTINE_VECTORS : 0;
}

static char *item(void *first, int index, int elements, size_t size) {
    return (char *)first + (size_t)index * elements * size;
}

static size_t real_size(lw_dtype dtype) {
    return product_element_size(dtype) / (dtype >= LW_COMPLEX64 ? 2 : 1);
}

static void svd_with_adjoint(lw_dtype dtype, int job, int m, int n, void *a, void *values, void *u,
                             void *vh, int *info) {
    uint32_t options = job == 'N' ? 0 : LW_ROUTINE_VECTORS | (job == 'A' ? LW_ROUTINE_FULL : 0);
    void *v = malloc(product_element_size(dtype) * n * n);
    mock_routine(LW_ROUTINE_SVD, dtype, options, EXTENTS(m, n), OPERANDS(a, values, u, v, info));
    if (options) mock_copy(dtype, true, n, n, v, n, vh);
    free(v);
}

// The calls that only measure look at few of their arguments.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

// clang-format off
#define DEFINE(L, dtype, orgqr, syevd, syevj)                                                      \
    MEASURES(cusolverDn##L##getrf, int m, int n, void *a, int pitch, int *work_count)              \
    MOCKED cusolverDn##L##getrf(solver_handle handle, int m, int n, void *a, int pitch,            \
                                void *work, int *pivots, int *info) {                              \
        BEGIN(pitch == m, work, WORK_COUNT * product_element_size(dtype));                         \
        mock_routine(LW_ROUTINE_LU, dtype, 0, EXTENTS(m, n), OPERANDS(a, pivots, info));           \
        return 0;                                                                                  \
    }                                                                                              \
    MOCKED cusolverDn##L##getrs(solver_handle handle, unsigned operation, int n, int columns,      \
                                const void *a, int a_pitch, const int *pivots, void *b,            \
                                int b_pitch, int *info) {                                          \
        BEGIN(operation == BLAS_OP_N && a_pitch == n && b_pitch == n, NULL, 0);                    \
        mock_routine(LW_ROUTINE_LU_SOLVE, dtype, 0, EXTENTS(n, columns), OPERANDS(a, pivots, b));  \
        return *info = 0;                                                                          \
    }                                                                                              \
    MEASURES(cusolverDn##L##potrf, unsigned triangle, int n, void *a, int pitch, int *work_count)  \
    MOCKED cusolverDn##L##potrf(solver_handle handle, unsigned triangle, int n, void *a,           \
                                int pitch, void *work, int work_count, int *info) {                \
        BEGIN_WITH_WORK(dtype, triangle == BLAS_FILL_MODE_LOWER && pitch == n);                    \
        mock_routine(LW_ROUTINE_CHOLESKY, dtype, 0, EXTENTS(n), OPERANDS(a, info));                \
        return 0;                                                                                  \
    }                                                                                              \
    MOCKED cusolverDn##L##potrfBatched(solver_handle handle, unsigned triangle, int n, void **a,   \
                                       int pitch, int *info, int count) {                          \
        BEGIN(triangle == BLAS_FILL_MODE_LOWER && pitch == n, NULL, 0);                            \
        for (int i = 0; i < count; i++)                                                            \
            mock_routine(LW_ROUTINE_CHOLESKY, dtype, 0, EXTENTS(n), OPERANDS(a[i], info + i));     \
        return 0;                                                                                  \
    }                                                                                              \
    MEASURES(cusolverDn##L##geqrf, int m, int n, void *a, int pitch, int *work_count)              \
    MOCKED cusolverDn##L##geqrf(solver_handle handle, int m, int n, void *a, int pitch,            \
                                void *scales, void *work, int work_count, int *info) {             \
        BEGIN_WITH_WORK(dtype, pitch == m);                                                        \
        mock_routine(LW_ROUTINE_QR, dtype, 0, EXTENTS(m, n), OPERANDS(a, scales));                 \
        return *info = 0;                                                                          \
    }                                                                                              \
    MEASURES(cusolverDn##L##orgqr, int m, int n, int k, const void *a, int pitch,                  \
             const void *scales, int *work_count)                                                  \
    MOCKED cusolverDn##L##orgqr(solver_handle handle, int m, int n, int k, void *a, int pitch,     \
                                const void *scales, void *work, int work_count, int *info) {       \
        BEGIN_WITH_WORK(dtype, pitch == m);                                                        \
        mock_routine(LW_ROUTINE_QR_EXPAND, dtype, 0, EXTENTS(m, n, k), OPERANDS(a, scales));       \
        return *info = 0;                                                                          \
    }                                                                                              \
    MEASURES(cusolverDn##L##syevd, unsigned job, unsigned triangle, int n, const void *a,          \
             int pitch, const void *values, int *work_count)                                       \
    MOCKED cusolverDn##L##syevd(solver_handle handle, unsigned job, unsigned triangle, int n,      \
                                void *a, int pitch, void *values, void *work, int work_count,      \
                                int *info) {                                                       \
        BEGIN_WITH_WORK(dtype, triangle == BLAS_FILL_MODE_LOWER && pitch == n);                    \
        mock_routine(LW_ROUTINE_EIGH, dtype, options_of(job), EXTENTS(n),                          \
                     OPERANDS(a, values, info));                                                   \
        return 0;                                                                                  \
    }                                                                                              \
    MEASURES(cusolverDn##L##syevj##Batched, unsigned job, unsigned triangle, int n, const void *a, \
             int pitch, const void *values, int *work_count, syevj_settings settings, int count)   \
    MOCKED cusolverDn##L##syevj##Batched(solver_handle handle, unsigned job, unsigned triangle,    \
                                         int n, void *a, int pitch, void *values, void *work,      \
                                         int work_count, int *info, syevj_settings settings,       \
                                         int count) {                                              \
        BEGIN_WITH_WORK(dtype, triangle == BLAS_FILL_MODE_LOWER && pitch == n && settings &&       \
                               n <= JACOBI_EXTENT);                                                \
        for (int i = 0; i < count; i++)                                                            \
            mock_routine(LW_ROUTINE_EIGH, dtype, options_of(job), EXTENTS(n),                      \
                         OPERANDS(item(a, i, n * n, product_element_size(dtype)),                  \
                                  item(values, i, n, real_size(dtype)), info + i));                \
        return 0;                                                                                  \
    }                                                                                              \
    MEASURES(cusolverDn##L##gesvd, int m, int n, int *work_count)                                  \
    MOCKED cusolverDn##L##gesvd(solver_handle handle, signed char u_job, signed char vh_job,       \
                                int m, int n, void *a, int a_pitch, void *values, void *u,         \
                                int u_pitch, void *vh, int vh_pitch, void *work, int work_count,   \
                                void *superdiagonal, int *info) {                                  \
        BEGIN_WITH_WORK(dtype, m >= n && u_job == vh_job && a_pitch == m && u_pitch == m &&        \
                               vh_pitch == n);                                                     \
        svd_with_adjoint(dtype, u_job, m, n, a, values, u, vh, info);                              \
        return 0;                                                                                  \
    }                                                                                              \
    MEASURES(cusolverDn##L##gesvdjBatched, unsigned job, int m, int n, const void *a, int a_pitch, \
             const void *values, const void *u, int u_pitch, const void *v, int v_pitch,           \
             int *work_count, gesvdj_settings settings, int count)                                 \
    MOCKED cusolverDn##L##gesvdjBatched(solver_handle handle, unsigned job, int m, int n, void *a, \
                                        int a_pitch, void *values, void *u, int u_pitch, void *v,  \
                                        int v_pitch, void *work, int work_count, int *info,        \
                                        gesvdj_settings settings, int count) {                     \
        BEGIN_WITH_WORK(dtype, m <= JACOBI_EXTENT && n <= m && a_pitch == m && u_pitch == m &&     \
                               v_pitch == n && settings);                                          \
        size_t size = product_element_size(dtype);                                                 \
        for (int i = 0; i < count; i++)                                                            \
            mock_routine(LW_ROUTINE_SVD, dtype, LW_ROUTINE_VECTORS | LW_ROUTINE_FULL,              \
                         EXTENTS(m, n),                                                            \
                         OPERANDS(item(a, i, m * n, size), item(values, i, n, real_size(dtype)),   \
                                  item(u, i, m * m, size), item(v, i, n * n, size), info + i));    \
        return 0;                                                                                  \
    }
// clang-format on

FOR_EACH_DTYPE(DEFINE)

MOCKED cusolverDnXgeev_bufferSize(solver_handle handle, solver_settings settings, unsigned left_job,
                                  unsigned right_job, int64_t n, unsigned a_type, const void *a,
                                  int64_t a_pitch, unsigned values_type, const void *values,
                                  unsigned left_type, const void *left, int64_t left_pitch,
                                  unsigned right_type, const void *right, int64_t right_pitch,
                                  unsigned compute_type, size_t *device_bytes, size_t *host_bytes) {
    *device_bytes = WORK_COUNT;
    *host_bytes = HOST_BYTES;
    return settings ? 0 : INVALID_VALUE;
}

MOCKED cusolverDnXgeev(solver_handle handle, solver_settings settings, unsigned left_job,
                       unsigned right_job, int64_t n, unsigned a_type, void *a, int64_t a_pitch,
                       unsigned values_type, void *values, unsigned left_type, void *left,
                       int64_t left_pitch, unsigned right_type, void *right, int64_t right_pitch,
                       unsigned compute_type, void *device_work, size_t device_bytes,
                       void *host_work, size_t host_bytes, int *info) {
    static const lw_dtype dtypes[] = {[BLAS_R_32F] = LW_FLOAT32,
                                      [BLAS_R_64F] = LW_FLOAT64,
                                      [BLAS_C_32F] = LW_COMPLEX64,
                                      [BLAS_C_64F] = LW_COMPLEX128};
    bool has_types = values_type == (a_type | BLAS_C_32F) && left_type == a_type &&
                     right_type == a_type && compute_type == a_type;
    BEGIN(has_types && left_job == SOLVER_EIG_MODE_NOVECTOR && a_pitch == n && right_pitch == n &&
              device_bytes == WORK_COUNT && host_bytes == HOST_BYTES,
          device_work, device_bytes);

    memset(host_work, 0xff, host_bytes);
    mock_routine(LW_ROUTINE_EIG, dtypes[a_type], options_of(right_job), EXTENTS((int)n),
                 OPERANDS(a, values, right, info));
    return 0;
}

// NOLINTEND(misc-unused-parameters)
