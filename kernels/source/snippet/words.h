// The words that mean something in the snippet language, or in one of the backends' dialects.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_WORDS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_WORDS_H

#include "core/base/text.h"

#include <lanewise/dtype.h>

// A keyword or a number type of the snippet language.
bool is_keyword(const char *word);

// The functions that the guards define for the types of their arguments, each after a space. A name
// without `lw_` gives way to the source's own.
#define NUMBER_FUNCTIONS                                                                           \
    " lw_min lw_max lw_ldexp min max ldexp lw_count_ones lw_count_leading_zeros"                   \
    " lw_count_trailing_zeros"
#define COMPLEX_FUNCTIONS " lw_complex lw_conj"

// The other lw_ functions that a snippet may call. The list has a space before each.
bool is_library_function(const char *word);
void list_library_functions(text *out);

// Their source, with that of the number types. It follows the prelude. The elementary functions
// are not in it: guard_source adds those that a source calls.
void generate_snippet_library(text *out);

// Why `word` cannot be used, and what can; NULL if it can.
const char *word_objection(const char *word);

// A bool or an integer, extended by its sign; or a float.
typedef union constant {
    uint64_t bits;
    double real;
} constant;

typedef struct standard_constant {
    const char *name, *source;
    lw_dtype dtype;
    constant value;
} standard_constant;

// The macro of <stdint.h>, <float.h> or <math.h> of this name; else NULL.
const standard_constant *find_standard_constant(const char *word);

bool is_float_literal(const char *number);

// The dtype of a number type as C spells it ("float", "unsigned short"); else LW_INFER.
lw_dtype dtype_spelled(const char *spelling);

// What a snippet calls a dtype.
const char *snippet_type_name(lw_dtype dtype);

// Adds a user's name for a variable or a field, changed if a dialect has taken it.
void add_portable_name(text *out, const char *name);

#endif
