// Moves a patch of elements between an array, where they lie in rows, and memory, where they may
// lie in any way. Follows boxes.h.

// `down` and `step` are the bytes in memory from one row and one column to the next, and `pitch` is
// the elements in the array from row to row.
typedef struct {
    int64_t rows, columns, down, step, pitch;
} patch;

// The macros below move a patch `p` between `memory`, which is in an address `SPACE`, and `array`.
#define MOVE_IN(memory, array) *(array) = *(memory)
#define MOVE_OUT(memory, array) *(memory) = *(array)

#define EACH_OF_FOUR(i) _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)

// No compiler finds the shuffles by itself.
#ifdef __has_builtin
#if __has_builtin(__builtin_shufflevector)
#define TRANSPOSE(four, SHUFFLE, a, b, c, d)                                                       \
    {                                                                                              \
        four low = SHUFFLE(a, b, 0, 4, 1, 5);                                                      \
        four high = SHUFFLE(a, b, 2, 6, 3, 7);                                                     \
        four next_low = SHUFFLE(c, d, 0, 4, 1, 5);                                                 \
        four next_high = SHUFFLE(c, d, 2, 6, 3, 7);                                                \
        a = SHUFFLE(low, next_low, 0, 1, 4, 5);                                                    \
        b = SHUFFLE(low, next_low, 2, 3, 6, 7);                                                    \
        c = SHUFFLE(high, next_high, 0, 1, 4, 5);                                                  \
        d = SHUFFLE(high, next_high, 2, 3, 6, 7);                                                  \
    }
#endif
#endif

#ifdef TRANSPOSE
typedef uint32_t four_words __attribute__((vector_size(16), aligned(1)));
typedef uint64_t four_longs __attribute__((vector_size(32), aligned(1)));

#define TURN_four_words(a, b, c, d) TRANSPOSE(four_words, __builtin_shufflevector, a, b, c, d)

// A shuffle is quick if it stays within the halves of a vector, or moves them whole.
#define TURN_four_longs(a, b, c, d)                                                                \
    {                                                                                              \
        four_longs even = __builtin_shufflevector(a, b, 0, 4, 2, 6);                               \
        four_longs odd = __builtin_shufflevector(a, b, 1, 5, 3, 7);                                \
        four_longs next_even = __builtin_shufflevector(c, d, 0, 4, 2, 6);                          \
        four_longs next_odd = __builtin_shufflevector(c, d, 1, 5, 3, 7);                           \
        a = __builtin_shufflevector(even, next_even, 0, 1, 4, 5);                                  \
        b = __builtin_shufflevector(odd, next_odd, 0, 1, 4, 5);                                    \
        c = __builtin_shufflevector(even, next_even, 2, 3, 6, 7);                                  \
        d = __builtin_shufflevector(odd, next_odd, 2, 3, 6, 7);                                    \
    }

#define MOVE_SQUARE(four, is_in, SPACE, there, here)                                               \
    {                                                                                              \
        four q[4];                                                                                 \
        EACH_OF_FOUR (j)                                                                           \
            q[j] =                                                                                 \
                is_in ? *(SPACE four *)((there) + j * p.step) : *(four *)((here) + j * p.pitch);   \
        TURN_##four(q[0], q[1], q[2], q[3]);                                                       \
        EACH_OF_FOUR (j) {                                                                         \
            if (is_in) *(four *)((here) + j * p.pitch) = q[j];                                     \
            if (!is_in) *(SPACE four *)((there) + j * p.step) = q[j];                              \
        }                                                                                          \
    }

// The last square of each loop overlaps the one before it, if need be.
#define RETURN_IF_SQUARES_MOVE(T, four, is_in, SPACE)                                              \
    if (sizeof(four) == 4 * sizeof(T) && p.down == sizeof(T) && p.rows >= 4 && p.columns >= 4) {   \
        NOT_UNROLLED for (int64_t next = 0; next < p.columns; next += 4) {                         \
            const int64_t i = MIN(next, p.columns - 4), last = p.rows - 4;                         \
            SPACE char *there = memory + i * p.step, *end = there + last * sizeof(T);              \
            NOT_UNROLLED for (T *here = array + i; there < end;                                    \
                              there += sizeof(four), here += 4 * p.pitch) {                        \
                MOVE_SQUARE(four, is_in, SPACE, there, here);                                      \
            }                                                                                      \
            MOVE_SQUARE(four, is_in, SPACE, end, array + i + last * p.pitch);                      \
        }                                                                                          \
        return;                                                                                    \
    }
#else
#define RETURN_IF_SQUARES_MOVE(T, four, is_in, SPACE)
#endif

#define MOVE_DENSE_ROWS(T, MOVE, SPACE)                                                            \
    NOT_UNROLLED EACH (k, p.rows) IN_VECTORS (i, p.columns)                                        \
        MOVE((SPACE T *)(memory + k * p.down) + i, array + k * p.pitch + i);

// Four columns at a time use up more of each cache line of the array. The rest is left in `p`.
#define MOVE_COLUMNS_IN_FOURS(T, MOVE, SPACE)                                                      \
    NOT_UNROLLED for (; p.columns >= 4; p.columns -= 4, memory += 4 * p.step, array += 4) {        \
        SPACE char *there = memory;                                                                \
        T *here = array;                                                                           \
        _Pragma("GCC unroll 2") EACH (k, p.rows) {                                                 \
            NOT_IN_VECTORS();                                                                      \
            EACH_OF_FOUR (j) MOVE((SPACE T *)(there + j * p.step), here + j);                      \
            there += p.down;                                                                       \
            here += p.pitch;                                                                       \
        }                                                                                          \
    }

#define MOVE_ONE_BY_ONE(T, MOVE, SPACE, by_rows)                                                   \
    NOT_UNROLLED EACH (line, by_rows ? p.rows : p.columns) {                                       \
        SPACE char *there = memory + line * (by_rows ? p.down : p.step);                           \
        T *here = array + line * (by_rows ? p.pitch : 1);                                          \
        const int64_t count = by_rows ? p.columns : p.rows;                                        \
        const int64_t stride = by_rows ? p.step : p.down, pitch = by_rows ? 1 : p.pitch;           \
        _Pragma("GCC unroll 4") EACH (i, count) {                                                  \
            NOT_IN_VECTORS();                                                                      \
            MOVE((SPACE T *)there, here);                                                          \
            there += stride;                                                                       \
            here += pitch;                                                                         \
        }                                                                                          \
    }

// The inner loop follows memory, unless it would be very short.
LW_FUNCTION bool goes_by_rows(patch p, bool lies_in_rows) {
    enum { SHORT = 8 };
    return lies_in_rows ? p.columns >= MIN(SHORT, p.rows) : p.rows < MIN(SHORT, p.columns);
}

// A function of its own has all the registers for its loops.
#define DEFINE_MOVE(name, T, MOVE, is_in, SPACE, lies_in_rows)                                     \
    static __attribute__((noinline)) void name(SPACE char *memory, T *array, int64_t rows,         \
                                               int64_t columns, const patch *like) {               \
        patch p = {rows, columns, like->down, like->step, like->pitch};                            \
        const bool by_rows = goes_by_rows(p, lies_in_rows);                                        \
        if (!lies_in_rows) {                                                                       \
            RETURN_IF_SQUARES_MOVE(T, four_words, is_in, SPACE)                                    \
            RETURN_IF_SQUARES_MOVE(T, four_longs, is_in, SPACE)                                    \
        } else if (by_rows && p.step == sizeof(T)) {                                               \
            MOVE_DENSE_ROWS(T, MOVE, SPACE)                                                        \
            return;                                                                                \
        }                                                                                          \
                                                                                                   \
        if (!by_rows) MOVE_COLUMNS_IN_FOURS(T, MOVE, SPACE)                                        \
        MOVE_ONE_BY_ONE(T, MOVE, SPACE, by_rows)                                                   \
    }
