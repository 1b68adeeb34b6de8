// Two normal numbers from two random integers, by Box and Muller's transform. The logarithm, sine
// and cosine are Taylor series, cut where the next term is below a rounding error. They use only
// operations that IEEE 754 defines exactly, so the bits are the same on every backend.
//
// Takes T, NAME(function), LITERAL(number), FRACTION_BITS, and U and S: the integers of T's size.

#define WIDTH ((int)sizeof(U) * 8)
#define UNIT ((T)0.5f / (T)((U)1 << (WIDTH - 1)))

// Four more steps of Horner's rule, with the reciprocals of a, b, c and d as coefficients.
LW_FUNCTION T NAME(horner)(T sum, T x, T a, T b, T c, T d) {
    sum = lw_fma(sum, x, LW_DIVIDE((T)1, a));
    sum = lw_fma(sum, x, LW_DIVIDE((T)1, b));
    sum = lw_fma(sum, x, LW_DIVIDE((T)1, c));
    return lw_fma(sum, x, LW_DIVIDE((T)1, d));
}

// Of a positive normal number, as 2^exponent * m with m near 1: log m = 2 atanh((m - 1) / (m + 1)).
LW_FUNCTION T NAME(series_log)(T x) {
    union {
        T value;
        S bits;
    } m = {x}, least = {LITERAL(0.70710678118654752440)};
    S exponent = (m.bits - least.bits) >> FRACTION_BITS;
    m.bits -= exponent * ((S)1 << FRACTION_BITS);

    T s = LW_DIVIDE(m.value - 1, m.value + 1);
#if FRACTION_BITS > 23
    T sum = NAME(horner)(lw_fma(s * s, (T)1 / 19, (T)1 / 17), s * s, 15, 13, 11, 9);
#else
    T sum = (T)1 / 9;
#endif
    sum = NAME(horner)(sum, s * s, 7, 5, 3, 1);
    return lw_fma((T)(int32_t)exponent, LITERAL(0.69314718055994530942), sum * (s + s));
}

// For |x| <= pi / 4. The large numbers are factorials.
LW_FUNCTION void NAME(series_sin_cos)(T x, T *sine, T *cosine) {
    T z = -x * x;
#if FRACTION_BITS > 23
    T odd = NAME(horner)(1 / 355687428096000.0, z, 1307674368000.0, 6227020800.0, 39916800, 362880);
    T even = NAME(horner)(1 / 20922789888000.0, z, 87178291200.0, 479001600, 3628800, 40320);
#else
    T odd = (T)1 / 362880;
    T even = (T)1 / 40320;
#endif
    *sine = NAME(horner)(odd, z, 5040, 120, 6, 1) * x;
    *cosine = NAME(horner)(even, z, 720, 24, 2, 1);
}

LW_FUNCTION void NAME(box_muller)(U radius_bits, U angle_bits, T *pair) {
    T above_zero = lw_fma(LW_INTEGER_AS(T, radius_bits), UNIT, UNIT / 2);
    T radius = LW_SQRT(-2 * NAME(series_log)(above_zero));

    // The angle is a whole number of quarter turns, and up to half of one either way.
    uint32_t quarters = (uint32_t)((angle_bits + ((U)1 << (WIDTH - 3))) >> (WIDTH - 2));
    T rest = LW_INTEGER_AS(T, (S)(angle_bits << 2)) * (UNIT * LITERAL(1.57079632679489661923));
    T sine, cosine;
    NAME(series_sin_cos)(rest, &sine, &cosine);

    radius = quarters & 2 ? -radius : radius;
    pair[0] = radius * (quarters & 1 ? -sine : cosine);
    pair[1] = radius * (quarters & 1 ? cosine : sine);
}

#undef WIDTH
#undef UNIT
#undef T
#undef NAME
#undef LITERAL
#undef U
#undef S
#undef FRACTION_BITS
