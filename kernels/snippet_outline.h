// What a snippet defines at file scope, and the types in a function's signature.
#ifndef LANEWISE_KERNELS_SNIPPET_OUTLINE_H
#define LANEWISE_KERNELS_SNIPPET_OUTLINE_H

#include "kernels/snippet.h"
#include "kernels/snippet_tokens.h"

typedef enum definition_kind {
    DEFINED_MACRO,
    DEFINED_TYPEDEF,
    DEFINED_FUNCTION, // With its body.
    DEFINED_OTHER,    // A prototype, a constant, an enumerator or a tag.
} definition_kind;

typedef struct definition {
    definition_kind kind;
    token *first; // Of its declaration.
    token *name;
} definition;

typedef struct outline {
    token_lists tokens;
    definition *definitions;
    int32_t definition_count;

    int32_t struct_count;
    const lw_dtype *structs;
} outline;

// Reads `source`, lists its definitions, and gives its tokens their roles and qualifiers.
// `out` comes with its structs set, and must be freed after a failure too.
lw_status outline_read(const char *name, const char *source, outline *out);
void outline_free(outline *in);

bool outline_defines(const outline *in, const char *word);
bool outline_defines_macro(const outline *in, const char *word);

// The struct dtype called `word`; else LW_INFER.
lw_dtype outline_struct(const outline *in, const char *word);

// Sets the result, the arity and the parameters of `out` from the function with the snippet's name.
lw_status outline_signature(const outline *in, snippet *out);

#endif
