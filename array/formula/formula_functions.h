// The functions of a formula that are not elementwise, and the other names that NumPy has.
#ifndef LANEWISE_ARRAY_FORMULA_FORMULA_FUNCTIONS_H
#define LANEWISE_ARRAY_FORMULA_FORMULA_FUNCTIONS_H

#include "array/formula/formula_value.h"
#include "core/text.h"

enum { MAX_PARAMETERS = 3 };

typedef enum parameter {
    NO_PARAMETER,
    AXIS,
    AXES,
    SHAPE,
    DTYPE,
    KEEPDIMS,
    INCLUDE_INITIAL,
    PARAMETER_COUNT,
} parameter;

// A call's arguments, with the defaults of those that it leaves out.
typedef struct call {
    lw_array *x;
    int32_t axis_count;
    int32_t axes[LW_MAX_DIMS];
    formula_value shape;
    lw_dtype dtype;
    bool keepdims;
    bool include_initial;
} call;

// A function that takes an array, and then its parameters.
typedef struct callable {
    const char *name;
    lw_array *(*make)(const call *given);
    parameter parameters[MAX_PARAMETERS];
    int32_t required;   // So many of the parameters must be given,
    int32_t positional; // and so many may be given without their names.
} callable;

// The Array API standard's name for what NumPy calls `name`; else `name`.
const char *standard_name(const char *name);

// NULL if there is none.
const callable *find_callable(const char *name);

// Adds each one's name, and a comma.
void list_callables(text *out);

#endif
