// Ends a recording, and replays it: see array/tape.h.
#include "array/ops/replay/arguments.h"
#include "array/ops/replay/scenes.h"
#include "core/base/error.h"

lw_status lw_record_end(lw_recording *recording, int32_t count, lw_array *const *results) {
    ENTER();
    TRY(end_tape(recording, count, results));
    return prepare_scenes(recording);
}

static void bind_arguments(const replay *now, lw_array *const *arguments) {
    const lw_recording *r = now->recording;
    for (int32_t i = 0; i < r->argument_count; i++) {
        const taped_view *recorded = &r->views.at[i];
        binding *bound = &now->bindings[recorded->variable];
        if (recorded->is_scalar) continue;

        bound->storage = arguments[i]->storage;
        bound->shift = arguments[i]->layout.offset - recorded->offset;
        bound->argument_of = arguments[i]->argument_of;
    }
}

static lw_status play_tape(const replay *now) {
    lw_recording *r = now->recording;
    int32_t next = 0;
    VECTOR_EACH (each, &r->scenes) {
        for (; next < each->first_item; next++) TRY(play_item(now, next));
        TRY(play_scene(now, each));
        next = each->end_item;
    }

    for (; next < r->items.count; next++) TRY(play_item(now, next));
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

    __attribute__((cleanup(replay_free))) replay now;
    TRY(replay_init(recording, &now));
    bind_arguments(&now, arguments);
    lw_status status = play_tape(&now);
    if (status == LW_OK) status = give_results(&now, results);

    for (int32_t i = 0; i < recording->result_count && status != LW_OK; i++) {
        lw_array_release(results[i]);
        results[i] = NULL;
    }
    return status;
}
