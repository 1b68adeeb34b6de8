// The log of a stream: its pending nodes, in call order.
//
// A flush takes nodes off its front. One that stays pending, since nothing has asked for it, leaves
// the log too, and is recalled when a later call concerns it. So a flush costs no more than what
// has been recorded since the last one. The pending inputs of a listed node are listed before it.
#ifndef LANEWISE_ARRAY_SCHEDULE_LOG_H
#define LANEWISE_ARRAY_SCHEDULE_LOG_H

#include "array/plan/cache.h"
#include "array/schedule/node.h"
#include "array/schedule/period.h"

// A full log has room for a segment, and as much again in which to see a loop repeat.
enum { FULL_LOG = 2 * MAX_SEGMENT };

typedef TAILQ_HEAD(node_queue, node) node_queue;

struct work_log {
    lw_device *device; // Its stream, which owns the log.
    node_queue nodes;
    int32_t length, write_count;
    uint64_t last_position;

    // Those that began on the stream. They share one reference to it, since a count under the
    // graph's lock costs an operation far less than an atomic one.
    int64_t storages;

    int32_t due_length;  // At which it is flushed unasked.
    int64_t heavy_bytes; // Of the large writes and folds since the last flush.
    atomic_bool is_due;
    int32_t rehearsals; // Under way. They put off any flush.

    claim flushed_by; // It guards what follows.
    uint64_t runs;
    plan_cache plans;
    loop_history loops;
    int32_t fruitless_kernels; // Those that long segments have needed since one last recurred.

    uint64_t searched_in;
    LIST_ENTRY(work_log) link;
};

// The log of the stream that `device` carries. The first is NULL until the second has made it.
work_log *log_if_any(const lw_device *device);
work_log *log_of(lw_device *device);

void log_free(void *unused);

// Takes `flushed_by`, which the caller ends.
lw_status log_claim(work_log *log);

static inline void count_storage_locked(work_log *log) {
    if (log->storages++ == 0) lw_device_retain(log->device);
}

void log_append_locked(node *n);
void log_remove_locked(node *n);

// Lists a pending node, if it is not listed; and the pending nodes that depend on a node.
void recall_locked(node *n);
void recall_readers_locked(node *n);

// 0 stands for all threads.
static inline bool is_of_thread(const node *n, uint32_t thread) {
    return !thread || n->thread == thread;
}

// Takes a thread's nodes up to `position` off the log, as far as no listed node reads them.
void log_retire_locked(work_log *log, uint64_t position, uint32_t thread);

static inline bool is_due(const work_log *log) {
    return atomic_load_explicit(&log->is_due, memory_order_relaxed);
}

// Whether so much heavy work waits that the device should get it now.
bool is_heavy_locked(const work_log *log);

// Starts to count anew after a flush, which is next due at `length`.
void log_rearm_locked(work_log *log, int32_t length);

// The handle of a stream of `device` that has listed nodes and that this `search` has not met yet,
// with a new reference; or NULL.
lw_device *next_busy_stream(const lw_device *device, uint64_t *search);

#endif
