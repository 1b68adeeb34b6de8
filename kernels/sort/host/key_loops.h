// The loops of the host's sort and select that look into keys. They vectorise, and are compiled for
// each level.
//
// Keys are only ever moved. Their order, an unsigned number, is worked out whenever it is needed.
#ifndef LANEWISE_KERNELS_SORT_HOST_KEY_LOOPS_H
#define LANEWISE_KERNELS_SORT_HOST_KEY_LOOPS_H

#include <stdint.h>

typedef struct ordering {
    uint64_t infinity;   // The bits of that float; 0 for integers.
    uint64_t flip, mask; // The bits of an order that are inverted, and those that count.
} ordering;

typedef struct order_range {
    uint64_t low, high;
    uint64_t varying; // The bits in which any two orders differ.
} order_range;

// The bits of an order's distance from `low`, from `shift` on.
typedef struct order_field {
    uint64_t low, mask;
    int32_t shift;
} order_field;

enum { BIN_BITS = 11, BINS = 1 << BIN_BITS, STEPS_PER_BUCKET = 16, MOST_BUCKETS = 4096 };

// A rising function from orders to buckets, which is straight within each of BINS bins. An order is
// moved into the range from `low` to `high`. Its distance from `low`, shifted left by `spare_bits`,
// then starts with the number of its bin.
typedef struct bucket_map {
    uint64_t low, high;
    int32_t spare_bits;
    uint32_t bins[BINS]; // The first step of a bin in the upper half, and its steps in the lower.
} bucket_map;

// How many keys lie below a range of orders, and how many within it.
typedef struct key_tally {
    int64_t below, within;
} key_tally;

enum { MOST_RANKED = 64 };

// Each takes `count` keys, and at least one.
typedef struct key_loops {
    void (*orders)(ordering by, const void *keys, int64_t count, uint64_t *orders);
    order_range (*range)(ordering by, const void *keys, int64_t count);
    void (*digits)(ordering by, const void *keys, int64_t count, order_field digit, uint32_t *out);
    void (*buckets)(ordering by, const void *keys, int64_t count, const bucket_map *map,
                    uint32_t *out);

    // Whether each key has the same `field` as the one before it, which is read too.
    void (*ties)(ordering by, const void *keys, int64_t count, order_field field, uint8_t *out);

    // The place of each in a stable sort, for up to MOST_RANKED.
    void (*ranks)(ordering by, const void *keys, int64_t count, int64_t *places);

    // For the orders from `low` to `high`, and fewer than 2^32 keys.
    key_tally (*tally)(ordering by, const void *keys, int64_t count, uint64_t low, uint64_t high);

    // Marks the keys of that range with 1 and the others with 0, and counts those below it.
    int64_t (*mark)(ordering by, const void *keys, int64_t count, uint64_t low, uint64_t high,
                    uint8_t *marks);

    // Puts the elements that have the mark `wanted` side by side, and counts them. `out` has room
    // for all, and is apart from `elements` or starts no later.
    int64_t (*pack)(const void *elements, int64_t count, const uint8_t *marks, uint8_t wanted,
                    void *out);
} key_loops;

// For keys of 1, 2, 4 and 8 bytes.
extern const key_loops *const key_loops_baseline[], *const key_loops_avx2[],
                                                        *const key_loops_avx512[];

#endif
