// The sort and the select that are compiled with the library, for a device that takes stand-ins.
#ifndef LANEWISE_KERNELS_SORT_HOST_LAUNCHES_H
#define LANEWISE_KERNELS_SORT_HOST_LAUNCHES_H

#include "core/program/stand_in.h"
#include "kernels/sort/host/key_loops.h"
#include "kernels/sort/select.h"

// As radix_sort and radix_select.
lw_status sort_on_host(lw_device *device, const radix_task *task);
lw_status select_on_host(lw_device *device, const select_task *task);

// What the two share

enum {
    LEAST_SHARE = 1 << 13, // The elements that are worth waking a thread for.
    BLOCKS_PER_UNIT = 4,
};

// Those for the best vectors of this processor.
const key_loops *key_loops_for(int32_t key_bytes);

// The kernel that is the function `run` for good.
lw_status find_host_kernel(lw_device *device, const char *name, host_function *run, kernel **out);

#endif
