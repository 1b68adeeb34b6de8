// Combining arrays of one shape across the ranks, element by element and in the ranks' order.
//
// Each rank is dealt an even share of every rank's elements, and combines those on its own device.
// So each element is computed once, whatever the backends, and a rank's traffic is about twice its
// array.
#ifndef LANEWISE_DISTRIBUTED_COMBINE_H
#define LANEWISE_DISTRIBUTED_COMBINE_H

#include "collective.h"

typedef enum outcome {
    OWN_ROWS,      // This rank's share of the rows of the total.
    WHOLE_TOTAL,   // All of it.
    EARLIER_RANKS, // The total of the ranks that come before this one.
} outcome;

// With `is_reversed`, the higher ranks come first. Ranks that have not failed pass an x of one
// dtype and shape. A failure is noted, and then what this gives means nothing.
lw_array *combine(collective *call, lw_operator *op, lw_array *x, outcome wanted, bool is_reversed);

#endif
