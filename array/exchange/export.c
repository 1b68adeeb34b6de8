// Letting other code at an array's memory: exports, mappings and freezing.
#include "array/direct.h"
#include "array/schedule/fixed.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"

#include <lanewise/foreign.h>
#include <lanewise/mapping.h>

static lw_status check_array(lw_array *array) {
    lw_device *device;
    return require_device(1, &array, &device);
}

// The array's node, evaluated and retained.
static node *prepare(lw_array *array, const void *output) {
    TRY_NULL(check_array(array));
    if (!output) return FAIL_NULL(LW_ERROR_ARGUMENT, "the place for the result is NULL");

    TRY_NULL(lw_evaluate(1, &array));
    LW_AUTO(lw_array) *stored = array_snapshot(array);
    if (!stored) return NULL;

    TRY_NULL(report_faults(stored));
    return node_of_storage(stored->storage);
}

static void end_export(void *exported) {
    foreign_drop(exported);
    node_release(exported);
}

lw_buffer *lw_array_buffer(lw_array *array, uint64_t *offset) {
    ENTER();
    LW_AUTO(node) *exported = prepare(array, offset);
    if (!exported) return NULL;

    TRY_NULL(foreign_hold(exported));
    node_retain(exported);
    lw_buffer *buffer =
        buffer_alias(exported->buffer, 0, (uint64_t)exported->bytes, end_export, exported);
    if (!buffer) end_export(exported);

    *offset = array_bytes(array) > 0 ? (uint64_t)array->layout.offset : 0;
    return buffer;
}

lw_status lw_array_map(lw_array *array, void **address) {
    ENTER();
    LW_AUTO(node) *mapped = prepare(array, address);
    if (!mapped) return lw_error_status();

    TRY(buffer_check_mappable(mapped->buffer));
    TRY(foreign_hold(mapped));

    lw_status status = lw_buffer_map(mapped->buffer, address);
    if (status != LW_OK) {
        foreign_drop(mapped);
        return status;
    }

    if (array_bytes(array) > 0) *address = (char *)*address + array->layout.offset;
    return LW_OK;
}

lw_status lw_array_unmap(lw_array *array) {
    ENTER();
    TRY(check_array(array));

    LW_AUTO(node) *n = node_of_storage(array->storage);
    lw_buffer *buffer = node_buffer(n);
    if (!buffer) return FAIL(LW_ERROR_ARGUMENT, "there is no mapping to undo");
    TRY(lw_buffer_unmap(buffer));

    foreign_drop(n);
    return LW_OK;
}

lw_status lw_array_prefetch(lw_array *array, int32_t to_host) {
    ENTER();
    TRY(check_array(array));

    LW_AUTO(node) *n = node_of_storage(array->storage);
    lw_buffer *buffer = node_buffer(n);
    return buffer ? lw_buffer_prefetch(buffer, to_host, stream_of(array->device)) : LW_OK;
}

lw_status lw_array_freeze(lw_array *array) {
    ENTER();
    TRY(check_array(array));

    LW_AUTO(node) *n = node_of_storage(array->storage);
    return set_frozen(n, true);
}

lw_status lw_array_thaw(lw_array *array) {
    ENTER();
    TRY(check_array(array));

    LW_AUTO(node) *n = node_of_storage(array->storage);
    return set_frozen(n, false);
}
