// Shapes a tile: deals its elements out to the levels and the roles, within the device's limits.
#ifndef LANEWISE_KERNELS_GPU_TILE_SHAPE_H
#define LANEWISE_KERNELS_GPU_TILE_SHAPE_H

#include "kernels/gpu/demand.h"
#include "kernels/gpu/space.h"

// See kernels/gpu/device/tile.h.
typedef struct tile_shape {
    int32_t pack, lanes, packs, rounds, warps, blocks;
    int32_t extents[ROLE_COUNT];
} tile_shape;

// All that the choice of a tile depends on.
typedef struct tile_problem {
    demand asks;
    const space *space;
    const lw_capabilities *device;
    const tuning *tuned;
    bool has_bins;
} tile_problem;

// The tuned tile of a kind, made smaller until the device can run it.
tile_shape tile_choose(const tile_problem *task, tile_kind kind);

// A tile that holds `count` tiles of a row at once, as blocks, and so folds it as a walk through
// them does. `walked` gives each row to one lane. False if a lane cannot hold that much.
bool tile_stack(const tile_problem *task, const tile_shape *walked, int64_t count, tile_shape *out);

// Whether the tiles of a long row would be chained.
bool tile_can_chain(const tile_problem *task, const tile_shape *tile);

bool tile_fits_local_memory(const tile_problem *task, const tile_shape *tile);

// The levels of the tree that chains `chunks` tiles, with a child for each lane.
int32_t chain_levels(int64_t chunks, int32_t lanes);

// The most parts that the prefix of a chained tile can have.
static inline int32_t most_chain_parts(int32_t lanes) {
    return chain_levels(INT32_MAX, lanes) + MAX_WINDOW;
}

static inline uint64_t tile_group_size(const tile_shape *tile) {
    return (uint64_t)tile->lanes * (uint64_t)tile->warps;
}

static inline int64_t tile_elements(const tile_shape *tile) {
    return (int64_t)tile->pack * tile->lanes * tile->packs * tile->rounds * tile->warps;
}

#endif
