#include "array/primitives/write.h"

#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/primitives/wide.h"
#include "array/schedule/fixed.h"
#include "array/schedule/flush.h"
#include "array/schedule/log.h"
#include "array/schedule/record.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/device/device.h"
#include "core/types/dtype.h"
#include "kernels/ir/truths.h"

#include <stdlib.h>
#include <string.h>

// One write on its way. It owns the arrays.
typedef struct job {
    const array_write *asked;
    array_write words; // What `asked` leads to, if the elements are wide.
    lw_array *values, *places;
    view inputs[3]; // By write_input.
    bool is_fixed, cannot_wait;
} job;

// A job is too large to clear.
static void job_init(const array_write *asked, job *out) {
    out->asked = asked;
    out->words.to.array = out->words.values = out->words.places = NULL;
    out->values = out->places = NULL;
}

static void job_end(job *over) {
    release_word_write(&over->words);
    lw_array_release(over->values);
    lw_array_release(over->places);
}

bool can_combine_atomically(const lw_device *device, const lw_operator *op) {
    const dtype_info *type = dtype_of(op->dtype);
    bool is_word = type->size == 4 || (type->size == 8 && device_capabilities(device)->atomics64);
    return op->commutes && is_word && type->alignment == type->size;
}

// Other code may change what it reads. Or it may never run, and the array would then be lost.
static bool cannot_wait_locked(const lw_array *x) {
    const node *n = x && x->device ? x->storage->node : NULL;
    return n && (may_change_locked(n) || (is_pending_locked(n) && n->is_doubtful));
}

static void look_at_memory(job *own) {
    const array_write *asked = own->asked;

    graph_lock();
    own->is_fixed = is_fixed_locked(asked->to.array->storage->node);
    own->cannot_wait = cannot_wait_locked(asked->values) || cannot_wait_locked(asked->places) ||
                       is_doubtful((callee){.op = asked->op});
    graph_unlock();
}

// x as an input of the write. A copy has its elements as they are now, whatever is written first.
static lw_array *capture_operand(lw_device *device, lw_array *x, lw_dtype dtype,
                                 const layout *shape, bool as_copy, view *out) {
    LW_AUTO(lw_array) *own =
        as_copy ? cast_like(device, x, dtype, shape) : cast_if_needed(device, x, dtype);
    if (!own) return NULL;

    capture_view(own, out);
    TRY_NULL(layout_broadcast(&out->layout, shape, &out->layout));
    return lw_array_retain(own);
}

static lw_status read_operands(job *own, bool has_company) {
    const array_write *asked = own->asked;
    lw_array *destination = asked->to.array;
    lw_device *device;
    TRY(check_operands(asked->places ? 3 : 2,
                       (lw_array *[]){destination, asked->values, asked->places}, &device));
    TRY(check_writable(destination));

    look_at_memory(own);
    const layout *starts = &asked->to.starts;
    view *to = &own->inputs[WRITE_DESTINATION];
    capture_view(destination, to);
    layout_copy(starts, &to->layout);

    bool as_copy = has_company || own->is_fixed;
    if (asked->places) {
        layout shape = *starts;
        TRY(layout_join_shape(&shape, &asked->places->layout));
        TRY(layout_join_shape(&shape, &asked->values->layout));
        *to = view_of_rows(&asked->to);
        TRY(layout_broadcast(starts, &shape, &to->layout));

        own->places = capture_operand(device, asked->places, asked->places->dtype, &shape, as_copy,
                                      &own->inputs[WRITE_PLACES]);
        if (!own->places) return lw_error_status();
    }

    as_copy |=
        needs_words(&(view){asked->values->storage, !asked->values->device, .dtype = LW_BOOL});
    own->values = capture_operand(device, asked->values, destination->dtype, &to->layout, as_copy,
                                  &own->inputs[WRITE_VALUES]);
    return own->values ? LW_OK : lw_error_status();
}

static lw_status read_job(job *own, bool has_company) {
    if (own->asked->values && is_wide_element(own->asked->to.array->dtype)) {
        TRY(write_as_words(own->asked, &own->words));
        own->asked = &own->words;
    }
    return read_operands(own, has_company);
}

static bool has_work(const job *own) {
    return layout_size(&own->inputs[WRITE_DESTINATION].layout) > 0 &&
           array_bytes(own->asked->to.array) > 0;
}

static lw_status check_indices_of(lw_array *x) {
    if (!x) return LW_OK;

    graph_lock();
    bool may_fault = may_fault_locked(x->storage->node);
    graph_unlock();
    return may_fault ? lw_array_check(x) : LW_OK;
}

// A bad index is otherwise reported by the next read of the destination, which other code skips.
static lw_status prepare_fixed(const job *own) {
    LW_AUTO(node) *fixed = node_of_storage(own->asked->to.array->storage);
    if (is_foreign(fixed)) {
        TRY(check_indices_of(own->places));
        TRY(check_indices_of(own->values));
    }
    return make_way(fixed);
}

static lw_status record_job(const job *own, trial *undo) {
    lw_array *destination = own->asked->to.array;
    operation is = {
        NODE_WRITE, destination->storage->dtype, destination->device, {.op = own->asked->op}};
    return record_write(&is, own->places ? 3 : 2, own->inputs, undo);
}

static lw_status read_jobs(int32_t count, job *jobs) {
    lw_status status = LW_OK;

    defer_foreign_reads();
    for (int32_t i = 0; i < count && status == LW_OK; i++) status = read_job(&jobs[i], count > 1);
    resume_foreign_reads();
    return status;
}

// Writes that belong together are not parted by an interrupt.
static lw_status record_jobs(int32_t count, const job *jobs, trial *trials) {
    for (int32_t i = 0; i < count; i++) {
        IGNORE_INTERRUPTS_IF(i > 0);
        if (has_work(&jobs[i])) TRY(record_job(&jobs[i], &trials[i]));
    }
    return LW_OK;
}

// A failure takes back all that has not run.
static lw_status try_jobs(int32_t count, const job *jobs, bool at_once) {
    trial *trials = allocate((size_t)count * sizeof *trials);
    if (!trials) return LW_ERROR_MEMORY;

    lw_status status = record_jobs(count, jobs, trials);
    if (status == LW_OK && at_once) status = run_trials(count, trials);
    end_trials(count, trials, status == LW_OK);
    free(trials);
    return status;
}

static lw_status run_jobs(int32_t count, job *jobs) {
    TRY(read_jobs(count, jobs));

    bool at_once = !is_fusing();
    for (const job *each = jobs; each < jobs + count; each++) {
        at_once |= each->cannot_wait;
        if (each->is_fixed && has_work(each)) TRY(prepare_fixed(each));
    }

    work_log *log = log_if_any(jobs->asked->to.array->device);
    if (log) TRY(flush_if_due(log));
    if (at_once || count > 1) return try_jobs(count, jobs, at_once);

    return has_work(jobs) ? record_job(jobs, NULL) : LW_OK;
}

static lw_status make_writes(int32_t count, const array_write *writes) {
    job only;
    job *jobs = count == 1 ? &only : allocate_uncleared((size_t)count * sizeof *jobs);
    if (!jobs) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < count; i++) job_init(&writes[i], &jobs[i]);
    lw_status status = run_jobs(count, jobs);
    for (int32_t i = 0; i < count; i++) job_end(&jobs[i]);
    if (jobs != &only) free(jobs);
    return status;
}

// Writes on a tape. Each has these arrays, of which the second views the starts of the first's
// rows.
enum { TAPED_ARRAY, TAPED_STARTS, TAPED_VALUES, TAPED_PLACES, TAPED_COUNT };

typedef struct taped_write {
    int64_t step, length;
    lw_operator *op;
} taped_write;

static lw_status run_taped_writes(const routine_call *call) {
    int32_t count = call->input_count / TAPED_COUNT;
    if (count <= 0) return LW_OK;

    array_write only;
    array_write *writes = count == 1 ? &only : allocate_uncleared((size_t)count * sizeof *writes);
    if (!writes) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < count; i++) {
        lw_array *const *arrays = call->inputs + (ptrdiff_t)i * TAPED_COUNT;
        const taped_write *rest = (const taped_write *)call->settings + i;
        writes[i].to.array = arrays[TAPED_ARRAY];
        layout_copy(&arrays[TAPED_STARTS]->layout, &writes[i].to.starts);
        writes[i].to.step = rest->step;
        writes[i].to.length = rest->length;
        writes[i].values = arrays[TAPED_VALUES];
        writes[i].places = arrays[TAPED_PLACES];
        writes[i].op = rest->op;
    }

    lw_status status = make_writes(count, writes);
    if (writes != &only) free(writes);
    return status;
}

static void hold_operators(const routine_call *call, bool is_held) {
    const taped_write *writes = call->settings;
    for (int32_t i = 0; i < call->input_count / TAPED_COUNT; i++)
        (is_held ? callee_retain : callee_release)((callee){.op = writes[i].op});
}

static lw_status tape_writes(int32_t count, const array_write *writes, lw_array **arrays,
                             taped_write *rest) {
    static const routine plain = {run_taped_writes, hold_operators, ONLY_RECORDS};
    static const routine by_snippet = {run_taped_writes, hold_operators};
    const routine *writing = &plain;

    for (int32_t i = 0; i < count; i++) {
        const array_write *each = &writes[i];
        lw_array **own = arrays + (ptrdiff_t)i * TAPED_COUNT;
        own[TAPED_ARRAY] = each->to.array;
        own[TAPED_STARTS] = array_view(each->to.array, &each->to.starts);
        own[TAPED_VALUES] = each->values;
        own[TAPED_PLACES] = each->places;
        rest[i] = (taped_write){each->to.step, each->to.length, each->op};
        if (users_function((callee){.op = each->op})) writing = &by_snippet;
        if (!own[TAPED_STARTS]) return lw_error_status();
    }
    return call_routine(&(routine_call){writing, NULL, rest, (size_t)count * sizeof *rest,
                                        count * TAPED_COUNT, 0, arrays});
}

lw_status write_all(int32_t count, const array_write *writes) {
    if (count == 0) return LW_OK;
    if (!is_recording()) return make_writes(count, writes);

    lw_array **arrays = (lw_array **)allocate((size_t)count * TAPED_COUNT * sizeof(lw_array *));
    taped_write *rest = allocate((size_t)count * sizeof *rest);
    lw_status status = arrays && rest ? tape_writes(count, writes, arrays, rest) : LW_ERROR_MEMORY;

    for (int32_t i = 0; arrays && i < count; i++)
        lw_array_release(arrays[i * TAPED_COUNT + TAPED_STARTS]);
    free((void *)arrays);
    free(rest);
    return status;
}

// As the last step of Python's `x[a:b] += y` is.
static bool is_assigned_to_itself(const lw_array *destination, const lw_array *source) {
    const layout *to = &destination->layout, *from = &source->layout;
    size_t size = (size_t)to->ndim * sizeof(int64_t);
    return destination->storage == source->storage && destination->dtype == source->dtype &&
           !destination->read_only_as && !holds_bool(source->dtype) && to->offset == from->offset &&
           to->ndim == from->ndim && memcmp(to->shape, from->shape, size) == 0 &&
           memcmp(to->strides, from->strides, size) == 0;
}

static lw_status describe_assignment(lw_array *destination, lw_array *source, array_write *out) {
    if (!destination || !source) return fail_earlier();

    out->to.array = destination;
    layout_copy(&destination->layout, &out->to.starts);
    out->to.step = out->to.length = 0;
    out->values = source;
    out->places = NULL;
    out->op = NULL;
    return check_conversion(source, destination->dtype, "the destination");
}

lw_status lw_assign(lw_array *destination, lw_array *source) {
    ENTER();
    array_write only;
    TRY(describe_assignment(destination, source, &only));
    return is_assigned_to_itself(destination, source) ? check_not_lost(source->device)
                                                      : write_all(1, &only);
}

lw_status lw_assign_all(int32_t count, lw_array *const *destinations, lw_array *const *sources) {
    ENTER();
    lw_device *device;
    TRY(check_operands(count, destinations, &device));
    TRY(check_operands(count, sources, &device));

    array_write *writes = allocate(((size_t)count + 1) * sizeof *writes);
    lw_status status = writes ? LW_OK : fail_earlier();
    for (int32_t i = 0; i < count && status == LW_OK; i++)
        status = describe_assignment(destinations[i], sources[i], &writes[i]);

    if (status == LW_OK) status = write_all(count, writes);
    free(writes);
    return status;
}
