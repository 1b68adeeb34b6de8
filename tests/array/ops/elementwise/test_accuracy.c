// The error bounds of docs/numbers.md, against long double, over the whole range of each type.
// test_elementary.c has those of the elementary functions of float32 and float64.
#include "tests/array/ops/elementwise/exact.h"

#include <complex.h>
#include <math.h>

enum { COUNT = 12000 };

static long double logaddexp_exact(long double a, long double b) {
    return a == b ? a + logl(2) : fmaxl(a, b) + log1pl(expl(-fabsl(a - b)));
}

static long double rsqrt_exact(long double x) {
    return 1 / sqrtl(x);
}

static long double fma_exact(long double a, long double b) {
    return fmal(a, b, -a);
}

// An infinity counts as the power of two after the largest number.
static long double distance(lw_dtype dtype, long double got, long double exact) {
    long double end = ldexpl(2, ilogbl(limits_of(dtype).max));
    if (isnan(got) || isnan(exact)) return isnan(got) && isnan(exact) ? 0 : INFINITY;

    return fabsl(fmaxl(fminl(got, end), -end) - fmaxl(fminl(exact, end), -end));
}

static const struct {
    const char *formula;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
    double least_magnitude; // The ulp is that of a result of at least this.
} real_rows[] = {
    {"sqrt(x)", sqrtl},
    {"fma(x, y, -x)", .of_two = fma_exact},
    {"exp(x)", expl},
    {"expm1(x)", expm1l},
    {"log(x)", logl},
    {"log1p(x)", log1pl},
    {"log2(x)", log2l},
    {"log10(x)", log10l},
    {"sin(x)", sinl},
    {"cos(x)", cosl},
    {"asin(x)", asinl},
    {"acos(x)", acosl},
    {"sinh(x)", sinhl},
    {"cosh(x)", coshl},
    {"asinh(x)", asinhl},
    {"acosh(x)", acoshl},
    {"hypot(x, y)", .of_two = hypotl},
    {"tan(x)", tanl},
    {"atan(x)", atanl},
    {"tanh(x)", tanhl},
    {"atanh(x)", atanhl},
    {"atan2(x, y)", .of_two = atan2l},
    {"logaddexp(x, y)", .of_two = logaddexp_exact, .least_magnitude = 1},
    {"erf(x)", erfl},
    {"erfc(x)", erfcl},
    {"lgamma(x)", lgammal},
    {"exp2(x)", exp2l},
    {"cbrt(x)", cbrtl},
    {"rsqrt(x)", rsqrt_exact},
    {"pow(x, y)", .of_two = powl},
};

// The first rows, which are not elementary functions.
enum { CORRECTLY_ROUNDED_COUNT = 2 };

static void check_real(lw_dtype dtype, int row_count) {
    long double *x = arguments_for(dtype, COUNT);
    long double *y = arguments_for(dtype, COUNT);

    const char *texts[COUNT_OF(real_rows)];
    for (int row = 0; row < row_count; row++) texts[row] = real_rows[row].formula;
    lw_array **results = formulas(array_of_numbers(dtype, COUNT, x),
                                  array_of_numbers(dtype, COUNT, y), row_count, texts);

    for (int row = 0; row < row_count; row++) {
        long double *got = numbers_of(results[row]);
        double allowed = lw_dtype_size(dtype) == 2 ? 0.51 : 0.501;

        for (int i = 0; i < COUNT; i++) {
            long double exact = real_rows[row].of_one ? real_rows[row].of_one(x[i])
                                                      : real_rows[row].of_two(x[i], y[i]);
            long double ulp = ulp_of(dtype, fmaxl(fabsl(exact), real_rows[row].least_magnitude));
            bool has_sign = exact != 0 || got[i] != 0 || are_same(got[i], exact);
            if (distance(dtype, got[i], exact) > allowed * ulp || !has_sign)
                fail_msg("%s of %La and %La is %La, not %La", texts[row], x[i], y[i], got[i],
                         exact);
        }
    }
}

static void check_small_powers(lw_dtype dtype) {
    enum { ROW_COUNT = 33 };
    long double *x = arguments_for(dtype, COUNT);
    lw_array *bases = array_of_numbers(dtype, COUNT, x);

    for (int row = 0; row < ROW_COUNT; row++) {
        double exponent = row / 2.0 - 8;
        LW_AUTO(lw_array) *scalar = lw_float(exponent);
        LW_AUTO(lw_array) *powers = lw_pow(bases, scalar);
        long double *got = numbers_of(powers);
        double allowed = lw_dtype_size(dtype) == 2 ? 0.51 : 16;

        for (int i = 0; i < COUNT; i++) {
            long double exact = powl(x[i], exponent);
            bool has_sign = isnan(exact) || !signbit(got[i]) == !signbit(exact);
            if (distance(dtype, got[i], exact) > allowed * ulp_of(dtype, fabsl(exact)) || !has_sign)
                fail_msg("%La ** %g is %La, not %La", x[i], exponent, got[i], exact);
        }
    }
}

typedef long double complex exact_complex;

static exact_complex expm1_exact(exact_complex z) {
    return cabsl(z) < 100 ? 2 * cexpl(z / 2) * csinhl(z / 2) : cexpl(z) - 1;
}

static exact_complex log1p_exact(exact_complex z) {
    return cabsl(z) < 0.5 ? 2 * catanhl(z / (2 + z)) : clogl(1 + z);
}

static exact_complex log2_exact(exact_complex z) {
    return clogl(z) / logl(2);
}

static exact_complex log10_exact(exact_complex z) {
    return clogl(z) / logl(10);
}

static exact_complex sign_exact(exact_complex z) {
    return z == 0 ? 0 : z / cabsl(z);
}

static exact_complex quotient(exact_complex a, exact_complex b) {
    return a / b;
}

static const struct {
    const char *formula;
    exact_complex (*of_one)(exact_complex);
    exact_complex (*of_two)(exact_complex, exact_complex);
} complex_rows[] = {
    {"x / y", .of_two = quotient},
    {"sign(x)", sign_exact},
    {"sqrt(x)", csqrtl},
    {"exp(x)", cexpl},
    {"expm1(x)", expm1_exact},
    {"log(x)", clogl},
    {"log1p(x)", log1p_exact},
    {"log2(x)", log2_exact},
    {"log10(x)", log10_exact},
    {"sin(x)", csinl},
    {"cos(x)", ccosl},
    {"tan(x)", ctanl},
    {"sinh(x)", csinhl},
    {"cosh(x)", ccoshl},
    {"tanh(x)", ctanhl},
    {"asin(x)", casinl},
    {"acos(x)", cacosl},
    {"atan(x)", catanl},
    {"asinh(x)", casinhl},
    {"acosh(x)", cacoshl},
    {"atanh(x)", catanhl},
    {"pow(x, y)", .of_two = cpowl},
    {"x ** 0.5", csqrtl},
};

static bool is_finite(exact_complex z) {
    return isfinite(creall(z)) && isfinite(cimagl(z));
}

// The error of each part is measured in the ulp of the result's absolute value.
static void check_complex_row(lw_dtype dtype, int row, const exact_complex *x,
                              const exact_complex *y, const exact_complex *got) {
    int checked = 0;
    for (int i = 0; i < COUNT; i++) {
        exact_complex exact = complex_rows[row].of_one ? complex_rows[row].of_one(x[i])
                                                       : complex_rows[row].of_two(x[i], y[i]);
        long double condition =
            complex_rows[row].of_two == cpowl ? 1 + cabsl(y[i]) * (1 + cabsl(clogl(x[i]))) : 1;
        bool is_in_range = cabsl(exact) < 4.0L * limits_of(dtype).max;
        if (!is_finite(x[i]) || !is_finite(y[i]) || !is_in_range || !(condition < 1000)) continue;

        long double allowed = 16 * condition * ulp_of(dtype, cabsl(exact));
        if (distance(dtype, creall(got[i]), creall(exact)) > allowed ||
            distance(dtype, cimagl(got[i]), cimagl(exact)) > allowed)
            fail_msg("%s of (%La, %La) and (%La, %La) is (%La, %La), not (%La, %La)",
                     complex_rows[row].formula, creall(x[i]), cimagl(x[i]), creall(y[i]),
                     cimagl(y[i]), creall(got[i]), cimagl(got[i]), creall(exact), cimagl(exact));
        checked++;
    }
    assert_true(checked > COUNT / 5);
}

static void check_complex(lw_dtype dtype) {
    enum { ROW_COUNT = COUNT_OF(complex_rows) };
    long double *x = arguments_for(dtype, (int64_t)2 * COUNT);
    long double *y = arguments_for(dtype, (int64_t)2 * COUNT);

    const char *texts[ROW_COUNT];
    for (int row = 0; row < ROW_COUNT; row++) texts[row] = complex_rows[row].formula;
    lw_array **results = formulas(array_of_numbers(dtype, COUNT, x),
                                  array_of_numbers(dtype, COUNT, y), ROW_COUNT, texts);

    for (int row = 0; row < ROW_COUNT; row++)
        check_complex_row(dtype, row, (exact_complex *)x, (exact_complex *)y,
                          (exact_complex *)numbers_of(results[row]));
}

ARRAY_TEST(functions_of_16_bit_floats_are_within_their_bounds) {
    check_real(LW_FLOAT16, COUNT_OF(real_rows));
    check_real(LW_BFLOAT16, COUNT_OF(real_rows));
}

ARRAY_TEST(sqrt_and_fma_of_float32_are_correctly_rounded) {
    check_real(LW_FLOAT32, CORRECTLY_ROUNDED_COUNT);
}

ARRAY_TEST(sqrt_and_fma_of_float64_are_correctly_rounded) {
    if (!property("float64")) skip();

    check_real(LW_FLOAT64, CORRECTLY_ROUNDED_COUNT);
}

ARRAY_TEST(small_whole_and_half_powers_are_within_their_bound) {
    check_small_powers(LW_FLOAT16);
    check_small_powers(LW_BFLOAT16);
    check_small_powers(LW_FLOAT32);
    if (property("float64")) check_small_powers(LW_FLOAT64);
}

ARRAY_TEST(functions_of_complex64_are_within_their_bounds) {
    check_complex(LW_COMPLEX64);
}

ARRAY_TEST(small_powers_of_complex_numbers_are_within_the_bound_of_pow) {
    static const double exponents[] = {3, 7, -2, 1.5, -0.5, -2.5};
    int row = 0;
    while (complex_rows[row].of_two != cpowl) row++;

    long double *x = arguments_for(LW_COMPLEX64, (int64_t)2 * COUNT);
    lw_array *bases = array_of_numbers(LW_COMPLEX64, COUNT, x);
    exact_complex *y = scratch(COUNT, sizeof *y);
    for (size_t k = 0; k < COUNT_OF(exponents); k++) {
        for (int i = 0; i < COUNT; i++) y[i] = exponents[k];

        LW_AUTO(lw_array) *scalar = lw_float(exponents[k]);
        LW_AUTO(lw_array) *powers = lw_pow(bases, scalar);
        check_complex_row(LW_COMPLEX64, row, (exact_complex *)x, y,
                          (exact_complex *)numbers_of(powers));
    }
}

ARRAY_TEST(functions_of_complex128_are_within_their_bounds) {
    if (!property("float64")) skip();

    check_complex(LW_COMPLEX128);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
