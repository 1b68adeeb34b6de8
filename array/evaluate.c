// The public calls that run, check or describe the work behind arrays.
#include "array/direct.h"
#include "array/schedule/facts.h"
#include "array/schedule/flush.h"
#include "array/tape.h"
#include "core/base/error.h"

#include <stdlib.h>

// The nodes of those of a list of arrays that are not scalars. They are held.
typedef struct node_list {
    int32_t count;
    node **at;
    node *only;
} node_list;

static void node_list_free(node_list *list) {
    node *dead = NULL;
    graph_lock();
    for (int32_t i = 0; i < list->count; i++) node_release_locked(list->at[i], &dead);
    graph_unlock();

    free_dead_nodes(dead);
    if (list->at != &list->only) free((void *)list->at);
}

#define AUTO_NODE_LIST(name) __attribute__((cleanup(node_list_free))) node_list name = {0}

static lw_status list_nodes(int32_t count, lw_array *const *arrays, node_list *out) {
    TRY(check_list(count, arrays));
    out->at = count > 1 ? (node **)allocate_uncleared((size_t)count * sizeof(node *)) : &out->only;
    if (!out->at) return LW_ERROR_MEMORY;

    graph_lock();
    for (int32_t i = 0; i < count; i++)
        if (arrays[i]->device) out->at[out->count++] = node_retain_locked(arrays[i]->storage->node);
    graph_unlock();
    return LW_OK;
}

static lw_status run_evaluation(const routine_call *call) {
    bool leaves_no_mark = *(const bool *)call->settings;
    AUTO_NODE_LIST(nodes);
    TRY(list_nodes(call->input_count, call->inputs, &nodes));
    TRY(evaluate_request(&(request){nodes.count, nodes.at, .leaves_no_mark = leaves_no_mark}));

    graph_lock();
    for (int32_t i = 0; i < nodes.count; i++) settle_facts(nodes.at[i]);
    graph_unlock();
    return LW_OK;
}

static lw_status evaluate(int32_t count, lw_array *const *arrays, bool leaves_no_mark) {
    static const routine evaluation = {run_evaluation};
    return call_routine(&(routine_call){&evaluation, NULL, &leaves_no_mark, sizeof leaves_no_mark,
                                        count, 0, arrays});
}

lw_status lw_evaluate(int32_t count, lw_array *const *arrays) {
    ENTER();
    return evaluate(count, arrays, false);
}

lw_status lw_evaluate_first_pass(int32_t count, lw_array *const *arrays) {
    ENTER();
    return evaluate(count, arrays, true);
}

static char *explain(int32_t count, lw_array *const *arrays, bool with_sources) {
    AUTO_NODE_LIST(nodes);
    TRY_NULL(list_nodes(count, arrays, &nodes));
    return explain_nodes(nodes.count, nodes.at, with_sources);
}

char *lw_explain(int32_t count, lw_array *const *arrays) {
    ENTER();
    return explain(count, arrays, false);
}

char *lw_explain_source(int32_t count, lw_array *const *arrays) {
    ENTER();
    return explain(count, arrays, true);
}

lw_status lw_array_check(lw_array *array) {
    ENTER();
    TRY(check_list(1, &array));
    if (!array->device) return LW_OK;

    LW_AUTO(lw_array) *stored = array_snapshot(array);
    return stored ? report_faults(stored) : lw_error_status();
}
