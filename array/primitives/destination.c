#include "array/primitives/destination.h"

#include "array/schedule/facts.h"
#include "array/schedule/fixed.h"
#include "array/schedule/flush.h"
#include "core/base/error.h"
#include "core/device/stream.h"

#include <stdlib.h>

lw_status check_writable(const lw_array *destination) {
    if (!destination->read_only_as) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "%s is read-only: write to a copy", destination->read_only_as);
}

bool covers_storage(const lw_array *destination) {
    return array_bytes(destination) == destination->storage->bytes;
}

typedef enum need { NOTHING, MAKE_WAY, NEW_BUFFER } need;

// The storage and the caller each have a reference.
static need need_of(node *old) {
    graph_lock();
    need found = is_fixed_locked(old)                  ? MAKE_WAY
                 : old->buffer && old->references == 2 ? NOTHING
                                                       : NEW_BUFFER;
    graph_unlock();
    return found;
}

static node *make_successor(lw_device *device, node *old, bool covers) {
    LW_AUTO(lw_buffer) *fresh = allocate_elements(device, old->bytes);
    if (!fresh) return NULL;
    if (!covers)
        TRY_NULL(lw_buffer_copy(fresh, 0, old->buffer, 0, (uint64_t)old->bytes, stream_of(device)));

    node *made = node_of_buffer(device, old->is.dtype, fresh);
    if (!made) return NULL;

    made->storages = 0;
    made->has_plain_bools = old->has_plain_bools;
    if (!covers) node_copy_faults(old, &made->faults);
    return made;
}

lw_status begin_write(lw_array *destination, bool covers, direct_write *out) {
    TRY(claim_take(&destination->storage->written_by, NULL));
    out->storage = destination->storage;

    LW_AUTO(node) *old = node_of_storage(out->storage);
    if (!covers && !node_buffer(old)) TRY(evaluate_nodes(1, &old));
    if (need_of(old) == NEW_BUFFER && node_buffer(old)) TRY(run_small_readers(old, covers));

    need needed = need_of(old);
    if (needed == MAKE_WAY) TRY(make_way(old));
    out->node =
        needed == NEW_BUFFER ? make_successor(destination->device, old, covers) : node_retain(old);
    return out->node ? LW_OK : lw_error_status();
}

void commit_write(const direct_write *made, const faults *raised, bool keeps_bools_plain) {
    node *written = made->node;
    AUTO_FAULTS(replaced);

    graph_lock();
    node *old = made->storage->node;
    if (old != written) made->storage->node = node_retain_locked(written);
    written->storages += old != written;
    written->has_plain_bools &= keeps_bools_plain;
    settle_facts(written);

    struct host_copy *stale = written->on_host;
    written->on_host = NULL;
    if (raised) {
        replaced = written->faults;
        written->faults.count = 0;
        faults_copy(&written->faults, raised);
    }
    graph_unlock();

    free(stale);
    if (old != written) node_leave_storage(old);
}

void end_write(direct_write *over) {
    node_release(over->node);
    if (over->storage) claim_end(&over->storage->written_by);
}
