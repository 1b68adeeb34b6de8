// Reads of the whole arrays that a snippet takes as `lw_items(T)`. Each is a struct of `lw_first`,
// `lw_count` and `lw_flag`. Element 0 can be read even if the count is 0, so an index out of range
// reads that, and raises the flag. All who raise a flag store the same value, so they may race.
#ifndef LW_ITEMS
#define LW_ITEMS

typedef struct {
    LW_GLOBAL uint64_t *at; // Null if nobody asks.
    uint64_t stamp;
} lw_fault_flag;

LW_FUNCTION int64_t lw_checked_index(int64_t index, bool is_unsigned, int64_t count,
                                     lw_fault_flag flag) {
    if (index < 0 && !is_unsigned) index += count;
    if ((uint64_t)index < (uint64_t)count) return index;

    if (flag.at) LW_RACING_STORE(flag.at, flag.stamp);
    return 0;
}

// For the library's own snippets. The numbers are FAULT_MATRIX and MAX_FLAG_WORDS of
// kernels/ir/fault.h. Of several who race, one leaves its detail.
LW_FUNCTION void lw_store_flaw(lw_fault_flag flag, uint64_t detail) {
    if (!flag.at) return;

    LW_RACING_STORE(flag.at, flag.stamp + 4);
    LW_RACING_STORE(flag.at + 64, detail);
}

#define lw_raise_flaw(elements, detail) lw_store_flaw((elements).lw_flag, detail)

// Does not evaluate `x`, and does not compile unless it is an integer.
#define LW_IS_UNSIGNED(x) ((1 ? 0 : (x) | 0) - 1 > 0)

// A GPU keeps an array in registers only if all its indices are constants. For a CPU, unrolling
// would mostly add to the time that a kernel takes to compile.
#ifdef LW_IN_TILES
#define lw_unrolled(i, first, end) LW_UNROLL for (int32_t i = first; i < (end); i++)
#else
#define lw_unrolled(i, first, end) for (int32_t i = first; i < (end); i++)
#endif

#define lw_length(elements) ((elements).lw_count + 0)
#define lw_at(elements, i)                                                                         \
    ((elements).lw_first[lw_checked_index(i, LW_IS_UNSIGNED(i), (elements).lw_count,               \
                                          (elements).lw_flag)])

#endif
