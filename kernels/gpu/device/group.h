// Combines values across the lanes of a warp and the warps of a group. Follows operator.h, for a
// fold, and comes before reduce.h or scan.h.
//
// Every lane of the group must make the same calls. Lanes talk by shuffles where the device has
// them, else through local memory; with one lane all this comes to nothing.

#define MEMORY (t->shared->NAME(memory))

// The `value` of another lane of this warp. Lane numbers wrap.
LW_FUNCTION T NAME(from_lane)(const tile *t, T value, uint32_t lane) {
#if SHUFFLES
    NAME(words) words = NAME(words_of)(value);
    EACH (i, WORDS) words.word[i] = lw_shuffle(words.word[i], lane);
    return words.value;
#else
    MEMORY.exchange[t->thread] = value;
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
