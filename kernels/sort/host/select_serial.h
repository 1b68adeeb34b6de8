// Finding the key of a rank, and moving the keys on either side of it, on one thread.
#ifndef LANEWISE_KERNELS_SORT_HOST_SELECT_SERIAL_H
#define LANEWISE_KERNELS_SORT_HOST_SELECT_SERIAL_H

#include "kernels/sort/host/key_loops.h"

#include <stdbool.h>

typedef struct select_format {
    const key_loops *loops, *place_loops; // The second are for int64 elements.
    ordering by;
    int64_t key_bytes;
    bool keeps_rest; // It is a partition.
} select_format;

// A row is cut at the key of this order that has `ties` equal ones before it.
typedef struct key_cut {
    uint64_t order;
    int64_t ties;
    uint64_t key; // In its first bytes.
} key_cut;

// Copies the keys whose orders are from `low` to `high` to `out`, which has room for all, and is
// apart from `keys` or the same.
key_tally keep_keys(const select_format *format, const char *keys, int64_t count, uint64_t low,
                    uint64_t high, char *out);

// `spare` has room for all keys, and may be `keys`, which are then lost.
key_cut find_key_cut(const select_format *format, const char *keys, int64_t count, int64_t rank,
                     char *spare);

// A row and its results, either of which may be NULL.
typedef struct select_row {
    const char *keys;
    char *chosen_keys;
    int64_t *chosen_places;
    int64_t rank;
} select_row;

// Moves the keys from `first` up to `end`. `before` is the tally of the earlier ones for the cut.
void move_keys(const select_format *format, const select_row *row, key_cut cut, int64_t first,
               int64_t end, key_tally before);

// Both steps for a row of up to MOST_RANKED keys.
void select_by_ranking(const select_format *format, const select_row *row, int64_t length);

#endif
