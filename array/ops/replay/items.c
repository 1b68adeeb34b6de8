#include "array/ops/replay/items.h"

#include "array/schedule/record.h"
#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

// Variables

void unbind(binding *over) {
    if (over->storage == (storage *)over->temporary) node_leave_storage(over->storage->node);
    lw_array_release(over->owner);
    over->storage = NULL;
    over->owner = NULL;
}

void replay_free(replay *over) {
    for (int32_t i = 0; over->bindings && i < over->recording->variables.count; i++)
        if (over->bindings[i].storage) unbind(&over->bindings[i]);
    free(over->bindings);
    free(over->arrays);
    free((void *)over->pointers);
}

lw_status replay_init(lw_recording *r, replay *out) {
    size_t count = (size_t)r->variables.count, arrays = (size_t)r->most_arrays + 1;
    *out = (replay){r, allocate_uncleared((count + 1) * sizeof *out->bindings)};
    if (!out->bindings) return LW_ERROR_MEMORY;

    for (size_t i = 0; i < count; i++) {
        const lw_array *outer = r->variables.at[i].outer;
        memset(&out->bindings[i], 0, offsetof(binding, temporary));
        if (outer) out->bindings[i].storage = outer->storage;
    }

    out->arrays = allocate_uncleared(arrays * sizeof *out->arrays);
    out->pointers = (lw_array **)allocate_uncleared(arrays * sizeof(lw_array *));
    return out->arrays && out->pointers ? LW_OK : LW_ERROR_MEMORY;
}

// Only a result needs a storage that can outlive the replay.
lw_status bind_node(const replay *now, int32_t number, node *made) {
    binding *bound = &now->bindings[number];
    if (!made) return lw_error_status();

    if (now->recording->variables.at[number].last_item == IS_RESULT) {
        bound->owner = array_of_node(made, &(layout){0});
        if (!bound->owner) return lw_error_status();
        bound->storage = bound->owner->storage;
    } else {
        bound->storage = (storage *)bound->temporary;
        *bound->storage = (storage){1, made, made->is.dtype, made->bytes, made->is.device};
    }
    return LW_OK;
}

static void bind_view(const replay *now, const taped_view *recorded, view *out) {
    const binding *bound = &now->bindings[recorded->variable];
    out->storage = bound->storage;
    out->argument_of = bound->argument_of;
    out->is_scalar = recorded->is_scalar;
    out->dtype = recorded->dtype;
    out->has_rows = recorded->has_rows;
    out->row = recorded->row;
    layout_of_taped(now->recording, recorded, &out->layout);
    out->layout.offset += bound->shift;
}

lw_array *bind_array(const replay *now, const taped_view *recorded, lw_array *out) {
    if (recorded->variable == NO_VARIABLE) return NULL;

    const binding *bound = &now->bindings[recorded->variable];
    atomic_init(&out->references, 1);
    out->storage = bound->storage;
    out->argument_of = bound->argument_of;
    out->device = recorded->device;
    out->dtype = recorded->dtype;
    out->is_weak = recorded->is_weak;
    out->read_only_as = recorded->read_only_as;
    out->twin = out->twin_of = NULL;
    layout_of_taped(now->recording, recorded, &out->layout);
    out->layout.offset += bound->shift;
    return out;
}

// Items

static lw_status replay_operation(const replay *now, const taped_item *item) {
    const taped_view *recorded = now->recording->views.at + item->first_view;
    view inputs[LW_MAX_ARITY];
    for (int32_t i = 0; i < item->input_count; i++) bind_view(now, &recorded[i], &inputs[i]);

    int32_t number = recorded[item->input_count].variable;
    TRY(bind_node(now, number,
                  record_on_views(&item->is, item->bytes, item->input_count, inputs, item->call)));

    if (is_recording())
        tape_operation(&item->is, item->input_count, inputs, now->bindings[number].storage);
    return LW_OK;
}

static lw_status replay_routine(const replay *now, const taped_item *item) {
    const taped_view *recorded = now->recording->views.at + item->first_view;
    lw_array **outputs = now->pointers + item->input_count;
    for (int32_t i = 0; i < item->input_count; i++)
        now->pointers[i] = bind_array(now, &recorded[i], &now->arrays[i]);
    for (int32_t i = 0; i < item->output_count; i++) outputs[i] = NULL;

    lw_status status = call_routine(&(routine_call){item->routine, item->is.device, item->settings,
                                                    item->settings_size, item->input_count,
                                                    item->output_count, now->pointers, outputs});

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

lw_status play_item(const replay *now, int32_t number) {
    const lw_recording *r = now->recording;
    const taped_item *item = &r->items.at[number];
    TRY(item->routine ? replay_routine(now, item) : replay_operation(now, item));

    const taped_view *first = r->views.at + item->first_view;
    for (const taped_view *each = first; each < first + item->input_count + item->output_count;
         each++)
        if (each->variable != NO_VARIABLE && r->variables.at[each->variable].last_item == number)
            unbind(&now->bindings[each->variable]);
    return LW_OK;
}
