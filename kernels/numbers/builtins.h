// The table of built-in functions. A row gives the public function, its name in formulas and
// bindings, and its type rule; the device code is `lw_NAME_DTYPE` in kernels/device/.
#ifndef LANEWISE_KERNELS_NUMBERS_BUILTINS_H
#define LANEWISE_KERNELS_NUMBERS_BUILTINS_H

// How the promoted type of the operands becomes the type that a function computes in.
typedef enum type_rule {
    ANY_NUMBER,   // As it is.
    NOT_BOOL,     // As it is, but bool is refused.
    BOOL_AS_INT8, // Bool becomes int8.
    BITS,         // Floats are refused.
    SHIFT,        // Floats are refused, and bool becomes int8.
    ROUNDING,     // What is no float is already whole, and is only copied.
    FLOATING,     // The smallest float that holds it.
    DIVISION,     // What is no float becomes float64.
    TEST,         // As it is; the result is bool.
    LOGICAL,      // Bool.
    CHOICE,       // A bool, and then two numbers or two structs.
    COPY,         // Any one type, which the result may differ from: a cast.
} type_rule;

// ROW(name, arity, type rule)
#define EACH_BUILTIN(ROW)                                                                          \
    ROW(copy, 1, COPY)                                                                             \
    ROW(where, 3, CHOICE)                                                                          \
    ROW(add, 2, ANY_NUMBER)                                                                        \
    ROW(subtract, 2, NOT_BOOL)                                                                     \
    ROW(multiply, 2, ANY_NUMBER)                                                                   \
    ROW(divide, 2, DIVISION)                                                                       \
    ROW(floor_divide, 2, BOOL_AS_INT8)                                                             \
    ROW(remainder, 2, BOOL_AS_INT8)                                                                \
    ROW(pow, 2, BOOL_AS_INT8)                                                                      \
    ROW(maximum, 2, ANY_NUMBER)                                                                    \
    ROW(minimum, 2, ANY_NUMBER)                                                                    \
    ROW(negative, 1, NOT_BOOL)                                                                     \
    ROW(positive, 1, NOT_BOOL)                                                                     \
    ROW(abs, 1, ANY_NUMBER)                                                                        \
    ROW(sign, 1, NOT_BOOL)                                                                         \
    ROW(square, 1, BOOL_AS_INT8)                                                                   \
    ROW(equal, 2, TEST)                                                                            \
    ROW(not_equal, 2, TEST)                                                                        \
    ROW(less, 2, TEST)                                                                             \
    ROW(less_equal, 2, TEST)                                                                       \
    ROW(greater, 2, TEST)                                                                          \
    ROW(greater_equal, 2, TEST)                                                                    \
    ROW(isnan, 1, TEST)                                                                            \
    ROW(isinf, 1, TEST)                                                                            \
    ROW(isfinite, 1, TEST)                                                                         \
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
    ROW(floor, 1, ROUNDING)                                                                        \
    ROW(ceil, 1, ROUNDING)                                                                         \
    ROW(trunc, 1, ROUNDING)                                                                        \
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
    ROW(atan2, 2, FLOATING)                                                                        \
    ROW(hypot, 2, FLOATING)                                                                        \
    ROW(copysign, 2, FLOATING)

#define BUILTIN_NUMBER(name, arity, rule) BUILTIN_##name,
typedef enum builtin { EACH_BUILTIN(BUILTIN_NUMBER) BUILTIN_COUNT } builtin;
#undef BUILTIN_NUMBER

#endif
