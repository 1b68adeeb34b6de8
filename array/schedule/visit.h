// The walk of fuse.h, below its targets. It runs under the graph's lock. Each visit gives the value
// of a view in the pass, or names a cut and is false.
//
// Layouts here are over the axes of the pass, which a reduce may add to. They do not move along
// axes that they lack. Those called `elements` count a node's elements; the others count bytes.
#ifndef LANEWISE_ARRAY_SCHEDULE_VISIT_H
#define LANEWISE_ARRAY_SCHEDULE_VISIT_H

#include "array/schedule/fuse.h"
#include "core/types/dtype.h"

#include <string.h>

// For a step whose locals must not stay on the stack while the walk goes deeper.
#define OWN_FRAME __attribute__((noinline))

bool visit_view(fusion *f, node *n, lw_dtype dtype, const layout *seen, value *out);

// `out` has room for a value of each input.
bool visit_inputs(fusion *f, node *n, layout *elements, value *out);

bool visit_reduce(fusion *f, node *n, layout *elements, value *out);
bool visit_scan(fusion *f, node *n, layout *elements, value *out);

// Has the pass store a node's elements in a buffer of their own.
void add_output(fusion *f, node *n, const layout *elements, value result);

static inline bool cut(fusion *f, node *n) {
    f->cut = node_retain_locked(n);
    return false;
}

static inline bool is_stored(const fusion *f, const node *n) {
    return n->buffer || n->explained_in == f->serial;
}

static inline int64_t stride_along(const layout *in, int32_t axis) {
    return axis < in->ndim ? in->strides[axis] : 0;
}

static inline void cover_pass(const fusion *f, layout *in) {
    for (int32_t axis = 0; axis < f->pass->ndim; axis++) {
        in->shape[axis] = f->pass->shape[axis];
        in->strides[axis] = stride_along(in, axis);
    }
    in->ndim = f->pass->ndim;
}

static inline bool look_through(const fusion *f, layout *elements, const layout *base,
                                layout *out) {
    cover_pass(f, elements);
    return layout_compose(elements, base, out);
}

static inline void in_bytes(const layout *elements, const node *n, layout *out) {
    int64_t size = dtype_of(n->is.dtype)->size;

    layout_copy(elements, out);
    out->offset *= size;
    for (int32_t axis = 0; axis < out->ndim; axis++) out->strides[axis] *= size;
}

static inline bool has_shape(const layout *in, int32_t ndim, const int64_t *shape) {
    return in->ndim == ndim && memcmp(in->shape, shape, (size_t)ndim * sizeof *shape) == 0;
}

static inline operand rows_of(const node *n, lw_dtype dtype, const layout *starts, reach row) {
    operand made;
    describe_operand(n->buffer, dtype, starts, &made);
    made.row = row;
    return made;
}

// An operand is for a visit or for an output, in the parts of a split pass too. This leaves room
// for two more outputs: a kept total, and that of the target at hand.
static inline bool has_room(const fusion *f, int32_t weight) {
    return weight <= MAX_PASS_WEIGHT && weight + f->output_count + 2 <= MAX_OPERANDS;
}

#endif
