// Letting other code at an array's memory: exports, mappings and freezing.
#include "array/array.h"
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

static lw_status prepare(lw_array *array, const void *output) {
    TRY(check_array(array));
    if (!output) return FAIL(LW_ERROR_ARGUMENT, "the place for the result is NULL");

    TRY(lw_evaluate(1, &array));
    return report_faults(array);
}

static void end_export(void *exported) {
    foreign_drop(exported);
    node_release(exported);
}

lw_buffer *lw_array_buffer(lw_array *array, uint64_t *offset) {
    ENTER();
    TRY_NULL(prepare(array, offset));
    TRY_NULL(foreign_hold(array->storage->node));

    node *exported = node_retain(array->storage->node);
    lw_buffer *buffer =
        buffer_alias(exported->buffer, 0, (uint64_t)exported->bytes, end_export, exported);
    if (!buffer) end_export(exported);

    *offset = array_bytes(array) > 0 ? (uint64_t)array->layout.offset : 0;
    return buffer;
}

lw_status lw_array_map(lw_array *array, void **address) {
    ENTER();
    TRY(prepare(array, address));

    node *mapped = array->storage->node;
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

    lw_buffer *buffer = node_buffer(array->storage->node);
    if (!buffer) return FAIL(LW_ERROR_ARGUMENT, "there is no mapping to undo");
    TRY(lw_buffer_unmap(buffer));

    foreign_drop(array->storage->node);
    return LW_OK;
}

lw_status lw_array_prefetch(lw_array *array, int32_t to_host) {
    ENTER();
    TRY(check_array(array));

    lw_buffer *buffer = node_buffer(array->storage->node);
    return buffer ? lw_buffer_prefetch(buffer, to_host, stream_of(array->device)) : LW_OK;
}

lw_status lw_array_freeze(lw_array *array) {
    ENTER();
    TRY(check_array(array));
    return set_frozen(array->storage->node, true);
}

lw_status lw_array_thaw(lw_array *array) {
    ENTER();
    TRY(check_array(array));
    return set_frozen(array->storage->node, false);
}
