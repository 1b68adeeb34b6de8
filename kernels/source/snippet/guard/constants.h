// Numbers that are known when a source is read, with the arithmetic that guarded code has.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_CONSTANTS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_CONSTANTS_H

#include "core/types/dtype.h"
#include "kernels/source/snippet/words.h"

// The dtypes here are C's own: bool, the integers, float32 and float64.
static inline bool is_real(lw_dtype dtype) {
    return dtype == LW_FLOAT32 || dtype == LW_FLOAT64;
}

static inline bool is_signed(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_SIGNED;
}

// The dtype and the value of a number or a character in source; LW_INFER if it is not valid.
lw_dtype constant_parse(const char *literal, constant *out);

constant constant_load(lw_dtype dtype, const void *element);
constant constant_convert(constant value, lw_dtype from, lw_dtype to);

// `a` and `b` have `dtype`, but for the count of a shift. A comparison gives 0 or 1.
constant constant_combine(const char *operation, lw_dtype dtype, constant a, constant b);

// Adds source for exactly this value, as a cast to `type_name`.
void constant_spell(const char *type_name, lw_dtype dtype, constant value, text *out);

#endif
