#include "kernels/launch/script.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/memory/buffer.h"
#include "kernels/ir/split.h"

#include <stdlib.h>
#include <string.h>

// It has either a source or a stand-in, whose data goes to its kernel when that is made.
typedef struct wanted_kernel {
    stand_in interpreter;
    kernel *interpreted;
    text source;
    size_t key_size;
    char key[];
} wanted_kernel;

static void wanted_kernel_release(wanted_kernel *unused) {
    if (!unused) return;

    if (unused->interpreter.data) unused->interpreter.release(unused->interpreter.data);
    kernel_release(unused->interpreted);
    text_free(&unused->source);
    free(unused);
}

LW_DEFINE_AUTO(wanted_kernel)

static void free_wanted(void *unused) {
    wanted_kernel_release(unused);
}

void script_init(lw_device *device, const int64_t *offsets, script *out) {
    *out = (script){.device = device, .offsets = offsets};
    out->slots.pool_skew = (int32_t)(pool_buffer_start(device) % WIDEST_ACCESS);
}

void script_free(script *unused) {
    VECTOR_EACH (each, &unused->commands) command_free(*each);
    free((void *)unused->commands.at);
    free(unused->slots.all.at);
    free(unused->gaps.at);
    hash_table_free(&unused->wanted, free_wanted);
}

// Finding kernels

static wanted_kernel *wanted_kernel_create(const part *what) {
    wanted_kernel *wanted = allocate_uncleared(sizeof *wanted + part_key_room(what));
    if (wanted) *wanted = (wanted_kernel){.key_size = part_write_key(what, wanted->key)};
    return wanted;
}

static void write_source(const void *wanted, text *source) {
    text_add(source, text_string(&((const wanted_kernel *)wanted)->source));
}

static kernel_request request_for(const wanted_kernel *wanted) {
    return (kernel_request){wanted->key, wanted->key_size, "pass", write_source, wanted};
}

// A part, and the search for its kernel.
typedef struct search {
    part what;
    schedule when;
    wanted_kernel *wanted;
    kernel *found; // NULL if it is not loaded.
} search;

static void search_end(search *over) {
    wanted_kernel_release(over->wanted);
    kernel_release(over->found);
}

// A search is too large to clear.
#define AUTO_SEARCH(name)                                                                          \
    __attribute__((cleanup(search_end))) search name;                                              \
    (name).wanted = NULL;                                                                          \
    (name).found = NULL

// A pass on its way into a script.
typedef struct attempt {
    script *script;
    const pass_plan *planned;
    uint64_t group_limit; // The largest group that all kernels found so far can run.
} attempt;

static lw_status find_kernel(attempt *now, const pass *p, const schedule *when, search *out) {
    lw_device *device = now->script->device;
    part_choose(device, p, when, now->planned, &out->what);
    if (now->script->explained) return LW_OK;

    out->wanted = wanted_kernel_create(&out->what);
    if (!out->wanted) return LW_ERROR_MEMORY;

    kernel_request request = request_for(out->wanted);
    TRY(kernel_get_loaded(device, &request, &out->found));
    if (out->found && group_limit(out->found, false) < now->group_limit)
        now->group_limit = group_limit(out->found, false);
    return LW_OK;
}

static lw_status find_kernel_of_part(attempt *now, const pass *p, search *out) {
    schedule_pass(p, &out->when);
    return find_kernel(now, p, &out->when, out);
}

static bool kernels_fit(const attempt *now) {
    return plan_group_size(now->planned) <= now->group_limit;
}

// Writing

static lw_status note_gap(script *s, search *lacking) {
    wanted_kernel *own = lacking->wanted;
    wanted_kernel *wanted = hash_table_find(&s->wanted, own->key, own->key_size);
    if (!wanted) {
        if (takes_stand_ins(s->device)) TRY(part_interpret(&lacking->what, &own->interpreter));
        if (!own->interpreter.run) part_write_source(&lacking->what, &own->source);
        TRY(text_check(&own->source));
        TRY(hash_table_add(&s->wanted, own->key, own->key_size, own));
        wanted = own;
        lacking->wanted = NULL;
    }
    return vector_push(&s->gaps, (gap){s->commands.count - 1, wanted});
}

static lw_status add_command(const attempt *now, search *ready) {
    script *s = now->script;
    TRY(vector_reserve(&s->commands, 1));
    command *added = command_create(&ready->what, s->offsets);
    if (!added) return lw_error_status();

    s->commands.at[s->commands.count++] = added;
    if (s->explained) {
        explain_launch(&ready->what, s->explained);
        return LW_OK;
    }

    command_set_kernel(added, kernel_retain(ready->found));
    return ready->found ? LW_OK : note_gap(s, ready);
}

// These two add no command unless all of the tiling's kernels fit.
static lw_status try_whole(attempt *now, const pass *p) {
    AUTO_SEARCH(only);
    TRY(find_kernel(now, p, &now->planned->when, &only));
    return kernels_fit(now) ? add_command(now, &only) : LW_OK;
}

static lw_status try_split(attempt *now, const pass *p) {
    script *s = now->script;
    int32_t slot_count = s->slots.all.count;
    __attribute__((cleanup(split_free))) split passes = {0};
    TRY(split_pass(p, &now->planned->when, plan_chunks(now->planned), &s->slots, &passes));

    AUTO_SEARCH(chunks);
    AUTO_SEARCH(rescan);
    TRY(find_kernel_of_part(now, passes.chunks, &chunks));
    if (passes.rescan) TRY(find_kernel_of_part(now, passes.rescan, &rescan));
    if (!kernels_fit(now)) {
        s->slots.all.count = slot_count;
        return LW_OK;
    }

    pass_plan middle;
    TRY(add_command(now, &chunks));
    TRY(plan_pass(s->device, passes.partials, &middle));
    TRY(script_add_pass(s, passes.partials, &middle));
    return passes.rescan ? add_command(now, &rescan) : LW_OK;
}

// Every call starts from the device's limit and remembers nothing, so the tile of a fold never
// depends on what ran before it.
lw_status script_add_pass(script *s, const pass *p, const pass_plan *planned) {
    attempt now = {s, planned, UINT64_MAX};
    for (pass_plan smaller;; now.planned = &smaller) {
        bool is_whole = !p->folded || plan_chunks(now.planned) == 1 || plan_has_waits(now.planned);
        TRY(is_whole ? try_whole(&now, p) : try_split(&now, p));
        if (kernels_fit(&now)) return LW_OK;

        if (now.planned == planned) smaller = *planned;
        plan_smaller_groups(s->device, p, now.group_limit, &smaller);
    }
}

// Building

// Fills the gaps that have stand-ins, and leaves the others in the list.
static lw_status add_stand_ins(script *s, int32_t *failed) {
    int32_t left = 0;
    VECTOR_EACH (each, &s->gaps) {
        wanted_kernel *wanted = each->wanted;
        if (wanted->interpreter.data) {
            kernel_request request = request_for(wanted);
            stand_in given = wanted->interpreter;
            wanted->interpreter.data = NULL;
            *failed = each->command;
            TRY(kernel_add_stand_in(s->device, &request, &given, &wanted->interpreted));
        }

        if (wanted->interpreted)
            command_set_kernel(s->commands.at[each->command], kernel_retain(wanted->interpreted));
        else
            s->gaps.at[left++] = *each;
    }
    s->gaps.count = left;
    return LW_OK;
}

static lw_status fill_gaps(script *s, kernel_request *requests, kernel **built, bool *fits,
                           int32_t *failed) {
    for (int32_t i = 0; i < s->gaps.count; i++) requests[i] = request_for(s->gaps.at[i].wanted);

    size_t first = 0;
    lw_status status = kernels_get(s->device, (size_t)s->gaps.count, requests, built, &first);
    *failed = s->gaps.at[first].command;
    TRY(status);

    for (int32_t i = 0; i < s->gaps.count; i++) {
        command *each = s->commands.at[s->gaps.at[i].command];
        command_set_kernel(each, built[i]);
        *fits &= command_fits(each);
    }
    s->gaps.count = 0;
    return LW_OK;
}

static lw_status compile_kernels(script *s, bool *fits, int32_t *failed) {
    kernel_request *requests = allocate((size_t)s->gaps.count * sizeof *requests);
    kernel **built = (kernel **)allocate((size_t)s->gaps.count * sizeof(kernel *));
    lw_status status =
        requests && built ? fill_gaps(s, requests, built, fits, failed) : LW_ERROR_MEMORY;
    free(requests);
    free((void *)built);
    return status;
}

lw_status script_build(script *s, bool *fits, int32_t *failed) {
    *fits = true;
    *failed = 0;
    if (s->gaps.count == 0) return LW_OK;

    TRY(add_stand_ins(s, failed));
    if (s->gaps.count > 0) TRY(compile_kernels(s, fits, failed));
    hash_table_free(&s->wanted, free_wanted);
    return LW_OK;
}

// A pass by itself

typedef VECTOR(lw_buffer *) buffer_list;

static void buffer_list_free(buffer_list *buffers) {
    VECTOR_EACH (each, buffers) lw_buffer_release(*each);
    free((void *)buffers->at);
}

// The slots from `given_count` on are scratch.
static lw_status run_script(const script *s, int32_t given_count, bindings given) {
    __attribute__((cleanup(buffer_list_free))) buffer_list buffers = {0};
    for (int32_t i = 0; i < s->slots.all.count; i++) {
        TRY(vector_push(&buffers, NULL));
        buffers.at[i] = i < given_count
                            ? lw_buffer_retain(given.buffers[i])
                            : lw_buffer_create(s->device, (uint64_t)s->slots.all.at[i].bytes);
        if (!buffers.at[i]) return lw_error_status();
    }
    given.buffers = buffers.at;

    __attribute__((cleanup(command_queue_free))) command_queue queue;
    TRY(command_queue_init(s->device, &queue));
    VECTOR_EACH (each, &s->commands) TRY(command_queue_add(&queue, *each, &given));
    return command_queue_submit(&queue);
}

static lw_status run_planned(const script *like, const pass *p, const pass_plan *planned,
                             const bindings *given) {
    __attribute__((cleanup(script_free))) script own;
    script_init(like->device, like->offsets, &own);
    VECTOR_EACH (each, &like->slots.all) TRY(vector_push(&own.slots.all, *each));
    TRY(script_add_pass(&own, p, planned));

    bool fits;
    TRY(script_build(&own, &fits, &(int32_t){0}));
    return fits ? run_script(&own, like->slots.all.count, *given)
                : run_planned(like, p, planned, given);
}

lw_status run_pass(const script *s, pass *p, const bindings *given, bool *can_run) {
    pass_plan planned;
    TRY(plan_pass(s->device, p, &planned));

    *can_run = plan_can_run(&planned);
    return *can_run ? run_planned(s, p, &planned, given) : LW_OK;
}
