// Random float64 numbers. Each takes two words of a sequence, and normals come in pairs.

LW_FUNCTION double lw_random_uniform_float64(uint64_t seed, uint64_t sequence, uint64_t element) {
    int64_t steps = (int64_t)(lw_random_uint64(seed, sequence, element) >> 11);
    return LW_INTEGER_AS(double, steps) * 0x1p-53;
}

LW_FUNCTION void lw_random_normal_block_float64(uint64_t seed, uint64_t sequence, uint64_t block,
                                                double *normals) {
    uint32_t words[4];
    lw_random_block(seed, sequence, block, words);
    lw_box_muller_float64((uint64_t)words[1] << 32 | words[0], (uint64_t)words[3] << 32 | words[2],
                          normals);
}

LW_FUNCTION double lw_random_normal_float64(uint64_t seed, uint64_t sequence, uint64_t element) {
    double pair[2];
    lw_random_normal_block_float64(seed, sequence, element >> 1, pair);
    return element & 1 ? pair[1] : pair[0];
}
