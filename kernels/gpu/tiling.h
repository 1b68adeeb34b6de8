// Chooses the tile of a pass, and its way with rows that are longer than a tile.
//
// The choice depends on the expression, the shape, the strides and the device, never on addresses
// or threads, so a fold groups its elements in the same way on every run.
#ifndef LANEWISE_KERNELS_GPU_TILING_H
#define LANEWISE_KERNELS_GPU_TILING_H

#include "kernels/gpu/bins.h"
#include "kernels/gpu/schedule.h"

// See kernels/gpu/device/tile.h.
typedef struct tile_shape {
    int32_t pack, lanes, packs, rounds, warps;
    int32_t extents[ROLE_COUNT];
} tile_shape;

typedef struct tiling {
    space space;
    tile_shape tile;
    int64_t tiles[ROLE_COUNT]; // How many cover each role.

    bool walks;     // A group may take several tiles of a row in turn: a chunk.
    int64_t walk;   // The tiles in a chunk.
    int64_t chunks; // In a row. A fold of several is chained, or else must be split.
    bool chained;
    local_bins bins;
} tiling;

// Whether the rows are so short, and so many side by side, that lanes need not share them.
bool suits_lane_rows(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned);

// `p` has been arranged into `in`. A pass that needs whole rows can run only if it gets one chunk.
tiling tiling_choose(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned);

// The same tiles, for groups of at most `group_limit` lanes that each hold more packs. `from` is
// not chained.
tiling tiling_with_fewer_lanes(const tiling *from, uint64_t group_limit);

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
