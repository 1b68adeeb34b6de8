// What the mocks of cuSOLVER and cuBLAS share.
#ifndef LANEWISE_TESTS_BACKENDS_MOCK_MOCK_LAPACK_H
#define LANEWISE_TESTS_BACKENDS_MOCK_MOCK_LAPACK_H

#include <lanewise/driver.h>

#include <stdbool.h>

// Runs a routine on one matrix. Its extents end at the first zero.
void mock_routine(lw_routine_kind kind, lw_dtype dtype, uint32_t options, const int extents[3],
                  const void *const operands[LW_ROUTINE_OPERANDS]);

#define EXTENTS(...) ((int[3]){__VA_ARGS__})
#define OPERANDS(...) ((const void *[LW_ROUTINE_OPERANDS]){__VA_ARGS__})

// Makes `to`, which has no gaps, a corner of `from` or of its adjoint.
void mock_copy(lw_dtype dtype, bool is_adjoint, int rows, int columns, const void *from, int pitch,
               void *to);

// Defines the functions of each dtype with `DEFINE(letter, dtype, orgqr, syevd, syevj)`.
#define FOR_EACH_DTYPE(DEFINE)                                                                     \
    DEFINE(S, LW_FLOAT32, orgqr, syevd, syevj)                                                     \
    DEFINE(D, LW_FLOAT64, orgqr, syevd, syevj)                                                     \
    DEFINE(C, LW_COMPLEX64, ungqr, heevd, heevj)                                                   \
    DEFINE(Z, LW_COMPLEX128, ungqr, heevd, heevj)

// The libraries' own prototypes have typed pointers, and cusolver_declarations.c compares those.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define MOCKED __attribute__((visibility("default"))) unsigned

#endif
