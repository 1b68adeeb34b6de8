#include "array/schedule/fixed.h"

#include "array/schedule/evaluate.h"
#include "array/schedule/traversal.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"

#include <time.h>

enum { PAUSE_NANOSECONDS = 100000 };

bool is_fixed(node *n) {
    graph_lock();
    bool stays = n->outside.is_shared || n->outside.holds > 0;
    graph_unlock();
    return stays;
}

bool is_foreign(node *n) {
    graph_lock();
    bool is_seen = n->outside.holds > 0 || (n->outside.is_shared && buffer_is_mapped(n->buffer));
    graph_unlock();
    return is_seen;
}

void fix_shared(node *n) {
    graph_lock();
    node_fix_locked(n);
    n->outside.is_shared = true;
    graph_unlock();
}

void fix_foreign(node *n) {
    graph_lock();
    node_fix_locked(n);
    n->outside.holds++;
    graph_unlock();
}

// The caller has a reference to `from`, so this never drops the last.
static void move_readers(node *from, node *to) {
    graph_lock();
    for (input *each; (each = LIST_FIRST(&from->readers));) {
        LIST_REMOVE(each, link);
        LIST_INSERT_HEAD(&to->readers, each, link);
        each->node = node_retain_locked(to);
        from->references--;
    }
    graph_unlock();
}

static bool is_pinned(node *n) {
    graph_lock();
    bool is_held = is_pinned_locked(n);
    graph_unlock();
    return is_held;
}

static lw_status settle_readers(node *n) {
    run_smaller_readers(n);
    if (!has_readers(n)) return LW_OK;

    lw_device *device = n->is.device;
    LW_AUTO(lw_buffer) *copy = allocate_elements(device, n->bytes);
    TRY(lw_buffer_copy(copy, 0, n->buffer, 0, (uint64_t)n->bytes, stream_of(device)));

    LW_AUTO(node) *snapshot = node_of_buffer(device, n->is.dtype, copy);
    if (!snapshot) return lw_error_status();
    faults_copy(&snapshot->faults, &n->faults);
    move_readers(n, snapshot);

    // Another thread may have put the buffer into a pass, which it is about to launch.
    while (is_pinned(n)) nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    return LW_OK;
}

// A node in the memory of `written` that has readers, which is retained, or NULL.
static node *find_read(const node *written) {
    graph_lock();
    node *found = find_read_overlap_locked(written);
    if (found) node_retain_locked(found);
    graph_unlock();
    return found;
}

lw_status make_way(node *written) {
    for (;;) {
        LW_AUTO(node) *read = find_read(written);
        if (!read) return LW_OK;

        TRY(settle_readers(read));
    }
}

lw_status foreign_hold(node *n) {
    fix_foreign(n);

    lw_status status = make_way(n);
    if (status != LW_OK) foreign_drop(n);
    return status;
}

void foreign_drop(node *n) {
    graph_lock();
    if (--n->outside.holds == 0) n->outside.is_frozen = false;
    graph_unlock();
}

lw_status set_frozen(node *n, bool is_frozen) {
    graph_lock();
    bool thaws = n->outside.is_frozen && !is_frozen;
    n->outside.is_frozen = is_frozen && n->outside.holds > 0;
    graph_unlock();

    lw_status status = thaws ? make_way(n) : LW_OK;
    if (status != LW_OK) set_frozen(n, true);
    return status;
}
