#include "array/assign.h"

#include "array/evaluate.h"
#include "array/fixed.h"
#include "array/map.h"
#include "array/search.h"
#include "core/error.h"
#include "core/stream.h"

lw_status check_writable(const lw_array *destination) {
    if (!destination->is_read_only) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "%s is read-only: write to a copy",
                destination->device ? "a broadcast view" : "a scalar");
}

// The source of a write is itself a pending reader if it overlaps the destination, so this also
// settles every overlap.
node *begin_write(lw_array *destination) {
    node *old = destination->storage->node;
    if (is_fixed(old)) return make_way(old) == LW_OK ? node_retain(old) : NULL;

    bool replaces_all = array_bytes(destination) == old->bytes;
    if (!replaces_all) TRY_NULL(evaluate_nodes(1, &old));

    if (node_buffer(old)) {
        run_smaller_readers(old);
        if (!has_readers(old)) return node_retain(old);
    }

    LW_AUTO(lw_buffer) *fresh = allocate_items(destination->device, old->bytes);
    if (!fresh) return NULL;
    if (!replaces_all)
        TRY_NULL(lw_buffer_copy(fresh, 0, old->buffer, 0, (uint64_t)old->bytes,
                                stream_of(destination->device)));

    return node_of_buffer(destination->device, old->is.dtype, fresh);
}

void end_write(lw_array *destination, node *written) {
    node *old = destination->storage->node;
    destination->storage->node = node_retain(written);
    node_release(old);
}

lw_status lw_assign(lw_array *destination, lw_array *source) {
    ENTER();
    lw_device *device;
    TRY(check_operands(2, (lw_array *[]){destination, source}, &device));
    TRY(check_writable(destination));
    TRY(check_conversion(source, destination->dtype, "the destination"));

    defer_foreign_reads();
    LW_AUTO(lw_array) *items = cast_like(device, source, destination->dtype, &destination->layout);
    resume_foreign_reads();
    if (!items) return lw_error_status();
    if (array_bytes(items) == 0) return LW_OK;

    LW_AUTO(node) *written = begin_write(destination);
    if (!written) return lw_error_status();

    TRY(evaluate_into(items->storage->node,
                      &(view){written, destination->dtype, destination->layout}));
    end_write(destination, written);
    return LW_OK;
}
