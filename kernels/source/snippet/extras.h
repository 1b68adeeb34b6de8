// The lw_ functions that a program holds only if it calls them, since they cost time to compile.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_EXTRAS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_EXTRAS_H

#include "core/base/text.h"
#include "kernels/source/snippet/tokens.h"

bool is_extra_function(const char *word);
bool is_float64_extra(const char *word);

// The list has a space before each.
void list_extra_functions(text *out);

// The source of those that `tokens` call. A program may hold any number of such texts.
void add_called_extras(const token_lists *tokens, text *out);

#endif
