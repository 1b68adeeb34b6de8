// Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
// A sequence is the words of its blocks in order. docs/random.md fixes every bit of this for ever.
#ifndef LW_RANDOM
#define LW_RANDOM

// An integer as the nearest float of type T, for which a prelude may know a faster way.
#ifndef LW_INTEGER_AS
#define LW_INTEGER_AS(T, x) ((T)(x))
#endif

LW_FUNCTION void lw_philox_round(uint32_t *words, uint64_t key, uint32_t number) {
    const uint32_t first = words[0], first_factor = 0xD2511F53U;
    const uint32_t second = words[2], second_factor = 0xCD9E8D57U;
    const uint32_t low_key = (uint32_t)key + number * 0x9E3779B9U;
    const uint32_t high_key = (uint32_t)(key >> 32) + number * 0xBB67AE85U;

    words[0] = lw_multiply_high(second, second_factor) ^ words[1] ^ low_key;
    words[1] = second * second_factor;
    words[2] = lw_multiply_high(first, first_factor) ^ words[3] ^ high_key;
    words[3] = first * first_factor;
}

// The key is `seed`, and the counter's high and low halves are `sequence` and `block`.
LW_FUNCTION void lw_random_block(uint64_t seed, uint64_t sequence, uint64_t block,
                                 uint32_t *words) {
    words[0] = (uint32_t)block;
    words[1] = (uint32_t)(block >> 32);
    words[2] = (uint32_t)sequence;
    words[3] = (uint32_t)(sequence >> 32);

    // Written out, since a loop around this vectorises only if it has none inside.
    lw_philox_round(words, seed, 0);
    lw_philox_round(words, seed, 1);
    lw_philox_round(words, seed, 2);
    lw_philox_round(words, seed, 3);
    lw_philox_round(words, seed, 4);
    lw_philox_round(words, seed, 5);
    lw_philox_round(words, seed, 6);
    lw_philox_round(words, seed, 7);
    lw_philox_round(words, seed, 8);
    lw_philox_round(words, seed, 9);
}

// Words are picked with selects: an index would move them out of registers.
LW_FUNCTION uint64_t lw_random_uint64(uint64_t seed, uint64_t sequence, uint64_t element) {
    uint32_t words[4];
    lw_random_block(seed, sequence, element >> 1, words);

    uint32_t is_odd = (uint32_t)element & 1;
    return (uint64_t)(is_odd ? words[3] : words[1]) << 32 | (is_odd ? words[2] : words[0]);
}

LW_FUNCTION uint32_t lw_random_uint32(uint64_t seed, uint64_t sequence, uint64_t element) {
    uint32_t words[4];
    lw_random_block(seed, sequence, element >> 2, words);

    uint32_t low_bits = (uint32_t)element;
    uint32_t even = low_bits & 2 ? words[2] : words[0];
    uint32_t odd = low_bits & 2 ? words[3] : words[1];
    return low_bits & 1 ? odd : even;
}

#endif
