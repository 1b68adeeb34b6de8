// Rewrites a fold over rows of several chunks into ordinary passes that need not wait for each
// other. The middle one is smaller by the length of a chunk, and may be split in its turn, which
// keeps the rounding error logarithmic.
//
//     reduces   the totals of each chunk; their totals, and what follows from them
//     a scan    the total of each chunk; the exclusive scan of those; the scan, from these carries
#ifndef LANEWISE_KERNELS_IR_SPLIT_H
#define LANEWISE_KERNELS_IR_SPLIT_H

#include "kernels/ir/schedule.h"

typedef struct split {
    pass *chunks;   // Runs with the plan of the whole.
    pass *partials; // Is to be planned anew.
    pass *rescan;   // Runs with the plan of the whole. NULL for reduces.
} split;

// Adds the scratch memory to `slots`.
lw_status split_pass(const pass *whole, const schedule *when, int64_t chunks, slot_list *slots,
                     split *out);

void split_free(split *parts);

#endif
