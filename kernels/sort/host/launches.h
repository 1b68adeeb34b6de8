// The sort that is compiled with the library, for a device that takes stand-ins.
#ifndef LANEWISE_KERNELS_SORT_HOST_LAUNCHES_H
#define LANEWISE_KERNELS_SORT_HOST_LAUNCHES_H

#include "kernels/sort/radix.h"

// As radix_sort.
lw_status sort_on_host(lw_device *device, const radix_task *task);

#endif
