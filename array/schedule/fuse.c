#include "array/schedule/fuse.h"

#include "array/schedule/visit.h"
#include "core/base/spares.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/types/dtype.h"

#include <string.h>

static spares spare_fusions = {sizeof(fusion)};

fusion *fusion_create(void) {
    fusion *f = spares_take(&spare_fusions);
    if (!f) return NULL;

    memset(f, 0, offsetof(fusion, outputs));
    f->serial = next_serial();
    f->pass = pass_create();
    if (f->pass) return f;

    spares_put(&spare_fusions, f);
    return NULL;
}

static void release_nodes(const fusion *f) {
    node *dead = NULL;

    graph_lock();
    for (int32_t i = 0; i < f->output_count; i++) node_release_locked(f->outputs[i].node, &dead);
    for (int32_t i = 0; i < f->loaded_count; i++) node_unpin_locked(f->loaded[i].node, &dead);
    node_release_locked(f->cut, &dead);
    node_release_locked(f->first_fold, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

void fusion_clear(fusion *f) {
    if (f->cut || f->output_count > 0) release_nodes(f);
    pass_clear(f->pass);

    f->output_count = f->loaded_count = 0;
    f->cut = f->first_fold = NULL;
}

void fusion_release(fusion *f) {
    if (!f) return;

    fusion_clear(f);
    pass_release(f->pass);
    spares_put(&spare_fusions, f);
}

// Counts the elements of a shape in C order, on its axes that have more than one and are not
// `folded`.
static void count_elements(int32_t ndim, const int64_t *shape, axis_set folded, layout *elements) {
    elements->ndim = 0;
    elements->offset = 0;
    for (int32_t axis = 0; axis < ndim; axis++)
        if (shape[axis] != 1 && !has_axis(folded, axis))
            elements->shape[elements->ndim++] = shape[axis];

    int64_t stride = 1;
    for (int32_t axis = elements->ndim - 1; axis >= 0; axis--) {
        elements->strides[axis] = stride;
        stride *= elements->shape[axis];
    }
}

static void result_elements(const target *wanted, layout *elements) {
    const node *n = wanted->source;
    const view *destination = wanted->destination;

    if (destination)
        count_elements(destination->layout.ndim, destination->layout.shape, 0, elements);
    else if (n->is.kind == NODE_INDEX)
        count_elements(1, &(int64_t){n->bytes / dtype_of(n->is.dtype)->size}, 0, elements);
    else
        count_elements(n->ndim, n->shape, n->is.kind == NODE_REDUCE ? n->is.folded : 0, elements);
}

static bool visit_root(fusion *f, node *n, const layout *elements, value *out) {
    layout seen;
    in_bytes(elements, n, &seen);
    f->root = n;
    return visit_view(f, n, n->is.dtype, &seen, out);
}

static bool add_write(fusion *f, target *wanted, const layout *elements, value result) {
    const view *destination = wanted->destination;
    value place = 0;
    if (wanted->places && !visit_root(f, wanted->places, elements, &place)) return false;

    layout where = layout_without(&destination->layout, layout_single_axes(&destination->layout));
    operand to = rows_of(destination->node, destination->dtype, &where, destination->row);
    to.in_place = !destination->node->is_draft;
    int32_t number = wanted->places ? pass_scatter(f->pass, &to, wanted->op, result, place)
                                    : pass_store(f->pass, &to, result);
    f->outputs[f->output_count++] = (output){node_retain_locked(destination->node), number, wanted};
    return true;
}

static int32_t weight_with(const fusion *f, const target *wanted) {
    return f->used_weight + wanted->source->weight + (wanted->places ? wanted->places->weight : 0);
}

static bool add_target(fusion *f, target *wanted, const layout *elements) {
    value result;
    f->weight = weight_with(f, wanted);
    f->scatters |= wanted->places != NULL;
    if (!visit_root(f, wanted->source, elements, &result)) return false;
    if (wanted->destination) return add_write(f, wanted, elements, result);

    add_output(f, wanted->source, elements, result);
    return true;
}

static bool is_left(const fusion *f, const target *wanted) {
    return wanted->destination ? !wanted->is_done : !is_stored(f, wanted->source);
}

bool must_wait(const target *first, const target *wanted) {
    for (const target *each = first; each < wanted && wanted->destination; each++)
        if (!each->is_done && each->destination &&
            buffers_overlap(each->destination->node->buffer, wanted->destination->node->buffer))
            return true;
    return false;
}

// A companion has the root's shape, or that of the elements which the root reduces.
static bool add_companion(fusion *f, target *wanted, const target *root) {
    if (!is_left(f, wanted) || must_wait(root, wanted) || !has_room(f, weight_with(f, wanted)) ||
        stream_of(wanted->source->is.device) != stream_of(root->source->is.device))
        return true;

    const pass *p = f->pass;
    layout elements;
    result_elements(wanted, &elements);
    bool is_like_root = has_shape(&elements, f->root_ndim, p->shape);
    bool covers_pass =
        has_shape(&elements, p->ndim, p->shape) && (is_like_root || f->rows_are_last);
    bool fits = covers_pass || (is_like_root && !wanted->places);
    return !fits || add_target(f, wanted, &elements);
}

static void fuse_locked(fusion *f, const request *wanted) {
    target *root = wanted->targets;
    if (!is_left(f, root)) return;

    layout elements;
    result_elements(root, &elements);
    f->pass->ndim = f->root_ndim = elements.ndim;
    memcpy(f->pass->shape, elements.shape, (size_t)elements.ndim * sizeof *elements.shape);
    f->used_weight = f->depth = f->visit_count = 0;
    f->rows_are_last = f->scatters = false;

    if (root->places && weight_with(f, root) > MAX_PASS_WEIGHT) {
        cut(f, root->source->weight > root->places->weight ? root->source : root->places);
        return;
    }

    bool goes_on = add_target(f, root, &elements);
    for (int32_t i = 1; goes_on && i < wanted->count && i <= MAX_PASS_WEIGHT; i++)
        goes_on = add_companion(f, root + i, root);
}

void fuse(fusion *f, const request *wanted) {
    graph_lock();
    fuse_locked(f, wanted);
    graph_unlock();
}
