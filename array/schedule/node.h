// The graph behind arrays. A node stands for one immutable, C-contiguous value: a buffer, a scalar,
// or an operation on views of other nodes that has not run yet.
//
// One lock guards the counts, links and marks of all nodes, and a node's change from an operation
// to a buffer. Functions here take it themselves unless their name ends in _locked.
#ifndef LANEWISE_ARRAY_SCHEDULE_NODE_H
#define LANEWISE_ARRAY_SCHEDULE_NODE_H

#include "array/schedule/faults.h"
#include "kernels/ir/pass.h"

#include <sys/queue.h>

typedef struct node node;

typedef enum node_kind {
    NODE_BUFFER,
    NODE_SCALAR,
    NODE_INDEX, // Each element is its own number.
    NODE_MAP,
    NODE_ZIP,
    NODE_CHECK,  // Of the elements, and whether each is right.
    NODE_GATHER, // Of the places, and the rows.
    NODE_REDUCE,
    NODE_SCAN,
} node_kind;

typedef struct operation {
    node_kind kind;
    lw_dtype dtype;
    lw_device *device; // Carries the stream on which it runs. NULL for a scalar.
    callee calls;
    axis_set folded; // Of the inputs' shape.
    bool exclusive, reverse;
    fault_reason reason; // Of a check,
    const char *call;    // and the public call that asked for it.
} operation;

// Elements of a node; a field of them, if `dtype` is not the node's.
typedef struct view {
    node *node;
    lw_dtype dtype;
    bool has_rows; // Each element starts a `row`, which is read or written at computed places.
    reach row;
    layout layout;
} view;

// A view that an operation has captured, in no more room than its axes take: see layout_of_input.
// A scan's second input, if any, is its carry.
typedef struct input {
    node *node;
    lw_dtype dtype;
    bool has_rows;
    reach row;
    int64_t offset;
    int64_t *strides;

    node *reader;
    LIST_ENTRY(input) link;
} input;

// What other code has to do with a node's buffer: see fixed.h.
typedef struct outside_use {
    int64_t holds; // Imports, exports and mappings.
    bool is_frozen, is_shared, was_fixed;

    bool is_watched; // It is among those that may have readers.
    LIST_ENTRY(node) link;
} outside_use;

struct node {
    operation is;
    int64_t bytes;
    lw_buffer *buffer;
    faults faults;        // Of the buffer. They change only as its elements do.
    bool has_plain_bools; // The buffer's bools are known to be 0 or 1.
    const void *scalar;

    outside_use outside;
    bool is_draft;      // A write is filling it, and no array has it yet.
    bool reads_foreign; // It must run before the call that made it returns.
    bool may_fault;     // While it is pending: it checks an index, or comes from one that did.

    int64_t references;
    LIST_HEAD(, input) readers;
    int32_t pins; // See is_pinned_locked.
    uint32_t pinned_in;
    node *next_dead;

    int32_t weight;       // No less than the work of fusing it: see MAX_PASS_WEIGHT.
    int64_t source_bytes; // The largest buffer that it is computed from.

    // A small result is a reduce, or is far smaller than a buffer that it keeps alive. It is listed
    // while it is pending, with the bytes that its device had allocated at its call.
    TAILQ_ENTRY(node) pending;
    bool is_listed;
    uint64_t allocated_before;

    // Marks, each a serial number: the last search that met the node, the first evaluation that
    // fused it, and the explanation that takes it for a buffer.
    uint64_t met_in, fused_in, explained_in;

    int32_t ndim; // All inputs have one shape.
    int64_t *shape;
    int32_t input_count;
    input inputs[]; // The shape and the strides follow.
};

static inline void layout_of_input(const input *in, layout *out) {
    out->ndim = in->reader->ndim;
    out->offset = in->offset;
    for (int32_t axis = 0; axis < out->ndim; axis++) {
        out->shape[axis] = in->reader->shape[axis];
        out->strides[axis] = in->strides[axis];
    }
}

void graph_lock(void);
void graph_unlock(void);

// A number that no mark has had.
uint64_t next_serial(void);

node *node_of_buffer(lw_device *device, lw_dtype dtype, lw_buffer *buffer);
node *node_of_scalar(lw_dtype dtype, const void *element);

// Its weight is that of its inputs together, in which a part that they share counts twice.
node *node_of_operation(const operation *is, int64_t bytes, int32_t count, const view *inputs,
                        bool *fits_a_pass);

node *node_retain(node *n);
node *node_retain_locked(node *n);
void node_release(node *n);
LW_DEFINE_AUTO(node)

// Releases under the lock only gather the nodes that have died, in a list that starts as NULL.
// Those are freed after it, since releasing a buffer or a device may wait.
void node_release_locked(node *n, node **dead);
void free_dead_nodes(node *dead);

// Retains a buffer for a pass that will read it, and keeps writes away until that is launched. The
// list of readers does not do so, since another thread may store them meanwhile.
node *node_pin_locked(node *n);
void node_unpin_locked(node *n, node **dead);

// Pins from before a fork do not count in the child, which lacks the threads that had them.
bool is_pinned_locked(const node *n);

// Notes that other code may reach the node's memory, or write it through another node.
void node_fix_locked(node *n);

// A node that has ever been fixed, overlaps `written` and has readers or pins, or NULL.
node *find_read_overlap_locked(const node *written);

static inline bool is_pending_locked(const node *n) {
    return n->is.kind != NODE_BUFFER && n->is.kind != NODE_SCALAR;
}

static inline bool may_fault_locked(const node *n) {
    return is_pending_locked(n) ? n->may_fault : n->faults.count > 0;
}

// False for a new operation that has yet to be lightened, and no search may offer it.
static inline bool fits_a_pass_locked(const node *n) {
    return n->weight <= MAX_PASS_WEIGHT;
}

// The node's buffer, or NULL while it has none.
lw_buffer *node_buffer(node *n);

// Turns an operation into the buffer that holds its result, unless another thread has done so.
void node_store(node *n, lw_buffer *buffer, const faults *raised);

// The small result that has been pending longest on `device`, if at least `age` bytes have been
// allocated there since its call. It is retained, and not offered again.
node *take_small_result(const lw_device *device, uint64_t age);

#endif
