// A native kernel cannot take every offset: OpenCL's sub-buffers start at multiples of the device's
// base alignment, and a vector must be aligned to its size. Where offset_twin.h does not help, the
// memory goes through a copy.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_REALIGN_H
#define LANEWISE_KERNELS_SOURCE_RAW_REALIGN_H

#include "kernels/source/raw/program.h"

// The arguments of a launch, with new memory for those that need it.
typedef struct realigned {
    const lw_kernel *kernel;
    lw_argument arguments[MAX_PARAMETERS];
    lw_buffer *ranges[MAX_PARAMETERS]; // The bytes of each buffer that the kernel may touch.
    lw_buffer *copies[MAX_PARAMETERS]; // What stands in for them, or NULL.
} realigned;

#define AUTO_REALIGNED(name) __attribute__((cleanup(realigned_free))) realigned name = {0}
void realigned_free(realigned *in);

// These take arguments that have been checked against the signature.
bool needs_realigning(const lw_kernel *launched, const lw_argument *arguments);
lw_status realign(const lw_kernel *launched, const lw_argument *arguments, realigned *out);

// Before the launch, fills the copies. After it, copies back those that the kernel writes.
lw_status realigned_fill(const realigned *in, lw_stream *stream);
lw_status realigned_write_back(const realigned *in, lw_stream *stream);

#endif
