// Writes a lane's elements to their places. Follows places.h and, if it COMBINES, operator.h; then
// it also takes BITS, the unsigned type of T's size, and ATOMIC, if the dialect has the operator.
//
// With BINS, a group combines its elements in local memory, and adds each bin that it has changed
// to the destination at its end. The bins stand for the elements from the destination's first one
// on. Each has BIN_COPIES, which the lanes share out. One more takes those that have no place.

#if COMBINES

typedef union {
    BITS bits;
    T value;
} NAME(either);

#ifdef ATOMIC
#define DEFINE_COMBINE_INTO(function, space)                                                       \
    LW_FUNCTION void NAME(function)(space T * at, T element) { ATOMIC(at, element); }
#else
// Swaps the result in until no other lane has come between. The first guess is the identity, since
// an operator may see nothing but that, elements and its own results.
#define DEFINE_COMBINE_INTO(function, space)                                                       \
    LW_FUNCTION void NAME(function)(space T * at, T element) {                                     \
        NAME(either) seen, guess, next;                                                            \
        seen.value = NAME(identity)();                                                             \
        do {                                                                                       \
            guess = seen;                                                                          \
            next.value = COMBINE(guess.value, element);                                            \
            seen.bits = lw_atomic_compare_exchange((space BITS *)at, guess.bits, next.bits);       \
        } while (seen.bits != guess.bits);                                                         \
    }
#endif

DEFINE_COMBINE_INTO(combine_into_memory, LW_GLOBAL)
DEFINE_COMBINE_INTO(combine_into_bin, LW_LOCAL)
#undef DEFINE_COMBINE_INTO

#endif

LW_FUNCTION void NAME(put)(const tile *t, int slot, PLACE place, T element, const bool whole) {
    bool is_kept = NAME(is_in_reach)(t, place) & (whole || is_one_of_elements(t, slot));
#if BINS
    LW_LOCAL char *own = (LW_LOCAL char *)(t->shared->bins + t->lane % BIN_COPIES);
    uint32_t offset =
        is_kept ? (uint32_t)NAME(distance_to)(t, slot, place, whole) : BINS * (uint32_t)sizeof(T);
    LW_LOCAL T *bin = (LW_LOCAL T *)(own + offset * BIN_COPIES);
    NAME(combine_into_bin)(bin, element);
#elif COMBINES
    if (is_kept) NAME(combine_into_memory)(NAME(element_at)(t, slot, place, whole), element);
#else
    if (is_kept) LW_RACING_STORE(NAME(element_at)(t, slot, place, whole), element);
#endif
}

// Few elements reach a row of one, such as a count, so it pays to ask first whether any may.
LW_FUNCTION bool NAME(may_reach)(const PLACE *places) {
    PLACE lowest = places[0];
    EACH (i, SLOTS) lowest = MIN(lowest, places[i]);
    return !SINGLE_ELEMENTS || lowest < 1;
}

LW_FUNCTION void NAME(scatter)(const tile *t, const T *elements, const PLACE *places,
                               const bool whole) {
    if (!NAME(may_reach)(places)) return;

    EACH (i, SLOTS) NAME(put)(t, i, places[i], elements[i], whole);
}

#if BINS

LW_FUNCTION void clear_bins(const tile *t) {
    for (uint32_t i = t->thread; i < (BINS + 1) * BIN_COPIES; i += GROUP_SIZE)
        t->shared->bins[i] = NAME(identity)();
    lw_barrier();
}

LW_FUNCTION void empty_bins(const tile *t) {
    NAME(either) total, identity;
    identity.value = NAME(identity)();

    lw_barrier();
    for (uint32_t i = t->thread; i < BINS; i += GROUP_SIZE) {
        LW_LOCAL const T *copies = t->shared->bins + i * BIN_COPIES;
        total = identity;
        EACH (k, BIN_COPIES) total.value = COMBINE(total.value, copies[(i + k) % BIN_COPIES]);
        if (total.bits != identity.bits)
            NAME(combine_into_memory)((LW_GLOBAL T *)NAME(first)(t) + i, total.value);
    }
}

#endif
