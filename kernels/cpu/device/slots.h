// The bodies of the functions of tier.h that work on a fold's slots, for generated kernels. Each
// takes the fold's type and operator, and the functions that get and put a slot. Follows staging.h.

// The part at `offset` of the element in `slot`. Each has an array with room for all `slots`.
#define SLOT_PART(T, home, slots, offset)                                                          \
    (T *)(home_at(n, home) + n->sizes->slots * (offset)) + slot

#define COPY_EACH(T, COMBINE, GET, PUT)                                                            \
    IN_VECTORS (i, count) PUT(n, to + i, GET(n, from + i));

#define COMBINE_EACH(T, COMBINE, GET, PUT)                                                         \
    IN_VECTORS (i, count) PUT(n, earlier + i, COMBINE(GET(n, earlier + i), GET(n, later + i)));

#define COMBINE_EIGHTHS(T, COMBINE, GET, PUT)                                                      \
    IN_VECTORS (i, count) {                                                                        \
        T eight[8];                                                                                \
        EACH_OF_EIGHT (k) eight[k] = GET(n, elements + k * count + i);                             \
        PUT(n, elements + i, TOTAL_OF_EIGHT(COMBINE, eight));                                      \
    }

// For an operator that is too long to write out seven times.
#define COMBINE_HALVES_THRICE(T, COMBINE, GET, PUT)                                                \
    _Pragma("GCC unroll 1") for (int64_t left = 4 * count; left >= count; left /= 2)               \
        combine_each(n, f, elements, elements + left, left);

// clang would write out a vectorised loop for each position of a piece, and take seconds over it.
#define NOT_UNROLLED _Pragma("GCC unroll 1")

#define PREFIX_EACH(T, COMBINE, GET, PUT)                                                          \
    {                                                                                              \
        if (form_of(n).fixed_rows == 1) {                                                          \
            const T first = GET(n, before);                                                        \
            IN_VECTORS (i, length) PUT(n, elements + i, COMBINE(first, GET(n, elements + i)));     \
        } else {                                                                                   \
            NOT_UNROLLED for (int64_t k = 0, at = elements; k < length; k++, at += rows_of(n))     \
                IN_VECTORS (i, rows_of(n))                                                         \
                    PUT(n, at + i, COMBINE(GET(n, before + i), GET(n, at + i)));                   \
        }                                                                                          \
    }

// From the start of a segment to the same place in the next, for the run at hand.
#define NEXT_SEGMENT (2 * n->sizes->stretch - runs * PIECE_LENGTH)

// gcc would vectorise across the runs, and take minutes over the shuffles of narrow fields.
#ifdef __clang__
#define ONE_RUN_AT_A_TIME() (void)0
#else
#define ONE_RUN_AT_A_TIME() __asm__ volatile("")
#endif

#define SCAN_IN_TURN(T, COMBINE, GET, PUT)                                                         \
    for (const int64_t rows = rows_of(n); runs > 0; runs--, elements += length * rows) {           \
        if (form_of(n).fixed_rows == 1) {                                                          \
            if (length == PIECE_LENGTH) keep_loading(n, NEXT_SEGMENT, PIECE_LENGTH);               \
            ONE_RUN_AT_A_TIME();                                                                   \
            T total = GET(n, elements);                                                            \
            _Pragma("GCC unroll 16") for (int64_t i = 1; i < length; i++) {                        \
                total = COMBINE(total, GET(n, elements + i));                                      \
                PUT(n, elements + i, total);                                                       \
            }                                                                                      \
        } else {                                                                                   \
            NOT_UNROLLED for (int64_t k = 1, at = elements; k < length; k++, at += rows)           \
                IN_VECTORS (i, rows)                                                               \
                    PUT(n, at + rows + i, COMBINE(GET(n, at + i), GET(n, at + rows + i)));         \
        }                                                                                          \
    }

#define READ_SLOT(T, COMBINE, GET, PUT) *(T *)element = GET(n, slot);
#define WRITE_SLOT(T, COMBINE, GET, PUT) PUT(n, slot, *(const T *)element);

// Numbers of four bytes are scanned four pieces at a time, with each piece in a lane of the
// vectors.
#ifdef TRANSPOSE

// gcc would unroll the loop first, and then not vectorise it.
#ifdef __clang__
#define EACH_LANE EACH_OF_FOUR
#else
#define EACH_LANE(i) _Pragma("GCC unroll 1") for (int i = 0; i < 4; i++)
#endif

#define SCAN_WORDS_IN_TURN(T, COMBINE, GET, PUT)                                                   \
    {                                                                                              \
        typedef T quad __attribute__((vector_size(16), aligned(4)));                               \
        for (; length == PIECE_LENGTH && runs >= 4; runs -= 4, elements += 4 * PIECE_LENGTH) {     \
            keep_loading(n, NEXT_SEGMENT, 4 * PIECE_LENGTH);                                       \
            quad *pieces = (quad *)((T *)home_at(n, f.home) + elements);                           \
            union {                                                                                \
                quad all;                                                                          \
                T at[4];                                                                           \
            } q[4], total, next;                                                                   \
            EACH_OF_FOUR (step) {                                                                  \
                EACH_OF_FOUR (k) q[k].all = pieces[4 * k + step];                                  \
                TRANSPOSE(quad, q[0].all, q[1].all, q[2].all, q[3].all)                            \
                EACH_OF_FOUR (k) {                                                                 \
                    next.all = q[k].all;                                                           \
                    if (step + k > 0)                                                              \
                        EACH_LANE (i) next.at[i] = COMBINE(total.at[i], next.at[i]);               \
                    q[k].all = total.all = next.all;                                               \
                }                                                                                  \
                TRANSPOSE(quad, q[0].all, q[1].all, q[2].all, q[3].all)                            \
                EACH_OF_FOUR (k) pieces[4 * k + step] = q[k].all;                                  \
            }                                                                                      \
        }                                                                                          \
        SCAN_IN_TURN(T, COMBINE, GET, PUT)                                                         \
    }

#else
#define SCAN_WORDS_IN_TURN SCAN_IN_TURN
#endif
