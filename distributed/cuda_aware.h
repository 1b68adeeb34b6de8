// Giving CUDA's device pointers to an MPI that takes them.
#ifndef LANEWISE_DISTRIBUTED_CUDA_AWARE_H
#define LANEWISE_DISTRIBUTED_CUDA_AWARE_H

#include <lanewise/device.h>

#include <stdbool.h>

// Call it only once a CUDA device is open.
bool mpi_takes_cuda_memory(void);

// MPI recognises and copies device memory in the calling thread's context, and the library leaves
// none current. These two go around the calls that get such memory.
lw_status cuda_context_push(lw_device *device);
void cuda_context_pop(void);

#endif
