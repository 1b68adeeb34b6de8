// What a plan has assumed of the offsets, which its key leaves out. The plan serves again for any
// offsets of which the same is true.
#ifndef LANEWISE_ARRAY_PLAN_GUARDS_H
#define LANEWISE_ARRAY_PLAN_GUARDS_H

#include "array/plan/overlap.h"

typedef struct guard {
    int32_t first, second; // Two uses.
    int64_t difference;    // Of their offsets, when the plan was made.
    int32_t test;          // What decides if that has changed, or -1 if it must not.
} guard;

typedef struct alignment_guard {
    int32_t use, remainder;
} alignment_guard;

typedef struct guards {
    const int64_t *offsets; // Of the uses, while the plan is being made.
    bool failed;            // For a lack of memory.

    VECTOR(guard) pairs;
    VECTOR(overlap_test) tests;
    VECTOR(alignment_guard) alignments;
} guards;

// Each says whether it is so for two regions of one buffer, and if so notes that it must stay so.
// The regions of the second have one shape.
bool assume_disjoint(guards *assumed, const region *a, const region *b);
bool assume_same(guards *assumed, const region *a, const region *b);

// Notes that the offset of a use must stay as it is, modulo WIDEST_ACCESS.
void assume_alignment(guards *assumed, int32_t use);

bool guards_hold(const guards *assumed, const int64_t *offsets);

void guards_free(guards *assumed);

#endif
