#include "array/schedule/record.h"

#include "array/plan/parts.h"
#include "array/schedule/facts.h"
#include "array/schedule/fixed.h"
#include "array/schedule/flush.h"
#include "array/schedule/log.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/ir/truths.h"

#include <string.h>

// Making the node

static size_t padded_size(lw_dtype dtype) {
    return ((size_t)dtype_of(dtype)->size + 7) / 8 * 8;
}

// Returns what follows the part of the node's tail that it has filled.
static int64_t *capture(node *n, const source_view *seen, int64_t *room, input *out) {
    out->node = NULL;
    out->dtype = seen->dtype;
    out->has_rows = seen->row;
    out->reader = n;
    if (!seen->strides) {
        out->offset = 0;
        out->strides = NULL;
        out->scalar =
            memcpy(room, seen->storage->scalar + seen->offset, (size_t)dtype_of(seen->dtype)->size);
        return room + padded_size(seen->dtype) / sizeof *room;
    }

    out->scalar = NULL;
    out->offset = seen->offset;
    out->strides = room;
    for (int32_t axis = 0; axis < n->ndim; axis++)
        *room++ = n->shape[axis] > 1 ? seen->strides[axis] : 0;
    if (seen->row) {
        *room++ = seen->row->step;
        *room++ = seen->row->length;
    }
    return room;
}

static uint32_t token_of(const node *n, int32_t count) {
    const lw_function *function = callee_function(n->is.calls);
    uint64_t bits = (uint64_t)n->is.dtype << 10 | (uint64_t)n->ndim << 4 | n->is.kind;
    for (int32_t i = 0; i < count; i++) bits = bits * 3 + 1 + (n->inputs[i].scalar != NULL);

    bits = (bits ^ (function ? function->fingerprint : 0)) * UINT64_C(0x9e3779b97f4a7c15);
    return ((uint32_t)(bits >> 32) & ~(uint32_t)WRITE_TOKEN) | (n->is.kind == NODE_WRITE);
}

// Its inputs are yet to be linked.
static node *make_node(const operation *is, int64_t bytes, const layout *domain, int32_t count,
                       const source_view *inputs) {
    work_log *log = log_of(is->device);
    if (!log) return NULL;

    int32_t ndim = domain->ndim;
    size_t scalar_bytes = 0, numbers = (size_t)(2 + count) * (size_t)ndim;
    for (const source_view *each = inputs; each < inputs + count; each++) {
        if (!each->strides) scalar_bytes += padded_size(each->dtype);
        if (each->row) numbers += 2;
    }
    if (scalar_bytes > MAX_SCALAR_BYTES)
        return FAIL_NULL(
            LW_ERROR_ARGUMENT,
            "the scalars are too large for one call: put some on the device with lw_to_device");

    node *n = node_create(is, bytes,
                          (size_t)count * sizeof(input) + numbers * sizeof(int64_t) + scalar_bytes);
    if (!n) return NULL;

    n->log = log;
    n->ndim = ndim;
    n->input_count = count;
    n->shape = (int64_t *)(n->inputs + count);
    for (int32_t axis = 0; axis < ndim; axis++) n->shape[axis] = domain->shape[axis];

    int64_t *room = distances_of(n) + ndim;
#pragma GCC unroll 2
    for (int32_t i = 0; i < count; i++) room = capture(n, &inputs[i], room, &n->inputs[i]);
    n->token = token_of(n, count);
    n->is_doubtful = is_doubtful(is->calls) ||
                     (is->kind == NODE_REDUCE && layout_size(domain) > LONG_REDUCE_ELEMENTS);
    n->thread = (uint32_t)thread_number();
    return n;
}

// Linking it

// NOLINTBEGIN(clang-analyzer-core.*): it loses sight of input_count being the number of `inputs`.
static node *find_stranger_locked(const node *n, const source_view *inputs) {
    for (int32_t i = 0; i < n->input_count; i++) {
        node *source = inputs[i].storage->node;
        if (source && is_pending_locked(source) && source->log != n->log) return source;
    }
    return NULL;
}

// Takes the lock at a moment when no input is pending on another stream, and no other thread is
// writing the destination by a call of its own.
static lw_status lock_when_ready(const node *n, const source_view *inputs) {
    for (;;) {
        graph_lock();
        node *stranger = find_stranger_locked(n, inputs);
        if (!stranger && !(n->is.kind == NODE_WRITE &&
                           is_claimed_by_another(&inputs[WRITE_DESTINATION].storage->written_by)))
            return LW_OK;

        LW_AUTO(node) *held = stranger ? node_retain_locked(stranger) : NULL;
        graph_unlock();
        TRY(held ? evaluate_nodes(1, &held) : pause_for_claim());
    }
}

static void link_source_locked(node *n, input *in, node *source) {
    if (is_pending_locked(source) && !source->is_listed) recall_locked(source);
    link_input_locked(in, source);
    n->reads_foreign |= may_change_locked(source);
    n->is_doubtful |= source->is_doubtful && is_pending_locked(source);
    n->may_fault |= may_fault_locked(source) || (n->is.kind == NODE_MAP && in->has_rows);
}

static void link_inputs_locked(node *n, int32_t first, const source_view *inputs) {
    for (int32_t i = first; i < n->input_count; i++)
        if (inputs[i].strides) link_source_locked(n, &n->inputs[i], inputs[i].storage->node);
}
// NOLINTEND(clang-analyzer-core.*)

static node *record(const operation *is, int64_t bytes, const layout *domain, int32_t count,
                    const source_view *inputs, const char *call, bool counts_storage) {
    node *n = make_node(is, bytes, domain, count, inputs);
    if (!n) return NULL;

    if ((is_due(n->log) && flush_if_due(n->log) != LW_OK) || lock_when_ready(n, inputs) != LW_OK) {
        node_release(n);
        return NULL;
    }

    n->call = call;
    n->may_fault = is->kind == NODE_CHECK;
    n->has_plain_bools = true;
    link_inputs_locked(n, 0, inputs);
    derive_facts_locked(n);
    log_append_locked(n);
    if (counts_storage) count_storage_locked(n->log);
    graph_unlock();
    return n;
}

// Most operations have two inputs, whose loops are worth unrolling.
__attribute__((flatten)) node *record_operation(const operation *is, int64_t bytes,
                                                const layout *domain, int32_t count,
                                                const source_view *inputs, const char *call) {
    return count == 2 ? record(is, bytes, domain, 2, inputs, call, true)
                      : record(is, bytes, domain, count, inputs, call, true);
}

__attribute__((flatten)) node *record_on_views(const operation *is, int64_t bytes, int32_t count,
                                               const view *inputs, const char *call) {
    static const layout no_axes = {0};
    source_view sources[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) sources[i] = source_of(&inputs[i]);
    return record(is, bytes, count ? &inputs->layout : &no_axes, count, sources, call, false);
}

// Writes

static bool has_same_destination(const node *a, const node *b) {
    const input *first = &a->inputs[WRITE_DESTINATION], *second = &b->inputs[WRITE_DESTINATION];
    size_t size = (size_t)a->ndim * sizeof(int64_t);
    return a->ndim == b->ndim && !first->has_rows && !second->has_rows &&
           first->dtype == second->dtype && first->offset == second->offset &&
           memcmp(a->shape, b->shape, size) == 0 &&
           memcmp(first->strides, second->strides, size) == 0;
}

// The value that a write has to start from, or NULL if it needs none. A write that it hides, and
// that nothing has read, is passed over. Only a write of the whole storage hides a bad index.
static node *find_older_locked(const node *write, node *present) {
    while (present && present->is.kind == NODE_WRITE && present->references == 1 &&
           (write->covers || (has_same_destination(write, present) && !may_fault_locked(present))))
        present = present->inputs[WRITE_DESTINATION].node;

    bool is_computed = present && (present->buffer || present->is.kind == NODE_WRITE);
    return write->covers && !is_computed ? NULL : present;
}

// Through a view as another dtype, a bool can be given any byte.
static bool keeps_bools_plain(const node *write) {
    if (!holds_bool(write->is.dtype)) return true;

    const input *to = &write->inputs[WRITE_DESTINATION];
    int64_t row_step = to->has_rows ? to->strides[write->ndim] : 0;
    layout where;
    layout_of_input(to, &where);
    return takes_parts(&where, to->dtype, write->is.dtype) &&
           row_step % dtype_of(write->is.dtype)->size == 0;
}

// Returns the storage's reference to the value that it had.
static node *replace_locked(storage *written, node *write, const source_view *inputs,
                            bool is_undoable) {
    node *present = written->node;
    link_inputs_locked(write, WRITE_VALUES, inputs);
    node *older = is_undoable && (present->buffer || !write->covers)
                      ? present
                      : find_older_locked(write, present);

    bool is_whole = write->covers && write->inputs[WRITE_DESTINATION].dtype == written->dtype;
    write->has_plain_bools = is_whole || (present->has_plain_bools && keeps_bools_plain(write));
    settle_facts(write);

    if (older) {
        bool may_fault = write->may_fault;
        link_source_locked(write, &write->inputs[WRITE_DESTINATION], older);
        if (write->covers) write->may_fault = may_fault;

        older->is_overwritten = true;
        older->is_covered = write->covers;
    }
    log_append_locked(write);
    return present;
}

static lw_status write_fixed(node *write, node *fixed) {
    lw_status status = evaluate_nodes(1, &write);

    AUTO_FAULTS(replaced);
    graph_lock();
    if (write->buffer) {
        replaced = fixed->faults;
        fixed->faults = write->faults;
        write->faults.count = 0;
    }
    fixed->is_overwritten = false;
    graph_unlock();

    node_leave_storage(write);
    node_release(fixed);
    return status;
}

static void end_trial(const trial *over, bool stands) {
    storage *written = over->written;
    node *dead = NULL;

    graph_lock();
    if (!stands && is_pending_locked(over->write) && written->node == over->write) {
        node *former = over->former ? over->former : over->write->inputs[WRITE_DESTINATION].node;
        written->node = node_retain_locked(former);
        former->storages++;
        former->is_overwritten = false;
        over->write->storages--;
        node_release_locked(over->write, &dead);
    }
    node_release_locked(over->write, &dead);
    node_release_locked(over->former, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

lw_status run_trials(int32_t count, const trial *trials) {
    for (int32_t i = 0; i < count; i++)
        if (trials[i].write) TRY(evaluate_nodes(1, &trials[i].write));
    return LW_OK;
}

void end_trials(int32_t count, const trial *trials, bool stand) {
    for (int32_t i = count - 1; i >= 0; i--)
        if (trials[i].write) end_trial(&trials[i], stand);
}

static bool covers(const view *destination) {
    return !destination->has_rows &&
           layout_size(&destination->layout) * dtype_of(destination->dtype)->size ==
               destination->storage->bytes;
}

lw_status record_write(const operation *is, int32_t count, const view *inputs, trial *undo) {
    storage *written = inputs[WRITE_DESTINATION].storage;
    source_view sources[WRITE_PLACES + 1];
    for (int32_t i = 0; i < count; i++) sources[i] = source_of(&inputs[i]);
    node *write = make_node(is, written->bytes, &inputs->layout, count, sources);
    if (!write) return lw_error_status();

    write->call = present_call();
    write->covers = covers(&inputs[WRITE_DESTINATION]);
    lw_status status = lock_when_ready(write, sources);
    if (status != LW_OK) {
        node_release(write);
        return status;
    }

    write->is_fixed = is_fixed_locked(written->node);
    if (written->node->is.kind != NODE_WRITE) recall_readers_locked(written->node);
    node *former = replace_locked(written, write, sources, undo || write->is_fixed);
    if (write->is_fixed) {
        node_retain_locked(former);
        graph_unlock();
        return write_fixed(write, former);
    }

    written->node = write;
    former->storages--;
    bool holds_former = undo && write->inputs[WRITE_DESTINATION].node != former;
    if (undo) *undo = (trial){written, node_retain_locked(write), holds_former ? former : NULL};

    node *dead = NULL;
    if (!holds_former) node_release_locked(former, &dead);
    graph_unlock();
    free_dead_nodes(dead);
    return LW_OK;
}
