// The fields of a float. Nothing here converts between floats and integers, for which many vector
// units have no instruction at 64 bits.

LW_FUNCTION U NAME(bits_of)(T x) {
    union {
        T value;
        U bits;
    } number = {x};
    return number.bits;
}

LW_FUNCTION T NAME(with_bits)(U bits) {
    union {
        U bits;
        T value;
    } number = {bits};
    return number.value;
}

// Negates x if the highest bit of `bits` is set.
LW_FUNCTION T NAME(flipped)(T x, U bits) {
    return NAME(with_bits)(NAME(bits_of)(x) ^ (bits & (U)1 << (WIDTH - 1)));
}

LW_FUNCTION bool NAME(is_positive_finite)(T x) { return (x > 0) & (x < LW_INFINITY); }

// These keep a NaN in x.
LW_FUNCTION T NAME(at_most)(T x, T limit) {
#if WIDTH == 32 && defined(LW_FLOAT_MINIMUM)
    return LW_FLOAT_MINIMUM(x, limit);
#else
    return LW_LIMIT(limit) < x ? LW_LIMIT(limit) : x;
#endif
}

LW_FUNCTION T NAME(at_least)(T x, T limit) {
#if WIDTH == 32 && defined(LW_FLOAT_MAXIMUM)
    return LW_FLOAT_MAXIMUM(x, limit);
#else
    return LW_LIMIT(limit) > x ? LW_LIMIT(limit) : x;
#endif
}

LW_FUNCTION T NAME(within)(T x, T limit) { return NAME(at_most)(NAME(at_least)(x, -limit), limit); }

// 2^(n + offset), which must be normal, where `rounded` is n + ROUNDER.
LW_FUNCTION T NAME(power_of_two)(T rounded, int offset) {
    return NAME(with_bits)((NAME(bits_of)(rounded) + (U)(offset - BIAS)) << FRACTION_BITS);
}

// x 2^n, where `rounded` is n + ROUNDER. It goes in two halves, so n may reach beyond the range.
LW_FUNCTION T NAME(times_power_of_two)(T x, T rounded) {
    U fields = NAME(bits_of)(rounded);
    U first = fields >> 1 << FRACTION_BITS;
    return x * NAME(with_bits)(first) * NAME(with_bits)((fields << FRACTION_BITS) - first);
}

// 1 / x: exact for a power of two, and at most an eighth too large. It is finite for 0.
LW_FUNCTION T NAME(rough_reciprocal)(T x) {
    return NAME(with_bits)(((U)(2 * BIAS) << FRACTION_BITS) - NAME(bits_of)(x));
}

// The number (1 + fraction) 2^exponent, where 1 + fraction is between sqrt(1/2) and sqrt(2).
struct NAME(factors) {
    T fraction, exponent;
    T twice_inverse; // 2^(1 - exponent)
};

// For a positive normal number.
LW_FUNCTION FACTORS NAME(factors_of_normal)(T x) {
    U least = NAME(bits_of)(BY_WIDTH(0.70710678, 0.70710678)), one = NAME(bits_of)(1);
    U field = (NAME(bits_of)(x) + (one - least)) >> FRACTION_BITS;

    FACTORS made;
    made.fraction = NAME(with_bits)(NAME(bits_of)(x) + one - (field << FRACTION_BITS)) - 1;
    made.exponent = NAME(with_bits)(NAME(bits_of)(ROUNDER) + field) - (ROUNDER + BIAS);
    made.twice_inverse = NAME(with_bits)((2 * BIAS + 1 - field) << FRACTION_BITS);
    return made;
}

// For any positive finite number. `twice_inverse` is not meaningful.
LW_FUNCTION FACTORS NAME(factors_of)(T x) {
    bool is_subnormal = x < BY_WIDTH(0x1p-126, 0x1p-1022);
    FACTORS made = NAME(factors_of_normal)(is_subnormal ? x * (T)0x1p60f : x);
    made.exponent -= is_subnormal ? (T)60 : (T)0;
    return made;
}
