// The slots that allocate, copy and fill memory. A lw_driver_memory pointer is a cl_mem.
#ifndef LANEWISE_BACKENDS_OPENCL_MEMORY_H
#define LANEWISE_BACKENDS_OPENCL_MEMORY_H

#include "backends/opencl/objects.h"

// A buffer whose memory exists now, and not only at its first use.
lw_status buffer_allocate(const lw_driver_device *device, uint64_t size, cl_mem *buffer,
                          lw_driver_error *error);

void memory_add_slots(lw_driver *table);

#endif
