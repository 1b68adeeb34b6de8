// A cuBLAS for the mock driver, which checks calls as the real one would and multiplies on the
// host. It leaves the results of 16-bit floats as they are.
#ifndef LANEWISE_TESTS_MOCK_CUBLAS_H
#define LANEWISE_TESTS_MOCK_CUBLAS_H

#pragma GCC visibility push(default)

#include <cublas_v2.h>

typedef struct mock_cublas_state {
    cublasStatus_t failure; // What products give. A test may change it.
    _Atomic int handles;
    _Atomic int overlaps; // Products that began while another used their handle.

    // Of the latest product.
    _Atomic(void *) stream;
    _Atomic int math_mode, element_type, compute_type;
} mock_cublas_state;

extern mock_cublas_state mock_cublas;

#pragma GCC visibility pop

#endif
