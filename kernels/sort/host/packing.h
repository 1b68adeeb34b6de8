// Steps on eight elements at once, with the vectors that this is compiled for. A set of the eight
// is a bit for each.
#ifndef LANEWISE_KERNELS_SORT_HOST_PACKING_H
#define LANEWISE_KERNELS_SORT_HOST_PACKING_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// All eight if `count` is more.
static inline uint32_t first_bits(int64_t count) {
    return count < 8 ? (1U << count) - 1 : 0xff;
}

// The number of the set bit that has `earlier` set ones before it.
static inline int set_bit_at(uint32_t set, int64_t earlier) {
    for (; earlier > 0; earlier--) set &= set - 1;
    return __builtin_ctz(set);
}

#ifdef __AVX2__
#include <immintrin.h>

enum { VECTOR_BYTES = 32 };

// For each set of eight bits, the numbers of those that are set, in a byte each.
#define SET_BIT(set, bit)                                                                          \
    ((uint64_t)((set) >> (bit)&1) * (bit) << 8 * __builtin_popcount((set) % (1 << (bit))))
#define SET_BITS(set)                                                                              \
    (SET_BIT(set, 1) | SET_BIT(set, 2) | SET_BIT(set, 3) | SET_BIT(set, 4) | SET_BIT(set, 5) |     \
     SET_BIT(set, 6) | SET_BIT(set, 7))
#define SETS_4(first)                                                                              \
    SET_BITS(first), SET_BITS((first) + 1), SET_BITS((first) + 2), SET_BITS((first) + 3)
#define SETS_16(first) SETS_4(first), SETS_4((first) + 4), SETS_4((first) + 8), SETS_4((first) + 12)
#define SETS_64(first)                                                                             \
    SETS_16(first), SETS_16((first) + 16), SETS_16((first) + 32), SETS_16((first) + 48)
static const uint64_t set_bits[256] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};

// For eight words of 32 bits.
static inline int64_t pack_words(const void *from, uint32_t chosen, void *to) {
    __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&set_bits[chosen]));
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from), lanes));
    return __builtin_popcount(chosen);
}

static inline uint32_t compare_eight(const void *numbers, int64_t size, int64_t bound,
                                     bool is_above) {
    uint32_t set = 0;
    for (int64_t half = 0; half < size / 4; half++) {
        __m256i given = _mm256_loadu_si256((const __m256i *)numbers + half);
        __m256i bounds = size == 4 ? _mm256_set1_epi32((int32_t)bound) : _mm256_set1_epi64x(bound);
        __m256i high = is_above ? given : bounds, low = is_above ? bounds : given;
        int found = size == 4 ? _mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(high, low))
                              : _mm256_movemask_pd((__m256d)_mm256_cmpgt_epi64(high, low));
        set |= (uint32_t)found << 4 * half;
    }
    return set;
}

// Writes `first` plus the number of each chosen one, side by side, and may write eight in all.
static inline void pack_places(int64_t first, uint32_t chosen, int64_t *to) {
    for (int64_t half = 0; half < 2; half++) {
        __m128i numbers = _mm_cvtsi32_si128((int32_t)(set_bits[chosen] >> 32 * half));
        __m256i places = _mm256_add_epi64(_mm256_cvtepu8_epi64(numbers), _mm256_set1_epi64x(first));
        _mm256_storeu_si256((__m256i *)to + half, places);
    }
}
#else
enum { VECTOR_BYTES = 16 };

static inline uint32_t compare_eight(const void *numbers, int64_t size, int64_t bound,
                                     bool is_above) {
    uint32_t set = 0;
    for (int i = 0; i < 8; i++) {
        int64_t given = size == 4 ? ((const int32_t *)numbers)[i] : ((const int64_t *)numbers)[i];
        set |= (uint32_t)(is_above ? given > bound : given < bound) << i;
    }
    return set;
}

static inline void pack_places(int64_t first, uint32_t chosen, int64_t *to) {
    for (int i = 0; i < 8; i++) {
        *to = first + i;
        to += chosen >> i & 1;
    }
}
#endif

// Those of eight signed numbers, of 4 or 8 bytes, that are less than `bound`, or greater.
static inline uint32_t bits_below(const void *numbers, int64_t size, int64_t bound) {
    return compare_eight(numbers, size, bound, false);
}

static inline uint32_t bits_above(const void *numbers, int64_t size, int64_t bound) {
    return compare_eight(numbers, size, bound, true);
}

// Puts the chosen ones side by side, and counts them. It may write to all eight places of `to`,
// which starts no later than `from` if the two overlap.
static inline int64_t pack_eight(const void *from, int64_t size, uint32_t chosen, void *to) {
    const char *source = from;
    char *target = to;
#ifdef __AVX2__
    static const uint8_t doubled[16] = {0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f,
                                        0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff};
    if (size == 4) return pack_words(source, chosen, target);
    if (size == 8) {
        int64_t words = pack_words(source, doubled[chosen % 16], target);
        return (words + pack_words(source + 32, doubled[chosen / 16], target + 4 * words)) / 2;
    }
#endif

    int64_t count = 0;
    for (int64_t i = 0; i < 8; i++) {
        memmove(target + count * size, source + i * size, (size_t)size);
        count += chosen >> i & 1;
    }
    return count;
}

#endif
