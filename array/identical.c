// Tells from the graph alone that two arrays have the same elements.
#include "array/array.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <string.h>

enum { MOST_COMPARED_NODES = 32 };

typedef struct comparison {
    int32_t budget;
    uint64_t recording; // Its number, or 0.
} comparison;

// What has made the arguments of a recording says nothing about those of a replay.
static bool is_repeated(const node *n, const comparison *search) {
    return !search->recording || n->taped_in == search->recording;
}

static bool is_plain_copy(const node *n) {
    if (n->is.kind != NODE_MAP || n->is.calls.function != builtin_function(BUILTIN_copy))
        return false;

    const input *in = n->inputs;
    if (!in->node || in->dtype != n->is.dtype || in->node->is.dtype != n->is.dtype ||
        in->node->bytes != n->bytes)
        return false;

    layout seen;
    layout_of_input(in, &seen);
    return layout_is_contiguous(&seen, dtype_of(in->dtype)->size);
}

static bool are_same_operations(const node *a, const node *b) {
    return a->is.kind == b->is.kind && (a->is.kind == NODE_MAP || a->is.kind == NODE_INDEX) &&
           a->is.calls.function == b->is.calls.function && a->is.dtype == b->is.dtype &&
           a->bytes == b->bytes && a->ndim == b->ndim &&
           memcmp(a->shape, b->shape, (size_t)a->ndim * sizeof *a->shape) == 0;
}

static bool are_same_nodes(const node *a, const node *b, comparison *search);

static bool are_same_inputs(const input *a, const input *b, comparison *search) {
    if (a->dtype != b->dtype || !a->scalar != !b->scalar || a->has_rows || b->has_rows)
        return false;
    if (a->scalar) return memcmp(a->scalar, b->scalar, (size_t)dtype_of(a->dtype)->size) == 0;

    return a->offset == b->offset &&
           memcmp(a->strides, b->strides, (size_t)a->reader->ndim * sizeof *a->strides) == 0 &&
           are_same_nodes(a->node, b->node, search);
}

static bool are_same_nodes(const node *a, const node *b, comparison *search) {
    while (is_plain_copy(a) && is_repeated(a, search)) a = a->inputs->node;
    while (is_plain_copy(b) && is_repeated(b, search)) b = b->inputs->node;
    if (a == b) return true;
    if (--search->budget < 0 || !is_repeated(a, search) || !is_repeated(b, search) ||
        !are_same_operations(a, b))
        return false;

    for (int32_t i = 0; i < a->input_count; i++)
        if (!are_same_inputs(&a->inputs[i], &b->inputs[i], search)) return false;
    return true;
}

static bool are_same_views(const layout *a, const layout *b) {
    if (a->ndim != b->ndim || a->offset != b->offset) return false;

    for (int32_t axis = 0; axis < a->ndim; axis++)
        if (a->shape[axis] != b->shape[axis] ||
            (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis]))
            return false;
    return true;
}

int32_t lw_array_identical(const lw_array *a, const lw_array *b) {
    ENTER();
    if (!a || !b) return fail_earlier(), -1;
    if (a->dtype != b->dtype || !are_same_views(&a->layout, &b->layout)) return 0;
    if (!a->device || !b->device) return a->storage == b->storage;

    comparison search = {MOST_COMPARED_NODES, recording_number()};
    graph_lock();
    bool are_same = are_same_nodes(a->storage->node, b->storage->node, &search);
    graph_unlock();
    return are_same;
}
