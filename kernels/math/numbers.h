// The device code of the number types: the built-in functions, and casts.
#ifndef LANEWISE_KERNELS_MATH_NUMBERS_H
#define LANEWISE_KERNELS_MATH_NUMBERS_H

#include "core/base/text.h"
#include "kernels/ir/pass.h"

// `lw_NAME_DTYPE`, for the functions that the pass calls and the types that it calls them with, and
// what its casts need.
void generate_builtins(const pass *p, text *out);

// Whether `lw_NAME_DTYPE` has a branch for rare arguments, which keeps a loop from vectorising. A
// program that calls it also has `lw_NAME_is_rare_DTYPE(x)`, which is 0 or 1, and
// `lw_NAME_usual_DTYPE(x)`, which has the same bits wherever that is 0. Neither has a branch, and
// both may be called with any x.
bool has_rare_path(const lw_function *function, lw_dtype dtype);

// What converts the value in parentheses that follows it, for a cast that the pass has.
void generate_cast(lw_dtype from, lw_dtype to, text *out);

// The function that generate_cast names, if it is not among the built-ins of the two types.
void generate_cast_function(lw_dtype from, lw_dtype to, text *out);

#endif
