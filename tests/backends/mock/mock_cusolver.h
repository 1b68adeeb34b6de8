// A cuSOLVER for the mock driver, with cuBLAS's batched calls beside it. They check their
// arguments, fill the workspace that they asked for, and leave the numbers to the host's LAPACK.
#ifndef LANEWISE_TESTS_MOCK_CUSOLVER_H
#define LANEWISE_TESTS_MOCK_CUSOLVER_H

typedef struct mock_cusolver_state {
    unsigned failure; // What its routines give. A test may change it.
    _Atomic int objects;
    _Atomic int calls;
    _Atomic(void *) stream; // Of the latest call.
} mock_cusolver_state;

__attribute__((visibility("default"))) extern mock_cusolver_state mock_cusolver;

#endif
