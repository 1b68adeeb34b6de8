// Cuts the space of a pass into tiles, and picks the axes of their loops.
#ifndef LANEWISE_KERNELS_CPU_TILING_TILING_H
#define LANEWISE_KERNELS_CPU_TILING_TILING_H

#include "kernels/cpu/nest.h"

enum { TILES_PER_THREAD = 4, MOST_GROUPS = 1 << 24 };

typedef struct problem {
    const pass *pass;
    const schedule *when;
    const lw_capabilities *device;
    int64_t group_elements; // The fewest that are worth a group.
} problem;

// Sets a fold's segments, laps and chunks. Its tiles then change no bit.
void order_fold(const problem *task, nest_plan *out);

// `out` starts with tiles of one element.
void tile_map(const problem *task, nest_plan *out);
void tile_fold(const problem *task, nest_plan *out);

#endif
