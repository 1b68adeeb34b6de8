// The number of ones among the bits of an integer of any type.

LW_FUNCTION int32_t lw_count_ones_uint64(uint64_t x) {
    return (int32_t)(lw_popcount((uint32_t)x) + lw_popcount((uint32_t)(x >> 32)));
}

// The shift drops the copies of a sign bit that widening adds.
#define lw_count_ones(x) lw_count_ones_uint64((uint64_t)((x) | 0) << (64 - 8 * sizeof(x)))
