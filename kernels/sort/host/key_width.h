// The key_loops of one width.
// Takes NAME(function), KEY: the unsigned type of that width, WORD: the same, of 32 bits or more,
// and SIGNED: the signed type of that size.

#define WORD_BITS (8 * (int)sizeof(WORD))

// Floats lie on either side of zero by their magnitude, which joins the two zeros and puts minus
// infinity at 0. Every NaN lies one above infinity.
static inline WORD NAME(order_at)(ordering by, const void *keys, int64_t i) {
    const WORD sign = (WORD)1 << (8 * sizeof(KEY) - 1), infinity = (WORD)by.infinity;
    WORD order = ((const KEY *)keys)[i];

    if (sizeof(KEY) > 1 && infinity) {
        WORD magnitude = order & (sign - 1);
        WORD number = infinity + (order & sign ? -magnitude : magnitude);
        order = magnitude > infinity ? 2 * infinity + 1 : number;
    }
    return (order ^ (WORD)by.flip) & (WORD)by.mask;
}

static inline WORD NAME(field_at)(ordering by, const void *keys, int64_t i, order_field field) {
    return (NAME(order_at)(by, keys, i) - (WORD)field.low) >> field.shift & (WORD)field.mask;
}

static void NAME(orders)(ordering by, const void *keys, int64_t count, uint64_t *restrict orders) {
    for (int64_t i = 0; i < count; i++) orders[i] = NAME(order_at)(by, keys, i);
}

static order_range NAME(range)(ordering by, const void *keys, int64_t count) {
    WORD first = NAME(order_at)(by, keys, 0), low = first, high = first, varying = 0;
    for (int64_t i = 0; i < count; i++) {
        WORD order = NAME(order_at)(by, keys, i);
        low = order < low ? order : low;
        high = order > high ? order : high;
        varying |= order ^ first;
    }
    return (order_range){low, high, varying};
}

static void NAME(digits)(ordering by, const void *keys, int64_t count, order_field digit,
                         uint32_t *restrict out) {
    for (int64_t i = 0; i < count; i++) out[i] = (uint32_t)NAME(field_at)(by, keys, i, digit);
}

static void NAME(buckets)(ordering by, const void *keys, int64_t count,
                          const bucket_map *restrict map, uint32_t *restrict out) {
    const WORD low = (WORD)map->low, high = (WORD)map->high;
    const int spare_bits = map->spare_bits - (64 - WORD_BITS);

    for (int64_t i = 0; i < count; i++) {
        WORD order = NAME(order_at)(by, keys, i);
        order = order < low ? low : order;
        order = order > high ? high : order;
        out[i] = (uint32_t)((order - low) << spare_bits >> (WORD_BITS - BIN_BITS - 16));
    }
    for (int64_t i = 0; i < count; i++) {
        uint32_t bin = map->bins[(int32_t)(out[i] >> 16)], fraction = out[i] & 0xffff;
        out[i] = ((bin >> 16) + ((bin & 0xffff) * fraction >> 16)) / STEPS_PER_BUCKET;
    }
}

static void NAME(ties)(ordering by, const void *keys, int64_t count, order_field field,
                       uint8_t *restrict out) {
    for (int64_t i = 0; i < count; i++)
        out[i] = NAME(field_at)(by, keys, i, field) == NAME(field_at)(by, keys, i - 1, field);
}

// Compares all pairs, for several keys at once. An equal key counts only if it comes earlier.
static void NAME(ranks)(ordering by, const void *keys, int64_t count, int64_t *restrict places) {
    enum { LANES = 32 / sizeof(WORD) };
    typedef WORD words __attribute__((vector_size(LANES * sizeof(WORD))));

    WORD orders[MOST_RANKED + LANES];
    for (int64_t i = 0; i < count; i++) orders[i] = NAME(order_at)(by, keys, i);
    for (int64_t i = 0; i < LANES; i++) orders[count + i] = 0;

    for (int64_t first = 0; first < count; first += LANES) {
        int64_t end = first + LANES < count ? first + LANES : count;
        words own, lanes, ranks = {0};
        for (int lane = 0; lane < LANES; lane++) own[lane] = orders[first + lane];
        for (int lane = 0; lane < LANES; lane++) lanes[lane] = (WORD)lane;

        // A comparison of vectors gives -1 where it holds.
        for (int64_t i = 0; i < first; i++) ranks -= (words)(orders[i] <= own);
        for (int64_t i = first; i < end; i++)
            ranks -=
                (words)((orders[i] < own) | ((orders[i] == own) & ((WORD)(i - first) < lanes)));
        for (int64_t i = end; i < count; i++) ranks -= (words)(orders[i] < own);

        for (int64_t i = first; i < end; i++) places[i] = (int64_t)ranks[i - first];
    }
}

#include "kernels/sort/host/select_width.h"

static const key_loops NAME(loops) = {NAME(orders), NAME(range), NAME(digits), NAME(buckets),
                                      NAME(ties),   NAME(ranks), NAME(tally),  NAME(keep),
                                      NAME(search), NAME(move)};

#undef WORD_BITS
#undef SIGNED
#undef WORD
#undef KEY
#undef NAME
