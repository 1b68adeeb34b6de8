// Chooses the tile of a pass, and its way with rows that are longer than a tile.
//
// The choice never depends on addresses or threads. If the pass has a fixed order, each fold that
// is not exact gets the tree that it would have alone, or the pass cannot run.
#ifndef LANEWISE_KERNELS_GPU_TILING_H
#define LANEWISE_KERNELS_GPU_TILING_H

#include "kernels/gpu/bins.h"
#include "kernels/gpu/tile_shape.h"

typedef struct tiling {
    space space;
    tile_shape tile;
    int64_t tiles[ROLE_COUNT]; // How many cover each role.

    bool walks;     // A group may take several tiles of a row in turn: a chunk.
    int64_t walk;   // The tiles in a chunk.
    int64_t chunks; // In a row. A fold of several is chained, or else must be split.
    bool chained;
    local_bins bins;
    bool guards_all_tiles; // The code for an edge serves all, so that the kernel compiles sooner.

    // False if rows that must be whole are not, if a fold would not keep its fixed order, or if the
    // device has no barriers for it. Loads, maps, one fold and a store of its result can always
    // run.
    bool can_run;
} tiling;

static inline int64_t tiling_groups(const tiling *tiled) {
    return tiled->tiles[OUTER] * tiled->chunks * tiled->tiles[INNER];
}

// Whether the rows are so short, and so many side by side, that lanes need not share them.
bool suits_lane_rows(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned);

// `p` has been arranged into `in`.
tiling tiling_choose(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned);

// Replaces `from`, which can run, when its kernel takes groups of at most `group_limit` lanes. A
// fixed fold's tree then depends on that limit too.
tiling tiling_for_smaller_groups(const pass *p, const schedule *when, const tiling *from,
                                 const lw_capabilities *device, const tuning *tuned,
                                 uint64_t group_limit);

#endif
