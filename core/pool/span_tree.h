// Ranges of bytes, and a set of them in which those that overlap another are quick to find.
#ifndef LANEWISE_CORE_POOL_SPAN_TREE_H
#define LANEWISE_CORE_POOL_SPAN_TREE_H

#include <stdbool.h>
#include <stdint.h>

// The bytes from `first` up to `end` of one handle or, where that is NULL, of the address space.
typedef struct span {
    const void *handle;
    uint64_t first, end;
} span;

static inline bool spans_overlap(span a, span b) {
    return a.handle == b.handle && a.first < b.end && b.first < a.end && a.first < a.end &&
           b.first < b.end;
}

// A member, whose memory is its owner's. A tree is a pointer to one, or NULL while it is empty.
typedef struct span_node {
    span covers;
    void *owner;

    struct span_node *before, *after;
    const span *furthest; // Of this node and all below it, the span that ends last.
} span_node;

// Each gives the tree that results. An added node has only `covers` and `owner` set.
span_node *span_tree_add(span_node *tree, span_node *added);
span_node *span_tree_remove(span_node *tree, const span_node *removed);

// The member after `last`, or the first for NULL, that overlaps `wanted`. NULL if there is none.
const span_node *span_tree_next(const span_node *tree, span wanted, const span_node *last);

#endif
