// Launches a raw kernel on arrays.
#include "array/direct.h"
#include "array/plan/parts.h"
#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/promote.h"
#include "array/schedule/fixed.h"
#include "array/schedule/flush.h"
#include "array/tape.h"
#include "core/base/options.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"
#include "kernels/ir/truths.h"
#include "kernels/source/raw/launch.h"

#include <string.h>

// One argument on its way: the array that the kernel gets, and the node that has its elements.
typedef struct operand_slot {
    lw_array *array;
    node *elements;
    direct_write update; // Begun for one of the written views of each storage.
} operand_slot;

typedef struct operand_slots {
    int32_t count;
    operand_slot at[MAX_PARAMETERS];
} operand_slots;

static void slots_release(operand_slots *slots) {
    for (int32_t i = 0; i < slots->count; i++) {
        node_release(slots->at[i].elements);
        end_write(&slots->at[i].update);
        lw_array_release(slots->at[i].array);
    }
}

static lw_array *scalar_for(const raw_parameter *parameter, lw_array *x) {
    lw_dtype dtype = parameter->dtype;
    bool is_pair = parameter->vector_length == 2 && is_complex(x->dtype);
    if (is_pair) dtype = dtype == LW_FLOAT64 ? LW_COMPLEX128 : LW_COMPLEX64;

    if (x->device)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "it takes a scalar, not an array on a device");
    if (x->is_weak && keeps_kind(x->dtype, dtype)) return weak_as(x, dtype);

    TRY_NULL(check_parameter_dtype(parameter, x->dtype));
    return lw_array_retain(x);
}

// Memory from outside may hold any byte for true, and a kernel's bool only 0 or 1. A copy has
// those.
static bool needs_plain_bools(const raw_parameter *parameter, const lw_array *x) {
    if (parameter->dtype == LW_INFER || !holds_bool(x->dtype)) return false;

    graph_lock();
    bool are_plain = x->storage->node->has_plain_bools;
    graph_unlock();
    return !are_plain || !takes_parts(&x->layout, x->dtype, x->storage->dtype);
}

static lw_array *with_plain_bools(lw_array *x, bool is_written) {
    LW_AUTO(lw_array) *copy = cast_like(x->device, x, x->dtype, &x->layout);
    if (!is_written) return lw_array_retain(copy);

    TRY_NULL(lw_assign(x, copy));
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
    TRY_NULL(check_parameter_dtype(parameter, x->dtype));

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
    static const raw_parameter byte_count = {LW_PARAMETER_VALUE, LW_UINT64};
    if (takes_buffer(parameter)) return elements_for(launched, parameter, x);
    return scalar_for(parameter->kind == LW_PARAMETER_VALUE ? parameter : &byte_count, x);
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
    lw_array *arrays[MAX_PARAMETERS];
    for (int32_t i = 0; i < slots->count; i++) arrays[i] = slots->at[i].array;
    return lw_evaluate(slots->count, arrays);
}

// The written operand whose storage lies lowest in memory beyond `after`, or NULL.
static operand_slot *next_written(const raw_signature *signature, operand_slots *slots,
                                  uintptr_t after) {
    operand_slot *next = NULL;
    for (int32_t i = 0; i < slots->count; i++) {
        const lw_array *x = slots->at[i].array;
        if (signature->parameters[i].kind == LW_PARAMETER_WRITTEN && has_elements(x) &&
            (uintptr_t)x->storage > after &&
            (!next || (uintptr_t)x->storage < (uintptr_t)next->array->storage))
            next = &slots->at[i];
    }
    return next;
}

// A kernel may read what it writes, or leave some of it, so it only ever writes a part.
static lw_status begin_updates(const raw_signature *signature, operand_slots *slots) {
    for (operand_slot *slot = next_written(signature, slots, 0); slot;
         slot = next_written(signature, slots, (uintptr_t)slot->array->storage))
        TRY(begin_write(slot->array, false, &slot->update));
    return LW_OK;
}

// All views of one storage get the same memory, as pointers into one allocation would.
static node *elements_of(const operand_slots *slots, const lw_array *x) {
    for (const operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++)
        if (slot->update.storage == x->storage) return node_retain(slot->update.node);
    return node_of_storage(x->storage);
}

// What the kernel writes may come from any of its operands.
static lw_status find_elements(operand_slots *slots, lw_device *device, faults *found) {
    for (operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++) {
        if (!has_elements(slot->array)) continue;

        slot->elements = elements_of(slots, slot->array);
        if (!node_buffer(slot->elements)) TRY(evaluate_nodes(1, &slot->elements));
        TRY(inherit_faults(found, device, slot->elements));
    }
    return LW_OK;
}

static bool writes_foreign(const operand_slots *slots) {
    for (const operand_slot *slot = slots->at; slot < slots->at + slots->count; slot++)
        if (slot->update.node && is_foreign(slot->update.node)) return true;
    return false;
}

// Through a pointer without a type, a kernel may write any byte.
static bool keeps_bools_plain(const raw_signature *signature, const operand_slots *slots,
                              const storage *written) {
    for (int32_t i = 0; i < slots->count; i++) {
        const lw_array *x = slots->at[i].array;
        if (x->storage == written && (signature->parameters[i].dtype == LW_INFER ||
                                      !takes_parts(&x->layout, x->dtype, written->dtype)))
            return false;
    }
    return true;
}

static lw_argument argument_for(const raw_parameter *parameter, const operand_slot *slot,
                                lw_buffer *empty) {
    const lw_array *x = slot->array;
    if (takes_buffer(parameter) && !has_elements(x)) return LW_BUFFER(empty, 0);
    if (takes_buffer(parameter))
        return (lw_argument){LW_ARGUMENT_BUFFER, .buffer = slot->elements->buffer,
                             .offset = (uint64_t)x->layout.offset,
                             .size = (uint64_t)array_bytes(x)};
    if (parameter->kind == LW_PARAMETER_VALUE) return LW_VALUE(x->dtype, scalar_of(x));

    uint64_t bytes = 0;
    memcpy(&bytes, scalar_of(x), sizeof bytes);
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
    for (int32_t i = 0; i < slots->count; i++)
        arguments[i] = argument_for(&signature->parameters[i], &slots->at[i], empty);
    return lw_kernel_launch(launched, stream_of(device), grid, slots->count, arguments);
}

typedef struct application {
    lw_kernel *kernel;
    lw_grid grid;
} application;

static lw_status apply(const routine_call *call) {
    const application *settings = call->settings;
    lw_kernel *launched = settings->kernel;

    __attribute__((cleanup(slots_release))) operand_slots slots = {0};
    TRY(fill_slots(launched, call->input_count, call->inputs, &slots));
    TRY(evaluate_operands(&slots));
    TRY(begin_updates(&launched->signature, &slots));

    // Nothing may fail once the arrays have been written.
    AUTO_FAULTS(found);
    TRY(find_elements(&slots, device_for(launched, &slots), &found));
    if (writes_foreign(&slots)) TRY(faults_report(&found, device_for(launched, &slots)));
    TRY(launch_on(launched, &settings->grid, &slots));

    for (operand_slot *slot = slots.at; slot < slots.at + slots.count; slot++)
        if (slot->update.node)
            commit_write(&slot->update, &found,
                         keeps_bools_plain(&launched->signature, &slots, slot->array->storage));
    return LW_OK;
}

static void hold_kernel(const routine_call *call, bool is_held) {
    lw_kernel *held = ((const application *)call->settings)->kernel;
    if (is_held)
        lw_kernel_retain(held);
    else
        lw_kernel_release(held);
}

lw_status lw_kernel_apply(lw_kernel *kernel, const lw_grid *grid, int32_t count,
                          lw_array *const *arguments) {
    ENTER();
    if (!kernel) return fail_earlier();
    TRY(check_argument_count(kernel, count, arguments));
    for (int32_t i = 0; i < count; i++)
        if (!arguments[i]) return fail_earlier();

    if (!grid) return FAIL(LW_ERROR_ARGUMENT, "the grid is NULL");

    static const routine applying = {apply, hold_kernel};
    application settings = {kernel};
    TRY(options_read(&settings.grid, sizeof settings.grid, grid));
    settings.grid.size = sizeof settings.grid;
    return call_routine(
        &(routine_call){&applying, NULL, &settings, sizeof settings, count, 0, arguments});
}
