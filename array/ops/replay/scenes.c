#include "array/ops/replay/scenes.h"

#include "array/primitives/destination.h"
#include "array/schedule/fixed.h"
#include "array/schedule/flush.h"
#include "core/base/error.h"
#include "core/base/waiting.h"

#include <stdlib.h>

// Fewer items are better off in the log, where they fuse with what comes before and after. For
// larger ones the device's time counts, and a scene could not be interrupted.
enum { FEWEST_ITEMS = 16, MOST_ITEMS = 1 << 14, MOST_ELEMENTS = 1 << 22 };

// The new arrays of a scene are all made at its start.
enum { MOST_SOURCE_BYTES = 256 << 20 };

static bool makes_source(const taped_item *item) {
    return item->routine && item->routine->kind == MAKES_SOURCE;
}

static const variable *output_of(const lw_recording *r, const taped_item *item) {
    return &r->variables.at[r->views.at[item->first_view + item->input_count].variable];
}

// Finding scenes

// The stream of an item that only records small work on it, or NULL.
static lw_device *stream_of_small(const lw_recording *r, const taped_item *item) {
    const lw_function *snippet_called = users_function(item->is.calls);
    if (item->routine ? item->routine->kind != ONLY_RECORDS
                      : snippet_called && snippet_called->snippet->has_loops)
        return NULL;

    lw_device *device = item->is.device;
    for (int32_t i = 0; i < item->input_count; i++) {
        const taped_view *each = &r->views.at[item->first_view + i];
        layout seen;
        layout_of_taped(r, each, &seen);
        if (!device) device = each->device;
        if (layout_size(&seen) > MOST_ELEMENTS || (each->device && each->device != device))
            return NULL;
    }
    return device;
}

static scene longest_scene_from(const lw_recording *r, int32_t first) {
    scene found = {.first_item = first, .end_item = first};
    for (int64_t source_bytes = 0;
         found.end_item < r->items.count && found.end_item - first < MOST_ITEMS; found.end_item++) {
        const taped_item *item = &r->items.at[found.end_item];
        if (makes_source(item)) {
            source_bytes += output_of(r, item)->bytes;
            if (source_bytes > MOST_SOURCE_BYTES) break;
            continue;
        }

        lw_device *device = stream_of_small(r, item);
        if (!device || (found.device && device != found.device)) break;
        found.device = device;
    }
    return found;
}

// `listed_in` says for each variable which scene has listed it last.
static lw_status list_variables(const lw_recording *r, scene *s, const scene **listed_in) {
    for (const taped_item *item = r->items.at + s->first_item; item < r->items.at + s->end_item;
         item++) {
        if (makes_source(item)) TRY(vector_push(&s->sources, (int32_t)(item - r->items.at)));

        for (int32_t i = 0; i < item->input_count + item->output_count && !makes_source(item);
             i++) {
            const taped_view *each = &r->views.at[item->first_view + i];
            if (each->variable == NO_VARIABLE || each->is_scalar || listed_in[each->variable] == s)
                continue;

            listed_in[each->variable] = s;
            if (i < item->input_count) TRY(vector_push(&s->inputs, each->variable));
            if (r->variables.at[each->variable].last_item >= s->end_item)
                TRY(vector_push(&s->outputs, each->variable));
        }
    }
    return LW_OK;
}

static lw_status find_scenes(lw_recording *r) {
    for (int32_t first = 0; first < r->items.count;) {
        scene found = longest_scene_from(r, first);
        if (found.device && found.end_item - first >= FEWEST_ITEMS)
            TRY(vector_push(&r->scenes, found));
        first = found.end_item > first ? found.end_item : first + 1;
    }

    const scene **listed_in =
        (const scene **)allocate(((size_t)r->variables.count + 1) * sizeof(scene *));
    lw_status status = listed_in ? LW_OK : LW_ERROR_MEMORY;
    VECTOR_EACH (each, &r->scenes)
        if (status == LW_OK) status = list_variables(r, each, listed_in);
    free((void *)listed_in);
    return status;
}

// The inputs of one performance, in the order of the scene's.
typedef struct cast {
    int32_t count;
    placeholder *placeholders;
    int64_t *shifts;
    node **nodes;          // Held. The outputs follow.
    direct_write *updates; // Begun for those that are overwritten.
} cast;

static lw_status cast_init(const scene *s, cast *out) {
    size_t count = (size_t)s->inputs.count;
    size_t per_input =
        sizeof(placeholder) + sizeof(int64_t) + sizeof(direct_write) + sizeof(node *);
    placeholder *memory =
        allocate(count * per_input + ((size_t)s->outputs.count + 1) * sizeof(node *));
    if (!memory) return LW_ERROR_MEMORY;

    *out = (cast){s->inputs.count, memory, (int64_t *)(memory + count)};
    out->updates = (direct_write *)(out->shifts + count);
    out->nodes = (node **)(out->updates + count);
    return LW_OK;
}

static void cast_free(cast *over) {
    for (int32_t i = 0; i < over->count; i++) {
        node_release(over->nodes[i]);
        end_write(&over->updates[i]);
    }
    free(over->placeholders);
}

#define AUTO_CAST(name) __attribute__((cleanup(cast_free))) cast name = {0}

// The shifts follow the placeholders.
static digest digest_of_cast(const cast *of) {
    return digest_bytes(of->placeholders,
                        (size_t)of->count * (sizeof(placeholder) + sizeof(int64_t)));
}

static int32_t find_digest(const digest *kept, digest wanted) {
    for (int32_t i = 0; i < KEPT_REHEARSALS; i++)
        if (kept[i].low == wanted.low && kept[i].high == wanted.high) return i;
    return -1;
}

// Rehearsing

// Gives no rehearsal if an output cannot be performed.
static lw_status play_on_placeholders(lw_recording *r, const scene *s, const cast *playing,
                                      rehearsal **out) {
    __attribute__((cleanup(replay_free))) replay trial;
    TRY(replay_init(r, &trial));
    for (int32_t i = 0; i < playing->count; i++) {
        TRY(bind_node(&trial, s->inputs.at[i],
                      placeholder_node(s->device, &playing->placeholders[i], i)));
        trial.bindings[s->inputs.at[i]].shift = playing->shifts[i];
    }
    for (int32_t i = s->first_item; i < s->end_item; i++)
        if (!makes_source(&r->items.at[i])) TRY(play_item(&trial, i));

    node **outputs = playing->nodes + playing->count;
    for (int32_t i = 0; i < s->outputs.count; i++) {
        outputs[i] = trial.bindings[s->outputs.at[i]].storage->node;
        if (!can_be_performed(outputs[i])) return LW_OK;
    }

    *out = rehearsal_create(s->device, playing->count, playing->placeholders, s->outputs.count,
                            outputs);
    return *out ? LW_OK : lw_error_status();
}

static lw_status rehearse(lw_recording *r, scene *s, const cast *playing) {
    for (int32_t i = s->first_item; i < s->end_item; i++)
        if (is_doubtful(r->items.at[i].is.calls)) return LW_OK;

    LW_AUTO(rehearsal) *made = NULL;
    overwriting begun;
    TRY(begin_rehearsing(s->device, &begun));
    lw_status status = play_on_placeholders(r, s, playing, &made);
    end_rehearsing(s->device, &begun);
    TRY(status);
    if (made) TRY(rehearsal_build(made));

    int32_t place = s->next_rehearsal++ % KEPT_REHEARSALS;
    rehearsal *oldest = s->rehearsals[place];
    s->rehearsals[place] = made;
    s->casts[place] = digest_of_cast(playing);
    made = oldest;
    return LW_OK;
}

lw_status prepare_scenes(lw_recording *r) {
    if (!is_fusing() || is_recording()) return LW_OK;

    lw_status status = find_scenes(r);
    if (status != LW_OK) r->lacks_memory = true;
    TRY(status);

    VECTOR_EACH (each, &r->scenes) {
        AUTO_CAST(plain);
        TRY(cast_init(each, &plain));
        for (int32_t i = 0; i < plain.count; i++) {
            const variable *input_variable = &r->variables.at[each->inputs.at[i]];
            plain.placeholders[i] =
                plain_placeholder(each->device, input_variable->dtype, input_variable->bytes);
        }
        TRY(rehearse(r, each, &plain));
    }
    return LW_OK;
}

// Performing

// Stores the inputs. `can_perform` is false if one of them is better left pending, or has no
// placeholder.
static lw_status cast_inputs(const replay *now, const scene *s, cast *out, bool *can_perform) {
    graph_lock();
    for (int32_t i = 0; i < out->count; i++) {
        const binding *bound = &now->bindings[s->inputs.at[i]];
        node *n = out->nodes[i] = node_retain_locked(bound->storage->node);
        out->shifts[i] = bound->shift;
        *can_perform &=
            !is_pending_locked(n) || n->is.kind == NODE_WRITE || n->bytes <= MOST_SOURCE_BYTES;
    }
    graph_unlock();
    if (*can_perform) TRY(evaluate_nodes(out->count, out->nodes));

    for (int32_t i = 0; i < out->count && *can_perform; i++)
        *can_perform = describe_placeholder(out->nodes[i], &out->placeholders[i]);
    return LW_OK;
}

// A cast gets its rehearsal when it is met for the second time.
static lw_status find_rehearsal(lw_recording *r, scene *s, const cast *playing, rehearsal **out) {
    digest wanted = digest_of_cast(playing);
    if (find_digest(s->casts, wanted) < 0) {
        if (find_digest(s->missed, wanted) >= 0)
            TRY(rehearse(r, s, playing));
        else
            s->missed[s->next_missed++ % KEPT_REHEARSALS] = wanted;
    }

    int32_t place = find_digest(s->casts, wanted);
    *out = place < 0 ? NULL : s->rehearsals[place];
    return LW_OK;
}

// The overwritten input whose storage lies lowest in memory beyond `after`, or -1.
static int32_t next_overwritten(const replay *now, const scene *s, const rehearsal *chosen,
                                uintptr_t *after) {
    int32_t next = -1;
    uintptr_t lowest = UINTPTR_MAX;
    for (int32_t i = 0; i < s->inputs.count; i++) {
        uintptr_t address = (uintptr_t)now->bindings[s->inputs.at[i]].storage;
        if (!overwrites_input(chosen, i) || address <= *after || address >= lowest) continue;

        next = i;
        lowest = address;
    }
    *after = lowest;
    return next;
}

// A result may end in another buffer than it began in, which a fixed one would not allow.
static lw_status begin_updates(const replay *now, const scene *s, const rehearsal *chosen,
                               cast *playing, bool *can_perform) {
    uintptr_t after = 0;
    for (int32_t i; *can_perform && (i = next_overwritten(now, s, chosen, &after)) >= 0;) {
        lw_array whole = {.storage = now->bindings[s->inputs.at[i]].storage, .device = s->device};
        *can_perform = !playing->nodes[i]->outside.was_fixed;
        node_release(playing->nodes[i]);
        playing->nodes[i] = NULL;
        if (!*can_perform) break;

        TRY(begin_write(&whole, false, &playing->updates[i]));
        playing->nodes[i] = node_retain(playing->updates[i].node);
    }
    return LW_OK;
}

static lw_status take_output(const replay *now, int32_t number, node *made) {
    storage *written = now->bindings[number].storage;
    if (!written) return bind_node(now, number, made);

    commit_write(&(direct_write){written, made}, NULL, true);
    node_leave_storage(made);
    return LW_OK;
}

static lw_status perform_cast(const replay *now, const scene *s, rehearsal *chosen,
                              const cast *playing) {
    node **outputs = playing->nodes + playing->count;
    announce_wait();
    lw_status status = perform(chosen, playing->nodes, outputs);

    for (int32_t i = 0; i < playing->count && status != LW_OK; i++)
        if (playing->updates[i].node) commit_write(&playing->updates[i], NULL, true);
    for (int32_t i = 0; i < s->outputs.count; i++) {
        lw_status taken = outputs[i] ? take_output(now, s->outputs.at[i], outputs[i]) : LW_OK;
        if (status == LW_OK) status = taken;
    }
    return status;
}

static lw_status try_to_perform(const replay *now, scene *s, bool *is_performed) {
    AUTO_CAST(playing);
    TRY(cast_init(s, &playing));
    TRY(cast_inputs(now, s, &playing, is_performed));

    rehearsal *chosen = NULL;
    if (*is_performed) TRY(find_rehearsal(now->recording, s, &playing, &chosen));
    *is_performed = chosen;
    TRY(begin_updates(now, s, chosen, &playing, is_performed));
    return *is_performed ? perform_cast(now, s, chosen, &playing) : LW_OK;
}

lw_status play_scene(const replay *now, scene *played) {
    const lw_recording *r = now->recording;
    VECTOR_EACH (each, &played->sources) TRY(play_item(now, *each));

    // A signal's handler that replays the scene again must leave the rehearsals alone.
    TRY(claim_take(&played->played_by, NULL));
    bool is_performed = played->played_by.depth == 1 && !is_recording();
    lw_status status = is_performed ? try_to_perform(now, played, &is_performed) : LW_OK;
    claim_end(&played->played_by);
    TRY(status);

    for (int32_t i = played->first_item; !is_performed && i < played->end_item; i++)
        if (!makes_source(&r->items.at[i])) TRY(play_item(now, i));
    VECTOR_EACH (each, &played->inputs)
        if (r->variables.at[*each].last_item < played->end_item) unbind(&now->bindings[*each]);
    return LW_OK;
}
