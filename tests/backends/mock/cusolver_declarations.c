// Holds the backend's copies of cuSOLVER's and cuBLAS's declarations to the libraries' own.
#include "backends/cuda/linalg/cusolver.h"

#include <cusolverDn.h>

#define SAME(own, prefix, name)                                                                    \
    _Static_assert((int)own##name == (int)prefix##name, #name " differs")
SAME(SOLVER_, CUSOLVER_, STATUS_SUCCESS);
SAME(SOLVER_, CUSOLVER_, STATUS_ALLOC_FAILED);
SAME(SOLVER_, CUSOLVER_, STATUS_ARCH_MISMATCH);
SAME(SOLVER_, CUSOLVER_, STATUS_NOT_SUPPORTED);
SAME(SOLVER_, CUSOLVER_, EIG_MODE_NOVECTOR);
SAME(SOLVER_, CUSOLVER_, EIG_MODE_VECTOR);
SAME(BLAS_, CUBLAS_, OP_C);
SAME(BLAS_, CUBLAS_, FILL_MODE_LOWER);
SAME(BLAS_, CUBLAS_, FILL_MODE_UPPER);
SAME(BLAS_, CUBLAS_, DIAG_NON_UNIT);
SAME(BLAS_, CUBLAS_, DIAG_UNIT);
SAME(BLAS_, CUBLAS_, SIDE_LEFT);

#define SAME_SIGNATURE(name, ...)                                                                  \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), unsigned(__VA_ARGS__)),          \
                   #name " differs");
CUSOLVER_FUNCTIONS(SAME_SIGNATURE)

#if CUSOLVER_VERSION >= 11701
SAME(SOLVER_, CUSOLVER_, DETERMINISTIC_RESULTS);
NEWER_CUSOLVER_FUNCTIONS(SAME_SIGNATURE)
#endif

#define SOLVER_S(name, complex_name, ...) SAME_SIGNATURE(cusolverDnS##name, __VA_ARGS__)
#define SOLVER_D(name, complex_name, ...) SAME_SIGNATURE(cusolverDnD##name, __VA_ARGS__)
#define SOLVER_C(real_name, name, ...) SAME_SIGNATURE(cusolverDnC##name, __VA_ARGS__)
#define SOLVER_Z(real_name, name, ...) SAME_SIGNATURE(cusolverDnZ##name, __VA_ARGS__)
CUSOLVER_ROUTINES(SOLVER_S, float, float)
CUSOLVER_ROUTINES(SOLVER_D, double, double)
CUSOLVER_ROUTINES(SOLVER_C, cuComplex, float)
CUSOLVER_ROUTINES(SOLVER_Z, cuDoubleComplex, double)

#define BLAS_S(name, complex_name, ...) SAME_SIGNATURE(cublasS##name, __VA_ARGS__)
#define BLAS_D(name, complex_name, ...) SAME_SIGNATURE(cublasD##name, __VA_ARGS__)
#define BLAS_C(real_name, name, ...) SAME_SIGNATURE(cublasC##name, __VA_ARGS__)
#define BLAS_Z(real_name, name, ...) SAME_SIGNATURE(cublasZ##name, __VA_ARGS__)
CUBLAS_ROUTINES(BLAS_S, float, float)
CUBLAS_ROUTINES(BLAS_D, double, double)
CUBLAS_ROUTINES(BLAS_C, cuComplex, float)
CUBLAS_ROUTINES(BLAS_Z, cuDoubleComplex, double)
