// Launches a raw kernel on arrays.
#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/promote.h"
#include "array/schedule/evaluate.h"
#include "array/schedule/fixed.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"
#include "kernels/ir/truths.h"
#include "kernels/source/raw/launch.h"

#include <string.h>

// One argument on its way: the array that the kernel gets, and the node that it writes.
typedef struct operand_slot {
    lw_array *array;
    node *written;
} operand_slot;

typedef struct operand_slots {
    int32_t count;
    operand_slot at[MAX_PARAMETERS];
} operand_slots;

static void slots_release(operand_slots *slots) {
    for (int32_t i = 0; i < slots->count; i++) {
        node_release(slots->at[i].written);
        lw_array_release(slots->at[i].array);
    }
}

static lw_status check_dtype(const lw_array *x, lw_dtype dtype) {
    if (dtype == LW_INFER || x->dtype == dtype) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "it takes %s, not %s", dtype_of(dtype)->name,
                dtype_of(x->dtype)->name);
}

static lw_array *scalar_for(lw_array *x, lw_dtype dtype) {
    if (x->device)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "it takes a scalar, not an array on a device");
    if (x->is_weak && keeps_kind(x->dtype, dtype)) return weak_as(x, dtype);

    TRY_NULL(check_dtype(x, dtype));
    return lw_array_retain(x);
}

// Memory from outside may hold any byte for true, and a kernel's bool only 0 or 1. A copy has
// those.
static bool needs_plain_bools(const raw_parameter *parameter, const lw_array *x) {
    if (parameter->dtype == LW_INFER || !holds_bool(x->dtype)) return false;

    graph_lock();
    bool are_plain = is_pending_locked(x->storage->node) || x->storage->node->has_plain_bools;
    graph_unlock();
    return !are_plain;
}

static lw_array *with_plain_bools(lw_array *x, bool is_written) {
    LW_AUTO(lw_array) *copy = cast_like(x->device, x, x->dtype, &x->layout);
    if (!is_written) return lw_array_retain(copy);

    TRY_NULL(lw_assign(x, copy));
    x->storage->node->has_plain_bools = covers_storage(x) && !is_fixed(x->storage->node);
    return lw_array_retain(x);
}

static lw_array *elements_for(const lw_kernel *launched, const raw_parameter *parameter,
                              lw_array *x) {
    lw_device *device = launched->program->device;
    if (!x->device)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "it takes an array on a device, not a scalar");
    if (!lw_device_equal(x->device, device))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the array is on %s, and the kernel on %s",
                         lw_device_name(x->device), lw_device_name(device));
    TRY_NULL(check_dtype(x, parameter->dtype));

    bool is_written = parameter->kind == LW_PARAMETER_WRITTEN;
    if (is_written) TRY_NULL(check_writable(x));
    if (array_is_contiguous(x))
        return needs_plain_bools(parameter, x) ? with_plain_bools(x, is_written)
                                               : lw_array_retain(x);

    if (!is_written) return cast_like(x->device, x, x->dtype, &x->layout);
    return FAIL_NULL(
        LW_ERROR_ARGUMENT,
        "an array that is written must be C-contiguous: launch on a copy, and assign that");
}

static lw_array *operand_for(const lw_kernel *launched, const raw_parameter *parameter,
                             lw_array *x) {
    if (takes_buffer(parameter)) return elements_for(launched, parameter, x);
    return scalar_for(x, parameter->kind == LW_PARAMETER_VALUE ? parameter->dtype : LW_UINT64);
}

static lw_status fill_slots(const lw_kernel *launched, int32_t count, lw_array *const *arguments,
                            operand_slots *out) {
    for (int32_t i = 0; i < count; i++) {
        lw_array *array = operand_for(launched, &launched->signature.parameters[i], arguments[i]);
        if (!array) return blame_argument(launched, i);
        out->at[out->count++].array = array;
    }
    return LW_OK;
}

static bool has_elements(const lw_array *x) {
    return x->device && array_bytes(x) > 0;
}

static lw_status evaluate_operands(const operand_slots *slots) {
    node *nodes[MAX_PARAMETERS];
    int32_t node_count = 0;
    for (int32_t i = 0; i < slots->count; i++)
        if (has_elements(slots->at[i].array))
            nodes[node_count++] = slots->at[i].array->storage->node;
    return evaluate_nodes(node_count, nodes);
}

// The node that the launch writes for x's storage, or NULL. All views of one storage get the same
// memory, as pointers into one allocation would.
static node *written_for(const operand_slots *slots, const lw_array *x) {
    for (const operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++)
        if (slot->written && slot->array->storage == x->storage) return slot->written;
    return NULL;
}

// A kernel may read what it writes, or leave some of it, so it only ever writes a part.
static lw_status begin_updates(const raw_signature *signature, operand_slots *slots) {
    for (int32_t i = 0; i < slots->count; i++) {
        lw_array *x = slots->at[i].array;
        bool is_written = signature->parameters[i].kind == LW_PARAMETER_WRITTEN && has_elements(x);
        if (!is_written || written_for(slots, x)) continue;

        slots->at[i].written = begin_write(x, WRITE_PART);
        if (!slots->at[i].written) return fail_earlier();
        if (signature->parameters[i].dtype == LW_INFER)
            slots->at[i].written->has_plain_bools = false;
    }
    return LW_OK;
}

// What the kernel writes may come from any of its operands.
static lw_status find_faults(const operand_slots *slots, lw_device *device, faults *found) {
    for (const operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++)
        TRY(faults_add(found, device, &slot->array->storage->node->faults));
    return LW_OK;
}

static bool writes_foreign(const operand_slots *slots) {
    for (const operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++)
        if (slot->written && is_foreign(slot->written)) return true;
    return false;
}

static void end_update(const operand_slot *updated, const faults *found) {
    faults_copy(&updated->written->faults, found);
    end_write(updated->array, updated->written);
}

static lw_argument argument_for(const raw_parameter *parameter, const lw_array *x,
                                const node *elements, lw_buffer *empty) {
    if (takes_buffer(parameter))
        return has_elements(x) ? LW_BUFFER(elements->buffer, (uint64_t)x->layout.offset)
                               : LW_BUFFER(empty, 0);

    const char *element = (const char *)elements->scalar + x->layout.offset;
    if (parameter->kind == LW_PARAMETER_VALUE) return LW_VALUE(x->dtype, element);

    uint64_t bytes = 0;
    memcpy(&bytes, element, sizeof bytes);
    return LW_LOCAL_BYTES(bytes);
}

// Carries the stream of the first array that is written, else of the first that is read.
static lw_device *device_for(const lw_kernel *launched, const operand_slots *slots) {
    lw_device *first_read = NULL;
    for (int32_t i = 0; i < slots->count; i++) {
        lw_device *device = slots->at[i].array->device;
        if (launched->signature.parameters[i].kind == LW_PARAMETER_WRITTEN) return device;
        if (!first_read) first_read = device;
    }
    return first_read ? first_read : launched->program->device;
}

static lw_status launch_on(lw_kernel *launched, const lw_grid *grid, const operand_slots *slots) {
    const raw_signature *signature = &launched->signature;
    lw_device *device = device_for(launched, slots);
    LW_AUTO(lw_buffer) *empty = lw_buffer_create(device, 0);
    if (!empty) return fail_earlier();

    lw_argument arguments[MAX_PARAMETERS];
    for (int32_t i = 0; i < slots->count; i++) {
        const lw_array *x = slots->at[i].array;
        const node *written = written_for(slots, x);
        arguments[i] =
            argument_for(&signature->parameters[i], x, written ? written : x->storage->node, empty);
    }
    return lw_kernel_launch(launched, stream_of(device), grid, slots->count, arguments);
}

lw_status lw_kernel_apply(lw_kernel *kernel, const lw_grid *grid, int32_t count,
                          lw_array *const *arguments) {
    ENTER();
    if (!kernel) return fail_earlier();
    TRY(check_argument_count(kernel, count, arguments));
    for (int32_t i = 0; i < count; i++)
        if (!arguments[i]) return fail_earlier();

    __attribute__((cleanup(slots_release))) operand_slots slots = {0};
    TRY(fill_slots(kernel, count, arguments, &slots));
    TRY(evaluate_operands(&slots));
    TRY(begin_updates(&kernel->signature, &slots));

    // Nothing may fail once the arrays have been written.
    AUTO_FAULTS(found);
    TRY(find_faults(&slots, device_for(kernel, &slots), &found));
    if (writes_foreign(&slots)) TRY(faults_report(&found, device_for(kernel, &slots)));
    TRY(launch_on(kernel, grid, &slots));

    for (operand_slot *slot = slots.at; slot < slots.at + slots.count; slot++)
        if (slot->written) end_update(slot, &found);
    return LW_OK;
}
