// Transposes the boxes of an operand whose elements lie closest within columns, through an array
// and a band of rows at a time. Taken row by row, its elements would move one by one, and its cache
// lines would come slowly and could be evicted before they are used up. Follows traffic.h.

#define STAGED_PITCH(width) ((width) + STAGED_PADDING)

#define EACH_BAND(top, band, height, width, size)                                                  \
    for (int64_t top = 0, band = MIN(STAGED_BYTES / (size) / STAGED_PITCH(width), height);         \
         band > 0; top += band, band = MIN(band, (height)-top))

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

// Each of these moves the element at `memory` of a column, and at `array` of a row; or the square
// of four columns and rows that starts there.

#define MOVE_IN(memory, array) *(array) = *(memory)
#define MOVE_OUT(memory, array) *(memory) = *(array)

#define MOVE_EACH_OF_SQUARE(T, MOVE, memory, down, step, array, pitch)                             \
    EACH_OF_FOUR (j)                                                                               \
        EACH_OF_FOUR (l)                                                                           \
            MOVE((LW_GLOBAL T *)((LW_GLOBAL char *)(memory) + j * (step) + l * (down)),            \
                 (array) + l * (pitch) + j);

#ifdef TRANSPOSE
typedef uint32_t four_words __attribute__((vector_size(16), aligned(1)));

#define COLUMN_OF_SQUARE(memory, step, j)                                                          \
    *(LW_GLOBAL four_words *)((LW_GLOBAL char *)(memory) + (j) * (step))
#define ROW_OF_SQUARE(array, pitch, j) *(four_words *)((array) + (j) * (pitch))

#define MOVE_SQUARE(T, MOVE, is_in, memory, down, step, array, pitch)                              \
    if (sizeof(T) == 4 && (down) == 4) {                                                           \
        four_words q[4];                                                                           \
        EACH_OF_FOUR (j)                                                                           \
            q[j] = is_in ? COLUMN_OF_SQUARE(memory, step, j) : ROW_OF_SQUARE(array, pitch, j);     \
        TRANSPOSE(four_words, __builtin_shufflevector, q[0], q[1], q[2], q[3])                     \
        EACH_OF_FOUR (j) {                                                                         \
            if (is_in) ROW_OF_SQUARE(array, pitch, j) = q[j];                                      \
            if (!is_in) COLUMN_OF_SQUARE(memory, step, j) = q[j];                                  \
        }                                                                                          \
    } else {                                                                                       \
        MOVE_EACH_OF_SQUARE(T, MOVE, memory, down, step, array, pitch)                             \
    }
#else
#define MOVE_SQUARE(T, MOVE, is_in, memory, down, step, array, pitch)                              \
    MOVE_EACH_OF_SQUARE(T, MOVE, memory, down, step, array, pitch)
#endif

#define STAGED_AT(T, first, down, step, k, i)                                                      \
    ((LW_GLOBAL T *)((first) + (k) * (down) + (i) * (step)))

// `down` is the bytes from one element of a column to the next. Columns that follow each other
// closely are in the nearest cache together, so the longer loop can be the inner one. What the
// squares leave is moved last.
#define STAGE(T, MOVE, is_in, staged, first, down, step, band, width)                              \
    {                                                                                              \
        const int64_t pitch = STAGED_PITCH(width), bytes = (band) * (down);                        \
        const int64_t rows = (band) & ~(int64_t)3, columns = (width) & ~(int64_t)3;                \
        const bool are_close = (step) >= 0 && (step) <= bytes + LINE_BYTES;                        \
                                                                                                   \
        for (int64_t k = 0; are_close && k < rows; k += 4) {                                       \
            keep_moving(n, 2 * (width));                                                           \
            for (int64_t i = 0; i < columns; i += 4)                                               \
                MOVE_SQUARE(T, MOVE, is_in, STAGED_AT(T, first, down, step, k, i), down, step,     \
                            staged + k * pitch + i, pitch)                                         \
        }                                                                                          \
        for (int64_t i = 0; !are_close && i < columns; i += 4) {                                   \
            keep_moving(n, 2 * (band));                                                            \
            for (int64_t k = 0; k < rows; k += 4)                                                  \
                MOVE_SQUARE(T, MOVE, is_in, STAGED_AT(T, first, down, step, k, i), down, step,     \
                            staged + k * pitch + i, pitch)                                         \
        }                                                                                          \
                                                                                                   \
        for (int64_t k = rows; k < (band); k++)                                                    \
            EACH (i, columns) MOVE(STAGED_AT(T, first, down, step, k, i), staged + k * pitch + i); \
        for (int64_t i = columns; i < (width); i++)                                                \
            EACH (k, band) MOVE(STAGED_AT(T, first, down, step, k, i), staged + k * pitch + i);    \
    }

#define STAGE_IN(T, staged, first, down, step, band, width)                                        \
    STAGE(T, MOVE_IN, true, staged, first, down, step, band, width)
#define STAGE_OUT(T, staged, first, down, step, band, width)                                       \
    STAGE(T, MOVE_OUT, false, staged, first, down, step, band, width)

// Where each column goes on in the next layer, the whole stack is staged at once: before its first
// box or after its last. `first` is where the box at hand starts.
#define LAYER_AT_HAND (n->corner[form_of(n).stack_axis] - n->first_layer)
#define STAGED_LAYER(T) ((T *)n->traffic->collected + LAYER_AT_HAND * height * STAGED_PITCH(width))

#define STAGE_STACK_IN(T, first, step)                                                             \
    if (LAYER_AT_HAND == 0)                                                                        \
    STAGE_IN(T, ((T *)n->traffic->collected), first, (int64_t)sizeof(T), step, n->layers *height,  \
             width)

#define STAGE_STACK_OUT(T, first, step)                                                            \
    if (LAYER_AT_HAND == n->layers - 1)                                                            \
    STAGE_OUT(T, ((T *)n->traffic->collected),                                                     \
              first - LAYER_AT_HAND * height * (int64_t)sizeof(T), (int64_t)sizeof(T), step,       \
              n->layers * height, width)
