#include "array/schedule/flush.h"

#include "array/schedule/choose.h"
#include "array/schedule/pins.h"
#include "array/schedule/run.h"
#include "core/base/error.h"
#include "core/base/waiting.h"
#include "core/device/deferred.h"
#include "core/device/device.h"

#include <stdlib.h>

enum { MOST_FRUITLESS_KERNELS = 10 };

// Heavy work in a longer log waits for nothing.
enum { LONGEST_POSTPONING_LOG = 256 };

static flush_postponer *postpones;

// One flush of one log, whose claim it has.
typedef struct flush {
    work_log *log;
    request wanted;
    stretch *stretch;
    uint64_t settled; // The nodes up to this position have had their turn,
    uint64_t last;    // and those after this one came later.

    int32_t window_length;
    uint32_t tokens[FULL_LOG]; // Of the nodes after `settled`.
} flush;

// One segment

static lw_status blame(lw_status status, const stretch *s, int32_t number) {
    const char *call = s->nodes.at[number]->call;
    if (status != LW_ERROR_INTERRUPTED && call && call != present_call())
        error_format("in the deferred work of %s: %s", call, error_cause());
    return status;
}

static node *first_unsettled_locked(const flush *f) {
    node *n = TAILQ_FIRST(&f->log->nodes);
    while (n && n->position <= f->settled) n = TAILQ_NEXT(n, in_log);
    return n;
}

// The last node of the next segment, which has at most `limit`; or NULL if none is left.
static node *find_segment_end_locked(flush *f, int32_t limit) {
    node *first = first_unsettled_locked(f), *end = NULL;
    f->window_length = 0;
    for (node *n = first; n && n->position <= f->last && f->window_length < limit;
         n = TAILQ_NEXT(n, in_log)) {
        f->tokens[f->window_length++] = n->token;
        end = n;
    }
    if (f->window_length <= MAX_SEGMENT) return end;

    f->window_length = find_cut(f->tokens, f->window_length);
    end = first;
    for (int32_t i = 1; i < f->window_length; i++) end = TAILQ_NEXT(end, in_log);
    return end;
}

// If long segments keep needing kernels and never recur, the work is irregular.
static lw_status consider_modest_plan(work_log *log, const stretch *s, plan **made) {
    if (s->nodes.count < MAX_SEGMENT / 2) return LW_OK;

    if (log->fruitless_kernels >= MOST_FRUITLESS_KERNELS) {
        plan *modest = plan_create_modest(log->device, &s->described, &(int32_t){0});
        if (!modest) return lw_error_status();

        bool is_better = missing_kernels(modest) < missing_kernels(*made);
        plan_release(is_better ? *made : modest);
        if (is_better) *made = modest;
    }
    log->fruitless_kernels += missing_kernels(*made);
    return LW_OK;
}

// Gives a plan that the cache holds, or that `own` does; or none, if the segment is to be
// shortened.
static lw_status find_plan(flush *f, plan **found, plan **own, int32_t *shorter) {
    work_log *log = f->log;
    stretch *s = f->stretch;
    digest key = key_of_segment(&s->described);

    // The call that a signal's handler has broken into may be using any plan of the cache.
    bool has_cache = log->flushed_by.depth == 1;
    *found = has_cache ? plan_cache_find(&log->plans, key, s->described.offsets.at) : NULL;
    if (*found) {
        if (!(*found)->is_modest) log->fruitless_kernels = 0;
        count_kernel_reuse(log->device, (*found)->script.commands.count);
        return LW_OK;
    }

    int32_t blamed = 0;
    TRY(stretch_link(s));
    *own = plan_create(log->device, &s->described, NULL, &blamed);
    if (!*own) return blame(lw_error_status(), s, blamed);

    if (missing_kernels(*own) > 0) TRY(consider_modest_plan(log, s, own));
    if (shorter && missing_kernels(*own) > 0)
        *shorter = find_standard_cut(&log->loops, f->tokens, f->window_length);
    if (shorter && *shorter) return LW_OK;

    lw_status status = plan_build(own, &s->described, &blamed);
    if (status != LW_OK) return blame(status, s, blamed);

    *found = *own;
    if (!has_cache) return LW_OK;

    TRY(plan_cache_add(&log->plans, key, *own));
    *own = NULL;
    return LW_OK;
}

static lw_status run_stretch(flush *f, int32_t *shorter, bool *is_whole) {
    LW_AUTO(plan) *own = NULL;
    plan *found;
    uint64_t runs = f->log->runs;
    TRY(find_plan(f, &found, &own, shorter));

    // A signal's handler may have flushed the log while kernels were compiled.
    if (!found || f->log->runs != runs) return LW_OK;

    saved_error before = error_save();
    progress made;
    lw_status status = run_plan(f->log, found, f->stretch, &made);
    *is_whole = made.steps == found->steps.count;

    // The steps that have run may have freed what the next one needs.
    if (status == LW_ERROR_MEMORY && made.has_stored) status = LW_OK;
    return error_settle(before, status) == LW_OK ? LW_OK : blame(status, f->stretch, made.blamed);
}

static void note_run(node *n, const request *wanted) {
    lw_function *function = n->is_doubtful ? users_function(n->is.calls) : NULL;
    if (function) function->has_run = true;
    n->was_fused |= !wanted->leaves_no_mark;
}

static void end_segment(flush *f, uint64_t end, bool is_whole) {
    node *dead = NULL;

    graph_lock();
    if (is_whole)
        VECTOR_EACH (each, &f->stretch->nodes) note_run(*each, &f->wanted);
    stretch_clear_locked(f->stretch, &dead);
    if (is_whole && !f->wanted.only_these) log_retire_locked(f->log, end, f->wanted.thread);
    graph_unlock();

    free_dead_nodes(dead);
    if (is_whole) f->settled = end;
}

// `limit` is FULL_LOG, or the length to which a segment has been shortened.
static lw_status run_segment(flush *f, int32_t limit) {
    request wanted = f->wanted;
    wanted.stores_at_cut = limit < FULL_LOG;

    graph_lock();
    node *last = find_segment_end_locked(f, limit);
    uint64_t end = last ? last->position : f->last;
    lw_status status = last ? choose_locked(last, &wanted, f->stretch) : LW_OK;
    graph_unlock();

    int32_t shorter = 0;
    bool is_whole = status == LW_OK && f->stretch->nodes.count == 0;
    if (status == LW_OK && !is_whole)
        status =
            run_stretch(f, wanted.stores_at_cut || wanted.only_these ? NULL : &shorter, &is_whole);
    end_segment(f, end, is_whole);
    return shorter ? run_segment(f, shorter) : status;
}

// One log

typedef enum extent { ONLY_IF_WANTED, IF_ASKED, ALL_OF_IT, FIRST_SEGMENT } extent;

// Lists the nodes that are asked for, and says whether there is anything to do.
static bool begin_flush(flush *f, extent how_far) {
    work_log *log = f->log;
    bool has_work = false;

    graph_lock();
    for (int32_t i = 0; i < f->wanted.count; i++) {
        node *n = f->wanted.nodes[i];
        if (!is_pending_locked(n) || n->log != log) continue;

        recall_locked(n);
        has_work = true;
    }
    if (how_far == IF_ASKED)
        has_work |= log->write_count > 0 && !f->wanted.only_these;
    else if (how_far != ONLY_IF_WANTED)
        has_work |= log->length > 0;
    f->last = log->last_position;
    graph_unlock();
    return has_work;
}

static lw_status run_segments(flush *f, bool only_first) {
    LW_AUTO(stretch) *s = stretch_create();
    if (!s) return LW_ERROR_MEMORY;

    f->stretch = s;
    do {
        TRY(run_segment(f, FULL_LOG));
    } while (f->settled < f->last && !(only_first && f->settled));
    return LW_OK;
}

static lw_status flush_log(work_log *log, const request *wanted, extent how_far) {
    flush f; // Too large to clear.
    f.log = log;
    f.wanted = *wanted;
    f.settled = 0;
    if (!begin_flush(&f, how_far)) return LW_OK;

    announce_wait();
    TRY(check_not_lost(log->device));
    TRY(log_claim(log));

    // Another thread may have retired the wanted nodes by now. A signal's handler may at any time.
    lw_status status = LW_OK;
    for (; status == LW_OK && begin_flush(&f, how_far); how_far = ONLY_IF_WANTED)
        status = run_segments(&f, how_far == FIRST_SEGMENT);

    // Work that fails again and again is tried ever less often.
    graph_lock();
    int32_t patience = status == LW_OK && log->length < FULL_LOG ? 0 : log->length;
    log_rearm_locked(log, FULL_LOG + 2 * patience);
    graph_unlock();
    claim_end(&log->flushed_by);
    return status;
}

// A failure of work that nobody has asked for waits for the call that does.
static lw_status flush_unasked(work_log *log, const request *wanted, extent how_far) {
    saved_error before = error_save();
    lw_status status = flush_log(log, wanted, how_far);
    return error_settle(before, status == LW_ERROR_INTERRUPTED ? status : LW_OK);
}

void set_flush_postponer(flush_postponer *postponer) {
    postpones = postponer;
}

lw_status flush_if_due(work_log *log) {
    if (!is_due(log)) return LW_OK;

    graph_lock();
    extent how_far = is_heavy_locked(log) ? ALL_OF_IT : FIRST_SEGMENT;
    bool flushes = how_far == ALL_OF_IT || log->length >= log->due_length;
    if (!flushes) log_rearm_locked(log, log->due_length);
    flushes &= log->rehearsals == 0;
    bool may_wait = log->length < LONGEST_POSTPONING_LOG;
    graph_unlock();
    if (flushes && may_wait && postpones && postpones()) return LW_OK;

    request wanted = {.frees_memory = is_too_much_pinned()};
    return flushes ? flush_unasked(log, &wanted, how_far) : LW_OK;
}

lw_status try_to_flush(lw_device *device) {
    work_log *log = log_if_any(device);
    return log ? flush_unasked(log, &(request){0}, ALL_OF_IT) : LW_OK;
}

// Memory

static lw_status free_pinned_memory(lw_device *device, which_pins which) {
    recall_pinning_work(device, which);

    for (uint64_t search = 0;;) {
        LW_AUTO(lw_device) *busy = next_busy_stream(device, &search);
        if (!busy) return LW_OK;

        TRY(flush_unasked(log_if_any(busy), &(request){.frees_memory = true}, ALL_OF_IT));
    }
}

lw_buffer *allocate_elements(lw_device *device, int64_t bytes) {
    TRY_NULL(check_not_lost(device));
    if (is_too_much_pinned() || are_pins_in_the_way(device, bytes))
        TRY_NULL(free_pinned_memory(device, NEW_PINS));

    saved_error before = error_save();
    lw_buffer *buffer = lw_buffer_create(device, (uint64_t)bytes);
    if (!buffer && lw_error_status() == LW_ERROR_MEMORY &&
        free_pinned_memory(device, ALL_PINS) == LW_OK)
        buffer = lw_buffer_create(device, (uint64_t)bytes);
    error_settle(before, buffer ? LW_OK : lw_error_status());
    return buffer;
}

// Requests

static lw_status satisfy(work_log *log, const request *wanted) {
    saved_error before = error_save();
    lw_status status = flush_log(log, wanted, IF_ASKED);
    if (status == LW_ERROR_MEMORY) {
        status = free_pinned_memory(log->device, ALL_PINS);
        if (status == LW_OK) status = flush_log(log, wanted, IF_ASKED);
    }
    if (status == LW_OK && is_too_much_pinned()) status = free_pinned_memory(log->device, NEW_PINS);

    if (status != LW_OK && status != LW_ERROR_INTERRUPTED && wanted->count > 0) {
        request alone = *wanted;
        alone.only_these = true;
        status = flush_log(log, &alone, IF_ASKED);
    }
    return error_settle(before, status);
}

// Running another thread's work at a chance moment would make each such moment need its own
// kernels.
lw_status evaluate_request(const request *wanted) {
    request own = *wanted;
    own.thread = (uint32_t)thread_number();

    work_log *satisfied = NULL;
    for (int32_t i = 0; i < wanted->count; i++) {
        work_log *log = log_if_any(wanted->nodes[i]->is.device);
        if (log && log != satisfied) TRY(satisfy(log, &own));
        satisfied = log;
    }
    return LW_OK;
}

lw_status flush_stream(lw_device *device) {
    work_log *log = log_if_any(device);
    return log ? satisfy(log, &(request){0}) : LW_OK;
}

static lw_status flush_for_core(lw_device *device, bool all_streams) {
    if (!all_streams) return flush_stream(device);

    for (uint64_t search = 0;;) {
        LW_AUTO(lw_device) *busy = next_busy_stream(device, &search);
        if (!busy) return LW_OK;

        TRY(flush_stream(busy));
    }
}

__attribute__((constructor)) static void tell_the_core(void) {
    static const deferring layer = {flush_for_core, log_free};
    set_deferring(&layer);
}

// Explaining

static lw_status explain_log(work_log *log, const request *wanted, explanation *out) {
    TRY(check_not_lost(log->device));
    LW_AUTO(stretch) *s = stretch_create();
    if (!s) return LW_ERROR_MEMORY;

    graph_lock();
    for (int32_t i = 0; i < wanted->count; i++) recall_locked(wanted->nodes[i]);
    node *last = TAILQ_LAST(&log->nodes, node_queue);
    lw_status status = last ? choose_locked(last, wanted, s) : LW_OK;
    graph_unlock();

    if (status == LW_OK && s->nodes.count > 0) status = stretch_link(s);
    if (status == LW_OK && s->nodes.count > 0) {
        LW_AUTO(plan) *described = plan_create(log->device, &s->described, out, &(int32_t){0});
        if (!described) status = lw_error_status();
    }

    node *dead = NULL;
    graph_lock();
    stretch_clear_locked(s, &dead);
    graph_unlock();
    free_dead_nodes(dead);
    return status;
}

char *explain_nodes(int32_t count, node *const *nodes, bool with_sources) {
    __attribute__((cleanup(explanation_free)))
    explanation explained = {.has_sources = with_sources};

    for (int32_t i = 0; i < count; i++) {
        work_log *log = log_if_any(nodes[i]->is.device);
        for (int32_t k = 0; k < i && log; k++)
            if (nodes[k]->is.device == nodes[i]->is.device) log = NULL;
        if (log) TRY_NULL(explain_log(log, &(request){count, nodes}, &explained));
    }
    return explanation_finish(&explained);
}
