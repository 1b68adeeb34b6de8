// The constants and polynomials of float32. scripts/coefficients.sollya writes this file.

LW_FUNCTION PAIR NAME(ln_2)(void) {
    PAIR value = {0x1.62e43p-1f, -0x1.05c61p-29f};
    return value;
}

LW_FUNCTION PAIR NAME(log2_e)(void) {
    PAIR value = {0x1.715476p0f, 0x1.4ae0cp-26f};
    return value;
}

LW_FUNCTION PAIR NAME(log10_e)(void) {
    PAIR value = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
    return value;
}

LW_FUNCTION PAIR NAME(two_thirds)(void) {
    PAIR value = {0x1.555556p-1f, -0x1.555556p-26f};
    return value;
}

LW_FUNCTION PAIR NAME(half_pi)(void) {
    PAIR value = {0x1.921fb6p0f, -0x1.777a5cp-25f};
    return value;
}

LW_FUNCTION T NAME(rest_of_half_pi)(void) { return -0x1.ee59dap-50f; }

LW_CONSTANT const uint64_t NAME(two_over_pi)[] = {
    0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL,
    0xdb6295993c439041UL, 0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL,
};

LW_FUNCTION PAIR NAME(log_pi)(void) {
    PAIR value = {0x1.250d04p0f, 0x1.1cf438p-25f};
    return value;
}

LW_FUNCTION PAIR NAME(stirling_constant)(void) {
    PAIR value = {0x1.acfe3ap-2f, -0x1.e6d052p-27f};
    return value;
}

LW_FUNCTION PAIR NAME(lgamma_slope_at_two)(void) {
    PAIR value = {0x1.b0ee6p-2f, 0x1.c824f4p-28f};
    return value;
}

// (exp(x) - 1 - x) / x^2. Weighted error: 2^-27.
LW_FUNCTION T NAME(exp_polynomial)(T x) {
    T sum = 0x1.6a1ccp-10f;
    sum = FMA(sum, x, 0x1.1234fep-7f);
    sum = FMA(sum, x, 0x1.5558dap-5f);
    sum = FMA(sum, x, 0x1.55549ap-3f);
    sum = FMA(sum, x, 0x1.fffffcp-2f);
    return sum;
}

// The same, for exp(x) - 1. Weighted error: 2^-30.
LW_FUNCTION T NAME(expm1_polynomial)(T x) {
    T sum = 0x1.a2c1a4p-13f;
    sum = FMA(sum, x, 0x1.6d357ep-10f);
    sum = FMA(sum, x, 0x1.110fccp-7f);
    sum = FMA(sum, x, 0x1.5554fcp-5f);
    sum = FMA(sum, x, 0x1.555556p-3f);
    sum = FMA(sum, x, 0x1p-1f);
    return sum;
}

// (2^x - 1) / x. Weighted error: 2^-27.
LW_FUNCTION T NAME(exp2_polynomial)(T x) {
    T sum = 0x1.42eb36p-13f;
    sum = FMA(sum, x, 0x1.5efa62p-10f);
    sum = FMA(sum, x, 0x1.3b2bf4p-7f);
    sum = FMA(sum, x, 0x1.c6af94p-5f);
    sum = FMA(sum, x, 0x1.ebfbdep-3f);
    sum = FMA(sum, x, 0x1.62e43p-1f);
    return sum;
}

// (sinh(r) - r) / r^3 for x = r^2. Weighted error: 2^-33.
LW_FUNCTION T NAME(sinh_polynomial)(T x) {
    T sum = 0x1.a349a8p-13f;
    sum = FMA(sum, x, 0x1.110f92p-7f);
    sum = FMA(sum, x, 0x1.555556p-3f);
    return sum;
}

// (cosh(r) - 1) / r^2 for x = r^2. Weighted error: 2^-32.
LW_FUNCTION T NAME(cosh_polynomial)(T x) {
    T sum = 0x1.6d30f6p-10f;
    sum = FMA(sum, x, 0x1.5555p-5f);
    sum = FMA(sum, x, 0x1p-1f);
    return sum;
}

// (tanh(r) - r) / r^3 for x = r^2. Weighted error: 2^-29.
LW_FUNCTION T NAME(tanh_polynomial)(T x) {
    T sum = 0x1.e26228p-14f;
    sum = FMA(sum, x, -0x1.adb53ep-11f);
    sum = FMA(sum, x, 0x1.8ffd64p-9f);
    sum = FMA(sum, x, -0x1.1928aep-7f);
    sum = FMA(sum, x, 0x1.64e0ecp-6f);
    sum = FMA(sum, x, -0x1.b9fd3p-5f);
    sum = FMA(sum, x, 0x1.111082p-3f);
    sum = FMA(sum, x, -0x1.555554p-2f);
    return sum;
}

// -2 / (1 + x). Weighted error: 2^-30.
LW_FUNCTION T NAME(far_tanh_polynomial)(T x) {
    T sum = 0x1.5af326p0f;
    sum = FMA(sum, x, -0x1.e8b24ap0f);
    sum = FMA(sum, x, 0x1.fe6b62p0f);
    sum = FMA(sum, x, -0x1.fff382p0f);
    sum = FMA(sum, x, 0x1.ffffdep0f);
    sum = FMA(sum, x, -0x1p1f);
    return sum;
}

// (log(1 + x) - x) / x^2. Weighted error: 2^-29.
LW_FUNCTION T NAME(log_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.e23d22p-4f;
    even = FMA(even, square, -0x1.fb5ba4p-4f);
    even = FMA(even, square, -0x1.55627ap-3f);
    even = FMA(even, square, -0x1.ffffeep-3f);
    T odd = 0x1.1b9d2cp-4f;
    odd = FMA(odd, square, 0x1.e5c184p-4f);
    odd = FMA(odd, square, 0x1.233fd6p-3f);
    odd = FMA(odd, square, 0x1.99a476p-3f);
    T sum = FMA(FMA(odd, x, even), x, 0x1.555548p-2f);
    return FMA(sum, x, -0x1p-1f);
}

// 2 (atanh(r) - r - r^3 / 3) / r^5 for x = r^2. Weighted error: 2^-36.
LW_FUNCTION T NAME(atanh_polynomial)(T x) {
    T sum = 0x1.de759cp-3f;
    sum = FMA(sum, x, 0x1.2459cap-2f);
    sum = FMA(sum, x, 0x1.9999eap-2f);
    return sum;
}

// (1 + x)^(-1/3). Weighted error: 2^-17.
LW_FUNCTION T NAME(cbrt_polynomial)(T x) {
    T sum = -0x1.ba90a2p-4f;
    sum = FMA(sum, x, 0x1.4888c2p-3f);
    sum = FMA(sum, x, -0x1.6815c6p-3f);
    sum = FMA(sum, x, 0x1.c5d94p-3f);
    sum = FMA(sum, x, -0x1.554254p-2f);
    sum = FMA(sum, x, 0x1.00004p0f);
    return sum;
}

// (sin(r) - r) / r^3 for x = r^2. Weighted error: 2^-31.
LW_FUNCTION T NAME(sin_polynomial)(T x) {
    T sum = 0x1.83194ap-19f;
    sum = FMA(sum, x, -0x1.a07402p-13f);
    sum = FMA(sum, x, 0x1.11118cp-7f);
    sum = FMA(sum, x, -0x1.555556p-3f);
    return sum;
}

// (cos(r) - 1 + r^2 / 2) / r^4 for x = r^2. Weighted error: 2^-32.
LW_FUNCTION T NAME(cos_polynomial)(T x) {
    T sum = 0x1.9a0aap-16f;
    sum = FMA(sum, x, -0x1.6c0cecp-10f);
    sum = FMA(sum, x, 0x1.55554cp-5f);
    return sum;
}

// (asin(r) - r) / r^3 for x = r^2. Weighted error: 2^-31.
LW_FUNCTION T NAME(asin_polynomial)(T x) {
    T sum = 0x1.2fc57ep-5f;
    sum = FMA(sum, x, 0x1.e52038p-7f);
    sum = FMA(sum, x, 0x1.039caap-5f);
    sum = FMA(sum, x, 0x1.6cd32cp-5f);
    sum = FMA(sum, x, 0x1.333744p-4f);
    sum = FMA(sum, x, 0x1.55555p-3f);
    return sum;
}

// (atan(r) - r) / r^3 for x = r^2. Weighted error: 2^-30.
LW_FUNCTION T NAME(atan_polynomial)(T x) {
    T sum = 0x1.4f0fcap-5f;
    sum = FMA(sum, x, -0x1.4d7204p-4f);
    sum = FMA(sum, x, 0x1.c1da2ep-4f);
    sum = FMA(sum, x, -0x1.24651ap-3f);
    sum = FMA(sum, x, 0x1.99984cp-3f);
    sum = FMA(sum, x, -0x1.555554p-2f);
    return sum;
}

// erf(r) / r - 1 for x = r^2. Weighted error: 2^-29.
LW_FUNCTION T NAME(erf_polynomial)(T x) {
    T sum = 0x1.4c5cb4p-14f;
    sum = FMA(sum, x, -0x1.a5197ap-11f);
    sum = FMA(sum, x, 0x1.542fecp-8f);
    sum = FMA(sum, x, -0x1.b7fec4p-6f);
    sum = FMA(sum, x, 0x1.ce2d52p-4f);
    sum = FMA(sum, x, -0x1.81274p-2f);
    sum = FMA(sum, x, 0x1.06eba8p-3f);
    return sum;
}

// log(erfc(1 + x)). Weighted error: 2^-26.
LW_FUNCTION T NAME(log_erfc_polynomial)(T x) {
    T sum = -0x1.2413d4p-16f;
    sum = FMA(sum, x, 0x1.137002p-12f);
    sum = FMA(sum, x, -0x1.febcb8p-10f);
    sum = FMA(sum, x, 0x1.46d4cp-7f);
    sum = FMA(sum, x, -0x1.54259ep-5f);
    sum = FMA(sum, x, -0x1.afad46p-1f);
    sum = FMA(sum, x, -0x1.51c9a4p1f);
    sum = FMA(sum, x, -0x1.d97fcp0f);
    return sum;
}

// ((1 + 2a) exp(a^2) erfc(a) - 1) / u for u = x + 1/2 = a / (a + 3). Weighted error: 2^-26.
LW_FUNCTION T NAME(erfc_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.036284p-2f;
    even = FMA(even, square, 0x1.7dc334p-8f);
    even = FMA(even, square, 0x1.79748ep1f);
    even = FMA(even, square, 0x1.5d408ap1f);
    T odd = -0x1.120b04p-2f;
    odd = FMA(odd, square, 0x1.496b06p-1f);
    odd = FMA(odd, square, -0x1.86ddbcp0f);
    odd = FMA(odd, square, -0x1.b0fcdap1f);
    T sum = FMA(FMA(odd, x, even), x, -0x1.8df4d2p0f);
    return FMA(sum, x, 0x1.03148cp-1f);
}

// (lgamma(2 + x) / (x + x^2) - lgamma'(2)) / x. Weighted error: 2^-28.
LW_FUNCTION T NAME(lgamma_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.712474p-17f;
    even = FMA(even, square, -0x1.973ba6p-19f);
    even = FMA(even, square, -0x1.96a75cp-14f);
    even = FMA(even, square, -0x1.a24e48p-12f);
    even = FMA(even, square, -0x1.14891ap-9f);
    even = FMA(even, square, -0x1.95cca6p-7f);
    T odd = 0x1.43ea1cp-16f;
    odd = FMA(odd, square, 0x1.558ebp-16f);
    odd = FMA(odd, square, 0x1.9a07e6p-13f);
    odd = FMA(odd, square, 0x1.dd81c8p-11f);
    odd = FMA(odd, square, 0x1.47a39p-8f);
    T sum = FMA(FMA(odd, x, even), x, 0x1.0e0c8ap-5f);
    return FMA(sum, x, -0x1.9ae652p-4f);
}

// a (lgamma(a) - Stirling's formula) for x = 1 / a^2. Weighted error: 2^-29.
LW_FUNCTION T NAME(stirling_polynomial)(T x) {
    T sum = -0x1.f39e44p-12f;
    sum = FMA(sum, x, 0x1.9da4eap-11f);
    sum = FMA(sum, x, -0x1.6c182p-9f);
    sum = FMA(sum, x, 0x1.555556p-4f);
    return sum;
}
