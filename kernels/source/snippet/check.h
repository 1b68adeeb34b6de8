// Checks that a source means the same in every dialect.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_CHECK_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_CHECK_H

#include "kernels/source/snippet/outline.h"

// `more_functions` lists what the source may call beside the math, each after a space.
// Sets `has_float64` if the source names a type that holds a double, or a function that gives one.
lw_status snippet_check(const outline *in, const char *more_functions, bool *has_float64);

// The part of that which holds for a token wherever it stands.
lw_status snippet_check_token(const token_lists *tokens, const token *at);

#endif
