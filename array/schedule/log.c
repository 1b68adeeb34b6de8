#include "array/schedule/log.h"

#include "core/base/error.h"
#include "core/device/deferred.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"

#include <stdlib.h>

// Work on this many bytes takes the device longer than it takes to record. Once there is enough of
// it, and some statements that could fuse, the device should not wait for the log to fill.
enum { HEAVY_STATEMENT_BYTES = 4 << 20, HEAVY_LOG_BYTES = 32 << 20, SHORTEST_HEAVY_LOG = 32 };

static LIST_HEAD(, work_log) logs = LIST_HEAD_INITIALIZER(logs);

work_log *log_if_any(const lw_device *device) {
    return atomic_load_explicit(stream_log(stream_of(device)), memory_order_acquire);
}

work_log *log_of(lw_device *device) {
    work_log *log = log_if_any(device);
    if (log) return log;

    work_log *made = allocate(sizeof *made);
    if (!made) return NULL;

    made->device = device;
    made->due_length = FULL_LOG;
    TAILQ_INIT(&made->nodes);
    plan_cache_init(&made->plans);

    graph_lock();
    log = log_if_any(device);
    if (!log) {
        LIST_INSERT_HEAD(&logs, made, link);
        *stream_log(stream_of(device)) = made;
    }
    graph_unlock();

    if (log) free(made);
    return log ? log : made;
}

// Its nodes would hold the stream, so it has none.
void log_free(void *unused) {
    work_log *log = unused;
    graph_lock();
    LIST_REMOVE(log, link);
    graph_unlock();

    plan_cache_free(&log->plans);
    free(log);
}

// A thread that a fork has left behind may have been changing the cache.
lw_status log_claim(work_log *log) {
    bool was_abandoned = false;
    TRY(claim_take(&log->flushed_by, &was_abandoned));
    if (was_abandoned) plan_cache_init(&log->plans);
    return LW_OK;
}

static int64_t bytes_in_domain(const node *n) {
    int64_t bytes = dtype_of(n->inputs[0].dtype)->size;
    for (int32_t axis = 0; axis < n->ndim; axis++) bytes *= n->shape[axis];
    return bytes;
}

bool is_heavy_locked(const work_log *log) {
    return log->heavy_bytes >= HEAVY_LOG_BYTES && log->length >= SHORTEST_HEAVY_LOG;
}

static void note_reads(const node *reader, uint64_t position) {
    for (const input *in = reader->inputs; in < reader->inputs + reader->input_count; in++)
        if (in->node && in->node->read_until < position) in->node->read_until = position;
}

void log_append_locked(node *n) {
    work_log *log = n->log;
    TAILQ_INSERT_TAIL(&log->nodes, n, in_log);
    n->is_listed = true;
    n->position = ++log->last_position;
    log->length++;
    note_reads(n, n->position);

    bool is_write = n->is.kind == NODE_WRITE;
    log->write_count += is_write;
    if ((is_write || n->is.folded) && log->heavy_bytes < HEAVY_LOG_BYTES &&
        bytes_in_domain(n) >= HEAVY_STATEMENT_BYTES)
        log->heavy_bytes += bytes_in_domain(n);

    if (log->length >= log->due_length || (is_write && is_heavy_locked(log)))
        atomic_store_explicit(&log->is_due, true, memory_order_relaxed);
}

void log_remove_locked(node *n) {
    work_log *log = n->log;
    TAILQ_REMOVE(&log->nodes, n, in_log);
    n->is_listed = false;
    log->length--;
    log->write_count -= n->is.kind == NODE_WRITE;
}

void log_rearm_locked(work_log *log, int32_t length) {
    log->due_length = length;
    log->heavy_bytes = 0;
    atomic_store_explicit(&log->is_due, false, memory_order_relaxed);
}

// These two recurse no deeper than an expression that a flush leaves pending: see choose.c.
void recall_locked(node *n) {
    if (n->is_listed || !is_pending_locked(n)) return;

    for (const input *each = n->inputs; each < n->inputs + n->input_count; each++)
        if (each->node) recall_locked(each->node);
    log_append_locked(n);
}

void recall_readers_locked(node *n) {
    for (input *each = LIST_FIRST(&n->readers); each; each = LIST_NEXT(each, link)) {
        if (each->reader->is_listed) continue;

        recall_locked(each->reader);
        recall_readers_locked(each->reader);
    }
}

void log_retire_locked(work_log *log, uint64_t position, uint32_t thread) {
    node *last = NULL;
    for (node *n = TAILQ_FIRST(&log->nodes); n && n->position <= position;
         n = TAILQ_NEXT(n, in_log))
        last = n;

    for (node *n = last, *before; n; n = before) {
        before = TAILQ_PREV(n, node_queue, in_log);
        if (n->is.kind == NODE_WRITE || !is_of_thread(n, thread) || n->read_until > position)
            note_reads(n, position + 1);
        else
            log_remove_locked(n);
    }
}

lw_device *next_busy_stream(const lw_device *device, uint64_t *search) {
    graph_lock();
    if (!*search) *search = next_serial_locked();

    work_log *log = LIST_FIRST(&logs);
    while (log && (log->length == 0 || log->searched_in == *search ||
                   !lw_device_equal(log->device, device)))
        log = LIST_NEXT(log, link);

    if (log) log->searched_in = *search;
    lw_device *found = log ? lw_device_retain(log->device) : NULL;
    graph_unlock();
    return found;
}
