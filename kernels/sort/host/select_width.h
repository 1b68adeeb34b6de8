// The key_loops of one width that a select uses. It is a part of key_width.h.
//
// Orders are compared eight at a time, and the chosen keys are then packed side by side. So no
// branch depends on a single key, and equal keys keep their order.

// Vectors compare signed numbers.
#define SIGNED_ORDER(order) ((SIGNED)((WORD)(order) ^ (WORD)1 << (WORD_BITS - 1)))
#define HIGHEST SIGNED_ORDER(UINT64_MAX)

// So that the last eight orders are whole.
static inline void NAME(pad)(SIGNED *end) {
    for (int i = 0; i < 8; i++) end[i] = HIGHEST;
}

static inline void NAME(signed_orders)(ordering by, const void *keys, int64_t count,
                                       SIGNED *restrict orders) {
    for (int64_t i = 0; i < count; i++) orders[i] = SIGNED_ORDER(NAME(order_at)(by, keys, i));
    NAME(pad)(orders + count);
}

// Eight keys that may be read, of which the first `left`, if there are fewer, are those at `keys`.
static inline const KEY *NAME(eight_keys)(const KEY *keys, int64_t left, KEY *room) {
    if (left >= 8) return keys;

    for (int64_t i = 0; i < 8; i++) room[i] = keys[i < left ? i : 0];
    return room;
}

static key_tally NAME(tally)(ordering by, const void *keys, int64_t count, uint64_t wanted) {
    WORD below = 0, equal = 0;
    for (int64_t i = 0; i < count; i++) {
        SIGNED order = SIGNED_ORDER(NAME(order_at)(by, keys, i));
        below += order < SIGNED_ORDER(wanted);
        equal += order == SIGNED_ORDER(wanted);
    }
    return (key_tally){(int64_t)below, (int64_t)equal};
}

static key_tally NAME(keep)(ordering by, const void *keys, int64_t count, uint64_t low,
                            uint64_t high, void *out) {
    key_tally tally = {0};
    for (int64_t first = 0; first < count; first += CHUNK) {
        const KEY *chunk = (const KEY *)keys + first;
        int64_t length = least(CHUNK, count - first), kept = 0;
        SIGNED orders[CHUNK + 8];
        KEY packed[CHUNK], room[8];
        NAME(signed_orders)(by, chunk, length, orders);

        for (int64_t i = 0; i < length; i += 8) {
            uint32_t below = bits_below(orders + i, sizeof(WORD), SIGNED_ORDER(low));
            uint32_t outside = below | bits_above(orders + i, sizeof(WORD), SIGNED_ORDER(high));
            tally.below += __builtin_popcount(below);
            kept += pack_eight(NAME(eight_keys)(chunk + i, length - i, room), sizeof(KEY),
                               first_bits(length - i) & ~outside, packed + kept);
        }
        memcpy((KEY *)out + tally.within, packed, (size_t)kept * sizeof(KEY));
        tally.within += kept;
    }
    return tally;
}

// Searching. Each of these takes orders that are padded.

static inline int64_t NAME(count_below)(const SIGNED *orders, int64_t count, SIGNED bound) {
    int64_t below = 0;
    for (int64_t i = 0; i < count; i += 8)
        below += __builtin_popcount(bits_below(orders + i, sizeof(WORD), bound));
    return below;
}

// Compares all pairs, for the greatest order that has no more than `rank` lesser ones.
static inline SIGNED NAME(search_few)(const SIGNED *orders, int64_t count, int64_t rank) {
    enum { LANES = VECTOR_BYTES / sizeof(WORD) };
    typedef SIGNED words __attribute__((vector_size(VECTOR_BYTES)));

    words best = (words){0} + SIGNED_ORDER(0);
    for (int64_t first = 0; first < count; first += LANES) {
        words own, lesser = {0};
        memcpy(&own, orders + first, sizeof own);

        // A comparison of vectors gives -1 where it holds.
        for (const SIGNED *four = orders; four < orders + count; four += 4)
            lesser -= (four[0] < own) + (four[1] < own) + (four[2] < own) + (four[3] < own);
        words is_better = (lesser <= (SIGNED)rank) & (own > best);
        best = (own & is_better) | (best & ~is_better);
    }

    SIGNED found = best[0];
    for (int lane = 1; lane < LANES; lane++) found = best[lane] > found ? best[lane] : found;
    return found;
}

// One of a small sample, a little nearer to the middle than the rank, so that the greater part of
// the orders is likely to drop out.
static inline SIGNED NAME(pivot)(const SIGNED *orders, int64_t count, int64_t rank,
                                 uint32_t *random) {
    enum { TAKEN = 16 };
    SIGNED sample[TAKEN];
    int64_t stretch = count / TAKEN;

    *random = *random * 747796405U + 1;
    for (uint32_t i = 0; i < TAKEN; i++)
        sample[i] = orders[i * stretch + ((*random * (2 * i + 1) >> 16) * stretch >> 16)];
    return NAME(search_few)(sample, TAKEN, rank * TAKEN / count + (2 * rank < count ? 1 : -1));
}

static key_cut NAME(search)(ordering by, const void *keys, int64_t count, int64_t rank,
                            search_room *room) {
    enum { FEW = 8 * VECTOR_BYTES / sizeof(WORD) };
    SIGNED *orders = (SIGNED *)room;
    NAME(signed_orders)(by, keys, count, orders);

    for (uint32_t random = (uint32_t)count;; NAME(pad)(orders + count)) {
        SIGNED pivot = count <= FEW ? NAME(search_few)(orders, count, rank)
                                    : NAME(pivot)(orders, count, rank, &random);
        int64_t ties = rank - NAME(count_below)(orders, count, pivot), kept = 0;
        key_cut cut = {(WORD)SIGNED_ORDER(pivot), ties};
        if (count <= FEW) return cut;

        if (ties < 0) {
            for (int64_t i = 0; i < count; i += 8)
                kept += pack_eight(orders + i, sizeof(WORD),
                                   bits_below(orders + i, sizeof(WORD), pivot), orders + kept);
        } else {
            for (int64_t i = 0; i < count; i += 8)
                kept += pack_eight(orders + i, sizeof(WORD),
                                   bits_above(orders + i, sizeof(WORD), pivot), orders + kept);
            kept -= pivot < HIGHEST ? -count & 7 : 0; // The padding.
            rank -= count - kept;
            if (rank < 0) return cut;
        }
        count = kept;
    }
}

// Moving

// What goes to one side of the cut from a chunk. It is packed apart from the results, since packing
// writes beyond its end, where another thread may be.
typedef struct NAME(side) {
    KEY keys[CHUNK];
    int64_t places[CHUNK];
} NAME(side);

// Counts the chosen ones.
static inline int64_t NAME(add_to_side)(const select_row *row, const KEY *eight, int64_t first,
                                        uint32_t chosen, NAME(side) * side, int64_t count) {
    if (row->chosen_keys) pack_eight(eight, sizeof(KEY), chosen, side->keys + count);
    if (row->chosen_places) pack_places(first, chosen, side->places + count);
    return __builtin_popcount(chosen);
}

static inline void NAME(put)(const select_row *row, int64_t to, const KEY *keys,
                             const int64_t *places, int64_t count) {
    if (row->chosen_keys) memcpy((KEY *)row->chosen_keys + to, keys, (size_t)count * sizeof *keys);
    if (row->chosen_places) memcpy(row->chosen_places + to, places, (size_t)count * sizeof *places);
}

__attribute__((always_inline)) static inline void NAME(move_in_row)(ordering by,
                                                                    const select_row row,
                                                                    key_cut cut, int64_t first,
                                                                    int64_t end, key_tally before) {
    const KEY *keys = (const KEY *)row.keys;
    int64_t ties = cut.ties - before.within; // Negative once the key at the cut has been passed.
    int64_t next_front = before.below + least(before.within, cut.ties + !row.keeps_rest);
    int64_t next_back = row.rank + 1 + first - before.below - least(before.within, cut.ties + 1);

    for (; first < end; first += CHUNK) {
        int64_t length = least(CHUNK, end - first), in_front = 0, behind = 0;
        SIGNED orders[CHUNK + 8];
        NAME(side) front, back;
        KEY room[8];
        NAME(signed_orders)(by, keys + first, length, orders);

        for (int64_t i = 0; i < length; i += 8) {
            const KEY *eight = NAME(eight_keys)(keys + first + i, length - i, room);
            uint32_t all = first_bits(length - i);
            uint32_t less = bits_below(orders + i, sizeof(WORD), SIGNED_ORDER(cut.order));
            uint32_t equal =
                all & ~(less | bits_above(orders + i, sizeof(WORD), SIGNED_ORDER(cut.order)));

            uint32_t chosen = less | (ties < 0 ? 0 : equal);
            if ((uint64_t)ties < (uint64_t)__builtin_popcount(equal)) {
                int at = set_bit_at(equal, ties);
                chosen = less | (equal & first_bits(at + !row.keeps_rest));
                all &= ~(1U << at);
                if (row.keeps_rest)
                    NAME(put)(&row, row.rank, eight + at, &(int64_t){first + i + at}, 1);
            }
            ties -= __builtin_popcount(equal);

            in_front += NAME(add_to_side)(&row, eight, first + i, chosen, &front, in_front);
            if (row.keeps_rest)
                behind += NAME(add_to_side)(&row, eight, first + i, all & ~chosen, &back, behind);
        }

        NAME(put)(&row, next_front, front.keys, front.places, in_front);
        if (row.keeps_rest) NAME(put)(&row, next_back, back.keys, back.places, behind);
        next_front += in_front;
        next_back += behind;
    }
}

// A partition of the keys alone gets a loop of its own, without the other cases' tests.
static void NAME(move)(ordering by, const select_row *row, key_cut cut, int64_t first, int64_t end,
                       key_tally before) {
    if (row->keeps_rest && row->chosen_keys && !row->chosen_places) {
        select_row plain = {row->keys, row->chosen_keys, .rank = row->rank, .keeps_rest = true};
        NAME(move_in_row)(by, plain, cut, first, end, before);
    } else {
        NAME(move_in_row)(by, *row, cut, first, end, before);
    }
}

#undef HIGHEST
#undef SIGNED_ORDER
