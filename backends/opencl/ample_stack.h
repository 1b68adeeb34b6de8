// Room for a driver's compiler or a CPU's kernels, in slots that may be called on a small stack.
#ifndef LANEWISE_BACKENDS_OPENCL_AMPLE_STACK_H
#define LANEWISE_BACKENDS_OPENCL_AMPLE_STACK_H

#include <stdint.h>

// Gives a status or a code.
typedef int32_t stack_work(void *context);

// Calls `work` and gives its result: on this thread if its stack has room, and else on a new one.
int32_t run_on_ample_stack(stack_work *work, void *context);

#endif
