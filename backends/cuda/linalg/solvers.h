// Which calls of cuSOLVER and cuBLAS make up each routine.
#ifndef LANEWISE_BACKENDS_CUDA_LINALG_SOLVERS_H
#define LANEWISE_BACKENDS_CUDA_LINALG_SOLVERS_H

#include "backends/cuda/linalg/handles.h"

// What a call needs besides its operands.
typedef struct solver_room {
    int work_count;                // Of elements, for the library.
    size_t work_bytes, host_bytes; // The same for a call that counts bytes.
    uint64_t spare_count;          // Of elements, for results that are not the routine's own.
} solver_room;

// One call on `count` matrices, of which there is only one unless its solver is batched.
typedef struct solver_call {
    const handle_set *handles;
    const cusolver_routines *cusolver;
    const cublas_routines *cublas;
    lw_dtype dtype;
    uint32_t options;
    int m, n, k; // The extents. A square matrix has m for n, and k is the lesser if there is none.
    int count;

    // These are not set while a call is measured.
    solver_room room;
    void *at[LW_ROUTINE_OPERANDS];
    void **lists[2]; // The addresses of the items of the solver's `listed` operands.
    void *work, *host_work, *spare;
    int *spare_info; // For a call that can only report its own misuse.
} solver_call;

typedef struct solver {
    lw_status (*run)(const solver_call *call, lw_driver_error *error);
    lw_status (*measure)(const solver_call *call, solver_room *out,
                         lw_driver_error *error); // Or NULL.

    int largest_extent; // Of a batched one, and otherwise zero.
    bool only_square;
    int list_count;
    int listed[2];
} solver;

// The solver for the `count` matrices of a whole routine.
const solver *solver_for(lw_routine_kind kind, int m, int n, uint64_t count);

#endif
