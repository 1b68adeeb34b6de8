#include "array/schedule/run.h"

#include "array/faults/flags.h"
#include "array/schedule/overwriting.h"
#include "core/base/error.h"
#include "core/device/stream.h"

#include <stdlib.h>

// A step of this size goes to the device at once.
enum { HEAVY_STEP_BYTES = 32 << 20 };

// Buffers that a run has finished with serve its later steps. This much may wait for one.
enum { MOST_IDLE_BYTES = 1 << 20, SEARCHED_IDLE_BUFFERS = 16 };

typedef struct run {
    plan *plan;
    const stretch *stretch;
    command_queue queue;

    int32_t added;       // The steps that have been given to the queue,
    int32_t done;        // and those that the stream has taken.
    lw_buffer **buffers; // By slot. Each is held until its last step is done.
    VECTOR(lw_buffer *) idle;
    int64_t idle_bytes;
    bool has_stored; // After an early end.

    // Both are NULL unless an index may be bad.
    faults *faults;     // Of each input, and then of each result.
    int32_t *faults_at; // Where those of a slot are now.
} run;

static void run_free(run *r) {
    const plan *p = r->plan;
    command_queue_free(&r->queue);
    for (int32_t i = 0; r->buffers && i < p->lifetimes.count; i++) lw_buffer_release(r->buffers[i]);
    for (int32_t i = 0; r->faults && i < p->inputs.count + p->results.count; i++)
        faults_clear(&r->faults[i]);

    free((void *)r->buffers);
    free((void *)r->idle.at);
    free(r->faults);
    free(r->faults_at);
}

// Memory

static void note_progress(run *r) {
    const step *steps = r->plan->steps.at;
    for (; r->done < r->added && steps[r->done].command_end <= r->queue.queued; r->done++) {
        for (int32_t slot = steps[r->done].first_dying; slot != NO_SLOT;
             slot = r->plan->lifetimes.at[slot].next_dying) {
            lw_buffer_release(r->buffers[slot]);
            r->buffers[slot] = NULL;
        }
    }
    r->idle_bytes = r->idle.count = 0;
}

// The pool gets the idle buffers only now: another stream could otherwise take one and go first.
static lw_status submit(run *r) {
    lw_status status = command_queue_submit(&r->queue);
    note_progress(r);
    return status;
}

static lw_buffer *take_idle(run *r, int64_t bytes) {
    for (int32_t i = r->idle.count - 1; i >= 0 && i >= r->idle.count - SEARCHED_IDLE_BUFFERS; i--) {
        lw_buffer *found = r->idle.at[i];
        if ((int64_t)lw_buffer_size(found) != bytes) continue;

        r->idle.at[i] = r->idle.at[--r->idle.count];
        r->idle_bytes -= bytes;
        return lw_buffer_retain(found);
    }
    return NULL;
}

static lw_status give_buffers(run *r, const step *next) {
    const plan *p = r->plan;
    for (int32_t slot = next->first_born; slot != NO_SLOT; slot = p->lifetimes.at[slot].next_born) {
        int64_t bytes = p->script.slots.all.at[slot].bytes;
        r->buffers[slot] = take_idle(r, bytes);
        if (r->buffers[slot]) continue;

        if (r->idle_bytes > MOST_IDLE_BYTES) TRY(submit(r));
        r->buffers[slot] = lw_buffer_create(r->queue.device, (uint64_t)bytes);
        if (!r->buffers[slot]) return lw_error_status();
    }
    return LW_OK;
}

// The list has room for all slots.
static void note_idle(run *r, const step *added) {
    const plan *p = r->plan;
    for (int32_t slot = added->first_dying; slot != NO_SLOT;
         slot = p->lifetimes.at[slot].next_dying) {
        r->idle.at[r->idle.count++] = r->buffers[slot];
        r->idle_bytes += p->script.slots.all.at[slot].bytes;
    }
}

// Faults

static lw_status begin_faults(run *r) {
    const plan *p = r->plan;
    bool may_fault = r->stretch->described.reads_faults;
    VECTOR_EACH (each, &p->steps) may_fault |= each->has_checks;
    if (!may_fault) return LW_OK;

    r->faults = allocate((size_t)(p->inputs.count + p->results.count) * sizeof *r->faults);
    r->faults_at = allocate((size_t)p->lifetimes.count * sizeof *r->faults_at);
    if (!r->faults || !r->faults_at) return LW_ERROR_MEMORY;

    for (int32_t slot = 0; slot < p->inputs.count; slot++) {
        node_copy_faults(r->stretch->nodes.at[p->inputs.at[slot]], &r->faults[slot]);
        r->faults_at[slot] = slot;
    }
    return LW_OK;
}

static const char *origin_of(const run *r, const cause *check) {
    if (check->entry == NO_ENTRY) return "a snippet";

    const stretch *s = r->stretch;
    return s->calls ? s->calls[check->entry] : s->nodes.at[check->entry]->call;
}

static lw_status foresee_faults(run *r, int32_t number, const fault_flag *flag) {
    const plan *p = r->plan;
    const result *written = &p->results.at[number];
    faults *own = &r->faults[p->inputs.count + number];
    if (written->keeps_faults) faults_copy(own, &r->faults[r->faults_at[written->slot]]);

    fault_word words[MAX_FLAG_WORDS];
    int32_t count = 0;
    for (int32_t i = number ? written[-1].cause_end : 0; i < written->cause_end; i++) {
        const cause *each = &p->causes.at[i];
        if (each->slot != NO_SLOT)
            TRY(faults_add(own, &r->queue, &r->faults[r->faults_at[each->slot]]));
        else
            words[count++] = (fault_word){each->word, origin_of(r, each)};
    }
    return faults_add_words(own, &r->queue, flag, count, words);
}

static int32_t first_result(const plan *p, int32_t number) {
    return number ? p->steps.at[number - 1].result_end : 0;
}

// All that can fail comes before the launch, which may overwrite the elements of an array.
static lw_status pass_on_faults(run *r, const fault_flag *flag) {
    const plan *p = r->plan;
    int32_t first = first_result(p, r->added), end = p->steps.at[r->added].result_end;

    for (int32_t i = first; i < end; i++) TRY(foresee_faults(r, i, flag));
    for (int32_t i = first; i < end; i++) r->faults_at[p->results.at[i].slot] = p->inputs.count + i;
    return LW_OK;
}

static const faults *faults_of(const run *r, const arrival *stored) {
    if (!r->faults) return NULL;

    int32_t number = first_result(r->plan, stored->step);
    while (r->plan->results.at[number].slot != stored->slot) number++;
    return &r->faults[r->plan->inputs.count + number];
}

// Steps

static void flag_release(fault_flag *unused) {
    lw_buffer_release(unused->buffer);
}

static lw_status add_step(run *r) {
    const plan *p = r->plan;
    const segment *s = &r->stretch->described;
    const step *next = &p->steps.at[r->added];
    TRY(give_buffers(r, next));

    __attribute__((cleanup(flag_release))) fault_flag flag = {0};
    if (next->has_checks) TRY(fault_flag_create(r->queue.device, &flag));
    if (r->faults) TRY(pass_on_faults(r, &flag));

    if (next->copied_to != NO_SLOT) {
        TRY(submit(r));
        TRY(lw_buffer_copy(r->buffers[next->copied_to], 0, r->buffers[next->copied_from], 0,
                           (uint64_t)next->bytes / 2, stream_of(r->queue.device)));
    }

    const bindings given = {r->buffers, s->offsets.at, s->scalars.at, flag};
    for (int32_t i = r->added ? next[-1].command_end : 0; i < next->command_end; i++)
        TRY(command_queue_add(&r->queue, p->script.commands.at[i], &given));

    r->added++;
    note_idle(r, next);
    return next->bytes >= HEAVY_STEP_BYTES || next->is_long ? submit(r) : LW_OK;
}

// Adds steps up to the first that writes in place or, once one has, the first that may take any
// length of time.
static lw_status add_steps(run *r, bool overwrites) {
    const plan *p = r->plan;
    while (r->added < p->steps.count &&
           !(overwrites ? p->steps.at[r->added].is_long : p->steps.at[r->added].in_place))
        TRY(add_step(r));
    return LW_OK;
}

// Storing

// After an early end, the remaining work reads each slot as the last step that is done has left it.
// What it needs of an older value, the newer one has too, or the write would have waited for it.
static void store_for_remaining_work(run *r, const arrival *stored, node **dead) {
    const segment *s = &r->stretch->described;
    const entry *e = &s->entries.at[stored->entry];
    node *const *nodes = r->stretch->nodes.at;
    if (r->plan->lifetimes.at[stored->slot].last_step < r->done) return;

    node *older = e->kind == NODE_WRITE && !e->is_fixed && older_value(s, e) != NO_ENTRY
                      ? nodes[older_value(s, e)]
                      : NULL;
    r->has_stored |= is_pending_locked(nodes[stored->entry]);
    node_store_locked(nodes[stored->entry], r->buffers[stored->slot], faults_of(r, stored), dead);
    if (older && older->buffer == r->buffers[stored->slot])
        move_readers_locked(older, nodes[stored->entry]);
}

static node *store_results(run *r) {
    const stretch *s = r->stretch;
    bool is_whole = r->done == r->plan->steps.count;
    node *dead = NULL;

    graph_lock();
    VECTOR_EACH (each, &r->plan->arrivals) {
        if (each->step >= r->done) break;

        if (!is_whole)
            store_for_remaining_work(r, each, &dead);
        else if (s->described.entries.at[each->entry].is_kept)
            node_store_locked(s->nodes.at[each->entry], r->buffers[each->slot], faults_of(r, each),
                              &dead);
    }
    graph_unlock();
    return dead;
}

// Work that was added before a lack of memory still runs, and may well free some.
static lw_status finish(run *r, lw_status status, node **dead) {
    if (status == LW_OK) {
        status = submit(r);
    } else if (status == LW_ERROR_MEMORY && !r->queue.has_failed) {
        saved_error failure = error_save();
        submit(r);
        error_restore(failure);
    }

    note_progress(r);
    *dead = store_results(r);
    return status;
}

static lw_status run_steps(run *r, work_log *log, node **dead) {
    uint64_t runs = ++log->runs;
    lw_status status = add_steps(r, false);

    // A signal's handler may have flushed the log meanwhile, and made the writes.
    if (status != LW_OK || r->added == r->plan->steps.count || log->runs != runs)
        return finish(r, status, dead);

    OVERWRITING(r->queue.device);
    return finish(r, add_steps(r, true), dead);
}

static lw_status begin_run(run *r, lw_device *device) {
    const plan *p = r->plan;
    TRY(command_queue_init(device, &r->queue));
    TRY(vector_reserve(&r->idle, p->lifetimes.count));
    r->buffers = (lw_buffer **)allocate((size_t)p->lifetimes.count * sizeof(lw_buffer *));
    if (!r->buffers) return LW_ERROR_MEMORY;

    for (int32_t slot = 0; slot < p->inputs.count; slot++)
        r->buffers[slot] = lw_buffer_retain(r->stretch->nodes.at[p->inputs.at[slot]]->buffer);
    return begin_faults(r);
}

// Of the step that has failed: a value that got no buffer, or else its last statement.
static int32_t blamed_entry(const run *r) {
    const plan *p = r->plan;
    int32_t failed = r->queue.has_failed ? r->done : r->added;
    if (failed == p->steps.count) return p->steps.at[failed - 1].entry;

    VECTOR_EACH (each, &p->arrivals)
        if (each->step == failed && r->buffers && !r->buffers[each->slot]) return each->entry;
    return p->steps.at[failed].entry;
}

lw_status run_plan(work_log *log, plan *p, const stretch *s, progress *out) {
    __attribute__((cleanup(run_free))) run r = {p, s};
    node *dead = NULL;
    lw_status status = begin_run(&r, log->device);
    if (status == LW_OK) status = run_steps(&r, log, &dead);
    free_dead_nodes(dead);

    *out = (progress){r.done, blamed_entry(&r), r.has_stored};
    return status;
}

lw_status run_whole_plan(lw_device *device, plan *p, const stretch *s) {
    __attribute__((cleanup(run_free))) run r = {p, s};
    TRY(begin_run(&r, device));
    while (r.added < p->steps.count) TRY(add_step(&r));
    TRY(submit(&r));

    free_dead_nodes(store_results(&r));
    return LW_OK;
}
