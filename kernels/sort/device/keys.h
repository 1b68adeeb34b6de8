// How keys order, and what else all kernels of a sort share. It follows these definitions:
//
//     key_bits, value_bits   unsigned types of the elements' sizes
//     key_word               key_bits, but of 32 bits at least
//     place_t                counts along a row, with two bits to spare
//     INFINITY_BITS          those of a float key; 0 for an integer
//     HAS_VALUES, INDICES    whether values move, and whether they are the keys' first places
//     LANES, WARPS, KEYS     a tile has KEYS keys for each lane of each warp
//
// Keys are only ever moved. Their order is worked out from their bits whenever it is needed.

// IN_REGISTERS is for a few turns, which a CPU unrolls too. It gains much from loading several keys
// before it stores to places that depend on them.
#if GPU
#define EACH(i, count) LW_UNROLL for (uint32_t i = 0; i < (count); i++)
#define IN_REGISTERS EACH
#else
#define EACH(i, count) for (uint32_t i = 0; i < (count); i++)
#ifdef __clang__
#define IN_REGISTERS(i, count) _Pragma("unroll") EACH (i, count)
#else
#define IN_REGISTERS(i, count) _Pragma("GCC unroll 8") EACH (i, count)
#endif
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))

#define GROUP_SIZE (LANES * WARPS)
#define TILE (GROUP_SIZE * KEYS)
#define THREAD (GROUP_SIZE > 1 ? lw_item_id() : 0)
#define LANE (THREAD % LANES)
#define WARP (THREAD / LANES)

// A group of one needs none, and PoCL's compiler aborts on some of them there.
#if GROUP_SIZE > 1
#define group_barrier() lw_barrier()
#else
#define group_barrier() ((void)0)
#endif

// Deals the numbers below `count` out to the threads of the group, in the same way each time.
#define SHARE_OUT(i, count) for (uint32_t i = THREAD; i < (count); i += GROUP_SIZE)

// clang-format off
#define PARAMETERS(ONE, AND)                                                                       \
    ONE(0, LW_GLOBAL char *, KEYS_IN_data) AND()                                                   \
    ONE(1, LW_GLOBAL char *, KEYS_OUT_data) AND()                                                  \
    ONE(2, LW_GLOBAL char *, VALUES_IN_data) AND()                                                 \
    ONE(3, LW_GLOBAL char *, VALUES_OUT_data) AND()                                                \
    ONE(4, LW_GLOBAL char *, TABLES_data) AND()                                                    \
    ONE(5, const sort_arguments, given)
// clang-format on

// Within a kernel: one of its buffers, from element `first` on. Adding that in bytes keeps
// compilers from adding it again to every index.
#define BUFFER(type, which, first)                                                                 \
    ((LW_GLOBAL type *)(which##_data + (given.starts[which] + (first) * sizeof(type))))

#define SIGN_BIT ((key_word)1 << (8 * sizeof(key_bits) - 1))

// A number that orders as the key does, but for `flip`. Floats lie on either side of zero by their
// magnitude, which joins the two zeros and puts minus infinity at 0. Every NaN is all ones.
LW_FUNCTION key_word unflipped_order(key_word key) {
    if (!INFINITY_BITS) return key;

    key_word magnitude = key & (SIGN_BIT - 1);
    key_word order = key & SIGN_BIT ? INFINITY_BITS - magnitude : INFINITY_BITS + magnitude;
    return magnitude > INFINITY_BITS ? ~(key_word)0 : order;
}

// The bits of the order that a launch looks at.
typedef struct {
    uint32_t shift;
    key_word flip, mask;
} bit_field;

LW_FUNCTION bit_field field_of(const sort_arguments *given) {
    bit_field field = {given->first_bit, (key_word)given->flip >> given->first_bit,
                       ~(key_word)0 >> (8 * sizeof(key_word) - given->bit_count)};
    return field;
}

LW_FUNCTION key_word order_of(key_word key, bit_field field) {
    return (unflipped_order(key) >> field.shift ^ field.flip) & field.mask;
}

// For a field of one digit.
LW_FUNCTION uint32_t digit_of(key_word key, bit_field field) {
    return (uint32_t)order_of(key, field);
}

// A key with the greatest of all digits in every field.
LW_FUNCTION key_word last_key(const sort_arguments *given) {
    if (!INFINITY_BITS) return (key_bits)~given->flip;
    return given->flip ? SIGN_BIT | INFINITY_BITS : SIGN_BIT - 1;
}

LW_FUNCTION void count_one(LW_LOCAL uint32_t *counter) {
#if GPU
    lw_atomic_add(counter, 1U);
#else
    ++*counter;
#endif
}

// The part of a long row that one group takes.
typedef struct {
    uint32_t row, number;
    place_t first; // In the row.
    uint32_t count;
} block;

LW_FUNCTION block block_of(const sort_arguments *given, uint32_t group) {
    block own = {group / given->blocks, group % given->blocks, 0, given->share * TILE};
    own.first = (place_t)own.number * own.count;
    own.count = (uint32_t)MIN((place_t)own.count, (place_t)given->length - own.first);
    return own;
}

// A chained sort has a line of counts for each pass of each row. Any other has one for each block.
#define LINES_PER_GROUP (CHAINED ? (uint32_t)sizeof(key_bits) : 1)

LW_FUNCTION LW_GLOBAL place_t *counts_line(LW_GLOBAL place_t *tables, uint64_t line) {
    return tables + ((CHAINED ? TICKET_LINES : 0) + line) * DIGITS;
}
