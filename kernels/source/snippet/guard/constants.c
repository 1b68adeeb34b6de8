#include "kernels/source/snippet/guard/constants.h"

#include "kernels/source/snippet/tokens.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Literals

static lw_dtype parse_float(const char *literal, constant *out) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    bool is_narrow = strchr("fF", literal[strlen(literal) - 1]);

    char *end;
    out->real = is_narrow ? strtof_l(literal, &end, plain) : strtod_l(literal, &end, plain);
    freelocale(plain);
    if (strlen(end) != is_narrow) return LW_INFER;
    return is_narrow ? LW_FLOAT32 : LW_FLOAT64;
}

static lw_dtype parse_integer(const char *literal, constant *out) {
    bool is_binary = literal[0] == '0' && (literal[1] == 'b' || literal[1] == 'B');
    char *suffix;
    errno = 0;
    out->bits = is_binary ? strtoull(literal + 2, &suffix, 2) : strtoull(literal, &suffix, 0);
    if (errno || strspn(suffix, "uUlL") < strlen(suffix)) return LW_INFER;

    bool is_unsigned = strpbrk(suffix, "uU"), is_wide = strpbrk(suffix, "lL");
    bool may_be_unsigned = is_unsigned || literal[0] == '0';
    if (!is_wide && !is_unsigned && out->bits <= INT32_MAX) return LW_INT32;
    if (!is_wide && may_be_unsigned && out->bits <= UINT32_MAX) return LW_UINT32;
    return !is_unsigned && out->bits <= INT64_MAX ? LW_INT64 : LW_UINT64;
}

static lw_dtype parse_character(const char *literal, constant *out) {
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    const char *at = literal + 1;
    char *end = (char *)at + 1;
    unsigned long code = (unsigned char)*at;

    if (*at == '\\' && strchr(letters, at[1])) {
        code = (unsigned char)meanings[strchr(letters, at[1]) - letters];
        end++;
    } else if (*at == '\\') {
        code = at[1] == 'x' ? strtoul(at + 2, &end, 16) : strtoul(at + 1, &end, 8);
    }

    *out = constant_convert((constant){code}, LW_UINT64, LW_INT8);
    return code <= UINT8_MAX && strcmp(end, "'") == 0 ? LW_INT32 : LW_INFER;
}

lw_dtype constant_parse(const char *literal, constant *out) {
    if (literal[0] == '\'') return parse_character(literal, out);
    return is_float_literal(literal) ? parse_float(literal, out) : parse_integer(literal, out);
}

// Conversions

static constant wrapped(uint64_t bits, lw_dtype dtype) {
    int spare = 64 - 8 * dtype_of(dtype)->size;
    bits <<= spare;
    return (constant){is_signed(dtype) ? (uint64_t)((int64_t)bits >> spare) : bits >> spare};
}

static constant saturated(double real, lw_dtype dtype) {
    uint64_t highest = UINT64_MAX >> (64 - 8 * dtype_of(dtype)->size + is_signed(dtype));
    int64_t lowest = is_signed(dtype) ? (int64_t)~highest : 0;

    if (isnan(real)) return (constant){0};
    if (real <= (double)lowest) return (constant){(uint64_t)lowest};
    if (real >= (double)highest) return (constant){highest};
    return (constant){real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real};
}

constant constant_convert(constant value, lw_dtype from, lw_dtype to) {
    if (to == LW_BOOL) return (constant){is_real(from) ? value.real != 0 : value.bits != 0};
    if (!is_real(to)) return is_real(from) ? saturated(value.real, to) : wrapped(value.bits, to);

    // A long double holds every integer, so the value is rounded once.
    long double exact = is_signed(from) ? (long double)(int64_t)value.bits : value.bits;
    if (is_real(from)) exact = value.real;
    return (constant){.real = to == LW_FLOAT32 ? (float)exact : (double)exact};
}

// Hosts are little-endian, so a narrower integer is the first bytes of a wider one.
constant constant_load(lw_dtype dtype, const void *element) {
    union {
        constant wide;
        float narrow;
    } loaded = {0};
    memcpy(&loaded, element, (size_t)dtype_of(dtype)->size);

    if (dtype == LW_FLOAT32) return (constant){.real = loaded.narrow};
    return constant_convert(loaded.wide, dtype, dtype);
}

// Operations

static bool compare(const char *operation, lw_dtype dtype, constant a, constant b) {
    bool is_less = is_signed(dtype) ? (int64_t)a.bits < (int64_t)b.bits : a.bits < b.bits;
    bool is_equal = a.bits == b.bits, is_greater = !is_less && !is_equal;
    if (is_real(dtype)) {
        is_less = a.real < b.real;
        is_equal = a.real == b.real;
        is_greater = a.real > b.real;
    }

    if (operation[0] == '!') return !is_equal;
    return (is_less && operation[0] == '<') || (is_greater && operation[0] == '>') ||
           (is_equal && operation[1] == '=');
}

static double combine_reals(char operation, double a, double b) {
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: return a / b;
    }
}

static uint64_t quotient(lw_dtype dtype, uint64_t a, uint64_t b) {
    if (b == 0) return 0;
    if (!is_signed(dtype)) return a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t combine_integers(char operation, lw_dtype dtype, uint64_t a, uint64_t b) {
    uint64_t sign = is_signed(dtype) && (int64_t)a < 0 ? UINT64_MAX : 0;
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return quotient(dtype, a, b);
    case '%': return b == 0 ? 0 : a - quotient(dtype, a, b) * b;
    case '<': return b < 64 ? a << b : 0;
    case '>': return b < 64 ? ((a ^ sign) >> b) ^ sign : sign;
    case '&': return a & b;
    case '|': return a | b;
    default: return a ^ b;
    }
}

constant constant_combine(const char *operation, lw_dtype dtype, constant a, constant b) {
    if (is_one_of(operation, "< <= > >= == !=")) return (constant){compare(operation, dtype, a, b)};
    if (!is_real(dtype)) return wrapped(combine_integers(*operation, dtype, a.bits, b.bits), dtype);

    constant wide = {.real = combine_reals(*operation, a.real, b.real)};
    return constant_convert(wide, LW_FLOAT64, dtype);
}

// Source

// In hexadecimal, which is exact, and without printf's %a, which follows the locale.
static void spell_float(double number, const char *suffix, text *out) {
    enum { MANTISSA_BITS = 53 };
    const char *sign = signbit(number) ? "-" : "";
    if (!isfinite(number)) {
        text_format(out, "(%s%d.0f / 0.0f)", sign, !isnan(number));
        return;
    }

    int exponent = 0;
    uint64_t mantissa = (uint64_t)ldexp(fabs(frexp(number, &exponent)), MANTISSA_BITS);
    text_format(out, "%s0x%" PRIx64 "p%d%s", sign, mantissa, exponent - MANTISSA_BITS, suffix);
}

void constant_spell(const char *type_name, lw_dtype dtype, constant value, text *out) {
    text_format(out, "((%s)", type_name);
    if (is_real(dtype)) {
        spell_float(value.real, dtype == LW_FLOAT32 ? "f" : "", out);
    } else {
        text_format(out, "%" PRIu64 "UL", value.bits);
    }
    text_add(out, ")");
}
