// The routines of the mock cuBLAS that go with mock_cusolver.h.
#include "backends/cuda/linalg/cusolver.h"
#include "backends/plugin.h"
#include "tests/backends/mock/mock_lapack.h"

enum { INVALID_VALUE = 7 };

#define CHECK(condition)                                                                           \
    if (!handle || !(condition)) return INVALID_VALUE

static bool is_scalar(lw_dtype dtype, const void *given, const void *wanted) {
    return memcmp(given, wanted, product_element_size(dtype)) == 0;
}

// clang-format off
#define DEFINE(L, dtype, ...)                                                                      \
    MOCKED cublas##L##getrfBatched(blas_handle handle, int n, void *const *a, int pitch,           \
                                   int *pivots, int *info, int count) {                            \
        CHECK(pitch == n);                                                                         \
        for (int i = 0; i < count; i++, pivots += n)                                               \
            mock_routine(LW_ROUTINE_LU, dtype, 0, EXTENTS(n, n), OPERANDS(a[i], pivots, info + i)); \
        return 0;                                                                                  \
    }                                                                                              \
    MOCKED cublas##L##getrsBatched(blas_handle handle, unsigned operation, int n, int columns,     \
                                   const void *const *a, int a_pitch, const int *pivots,           \
                                   void *const *b, int b_pitch, int *host_info, int count) {       \
        CHECK(operation == BLAS_OP_N && a_pitch == n && b_pitch == n);                             \
        for (int i = 0; i < count; i++, pivots += n)                                               \
            mock_routine(LW_ROUTINE_LU_SOLVE, dtype, 0, EXTENTS(n, columns),                       \
                         OPERANDS(a[i], pivots, b[i]));                                            \
        return *host_info = 0;                                                                     \
    }                                                                                              \
    MOCKED cublas##L##trsmBatched(blas_handle handle, unsigned side, unsigned triangle,            \
                                  unsigned operation, unsigned diagonal, int m, int n,             \
                                  const void *scale, const void *const *a, int a_pitch,            \
                                  void *const *b, int b_pitch, int count) {                        \
        CHECK(side == BLAS_SIDE_LEFT && operation == BLAS_OP_N && a_pitch == m && b_pitch == m &&  \
              is_scalar(dtype, scale, scalar_one(dtype)));                                         \
        uint32_t options = (triangle == BLAS_FILL_MODE_UPPER ? LW_ROUTINE_UPPER : 0) |             \
                           (diagonal == BLAS_DIAG_UNIT ? LW_ROUTINE_UNIT_DIAGONAL : 0);            \
        for (int i = 0; i < count; i++)                                                            \
            mock_routine(LW_ROUTINE_TRIANGULAR_SOLVE, dtype, options, EXTENTS(m, n),               \
                         OPERANDS(a[i], b[i]));                                                    \
        return 0;                                                                                  \
    }                                                                                              \
    MOCKED cublas##L##trsm_v2(blas_handle handle, unsigned side, unsigned triangle,                \
                              unsigned operation, unsigned diagonal, int m, int n,                 \
                              const void *scale, const void *a, int a_pitch, void *b,              \
                              int b_pitch) {                                                       \
        return cublas##L##trsmBatched(handle, side, triangle, operation, diagonal, m, n, scale,    \
                                      &a, a_pitch, &b, b_pitch, 1);                                \
    }                                                                                              \
    MOCKED cublas##L##geqrfBatched(blas_handle handle, int m, int n, void *const *a, int pitch,    \
                                   void *const *scales, int *host_info, int count) {               \
        CHECK(pitch == m);                                                                         \
        for (int i = 0; i < count; i++)                                                            \
            mock_routine(LW_ROUTINE_QR, dtype, 0, EXTENTS(m, n), OPERANDS(a[i], scales[i]));       \
        return *host_info = 0;                                                                     \
    }                                                                                              \
    MOCKED cublas##L##geam(blas_handle handle, unsigned a_operation, unsigned b_operation, int m,  \
                           int n, const void *alpha, const void *a, int a_pitch, const void *beta, \
                           const void *b, int b_pitch, void *c, int c_pitch) {                     \
        CHECK(a_operation != BLAS_OP_T && a_pitch >= (a_operation == BLAS_OP_N ? m : n) &&         \
              b_operation == BLAS_OP_N && b == c && b_pitch == m && c_pitch == m &&                \
              is_scalar(dtype, alpha, scalar_one(dtype)) && is_scalar(dtype, beta, scalar_zero())); \
        mock_copy(dtype, a_operation == BLAS_OP_C, m, n, a, a_pitch, c);                           \
        return 0;                                                                                  \
    }
// clang-format on

FOR_EACH_DTYPE(DEFINE)
