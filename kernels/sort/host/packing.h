// Puts the chosen ones of eight elements side by side, with the vectors that this is compiled for.
#ifndef LANEWISE_KERNELS_SORT_HOST_PACKING_H
#define LANEWISE_KERNELS_SORT_HOST_PACKING_H

#include <stdint.h>
#include <string.h>

// A bit for each of eight marks, which are 0 or 1, that is `wanted`.
static inline uint32_t bits_of_marks(const uint8_t *marks, uint8_t wanted) {
    uint64_t bytes;
    memcpy(&bytes, marks, sizeof bytes);
    return (uint32_t)(bytes * 0x0102040810204080U >> 56) ^ (wanted ? 0 : 0xff);
}

#ifdef __AVX2__
#include <immintrin.h>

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
#endif

// Counts them. It may write to all eight places of `to`, which starts no later than `from` if the
// two overlap.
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
