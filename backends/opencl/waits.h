// The calls that block until the device has done something. Each gives OpenCL's code.
#ifndef LANEWISE_BACKENDS_OPENCL_WAITS_H
#define LANEWISE_BACKENDS_OPENCL_WAITS_H

#include "backends/opencl/symbols.h"

// A CPU's driver may run kernels on a thread that waits, whose stack must then hold their
// variables. After this call, a thread with a small stack has another one wait for it.
void waits_may_run_kernels(void);

cl_int wait_for_event(cl_event event);
cl_int wait_for_queue(cl_command_queue queue);

cl_int wait_for_write(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                      const void *source);
cl_int wait_for_read(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                     void *destination);

#endif
