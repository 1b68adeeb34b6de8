// Whether two strided views of one buffer have a byte in common.
#ifndef LANEWISE_ARRAY_PLAN_OVERLAP_H
#define LANEWISE_ARRAY_PLAN_OVERLAP_H

#include "kernels/ir/pass.h"

typedef struct region {
    int32_t ndim;
    const int64_t *shape, *strides;
    reach row;
    int64_t offset;
    lw_dtype dtype;
    int32_t use; // The offset that it moves with.
} region;

enum { MAX_TERMS = 6 };

// Two regions overlap if `distance` is a sum of up to `most` of each stride, and up to `slack`.
typedef struct overlap_test {
    int64_t distance; // From the first byte of one to the last byte of the other.
    int64_t slack;
    int32_t term_count;
    struct {
        int64_t stride, most;
    } terms[MAX_TERMS]; // The shortest stride first.
} overlap_test;

void overlap_test_init(const region *a, const region *b, overlap_test *out);

// For the two regions after `b` has moved by `shift` bytes. True also where it is hard to tell.
bool may_overlap(const overlap_test *test, int64_t shift);

#endif
