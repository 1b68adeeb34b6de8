// Faults: bad indices and matrices that a kernel has met, which only a later read can report.
#ifndef LANEWISE_KERNELS_IR_FAULT_H
#define LANEWISE_KERNELS_IR_FAULT_H

#include <lanewise/buffer.h>

typedef enum fault_reason {
    FAULT_INDEX,     // An index is out of range.
    FAULT_OFFSETS,   // Offsets are not in order, or lie beyond the axis.
    FAULT_NEGATIVE,  // A count or a bin is negative.
    FAULT_EDGES,     // The edges of bins are not in order.
    FAULT_MATRIX,    // A matrix has a flaw, which the word's detail describes.
    FAULT_WEIGHTS,   // A weight is negative or not finite, or a frequency is a fraction.
    FAULT_NO_WEIGHT, // Too few weights are positive.
    FAULT_QUANTILE,  // A quantile is not from 0 to 1.
    FAULT_ALL_NAN,   // A row has only NaNs, which are left out.
    FAULT_REASON_COUNT,
} fault_reason;

// A detail is a flaw, plus FLAW_COUNT times the matrix's number in its batch. That counts from 1,
// and is 0 if there is no batch.
typedef enum flaw {
    FLAW_NONE,
    FLAW_NOT_FINITE,
    FLAW_SINGULAR,
    FLAW_INDEFINITE,
    FLAW_UNCONVERGED,
    FLAW_COUNT,
} flaw;

enum { MAX_FLAG_WORDS = 64 };
_Static_assert(FAULT_MATRIX == 4 && MAX_FLAG_WORDS == 64, "kernels/source/device/items.h says so");

// Words of 64 bits on the device. A kernel raises one by writing `stamp` plus its reason. No two
// flags have had stamps near each other, so their memory needs no clearing. Each word has a detail,
// MAX_FLAG_WORDS words further on, which means something only if it was raised for a matrix.
typedef struct fault_flag {
    lw_buffer *buffer;
    uint64_t stamp;
} fault_flag;

#endif
