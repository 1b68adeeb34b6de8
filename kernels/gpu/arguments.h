// The arguments of a tiled pass that come before those of its operands: its grid and its extents.
#ifndef LANEWISE_KERNELS_GPU_ARGUMENTS_H
#define LANEWISE_KERNELS_GPU_ARGUMENTS_H

#include "kernels/gpu/variant.h"

size_t grid_head_bytes(const pass *p);

// Sets `signal_bytes` to what a chained scan needs, or to 0.
lw_status grid_write_head(const pass *p, const variant *is, const tiling *tiled,
                          const tuning *tuned, void *head, uint64_t *signal_bytes);

#endif
