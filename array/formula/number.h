// A formula's plain numbers, and its operators, which act on them as Python's do.
#ifndef LANEWISE_ARRAY_FORMULA_NUMBER_H
#define LANEWISE_ARRAY_FORMULA_NUMBER_H

#include <lanewise/array.h>

// Wide enough that `2**64 - 1` is exact on its way to a uint64.
__extension__ typedef __int128 wide_integer;

typedef struct number {
    lw_kind kind;         // Bool, signed, float or complex.
    wide_integer integer; // For the first two.
    double real;
    double imaginary;
} number;

typedef enum formula_operator {
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_AND,
    OPERATOR_LEFT_SHIFT,
    OPERATOR_RIGHT_SHIFT,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_MATMUL,
    OPERATOR_DIVIDE,
    OPERATOR_FLOOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_POSITIVE,
    OPERATOR_NEGATIVE,
    OPERATOR_INVERT,
    OPERATOR_POWER,
    OPERATOR_COUNT,
} formula_operator;

// From the loosest binding to the tightest.
typedef enum precedence {
    BINDS_AS_COMPARISON,
    BINDS_AS_OR,
    BINDS_AS_XOR,
    BINDS_AS_AND,
    BINDS_AS_SHIFT,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_UNARY,
    BINDS_AS_POWER,
} precedence;

typedef struct operator_info {
    const char *symbol;
    precedence precedence;
    const char *function; // What it is for arrays.
} operator_info;

extern const operator_info formula_operators[OPERATOR_COUNT];

// A unary operator ignores `b`. `@` is not for numbers.
lw_status number_apply(formula_operator which, number a, number b, number *out);

// Of a complex number, the real part.
double number_as_real(number in);

// A weak scalar.
lw_array *number_as_scalar(number in);

// The item of a 0-d array of numbers. Waits if that is on a device.
lw_status number_from_scalar(lw_array *scalar, number *out);

#endif
