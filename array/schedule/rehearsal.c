#include "array/schedule/rehearsal.h"

#include "array/schedule/choose.h"
#include "array/schedule/run.h"
#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/memory/buffer.h"

#include <stdlib.h>
#include <string.h>

// An input or an output.
typedef struct port {
    int32_t entry; // NO_ENTRY if the plan does not have it.
    bool is_overwritten, has_plain_bools;
    facts facts;
} port;

struct rehearsal {
    lw_device *device; // Outlives it.
    stretch *stretch;  // Its nodes are NULL, but for the ports during a performance.
    plan *plan;
    int32_t input_count, output_count;
    port ports[]; // The inputs, and then the outputs.
};

// Placeholders

bool describe_placeholder(node *real, placeholder *out) {
    graph_lock();
    const facts known = real->facts;
    *out =
        (placeholder){real->bytes,           known.source_bytes,
                      real->is.dtype,        known.weight,
                      known.widest,          (uint8_t)(buffer_start(real->buffer) % WIDEST_ACCESS),
                      known.is_settled,      known.has_several_sources,
                      real->has_plain_bools, has_unseen_faults(&real->faults)};
    bool is_fold = !known.is_settled && real->is.folded && !real->is_unrolled;
    graph_unlock();

    // Those who read the result of a fold take it as if it were settled, but for its sources' size.
    if (is_fold) out->is_settled = true;
    return !known.is_reordered;
}

placeholder plain_placeholder(const lw_device *device, lw_dtype dtype, int64_t bytes) {
    return (placeholder){bytes, bytes, dtype,
                         .skew = (uint8_t)(pool_buffer_start(device) % WIDEST_ACCESS),
                         .is_settled = true};
}

node *placeholder_node(lw_device *device, const placeholder *played, int32_t number) {
    LW_AUTO(lw_buffer) *none = lw_buffer_create(device, 0);
    node *n = none ? node_of_buffer(device, played->dtype, none) : NULL;
    if (!n) return NULL;

    n->bytes = played->bytes;
    n->token = (uint32_t)number;
    n->has_plain_bools = played->has_plain_bools;
    n->facts = (facts){.is_settled = played->is_settled,
                       .has_several_sources = played->has_several_sources,
                       .widest = (int16_t)played->widest,
                       .weight = played->weight,
                       .source_bytes = played->source_bytes};
    return n;
}

// Rehearsing

static void set_rehearsing(work_log *log, int32_t change) {
    graph_lock();
    log->rehearsals += change;
    graph_unlock();
}

lw_status begin_rehearsing(lw_device *device, overwriting *out) {
    work_log *log = log_of(device);
    if (!log) return LW_ERROR_MEMORY;

    TRY(log_claim(log));
    *out = overwriting_begin(device);
    set_rehearsing(log, 1);
    return LW_OK;
}

void end_rehearsing(lw_device *device, const overwriting *begun) {
    work_log *log = log_if_any(device);
    set_rehearsing(log, -1);
    overwriting_end(begun);
    claim_end(&log->flushed_by);
}

static void find_ports_locked(rehearsal *r, const placeholder *inputs, node *const *outputs) {
    segment *described = &r->stretch->described;
    for (int32_t i = 0; i < r->stretch->nodes.count; i++) {
        const node *n = r->stretch->nodes.at[i];
        if (is_pending_locked(n)) continue;

        r->ports[n->token] = (port){i, n->is_overwritten};
        described->entries.at[i].skew = inputs[n->token].skew;
        described->reads_faults |= inputs[n->token].has_faults != 0;
    }

    for (int32_t i = 0; i < r->output_count; i++) {
        const node *n = outputs[i];
        if (is_pending_locked(n))
            r->ports[r->input_count + i] =
                (port){n->mark.number, false, n->has_plain_bools, n->facts};
    }
}

static lw_status keep_calls(stretch *s) {
    s->calls = (const char **)allocate(((size_t)s->nodes.count + 1) * sizeof(char *));
    if (!s->calls) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < s->nodes.count; i++) s->calls[i] = s->nodes.at[i]->call;
    return LW_OK;
}

static lw_status describe_work(rehearsal *r, const placeholder *inputs, node *const *outputs) {
    stretch *s = r->stretch;
    const request wanted = {r->output_count, outputs, .only_these = true, .leaves_no_mark = true};
    node *dead = NULL;

    graph_lock();
    node *last = TAILQ_LAST(&log_if_any(r->device)->nodes, node_queue);
    lw_status status = last ? choose_locked(last, &wanted, s) : LW_OK;
    if (status == LW_OK) status = stretch_link(s);
    if (status == LW_OK) status = keep_calls(s);
    if (status == LW_OK) find_ports_locked(r, inputs, outputs);

    VECTOR_EACH (each, &s->nodes) {
        node_release_locked(*each, &dead);
        *each = NULL;
    }
    graph_unlock();
    free_dead_nodes(dead);
    return status;
}

rehearsal *rehearsal_create(lw_device *device, int32_t input_count, const placeholder *inputs,
                            int32_t output_count, node *const *outputs) {
    LW_AUTO(rehearsal) *r =
        allocate(sizeof *r + (size_t)(input_count + output_count) * sizeof(port));
    if (!r) return NULL;

    *r = (rehearsal){device, allocate(sizeof(stretch)), NULL, input_count, output_count};
    for (int32_t i = 0; i < input_count + output_count; i++) r->ports[i].entry = NO_ENTRY;
    if (!r->stretch) return NULL;
    TRY_NULL(describe_work(r, inputs, outputs));

    rehearsal *made = r;
    r = NULL;
    return made;
}

lw_status rehearsal_build(rehearsal *r) {
    const segment *described = &r->stretch->described;
    if (described->entries.count == 0) return LW_OK;

    int32_t blamed;
    r->plan = plan_create(r->device, described, NULL, &blamed);
    return r->plan ? plan_build(&r->plan, described, &blamed) : lw_error_status();
}

void rehearsal_release(rehearsal *unused) {
    if (!unused) return;

    plan_release(unused->plan);
    stretch_free(unused->stretch);
    free(unused);
}

// Performing

bool overwrites_input(const rehearsal *r, int32_t number) {
    return r->ports[number].is_overwritten;
}

static lw_status make_outputs(const rehearsal *r, node **outputs) {
    for (int32_t i = 0; i < r->output_count; i++) {
        const port *out = &r->ports[r->input_count + i];
        if (out->entry == NO_ENTRY) continue;

        const entry *e = &r->stretch->described.entries.at[out->entry];
        outputs[i] = node_create(&(operation){NODE_MAP, e->dtype, r->device, .folded = e->folded},
                                 e->bytes, 0);
        if (!outputs[i]) return lw_error_status();

        outputs[i]->facts = out->facts;
        outputs[i]->is_unrolled = e->is_unrolled;
        outputs[i]->has_plain_bools = out->has_plain_bools;
        r->stretch->nodes.at[out->entry] = outputs[i];
    }
    return LW_OK;
}

lw_status perform(rehearsal *r, node *const *inputs, node **outputs) {
    for (int32_t i = 0; i < r->output_count; i++) outputs[i] = NULL;
    if (!r->plan) return LW_OK;

    for (int32_t i = 0; i < r->input_count; i++)
        if (r->ports[i].entry != NO_ENTRY) r->stretch->nodes.at[r->ports[i].entry] = inputs[i];

    IGNORE_INTERRUPTS_IF(true);
    lw_status status = make_outputs(r, outputs);
    if (status == LW_OK) status = run_whole_plan(r->device, r->plan, r->stretch);

    for (int32_t i = 0; i < r->output_count && status != LW_OK; i++) {
        node_release(outputs[i]);
        outputs[i] = NULL;
    }
    return status;
}
