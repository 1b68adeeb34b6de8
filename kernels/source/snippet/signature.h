// The types in a function's signature, read from an outline.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_SIGNATURE_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_SIGNATURE_H

#include "kernels/source/snippet/outline.h"

// Spells the type in [first, end) without its qualifiers, and through typedefs.
lw_status outline_spell_type(const outline *in, const token *first, const token *end, text *out);

// The dtype that such a spelling of the tokens from `first` stands for.
lw_status outline_dtype(const outline *in, const token *first, const token *end,
                        const char *spelling, lw_dtype *out);

// Sets the result, the arity and the parameters of `out` from the function with the snippet's name.
lw_status outline_signature(const outline *in, snippet *out);

#endif
