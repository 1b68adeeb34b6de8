// What a fold's partial results are kept in. That is the operator's own type, except that the
// predefined ones widen 16-bit floats, and that products of floats carry their exponent apart.
#ifndef LANEWISE_ARRAY_PRIMITIVES_ACCUMULATOR_H
#define LANEWISE_ARRAY_PRIMITIVES_ACCUMULATOR_H

#include "array/array.h"

typedef struct accumulator {
    lw_operator *op; // Combines partial results. It is owned.
    lw_dtype result;
    lw_function *scale, *unscale; // NULL where a cast leads to the type of `op` and back.
} accumulator;

// Whether `op` is the predefined product of floats or complex numbers.
bool is_float_product(const lw_operator *op);

// The accumulator for folds of up to `length` elements by `op`.
lw_status accumulator_for(lw_operator *op, int64_t length, accumulator *out);
void accumulator_free(accumulator *totals);

// Elements as partial results, and those as results. Both pass a NULL on.
lw_array *accumulator_enter(const accumulator *totals, lw_device *device, lw_array *elements);
lw_array *accumulator_leave(const accumulator *totals, lw_device *device, lw_array *partial);

#endif
