// What a snippet defines at file scope, and the types in a function's signature.
#ifndef LANEWISE_KERNELS_SNIPPET_SNIPPET_OUTLINE_H
#define LANEWISE_KERNELS_SNIPPET_SNIPPET_OUTLINE_H

#include "core/hash_table.h"
#include "kernels/snippet/snippet.h"
#include "kernels/snippet/snippet_tokens.h"

typedef enum definition_kind {
    DEFINED_MACRO,
    DEFINED_TYPEDEF,
    DEFINED_FUNCTION,    // With its body.
    DEFINED_HOST_FILLED, // A raw program's lw_constant.
    DEFINED_OTHER,       // A prototype, a constant, an enumerator or a tag.
} definition_kind;

typedef struct definition {
    definition_kind kind;
    token *first; // Of its declaration.
    token *name;

    // Those of one name are a list from the latest back, whose start the first of them holds.
    const struct definition *earlier, *latest;
} definition;

typedef struct outline {
    token_lists tokens;
    definition *definitions;
    int32_t definition_count;
    name_table first_definitions;

    const struct_list *structs;
    name_table struct_names, field_names;
} outline;

// Declares an empty outline that is freed at the end of its scope.
#define AUTO_OUTLINE(name, list)                                                                   \
    __attribute__((cleanup(outline_free))) outline name = {.structs = (list)}

// Lists the definitions in the outline's tokens, and gives those their roles and qualifiers.
lw_status outline_read(outline *in);
void outline_free(outline *in);

// The first definition of `word`, or NULL.
const definition *outline_find(const outline *in, const char *word);
bool outline_defines_macro(const outline *in, const char *word);

// The struct dtype called `word`; else LW_INFER.
lw_dtype outline_struct(const outline *in, const char *word);

// Whether any of the struct dtypes has a field called `word`.
bool outline_has_field(const outline *in, const char *word);

// Spells the type in [first, end) without its qualifiers, and through typedefs and macros.
lw_status outline_spell_type(const outline *in, const token *first, const token *end, text *out);

// The dtype that such a spelling of the tokens from `first` stands for.
lw_status outline_dtype(const outline *in, const token *first, const token *end,
                        const char *spelling, lw_dtype *out);

// Sets the result, the arity and the parameters of `out` from the function with the snippet's name.
lw_status outline_signature(const outline *in, snippet *out);

#endif
