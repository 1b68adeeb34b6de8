// Scopes, which release handles for you, so that calls can nest:
//
//     for (int i = 0; i < steps; i++) {
//         LW_SCOPE;
//         lw_replace(&x, lw_add(lw_multiply(a, x), lw_float(1)));
//     }
//
// While a scope is open, each handle that a call makes for its thread, as the result or as an
// output, is held by the innermost scope, which releases it at its end. That goes for handles of
// every kind, but not for strings or DLPack tensors, for the count that lw_TYPE_retain adds, or for
// what a callback makes during a call.
//
// A release by hand or by LW_AUTO takes the handle from its scope, so nothing is released twice.
// lw_array_retain gives a scope's array under another address, whose release does not do so. Other
// kinds have one address, so after a retain and a release the count that is left is yours.
//
// Another thread may borrow a handle until the scope ends. It may release only one that has been
// kept or retained for it.
//
// A handle in a scope is as valid as any other, so it keeps alive the elements that it stands for.
// Open the scope inside a loop rather than around it.
#ifndef LANEWISE_SCOPE_H
#define LANEWISE_SCOPE_H

#include <lanewise/array.h>

typedef int64_t lw_scope;

// Opens a scope on this thread, inside any that is open. It cannot fail.
LW_API lw_scope lw_scope_begin(void);

// Opens one that holds nothing, so that handles are the caller's as if no scope were open. It is
// for calling code that stores handles and knows nothing of scopes.
LW_API lw_scope lw_scope_pause(void);

// Ends a scope of this thread, and any that are still open inside it. Each is to be ended once,
// before its thread ends.
LW_API void lw_scope_end(lw_scope scope);

// Optional sugar: `LW_SCOPE;` opens a scope that ends with its block, be that by `return`, `break`,
// `continue` or `goto`.
#define LW_SCOPE LW_SCOPE_AT(__COUNTER__)
#define LW_SCOPE_AT(number) LW_SCOPE_NAMED(number)
#define LW_SCOPE_NAMED(number)                                                                     \
    __attribute__((cleanup(lw_scope_cleanup), unused)) lw_scope lw_scope_##number = lw_scope_begin()
static inline void lw_scope_cleanup(const lw_scope *scope) {
    lw_scope_end(*scope);
}

// These two give their argument, which may be NULL or a handle of any kind. lw_keep takes it from
// the scope that holds it, if any, and makes it yours to release.
LW_API void *lw_keep(void *handle);

// Passes a handle of the innermost scope on to the scope around that, or to you if there is none.
// Calls of a function that ends in `return lw_escape(result)` nest as the library's own do.
LW_API void *lw_escape(void *handle);

// Has the innermost scope, if there is one, call `release(handle)` at its end, unless the handle
// has been kept or released by then. Gives `handle`, or releases it and gives NULL on failure.
typedef void lw_release_function(void *handle);
LW_API void *lw_scope_add(void *handle, lw_release_function *release);

// Releases `*owner`, which may be NULL, and puts `array` there, whose count it takes over. The
// new array belongs to the scope that held the old one, or else to you. A NULL `array` is stored
// too, so that later calls pass its failure on.
LW_API lw_status lw_replace(lw_array **owner, lw_array *array);

#endif
