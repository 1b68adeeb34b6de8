// The source of the elementary functions (exp, sin, pow and so on), which built-in functions,
// snippets and raw kernels share. Their device code is in device/elementary/.
#ifndef LANEWISE_KERNELS_SOURCE_ELEMENTARY_H
#define LANEWISE_KERNELS_SOURCE_ELEMENTARY_H

#include "core/base/text.h"

#include <lanewise/dtype.h>

typedef struct elementary {
    const char *name;
    int32_t arity;
    bool has_rare_path; // There are also NAME_usual and NAME_is_rare.
} elementary;

// The last has no name.
extern const elementary elementary_functions[];

// NULL if there is none.
const elementary *find_elementary(const char *name);

// Defines `lw_NAME_DTYPE` for float32 or float64, with only what it calls. It follows functions.h
// and rounding.h. A program may hold any number of such texts, also of the same function.
void add_elementary(const char *name, lw_dtype dtype, text *out);

// Defines those that a text of complex functions calls for their parts, as `PART(name)`.
void add_elementary_parts(const text *callers, lw_dtype dtype, text *out);

// Defines `lw_OPERATION_ENDING`, a built-in function of a complex dtype, with all that it calls.
void add_complex_function(const char *operation, lw_dtype dtype, const char *ending, text *out);

#endif
