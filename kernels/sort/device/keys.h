// What all kernels of a sort share. It follows order.h, and these definitions:
//
//     value_bits             an unsigned type of the values' size
//     place_t                counts along a row, with two bits to spare
//     HAS_VALUES, INDICES    whether values move, and whether they are the keys' first places

// clang-format off
#define PARAMETERS(ONE, AND)                                                                       \
    ONE(0, LW_GLOBAL char *, KEYS_IN_data) AND()                                                   \
    ONE(1, LW_GLOBAL char *, KEYS_OUT_data) AND()                                                  \
    ONE(2, LW_GLOBAL char *, VALUES_IN_data) AND()                                                 \
    ONE(3, LW_GLOBAL char *, VALUES_OUT_data) AND()                                                \
    ONE(4, LW_GLOBAL char *, TABLES_data) AND()                                                    \
    ONE(5, const sort_arguments, given)
// clang-format on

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
