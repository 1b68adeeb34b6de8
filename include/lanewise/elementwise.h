// The built-in functions of elements. Operands are broadcast together and promoted as in NumPy 2,
// and at least one must be on a device. docs/numbers.md has the special cases and the accuracy.
#ifndef LANEWISE_ELEMENTWISE_H
#define LANEWISE_ELEMENTWISE_H

#include <lanewise/array.h>

// A new array of x's elements, converted to any number type. Floats that are out of an integer
// type's range saturate, and NaN gives 0. Complex numbers convert only to complex ones and to bool.
// A struct converts to one with the same fields.
LW_API lw_array *lw_astype(lw_array *x, lw_dtype dtype);

// A new array of x's elements.
LW_API lw_array *lw_copy(lw_array *x);

// The dtype in which an operation on `arrays` is computed.
LW_API lw_dtype lw_result_type(int32_t count, lw_array *const *arrays);

// `a` where `condition` is not zero, else `b`. These two may also be structs of one type.
LW_API lw_array *lw_where(lw_array *condition, lw_array *a, lw_array *b);

// Arithmetic. Integers wrap, and their floor_divide and remainder by zero give 0.
// lw_divide and lw_reciprocal never give integers. The remainder has the sign of the divisor.
LW_API lw_array *lw_add(lw_array *a, lw_array *b);
LW_API lw_array *lw_subtract(lw_array *a, lw_array *b);
LW_API lw_array *lw_multiply(lw_array *a, lw_array *b);
LW_API lw_array *lw_divide(lw_array *a, lw_array *b);
LW_API lw_array *lw_floor_divide(lw_array *a, lw_array *b);
LW_API lw_array *lw_remainder(lw_array *a, lw_array *b);
LW_API lw_array *lw_pow(lw_array *a, lw_array *b);
LW_API lw_array *lw_maximum(lw_array *a, lw_array *b);
LW_API lw_array *lw_minimum(lw_array *a, lw_array *b);
LW_API lw_array *lw_negative(lw_array *x);
LW_API lw_array *lw_positive(lw_array *x);
LW_API lw_array *lw_abs(lw_array *x);
LW_API lw_array *lw_sign(lw_array *x);
LW_API lw_array *lw_square(lw_array *x);
LW_API lw_array *lw_reciprocal(lw_array *x);

// a * b + c, rounded once, in a float type.
LW_API lw_array *lw_fma(lw_array *a, lw_array *b, lw_array *c);

// minimum(maximum(x, low), high), in x's dtype. The bounds may not be of a higher kind than x, and
// integers beyond its range stand for the end of that range.
LW_API lw_array *lw_clip(lw_array *x, lw_array *low, lw_array *high);

// The parts of complex numbers, as views. A real array is its own real part, and its imaginary part
// is read-only zeros.
LW_API lw_array *lw_real(lw_array *x);
LW_API lw_array *lw_imag(lw_array *x);

LW_API lw_array *lw_conj(lw_array *x);

// Complex numbers with exactly these parts, which real + imag * i does not give for infinities,
// NaN and -0. They are complex64 if float32 holds both parts.
LW_API lw_array *lw_make_complex(lw_array *real, lw_array *imag);

// Comparisons and tests, which give bool. Integers of different signs compare exactly. Complex
// numbers have no order.
LW_API lw_array *lw_equal(lw_array *a, lw_array *b);
LW_API lw_array *lw_not_equal(lw_array *a, lw_array *b);
LW_API lw_array *lw_less(lw_array *a, lw_array *b);
LW_API lw_array *lw_less_equal(lw_array *a, lw_array *b);
LW_API lw_array *lw_greater(lw_array *a, lw_array *b);
LW_API lw_array *lw_greater_equal(lw_array *a, lw_array *b);
LW_API lw_array *lw_logical_and(lw_array *a, lw_array *b);
LW_API lw_array *lw_logical_or(lw_array *a, lw_array *b);
LW_API lw_array *lw_logical_xor(lw_array *a, lw_array *b);
LW_API lw_array *lw_logical_not(lw_array *x);
LW_API lw_array *lw_isnan(lw_array *x);
LW_API lw_array *lw_isinf(lw_array *x);
LW_API lw_array *lw_isfinite(lw_array *x);
LW_API lw_array *lw_signbit(lw_array *x);

// The bits of integers and bools. A count that is negative, or the width or more, shifts all out.
LW_API lw_array *lw_bitwise_and(lw_array *a, lw_array *b);
LW_API lw_array *lw_bitwise_or(lw_array *a, lw_array *b);
LW_API lw_array *lw_bitwise_xor(lw_array *a, lw_array *b);
LW_API lw_array *lw_bitwise_left_shift(lw_array *a, lw_array *b);
LW_API lw_array *lw_bitwise_right_shift(lw_array *a, lw_array *b);
LW_API lw_array *lw_bitwise_invert(lw_array *x);

// Rounding, which keeps the dtype. lw_round takes halves to the even neighbour, and is the only one
// that takes complex numbers.
LW_API lw_array *lw_floor(lw_array *x);
LW_API lw_array *lw_ceil(lw_array *x);
LW_API lw_array *lw_trunc(lw_array *x);
LW_API lw_array *lw_round(lw_array *x);

// Functions of floats and complex numbers. Integers are converted to floats.
LW_API lw_array *lw_sqrt(lw_array *x);
LW_API lw_array *lw_exp(lw_array *x);
LW_API lw_array *lw_expm1(lw_array *x);
LW_API lw_array *lw_log(lw_array *x);
LW_API lw_array *lw_log1p(lw_array *x);
LW_API lw_array *lw_log2(lw_array *x);
LW_API lw_array *lw_log10(lw_array *x);
LW_API lw_array *lw_sin(lw_array *x);
LW_API lw_array *lw_cos(lw_array *x);
LW_API lw_array *lw_tan(lw_array *x);
LW_API lw_array *lw_asin(lw_array *x);
LW_API lw_array *lw_acos(lw_array *x);
LW_API lw_array *lw_atan(lw_array *x);
LW_API lw_array *lw_sinh(lw_array *x);
LW_API lw_array *lw_cosh(lw_array *x);
LW_API lw_array *lw_tanh(lw_array *x);
LW_API lw_array *lw_asinh(lw_array *x);
LW_API lw_array *lw_acosh(lw_array *x);
LW_API lw_array *lw_atanh(lw_array *x);

// Functions of floats alone.
LW_API lw_array *lw_exp2(lw_array *x);
LW_API lw_array *lw_cbrt(lw_array *x);
LW_API lw_array *lw_rsqrt(lw_array *x); // 1 / sqrt(x)
LW_API lw_array *lw_erf(lw_array *x);
LW_API lw_array *lw_erfc(lw_array *x);   // 1 - erf(x)
LW_API lw_array *lw_lgamma(lw_array *x); // log(abs(gamma(x)))
LW_API lw_array *lw_atan2(lw_array *a, lw_array *b);
LW_API lw_array *lw_hypot(lw_array *a, lw_array *b);
LW_API lw_array *lw_copysign(lw_array *a, lw_array *b);
LW_API lw_array *lw_logaddexp(lw_array *a, lw_array *b);
LW_API lw_array *lw_nextafter(lw_array *a, lw_array *b);

#endif
