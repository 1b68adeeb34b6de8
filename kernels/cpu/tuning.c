// The row of the tuning table for groups of one thread.
#include "kernels/gpu/tuning.h"

const tuning cpu_tuning = {
    .pack_bytes = 64,
    .lanes = 1,
    .tiles = {[MAP_TILE] = {1, 16, 1},
              [REDUCE_TILE] = {1, 16, 128},
              [SCAN_TILE] = {1, 16, 128},
              [SMALL_TILE] = {1, 4, 128},
              [LARGE_TILE] = {1, 256, 16},
              [CHAIN_TILE] = {1, 16, 1, 1}},
    .crossed_row = 16,
    .whole_rows = 16,
    .small_elements = 1 << 15,
    .tiny_elements = 1 << 11,
    .fused_products = 1 << 9,
    .walk = 128,
};
