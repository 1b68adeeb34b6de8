// The device code of the number types: the built-in functions, and casts.
#ifndef LANEWISE_KERNELS_MATH_NUMBERS_H
#define LANEWISE_KERNELS_MATH_NUMBERS_H

#include "core/base/text.h"
#include "kernels/ir/pass.h"

// `lw_NAME_DTYPE`, for the functions that the pass calls and the types that it calls them with, and
// what its casts need. Types that C has get all their functions.
void generate_builtins(const pass *p, text *out);

// What converts the value in parentheses that follows it, for a cast that the pass has.
void generate_cast(lw_dtype from, lw_dtype to, text *out);

// The function that generate_cast names, if it is not among the built-ins of the two types.
void generate_cast_function(lw_dtype from, lw_dtype to, text *out);

#endif
