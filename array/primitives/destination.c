#include "array/primitives/destination.h"

#include "array/schedule/evaluate.h"
#include "array/schedule/fixed.h"
#include "array/schedule/traversal.h"
#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/device/stream.h"

lw_status check_writable(const lw_array *destination) {
    if (!destination->read_only_as) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "%s is read-only: write to a copy", destination->read_only_as);
}

bool covers_storage(const lw_array *destination) {
    return array_bytes(destination) == destination->storage->node->bytes;
}

// The source of a write is itself a pending reader if it overlaps the destination, so this also
// settles every overlap.
node *begin_write(lw_array *destination, write_extent extent) {
    node *old = destination->storage->node;
    if (is_fixed(old)) return make_way(old) == LW_OK ? node_retain(old) : NULL;
    if (extent == WRITE_PART) TRY_NULL(evaluate_nodes(1, &old));

    if (node_buffer(old)) {
        if (extent != WRITE_ALL_JOINTLY) run_smaller_readers(old);
        if (!has_readers(old)) return node_retain(old);
    }

    LW_AUTO(lw_buffer) *fresh = allocate_elements(destination->device, old->bytes);
    if (!fresh) return NULL;
    if (extent == WRITE_PART)
        TRY_NULL(lw_buffer_copy(fresh, 0, old->buffer, 0, (uint64_t)old->bytes,
                                stream_of(destination->device)));

    node *made = node_of_buffer(destination->device, old->is.dtype, fresh);
    if (!made) return NULL;

    made->is_draft = true;
    if (extent == WRITE_PART) faults_copy(&made->faults, &old->faults);
    return made;
}

static void release_node(void *old) {
    node_release(old);
}

void end_write(lw_array *destination, node *written) {
    LW_AUTO(node) *old = destination->storage->node;

    // The call that a signal's handler has broken into may be using the old node.
    if (old != written && is_within_check()) release_after_call(release_node, node_retain(old));

    written->is_draft = false;
    destination->storage->node = node_retain(written);
    if (old != written && node_buffer(old)) run_smaller_readers(old);
}
