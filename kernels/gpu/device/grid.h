// The sizes of one launch of a pass. The host and the device both compile this file, after
// run_state.h, and every member has the same size and offset on both.
#ifndef LANEWISE_KERNELS_GPU_DEVICE_GRID_H
#define LANEWISE_KERNELS_GPU_DEVICE_GRID_H

// An extent, and the way to divide a number below 2^31 by it with one multiplication.
typedef struct {
    int64_t value;
    uint32_t multiplier;
    uint32_t shift;
} divisor;

// Groups are numbered by their tile of outer, then their chunk of the row, then their tile of
// inner. A chunk is the `walk` tiles that one group takes in turn.
typedef struct {
    run_state run;
    int64_t outer, along, inner; // The extents of the three roles.
    divisor chunks;
    divisor inner_tiles;
    uint32_t groups;
    uint32_t walk;
    uint32_t ahead; // How many groups on lies the tile to prefetch.

    // For chain.h.
    uint32_t window;
    uint32_t parts; // The levels of the tree, and the window.
    uint32_t signal_spacing;
} pass_grid;

#endif
