// Moves one pack between memory and a lane's registers, for load.h or store.h. Follows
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
