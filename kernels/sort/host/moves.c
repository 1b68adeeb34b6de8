#include "kernels/sort/host/moves.h"

#include "kernels/ir/sizes.h"

#include <string.h>

// Digits are found for so many keys at once, and stay in the nearest cache until they are used.
enum { BATCH = 256, CACHE_LINE = 64 };

// Calls an inline function with a constant size of 1, 2, 4 or 8 bytes before its other arguments.
#define WITH_SIZE(size, function, ...)                                                             \
    ((size) == 4   ? function(4, __VA_ARGS__)                                                      \
     : (size) == 8 ? function(8, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
                   : function(1, __VA_ARGS__))
#define SIZED static inline __attribute__((always_inline))

void copy_span(const sort_format *format, span from, span to, int64_t count) {
    if (from.keys == to.keys) return;

    memcpy(to.keys, from.keys, (size_t)(count * format->key_bytes));
    if (from.values)
        memcpy(to.values, from.values, (size_t)(count * format->value_bytes));
    else if (format->value_bytes)
        for (int64_t i = 0; i < count; i++) ((int64_t *)to.values)[i] = from.index + i;
}

SIZED void put(int64_t size, char *to, int64_t place, const void *element, bool is_far) {
    if (is_far) __builtin_prefetch((void *)((uintptr_t)to + place * size + CACHE_LINE), 1);
    memcpy(to + place * size, element, (size_t)size);
}

SIZED void scatter(int64_t size, const char *from, char *to, int64_t count, const int64_t *places,
                   bool is_far) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) put(size, to, places[i], from + i * size, is_far);
}

static void scatter_values(const sort_format *format, span from, span to, int64_t count,
                           const int64_t *places, bool is_far) {
    if (from.values)
        WITH_SIZE(format->value_bytes, scatter, from.values, to.values, count, places, is_far);
    else if (format->value_bytes)
        for (int64_t i = 0; i < count; i++)
            put(sizeof(int64_t), to.values, places[i], &(int64_t){from.index + i}, is_far);
}

void scatter_span(const sort_format *format, span from, span to, int64_t count,
                  const int64_t *places) {
    WITH_SIZE(format->key_bytes, scatter, from.keys, to.keys, count, places, false);
    scatter_values(format, from, to, count, places, false);
}

static void find_digits(const sort_format *format, const char *keys, int64_t count,
                        const digit_rule *rule, uint32_t *digits) {
    if (rule->map)
        format->loops->buckets(format->by, keys, count, rule->map, digits);
    else
        format->loops->digits(format->by, keys, count, rule->field, digits);
}

void count_digits(const sort_format *format, span from, int64_t count, digit_rule rule,
                  int64_t *counts) {
    for (int64_t first = 0; first < count; first += BATCH) {
        uint32_t digits[BATCH];
        int64_t length = least(count - first, BATCH);
        find_digits(format, span_from(format, from, first).keys, length, &rule, digits);

#pragma GCC unroll 4
        for (int64_t i = 0; i < length; i++) counts[digits[i]]++;
    }
}

// Notes where each key went, if there are `places`.
SIZED void deal_keys(int64_t size, const char *from, char *to, int64_t count,
                     const uint32_t *digits, int64_t *cursors, int64_t *places, bool is_far) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) {
        int64_t place = cursors[digits[i]]++;
        put(size, to, place, from + i * size, is_far);
        if (places) places[i] = place;
    }
}

void deal_by_digit(const sort_format *format, span from, span to, int64_t count, digit_rule rule,
                   int64_t *cursors, bool is_far) {
    for (int64_t first = 0; first < count; first += BATCH) {
        uint32_t digits[BATCH];
        int64_t places[BATCH], length = least(count - first, BATCH);
        span batch = span_from(format, from, first);
        find_digits(format, batch.keys, length, &rule, digits);

        WITH_SIZE(format->key_bytes, deal_keys, batch.keys, to.keys, length, digits, cursors,
                  format->value_bytes ? places : NULL, is_far);
        scatter_values(format, batch, to, length, places, is_far);
    }
}
