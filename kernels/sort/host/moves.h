// Moves keys, and their values with them.
#ifndef LANEWISE_KERNELS_SORT_HOST_MOVES_H
#define LANEWISE_KERNELS_SORT_HOST_MOVES_H

#include "kernels/sort/host/key_loops.h"

#include <stdbool.h>
#include <stddef.h>

// What is sorted, and how.
typedef struct sort_format {
    const key_loops *loops;
    ordering by;
    int32_t key_bytes, value_bytes; // The second is 0 if there are no values.
    int32_t fraction_bits;          // Of a float key; else 0.
} sort_format;

// Where keys and their values start. In a source, NULL values stand for the int64 indices from
// `index` on.
typedef struct span {
    char *keys, *values;
    int64_t index;
} span;

static inline span span_from(const sort_format *format, span whole, int64_t first) {
    return (span){whole.keys + first * format->key_bytes,
                  whole.values ? whole.values + first * format->value_bytes : NULL,
                  whole.index + first};
}

// Does nothing if the two are the same.
void copy_span(const sort_format *format, span from, span to, int64_t count);

void scatter_span(const sort_format *format, span from, span to, int64_t count,
                  const int64_t *places);

// Says which digit each key has: its bucket by `map`, or without one its `field`.
typedef struct digit_rule {
    order_field field;
    const bucket_map *map;
} digit_rule;

// Adds to the count of each key's digit.
void count_digits(const sort_format *format, span from, int64_t count, digit_rule rule,
                  int64_t *counts);

// Moves each element to the place in `to` that the cursor of its digit holds, and advances that.
// With `is_far`, those places are unlikely to be in a cache.
void deal_by_digit(const sort_format *format, span from, span to, int64_t count, digit_rule rule,
                   int64_t *cursors, bool is_far);

#endif
