// Functions of elements: the built-in ones, and users' snippets.
#ifndef LANEWISE_KERNELS_IR_FUNCTION_H
#define LANEWISE_KERNELS_IR_FUNCTION_H

#include "core/base/references.h"
#include "kernels/ir/builtins.h"
#include "kernels/source/snippet/snippet.h"

struct lw_function {
    const char *name;
    uint64_t fingerprint; // Stands for the function in a kernel's key.
    int32_t arity;

    type_rule rule;      // Of a built-in, which is never freed.
    snippet *snippet;    // Of a user's function; else NULL.
    lw_function *lifted; // Of the function of an operator over segments: that over their elements.
    atomic_bool has_run; // So it compiles.
    references references;

    // Of one of the library's own snippets: its element_loop (kernels/cpu/loops/loops.h).
    void (*loop)(int64_t count, void *result, const void *const *inputs);
};

static inline bool is_builtin(const lw_function *function) {
    return !function->snippet && !function->lifted;
}

lw_function *builtin_function(builtin which);

// Whether it is a built-in function with a long chain of operations, such as exp.
static inline bool is_elementary(const lw_function *function) {
    uint64_t which = function->fingerprint;
    return is_builtin(function) &&
           (which == BUILTIN_pow || (which >= BUILTIN_exp && which <= BUILTIN_logaddexp));
}

// lw_function_create for the library's own snippets. Their arithmetic is plain C's and costs no
// checks, so they must avoid all that C leaves undefined, and give math functions floats alone.
lw_function *unguarded_function(const char *name, const char *source, int32_t struct_count,
                                const lw_dtype *structs);

#endif
