// Moves an operand's elements between memory and a lane's registers, for a load or a store. Follows
// operand.h, and also takes:
//
//     ALIGNMENT     the bytes to which each pack is proved to be aligned, or 0
//     ZERO_FILLED   the slots beyond an edge load nothing
//
// WHOLE_PACKS says that no edge cuts a pack.

#if ALIGNMENT

// A pack moves as words, since compilers split a copy of small elements into small accesses.
typedef struct __attribute__((aligned(ALIGNMENT))) {
    uint32_t word[WIDTH * sizeof(T) / 4];
} NAME(words);

typedef union {
    NAME(words) words;
    T at[WIDTH];
} NAME(pack);

LW_FUNCTION LW_GLOBAL NAME(words) * NAME(words_at)(LW_GLOBAL char *first) {
    return (LW_GLOBAL NAME(words) *)(first - (NEXT < 0 ? (WIDTH - 1) * sizeof(T) : 0));
}

LW_FUNCTION void NAME(load_pack)(const tile *t, LW_GLOBAL char *first, T *elements) {
    NAME(pack) pack;
    pack.words = *NAME(words_at)(first);
    EACH (i, WIDTH) elements[i] = pack.at[NEXT < 0 ? WIDTH - 1 - i : i];
}

LW_FUNCTION void NAME(store_pack)(const tile *t, LW_GLOBAL char *first, const T *elements) {
    NAME(pack) pack;
    EACH (i, WIDTH) pack.at[NEXT < 0 ? WIDTH - 1 - i : i] = elements[i];
    *NAME(words_at)(first) = pack.words;
}

#else

LW_FUNCTION void NAME(load_pack)(const tile *t, LW_GLOBAL char *first, T *elements) {
    EACH (i, WIDTH) elements[i] = *(LW_GLOBAL T *)(first + i * NAME(stride)(t, AXES - 1));
}

LW_FUNCTION void NAME(store_pack)(const tile *t, LW_GLOBAL char *first, const T *elements) {
    EACH (i, WIDTH) *(LW_GLOBAL T *)(first + i * NAME(stride)(t, AXES - 1)) = elements[i];
}

#endif

LW_FUNCTION void NAME(load_elements)(const tile *t, position at, T *elements) {
    EACH (i, WIDTH) {
        if (ZERO_FILLED && !is_inside(t, moved(at, i)))
            elements[i] = NAME(zero)();
        else
            elements[i] = *(LW_GLOBAL T *)NAME(address)(t, clamped(t, moved(at, i), 1));
    }
}

LW_FUNCTION void NAME(store_elements)(const tile *t, position at, const T *elements) {
    EACH (i, WIDTH) {
        if (is_inside(t, moved(at, i)))
            *(LW_GLOBAL T *)NAME(address)(t, moved(at, i)) = elements[i];
    }
}

// Where packs cross axes, most do not, and it pays a CPU to ask.
LW_FUNCTION bool NAME(is_even)(const tile *t, position at) {
    return IS_EVEN || (!GPU && stays_in_axis(t, at));
}

#if OPERAND == EXCHANGED

// The elements lie side by side along outer, so the group loads them in that order and hands them
// round in local memory. A row there has one more, to keep the lanes off each other's banks.
LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    const uint32_t row = TILE_ALONG + 1;

    EACH (i, SLOTS) {
        uint32_t number = i * GROUP_SIZE + t->thread;
        position at = moved(t->corner, number % TILE_OUTER * TILE_ALONG + number / TILE_OUTER);
        values[i] = *(LW_GLOBAL T *)NAME(address)(t, whole ? at : clamped(t, at, 1));
    }
    EACH (i, SLOTS) {
        uint32_t number = i * GROUP_SIZE + t->thread;
        t->shared->crossed[number % TILE_OUTER * row + number / TILE_OUTER] = values[i];
    }
    lw_barrier();

    EACH (i, SLOTS) {
        position origin = {0, 0, 0}, at = slot_position(t, origin, i);
        values[i] = t->shared->crossed[at.outer * row + at.along];
    }
}

#else

// On a GPU only a flat array has a cut pack, which then also fills the packs beyond it.
LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    const bool has_last = !whole && !WHOLE_PACKS && GPU && IS_ONE_ROW && IS_EVEN && !ZERO_FILLED;
    T last[WIDTH];
    if (has_last) NAME(load_elements)(t, last_pack(t), last);

    EACH (pack, COUNT / WIDTH) {
        position at = NAME(position)(t, pack * WIDTH);
        T *elements = values + pack * WIDTH;
        const bool is_even = NAME(is_even)(t, at);

        if (!is_even && whole) {
            EACH (i, WIDTH) elements[i] = *(LW_GLOBAL T *)NAME(address)(t, moved(at, i));
        } else if (!whole && WHOLE_PACKS && IS_EVEN && !ZERO_FILLED) {
            NAME(load_pack)(t, NAME(address)(t, clamped(t, at, WIDTH)), elements);
        } else if (is_even && (whole || is_inside(t, moved(at, WIDTH - 1)))) {
            NAME(load_pack)(t, NAME(address)(t, at), elements);
        } else if (has_last) {
            EACH (i, WIDTH) elements[i] = last[i];
        } else {
            NAME(load_elements)(t, at, elements);
        }
    }
}

#endif

// A flat array's one cut pack is put aside, and stored after the unrolled loop.
LW_FUNCTION void NAME(store)(const tile *t, const T *values, const bool whole) {
    // All the lanes along a row know its value; the first one speaks for them.
    if (PER_ROW && (lane_along(t) != 0 || warp_along(t) != 0)) return;

    const bool is_flat = IS_ONE_ROW && !WHOLE_PACKS && WIDTH > 1;
    bool has_last = false;
    T last[WIDTH];

    EACH (pack, COUNT / WIDTH) {
        position at = NAME(position)(t, pack * WIDTH);
        const T *elements = values + pack * WIDTH;

        if (!NAME(is_even)(t, at)) {
            NAME(store_elements)(t, at, elements);
        } else if (whole || is_inside(t, moved(at, WIDTH - 1))) {
            NAME(store_pack)(t, NAME(address)(t, at), elements);
        } else if (is_flat && is_inside(t, at)) {
            has_last = true;
            EACH (i, WIDTH) last[i] = elements[i];
        } else if (!is_flat && !WHOLE_PACKS) {
            NAME(store_elements)(t, at, elements);
        }
    }
    if (has_last) NAME(store_elements)(t, last_pack(t), last);
}

// Asks the cache for the tile of a later group, so that memory stays busy while this one folds.
LW_FUNCTION void NAME(prefetch)(const tile *t) {
    enum { LINE_ELEMENTS = MAX(1, 128 / sizeof(T)) };

    uint32_t later = t->group + t->arguments->grid.ahead;
    if (later >= t->arguments->grid.groups) return;

    uint32_t chunk;
    position corner = corner_of(t, later, &chunk);
    for (uint32_t i = t->thread * LINE_ELEMENTS; i < TILE_ELEMENTS;
         i += GROUP_SIZE * LINE_ELEMENTS) {
        position at = moved(corner, i);
        if (is_inside(t, at)) lw_prefetch(NAME(address)(t, at));
    }
}
