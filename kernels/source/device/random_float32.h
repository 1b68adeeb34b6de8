// Random float32 numbers. Each takes one word of a sequence, and normals come in pairs.

LW_FUNCTION float lw_random_uniform_float32(uint64_t seed, uint64_t sequence, uint64_t element) {
    return (float)(int32_t)(lw_random_uint32(seed, sequence, element) >> 8) * 0x1p-24f;
}

LW_FUNCTION float lw_random_normal_float32(uint64_t seed, uint64_t sequence, uint64_t element) {
    uint32_t words[4];
    lw_random_block(seed, sequence, element >> 2, words);

    uint32_t low_bits = (uint32_t)element;
    float pair[2];
    lw_box_muller_float32(low_bits & 2 ? words[2] : words[0], low_bits & 2 ? words[3] : words[1],
                          pair);
    return low_bits & 1 ? pair[1] : pair[0];
}

LW_FUNCTION void lw_random_normal_block_float32(uint64_t seed, uint64_t sequence, uint64_t block,
                                                float *normals) {
    uint32_t words[4];
    lw_random_block(seed, sequence, block, words);
    lw_box_muller_float32(words[0], words[1], normals);
    lw_box_muller_float32(words[2], words[3], normals + 2);
}
