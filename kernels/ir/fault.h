// Faults: bad indices that a kernel has met, which only a later read can report.
#ifndef LANEWISE_KERNELS_IR_FAULT_H
#define LANEWISE_KERNELS_IR_FAULT_H

#include <lanewise/buffer.h>

typedef enum fault_reason {
    FAULT_INDEX,     // An index is out of range.
    FAULT_OFFSETS,   // Offsets are not in order, or lie beyond the axis.
    FAULT_NEGATIVE,  // A count or a bin is negative.
    FAULT_EDGES,     // The edges of bins are not in order.
    FAULT_WEIGHTS,   // A weight is negative or not finite, or a frequency is a fraction.
    FAULT_NO_WEIGHT, // Too few weights are positive.
    FAULT_QUANTILE,  // A quantile is not from 0 to 1.
    FAULT_ALL_NAN,   // A row has only NaNs, which are left out.
    FAULT_REASON_COUNT,
} fault_reason;

enum { MAX_FLAG_WORDS = 64 };

// Words of 64 bits on the device. A kernel raises one by writing `stamp` plus its reason. No two
// flags have had stamps near each other, so their memory needs no clearing.
typedef struct fault_flag {
    lw_buffer *buffer;
    uint64_t stamp;
} fault_flag;

#endif
