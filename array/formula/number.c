#include "array/formula/number.h"

#include "array/host_number.h"
#include "core/base/error.h"

#include <complex.h>
#include <math.h>

const operator_info formula_operators[OPERATOR_COUNT] = {
    [OPERATOR_EQUAL] = {"==", BINDS_AS_COMPARISON, "equal"},
    [OPERATOR_NOT_EQUAL] = {"!=", BINDS_AS_COMPARISON, "not_equal"},
    [OPERATOR_LESS] = {"<", BINDS_AS_COMPARISON, "less"},
    [OPERATOR_LESS_EQUAL] = {"<=", BINDS_AS_COMPARISON, "less_equal"},
    [OPERATOR_GREATER] = {">", BINDS_AS_COMPARISON, "greater"},
    [OPERATOR_GREATER_EQUAL] = {">=", BINDS_AS_COMPARISON, "greater_equal"},
    [OPERATOR_OR] = {"|", BINDS_AS_OR, "bitwise_or"},
    [OPERATOR_XOR] = {"^", BINDS_AS_XOR, "bitwise_xor"},
    [OPERATOR_AND] = {"&", BINDS_AS_AND, "bitwise_and"},
    [OPERATOR_LEFT_SHIFT] = {"<<", BINDS_AS_SHIFT, "bitwise_left_shift"},
    [OPERATOR_RIGHT_SHIFT] = {">>", BINDS_AS_SHIFT, "bitwise_right_shift"},
    [OPERATOR_ADD] = {"+", BINDS_AS_SUM, "add"},
    [OPERATOR_SUBTRACT] = {"-", BINDS_AS_SUM, "subtract"},
    [OPERATOR_MULTIPLY] = {"*", BINDS_AS_PRODUCT, "multiply"},
    [OPERATOR_MATMUL] = {"@", BINDS_AS_PRODUCT, "matmul"},
    [OPERATOR_DIVIDE] = {"/", BINDS_AS_PRODUCT, "divide"},
    [OPERATOR_FLOOR_DIVIDE] = {"//", BINDS_AS_PRODUCT, "floor_divide"},
    [OPERATOR_REMAINDER] = {"%", BINDS_AS_PRODUCT, "remainder"},
    [OPERATOR_POSITIVE] = {"+", BINDS_AS_UNARY, "positive"},
    [OPERATOR_NEGATIVE] = {"-", BINDS_AS_UNARY, "negative"},
    [OPERATOR_INVERT] = {"~", BINDS_AS_UNARY, "bitwise_invert"},
    [OPERATOR_POWER] = {"**", BINDS_AS_POWER, "pow"},
};

enum { WIDE_BITS = 128, MAX_MULTIPLIED_POWER = 100 };

double number_as_real(number in) {
    return in.kind >= LW_KIND_FLOAT ? in.real : (double)in.integer;
}

lw_array *number_as_scalar(number in) {
    if (in.kind == LW_KIND_COMPLEX) return lw_complex(in.real, in.imaginary);
    if (in.kind == LW_KIND_FLOAT) return lw_float(in.real);
    if (in.kind == LW_KIND_BOOL) return lw_bool(in.integer != 0);
    if (in.integer >= INT64_MIN && in.integer <= INT64_MAX) return lw_int((int64_t)in.integer);
    if (in.integer > 0 && in.integer <= UINT64_MAX) return lw_uint((uint64_t)in.integer);

    return FAIL_NULL(LW_ERROR_OVERFLOW,
                     "an integer does not fit in 64 bits; write it as a float, as in 1e30");
}

lw_status number_from_scalar(lw_array *scalar, number *out) {
    host_number read;
    TRY(read_number(scalar, "a number", &read));

    lw_kind kind = lw_dtype_kind(lw_array_dtype(scalar));
    *out = (number){kind == LW_KIND_UNSIGNED ? LW_KIND_SIGNED : kind, read.whole, read.real,
                    read.imag};
    return LW_OK;
}

// A long double holds every 64-bit integer, so one compares exactly with a float.
static bool compare(formula_operator which, number a, number b) {
    long double left = a.kind == LW_KIND_FLOAT ? a.real : (long double)a.integer;
    long double right = b.kind == LW_KIND_FLOAT ? b.real : (long double)b.integer;

    switch (which) {
    case OPERATOR_EQUAL: return left == right;
    case OPERATOR_NOT_EQUAL: return left != right;
    case OPERATOR_LESS: return left < right;
    case OPERATOR_LESS_EQUAL: return left <= right;
    case OPERATOR_GREATER: return left > right;
    default: return left >= right;
    }
}

// Integers

// True if it overflows.
static bool raise_integer(wide_integer base, wide_integer exponent, wide_integer *out) {
    for (*out = 1; exponent > 0; exponent /= 2) {
        if (exponent % 2 && __builtin_mul_overflow(*out, base, out)) return true;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return true;
    }
    return false;
}

// C's quotient is rounded towards zero, and Python's down.
static bool needs_flooring(wide_integer a, wide_integer b) {
    return b != -1 && a % b != 0 && (a < 0) != (b < 0);
}

// True if it overflows.
static bool apply_to_integers(formula_operator which, wide_integer a, wide_integer b,
                              wide_integer *out) {
    switch (which) {
    case OPERATOR_ADD: return __builtin_add_overflow(a, b, out);
    case OPERATOR_SUBTRACT: return __builtin_sub_overflow(a, b, out);
    case OPERATOR_MULTIPLY: return __builtin_mul_overflow(a, b, out);
    case OPERATOR_NEGATIVE: return __builtin_sub_overflow(0, a, out);
    case OPERATOR_POWER: return raise_integer(a, b, out);
    case OPERATOR_LEFT_SHIFT:
        return raise_integer(2, a ? b : 0, out) || __builtin_mul_overflow(a, *out, out);
    case OPERATOR_FLOOR_DIVIDE:
        if (b == -1) return __builtin_sub_overflow(0, a, out);
        *out = a / b - needs_flooring(a, b);
        break;
    case OPERATOR_REMAINDER: *out = (b == -1 ? 0 : a % b) + (needs_flooring(a, b) ? b : 0); break;
    case OPERATOR_RIGHT_SHIFT: *out = a >> (b < WIDE_BITS ? b : WIDE_BITS - 1); break;
    case OPERATOR_OR: *out = a | b; break;
    case OPERATOR_XOR: *out = a ^ b; break;
    case OPERATOR_AND: *out = a & b; break;
    case OPERATOR_INVERT: *out = ~a; break;
    default: *out = a;
    }
    return false;
}

// Floats

static double floored_remainder(double a, double b) {
    double rest = fmod(a, b);
    if (rest == 0) return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

static double floored_quotient(double a, double b) {
    if (isinf(a) || isinf(b)) return a / b;

    double rest = fmod(a, b);
    double quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign(0, a / b) : round(quotient);
}

static lw_status raise_real(double base, double exponent, double *out) {
    *out = pow(base, exponent);
    if (isfinite(*out) || !isfinite(base) || !isfinite(exponent)) return LW_OK;

    if (base == 0) return FAIL(LW_ERROR_ARGUMENT, "zero has no negative power");
    return FAIL(LW_ERROR_OVERFLOW, "the power is too large for a float");
}

static lw_status apply_to_reals(formula_operator which, double a, double b, double *out) {
    switch (which) {
    case OPERATOR_ADD: *out = a + b; return LW_OK;
    case OPERATOR_SUBTRACT: *out = a - b; return LW_OK;
    case OPERATOR_MULTIPLY: *out = a * b; return LW_OK;
    case OPERATOR_DIVIDE: *out = a / b; return LW_OK;
    case OPERATOR_FLOOR_DIVIDE: *out = floored_quotient(a, b); return LW_OK;
    case OPERATOR_REMAINDER: *out = floored_remainder(a, b); return LW_OK;
    case OPERATOR_POSITIVE: *out = a; return LW_OK;
    case OPERATOR_NEGATIVE: *out = -a; return LW_OK;
    case OPERATOR_POWER: return raise_real(a, b, out);
    default:
        return FAIL(LW_ERROR_DTYPE, "%s takes no floats%s", formula_operators[which].symbol,
                    which == OPERATOR_XOR ? "; a power is written **" : "");
    }
}

// Complex numbers

// Small whole powers are products, so that 1j ** 2 is exactly -1.
static double complex raise_complex(double complex base, double complex exponent) {
    double times = fabs(creal(exponent));
    if (cimag(exponent) != 0 || times != floor(times) || times > MAX_MULTIPLIED_POWER)
        return cpow(base, exponent);

    double complex product = 1;
    for (int i = 0; i < (int)times; i++) product *= base;
    return creal(exponent) < 0 ? 1 / product : product;
}

static double complex number_as_complex(number in) {
    union {
        double parts[2];
        double complex whole;
    } both = {{number_as_real(in), in.imaginary}};
    return both.whole;
}

static lw_status apply_to_complex(formula_operator which, double complex a, double complex b,
                                  number *out) {
    if ((which == OPERATOR_DIVIDE && b == 0) || (which == OPERATOR_POWER && a == 0 && creal(b) < 0))
        return FAIL(LW_ERROR_ARGUMENT, "division by zero");

    switch (which) {
    case OPERATOR_EQUAL: *out = (number){LW_KIND_BOOL, a == b}; return LW_OK;
    case OPERATOR_NOT_EQUAL: *out = (number){LW_KIND_BOOL, a != b}; return LW_OK;
    case OPERATOR_ADD: a += b; break;
    case OPERATOR_SUBTRACT: a -= b; break;
    case OPERATOR_MULTIPLY: a *= b; break;
    case OPERATOR_DIVIDE: a /= b; break;
    case OPERATOR_POWER: a = raise_complex(a, b); break;
    case OPERATOR_NEGATIVE: a = -a; break;
    case OPERATOR_POSITIVE: break;
    default:
        return FAIL(LW_ERROR_DTYPE, "%s takes no complex numbers; use .real, .imag or abs()",
                    formula_operators[which].symbol);
    }

    *out = (number){LW_KIND_COMPLEX, .real = creal(a), .imaginary = cimag(a)};
    return LW_OK;
}

static bool needs_complex(formula_operator which, number a, number b) {
    if (a.kind == LW_KIND_COMPLEX || b.kind == LW_KIND_COMPLEX) return true;

    double base = number_as_real(a);
    double exponent = number_as_real(b);
    return which == OPERATOR_POWER && base < 0 && isfinite(base) && exponent > floor(exponent);
}

lw_status number_apply(formula_operator which, number a, number b, number *out) {
    precedence group = formula_operators[which].precedence;
    if (group == BINDS_AS_UNARY) b = a;
    if (needs_complex(which, a, b))
        return apply_to_complex(which, number_as_complex(a), number_as_complex(b), out);

    if (group == BINDS_AS_COMPARISON) {
        *out = (number){LW_KIND_BOOL, .integer = compare(which, a, b)};
        return LW_OK;
    }

    if (group == BINDS_AS_PRODUCT && which != OPERATOR_MULTIPLY && number_as_real(b) == 0)
        return FAIL(LW_ERROR_ARGUMENT, "division by zero");

    if (a.kind == LW_KIND_FLOAT || b.kind == LW_KIND_FLOAT || which == OPERATOR_DIVIDE ||
        (which == OPERATOR_POWER && b.integer < 0)) {
        *out = (number){LW_KIND_FLOAT};
        return apply_to_reals(which, number_as_real(a), number_as_real(b), &out->real);
    }

    if (group == BINDS_AS_SHIFT && b.integer < 0)
        return FAIL(LW_ERROR_ARGUMENT, "the count of a shift is negative");

    bool stays_bool = a.kind == LW_KIND_BOOL && b.kind == LW_KIND_BOOL && group <= BINDS_AS_AND;
    *out = (number){stays_bool ? LW_KIND_BOOL : LW_KIND_SIGNED};
    if (apply_to_integers(which, a.integer, b.integer, &out->integer))
        return FAIL(LW_ERROR_OVERFLOW, "an integer is too large; write it as a float, as in 1e30");
    return LW_OK;
}
