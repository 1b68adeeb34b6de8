#include "array/recording.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

_Thread_local lw_recording *open_recording;

static routine_call settings_of(const taped_item *item) {
    return (routine_call){item->routine, item->is.device, item->settings, item->settings_size,
                          item->input_count};
}

static void recording_free(lw_recording *r) {
    VECTOR_EACH (each, &r->scenes) {
        for (int32_t i = 0; i < KEPT_REHEARSALS; i++) rehearsal_release(each->rehearsals[i]);
        free(each->inputs.at);
        free(each->outputs.at);
        free(each->sources.at);
    }
    VECTOR_EACH (each, &r->items) {
        if (each->routine && each->routine->hold)
            each->routine->hold((routine_call[]){settings_of(each)}, false);
        callee_release(each->is.calls);
        lw_device_release(each->is.device);
        free(each->settings);
    }
    VECTOR_EACH (each, &r->views) lw_device_release(each->device);
    VECTOR_EACH (each, &r->variables) lw_array_release(each->outer);

    hash_table_free(&r->numbers_of_storages, free);
    free(r->outers.at);
    free(r->scenes.at);
    free(r->variables.at);
    free(r->items.at);
    free(r->views.at);
    free(r->numbers.at);
    free(r);
}

// The recordings of this thread, less those that have been abandoned.
static lw_recording *open_recordings(void) {
    for (lw_recording **link = &open_recording; *link;) {
        lw_recording *each = *link;
        if (each->state != ABANDONED) {
            link = &each->enclosing;
            continue;
        }
        *link = each->enclosing;
        recording_free(each);
    }
    return open_recording;
}

uint64_t recording_number(void) {
    return open_recordings() ? open_recording->number : 0;
}

// Variables and views

// An address would not do, as the tape keeps no temporary alive.
static uint64_t name_of(storage *named) {
    static atomic_uint_fast64_t last;

    uint64_t name = 0;
    atomic_compare_exchange_strong(&named->name, &name, ++last);
    return named->name;
}

// `is_new` says that the storage is an argument's or an output, if the tape has not met it yet.
static lw_status find_variable(lw_recording *r, storage *of, bool is_new, int32_t *out) {
    uint64_t name = name_of(of);
    int32_t *known = hash_table_find(&r->numbers_of_storages, &name, sizeof name);
    *out = known ? *known : r->variables.count;
    if (known) return LW_OK;

    TRY(vector_push(&r->variables, (variable){NULL, -1, 0, of->dtype, of->bytes, INT64_MAX, 0, 1}));
    if (!is_new) r->variables.at[*out].outer = array_of_storage(of);
    if (!is_new && !r->variables.at[*out].outer) return LW_ERROR_MEMORY;

    known = allocate(sizeof *known);
    if (known) *known = *out;
    if (known && hash_table_add(&r->numbers_of_storages, &name, sizeof name, known) == LW_OK)
        return LW_OK;

    free(known);
    return LW_ERROR_MEMORY;
}

static void note_reach(const view *seen, variable *of) {
    byte_range reached;
    if (layout_size(&seen->layout) == 0 ||
        !layout_measure(&seen->layout, dtype_of(seen->dtype)->size, &reached))
        return;

    int32_t alignment = dtype_of(seen->dtype)->alignment;
    if (alignment > of->alignment) of->alignment = alignment;

    int64_t along_row =
        seen->has_rows && seen->row.length ? seen->row.step * (seen->row.length - 1) : 0;
    int64_t first = seen->layout.offset - reached.before + (along_row < 0 ? along_row : 0);
    int64_t end = seen->layout.offset + reached.after + (along_row > 0 ? along_row : 0);
    if (first < of->first_byte) of->first_byte = first;
    if (end > of->end_byte) of->end_byte = end;
}

// A handle of a later recording is one of ours too, as lw_recording_argument has looked at its
// source.
static lw_status note_handle(const lw_recording *r, uint64_t argument_of, storage *reached,
                             variable *own) {
    if (!own->has_own_handle || own->outer || argument_of >= r->number) return LW_OK;

    own->outer = array_of_storage(reached);
    return own->outer ? LW_OK : LW_ERROR_MEMORY;
}

static lw_status add_view(lw_recording *r, const view *seen, bool is_new) {
    const layout *where = &seen->layout;
    taped_view added = {.dtype = seen->dtype,
                        .is_scalar = seen->is_scalar,
                        .has_rows = seen->has_rows,
                        .row = seen->row,
                        .offset = where->offset,
                        .ndim = where->ndim,
                        .first_number = r->numbers.count};
    int32_t known = r->variables.count;
    TRY(find_variable(r, seen->storage, is_new, &added.variable));
    if (added.variable == known && !is_new && !seen->is_scalar) TRY(vector_push(&r->outers, known));
    for (int32_t i = 0; i < where->ndim; i++) TRY(vector_push(&r->numbers, where->shape[i]));
    for (int32_t i = 0; i < where->ndim; i++) TRY(vector_push(&r->numbers, where->strides[i]));

    variable *own = &r->variables.at[added.variable];
    own->last_item = r->items.count;
    note_reach(seen, own);
    TRY(note_handle(r, seen->argument_of, seen->storage, own));
    return vector_push(&r->views, added);
}

static lw_status add_array(lw_recording *r, const lw_array *x, bool is_new) {
    if (!x) return vector_push(&r->views, (taped_view){NO_VARIABLE});

    view seen;
    capture_view(x, &seen);
    TRY(add_view(r, &seen, is_new && x->device));

    taped_view *added = &r->views.at[r->views.count - 1];
    added->device = lw_device_retain(x->device);
    added->is_weak = x->is_weak;
    added->read_only_as = x->read_only_as;
    return LW_OK;
}

// Items

static lw_status add_item(lw_recording *r, taped_item added) {
    added.call = present_call();
    added.first_view = r->views.count - added.input_count - added.output_count;
    TRY(vector_push(&r->items, added));

    lw_device_retain(added.is.device);
    callee_retain(added.is.calls);
    return LW_OK;
}

static lw_status add_operation(lw_recording *r, const operation *is, int32_t count,
                               const view *inputs, storage *result) {
    for (int32_t i = 0; i < count; i++) TRY(add_view(r, &inputs[i], false));
    TRY(add_view(r, &(view){result, .dtype = result->dtype}, true));
    return add_item(
        r, (taped_item){*is, .bytes = result->bytes, .input_count = count, .output_count = 1});
}

static lw_status add_routine(lw_recording *r, const routine_call *call) {
    for (int32_t i = 0; i < call->input_count; i++) TRY(add_array(r, call->inputs[i], false));
    for (int32_t i = 0; i < call->output_count; i++) TRY(add_array(r, call->outputs[i], true));
    if (call->input_count + call->output_count > r->most_arrays)
        r->most_arrays = call->input_count + call->output_count;

    TRY(vector_reserve(&r->items, 1));
    void *settings = allocate(call->settings_size + 1);
    if (!settings) return LW_ERROR_MEMORY;

    if (call->settings) memcpy(settings, call->settings, call->settings_size);
    if (call->routine->hold) call->routine->hold(call, true);
    return add_item(r, (taped_item){{.device = call->device},
                                    NULL,
                                    0,
                                    call->routine,
                                    settings,
                                    call->settings_size,
                                    0,
                                    call->input_count,
                                    call->output_count});
}

// The call has taken effect, so a failure to note it is left to lw_record_end.
void tape_operation(const operation *is, int32_t count, const view *inputs, storage *result) {
    saved_error before = error_save();
    for (lw_recording *r = open_recordings(); r; r = r->enclosing)
        r->lacks_memory = r->lacks_memory || add_operation(r, is, count, inputs, result) != LW_OK;
    error_restore(before);
}

lw_status call_routine(const routine_call *call) {
    if (!is_recording()) return call->routine->run(call);

    lw_recording *paused = open_recordings();
    open_recording = NULL;
    lw_status status = call->routine->run(call);
    open_recording = paused;
    TRY(status);

    saved_error before = error_save();
    for (lw_recording *r = paused; r; r = r->enclosing)
        r->lacks_memory = r->lacks_memory || add_routine(r, call) != LW_OK;
    error_restore(before);
    return LW_OK;
}

lw_status refuse_if_recording(const char *deed) {
    if (!is_recording() || !open_recordings()) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "this %s, which cannot be recorded: do it before or after the recording", deed);
}

// Beginning and ending

lw_recording *lw_record_begin(int32_t count, lw_array *const *arguments) {
    ENTER();
    TRY_NULL(check_list(count, arguments));
    lw_recording *r = allocate(sizeof *r);
    if (!r) return NULL;

    static atomic_uint_fast64_t last_number;
    r->number = ++last_number;
    r->references = 1;
    r->argument_count = count;
    for (int32_t i = 0; i < count; i++) {
        if (add_array(r, arguments[i], true) != LW_OK) {
            recording_free(r);
            return NULL;
        }

        variable *own = &r->variables.at[r->views.at[i].variable];
        if (own->argument < 0 && !own->outer) own->argument = i;
    }

    r->enclosing = open_recordings();
    return open_recording = r;
}

lw_array *lw_recording_argument(lw_recording *recording, lw_array *argument) {
    ENTER();
    if (!recording || !argument) return FAIL_EARLIER_NULL();

    uint64_t name = name_of(argument->storage);
    bool is_argument = false;
    for (lw_recording *r = recording == open_recordings() ? recording : NULL; r; r = r->enclosing) {
        const int32_t *number = hash_table_find(&r->numbers_of_storages, &name, sizeof name);
        variable *own = number ? &r->variables.at[*number] : NULL;
        if (own && r != recording)
            TRY_NULL(note_handle(r, argument->argument_of, argument->storage, own));
        if (own && r == recording) is_argument = own->has_own_handle = own->argument >= 0;
    }
    if (!is_argument)
        return FAIL_NULL(LW_ERROR_ARGUMENT,
                         "the array is no argument of the thread's latest recording");

    lw_array *own = array_view(argument, &argument->layout);
    if (own) own->argument_of = recording->number;
    return own;
}

lw_status end_tape(lw_recording *recording, int32_t count, lw_array *const *results) {
    if (!recording) return fail_earlier();
    TRY(check_list(count, results));
    if (recording != open_recordings())
        return FAIL(LW_ERROR_ARGUMENT,
                    "this is not the latest recording that the thread has begun");

    for (int32_t i = 0; i < count && !recording->lacks_memory; i++) {
        recording->lacks_memory = add_array(recording, results[i], false) != LW_OK;
        if (recording->lacks_memory) break;

        int32_t number = recording->views.at[recording->views.count - 1].variable;
        recording->variables.at[number].last_item = IS_RESULT;
    }
    VECTOR_EACH (each, &recording->variables)
        if ((each->outer || each->argument >= 0) && each->last_item != IS_RESULT)
            each->last_item = OUTLIVES_TAPE;

    open_recording = recording->enclosing;
    recording->result_count = count;
    recording->state = ENDED;
    hash_table_free(&recording->numbers_of_storages, free);
    return recording->lacks_memory
               ? FAIL(LW_ERROR_MEMORY, "the host has no memory for the recording")
               : LW_OK;
}

lw_recording *lw_recording_retain(lw_recording *recording) {
    if (recording) reference_add(&recording->references);
    return recording;
}

// One that is open is freed by its own thread.
void lw_recording_release(lw_recording *recording) {
    if (!recording || !reference_drop(&recording->references)) return;

    if (atomic_exchange(&recording->state, ABANDONED) == ENDED)
        recording_free(recording);
    else
        open_recordings();
}
