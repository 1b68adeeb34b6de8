#include "array/schedule/facts.h"

#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// Many short rows are reduced one element after the other, which lets the reduce fuse as a map
// does. That reads memory badly, so it is for elements that are computed from far fewer or a whole
// row at a time, or for a few very short rows.
enum { FEWEST_UNROLLED_ROWS = 256, LONGEST_UNROLLED_ROW = 16, SHORT_ROW = 4, FEW_ROWS = 1 << 16 };
enum { MOST_UNROLLED_WEIGHT = 256 };

void settle_facts(node *n) {
    n->facts = (facts){.is_settled = true, .source_bytes = n->bytes};
}

static bool is_any_fold(const node *n) {
    return n->is.kind == NODE_REDUCE || n->is.kind == NODE_SCAN;
}

// The strides of the largest source behind an input that is reordered. False if there are none.
__attribute__((noinline)) static bool look_through(const input *in, int64_t *distances) {
    const node *source = in->node;
    int64_t size = dtype_of(source->is.dtype)->size;

    layout elements, base = {source->ndim}, seen;
    layout_of_input(in, &elements);
    elements.offset /= size;
    for (int32_t axis = 0; axis < elements.ndim; axis++) {
        if (elements.strides[axis] % size != 0) return false;
        elements.strides[axis] /= size;
    }

    memcpy(base.shape, source->shape, (size_t)base.ndim * sizeof *base.shape);
    memcpy(base.strides, distances_of(source), (size_t)base.ndim * sizeof *base.strides);
    if (!layout_compose(&elements, &base, &seen)) return false;

    memcpy(distances, seen.strides, (size_t)seen.ndim * sizeof *distances);
    return true;
}

// Takes the strides of the input that spans the most memory.
__attribute__((noinline)) static void find_distances(node *n) {
    int64_t *distances = distances_of(n);
    int64_t widest_span = 0;
    for (int32_t axis = 0; axis < n->ndim; axis++) distances[axis] = 0;

    for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
        if (!in->node) continue;

        int64_t behind[LW_MAX_DIMS];
        const int64_t *strides =
            in->node->facts.is_reordered && look_through(in, behind) ? behind : in->strides;

        int64_t span = 0;
        for (int32_t axis = 0; axis < n->ndim; axis++)
            span += llabs(strides[axis]) * (n->shape[axis] - 1);
        if (span > in->node->facts.source_bytes) span = in->node->facts.source_bytes;
        if (span <= widest_span) continue;

        widest_span = span;
        for (int32_t axis = 0; axis < n->ndim; axis++) distances[axis] = llabs(strides[axis]);
    }
}

// An axis along which the source is broadcast counts as the farthest.
static bool has_other_order(const node *n) {
    uint64_t before = UINT64_MAX;
    for (int32_t axis = 0; axis < n->ndim; axis++) {
        if (n->shape[axis] == 1) continue;

        uint64_t own = (uint64_t)distances_of(n)[axis] - 1;
        if (own > before) return true;
        before = own;
    }
    return false;
}

// Only the order of the distances matters to a fold, and folds with equal ones can share a pass.
__attribute__((noinline)) static void rank_distances(node *n) {
    int64_t *distances = distances_of(n);
    int64_t ranks[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < n->ndim; axis++) {
        ranks[axis] = 0;
        for (int32_t other = 0; other < n->ndim && distances[axis] > 0; other++)
            ranks[axis] +=
                n->shape[other] > 1 && distances[other] > 0 && distances[other] <= distances[axis];
    }
    memcpy(distances, ranks, (size_t)n->ndim * sizeof *ranks);
}

static bool should_unroll(const node *n) {
    int64_t length = 1;
    for (int32_t axis = 0; axis < n->ndim; axis++)
        if (has_axis(n->is.folded, axis)) length *= n->shape[axis];

    bool is_expanded = n->facts.source_bytes / length <
                           n->bytes / dtype_of(n->is.dtype)->size * n->facts.widest / 2 ||
                       n->facts.source_bytes == 0;
    int64_t rows = n->bytes / dtype_of(n->is.dtype)->size;
    bool reads_little = is_expanded || n->facts.is_from_packed_rows;
    int64_t longest = reads_little ? LONGEST_UNROLLED_ROW : rows <= FEW_ROWS ? SHORT_ROW : 0;
    return rows >= FEWEST_UNROLLED_ROWS && length <= longest &&
           length * n->facts.weight <= MOST_UNROLLED_WEIGHT;
}

void derive_facts_locked(node *n) {
    facts *own = &n->facts;
    const node *first = NULL;
    bool is_join = n->is.kind == NODE_JOIN;
    own->weight = 1;
    for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
        if (!in->node) continue;

        const facts *source = &in->node->facts;
        bool is_loaded = source->is_settled || (in->has_rows && !is_join) ||
                         (in->node->is.folded && !in->node->is_unrolled);
        int32_t widest = is_loaded ? dtype_of(in->dtype)->size : source->widest;
        int32_t least = least_widest(dtype_of(in->dtype)->size);
        if (widest < least) widest = least;
        if (widest > own->widest) own->widest = (int16_t)widest;
        if (source->source_bytes > 0 && !(n->is.kind == NODE_SCAN && in > n->inputs)) {
            own->has_several_sources |=
                (first && first != in->node) || (!is_loaded && source->has_several_sources);
            first = in->node;
        }
        if (!is_loaded) own->weight += source->weight;
        if (!is_loaded) own->is_from_packed_rows |= source->is_from_packed_rows;
        if (is_join)
            own->source_bytes += source->source_bytes < n->bytes ? source->source_bytes : n->bytes;
        else if (source->source_bytes > own->source_bytes)
            own->source_bytes = source->source_bytes;
    }

    if (own->weight > MOST_UNROLLED_WEIGHT) own->weight = MOST_UNROLLED_WEIGHT;

    if (is_any_fold(n)) {
        find_distances(n);
        rank_distances(n);
        n->is_unrolled = n->is.kind == NODE_REDUCE && should_unroll(n);
    } else if (n->is.folded) {
        n->is_unrolled = own->is_from_packed_rows = true;
    } else if (n->ndim > 1 && !is_join) {
        find_distances(n);
        own->is_reordered = has_other_order(n);
    }
}

int32_t widest_of_order(const node *n) {
    if (!is_any_fold(n) || n->is_unrolled || n->is.calls.op->is_exact) return 0;

    return n->facts.widest ? n->facts.widest : dtype_of(n->is.dtype)->size;
}
