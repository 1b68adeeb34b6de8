// What the generated loops over boxes are made of. Follows nest.h.

// No element depends on another of its box. Some loops still cannot be vectorised.
//
// A snippet's variable that stays in memory, such as an array, is one place for all elements. Told
// to assume safety, clang would let the lanes of a vector share it, so there it has to check.
// gcc vectorises no store to a fixed place, which leaves only a user's array that starts unset.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#if MEMORY_VARIABLES
#define INDEPENDENT _Pragma("clang loop vectorize(enable)")
#else
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#endif
#elif USERS_SUBSCRIPTS
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#ifdef __clang__
#define NOT_IN_VECTORS() (void)0
#else
#define NOT_IN_VECTORS() __asm__ volatile("")
#endif

#define NOT_UNROLLED _Pragma("GCC unroll 1")
#define WRITTEN_OUT _Pragma("GCC unroll 16")

#define EACH(i, count) for (int64_t i = 0; i < (count); i++)
#define IN_VECTORS(i, count) INDEPENDENT EACH (i, count)

// A row of a box is cut into strips where results wait in arrays before they go to memory.
#define EACH_STRIP(start, count, width, length)                                                    \
    for (int64_t start = 0, count = MIN(length, width); count > 0;                                 \
         start += count, count = MIN(length, (width)-start))

// Counts in both widths, for indices.
#define count64 ((uint64_t)i)
#define EACH_ELEMENT(i, count)                                                                     \
    count32 = 0;                                                                                   \
    INDEPENDENT for (int64_t i = 0; i < (count); i++, count32++)

// A long chain of operations leaves the processor waiting, unless those of several vectors take
// turns. gcc has them do that only if the loop also has narrower elements, so it is given some.
#ifdef __clang__
#define EACH_COSTLY_ELEMENT(i, count)                                                              \
    count32 = 0;                                                                                   \
    INDEPENDENT _Pragma("clang loop interleave_count(4)") for (int64_t i = 0; i < (count);         \
                                                               i++, count32++)
#define DECLARE_PACE(T)
#define KEEP_PACE(i)
#define END_PACE()
#else
#define EACH_COSTLY_ELEMENT EACH_ELEMENT
#define DECLARE_PACE(T) T pace[STRIP]
#define KEEP_PACE(i) pace[i] = 0
#define END_PACE() __asm__ volatile("" : : "m"(pace))
#endif

// The same for a loop of at most 16 elements, which is written out.
#define EACH_OF_FEW(i, first, count)                                                               \
    count32 = first;                                                                               \
    WRITTEN_OUT for (int64_t i = first; i < (count); i++, count32++)

// Where the strip at hand of a direct loop has its `totals`, and whether it starts them. What is
// left after the last whole lap stays by itself.
#define FIND_LAP(totals, is_first)                                                                 \
    const int64_t position = b.top + h;                                                            \
    const bool is_left = position >= (b.length & -lap), is_first = position < lap || is_left;      \
    const int64_t totals =                                                                         \
        reduced_at(n, b) + (is_left ? position : position & (lap - 1)) * rows_of(n) + start

#define FIND_FLAT_LAP(totals, is_first)                                                            \
    const bool is_left = count < lap * rows_of(n), is_first = start == 0 || is_left;               \
    const int64_t totals = reduced_at(n, b) + (is_left ? start : 0)

#define FIND_PIECE(totals, is_first)                                                               \
    const bool is_first = b.top + h == 0;                                                          \
    const int64_t totals = b.in_segment + start

// Halves the totals of a serial reduce.
#define HALVE_LAP(COMBINE, TAKE, PLACE, totals, lap, half)                                         \
    IN_VECTORS (i, half)                                                                           \
        PLACE(totals, lap, i, COMBINE(TAKE(totals, lap, i), TAKE(totals, lap, (half) + i)));

#define EACH_IN_TURN(i, first, count)                                                              \
    count32 = first;                                                                               \
    NOT_UNROLLED for (int64_t i = first; i < (count); i++, count32++)

// A serial scan takes a bundle of rows from `row` on, so that no total waits for the one before.
#define EACH_OF_BUNDLE(k, h, bundle)                                                               \
    WRITTEN_OUT for (int64_t k = 0, h = row; k < (bundle); k++, h++)

#define BEGIN_SEGMENT(T, GET, bundle)                                                              \
    T first[bundle], before[bundle], total[bundle], piece[bundle];                                 \
    EACH_OF_BUNDLE(k, h, bundle) first[k] = before[k] = total[k] = GET(n, b.in_span + h);

#define END_PIECE(COMBINE, bundle)                                                                 \
    EACH_OF_BUNDLE(k, h, bundle) {                                                                 \
        total[k] = start == 0 ? piece[k] : COMBINE(total[k], piece[k]);                            \
        before[k] = COMBINE(first[k], total[k]);                                                   \
    }

#define END_SEGMENT(PUT, bundle) EACH_OF_BUNDLE(k, h, bundle) PUT(n, b.in_segment + h, total[k]);

#define IS_IN_REACH(place, length) ((uint64_t)(int64_t)(place) < (uint64_t)(length))

// A branch on each element would often be mispredicted. So, where all go to one row, those without
// a place are written to that of the last element that has one, which then overwrites them.
#define SCATTER_TO_ONE_ROW(T, PLACE, first, step, length, elements, places, count)                 \
    {                                                                                              \
        int any = 0;                                                                               \
        IN_VECTORS (k, count) any |= IS_IN_REACH(places[k], length);                               \
        if (any) {                                                                                 \
            int64_t end = count;                                                                   \
            while (!IS_IN_REACH(places[end - 1], length)) end--;                                   \
                                                                                                   \
            const PLACE spare = places[end - 1];                                                   \
            IN_VECTORS (k, end) places[k] = IS_IN_REACH(places[k], length) ? places[k] : spare;    \
            _Pragma("GCC unroll 8") EACH (k, end)                                                  \
                LW_RACING_STORE((LW_GLOBAL T *)((first) + places[k] * (step)), elements[k]);       \
        }                                                                                          \
    }

// Swaps the result in until no other thread has come between. The first guess is the identity,
// since an operator may see nothing but that, elements and its own results.
#define COMBINE_ATOMICALLY(T, BITS, COMBINE, identity, at, element)                                \
    {                                                                                              \
        union {                                                                                    \
            T value;                                                                               \
            BITS bits;                                                                             \
        } seen = {identity}, guess, next;                                                          \
        do {                                                                                       \
            guess = seen;                                                                          \
            next.value = COMBINE(guess.value, element);                                            \
            seen.bits = lw_atomic_compare_exchange((LW_GLOBAL BITS *)(at), guess.bits, next.bits); \
        } while (seen.bits != guess.bits);                                                         \
    }

// Adds the bins that a group has changed to the destination.
#define EMPTY_BINS(T, BITS, COMBINE, identity, first)                                              \
    EACH (bin, n->sizes->bins) {                                                                   \
        union {                                                                                    \
            T value;                                                                               \
            BITS bits;                                                                             \
        } total = {((T *)n->scratch)[bin]}, none = {identity};                                     \
        if (total.bits != none.bits)                                                               \
            COMBINE_ATOMICALLY(T, BITS, COMBINE, identity, (LW_GLOBAL T *)(first) + bin,           \
                               total.value)                                                        \
    }
