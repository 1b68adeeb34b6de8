// Finds a formula's functions by name: the rows of api/functions, and the built-in functions.
#ifndef LANEWISE_ARRAY_FORMULA_LOOKUP_H
#define LANEWISE_ARRAY_FORMULA_LOOKUP_H

#include "array/formula/signature.h"

// The Array API standard's name for what NumPy calls `name`; else `name`.
const char *standard_name(const char *name);

// NULL if there is none.
const callable *find_callable(const char *name);

// The function `name` of the namespace `space`, whose own name is both. NULL if there is none.
const callable *find_in_namespace(const char *space, const char *name);

bool names_builtin(const char *name);

// Fails, with what to write in its place, for a part of NumPy or Python that people reach for,
// and for a namespace.
lw_status check_not_foreign(const char *name);

lw_status fail_unknown_function(const char *name);

#endif
