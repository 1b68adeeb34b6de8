// The table of built-in functions. A row gives the public function, its name in formulas and
// bindings, and its type rule; the device code is `lw_NAME_DTYPE` in kernels/math/device/ or
// kernels/source/device/elementary/.
#ifndef LANEWISE_KERNELS_IR_BUILTINS_H
#define LANEWISE_KERNELS_IR_BUILTINS_H

// Which types a function takes, computes in and gives. array/primitives/builtin.c has the details.
typedef enum type_rule {
    ANY_NUMBER,    // The promoted type, as it is.
    ORDERED,       // As it is, but not complex.
    NOT_BOOL,      // As it is, but not bool.
    BOOL_AS_INT8,  // Bool becomes int8.
    MODULAR,       // Bool becomes int8; not complex.
    BITS,          // Integers and bool.
    SHIFT,         // Integers, and bool as int8.
    ROUNDING,      // Integers and bool are already whole, and are only copied.
    REAL_ROUNDING, // The same, but not complex.
    FLOATING,      // Integers and bool become the smallest float that holds them.
    REAL_FLOATING, // The same, but not complex.
    DIVISION,      // Integers and bool become float64.
    TEST,          // The result is bool.
    ORDER_TEST,    // The same, but not complex.
    FLOAT_TEST,    // As REAL_FLOATING; the result is bool.
    PART,          // The result for a complex number is real.
    PAIR,          // Real numbers become the parts of a complex one.
    CLAMP,         // The type of the first operand, which is not complex.
    LOGICAL,       // Bool.
    CHOICE,        // A bool, and then two numbers or two structs.
    COPY,          // Any one type, which the result may differ from: a cast.
} type_rule;

// ROW(name, arity, type rule)
#define EACH_PUBLIC_BUILTIN(ROW)                                                                   \
    ROW(copy, 1, COPY)                                                                             \
    ROW(where, 3, CHOICE)                                                                          \
    ROW(add, 2, ANY_NUMBER)                                                                        \
    ROW(subtract, 2, NOT_BOOL)                                                                     \
    ROW(multiply, 2, ANY_NUMBER)                                                                   \
    ROW(divide, 2, DIVISION)                                                                       \
    ROW(floor_divide, 2, MODULAR)                                                                  \
    ROW(remainder, 2, MODULAR)                                                                     \
    ROW(pow, 2, BOOL_AS_INT8)                                                                      \
    ROW(maximum, 2, ORDERED)                                                                       \
    ROW(minimum, 2, ORDERED)                                                                       \
    ROW(clip, 3, CLAMP)                                                                            \
    ROW(negative, 1, NOT_BOOL)                                                                     \
    ROW(positive, 1, NOT_BOOL)                                                                     \
    ROW(abs, 1, PART)                                                                              \
    ROW(sign, 1, NOT_BOOL)                                                                         \
    ROW(square, 1, BOOL_AS_INT8)                                                                   \
    ROW(reciprocal, 1, DIVISION)                                                                   \
    ROW(fma, 3, REAL_FLOATING)                                                                     \
    ROW(real, 1, PART)                                                                             \
    ROW(imag, 1, PART)                                                                             \
    ROW(conj, 1, ANY_NUMBER)                                                                       \
    ROW(make_complex, 2, PAIR)                                                                     \
    ROW(equal, 2, TEST)                                                                            \
    ROW(not_equal, 2, TEST)                                                                        \
    ROW(less, 2, ORDER_TEST)                                                                       \
    ROW(less_equal, 2, ORDER_TEST)                                                                 \
    ROW(greater, 2, ORDER_TEST)                                                                    \
    ROW(greater_equal, 2, ORDER_TEST)                                                              \
    ROW(isnan, 1, TEST)                                                                            \
    ROW(isinf, 1, TEST)                                                                            \
    ROW(isfinite, 1, TEST)                                                                         \
    ROW(signbit, 1, FLOAT_TEST)                                                                    \
    ROW(logical_and, 2, LOGICAL)                                                                   \
    ROW(logical_or, 2, LOGICAL)                                                                    \
    ROW(logical_xor, 2, LOGICAL)                                                                   \
    ROW(logical_not, 1, LOGICAL)                                                                   \
    ROW(bitwise_and, 2, BITS)                                                                      \
    ROW(bitwise_or, 2, BITS)                                                                       \
    ROW(bitwise_xor, 2, BITS)                                                                      \
    ROW(bitwise_invert, 1, BITS)                                                                   \
    ROW(bitwise_left_shift, 2, SHIFT)                                                              \
    ROW(bitwise_right_shift, 2, SHIFT)                                                             \
    ROW(floor, 1, REAL_ROUNDING)                                                                   \
    ROW(ceil, 1, REAL_ROUNDING)                                                                    \
    ROW(trunc, 1, REAL_ROUNDING)                                                                   \
    ROW(round, 1, ROUNDING)                                                                        \
    ROW(sqrt, 1, FLOATING)                                                                         \
    ROW(exp, 1, FLOATING)                                                                          \
    ROW(expm1, 1, FLOATING)                                                                        \
    ROW(log, 1, FLOATING)                                                                          \
    ROW(log1p, 1, FLOATING)                                                                        \
    ROW(log2, 1, FLOATING)                                                                         \
    ROW(log10, 1, FLOATING)                                                                        \
    ROW(sin, 1, FLOATING)                                                                          \
    ROW(cos, 1, FLOATING)                                                                          \
    ROW(tan, 1, FLOATING)                                                                          \
    ROW(asin, 1, FLOATING)                                                                         \
    ROW(acos, 1, FLOATING)                                                                         \
    ROW(atan, 1, FLOATING)                                                                         \
    ROW(sinh, 1, FLOATING)                                                                         \
    ROW(cosh, 1, FLOATING)                                                                         \
    ROW(tanh, 1, FLOATING)                                                                         \
    ROW(asinh, 1, FLOATING)                                                                        \
    ROW(acosh, 1, FLOATING)                                                                        \
    ROW(atanh, 1, FLOATING)                                                                        \
    ROW(erf, 1, REAL_FLOATING)                                                                     \
    ROW(erfc, 1, REAL_FLOATING)                                                                    \
    ROW(lgamma, 1, REAL_FLOATING)                                                                  \
    ROW(exp2, 1, REAL_FLOATING)                                                                    \
    ROW(cbrt, 1, REAL_FLOATING)                                                                    \
    ROW(rsqrt, 1, REAL_FLOATING)                                                                   \
    ROW(atan2, 2, REAL_FLOATING)                                                                   \
    ROW(hypot, 2, REAL_FLOATING)                                                                   \
    ROW(logaddexp, 2, REAL_FLOATING)                                                               \
    ROW(nextafter, 2, REAL_FLOATING)                                                               \
    ROW(copysign, 2, REAL_FLOATING)

// For the library's own use. `differs` is not_equal, except that all NaNs are equal. The others
// are pow for exponents of a magnitude below SMALL_POWER_LIMIT that are whole or halfway between
// whole numbers, and negative for the inverse ones. All take floats, and whole_power any number.
#define EACH_INTERNAL_BUILTIN(ROW)                                                                 \
    ROW(differs, 2, TEST)                                                                          \
    ROW(whole_power, 2, BOOL_AS_INT8)                                                              \
    ROW(half_power, 2, REAL_FLOATING)                                                              \
    ROW(inverse_whole_power, 2, REAL_FLOATING)                                                     \
    ROW(inverse_half_power, 2, REAL_FLOATING)

enum { SMALL_POWER_LIMIT = 8 };

#define EACH_BUILTIN(ROW) EACH_PUBLIC_BUILTIN(ROW) EACH_INTERNAL_BUILTIN(ROW)

#define BUILTIN_NUMBER(name, arity, rule) BUILTIN_##name,
typedef enum builtin { EACH_BUILTIN(BUILTIN_NUMBER) ALL_BUILTIN_COUNT } builtin;
#undef BUILTIN_NUMBER

// Of the public ones, which come first.
enum { BUILTIN_COUNT = BUILTIN_differs };

#endif
