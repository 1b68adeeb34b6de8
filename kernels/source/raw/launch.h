// What a launch on arrays shares with one on buffers.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_LAUNCH_H
#define LANEWISE_KERNELS_SOURCE_RAW_LAUNCH_H

#include "kernels/source/raw/program.h"

// Fails unless the kernel takes `count` arguments, and `list` holds them.
lw_status check_argument_count(const lw_kernel *launched, int32_t count, const void *list);

// Says in the present failure which argument it is about, and is its status.
lw_status blame_argument(const lw_kernel *launched, int32_t index);

#endif
