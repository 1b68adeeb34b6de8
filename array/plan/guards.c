#include "array/plan/guards.h"

#include <stdlib.h>
#include <string.h>

static void add_pair(guards *assumed, const region *a, const region *b, int32_t test) {
    int64_t difference = assumed->offsets[b->use] - assumed->offsets[a->use];
    assumed->failed |=
        vector_push(&assumed->pairs, (guard){a->use, b->use, difference, test}) != LW_OK;
}

bool assume_disjoint(guards *assumed, const region *a, const region *b) {
    overlap_test test;
    overlap_test_init(a, b, &test);
    if (may_overlap(&test, 0)) return false;

    add_pair(assumed, a, b, assumed->tests.count);
    assumed->failed |= vector_push(&assumed->tests, test) != LW_OK;
    return true;
}

bool assume_same(guards *assumed, const region *a, const region *b) {
    if (a->offset != b->offset || a->dtype != b->dtype || a->row.step != b->row.step ||
        a->row.length != b->row.length ||
        memcmp(a->strides, b->strides, (size_t)a->ndim * sizeof *a->strides) != 0)
        return false;

    if (a->use != b->use) add_pair(assumed, a, b, -1);
    return true;
}

static int32_t remainder_of(int64_t offset) {
    return (int32_t)(offset & (WIDEST_ACCESS - 1));
}

void assume_alignment(guards *assumed, int32_t use) {
    alignment_guard added = {use, remainder_of(assumed->offsets[use])};
    assumed->failed |= vector_push(&assumed->alignments, added) != LW_OK;
}

bool guards_hold(const guards *assumed, const int64_t *offsets) {
    VECTOR_EACH (each, &assumed->alignments)
        if (remainder_of(offsets[each->use]) != each->remainder) return false;

    VECTOR_EACH (each, &assumed->pairs) {
        int64_t shift = offsets[each->second] - offsets[each->first] - each->difference;
        if (shift != 0 && (each->test < 0 || may_overlap(&assumed->tests.at[each->test], shift)))
            return false;
    }
    return true;
}

void guards_free(guards *assumed) {
    free(assumed->pairs.at);
    free(assumed->tests.at);
    free(assumed->alignments.at);
}
