// Writes a lane's items to their places. Follows places.h and, if it COMBINES, operator.h; then it
// also takes BITS, the unsigned type of T's size, and ATOMIC, if the dialect has the operator.
//
// With BINS, a group combines its items in local memory, and adds each bin that it has changed to
// the destination at its end. The bins stand for the items from the destination's first one on.

#if COMBINES

typedef union {
    BITS bits;
    T value;
} NAME(either);

#ifdef ATOMIC
#define DEFINE_COMBINE_INTO(function, space)                                                       \
    LW_FUNCTION void NAME(function)(space T * at, T item) { ATOMIC(at, item); }
#else
// Swaps the result in until no other lane has come between. The first guess is the identity, since
// an operator may see nothing but that, items and its own results.
#define DEFINE_COMBINE_INTO(function, space)                                                       \
    LW_FUNCTION void NAME(function)(space T * at, T item) {                                        \
        NAME(either) seen, guess, next;                                                            \
        seen.value = NAME(identity)();                                                             \
        do {                                                                                       \
            guess = seen;                                                                          \
            next.value = COMBINE(guess.value, item);                                               \
            seen.bits = lw_atomic_compare_exchange((space BITS *)at, guess.bits, next.bits);       \
        } while (seen.bits != guess.bits);                                                         \
    }
#endif

DEFINE_COMBINE_INTO(combine_into_memory, LW_GLOBAL)
DEFINE_COMBINE_INTO(combine_into_bin, LW_LOCAL)
#undef DEFINE_COMBINE_INTO

#endif

LW_FUNCTION void NAME(put)(const tile *t, index_t distance, T item) {
#if BINS
    LW_LOCAL T *bin = t->shared->bins + (uint32_t)distance / sizeof(T);
    if (GROUP_SIZE == 1)
        *bin = COMBINE(*bin, item);
    else
        NAME(combine_into_bin)(bin, item);
#elif COMBINES
    NAME(combine_into_memory)((LW_GLOBAL T *)(NAME(first)(t) + distance), item);
#else
    *(LW_GLOBAL T *)(NAME(first)(t) + distance) = item;
#endif
}

LW_FUNCTION void NAME(scatter)(const tile *t, const T *items, const PLACE *places,
                               const bool whole) {
    EACH (i, SLOTS) {
        if (NAME(is_in_reach)(t, places[i]) && (whole || is_one_of_items(t, i)))
            NAME(put)(t, NAME(distance_to)(t, i, places[i], whole), items[i]);
    }
}

#if BINS

LW_FUNCTION void clear_bins(const tile *t) {
    for (uint32_t i = t->item; i < BINS; i += GROUP_SIZE) t->shared->bins[i] = NAME(identity)();
    lw_barrier();
}

LW_FUNCTION void empty_bins(const tile *t) {
    NAME(either) bin, identity;
    identity.value = NAME(identity)();

    lw_barrier();
    for (uint32_t i = t->item; i < BINS; i += GROUP_SIZE) {
        bin.value = t->shared->bins[i];
        if (bin.bits != identity.bits)
            NAME(combine_into_memory)((LW_GLOBAL T *)NAME(first)(t) + i, bin.value);
    }
}

#endif
