// Makes an operation pending, and runs at its call whatever cannot wait.
#include "array/array.h"
#include "array/primitives/wide.h"
#include "array/schedule/record.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// LANEWISE_FUSE is read once.
bool is_fusing(void) {
    static atomic_int known = -1;

    if (known < 0) {
        const char *setting = getenv("LANEWISE_FUSE");
        known = !setting || strcmp(setting, "0") != 0;
    }
    return known;
}

static bool needs_float64(const operation *is, int32_t count, const view *inputs) {
    for (int32_t i = 0; i < count; i++)
        if (dtype_of(inputs[i].storage->dtype)->has_float64) return true;

    const lw_function *function = callee_function(is->calls);
    if (function && function->lifted) function = function->lifted;
    return function && function->snippet && function->snippet->has_float64;
}

static bool has_wide_elements(const operation *is, int32_t count, const view *inputs) {
    for (int32_t i = 0; i < count; i++)
        if (needs_words(&inputs[i])) return true;
    return is_wide_element(is->dtype);
}

static _Thread_local int open_calls;
static _Thread_local bool has_read_foreign; // Within them.

void defer_foreign_reads(void) {
    if (open_calls++ == 0) has_read_foreign = false;
}

void resume_foreign_reads(void) {
    open_calls--;
}

static bool must_run_now(const lw_array *made) {
    if (open_calls > 0 || !made->device) return false;

    LW_AUTO(node) *n = node_of_storage(made->storage);
    return n->reads_foreign && !node_buffer(n);
}

static lw_array *unless_failed(lw_array *made, lw_status status) {
    if (status == LW_OK) return made;

    lw_array_release(made);
    return NULL;
}

lw_array *run_if_foreign(lw_array *result) {
    return result && must_run_now(result) ? unless_failed(result, lw_evaluate(1, &result)) : result;
}

lw_array *end_one_call(lw_array *result) {
    resume_foreign_reads();
    return has_read_foreign ? run_if_foreign(result) : result;
}

lw_array *defer_on_views(const operation *is, const layout *domain, const layout *result,
                         int32_t count, view *inputs) {
    layout where;
    TRY_NULL(check_new_array(is->device, is->dtype, result->ndim, result->shape, &where));
    TRY_NULL(check_float64(is->device, needs_float64(is, count, inputs)));

    for (int32_t i = 0; i < count; i++)
        TRY_NULL(layout_broadcast(&inputs[i].layout, domain, &inputs[i].layout));

    int64_t bytes = layout_size(&where) * dtype_of(is->dtype)->size;
    if (bytes == 0) return lw_empty(is->device, is->dtype, where.ndim, where.shape);
    if (has_wide_elements(is, count, inputs)) return defer_wide(is, domain, result, count, inputs);

    node *recorded = record_operation(is, bytes, count, inputs, present_call());
    lw_array *made = array_of_node(recorded, &where);
    if (made && is_recording()) {
        recorded->taped_in = recording_number();
        tape_operation(is, count, inputs, made->storage);
    }
    if (made && recorded->reads_foreign) has_read_foreign = true;
    if (!made || (is_fusing() && !(recorded->reads_foreign && open_calls == 0))) return made;

    return unless_failed(made, lw_evaluate(1, &made));
}

lw_array *array_defer(const operation *is, const layout *domain, const layout *result,
                      int32_t count, lw_array *const *inputs) {
    view views[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) capture_view(inputs[i], &views[i]);
    return defer_on_views(is, domain, result, count, views);
}
