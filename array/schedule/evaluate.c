#include "array/schedule/evaluate.h"

#include "array/schedule/flags.h"
#include "array/schedule/traversal.h"
#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/device/device.h"
#include "kernels/launch/run.h"

#include <stdlib.h>
#include <string.h>

// A small result runs once this part of the pool's limit has been allocated since its call.
enum { PATIENCE_DIVISOR = 16 };

static bool may_have_faults(const fusion *f) {
    for (int32_t i = 0; i < f->loaded_count; i++)
        if (f->loaded[i].node->faults.count > 0) return true;
    return f->pass->flag_words > 0;
}

// Which instructions the node's new elements are computed from. A pass may write it more than once.
static void find_sources_of_node(const fusion *f, const node *stored, bool *is_source) {
    memset(is_source, false, MAX_INSTRUCTIONS);
    for (const output *each = f->outputs; each < f->outputs + f->output_count; each++) {
        if (each->node != stored) continue;

        bool reaches[MAX_INSTRUCTIONS];
        find_sources(f->pass, each->operand, reaches);
        for (int32_t i = 0; i < f->pass->instruction_count; i++) is_source[i] |= reaches[i];
    }
}

// The faults that an output will have once the pass has been launched.
static lw_status foresee_faults(const fusion *f, lw_device *device, output *of) {
    const pass *p = f->pass;
    bool is_source[MAX_INSTRUCTIONS];
    find_sources_of_node(f, of->node, is_source);

    if (of->written) faults_copy(&of->faults, &of->node->faults);
    for (const loaded_node *each = f->loaded; each < f->loaded + f->loaded_count; each++)
        if (is_source[each->elements]) TRY(faults_add(&of->faults, device, &each->node->faults));

    fault_word words[MAX_PASS_WEIGHT];
    int32_t count = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (!is_source[i] || !can_fault(in)) continue;

        const char *call = in->opcode == OP_CHECK ? f->checking_calls[i] : "a snippet";
        words[count++] = (fault_word){in->word, call};
    }
    return faults_add_words(&of->faults, device, &p->flag, count, words);
}

// All that can fail comes before the launch, which may overwrite the elements of an array.
static lw_status launch_and_store(fusion *f, lw_device *device, const plan *planned) {
    output *end = f->outputs + f->output_count;
    bool has_faults = may_have_faults(f);
    for (output *each = f->outputs; each < end && has_faults; each++)
        TRY(foresee_faults(f, device, each));

    TRY(run_pass(device, f->pass, planned, NULL));
    for (output *each = f->outputs; each < end; each++) {
        if (each->written) {
            each->written->is_done = true;
            if (has_faults) faults_copy(&each->node->faults, &each->faults);
        } else {
            node_store(each->node, f->pass->operands[each->operand].buffer, &each->faults);
        }
    }
    return LW_OK;
}

static lw_status run_and_store(fusion *f, lw_device *device, const plan *planned) {
    pass *p = f->pass;
    for (const output *each = f->outputs; each < f->outputs + f->output_count; each++) {
        lw_buffer **buffer = &p->operands[each->operand].buffer;
        if (!*buffer) *buffer = lw_buffer_create(device, (uint64_t)each->node->bytes);
        if (!*buffer) return lw_error_status();
    }

    if (p->flag_words) TRY(fault_flag_create(device, &p->flag));
    lw_status status = launch_and_store(f, device, planned);

    for (int32_t i = 0; i < f->output_count; i++) faults_clear(&f->outputs[i].faults);
    if (p->flag_words) lw_buffer_release(p->flag.buffer);
    return status;
}

static lw_status explain_and_mark(fusion *f, lw_device *device, const plan *planned,
                                  explanation *explained) {
    graph_lock();
    for (int32_t i = 0; i < f->output_count; i++) f->outputs[i].node->explained_in = f->serial;
    graph_unlock();

    return run_pass(device, f->pass, planned, explained);
}

// A call cannot return while its kernel writes memory that other code sees. So what may take any
// length of time goes to a buffer of its own first, where it can be interrupted.
static void cut_before_long_write(fusion *f) {
    for (const output *each = f->outputs; each < f->outputs + f->output_count && !f->cut; each++) {
        node *source = each->written ? each->written->source : NULL;
        if (source && each->node->outside.was_fixed && interrupt_check() && calls_loops(f->pass) &&
            !source->scalar && !node_buffer(source))
            f->cut = node_retain(source);
    }
}

// Has a frame of its own, since a plan is large and cuts nest deeply.
__attribute__((noinline)) static lw_status plan_and_run(fusion *f, lw_device *device,
                                                        explanation *explained, bool *can_run) {
    plan planned;
    TRY(plan_pass(device, f->pass, &planned));

    *can_run = plan_can_run(&planned);
    if (!*can_run) return LW_OK;
    return explained ? explain_and_mark(f, device, &planned, explained)
                     : run_and_store(f, device, &planned);
}

static lw_status satisfy(fusion *f, const request *wanted, explanation *explained) {
    lw_device *device = wanted->targets->source->is.device;

    for (;;) {
        fusion_clear(f);
        fuse(f, wanted);
        cut_before_long_write(f);

        if (!f->cut) {
            if (f->pass->instruction_count == 0) return LW_OK;

            bool can_run = false;
            TRY(plan_and_run(f, device, explained, &can_run));
            if (can_run) return LW_OK;
        }

        LW_AUTO(node) *cut = node_retain(f->cut ? f->cut : f->first_fold);
        TRY(satisfy(f, &(request){1, &(target){cut}}, explained));
    }
}

// Evaluates a node that the program has not asked for. A failure only leaves it pending.
static bool evaluate_unasked(node *n) {
    saved_error before = error_save();
    LW_AUTO(fusion) *f = fusion_create();
    if (f) f->leaves_no_mark = true;

    bool is_done = f && satisfy(f, &(request){1, &(target){n}}, NULL) == LW_OK;
    error_restore(before);
    return is_done;
}

void run_smaller_readers(node *old) {
    node_list readers = smaller_readers(old);

    bool goes_on = true;
    for (size_t i = 0; i < readers.count; i++) {
        LW_AUTO(node) *reader = readers.at[i];
        if (goes_on && is_awaited(reader)) goes_on = evaluate_unasked(reader);
    }
    free(readers.at);
}

// True if any ran.
static bool run_small_results(const lw_device *device, uint64_t age) {
    bool has_run = false;
    for (node *n = take_small_result(device, age); n; n = take_small_result(device, age)) {
        has_run |= evaluate_unasked(n);
        node_release(n);
    }
    return has_run;
}

// Makes an attempt that allocates on `device`, and a second one if making room helps.
static lw_status with_room(lw_device *device, lw_status (*attempt)(void *), void *context) {
    TRY(check_not_lost(device));
    run_small_results(device, device_pool_limit(device) / PATIENCE_DIVISOR);

    saved_error before = error_save();
    lw_status status = attempt(context);
    if (status == LW_ERROR_MEMORY && run_small_results(device, 0)) status = attempt(context);
    return error_settle(before, status);
}

typedef struct allocation {
    lw_device *device;
    int64_t bytes;
    lw_buffer *buffer;
} allocation;

static lw_status attempt_allocation(void *context) {
    allocation *wanted = context;
    wanted->buffer = lw_buffer_create(wanted->device, (uint64_t)wanted->bytes);
    return wanted->buffer ? LW_OK : lw_error_status();
}

lw_buffer *allocate_elements(lw_device *device, int64_t bytes) {
    allocation wanted = {device, bytes};
    TRY_NULL(with_room(device, attempt_allocation, &wanted));
    return wanted.buffer;
}

// The root, and then each companion that has not found room in an earlier pass.
static lw_status satisfy_all(request wanted, explanation *explained) {
    LW_AUTO(fusion) *f = fusion_create();
    if (!f) return lw_error_status();

    f->explains = explained;
    f->leaves_no_mark = wanted.leaves_no_mark;
    TRY(satisfy(f, &wanted, explained));
    if (wanted.count == 1) return LW_OK;

    // Writes that belong together are made all or not at all.
    IGNORE_INTERRUPTS_IF(writes_in_place(f->pass));
    for (wanted.targets++; --wanted.count > 0; wanted.targets++)
        TRY(satisfy(f, &wanted, explained));
    return LW_OK;
}

static lw_status attempt_request(void *wanted) {
    return satisfy_all(*(const request *)wanted, NULL);
}

// The smallest goes first, since a reduce must shape the pass that its inputs' companions share.
// Scatters, and writes to one node, keep their order.
static void choose_root(int32_t count, target *targets) {
    target *smallest = targets;
    for (target *each = targets; each < targets + count; each++) {
        if (each->places) return;
        if (each->source->bytes < smallest->source->bytes) smallest = each;
    }
    if (smallest == targets || must_wait(targets, smallest)) return;

    target root = *smallest;
    memmove(targets + 1, targets, (size_t)(smallest - targets) * sizeof *targets);
    targets[0] = root;
}

static lw_status evaluate_request(request wanted) {
    if (wanted.count == 0) return LW_OK;

    choose_root(wanted.count, wanted.targets);
    return with_room(wanted.targets->source->is.device, attempt_request, &wanted);
}

lw_status evaluate_targets(int32_t count, target *targets) {
    return evaluate_request((request){count, targets});
}

static target *targets_for(int32_t count, node *const *nodes) {
    target *targets = allocate(((size_t)count + 1) * sizeof *targets);
    for (int32_t i = 0; targets && i < count; i++) targets[i].source = nodes[i];
    return targets;
}

static lw_status evaluate_list(int32_t count, node *const *nodes, bool leaves_no_mark) {
    target *targets = targets_for(count, nodes);
    if (!targets) return lw_error_status();

    lw_status status = evaluate_request((request){count, targets, leaves_no_mark});
    free(targets);
    return status;
}

lw_status evaluate_nodes(int32_t count, node *const *nodes) {
    if (count == 1) return evaluate_targets(1, &(target){nodes[0]});

    return evaluate_list(count, nodes, false);
}

lw_status evaluate_first_pass(int32_t count, node *const *nodes) {
    return evaluate_list(count, nodes, true);
}

char *explain_nodes(int32_t count, node *const *nodes) {
    __attribute__((cleanup(explanation_free))) explanation explained = {0};
    if (count > 0) TRY_NULL(check_not_lost(nodes[0]->is.device));
    target *targets = targets_for(count, nodes);
    if (!targets) return NULL;

    if (count > 0) choose_root(count, targets);
    lw_status status = count > 0 ? satisfy_all((request){count, targets}, &explained) : LW_OK;
    free(targets);
    return status == LW_OK ? explanation_finish(&explained) : NULL;
}
