// The handles of cuBLAS and cuSOLVER. The libraries give the same bits on every run if no two
// streams share a handle, whose workspace they would compete for, and if atomics stay off, as they
// are in a new handle.
//
// Making a handle is slow and destroying one waits for the whole device, so each set lasts as long
// as the device and passes from a stream to a later one.
#ifndef LANEWISE_BACKENDS_CUDA_LINALG_HANDLES_H
#define LANEWISE_BACKENDS_CUDA_LINALG_HANDLES_H

#include "backends/cuda/linalg/cusolver.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct handle_set {
    const cublas_functions *cublas;
    blas_handle blas;

    // These are zero until handles_add_solver.
    solver_libraries libraries;
    solver_handle solver;
    solver_settings settings;
    syevj_settings syevj;
    gesvdj_settings gesvdj;

    // And these until the first handles_list_addresses.
    CUmodule module;
    CUfunction list_addresses;

    pthread_mutex_t turn;
    atomic_bool has_stream;
    struct handle_set *next;
} handle_set;

// The device's context is current in the next four calls.

// Each gives a set that is the caller's alone until handles_put_back: the one whose cuBLAS handle
// works in the stream, or any one, for calls that queue no work.
lw_status handles_of_stream(lw_driver_stream *stream, handle_set **out, lw_driver_error *error);
lw_status handles_of_device(lw_driver_device *device, handle_set **out, lw_driver_error *error);

// Adds cuSOLVER's handle, unless the set has it. Its stream is the caller's to set.
lw_status handles_add_solver(handle_set *set, const solver_libraries *libraries,
                             lw_driver_error *error);

// Queues the writing of `count` addresses to `list`: `first`, and then each `step` bytes further.
// The batched calls take their matrices so.
lw_status handles_list_addresses(handle_set *set, const lw_driver_stream *stream, void **list,
                                 const void *first, uint64_t step, uint32_t count,
                                 lw_driver_error *error);

void handles_put_back(handle_set *set);

// Each is called before its object is destroyed.
void handles_leave_stream(lw_driver_stream *stream);
void handles_close_device(lw_driver_device *device);

#endif
