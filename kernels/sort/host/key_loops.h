// The loops of the host's sort and select that look into keys. They vectorise, and are compiled for
// each level.
//
// Keys are only ever moved. Their order, an unsigned number, is worked out whenever it is needed.
#ifndef LANEWISE_KERNELS_SORT_HOST_KEY_LOOPS_H
#define LANEWISE_KERNELS_SORT_HOST_KEY_LOOPS_H

#include <stdbool.h>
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

// A row is cut at the key of this order that has `ties` equal ones before it.
typedef struct key_cut {
    uint64_t order;
    int64_t ties;
} key_cut;

// A row and the results of a select, either of which may be NULL.
typedef struct select_row {
    const char *keys;
    char *chosen_keys;
    int64_t *chosen_places;
    int64_t rank;
    bool keeps_rest; // It is a partition.
} select_row;

enum { MOST_RANKED = 64, MOST_SEARCHED = 1 << 15 };

typedef union search_room {
    int32_t narrow[MOST_SEARCHED + 8];
    int64_t wide[MOST_SEARCHED + 8];
} search_room;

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

    // For the one order `wanted`, and fewer than 2^32 keys.
    key_tally (*tally)(ordering by, const void *keys, int64_t count, uint64_t wanted);

    // Copies those whose orders are from `low` to `high` to `out`, which may be `keys`.
    key_tally (*keep)(ordering by, const void *keys, int64_t count, uint64_t low, uint64_t high,
                      void *out);

    // The cut at `rank`, for up to MOST_SEARCHED.
    key_cut (*search)(ordering by, const void *keys, int64_t count, int64_t rank,
                      search_room *room);

    // Moves a row's keys from `first` up to `end`, if any, to its results. `before` is the tally of
    // the earlier ones for the cut.
    void (*move)(ordering by, const select_row *row, key_cut cut, int64_t first, int64_t end,
                 key_tally before);
} key_loops;

// For keys of 1, 2, 4 and 8 bytes.
extern const key_loops *const key_loops_baseline[], *const key_loops_avx2[],
                                                        *const key_loops_avx512[];

#endif
