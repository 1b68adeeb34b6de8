// Combines values across the lanes of a warp and the warps of a group. Included once for each
// fold, before reduce.h or scan.h, with:
//
//     T, NAME(function)
//     COMBINE(a, b)    the operator, in which `a` is the earlier item
//     IDENTITY_WORDS   the bits of its identity
//
// Every lane of the group must make the same calls. Lanes talk by shuffles where the device has
// them, else through local memory; with one lane all this comes to nothing.

#define WORDS ((int)(sizeof(T) + 3) / 4)
#define MEMORY (t->shared->NAME(memory))

typedef union {
    uint32_t word[WORDS];
    T value;
} NAME(words);

LW_FUNCTION T NAME(identity)(void) {
    NAME(words) identity = {{IDENTITY_WORDS}};
    return identity.value;
}

LW_FUNCTION NAME(words) NAME(words_of)(T value) {
    NAME(words) words = {{0}};
    words.value = value;
    return words;
}

// The `value` of another lane of this warp. Lane numbers wrap.
LW_FUNCTION T NAME(from_lane)(const tile *t, T value, uint32_t lane) {
#if SHUFFLES
    NAME(words) words = NAME(words_of)(value);
    EACH (i, WORDS) words.word[i] = lw_shuffle(words.word[i], lane);
    return words.value;
#else
    MEMORY.exchange[t->item] = value;
    lw_barrier();
    value = MEMORY.exchange[t->warp * LANES + lane % LANES];
    lw_barrier();
    return value;
#endif
}

// Gives each of `count` lanes that lie `step` apart the total of their values.
LW_FUNCTION T NAME(lane_total)(const tile *t, T value, const uint32_t step, const uint32_t count) {
    LW_UNROLL for (uint32_t bit = step; bit < step * count; bit *= 2) {
        T other = NAME(from_lane)(t, value, t->lane ^ bit);
        bool is_later = t->lane & bit;
        value = COMBINE(is_later ? other : value, is_later ? value : other);
    }
    return value;
}

// Tells the group the totals of this warp's rows.
LW_FUNCTION void NAME(share_totals)(const tile *t, const T *totals) {
    if (lane_along(t) == 0) {
        EACH (row, ROWS) {
            MEMORY.warp_totals[warp_along(t) * TILE_ROWS + tile_row(t, row)] = totals[row];
        }
    }
    lw_barrier();
}

// After share_totals: the total of one of the tile's rows over the first `count` warps.
LW_FUNCTION T NAME(warp_total)(const tile *t, uint32_t row, uint32_t count) {
    T total = NAME(identity)();
    EACH (warp, WARPS_ALONG) {
        if ((uint32_t)warp < count)
            total = COMBINE(total, MEMORY.warp_totals[warp * TILE_ROWS + row]);
    }
    return total;
}
