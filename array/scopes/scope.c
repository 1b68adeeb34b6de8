// A thread's scopes are one stack of handles, on which each says how deep its scope is.
#include "array/scopes/scope.h"

#include "array/array.h"
#include "array/recording.h"
#include "array/schedule/flush.h"
#include "core/base/error.h"
#include "core/base/vector.h"

typedef struct held {
    void *handle;                 // NULL once it has been taken away.
    lw_release_function *release; // NULL for an array that knows its place.
    int64_t depth;
} held;

struct scope_stack {
    VECTOR(held) handles;
    int64_t depth;
    bool holds;     // The innermost scope is neither paused nor suspended.
    bool has_added; // lw_scope_add may have brought arrays that do not know their places.

    int64_t awaited_depth; // Of the scope for whose end a flush waits, or 0.
    bool has_awaited_ended;
};

atomic_int threads_in_scopes;
static _Thread_local scope_stack own;

// The stack

static void place(scope_stack *s, int32_t index, held entry) {
    s->handles.at[index] = entry;
    if (entry.handle && !entry.release)
        atomic_store_explicit(&((lw_array *)entry.handle)->place_in_scope, index,
                              memory_order_relaxed);
}

// Gaps are closed before the stack grows, so a loop that releases by hand needs no more room.
static lw_status make_room(scope_stack *s) {
    if (s->handles.count < s->handles.capacity) return LW_OK;

    int32_t count = 0;
    VECTOR_EACH (each, &s->handles)
        if (each->handle) place(s, count++, *each);
    s->handles.count = count;
    return vector_reserve(&s->handles, count / 2 + 1);
}

static lw_status push(scope_stack *s, void *handle, lw_release_function *release) {
    TRY(make_room(s));
    place(s, s->handles.count++, (held){handle, release, s->depth});
    return LW_OK;
}

static held *find(const scope_stack *s, const void *handle) {
    for (int32_t i = s->handles.count - 1; i >= 0 && handle; i--)
        if (s->handles.at[i].handle == handle) return &s->handles.at[i];
    return NULL;
}

static held *find_array(const scope_stack *s, lw_array *array) {
    if (!array) return NULL;

    int32_t index = atomic_load_explicit(&array->place_in_scope, memory_order_relaxed);
    if (index < s->handles.count && s->handles.at[index].handle == array)
        return &s->handles.at[index];
    return s->has_added ? find(s, array) : NULL;
}

static bool reaches(const scope_stack *s, int64_t depth) {
    return s->handles.count > 0 && s->handles.at[s->handles.count - 1].depth >= depth;
}

// Opening and ending. An lw_scope is the state to go back to: the depth, and then `holds`.

static lw_scope open_scope(bool holds) {
    scope_stack *s = &own;
    if (s->depth == 0) atomic_fetch_add_explicit(&threads_in_scopes, 1, memory_order_relaxed);

    lw_scope outer = 2 * s->depth++ + s->holds;
    s->holds = holds;
    return outer;
}

lw_scope lw_scope_begin(void) {
    return open_scope(true);
}

lw_scope lw_scope_pause(void) {
    return open_scope(false);
}

// A release may call a deleter, which may use the stack in turn. So the releases are in a pause.
void lw_scope_end(lw_scope scope) {
    scope_stack *s = &own;
    int64_t outer_depth = scope / 2;
    if (scope < 0 || outer_depth >= s->depth) return;

    s->holds = false;
    s->depth++;
    while (reaches(s, outer_depth + 1)) {
        held last = s->handles.at[--s->handles.count];
        if (!last.release)
            lw_array_release(last.handle);
        else if (last.handle)
            last.release(last.handle);
    }

    s->depth = outer_depth;
    s->holds = scope % 2;
    s->has_awaited_ended |= s->awaited_depth > outer_depth;

    // What has escaped to where nothing is held is the caller's.
    while (!s->holds && reaches(s, s->depth)) s->handles.count--;
    if (s->depth > 0) return;

    free(s->handles.at);
    *s = (scope_stack){.has_awaited_ended = s->has_awaited_ended};
    atomic_fetch_sub_explicit(&threads_in_scopes, 1, memory_order_relaxed);
}

// This is a pause that needs no release at its end.
scope_stack *suspend_scope(void) {
    scope_stack *s = &own;
    if (!s->holds) return NULL;

    s->holds = false;
    s->depth++;
    return s;
}

void resume_scope(scope_stack *s) {
    if (!s) return;

    s->holds = true;
    s->depth--;
}

// This is asked within a call, whose suspension counts as a scope.
static bool will_release_temporaries(void) {
    scope_stack *s = &own;
    if (s->has_awaited_ended || s->handles.count == 0) {
        s->awaited_depth = 0;
        s->has_awaited_ended = false;
        return false;
    }

    if (!s->awaited_depth) s->awaited_depth = s->depth - 1;
    return true;
}

__attribute__((constructor)) static void tell_the_scheduler(void) {
    set_flush_postponer(will_release_temporaries);
}

// Holding

outputs scan_outputs(const lw_scan_options *options) {
    bool has_total = options && options->size >= offsetof(lw_scan_options, total) + sizeof(void *);
    return (outputs){has_total ? options->total : NULL, 1};
}

outputs replay_outputs(const lw_recording *recording, lw_array **results) {
    return (outputs){results, recording->result_count};
}

// A call may give back the handle that it was given. A release could then not tell the scope's
// count from the caller's, so the scope gets a handle of its own.
static lw_status make_unique(lw_array **array) {
    if (atomic_load_explicit(&(*array)->references, memory_order_relaxed) == 1) return LW_OK;

    lw_array *unique = array_view(*array, &(*array)->layout);
    if (!unique) return LW_ERROR_MEMORY;

    unique->is_weak = (*array)->is_weak;
    unique->read_only_as = (*array)->read_only_as;
    lw_array_release(*array);
    *array = unique;
    return LW_OK;
}

static lw_status hold_list(scope_stack *s, const outputs *list) {
    for (int64_t i = 0; list->at && i < list->count; i++) {
        if (!list->at[i]) continue;

        TRY(make_unique(&list->at[i]));
        TRY(push(s, list->at[i], NULL));
    }
    return LW_OK;
}

static void drop_list(const outputs *list) {
    for (int64_t i = 0; list->at && i < list->count; i++) {
        keep_array(list->at[i]);
        lw_array_release(list->at[i]);
        list->at[i] = NULL;
    }
}

// The call has returned by now, so the message lacks its name.
static void name_failure(const char *call) {
    __attribute__((cleanup(call_leave), unused)) public_call *entered = call_enter(call);
    error_format("%s", error_cause());
}

lw_status hold_arrays(scope_stack *s, const char *call, int32_t count, const outputs *lists) {
    lw_status status = LW_OK;
    for (int32_t i = 0; i < count && status == LW_OK; i++) status = hold_list(s, &lists[i]);
    if (status == LW_OK) return LW_OK;

    name_failure(call);
    for (int32_t i = 0; i < count; i++) drop_list(&lists[i]);
    return status;
}

void *hold_handle(scope_stack *s, const char *call, void *handle, lw_release_function *release) {
    if (push(s, handle, release) == LW_OK) return handle;

    name_failure(call);
    release(handle);
    return NULL;
}

void *lw_scope_add(void *handle, lw_release_function *release) {
    ENTER();
    if (!handle) return FAIL_EARLIER_NULL();
    if (!release) return FAIL_NULL(LW_ERROR_ARGUMENT, "the release function is NULL");
    if (!own.holds) return handle;

    own.has_added = true;
    return hold_handle(&own, __func__, handle, release);
}

// Giving up

// Without memory for a twin, a release takes the array from its scope, which is still safe.
lw_array *retain_twin(lw_array *array) {
    if (!find_array(&own, lw_array_retain(array))) return array;

    if (!array->twin && (array->twin = malloc(sizeof *array))) {
        *array->twin = (lw_array){.storage = array->storage,
                                  .device = array->device,
                                  .dtype = array->dtype,
                                  .is_weak = array->is_weak,
                                  .read_only_as = array->read_only_as,
                                  .argument_of = array->argument_of,
                                  .twin_of = array,
                                  .layout = array->layout};
    }
    return array->twin ? array->twin : array;
}

void keep_array(lw_array *array) {
    held *found = find_array(&own, array);
    if (found) found->handle = NULL;
}

void *lw_keep(void *handle) {
    held *found = may_have_scope() ? find(&own, handle) : NULL;
    if (found) found->handle = NULL;
    return handle;
}

// It trades places with its scope's first handle, and so comes to lie on top of the outer scope's.
void *lw_escape(void *handle) {
    scope_stack *s = &own;
    held *found = find(s, handle);
    if (!found || found->depth != s->depth) return handle;

    int32_t index = (int32_t)(found - s->handles.at), first = index;
    while (first > 0 && s->handles.at[first - 1].depth == s->depth) first--;

    held escaping = {handle, found->release, s->depth - 1};
    place(s, index, s->handles.at[first]);
    place(s, first, escaping);
    return handle;
}

// While a scope holds what calls make, none of them gives a second count under a held address.
static lw_status replace(scope_stack *s, bool holds, lw_array **owner, lw_array *array) {
    lw_array *old = *owner;
    held *of_old = find_array(s, old);
    bool is_same_count = array == old && array && (array->references == 1 || (holds && of_old));
    if (is_same_count) return LW_OK;

    if (of_old) of_old->handle = NULL;
    keep_array(array);

    if (of_old && array && make_unique(&array) != LW_OK) {
        lw_array_release(array);
        array = NULL;
    }
    if (of_old) place(s, (int32_t)(of_old - s->handles.at), (held){array, NULL, of_old->depth});

    *owner = array;
    lw_array_release(old);
    return array ? LW_OK : fail_earlier();
}

lw_status lw_replace(lw_array **owner, lw_array *array) {
    ENTER();
    if (!owner) return FAIL(LW_ERROR_ARGUMENT, "the address of the variable is NULL");

    scope_stack *suspended = suspend_scope();
    lw_status status = replace(&own, suspended != NULL, owner, array);
    resume_scope(suspended);
    return status;
}
