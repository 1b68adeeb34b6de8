// The bodies of the functions of tier.h that work on a fold's slots, for generated kernels. Each
// takes the fold's type and operator, and the functions that get and put a slot. Follows staging.h.

// The part at `offset` of the element in `slot` of an `array`. The parts of all its `slots` lie
// side by side.
#define SLOT_PART(T, offset) (T *)((char *)array + slots * (offset)) + slot

#define SLOT_PARAMETERS void *array, int64_t slots, int64_t slot

#define DEFINE_GET_AND_PUT(T, number, home, slots)                                                 \
    LW_FUNCTION T get##number(const nest *n, int64_t slot) {                                       \
        return take##number(home_at(n, home), n->sizes->slots, slot);                              \
    }                                                                                              \
    LW_FUNCTION void put##number(const nest *n, int64_t slot, T element) {                         \
        place##number(home_at(n, home), n->sizes->slots, slot, element);                           \
    }

#define COPY_EACH(T, COMBINE, GET, PUT)                                                            \
    IN_VECTORS (i, count) PUT(n, to + i, GET(n, from + i));

#define COMBINE_INTO(T, COMBINE, GET, PUT)                                                         \
    IN_VECTORS (i, count) PUT(n, to + i, COMBINE(GET(n, earlier + i), GET(n, later + i)));

#define COMBINE_LAPS(T, COMBINE, GET, PUT)                                                         \
    NOT_UNROLLED for (int64_t at = lap; at < count; at += lap)                                     \
        combine_each(n, f, elements, elements + at, lap);

// For an operator that is brief enough to be written out five times.
#define COMBINE_LAPS_IN_FIVES(T, COMBINE, GET, PUT)                                                \
    {                                                                                              \
        int64_t at = lap;                                                                          \
        NOT_UNROLLED for (; at + 5 * lap <= count; at += 5 * lap) IN_VECTORS (i, lap) {            \
            T total = GET(n, elements + i);                                                        \
            _Pragma("GCC unroll 5") for (int k = 0; k < 5; k++) total =                            \
                COMBINE(total, GET(n, elements + at + k * lap + i));                               \
            PUT(n, elements + i, total);                                                           \
        }                                                                                          \
        NOT_UNROLLED for (; at < count; at += lap)                                                 \
            combine_each(n, f, elements, elements + at, lap);                                      \
    }

// Unless told otherwise, clang writes out a vectorised loop for each position of a piece, and takes
// seconds over it.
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

// gcc would vectorise across the runs, and take minutes over the shuffles of narrow fields.
#define SCAN_IN_TURN(T, COMBINE, GET, PUT)                                                         \
    for (const int64_t rows = rows_of(n); runs > 0; runs--, elements += length * rows) {           \
        if (form_of(n).fixed_rows == 1) {                                                          \
            keep_scan_moving(n, length);                                                           \
            NOT_IN_VECTORS();                                                                      \
            T total = GET(n, elements);                                                            \
            _Pragma("GCC unroll 16") for (int64_t i = 1; i < length; i++) {                        \
                total = COMBINE(total, GET(n, elements + i));                                      \
                PUT(n, elements + i, total);                                                       \
            }                                                                                      \
        } else {                                                                                   \
            NOT_UNROLLED for (int64_t k = 1, at = elements; k < length; k++, at += rows) {         \
                if (!form_of(n).fixed_rows) keep_scan_moving(n, rows);                             \
                IN_VECTORS (i, rows)                                                               \
                    PUT(n, at + rows + i, COMBINE(GET(n, at + i), GET(n, at + rows + i)));         \
            }                                                                                      \
            keep_scan_moving(n, form_of(n).fixed_rows ? length *rows : rows);                      \
        }                                                                                          \
    }

#define READ_SLOT(T, COMBINE, GET, PUT) *(T *)element = GET(n, slot);
#define WRITE_SLOT(T, COMBINE, GET, PUT) PUT(n, slot, *(const T *)element);

// Numbers of four bytes are scanned several pieces at a time, with each piece in a lane of the
// vectors. Those are loaded in quads, of which a wide one has two that lie four pieces apart, and
// stored in pairs. The running total of the pieces is added up meanwhile, as that is a long chain;
// its stores are volatile, or gcc would shuffle them into a vector.
#ifdef TRANSPOSE

#ifdef __AVX2__
#define LANES 8
#define GET_QUADS(at) __builtin_shufflevector((at)[0], (at)[PIECE_LENGTH], 0, 1, 2, 3, 4, 5, 6, 7)
#define PUT_QUADS(at, a, b)                                                                        \
    (*(lanes *)(at) = __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11),                     \
     *(lanes *)((at) + PIECE_LENGTH) = __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15))
#define SHUFFLE_QUADS(a, b, i, j, k, l)                                                            \
    __builtin_shufflevector(a, b, WIDE(i), WIDE(j), WIDE(k), WIDE(l), WIDE(i) + 4, WIDE(j) + 4,    \
                            WIDE(k) + 4, WIDE(l) + 4)
#define WIDE(index) ((index) + ((index)&4))
#else
#define LANES 4
#define GET_QUADS(at) *(at)
#define PUT_QUADS(at, a, b) ((at)[0] = (a), (at)[1] = (b))
#define SHUFFLE_QUADS __builtin_shufflevector
#endif

// gcc would unroll the loop first, and then not vectorise it.
#ifdef __clang__
#define EACH_LANE(i) WRITTEN_OUT for (int i = 0; i < LANES; i++)
#else
#define EACH_LANE(i) NOT_UNROLLED for (int i = 0; i < LANES; i++)
#endif

#define SCAN_WORDS(T, COMBINE)                                                                     \
    for (; done + LANES * PIECE_LENGTH <= length; done += LANES * PIECE_LENGTH, totals += LANES) { \
        typedef T four __attribute__((vector_size(16), aligned(4)));                               \
        typedef T lanes __attribute__((vector_size(4 * LANES), aligned(4)));                       \
        four *pieces = (four *)((T *)home_at(n, f.home) + elements + done);                        \
        union {                                                                                    \
            lanes all;                                                                             \
            T at[LANES];                                                                           \
        } q[4], held[4], total, next;                                                              \
                                                                                                   \
        keep_scan_moving(n, LANES *PIECE_LENGTH);                                                  \
        EACH_OF_FOUR (step) {                                                                      \
            EACH_OF_FOUR (k) q[k].all = GET_QUADS(pieces + 4 * k + step);                          \
            TRANSPOSE(lanes, SHUFFLE_QUADS, q[0].all, q[1].all, q[2].all, q[3].all)                \
            EACH_OF_FOUR (k) {                                                                     \
                next.all = q[k].all;                                                               \
                if (step + k > 0)                                                                  \
                    EACH_LANE (i) next.at[i] = COMBINE(total.at[i], next.at[i]);                   \
                q[k].all = total.all = next.all;                                                   \
            }                                                                                      \
            TRANSPOSE(lanes, SHUFFLE_QUADS, q[0].all, q[1].all, q[2].all, q[3].all)                \
            EACH_OF_FOUR (k) {                                                                     \
                if (step % 2) PUT_QUADS(pieces + 4 * k + step - 1, held[k].all, q[k].all);         \
                held[k].all = q[k].all;                                                            \
            }                                                                                      \
        }                                                                                          \
                                                                                                   \
        T *running = (T *)home_at(n, f.home) + totals;                                             \
        *(lanes *)running = total.all;                                                             \
        T sum = done ? COMBINE(running[-1], running[0]) : running[0];                              \
        running[0] = sum;                                                                          \
        WRITTEN_OUT for (int i = 1; i < LANES; i++) {                                              \
            ((volatile T *)running)[i] = sum = COMBINE(sum, running[i]);                           \
        }                                                                                          \
    }

#else
#define SCAN_WORDS(T, COMBINE) (void)0;
#endif
