// What every kernel of a sort is told. The host and the device both compile this file, and every
// member has the same size and offset on both.
#ifndef LANEWISE_KERNELS_SORT_DEVICE_ARGUMENTS_H
#define LANEWISE_KERNELS_SORT_DEVICE_ARGUMENTS_H

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

// A kernel's buffers, in the order of its parameters.
enum { KEYS_IN, KEYS_OUT, VALUES_IN, VALUES_OUT, TABLES, SORT_BUFFERS };

// TABLES is made of lines that have a place_t for each digit. In a chained sort the first lines
// hold the passes' tickets, and are also what a look-back reads in vain before the first tile.
enum { TICKET_LINES = 16 };

typedef struct {
    uint64_t starts[SORT_BUFFERS]; // In bytes.
    uint64_t rows, length;
    uint64_t flip; // The bits to invert, so that keys order as unsigned numbers.

    uint32_t blocks; // The groups that share a long row.
    uint32_t share;  // What each group takes: so many tiles of a long row, or so many short rows.
    uint32_t ahead;  // How many keys on lies the tile to prefetch.

    uint8_t first_bit, bit_count; // What this launch looks at.
    uint8_t pass;
    uint8_t is_last_pass;
    uint8_t writes_keys;
    uint8_t unused[7];
} sort_arguments;

#endif
