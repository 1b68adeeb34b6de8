#include "tests/array/ops/elementwise/reference.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

enum { PRECISION = 96 };

// MPFR's own gives +infinity for -0, unlike IEEE 754.
static int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    if (mpfr_zero_p(x)) return mpfr_ui_div(result, 1, x, rounding);
    return mpfr_rec_sqrt(result, x, rounding);
}

static int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

static int exact_logaddexp(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding) {
    bool is_first_larger = mpfr_greater_p(a, b);
    mpfr_srcptr larger = is_first_larger ? a : b, smaller = is_first_larger ? b : a;

    mpfr_set_zero(result, 1);
    if (!mpfr_equal_p(a, b)) mpfr_sub(result, smaller, larger, rounding);
    int is_inexact = mpfr_exp(result, result, rounding);
    is_inexact |= mpfr_log1p(result, result, rounding);
    return is_inexact | mpfr_add(result, larger, result, rounding);
}

static double quick_rsqrt(double x) {
    return 1 / sqrt(x);
}

// Unlike lgamma, this sets no global variable.
static double quick_lgamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

#define OF_ONE(name, bound, parity)                                                                \
    { #name, bound, lw_##name, mpfr_##name, name, parity }

const reference references[REFERENCE_COUNT] = {
    OF_ONE(exp, 1, NEITHER),
    OF_ONE(exp2, 1, NEITHER),
    OF_ONE(expm1, 1, NEITHER),
    OF_ONE(log, 1, NEITHER),
    OF_ONE(log1p, 1, NEITHER),
    OF_ONE(log2, 1, NEITHER),
    OF_ONE(log10, 1, NEITHER),
    OF_ONE(sin, 1, ODD),
    OF_ONE(cos, 1, EVEN),
    OF_ONE(tan, 1, ODD),
    OF_ONE(asin, 1, ODD),
    OF_ONE(acos, 1, NEITHER),
    OF_ONE(atan, 1, ODD),
    OF_ONE(sinh, 1, ODD),
    OF_ONE(cosh, 1, EVEN),
    OF_ONE(tanh, 1, ODD),
    OF_ONE(asinh, 1, ODD),
    OF_ONE(acosh, 1, NEITHER),
    OF_ONE(atanh, 1, ODD),
    OF_ONE(cbrt, 1, ODD),
    OF_ONE(erf, 1.5, ODD),
    OF_ONE(erfc, 1.5, NEITHER),
    {"rsqrt", 1, lw_rsqrt, exact_rsqrt, quick_rsqrt},
    {"lgamma", 1, lw_lgamma, exact_lgamma, quick_lgamma},
    {"pow", 1, .of_two = lw_pow, mpfr_pow},
    {"atan2", 1, .of_two = lw_atan2, mpfr_atan2},
    {"hypot", 1, .of_two = lw_hypot, mpfr_hypot},
    {"logaddexp", 1.5, .of_two = lw_logaddexp, exact_logaddexp},
};

double least_magnitude(const reference *function, double x) {
    return function->of_two == lw_logaddexp || (function->of_one == lw_lgamma && x < -2);
}

// An infinity counts as the power of two after the largest number.
static void limit(mpfr_ptr number, int end) {
    if (mpfr_inf_p(number) || (mpfr_regular_p(number) && mpfr_get_exp(number) > end))
        mpfr_set_si_2exp(number, mpfr_signbit(number) ? -1 : 1, end, MPFR_RNDN);
}

static double ulps_between(lw_dtype dtype, double got, mpfr_ptr exact, double least) {
    int digits = dtype == LW_FLOAT32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    int end = dtype == LW_FLOAT32 ? FLT_MAX_EXP : DBL_MAX_EXP;
    int exponent = ilogb(fmax(fabs(mpfr_get_d(exact, MPFR_RNDZ)), least));
    exponent = exponent < 2 - end ? 2 - end : exponent >= end ? end - 1 : exponent;

    MPFR_DECL_INIT(error, PRECISION);
    mpfr_set_d(error, got, MPFR_RNDN);
    limit(error, end);
    limit(exact, end);
    mpfr_sub(error, error, exact, MPFR_RNDN);
    mpfr_mul_2si(error, error, digits - 1 - exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

double error_in_ulp(const reference *function, lw_dtype dtype, double x, double y, double got) {
    MPFR_DECL_INIT(a, DBL_MANT_DIG);
    MPFR_DECL_INIT(b, DBL_MANT_DIG);
    MPFR_DECL_INIT(exact, PRECISION);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    bool is_inexact = function->of_one ? function->exact_of_one(exact, a, MPFR_RNDN)
                                       : function->exact_of_two(exact, a, b, MPFR_RNDN);

    if (isnan(got) || mpfr_nan_p(exact)) return isnan(got) && mpfr_nan_p(exact) ? 0 : INFINITY;

    double nearest =
        dtype == LW_FLOAT32 ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    if (!is_inexact && mpfr_cmp_d(exact, nearest) == 0 && got != nearest) return INFINITY;

    double least = least_magnitude(function, x);
    if (least == 0 && !signbit(got) != !signbit(nearest)) return INFINITY;
    return ulps_between(dtype, got, exact, least);
}
