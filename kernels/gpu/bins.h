// Whether a group gathers its scatter in local memory first: see kernels/gpu/device/scatter.h.
#ifndef LANEWISE_KERNELS_GPU_BINS_H
#define LANEWISE_KERNELS_GPU_BINS_H

#include "kernels/gpu/space.h"
#include "kernels/gpu/tuning.h"

// Zeroed, there are none.
typedef struct local_bins {
    int32_t count;
    int32_t copies; // Lanes that have copies of their own do not wait for each other's banks.
} local_bins;

// Bins serve a map with one scatter, which combines many elements into few.
local_bins bins_choose(const pass *p, const space *in, const lw_capabilities *device,
                       const tuning *tuned);

#endif
