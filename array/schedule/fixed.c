#include "array/schedule/fixed.h"

#include "array/schedule/flush.h"
#include "array/schedule/log.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"

// A search drops the nodes that have no readers, so that it does not grow slow with the number of
// imports and exports.
static LIST_HEAD(, node) watched = LIST_HEAD_INITIALIZER(watched);

void watch_locked(node *n) {
    if (n->outside.is_watched) return;

    LIST_INSERT_HEAD(&watched, n, outside.link);
    n->outside.is_watched = true;
}

void unwatch_locked(node *n) {
    LIST_REMOVE(n, outside.link);
    n->outside.is_watched = false;
}

bool may_change_outside_locked(const node *stored) {
    return !stored->outside.is_frozen &&
           (stored->outside.holds > 0 || buffer_is_mapped(stored->buffer));
}

static void fix_locked(node *n) {
    n->outside.was_fixed = true;
    n->has_plain_bools = false;
    watch_locked(n);
}

bool is_foreign(node *n) {
    graph_lock();
    bool is_seen = n->outside.holds > 0 || (n->outside.is_shared && buffer_is_mapped(n->buffer));
    graph_unlock();
    return is_seen;
}

void fix_shared(node *n) {
    graph_lock();
    fix_locked(n);
    n->outside.is_shared = true;
    graph_unlock();
}

void fix_foreign(node *n) {
    graph_lock();
    fix_locked(n);
    n->outside.holds++;
    graph_unlock();
}

// A stream on which `n` has a reader and that this `search` has not met yet, retained; or NULL.
static lw_device *next_reading_stream(const node *n, uint64_t *search) {
    graph_lock();
    if (!*search) *search = next_serial_locked();

    input *each = LIST_FIRST(&n->readers);
    while (each && each->reader->log->searched_in == *search) each = LIST_NEXT(each, link);

    if (each) each->reader->log->searched_in = *search;
    lw_device *found = each ? lw_device_retain(each->reader->is.device) : NULL;
    graph_unlock();
    return found;
}

lw_status run_small_readers(node *n, bool is_covered) {
    graph_lock();
    bool was_overwritten = n->is_overwritten;
    n->is_overwritten = true;
    n->is_covered = is_covered;
    recall_readers_locked(n);
    graph_unlock();

    lw_status status = LW_OK;
    for (uint64_t search = 0; status == LW_OK;) {
        LW_AUTO(lw_device) *reading = next_reading_stream(n, &search);
        if (!reading) break;

        status = try_to_flush(reading);
    }

    graph_lock();
    n->is_overwritten = was_overwritten;
    graph_unlock();
    return status;
}

// Another thread's flush may have put the buffer into a plan, which it is about to launch. So the
// readers on a stream move only between its flushes.
static lw_status move_readers_on(lw_device *device, node *from, node *to) {
    work_log *log = log_if_any(device);
    TRY(log_claim(log));

    graph_lock();
    for (input *each = LIST_FIRST(&from->readers), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (each->reader->log != log) continue;

        LIST_REMOVE(each, link);
        link_input_locked(each, to);
        from->references--;
    }
    graph_unlock();
    claim_end(&log->flushed_by);
    return LW_OK;
}

static bool has_readers(const node *n) {
    graph_lock();
    bool is_read = !LIST_EMPTY(&n->readers);
    graph_unlock();
    return is_read;
}

static lw_status settle_readers(node *n) {
    TRY(run_small_readers(n, true));
    if (!has_readers(n)) return LW_OK;

    lw_device *device = n->is.device;
    LW_AUTO(lw_buffer) *copy = allocate_elements(device, n->bytes);
    TRY(lw_buffer_copy(copy, 0, n->buffer, 0, (uint64_t)n->bytes, stream_of(device)));

    node *snapshot = node_of_buffer(device, n->is.dtype, copy);
    if (!snapshot) return lw_error_status();
    node_copy_faults(n, &snapshot->faults);

    lw_status status = LW_OK;
    for (uint64_t search = 0; status == LW_OK;) {
        LW_AUTO(lw_device) *reading = next_reading_stream(n, &search);
        if (!reading) break;

        status = move_readers_on(reading, n, snapshot);
    }
    node_leave_storage(snapshot);
    return status;
}

// A node in the memory of `written` that has readers, which is retained, or NULL.
static node *find_read(const node *written) {
    node *found = NULL;

    graph_lock();
    for (node *n = LIST_FIRST(&watched), *next; n && !found; n = next) {
        next = LIST_NEXT(n, outside.link);
        if (LIST_EMPTY(&n->readers))
            unwatch_locked(n);
        else if (buffers_overlap(n->buffer, written->buffer))
            found = node_retain_locked(n);
    }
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
