// Chooses the kernels of a sort, and the size of their tiles.
#ifndef LANEWISE_KERNELS_SORT_PLAN_H
#define LANEWISE_KERNELS_SORT_PLAN_H

#include "kernels/sort/radix.h"
#include "kernels/sort/tuning.h"

typedef enum radix_method {
    COMPARED_ROWS,  // Rows that fit a tile take one launch, which compares all pairs
    RANKED_ROWS,    // or goes through the digits.
    CHAINED_PASSES, // Longer ones have all digits counted at once, and then a launch for each,
    COUNTED_PASSES, // or three launches for each, in which no group waits for another.
} radix_method;

// All that a program depends on. It has no padding, as its bytes are a key.
typedef struct radix_variant {
    uint64_t infinity_bits;
    uint32_t method;
    uint32_t key_bytes, value_bytes, place_bytes;
    uint32_t has_indices;
    uint32_t gpu;
    uint16_t shuffles, prefetches;
    uint32_t lanes, warps, keys;
    uint32_t columns; // Of the counting kernel's table.
    uint32_t window;
} radix_variant;

typedef struct radix_plan {
    radix_variant variant;
    int64_t tiles; // Of a long row.
    int64_t share; // The short rows, or the tiles of a long one, for one group.
    int64_t ahead; // In keys.
} radix_plan;

static inline int64_t radix_group_size(const radix_variant *is) {
    return (int64_t)is->lanes * is->warps;
}

static inline bool takes_one_launch(const radix_variant *is) {
    return is->method == COMPARED_ROWS || is->method == RANKED_ROWS;
}

// Of a float type; 0 for any other.
uint64_t infinity_bits(lw_dtype dtype);

// Inverting these bits of a key's order makes any sort an ascending one of unsigned numbers.
uint64_t bits_to_flip(lw_dtype dtype, bool is_descending);

lw_status radix_plan_for(const lw_capabilities *device, const radix_task *task, radix_plan *out);

#endif
