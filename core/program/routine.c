#include "core/program/routine.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/interrupt.h"
#include "core/device/selection.h"
#include "core/memory/buffer.h"
#include "core/memory/buffer_block.h"
#include "core/memory/transfer.h"
#include "core/stream/span.h"

#include <stdio.h>

enum { OPERAND_ALIGNMENT = 16, WORKSPACE_ALIGNMENT = 128 };

// One routine on its way from a caller to a driver.
typedef struct routine_work {
    lw_driver_routine routine;
    routine_operands operands;
    uint64_t sizes[LW_ROUTINE_OPERANDS];

    lw_stream *runner; // The caller's stream, or the host's.
    routine_plan *plan;

    // The caller's places, or copies where the driver cannot use those. The buffers are retained.
    operand_place places[LW_ROUTINE_OPERANDS];
    operand_place workspace;
} routine_work;

static void end_work(routine_work *work) {
    for (int32_t i = 0; i < LW_ROUTINE_OPERANDS; i++) lw_buffer_release(work->places[i].buffer);
    lw_buffer_release(work->workspace.buffer);
    if (work->plan) routine_plans_put(&work->runner->shared->plans, work->plan);
}

#define AUTO_WORK(name) __attribute__((cleanup(end_work))) routine_work name = {0}

// Planning

static lw_status describe(const lw_driver_routine *routine, routine_work *work) {
    work->routine = *routine;
    work->routine.size = sizeof *routine;
    TRY(list_routine_operands(routine, &work->operands));

    bool is_empty = routine->count == 0;
    for (uint32_t axis = 0; axis < routine->rank; axis++) is_empty |= routine->extents[axis] == 0;
    if (is_empty) return FAIL(LW_ERROR_ARGUMENT, "%s has nothing to work on", work->operands.name);

    for (int32_t i = 0; i < work->operands.count; i++)
        work->sizes[i] = operand_bytes(&work->operands.at[i], routine->count);
    return LW_OK;
}

static lw_status plan_on(lw_stream *runner, routine_work *work) {
    work->runner = runner;
    return routine_plans_take(&runner->shared->plans, runner->queue, &work->routine, &work->plan);
}

// The host then stays open as long as the device, with its threads and its plans.
static lw_status find_host(shared_device *shared, shared_device **out) {
    *out = shared->host;
    if (*out) return LW_OK;

    shared_device *none = NULL;
    TRY(select_device("host", out));
    if (*out != shared && atomic_compare_exchange_strong(&shared->host, &none, *out)) return LW_OK;

    // It is the device itself, or another thread has kept it.
    shared_device_release(*out);
    return LW_OK;
}

// The last error says why the device has not taken the routine.
static lw_status plan_on_host(shared_device *shared, routine_work *work) {
    char reason[sizeof(lw_driver_error)];
    (void)snprintf(reason, sizeof reason, "%s", error_cause());

    shared_device *host = NULL;
    lw_status status = find_host(shared, &host);
    if (host == shared) return FAIL(LW_ERROR_UNSUPPORTED, "%s", reason);

    if (status == LW_OK) status = plan_on(&host->own_stream, work);
    if (status == LW_OK) return LW_OK;
    return FAIL(status, "%s, and the host cannot run %s in its place: %s", reason,
                work->operands.name, error_cause());
}

static lw_status plan_anywhere(lw_stream *stream, routine_work *work) {
    saved_error saved = error_save();
    lw_status status = plan_on(stream, work);
    if (status == LW_ERROR_UNSUPPORTED) status = plan_on_host(stream->shared, work);

    error_settle(saved, status);
    return status;
}

lw_status routine_is_taken(lw_stream *stream, const lw_driver_routine *routine, bool *is_taken) {
    *is_taken = false;
    AUTO_WORK(work);
    TRY(describe(routine, &work));

    saved_error saved = error_save();
    lw_status status = plan_on(stream, &work);
    *is_taken = status == LW_OK;
    return error_settle(saved, status == LW_ERROR_UNSUPPORTED ? LW_OK : status);
}

// Memory

static lw_status check_places(const lw_stream *stream, const routine_work *work,
                              const operand_place *places) {
    for (int32_t i = 0; i < work->operands.count; i++) {
        if (work->sizes[i] == 0) continue;

        const char *name = work->operands.at[i].name;
        TRY(check_stream(name, places[i].buffer, stream));
        TRY(check_range(name, places[i].buffer, places[i].offset, work->sizes[i]));
    }
    return LW_OK;
}

static lw_status take_from_pool(lw_stream *runner, uint64_t size, operand_place *out) {
    uint64_t padding = -pool_buffer_start(&runner->device) % WORKSPACE_ALIGNMENT;
    out->buffer = lw_buffer_create(&runner->device, size > INT64_MAX ? size : size + padding);
    out->offset = padding;
    return out->buffer ? LW_OK : lw_error_status();
}

static lw_status bring_operand(lw_stream *stream, routine_work *work, int32_t index,
                               const operand_place *given) {
    operand_place *used = &work->places[index];
    bool is_aligned = (given->buffer->start + given->offset) % OPERAND_ALIGNMENT == 0;
    if (work->runner == stream && is_aligned) {
        *used = (operand_place){lw_buffer_retain(given->buffer), given->offset};
        return LW_OK;
    }

    TRY(take_from_pool(work->runner, work->sizes[index], used));
    if (!is_read(&work->operands.at[index])) return LW_OK;
    return lw_buffer_copy(used->buffer, used->offset, given->buffer, given->offset,
                          work->sizes[index], stream);
}

static lw_status return_results(lw_stream *stream, const routine_work *work,
                                const operand_place *places) {
    for (int32_t i = 0; i < work->operands.count; i++) {
        const operand_place *used = &work->places[i];
        if (!used->buffer || used->buffer == places[i].buffer) continue;
        if (!is_result(&work->operands.at[i])) continue;

        TRY(lw_buffer_copy(places[i].buffer, places[i].offset, used->buffer, used->offset,
                           work->sizes[i], stream));
    }
    return LW_OK;
}

// Running

typedef struct use_list {
    size_t count;
    memory_use at[LW_ROUTINE_OPERANDS + 2]; // The others are the workspace and the plan.
} use_list;

static lw_driver_operand bind(const operand_place *place, uint64_t size, bool is_written,
                              use_list *uses) {
    if (!place->buffer) return (lw_driver_operand){0};

    block *memory = place->buffer->block;
    uses->at[uses->count++] = (memory_use){&memory->history, is_written};
    return (lw_driver_operand){memory->memory, place->buffer->start + place->offset, size};
}

// A routine does at least this much work for each byte. It only decides whether a wait polls.
enum { WORK_PER_BYTE = 16 };

static lw_status submit(const routine_work *work) {
    routine_plan *plan = work->plan;
    queue *target = work->runner->queue;

    use_list uses = {1, {{&plan->runs, true}}};
    lw_driver_operands bound = {sizeof bound, .is_interrupted = interrupt_check()};
    bound.workspace = bind(&work->workspace, plan->workspace_bytes, true, &uses);
    uint64_t bytes = 0;
    for (int32_t i = 0; i < work->operands.count; i++) {
        bool is_written = work->operands.at[i].role != OPERAND_READ;
        bound.at[i] = bind(&work->places[i], work->sizes[i], is_written, &uses);
        bytes += work->sizes[i];
    }
    TRY(uses_begin(target, uses.count, uses.at));

    TRACE_SPAN(target, "routine", work->operands.name, .bytes = bytes);
    KEEP_FLOAT_MODE();
    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status =
        target->device->driver->routine_run(target->handle, plan->handle, &bound, &error);

    lw_status ended = uses_end(target, uses.count, uses.at);
    connection_add_backlog(target->device, bytes * WORK_PER_BYTE);
    TRY(connection_result(target->device, status, &error));
    return ended;
}

lw_status routine_run(lw_stream *stream, const lw_driver_routine *routine,
                      const operand_place *places) {
    AUTO_WORK(work);
    TRY(describe(routine, &work));
    TRY(check_places(stream, &work, places));
    TRY(plan_anywhere(stream, &work));

    for (int32_t i = 0; i < work.operands.count; i++)
        if (work.sizes[i] > 0) TRY(bring_operand(stream, &work, i, &places[i]));
    if (work.plan->workspace_bytes > 0)
        TRY(take_from_pool(work.runner, work.plan->workspace_bytes, &work.workspace));

    TRY(submit(&work));
    return return_results(stream, &work, places);
}
