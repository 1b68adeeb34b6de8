// What every kernel of a select is told. The host and the device both compile this file, and every
// member has the same size and offset on both. Follows arguments.h.
#ifndef LANEWISE_KERNELS_SORT_DEVICE_SELECT_ARGUMENTS_H
#define LANEWISE_KERNELS_SORT_DEVICE_SELECT_ARGUMENTS_H

// A kernel's buffers, in the order of its parameters. A search is that for one rank in one row.
enum {
    ALL_KEYS,
    RANKS, // One for each search.
    CHOSEN_KEYS,
    CHOSEN_PLACES,
    CUTS,   // One for each search.
    COUNTS, // A line with a uint32_t for each digit, for each block of each search.
    SELECT_BUFFERS
};

// Where a row is cut: at the key of this order that has `ties` equal ones before it. During a
// search, the order has only the digits that are known, and all keys with those count as equal.
typedef struct {
    uint64_t order, ties;
} row_cut;

typedef struct {
    uint64_t starts[SELECT_BUFFERS]; // In bytes.
    uint64_t rows, length, width, rank;
    uint64_t flip; // The bits to invert, so that keys order as unsigned numbers.

    uint32_t searches;     // In each row.
    uint32_t blocks;       // The groups that share a long row,
    uint32_t block_length; // and the keys of each but the last.

    uint8_t shift; // Of the digit that this launch looks at.
    uint8_t has_ranks, keeps_rest;
    uint8_t writes_keys, writes_places;
    uint8_t unused[7];
} select_arguments;

#endif
