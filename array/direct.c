#include "array/direct.h"

#include "array/schedule/facts.h"
#include "array/schedule/flush.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "kernels/launch/command.h"

#include <lanewise/elementwise.h>

// An array that is stored already needs no flush.
static lw_array *take_snapshot(const lw_array *x) {
    LW_AUTO(node) *n = node_of_storage(x->storage);
    if (!node_buffer(n)) TRY_NULL(evaluate_nodes(1, &n));

    graph_lock();
    settle_facts(n);
    node_retain_locked(n)->storages++;
    graph_unlock();

    LW_AUTO(lw_array) *whole = array_of_node(n, &x->layout);
    if (!whole) return NULL;

    whole->dtype = x->dtype;
    return view_on(x->device, whole, &x->layout);
}

static lw_status run_snapshot(const routine_call *call) {
    call->outputs[0] = take_snapshot(call->inputs[0]);
    return call->outputs[0] ? LW_OK : lw_error_status();
}

static lw_array *snapshot_by(const routine *taking, lw_array *x) {
    lw_array *taken = NULL;
    if (x) call_routine(&(routine_call){taking, .input_count = 1, 1, &x, &taken});
    return taken;
}

lw_array *array_snapshot(lw_array *x) {
    static const routine snapshot = {run_snapshot};
    return snapshot_by(&snapshot, x);
}

lw_array *array_of_constant(lw_array *constant) {
    static const routine snapshot = {run_snapshot, .kind = MAKES_SOURCE};
    return snapshot_by(&snapshot, constant);
}

static lw_array *stored_if(bool is_usable, lw_array *x) {
    if (is_usable && (array_bytes(x) >= x->storage->bytes || is_settled(x)))
        return array_snapshot(x);

    LW_AUTO(lw_array) *elements = lw_copy(x);
    return array_snapshot(elements);
}

lw_array *array_stored(lw_array *x) {
    return x ? stored_if(x->device, x) : NULL;
}

lw_array *array_packed(lw_array *x) {
    if (!x) return NULL;

    return stored_if(x->device && array_is_contiguous(x), x);
}

lw_status report_faults(const lw_array *stored) {
    TRY(refuse_if_recording("needs the values of an array"));

    AUTO_FAULTS(own);
    node_copy_faults(stored->storage->node, &own);
    return faults_report(&own, stored->device);
}

lw_status inherit_faults(faults *into, lw_device *device, node *source) {
    AUTO_FAULTS(own);
    node_copy_faults(source, &own);
    return faults_add(into, &(command_queue){device}, &own);
}

lw_array *array_computed_from(lw_device *device, lw_dtype dtype, const layout *like, int32_t count,
                              lw_array *const *sources) {
    LW_AUTO(lw_array) *made = lw_empty(device, dtype, like->ndim, like->shape);
    if (!made) return NULL;

    for (int32_t i = 0; i < count; i++)
        TRY_NULL(inherit_faults(&made->storage->node->faults, device, sources[i]->storage->node));
    return lw_array_retain(made);
}
