#include "array/evaluate.h"

#include "array/fuse.h"
#include "array/search.h"
#include "core/device.h"
#include "core/error.h"
#include "kernels/run.h"

#include <stdlib.h>

// A pending reduce runs once this part of the device's memory has been allocated since its call.
enum { PATIENCE_DIVISOR = 16 };

static lw_status run_and_store(fusion *f, lw_device *device, const plan *planned) {
    operand *operands = f->pass->operands;
    for (const output *each = f->outputs; each < f->outputs + f->output_count; each++) {
        operands[each->operand].buffer = lw_buffer_create(device, (uint64_t)each->node->bytes);
        if (!operands[each->operand].buffer) return lw_error_status();
    }

    TRY(run_pass(device, f->pass, planned, NULL));
    for (const output *each = f->outputs; each < f->outputs + f->output_count; each++)
        node_store(each->node, operands[each->operand].buffer);
    return LW_OK;
}

static lw_status explain_and_mark(fusion *f, lw_device *device, const plan *planned,
                                  explanation *explained) {
    graph_lock();
    for (int32_t i = 0; i < f->output_count; i++) f->outputs[i].node->explained_in = f->serial;
    graph_unlock();

    return run_pass(device, f->pass, planned, explained);
}

static lw_status satisfy(fusion *f, const request *wanted, explanation *explained) {
    lw_device *device = wanted->root->is.device;

    for (;;) {
        fusion_clear(f);
        fuse(f, wanted);

        if (!f->cut) {
            if (f->pass->instruction_count == 0) return LW_OK;

            plan planned;
            TRY(plan_pass(device, f->pass, &planned));
            if (plan_can_run(&planned))
                return explained ? explain_and_mark(f, device, &planned, explained)
                                 : run_and_store(f, device, &planned);
        }

        LW_AUTO(node) *cut = node_retain(f->cut ? f->cut : f->first_fold);
        TRY(satisfy(f, &(request){cut}, explained));
    }
}

bool evaluate_unasked(node *n) {
    saved_error before = error_save();
    LW_AUTO(fusion) *f = fusion_create();
    if (f) f->is_unasked = true;

    bool is_done = f && satisfy(f, &(request){n}, NULL) == LW_OK;
    error_restore(before);
    return is_done;
}

void run_smaller_readers(node *old) {
    for (bool goes_on = true; goes_on;) {
        LW_AUTO(node) *reader = smaller_reader(old);
        goes_on = reader && evaluate_unasked(reader);
    }
}

// True if any ran.
static bool run_pending_reduces(const lw_device *device, uint64_t age) {
    bool has_run = false;
    for (node *n = take_pending_reduce(device, age); n; n = take_pending_reduce(device, age)) {
        has_run |= evaluate_unasked(n);
        node_release(n);
    }
    return has_run;
}

// Makes an attempt that allocates on `device`, and a second one if making room helps.
static lw_status with_room(lw_device *device, lw_status (*attempt)(void *), void *context) {
    TRY(check_not_forked());
    run_pending_reduces(device, device_capabilities(device)->memory_bytes / PATIENCE_DIVISOR);

    saved_error before = error_save();
    lw_status status = attempt(context);
    if (status == LW_ERROR_MEMORY && run_pending_reduces(device, 0)) status = attempt(context);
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

lw_buffer *allocate_items(lw_device *device, int64_t bytes) {
    allocation wanted = {device, bytes};
    TRY_NULL(with_room(device, attempt_allocation, &wanted));
    return wanted.buffer;
}

// The root, and then each companion that has not found a place in an earlier pass.
static lw_status satisfy_all(request wanted, explanation *explained) {
    LW_AUTO(fusion) *f = fusion_create();
    if (!f) return lw_error_status();

    f->explains = explained;
    for (;; wanted.companion_count--) {
        TRY(satisfy(f, &wanted, explained));
        if (wanted.companion_count == 0) return LW_OK;

        wanted.root = *wanted.companions++;
    }
}

static lw_status attempt_request(void *wanted) {
    return satisfy_all(*(const request *)wanted, NULL);
}

// The smallest goes first, since a reduce must shape the pass that its inputs' companions share.
static request request_for(int32_t count, node **nodes) {
    for (int32_t i = 1; i < count; i++) {
        if (nodes[i]->bytes >= nodes[0]->bytes) continue;

        node *smaller = nodes[i];
        nodes[i] = nodes[0];
        nodes[0] = smaller;
    }
    return (request){nodes[0], NULL, count - 1, nodes + 1};
}

lw_status evaluate_nodes(int32_t count, node **nodes) {
    if (count == 0) return LW_OK;

    request wanted = request_for(count, nodes);
    return with_room(wanted.root->is.device, attempt_request, &wanted);
}

lw_status evaluate_into(node *source, const view *destination) {
    return with_room(source->is.device, attempt_request, &(request){source, destination});
}

char *explain_nodes(int32_t count, node **nodes) {
    __attribute__((cleanup(explanation_free))) explanation explained = {0};
    TRY_NULL(check_not_forked());
    if (count > 0) TRY_NULL(satisfy_all(request_for(count, nodes), &explained));

    return explanation_finish(&explained);
}
