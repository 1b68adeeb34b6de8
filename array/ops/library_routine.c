#include "array/ops/library_routine.h"

#include "array/direct.h"
#include "array/ops/results.h"
#include "array/primitives/cast.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/program/routine.h"

typedef struct routine_settings {
    lw_driver_routine routine;
    layout batch;
} routine_settings;

// An array for each operand.
typedef struct operand_arrays {
    lw_array *at[LW_ROUTINE_OPERANDS];
} operand_arrays;

static void release_arrays(operand_arrays *arrays) {
    for (int32_t i = 0; i < LW_ROUTINE_OPERANDS; i++) lw_array_release(arrays->at[i]);
}

static lw_driver_routine for_batch(const lw_driver_routine *wanted, const layout *batch) {
    lw_driver_routine counted = *wanted;
    counted.count = (uint64_t)layout_size(batch);
    return counted;
}

static bool has_work(const lw_driver_routine *wanted) {
    for (uint32_t axis = 0; axis < wanted->rank; axis++)
        if (wanted->extents[axis] == 0) return false;
    return wanted->count > 0;
}

lw_status library_takes(lw_device *device, const lw_driver_routine *wanted, const layout *batch,
                        bool *is_taken) {
    lw_driver_routine counted = for_batch(wanted, batch);
    *is_taken = false;
    return has_work(&counted) ? routine_is_taken(stream_of(device), &counted, is_taken) : LW_OK;
}

static lw_status shape_of(const routine_operand *item, const layout *batch, layout *out) {
    if (batch->ndim + item->ndim > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "an array has at most %d dimensions, and %s would need %d",
                    LW_MAX_DIMS, item->name, batch->ndim + item->ndim);

    layout_copy(batch, out);
    for (int32_t axis = 0; axis < item->ndim; axis++)
        out->shape[out->ndim++] = (int64_t)item->shape[axis];
    return LW_OK;
}

// x, packed. Where the routine writes to it, that is a copy which nothing else can reach.
static lw_array *operand_from(lw_device *device, lw_array *x, const routine_operand *item,
                              const layout *shape) {
    bool fits = x->device && x->dtype == item->dtype && layout_has_shape_of(&x->layout, shape);
    if (fits && item->role == OPERAND_READ) return array_packed(x);

    LW_AUTO(lw_array) *copy = cast_like(device, x, item->dtype, shape);
    return array_snapshot(copy);
}

static lw_status make_operands(const routine_call *call, const routine_operands *operands,
                               operand_arrays *out) {
    const routine_settings *settings = call->settings;
    lw_array *const *next_input = call->inputs;

    for (int32_t i = 0; i < operands->count; i++) {
        const routine_operand *item = &operands->at[i];
        layout shape;
        TRY(shape_of(item, &settings->batch, &shape));

        if (!has_work(&settings->routine))
            out->at[i] = lw_zeros(call->device, item->dtype, shape.ndim, shape.shape);
        else if (is_read(item))
            out->at[i] = operand_from(call->device, *next_input++, item, &shape);
        else
            out->at[i] = lw_empty(call->device, item->dtype, shape.ndim, shape.shape);
        if (!out->at[i]) return fail_earlier();
    }
    return LW_OK;
}

static lw_status pass_on_faults(lw_device *device, const routine_operands *operands,
                                const operand_arrays *arrays) {
    for (int32_t to = 0; to < operands->count; to++) {
        if (!is_result(&operands->at[to])) continue;

        faults *into = &arrays->at[to]->storage->node->faults;
        for (int32_t from = 0; from < operands->count; from++)
            if (from != to && is_read(&operands->at[from]))
                TRY(inherit_faults(into, device, arrays->at[from]->storage->node));
    }
    return LW_OK;
}

static lw_status run_on_arrays(const routine_call *call) {
    const lw_driver_routine *wanted = &((const routine_settings *)call->settings)->routine;
    routine_operands operands;
    TRY(list_routine_operands(wanted, &operands));

    __attribute__((cleanup(release_arrays))) operand_arrays arrays = {0};
    TRY(make_operands(call, &operands, &arrays));

    if (has_work(wanted)) {
        operand_place places[LW_ROUTINE_OPERANDS];
        for (int32_t i = 0; i < operands.count; i++)
            places[i] = (operand_place){buffer_of(arrays.at[i]), arrays.at[i]->layout.offset};
        TRY(pass_on_faults(call->device, &operands, &arrays));
        TRY(routine_run(stream_of(call->device), wanted, places));
    }

    lw_array **output = call->outputs;
    for (int32_t i = 0; i < operands.count; i++)
        if (is_result(&operands.at[i])) *output++ = lw_array_retain(arrays.at[i]);
    return LW_OK;
}

lw_status library_routine(lw_device *device, const lw_driver_routine *wanted, const layout *batch,
                          lw_array *const *inputs, lw_array **results) {
    routine_settings settings = {for_batch(wanted, batch)};
    layout_copy(batch, &settings.batch);
    routine_operands operands;
    TRY(list_routine_operands(&settings.routine, &operands));

    static const routine by_library = {run_on_arrays};
    routine_call call = {&by_library, device, &settings, sizeof settings, 0, 0, inputs, results};
    for (int32_t i = 0; i < operands.count; i++) {
        call.input_count += is_read(&operands.at[i]);
        call.output_count += is_result(&operands.at[i]);
    }

    TRY(begin_results(call.output_count, results));
    TRY(check_list(call.input_count, inputs));
    return call_routine(&call);
}
