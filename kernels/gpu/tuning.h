// The numbers that make passes fast on a family of GPUs. None of them changes what is computed,
// beyond the grouping of a float fold.
#ifndef LANEWISE_KERNELS_GPU_TUNING_H
#define LANEWISE_KERNELS_GPU_TUNING_H

#include <lanewise/driver.h>

#include <stdbool.h>

typedef enum tile_kind {
    MAP_TILE,
    REDUCE_TILE,
    SCAN_TILE,
    SMALL_TILE, // For a pass of at most `small_elements`.
    LARGE_TILE, // For a row that must fit one tile, and for a large scan whose rows can.
    CHAIN_TILE, // For a large scan of longer rows.
    TILE_KIND_COUNT,
} tile_kind;

enum { MAX_WINDOW = 4, BAND_SIZES = 5 };

// All are powers of two, but for the chain tile's warps, packs and rounds.
typedef struct tile_tuning {
    uint64_t warps;
    uint64_t packs;  // Full packs that a lane holds of one value.
    uint64_t inner;  // The most columns, while the row has more elements to fill the tile with.
    uint64_t rounds; // Of a chain tile, as far as local memory allows.
} tile_tuning;

typedef struct tuning {
    const char *family;
    uint64_t pack_bytes;
    uint64_t lanes;
    tile_tuning tiles[TILE_KIND_COUNT];
    uint64_t crossed_row; // The elements along a tile of a map that transposes.
    uint64_t
        bands[BAND_SIZES]; // The most columns of a chain tile, for elements of 0, 4, 8... bytes.

    // Up to this size, what counts is a quick launch and a kernel that serves all sizes and
    // offsets.
    uint64_t small_elements;

    uint64_t walk;            // The most tiles that one group takes.
    uint64_t groups_per_unit; // Walks are shortened to give each compute unit so many; 0 for never.
    uint64_t rows_per_unit;   // With so many short rows, each lane takes its own; 0 for never.
    uint64_t prefetch_bytes;  // How far a scan looks ahead, over all its inputs.
    uint64_t bin_groups_per_unit; // As groups_per_unit, where groups clear and empty bins.
    uint64_t bin_bytes;           // The local memory that copies of a scatter's bins may fill.
    uint64_t resident_groups; // Those of an ordered chain that share a unit's registers; 0 for any.
    uint64_t window;          // See kernels/gpu/device/chain.h.
    uint64_t signal_spacing;  // The fewest signals from one node of a chain's tree to the next.

    // A product of matrices with up to so many multiplications is a reduce, which can fuse and be
    // replayed. So is one that reads each element once, unless this is 0.
    uint64_t fused_products;

    uint64_t wide_index; // Use 64-bit indices even where 32 bits are enough.
    uint64_t uploads; // Pass sizes and scalars through memory even where a launch could take them.
} tuning;

// The device's row of the table, with the overrides of LANEWISE_TUNING.
lw_status tuning_for(const lw_capabilities *device, tuning *out);

#endif
