// A treap: in order by where spans start, and a heap by a hash of the nodes' addresses, which keeps
// it shallow in whatever order they come. A search skips each branch that ends too early.
#include "core/pool/span_tree.h"

#include "core/base/hash.h"

static bool is_below(const void *handle, uint64_t offset, const void *other,
                     uint64_t other_offset) {
    return handle != other ? (uintptr_t)handle < (uintptr_t)other : offset < other_offset;
}

// Nodes that start at the same offset are in the order of their own addresses.
static bool precedes(const span_node *a, const span_node *b) {
    span first = a->covers;
    span second = b->covers;
    if (first.handle == second.handle && first.first == second.first)
        return (uintptr_t)a < (uintptr_t)b;
    return is_below(first.handle, first.first, second.handle, second.first);
}

static uint64_t priority_of(const span_node *n) {
    return hash_bytes(&n, sizeof n);
}

static const span *further(const span *own, const span_node *branch) {
    const span *other = branch ? branch->furthest : own;
    return is_below(own->handle, own->end, other->handle, other->end) ? other : own;
}

static span_node *with_branches(span_node *n, span_node *before, span_node *after) {
    n->before = before;
    n->after = after;
    n->furthest = further(further(&n->covers, before), after);
    return n;
}

// All of `low` precedes all of `high`.
static span_node *join(span_node *low, span_node *high) {
    if (!low || !high) return low ? low : high;

    return priority_of(low) > priority_of(high)
               ? with_branches(low, low->before, join(low->after, high))
               : with_branches(high, join(low, high->before), high->after);
}

typedef struct halves {
    span_node *low, *high;
} halves;

// What precedes `at` and what follows it. It is in neither half.
static halves split(span_node *tree, const span_node *at) {
    if (!tree) return (halves){0};
    if (tree == at) return (halves){tree->before, tree->after};

    if (precedes(tree, at)) {
        halves rest = split(tree->after, at);
        return (halves){with_branches(tree, tree->before, rest.low), rest.high};
    }
    halves rest = split(tree->before, at);
    return (halves){rest.low, with_branches(tree, rest.high, tree->after)};
}

span_node *span_tree_add(span_node *tree, span_node *added) {
    halves around = split(tree, added);
    return join(join(around.low, with_branches(added, NULL, NULL)), around.high);
}

span_node *span_tree_remove(span_node *tree, const span_node *removed) {
    halves around = split(tree, removed);
    return join(around.low, around.high);
}

const span_node *span_tree_next(const span_node *tree, span wanted, const span_node *last) {
    if (!tree ||
        !is_below(wanted.handle, wanted.first, tree->furthest->handle, tree->furthest->end))
        return NULL;

    if (!last || precedes(last, tree)) {
        const span_node *found = span_tree_next(tree->before, wanted, last);
        if (found) return found;
        if (spans_overlap(tree->covers, wanted)) return tree;
    }

    bool goes_on = is_below(tree->covers.handle, tree->covers.first, wanted.handle, wanted.end);
    return goes_on ? span_tree_next(tree->after, wanted, last) : NULL;
}
