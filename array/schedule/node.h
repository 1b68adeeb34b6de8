// The graph behind arrays. A node stands for one immutable, C-contiguous value: a buffer, or a
// pending operation on views of other nodes. A write is such an operation too. It makes a new value
// from an older one, whose memory it takes over if nothing else needs that value.
//
// One lock guards the counts, links and marks of all nodes, the logs, and the node of each storage.
// It is never held while anything is planned, compiled or run. Functions here take it themselves
// unless their name ends in _locked.
#ifndef LANEWISE_ARRAY_SCHEDULE_NODE_H
#define LANEWISE_ARRAY_SCHEDULE_NODE_H

#include "array/faults/faults.h"
#include "array/plan/kinds.h"
#include "array/schedule/claim.h"
#include "array/schedule/graph_lock.h"
#include "kernels/ir/pass.h"

#include <sys/queue.h>

typedef struct node node;
typedef struct work_log work_log;

typedef struct operation {
    node_kind kind;
    lw_dtype dtype;
    lw_device *device; // Carries the stream on which it runs.
    callee calls;
    axis_set folded; // Of the inputs' shape.
    bool exclusive, reverse;
    fault_reason reason; // Of a check.
    int32_t axis;        // Of a join.
} operation;

// What an operation has captured: a view of a node, or a scalar.
typedef struct input {
    node *node;
    const void *scalar;
    lw_dtype dtype;
    bool has_rows;
    int64_t offset;
    int64_t *strides; // The reach of its rows follows, if it has any.

    node *reader;
    LIST_ENTRY(input) link;
} input;

// What the sequence of calls says of a value. It does not change when the value is stored unasked,
// so whatever shows in a result's bits is decided from this alone.
typedef struct facts {
    bool is_settled;   // It has been evaluated on request, written to, or was made as a buffer.
    bool is_reordered; // Its largest source lies in another order: see distances_of.
    bool has_several_sources;
    bool is_from_packed_rows; // It is computed from a zip of rows, which is not settled.
    int16_t widest;           // The largest element size among its sources.
    int32_t weight;       // Its operations since the settled values, with shared ones counted anew.
    int64_t source_bytes; // The largest of those values.
} facts;

// What one choice of a segment notes: see choose.h.
typedef struct node_mark {
    uint64_t serial;
    int64_t spent_bytes; // On results that are stored so that this value can be overwritten.
    int32_t uses;        // By the nodes that have been chosen.
    int32_t number;      // Of its entry.
    bool is_held, is_kept, is_wanted, has_new_reader, is_redone;
} node_mark;

// What other code has to do with a node's buffer: see fixed.h.
typedef struct outside_use {
    int64_t holds; // Imports, exports and mappings.
    bool is_frozen, is_shared, was_fixed;

    bool is_watched; // It is among those that may have readers.
    LIST_ENTRY(node) link;
} outside_use;

struct node {
    operation is;
    const char *call;  // The public call that recorded it.
    uint64_t taped_in; // The recording_number at that call.
    int64_t bytes;
    lw_buffer *buffer;
    facts facts;

    int64_t references;
    int32_t storages; // Those of the references that are a storage's.
    LIST_HEAD(, input) readers;

    bool has_plain_bools; // Its bools are known to be 0 or 1.
    bool reads_foreign;   // It must run before the call that made it returns.
    bool is_doubtful;     // While it is pending: it needs work that may not compile, or not end.
    bool may_fault;       // While it is pending: it checks an index, or comes from one that did.
    bool was_fused;       // An earlier evaluation has computed it without storing it.
    bool is_overwritten;  // A write has made a newer value from it,
    bool is_covered;      // of which no element is this one's.
    bool is_unrolled;     // These three are as in an entry.
    bool covers, is_fixed;
    bool is_listed;               // In its log.
    bool is_pinned, is_tolerated; // See pins.h.

    int32_t ndim; // All inputs have one shape.
    int32_t input_count;
    int64_t *shape;

    work_log *log;
    uint64_t position;   // In the log.
    uint64_t read_until; // It stays listed, for its readers, until the log is retired up to here.
    uint32_t thread;     // That recorded it.
    uint32_t token;      // See period.h.
    union {
        TAILQ_ENTRY(node) in_log;
        node *next_dead;
    };

    uint64_t searched_in;
    node_mark mark;
    outside_use outside;
    struct host_copy *on_host; // Some of the buffer's bytes, for `free`.

    // What follows is not cleared, but for the count of faults.
    faults faults; // Of the buffer.
    LIST_ENTRY(node) among_pinned;
    input inputs[]; // The shape, the distances, the strides and the scalars follow.
};

// What the views of one array share. It holds a scalar, or points at the node that is its value
// now.
typedef struct storage {
    references references;
    node *node;
    lw_dtype dtype;
    int64_t bytes;
    lw_device *home;    // The device of its first node. Handles on that stream need no reference,
    work_log *home_log; // since its log counts the storage.
    claim written_by;   // See begin_write.
    _Atomic uint64_t name; // By which tapes know it, or 0.
    _Alignas(8) char scalar[];
} storage;

// Elements of a storage. If `dtype` is not the storage's, see array/plan/parts.h.
typedef struct view {
    storage *storage;
    bool is_scalar;
    bool has_rows; // Each element starts a `row`, which is read or written at computed places.
    lw_dtype dtype;
    reach row;
    layout layout;
    uint64_t argument_of; // As in its array.
} view;

// The same in short, for a layout whose shape is known.
typedef struct source_view {
    storage *storage;
    const int64_t *strides; // NULL for a scalar.
    const reach *row;       // NULL if it has none.
    int64_t offset;
    lw_dtype dtype;
} source_view;

static inline source_view source_of(const view *seen) {
    return (source_view){seen->storage, seen->is_scalar ? NULL : seen->layout.strides,
                         seen->has_rows ? &seen->row : NULL, seen->layout.offset, seen->dtype};
}

// A number that no mark or search has had.
uint64_t next_serial_locked(void);

// A node with room for `tail_size` bytes, and the reference of one storage.
node *node_create(const operation *is, int64_t bytes, size_t tail_size);
node *node_of_buffer(lw_device *device, lw_dtype dtype, lw_buffer *buffer);

static inline node *node_retain_locked(node *n) {
    n->references++;
    return n;
}

node *node_retain(node *n);
void node_release(node *n);
LW_DEFINE_AUTO(node)

// Releases under the lock only gather the nodes that have died, in a list that starts as NULL.
// Those are freed after it, since releasing a buffer or a device may wait.
void node_release_locked(node *n, node **dead);
void free_dead_nodes(node *dead);

// The node that a storage has now, with a new reference.
node *node_of_storage(const storage *of);

// Drops the reference of a storage that is gone.
void node_leave_storage(node *n);

// The same for one that `home_log` has counted.
void node_leave_counted_storage(node *n, work_log *home_log);

// Makes `reader` one of the readers of `source`, which it retains.
void watch_locked(node *n); // See fixed.h.

static inline void link_input_locked(input *reader, node *source) {
    reader->node = node_retain_locked(source);
    LIST_INSERT_HEAD(&source->readers, reader, link);
    if (source->outside.was_fixed) watch_locked(source);
}

// Has all readers of `from` read `to`. The caller holds `from`.
void move_readers_locked(node *from, node *to);

// Turns an operation into the buffer that holds its result, unless that has been done.
void node_store_locked(node *n, lw_buffer *buffer, const faults *raised, node **dead);

// The buffer of a node, or NULL while it has none.
lw_buffer *node_buffer(node *n);

// A stored node's faults. The caller clears the copy.
void node_copy_faults(node *n, faults *out);

static inline bool is_pending_locked(const node *n) {
    return n->is.kind != NODE_BUFFER;
}

static inline bool may_fault_locked(const node *n) {
    return is_pending_locked(n) ? n->may_fault : n->faults.count > 0;
}

// For each axis of an operation's shape, the stride of its largest source.
static inline int64_t *distances_of(const node *n) {
    return n->shape + n->ndim;
}

static inline void layout_of_input(const input *in, layout *out) {
    out->ndim = in->reader->ndim;
    out->offset = in->offset;
    for (int32_t axis = 0; axis < out->ndim; axis++) {
        out->shape[axis] = in->reader->shape[axis];
        out->strides[axis] = in->strides[axis];
    }
}

#endif
