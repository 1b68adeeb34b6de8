// A user's source text: its signature, and a form of it that is safe to paste into any program.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_SNIPPET_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_SNIPPET_H

#include "core/types/declaration.h"

#include <lanewise/function.h>

#include <stdbool.h>

typedef struct snippet {
    // The user's text between #line directives, so that compilers report `name` and the user's
    // own line numbers. Its file-scope names carry a suffix made from `fingerprint`, its functions
    // and constants have the dialect's qualifiers, struct dtypes go by their c_name, and its
    // macros are expanded.
    char *source;
    char *name;           // As the user gave it.
    char *symbol;         // What `source` calls that function.
    uint64_t fingerprint; // Of the name, the text and the structs; the same in every process.

    lw_dtype result;
    int32_t arity;
    lw_dtype parameters[LW_MAX_ARITY];

    // A parameter `lw_items(T)` has the dtype T. It takes a struct that `source` declares, of
    // `LW_GLOBAL const T *`, an int64_t count, and an lw_fault_flag
    // (kernels/source/device/items.h).
    bool is_whole[LW_MAX_ARITY];
    char *whole_types[LW_MAX_ARITY]; // That struct's name.

    struct_list structs; // These must be declared before `source`.
    bool has_float64;    // It names a type that holds a double, or a function that gives one.
    bool is_guarded;     // What C leaves undefined has a meaning (guard/guard.h).
    bool has_loops;      // That may be long, which those of the library's own snippets are not.
    bool is_brief;       // It compiles and runs quickly enough to be written out several times.
} snippet;

// Reads the arguments of lw_function_create, and checks them all. On failure `out` is empty.
lw_status snippet_parse(const char *name, const char *source, int32_t struct_count,
                        const lw_dtype *structs, bool is_guarded, snippet *out);

void snippet_free(snippet *in);

#endif
