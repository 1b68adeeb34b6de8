// Replays a recording: see tape.h.
#include "array/recording.h"
#include "array/schedule/record.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// A variable in one replay.
typedef struct binding {
    storage *storage;
    int64_t shift;   // From the recorded offsets.
    lw_array *owner; // Of a storage that the replay has made, unless that is `temporary`.
    _Alignas(storage) char temporary[sizeof(storage)];
} binding;

typedef struct replay {
    const lw_recording *recording;
    binding *bindings;
    lw_array *arrays; // The handles that a routine gets. They hold nothing.
    lw_array **pointers;
} replay;

// Arguments

static const char *mismatch_of_one(const lw_recording *r, const taped_view *recorded,
                                   const lw_array *x) {
    layout where;
    layout_of_taped(r, recorded, &where);
    size_t size = (size_t)where.ndim * sizeof(int64_t);

    if (x->dtype != recorded->dtype || x->is_weak != recorded->is_weak) return "has another dtype";
    if (x->layout.ndim != where.ndim || memcmp(x->layout.shape, where.shape, size) != 0)
        return "has another shape";
    if (x->device != recorded->device) return "is on another device or stream";
    if (!x->read_only_as != !recorded->read_only_as) return "is read-only, or is no longer";
    for (int32_t axis = 0; axis < where.ndim; axis++)
        if (where.shape[axis] > 1 && x->layout.strides[axis] != where.strides[axis])
            return "has other strides";
    return NULL;
}

// How argument `number` differs from the recorded one, in words; or NULL.
static const char *mismatch(const lw_recording *r, lw_array *const *arguments, int32_t number) {
    const taped_view *recorded = &r->views.at[number];
    const variable *of = &r->variables.at[recorded->variable];
    const lw_array *x = arguments[number];
    const char *found = mismatch_of_one(r, recorded, x);
    if (found) return found;

    if (of->outer) {
        size_t size = (size_t)dtype_of(x->dtype)->size;
        bool is_same = memcmp(scalar_of(x), of->outer->storage->scalar + recorded->offset, size) == 0;
        return is_same ? NULL : "is a scalar of another value";
    }

    const lw_array *first = arguments[of->argument];
    int64_t shift = x->layout.offset - recorded->offset;
    if (x->storage != first->storage ||
        shift != first->layout.offset - r->views.at[of->argument].offset)
        return "does not share elements with an earlier argument as it did";

    bool is_within = of->first_byte > of->end_byte ||
                     (of->first_byte + shift >= 0 && of->end_byte + shift <= x->storage->bytes);
    return is_within ? NULL : "lacks elements beside its own that the recording uses";
}

static lw_status check_replayable(const lw_recording *r, int32_t count, lw_array *const *arguments) {
    if (!r) return fail_earlier();
    if (r->state != ENDED || r->lacks_memory)
        return FAIL(LW_ERROR_ARGUMENT, "the recording has not been ended with success");
    return check_list(count, arguments);
}

int32_t lw_recording_accepts(const lw_recording *recording, int32_t count,
                             lw_array *const *arguments) {
    ENTER();
    if (check_replayable(recording, count, arguments) != LW_OK) return -1;
    if (count != recording->argument_count) return 0;

    for (int32_t i = 0; i < count; i++)
        if (mismatch(recording, arguments, i)) return 0;
    return 1;
}

static lw_status check_arguments(const lw_recording *r, int32_t count, lw_array *const *arguments) {
    if (count != r->argument_count)
        return FAIL(LW_ERROR_ARGUMENT, "the recording takes %d arguments, not %d", r->argument_count,
                    count);

    for (int32_t i = 0; i < count; i++) {
        const char *found = mismatch(r, arguments, i);
        if (!found) continue;

        layout recorded;
        layout_of_taped(r, &r->views.at[i], &recorded);
        return FAIL(LW_ERROR_ARGUMENT, "argument %d %s: it is %s of shape %s, and was %s of shape %s",
                    i, found, dtype_of(arguments[i]->dtype)->name, SHAPE_TEXT(&arguments[i]->layout),
                    dtype_of(r->views.at[i].dtype)->name, SHAPE_TEXT(&recorded));
    }
    return LW_OK;
}

// Variables

static void unbind(binding *over) {
    if (over->storage == (storage *)over->temporary) node_leave_storage(over->storage->node);
    lw_array_release(over->owner);
    over->storage = NULL;
    over->owner = NULL;
}

static void replay_free(replay *over) {
    for (int32_t i = 0; over->bindings && i < over->recording->variables.count; i++)
        if (over->bindings[i].storage) unbind(&over->bindings[i]);
    free(over->bindings);
    free(over->arrays);
    free((void *)over->pointers);
}

static lw_status bind_variables(replay *now, lw_array *const *arguments) {
    const lw_recording *r = now->recording;
    now->bindings = allocate(((size_t)r->variables.count + 1) * sizeof *now->bindings);
    now->arrays = allocate_uncleared(((size_t)r->most_arrays + 1) * sizeof *now->arrays);
    now->pointers = (lw_array **)allocate_uncleared(((size_t)r->most_arrays + 1) * sizeof(lw_array *));
    if (!now->bindings || !now->arrays || !now->pointers) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < r->variables.count; i++) {
        const variable *each = &r->variables.at[i];
        if (each->outer) now->bindings[i].storage = each->outer->storage;
        if (each->argument < 0) continue;

        const lw_array *given = arguments[each->argument];
        now->bindings[i].storage = given->storage;
        now->bindings[i].shift = given->layout.offset - r->views.at[each->argument].offset;
    }
    return LW_OK;
}

static void bind_view(const replay *now, const taped_view *recorded, view *out) {
    const binding *bound = &now->bindings[recorded->variable];
    out->storage = bound->storage;
    out->is_scalar = recorded->is_scalar;
    out->dtype = recorded->dtype;
    out->has_rows = recorded->has_rows;
    out->row = recorded->row;
    layout_of_taped(now->recording, recorded, &out->layout);
    out->layout.offset += bound->shift;
}

static lw_array *bind_array(const replay *now, const taped_view *recorded, lw_array *out) {
    if (recorded->variable == NO_VARIABLE) return NULL;

    const binding *bound = &now->bindings[recorded->variable];
    atomic_init(&out->references, 1);
    out->storage = bound->storage;
    out->device = recorded->device;
    out->dtype = recorded->dtype;
    out->is_weak = recorded->is_weak;
    out->read_only_as = recorded->read_only_as;
    layout_of_taped(now->recording, recorded, &out->layout);
    out->layout.offset += bound->shift;
    return out;
}

// Items

static lw_status replay_operation(const replay *now, const taped_item *item) {
    const taped_view *recorded = now->recording->views.at + item->first_view;
    view inputs[LW_MAX_ARITY];
    for (int32_t i = 0; i < item->input_count; i++) bind_view(now, &recorded[i], &inputs[i]);

    node *made = record_operation(&item->is, item->bytes, item->input_count, inputs, item->call);
    if (!made) return lw_error_status();

    int32_t number = recorded[item->input_count].variable;
    binding *bound = &now->bindings[number];
    if (now->recording->variables.at[number].last_item == INT32_MAX) {
        bound->owner = array_of_node(made, &(layout){0});
        if (!bound->owner) return lw_error_status();
        bound->storage = bound->owner->storage;
    } else {
        bound->storage = (storage *)bound->temporary;
        *bound->storage = (storage){1, made, item->is.dtype, item->bytes};
    }

    if (is_recording()) tape_operation(&item->is, item->input_count, inputs, bound->storage);
    return LW_OK;
}

static lw_status replay_routine(const replay *now, const taped_item *item) {
    const taped_view *recorded = now->recording->views.at + item->first_view;
    lw_array **outputs = now->pointers + item->input_count;
    for (int32_t i = 0; i < item->input_count; i++)
        now->pointers[i] = bind_array(now, &recorded[i], &now->arrays[i]);
    for (int32_t i = 0; i < item->output_count; i++) outputs[i] = NULL;

    lw_status status =
        call_routine(&(routine_call){item->routine, item->is.device, item->settings, item->settings_size,
                                     item->input_count, item->output_count, now->pointers, outputs});

    for (int32_t i = 0; i < item->output_count; i++) {
        int32_t number = recorded[item->input_count + i].variable;
        if (status == LW_OK && (number == NO_VARIABLE) != !outputs[i])
            status = FAIL(LW_ERROR_UNSUPPORTED, "%s no longer runs as it was recorded", item->call);

        if (status == LW_OK && outputs[i])
            now->bindings[number] = (binding){outputs[i]->storage, .owner = outputs[i]};
        else
            lw_array_release(outputs[i]);
    }
    return status;
}

static lw_status replay_items(const replay *now) {
    const lw_recording *r = now->recording;
    for (int32_t i = 0; i < r->items.count; i++) {
        const taped_item *item = &r->items.at[i];
        TRY(item->routine ? replay_routine(now, item) : replay_operation(now, item));

        const taped_view *first = r->views.at + item->first_view;
        for (const taped_view *each = first; each < first + item->input_count + item->output_count; each++)
            if (each->variable != NO_VARIABLE && r->variables.at[each->variable].last_item == i)
                unbind(&now->bindings[each->variable]);
    }
    return LW_OK;
}

static lw_status give_results(const replay *now, lw_array **results) {
    const lw_recording *r = now->recording;
    const taped_view *recorded = r->views.at + r->views.count - r->result_count;

    for (int32_t i = 0; i < r->result_count; i++) {
        const lw_array *bound = bind_array(now, &recorded[i], now->arrays);
        results[i] = array_view(bound, &bound->layout);
        if (!results[i]) return lw_error_status();

        results[i]->is_weak = bound->is_weak;
        results[i] = run_if_foreign(results[i]);
        if (!results[i]) return lw_error_status();
    }
    return LW_OK;
}

lw_status lw_replay(lw_recording *recording, int32_t count, lw_array *const *arguments,
                    lw_array **results) {
    ENTER();
    TRY(check_replayable(recording, count, arguments));
    if (recording->result_count > 0 && !results)
        return FAIL(LW_ERROR_ARGUMENT, "the place for the results is NULL");

    for (int32_t i = 0; i < recording->result_count; i++) results[i] = NULL;
    TRY(check_arguments(recording, count, arguments));

    __attribute__((cleanup(replay_free))) replay now = {recording};
    TRY(bind_variables(&now, arguments));
    lw_status status = replay_items(&now);
    if (status == LW_OK) status = give_results(&now, results);

    for (int32_t i = 0; i < recording->result_count && status != LW_OK; i++) {
        lw_array_release(results[i]);
        results[i] = NULL;
    }
    return status;
}
