// The slots that allocate, copy and fill memory. A lw_driver_memory pointer is a device address.
#ifndef LANEWISE_BACKENDS_CUDA_MEMORY_H
#define LANEWISE_BACKENDS_CUDA_MEMORY_H

#include <lanewise/driver.h>

void memory_add_slots(lw_driver *table);

#endif
