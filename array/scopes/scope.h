// What the exported functions need of scopes.
//
// api/entries.py writes each exported function as a shell around the library's own, which the
// build renames to unscoped_NAME. The library calls only its own, so a scope sees nothing but the
// handles that cross the boundary.
#ifndef LANEWISE_ARRAY_SCOPES_SCOPE_H
#define LANEWISE_ARRAY_SCOPES_SCOPE_H

#include <lanewise/fold.h>
#include <lanewise/scope.h>

#include <stdatomic.h>
#include <stdbool.h>

// While there are none, a call is spared the look at its thread's variables.
extern __attribute__((visibility("hidden"))) atomic_int threads_in_scopes;

static inline bool may_have_scope(void) {
    return atomic_load_explicit(&threads_in_scopes, memory_order_relaxed) > 0;
}

typedef struct scope_stack scope_stack;

// A call runs between these two, so that its callbacks keep what they make. The first gives the
// thread's scopes, or NULL unless the innermost one holds handles.
scope_stack *suspend_scope(void);
void resume_scope(scope_stack *s);

// Where a call has put arrays. `at` may be NULL.
typedef struct outputs {
    lw_array **at;
    int64_t count;
} outputs;

outputs scan_outputs(const lw_scan_options *options);
outputs replay_outputs(const lw_recording *recording, lw_array **results);

// These give what `call` has made to the innermost scope. On failure they release all of it, and
// the first leaves NULLs.
lw_status hold_arrays(scope_stack *s, const char *call, int32_t count, const outputs *lists);
void *hold_handle(scope_stack *s, const char *call, void *handle, lw_release_function *release);

// lw_array_retain. For an array that a scope holds it gives the twin, whose release then leaves the
// scope its count.
lw_array *retain_twin(lw_array *array);

// lw_keep, in constant time.
void keep_array(lw_array *array);

#endif
