// The words that mean something in the snippet language, or in one of the backends' dialects.
#ifndef LANEWISE_KERNELS_SNIPPET_WORDS_H
#define LANEWISE_KERNELS_SNIPPET_WORDS_H

#include "core/text.h"

#include <lanewise/dtype.h>

// A keyword or a number type of the snippet language.
bool is_keyword(const char *word);

// A function of C's <math.h>, in its double or its float form. Gives the length of the former.
size_t math_name_length(const char *word);

// Why `word` cannot be used, and what can; NULL if it can.
const char *word_objection(const char *word);

// The value of a macro of <stdint.h>, <float.h> or <math.h>, as source; else NULL.
const char *standard_constant(const char *word);

// The dtype of a number type as C spells it ("float", "unsigned short"); else LW_INFER.
lw_dtype dtype_spelled(const char *spelling);

// Adds a user's name for a variable or a field, changed if a dialect has taken it.
void add_portable_name(text *out, const char *name);

#endif
