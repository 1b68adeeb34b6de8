#include "array/schedule/node.h"

#include "array/schedule/facts.h"
#include "array/schedule/fixed.h"
#include "array/schedule/log.h"
#include "array/schedule/pins.h"
#include "core/base/error.h"
#include "core/device/device.h"

#include <stdlib.h>
#include <string.h>

uint64_t next_serial_locked(void) {
    static uint64_t last;
    return ++last;
}

// Any other node lives only as long as its storage or a reader on its stream, which hold the
// device.
static bool holds_device(const node *n) {
    return n->is.kind == NODE_BUFFER || n->is.kind == NODE_WRITE;
}

node *node_create(const operation *is, int64_t bytes, size_t tail_size) {
    TRY_NULL(check_not_lost(is->device));
    node *n = allocate_uncleared(sizeof *n + tail_size);
    if (!n) return NULL;

    // A memset of a known size becomes a string instruction, which is slow to start.
    explicit_bzero((char *)n + offsetof(node, call), offsetof(node, faults) - offsetof(node, call));
    n->faults.count = 0;
    n->is = *is;
    n->bytes = bytes;
    n->references = n->storages = 1;
    if (holds_device(n)) lw_device_retain(is->device);
    callee_retain(is->calls);
    return n;
}

node *node_of_buffer(lw_device *device, lw_dtype dtype, lw_buffer *buffer) {
    int64_t bytes = (int64_t)lw_buffer_size(buffer);
    node *n = node_create(&(operation){NODE_BUFFER, dtype, device}, bytes, 0);
    if (!n) return NULL;

    n->buffer = lw_buffer_retain(buffer);
    settle_facts(n);
    return n;
}

node *node_retain(node *n) {
    graph_lock();
    node_retain_locked(n);
    graph_unlock();
    return n;
}

node *node_of_storage(const storage *of) {
    graph_lock();
    node *n = node_retain_locked(of->node);
    graph_unlock();
    return n;
}

void move_readers_locked(node *from, node *to) {
    for (input *each; (each = LIST_FIRST(&from->readers));) {
        LIST_REMOVE(each, link);
        link_input_locked(each, to);
        from->references--;
    }
}

static void drop_reference(node *n, node **dying) {
    if (--n->references > 0) return;

    if (n->is_listed) log_remove_locked(n);
    if (n->is_pinned) unpin_locked(n);
    if (n->outside.is_watched) unwatch_locked(n);
    n->next_dead = *dying;
    *dying = n;
}

static void drop_inputs(node *n, node **dying) {
    for (input *each = n->inputs; each < n->inputs + n->input_count; each++) {
        if (!each->node) continue;

        LIST_REMOVE(each, link);
        drop_reference(each->node, dying);
    }
    n->input_count = 0;
}

// It does not recurse, since a chain of operations may be as long as a log.
static void bury(node *dying, node **dead) {
    while (dying) {
        node *n = dying;
        dying = n->next_dead;
        drop_inputs(n, &dying);

        n->next_dead = *dead;
        *dead = n;
    }
}

void node_release_locked(node *n, node **dead) {
    node *dying = NULL;
    if (n) drop_reference(n, &dying);
    bury(dying, dead);
}

void free_dead_nodes(node *dead) {
    while (dead) {
        node *n = dead;
        dead = n->next_dead;

        if (n->buffer) {
            lw_buffer_release(n->buffer);
            faults_clear(&n->faults);
            free(n->on_host);
        }
        callee_release(n->is.calls);
        if (holds_device(n)) lw_device_release(n->is.device);
        free(n);
    }
}

void node_release(node *n) {
    if (!n) return;

    node *dead = NULL;
    graph_lock();
    node_release_locked(n, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

static void leave_storage_locked(node *n, node **dead) {
    n->storages--;
    if (n->buffer || n->is.kind == NODE_WRITE) pin_if_left_locked(n);
    node_release_locked(n, dead);
}

void node_leave_storage(node *n) {
    node *dead = NULL;
    graph_lock();
    leave_storage_locked(n, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

__attribute__((flatten)) void node_leave_counted_storage(node *n, work_log *home_log) {
    lw_device *home = home_log->device;
    node *dead = NULL;

    graph_lock();
    leave_storage_locked(n, &dead);
    bool was_last = --home_log->storages == 0;
    graph_unlock();

    free_dead_nodes(dead);
    if (was_last) lw_device_release(home);
}

void node_store_locked(node *n, lw_buffer *buffer, const faults *raised, node **dead) {
    if (!is_pending_locked(n)) return;
    if (n->is_listed) log_remove_locked(n);

    node *older = n->is.kind == NODE_WRITE ? n->inputs[WRITE_DESTINATION].node : NULL;
    if (older && older->buffer == buffer) n->outside.was_fixed = older->outside.was_fixed;
    if (older && older->buffer && older->buffer != buffer) pin_if_left_locked(older);

    if (!holds_device(n)) lw_device_retain(n->is.device);
    n->is.kind = NODE_BUFFER;
    n->buffer = lw_buffer_retain(buffer);
    if (raised) faults_copy(&n->faults, raised);

    node *dying = NULL;
    drop_inputs(n, &dying);
    bury(dying, dead);
}

lw_buffer *node_buffer(node *n) {
    graph_lock();
    lw_buffer *buffer = n->buffer;
    graph_unlock();
    return buffer;
}

void node_copy_faults(node *n, faults *out) {
    out->count = 0;
    graph_lock();
    faults_copy(out, &n->faults);
    graph_unlock();
}
