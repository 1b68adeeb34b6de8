// The built-in functions of one complex type. A program gets only those that it needs, so each is
// one definition, which comes after all that it calls.
//
// The formulas of sqrt, tanh and the inverse functions are those of W. Kahan, "Branch cuts for
// complex elementary functions". The sign of a zero chooses the side of a cut. Infinities and NaN
// give what the Array API standard says, and are tested for only where a formula would not.
//
// Takes T, NAME(function), R: the type of a part, and R_BITS. Follows the elementary functions that
// it calls, which it spells with PART.

#if R_BITS == 32
#define LITERAL(digits) digits##f
#define PART(function) lw_##function##_float32
#define EPSILON 0x1p-23f
#define TINY 0x1p-100f
#define VAST 0x1p125f
#define EXP_LIMIT 88  // Up to here, exp is finite.
#define TANH_LIMIT 10 // From here on, tanh rounds to 1.
#else
#define LITERAL(digits) digits
#define PART(function) lw_##function##_float64
#define EPSILON 0x1p-52
#define TINY 0x1p-960
#define VAST 0x1p1021
#define EXP_LIMIT 709
#define TANH_LIMIT 20
#endif

// A copy of a long function for each element of a tile would take seconds to compile.
#define OUTLINED static __attribute__((noinline))

#define HALF_PI LITERAL(1.5707963267948966)
#define LN_2 LITERAL(0.6931471805599453)

// Parts and tests

LW_FUNCTION T NAME(of)(R real, R imag) {
    T made = {real, imag};
    return made;
}

LW_FUNCTION R NAME(real)(T z) { return z.real; }
LW_FUNCTION R NAME(imag)(T z) { return z.imag; }
LW_FUNCTION R NAME(abs)(T z) { return PART(hypot)(z.real, z.imag); }

LW_FUNCTION uint8_t NAME(isnan)(T z) { return lw_isnan(z.real) | lw_isnan(z.imag); }
LW_FUNCTION uint8_t NAME(isinf)(T z) { return lw_isinf(z.real) | lw_isinf(z.imag); }
LW_FUNCTION uint8_t NAME(isfinite)(T z) { return lw_isfinite(z.real) & lw_isfinite(z.imag); }
LW_FUNCTION uint8_t NAME(is_zero)(T z) { return (z.real == 0) & (z.imag == 0); }
LW_FUNCTION uint8_t NAME(equal)(T a, T b) { return (a.real == b.real) & (a.imag == b.imag); }
LW_FUNCTION uint8_t NAME(not_equal)(T a, T b) { return !NAME(equal)(a, b); }

LW_FUNCTION uint8_t NAME(differs)(T a, T b) {
    return !(NAME(equal)(a, b) | (NAME(isnan)(a) & NAME(isnan)(b)));
}

LW_FUNCTION bool NAME(has_part_above)(T z, R limit) {
    return (lw_abs(z.real) > limit) | (lw_abs(z.imag) > limit);
}

// Arithmetic

LW_FUNCTION T NAME(positive)(T z) { return z; }
LW_FUNCTION T NAME(negative)(T z) { return NAME(of)(-z.real, -z.imag); }
LW_FUNCTION T NAME(conj)(T z) { return NAME(of)(z.real, -z.imag); }
LW_FUNCTION T NAME(swapped)(T z) { return NAME(of)(z.imag, z.real); }
LW_FUNCTION T NAME(scaled)(T z, R factor) { return NAME(of)(z.real * factor, z.imag * factor); }
LW_FUNCTION T NAME(round)(T z) { return NAME(of)(lw_round(z.real), lw_round(z.imag)); }
LW_FUNCTION T NAME(add)(T a, T b) { return NAME(of)(a.real + b.real, a.imag + b.imag); }
LW_FUNCTION T NAME(subtract)(T a, T b) { return NAME(of)(a.real - b.real, a.imag - b.imag); }

LW_FUNCTION T NAME(multiply)(T a, T b) {
    return NAME(of)(lw_unfused(a.real * b.real) - lw_unfused(a.imag * b.imag),
                    lw_unfused(a.real * b.imag) + lw_unfused(a.imag * b.real));
}

LW_FUNCTION T NAME(square)(T z) { return NAME(multiply)(z, z); }

// A power of four that takes z away from both ends of the range, where a sum of its parts would
// overflow or lose bits.
LW_FUNCTION R NAME(safe_scale)(T z) {
    return NAME(has_part_above)(z, VAST)   ? (R)0.25f
           : NAME(has_part_above)(z, TINY) ? (R)1
                                           : 1 / (EPSILON * EPSILON);
}

// Smith's method, which squares nothing.
LW_FUNCTION T NAME(divide)(T a, T b) {
    if (NAME(is_zero)(b)) return NAME(scaled)(a, LW_INFINITY);

    R a_scale = NAME(safe_scale)(a), b_scale = NAME(safe_scale)(b);
    bool is_steep = lw_abs(b.imag) > lw_abs(b.real);
    T top = NAME(scaled)(is_steep ? NAME(of)(a.imag, -a.real) : a, a_scale);
    T bottom = NAME(scaled)(is_steep ? NAME(of)(b.imag, -b.real) : b, b_scale);

    R slope = bottom.imag / bottom.real;
    R divisor = bottom.real + bottom.imag * slope;
    T quotient = NAME(of)((top.real + lw_unfused(top.imag * slope)) / divisor,
                          (top.imag - lw_unfused(top.real * slope)) / divisor);
    return NAME(scaled)(quotient, b_scale / a_scale);
}

LW_FUNCTION T NAME(reciprocal)(T z) { return NAME(divide)(NAME(of)(1, 0), z); }

LW_FUNCTION T NAME(sign)(T z) {
    if (NAME(is_zero)(z)) return NAME(of)(0, 0);
    if (lw_isinf(z.real) && lw_isfinite(z.imag)) return NAME(of)(lw_copysign((R)1, z.real), 0);
    if (lw_isinf(z.imag) && lw_isfinite(z.real)) return NAME(of)(0, lw_copysign((R)1, z.imag));

    T safe = NAME(scaled)(z, NAME(safe_scale)(z));
    R length = NAME(abs)(safe);
    return NAME(of)(safe.real / length, safe.imag / length);
}

OUTLINED T NAME(sqrt)(T z) {
    if (lw_isinf(z.imag)) return NAME(of)(LW_INFINITY, z.imag);
    if (NAME(is_zero)(z)) return NAME(of)(0, z.imag);

    R scale = NAME(safe_scale)(z);
    T safe = NAME(scaled)(z, scale);
    R major = lw_sqrt((lw_abs(safe.real) + NAME(abs)(safe)) / 2) / lw_sqrt(scale);
    R minor = lw_abs(z.imag) / (2 * major);
    return NAME(of)(z.real < 0 ? minor : major, lw_copysign(z.real < 0 ? major : minor, z.imag));
}

// Exponentials

LW_FUNCTION T NAME(cis)(R angle) { return NAME(of)(PART(cos)(angle), PART(sin)(angle)); }

// z * exp(power), which may be finite though exp(power) is not.
LW_FUNCTION T NAME(times_exp)(T z, R power) {
    bool is_large = power > EXP_LIMIT;
    R factor = PART(exp)(is_large ? power / 4 : power);
    for (int i = 0; i < (is_large ? 4 : 1); i++) z = NAME(scaled)(z, factor);
    return z;
}

OUTLINED T NAME(exp)(T z) {
    if (z.imag == 0) return NAME(of)(PART(exp)(z.real), z.imag);
    if (lw_isinf(z.real) && !lw_isfinite(z.imag))
        return z.real < 0 ? NAME(of)(0, 0) : NAME(of)(z.real, LW_NAN);

    return NAME(times_exp)(NAME(cis)(z.imag), z.real);
}

OUTLINED T NAME(expm1)(T z) {
    T power = NAME(exp)(z);
    if (!(lw_abs(z.real) < 1)) return NAME(of)(power.real - 1, power.imag);

    R half_sine = PART(sin)(z.imag / 2);
    R real = PART(expm1)(z.real) * PART(cos)(z.imag) - 2 * half_sine * half_sine;
    return NAME(of)(real + 0, power.imag); // The sum makes a zero positive.
}

// Logarithms

// Near the unit circle, rounding the length would take all the digits of its logarithm.
LW_FUNCTION R NAME(log_abs)(T z) {
    if (NAME(has_part_above)(z, 0.5f) && !NAME(has_part_above)(z, 2)) {
        T flat = lw_abs(z.imag) > lw_abs(z.real) ? NAME(swapped)(z) : z;
        return PART(log1p)(lw_fma(flat.imag, flat.imag, (flat.real - 1) * (flat.real + 1))) / 2;
    }

    R scale = NAME(safe_scale)(z);
    return PART(log)(NAME(abs)(NAME(scaled)(z, scale))) - PART(log)(scale);
}

OUTLINED T NAME(log)(T z) { return NAME(of)(NAME(log_abs)(z), PART(atan2)(z.imag, z.real)); }
LW_FUNCTION T NAME(log2)(T z) { return NAME(scaled)(NAME(log)(z), LITERAL(1.4426950408889634)); }
LW_FUNCTION T NAME(log10)(T z) { return NAME(scaled)(NAME(log)(z), LITERAL(0.4342944819032518)); }

OUTLINED T NAME(log1p)(T z) {
    T result = NAME(log)(NAME(of)(1 + z.real, z.imag));
    if (!NAME(has_part_above)(z, 0.5f))
        result.real = PART(log1p)(lw_fma(z.imag, z.imag, z.real * (2 + z.real))) / 2;
    return result;
}

// Powers

// For an exponent above zero. It starts from a factor, since 1 times an infinity has a NaN part.
LW_FUNCTION T NAME(repeated_product)(T base, int exponent) {
    for (; exponent % 2 == 0; exponent /= 2) base = NAME(square)(base);

    T result = base;
    while (exponent /= 2) {
        base = NAME(square)(base);
        if (exponent % 2) result = NAME(multiply)(result, base);
    }
    return result;
}

// For a positive exponent that is whole, or halfway between whole numbers.
LW_FUNCTION T NAME(product_of_factors)(T base, R exponent) {
    int count = (int)exponent;
    if (count == 0) return NAME(sqrt)(base);

    T product = NAME(repeated_product)(base, count);
    return (R)count == exponent ? product : NAME(multiply)(product, NAME(sqrt)(base));
}

// A small whole power is a product, as in NumPy, and so is a half one, unless that leaves the
// range.
OUTLINED T NAME(pow)(T base, T exponent) {
    if (NAME(is_zero)(exponent)) return NAME(of)(1, 0);
    if (NAME(is_zero)(base)) return exponent.real > 0 ? NAME(of)(0, 0) : NAME(of)(LW_NAN, LW_NAN);

    R count = lw_abs(exponent.real);
    if (exponent.imag == 0 && count < 100 && 2 * count == lw_floor(2 * count)) {
        T product = NAME(product_of_factors)(base, count);
        if (NAME(isfinite)(product) && exponent.real > 0) return product;
        if (NAME(isfinite)(product) && NAME(has_part_above)(product, TINY))
            return NAME(reciprocal)(product);
    }
    return NAME(exp)(NAME(multiply)(exponent, NAME(log)(base)));
}

// pow for a small whole exponent, which makes no call for ordinary numbers.
LW_FUNCTION T NAME(whole_power)(T base, T exponent) {
    if (NAME(is_zero)(exponent)) return NAME(of)(1, 0);

    T product = NAME(repeated_product)(base, (int)exponent.real);
    return NAME(isfinite)(product) & !NAME(is_zero)(base) ? product : NAME(pow)(base, exponent);
}

// Hyperbolic and trigonometric functions

// cosh(x) cos(y) + i sinh(x) sin(y), with the two functions of x exchanged if `is_sinh`.
OUTLINED T NAME(hyperbolic)(T z, bool is_sinh) {
    if (lw_isinf(z.real) && !lw_isfinite(z.imag)) return NAME(of)(LW_INFINITY, LW_NAN);

    bool is_large = lw_abs(z.real) > EXP_LIMIT;
    R odd = is_large ? lw_copysign((R)0.5f, z.real) : PART(sinh)(z.real);
    R even = is_large ? (R)0.5f : PART(cosh)(z.real);
    T turn = NAME(cis)(z.imag);
    T result = NAME(of)((is_sinh ? odd : even) * turn.real, (is_sinh ? even : odd) * turn.imag);
    return is_large ? NAME(times_exp)(result, lw_abs(z.real)) : result;
}

LW_FUNCTION T NAME(sinh)(T z) {
    T result = NAME(hyperbolic)(z, true);
    if (z.imag == 0) result.imag = z.imag;
    if (z.real == 0 && !lw_isfinite(z.imag)) result.real = z.real;
    return result;
}

LW_FUNCTION T NAME(cosh)(T z) {
    T result = NAME(hyperbolic)(z, false);
    if (z.imag == 0) result.imag = lw_copysign((R)1, z.real) * z.imag;
    if (z.real == 0 && !lw_isfinite(z.imag)) result.imag = 0;
    return result;
}

OUTLINED T NAME(tanh)(T z) {
    R one = lw_copysign((R)1, z.real);
    if (lw_isinf(z.real)) return NAME(of)(one, lw_copysign((R)0, z.imag));
    if (z.imag == 0) return NAME(of)(PART(tanh)(z.real), z.imag);

    R tangent = PART(tan)(z.imag);
    R secant_squared = 1 + tangent * tangent;
    if (z.real == 0 || lw_isnan(tangent)) return NAME(of)(z.real == 0 ? z.real : tangent, tangent);
    if (lw_abs(z.real) > TANH_LIMIT)
        return NAME(of)(one, 4 * tangent / secant_squared * PART(exp)(-2 * lw_abs(z.real)));

    R sine = PART(sinh)(z.real);
    R divisor = 1 + secant_squared * sine * sine;
    return NAME(of)(secant_squared * lw_sqrt(1 + sine * sine) * sine / divisor, tangent / divisor);
}

LW_FUNCTION T NAME(sin)(T z) { return NAME(swapped)(NAME(sinh)(NAME(swapped)(z))); }
LW_FUNCTION T NAME(cos)(T z) { return NAME(cosh)(NAME(of)(-z.imag, z.real)); }
LW_FUNCTION T NAME(tan)(T z) { return NAME(swapped)(NAME(tanh)(NAME(swapped)(z))); }

// Their inverses. Far from the origin, 1 is nothing beside z.

OUTLINED T NAME(asin)(T z) {
    if (z.real == 0) return NAME(of)(z.real, PART(asinh)(z.imag));
    if (NAME(has_part_above)(z, 1 / EPSILON))
        return NAME(of)(PART(atan2)(z.real, lw_abs(z.imag)),
                        lw_copysign(NAME(log_abs)(z) + LN_2, z.imag));

    T minus = NAME(sqrt)(NAME(of)(1 - z.real, -z.imag));
    T plus = NAME(sqrt)(NAME(of)(1 + z.real, z.imag));
    return NAME(of)(PART(atan2)(z.real, minus.real * plus.real - minus.imag * plus.imag),
                    PART(asinh)(minus.real * plus.imag - minus.imag * plus.real));
}

OUTLINED T NAME(acos)(T z) {
    if (z.real == 0) return NAME(of)(HALF_PI, -PART(asinh)(z.imag));
    if (NAME(has_part_above)(z, 1 / EPSILON))
        return NAME(of)(PART(atan2)(lw_abs(z.imag), z.real),
                        -lw_copysign(NAME(log_abs)(z) + LN_2, z.imag));

    T minus = NAME(sqrt)(NAME(of)(1 - z.real, -z.imag));
    T plus = NAME(sqrt)(NAME(of)(1 + z.real, z.imag));
    return NAME(of)(2 * PART(atan2)(minus.real, plus.real),
                    PART(asinh)(plus.real * minus.imag - plus.imag * minus.real));
}

LW_FUNCTION T NAME(acosh)(T z) {
    T angle = NAME(acos)(z);
    return NAME(of)(lw_abs(angle.imag), lw_copysign(angle.real, z.imag));
}

OUTLINED T NAME(atanh)(T z) {
    R quarter_turn = lw_isnan(z.imag) ? z.imag : lw_copysign(HALF_PI, z.imag);
    if (NAME(isinf)(z)) return NAME(of)(lw_copysign((R)0, z.real), quarter_turn);
    if (z.real == 0) return NAME(of)(z.real, PART(atan)(z.imag));
    if (NAME(has_part_above)(z, 1 / EPSILON) && !NAME(isnan)(z))
        return NAME(of)(z.real / NAME(abs)(z) / NAME(abs)(z), quarter_turn);

    // At the pole, the square of a small imaginary part could vanish.
    R x = lw_abs(z.real), y = z.imag;
    R real = x == 1 && lw_abs(y) < EPSILON ? (LN_2 - PART(log)(lw_abs(y))) / 2
                                           : PART(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    return NAME(of)(lw_copysign(real, z.real), PART(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

LW_FUNCTION T NAME(asinh)(T z) { return NAME(swapped)(NAME(asin)(NAME(swapped)(z))); }
LW_FUNCTION T NAME(atan)(T z) { return NAME(swapped)(NAME(atanh)(NAME(swapped)(z))); }

#undef LN_2
#undef HALF_PI
#undef OUTLINED
#undef TANH_LIMIT
#undef EXP_LIMIT
#undef VAST
#undef TINY
#undef EPSILON
#undef PART
#undef LITERAL
