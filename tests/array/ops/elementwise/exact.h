// Floats of every type as long doubles, which hold them all exactly.
#ifndef LANEWISE_TESTS_ARRAY_OPS_ELEMENTWISE_EXACT_H
#define LANEWISE_TESTS_ARRAY_OPS_ELEMENTWISE_EXACT_H

#include "tests/support/arrays.h"

// Several formulas in x and y, evaluated together so that they share a kernel.
#define FORMULAS(x, y, ...) formulas(x, y, LIST(const char *, __VA_ARGS__))
lw_array **formulas(lw_array *x, lw_array *y, int32_t count, const char *const *texts);

// Where a dtype is complex, these are of its parts.
lw_float_info limits_of(lw_dtype dtype);
long double ulp_of(lw_dtype dtype, long double number);
long double nearest_in(lw_dtype dtype, long double number);

// The elements of a float array, or both parts of each element of a complex one.
long double *numbers_of(lw_array *array);

// The reverse, for `count` elements that `dtype` holds exactly.
lw_array *array_of_numbers(lw_dtype dtype, int64_t count, const long double *numbers);

// Equal, with zeros of one sign, or both NaN.
bool are_same(long double a, long double b);

// Every number of a 16-bit float type, in the order of their bits.
lw_array *all_of(lw_dtype dtype);

// Arguments of every magnitude, of moderate size, and close to 1, with special values among them.
long double *arguments_for(lw_dtype dtype, int64_t count);

#endif
