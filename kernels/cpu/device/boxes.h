// What the generated loops over boxes are made of. Follows nest.h.

// No element depends on another of its box. Some loops still cannot be vectorised.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define EACH(i, count) for (int64_t i = 0; i < (count); i++)
#define IN_VECTORS(i, count) INDEPENDENT EACH (i, count)

// A row of a box is cut into strips where results wait in arrays before they go to memory.
enum { STRIP = 256 };

#define EACH_STRIP(start, count, width, first)                                                     \
    for (int64_t start = 0, count = MIN(first, width); count > 0;                                  \
         start += count, count = MIN(STRIP, (width)-start))

#define EACH_OF_EIGHT(k) _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++)

// Opens two loops over the first eighth of a box, in runs. If the order of a fold cannot show,
// eight short runs that follow each other are taken instead, so that memory is read in order.
#define EACH_EIGHTH(row, i, are_neighbours)                                                        \
    const bool is_across = form_of(n).is_across;                                                   \
    const int64_t run = is_across ? width : (are_neighbours) ? NEIGHBOURING_RUN : width / 8;       \
    EACH (row, is_across ? height / 8 : (are_neighbours) ? width / (8 * NEIGHBOURING_RUN) : 1) {   \
        EACH_ELEMENT(i, run)

#define FIND_EIGHTH(row, k)                                                                        \
    const int64_t h = is_across ? (k) * (height / 8) + (row) : 0;                                  \
    const int64_t start = is_across ? 0 : (8 * (row) + (k)) * run

// As three steps of fold_by_halves.
#define TOTAL_OF_EIGHT(COMBINE, e)                                                                 \
    COMBINE(COMBINE(COMBINE(e[0], e[4]), COMBINE(e[2], e[6])),                                     \
            COMBINE(COMBINE(e[1], e[5]), COMBINE(e[3], e[7])))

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
    _Pragma("clang loop vectorize(assume_safety) interleave_count(4)") for (int64_t i = 0;         \
                                                                            i < (count);           \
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

// Asks the cache for `bytes` that will be needed soon.
LW_FUNCTION void look_ahead(LW_GLOBAL const char *first, int64_t bytes) {
    _Pragma("GCC unroll 4") for (int64_t at = 0; at < bytes; at += LINE_BYTES)
        lw_prefetch(first + at);
}

LW_FUNCTION void look_along_row(const nest *n, int which, int64_t ahead, int64_t count,
                                int64_t step) {
    if (step < 0) ahead += count;
    look_ahead(n->data[which] + offset_of(n, which) + ahead * step,
               count * (step < 0 ? -step : step));
}

// The processor does not foresee the next box across. That has either further rows, which are short
// runs that lie far apart, or further columns, which are one run that is taken out of order.
LW_FUNCTION void look_at_next_box(LW_GLOBAL const char *first, int64_t pitch, int64_t step, box b) {
    int64_t row_bytes = b.width * (step < 0 ? -step : step);
    if (row_bytes > b.width * (pitch < 0 ? -pitch : pitch)) {
        look_ahead(first + row_bytes, row_bytes);
        return;
    }

    if (step < 0) first -= row_bytes;
    EACH (h, b.height) look_ahead(first + (b.height + h) * pitch, row_bytes);
}

// The length of a row's first strip that has the others start on a cache line of `first`.
LW_FUNCTION int64_t first_strip(LW_GLOBAL const char *first, int64_t size) {
    return STRIP - (int64_t)((uint64_t)first % LINE_BYTES) / size;
}

// A result that no cache can hold goes past them, which saves reading each line before it is
// written. That pays only for whole lines.
#ifdef lw_stream_store
#define STREAM_OUT(T, to, from, count)                                                             \
    {                                                                                              \
        LW_GLOBAL T *into = (LW_GLOBAL T *)(to);                                                   \
        const int64_t line = LINE_BYTES / sizeof(T);                                               \
        int64_t k = 0;                                                                             \
        for (; k < (count) && (uint64_t)(into + k) % LINE_BYTES != 0; k++) into[k] = from[k];      \
        for (; k + line <= (count); k += line) {                                                   \
            _Pragma("GCC unroll 4") for (int at = 0; at < LINE_BYTES; at += 16)                    \
                lw_stream_store((LW_GLOBAL char *)(into + k) + at, (char *)(from + k) + at);       \
        }                                                                                          \
        for (; k < (count); k++) into[k] = from[k];                                                \
    }
#else
#define STREAM_OUT(T, to, from, count)                                                             \
    IN_VECTORS (k, count) ((LW_GLOBAL T *)(to))[k] = from[k];
#define lw_stream_fence() (void)0
#endif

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
