// What docs/random.md says of the words of a sequence, in plain loops on the host.
#ifndef LANEWISE_TESTS_ARRAY_OPS_RANDOM_PHILOX_H
#define LANEWISE_TESTS_ARRAY_OPS_RANDOM_PHILOX_H

#include <stdint.h>

static inline uint32_t word_of(uint64_t seed, uint64_t sequence, uint64_t block, uint64_t word) {
    uint32_t x[4] = {(uint32_t)block, block >> 32, (uint32_t)sequence, sequence >> 32};
    uint32_t key[2] = {(uint32_t)seed, seed >> 32};

    for (int round = 0; round < 10; round++) {
        uint64_t p = x[0] * UINT64_C(0xD2511F53);
        uint64_t q = x[2] * UINT64_C(0xCD9E8D57);
        x[0] = (uint32_t)(q >> 32) ^ x[1] ^ key[0];
        x[1] = (uint32_t)q;
        x[2] = (uint32_t)(p >> 32) ^ x[3] ^ key[1];
        x[3] = (uint32_t)p;
        key[0] += 0x9E3779B9;
        key[1] += 0xBB67AE85;
    }
    return x[word];
}

static inline uint32_t bits32(uint64_t seed, uint64_t sequence, uint64_t element) {
    return word_of(seed, sequence, element / 4, element % 4);
}

static inline uint64_t bits64(uint64_t seed, uint64_t sequence, uint64_t element) {
    uint64_t high = word_of(seed, sequence, element / 2, element % 2 * 2 + 1);
    return high << 32 | word_of(seed, sequence, element / 2, element % 2 * 2);
}

__extension__ typedef unsigned __int128 uint128;

// floor(block * span / 2^128), where the span is at most 2^64.
static inline uint64_t scaled_block(uint64_t seed, uint64_t sequence, uint64_t block,
                                    uint128 span) {
    uint128 sum = 0;
    for (int word = 0; word < 4; word++)
        sum = (sum + word_of(seed, sequence, block, word) * span) >> 32;
    return (uint64_t)sum;
}

#endif
