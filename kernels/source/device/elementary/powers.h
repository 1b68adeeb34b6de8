// Powers and roots.

// A tidy logarithm with a dozen bits to spare, as pow multiplies its error by up to exp_limit.
// With s = f / (2 + f), log(1 + f) is 2 s + s^3 (2/3 + ...).
LW_FUNCTION PAIR NAME(precise_log)(FACTORS x) {
    PAIR s = NAME(pair_quotient)(NAME(pair_of)(x.fraction, 0), NAME(ordered_sum)(2, x.fraction));
    PAIR square = NAME(exact_product)(s.high, s.high);
    PAIR cube = NAME(exact_product)(square.high, s.high);
    cube.low = FMA(square.low, s.high, cube.low);

    PAIR factor = NAME(plus_product)(NAME(two_thirds)().high, square.high,
                                     NAME(atanh_polynomial)(square.high));
    PAIR tail = NAME(pair_product)(cube, NAME(plus_low)(factor, NAME(two_thirds)().low));

    // The low part of s counts by the derivative, which is 2 / (1 - s^2).
    T slope = FMA(FMA(square.high, 2, 2), square.high, 2);
    PAIR head = NAME(multiple_plus)(x.exponent, NAME(ln_2)(), 2 * s.high);
    PAIR sum = NAME(ordered_sum)(head.high, tail.high);
    return NAME(plus_low)(sum, head.low + FMA(s.low, slope, tail.low));
}

// For x >= 0. It is NaN where y log(x) is 0 times infinity.
LW_FUNCTION T NAME(pow_of_magnitude)(T x, T y) {
    PAIR logarithm = NAME(precise_log)(NAME(factors_of)(x));
    PAIR power = NAME(exact_product)(NAME(log_or_special)(x, logarithm.high), y);
    power.low = FMA(logarithm.low, y, power.low);

    power.low = lw_abs(power.high) > NAME(exp_limit)() ? (T)0 : power.low;
    power.high = NAME(within)(power.high, NAME(exp_limit)());
    T rounded = NAME(doublings_in)(power.high);
    return NAME(times_power_of_two)(NAME(total)(NAME(exp_of_pair)(power, rounded)), rounded);
}

LW_FUNCTION T NAME(pow)(T x, T y) {
    T result = NAME(pow_of_magnitude)(lw_abs(x), y);

    // The distance from y to an even number: 1 if y is odd, and NaN if it is infinite.
    T oddness = lw_abs(FMA(lw_round(y * (T)0.5f), -2, y));
    result = oddness == 1 ? lw_copysign(result, x) : result;

    bool is_complex = NAME(is_positive_finite)(-x) & (oddness > 0) & (oddness < 1);
    bool is_one = (y == 0) | (x == 1) | ((x == -1) & lw_isinf(y));
    return is_one ? (T)1 : is_complex ? LW_NAN : result;
}

LW_FUNCTION T NAME(hypot)(T x, T y) {
    x = lw_abs(x);
    y = lw_abs(y);
    T larger = x > y ? x : y, smaller = x > y ? y : x;

    // Scaling keeps the squares, and their rounding errors, in range.
    T scale = larger > BY_WIDTH(0x1p40, 0x1p400) ? BY_WIDTH(0x1p-80, 0x1p-700) : (T)1;
    scale = larger < BY_WIDTH(0x1p-30, 0x1p-400) ? BY_WIDTH(0x1p90, 0x1p700) : scale;
    T a = larger * scale, b = smaller * scale;

    T sum = FMA(a, a, b * b);
    PAIR root = NAME(pair_root)(NAME(pair_of)(sum, FMA(b, b, FMA(a, a, -sum))));
    T result = NAME(total)(root) * NAME(rough_reciprocal)(scale);
    return ((x == LW_INFINITY) | (y == LW_INFINITY)) ? LW_INFINITY : result;
}

// One step of Newton's method takes out the error of the two roundings.
LW_FUNCTION T NAME(rsqrt)(T x) {
    T root = LW_SQRT(x);
    T estimate = LW_DIVIDE((T)1, root);
    PAIR product = NAME(exact_product)(x, estimate);
    T shortfall = FMA(-product.low, estimate, FMA(-product.high, estimate, 1));

    T result = FMA(estimate * (T)0.5f, shortfall, estimate);
    return lw_isnan(result) ? estimate : result;
}

// |x| is m 2^(3 n) with m near 1. Newton's method needs no division, given 1 / cbrt(m).
LW_FUNCTION T NAME(cbrt)(T x) {
    const T third = BY_WIDTH(0.33333333, 0.33333333333333333);
    T size = lw_abs(x);
    FACTORS parts = NAME(factors_of)(size);
    T rounded = FMA(parts.exponent, third, ROUNDER);
    T rest = FMA(rounded - ROUNDER, -3, parts.exponent);
    T m = (1 + parts.fraction) * NAME(power_of_two)(rest + ROUNDER, 0);

    // The parabola is 2^(-rest / 3) at -1, 0 and 1.
    T inverse = NAME(cbrt_polynomial)(parts.fraction);
    inverse *= FMA(FMA(rest, 0.02681079f, -0.23311026f), rest, 1);
    if (WIDTH == 64)
        inverse = FMA(inverse * third, FMA(-m * inverse, inverse * inverse, 1), inverse);

    T root = m * (inverse * inverse);
    PAIR square = NAME(exact_product)(root, root);
    T shortfall = FMA(-square.low, root, FMA(-square.high, root, m));
    root = FMA(shortfall, inverse * inverse * third, root) * NAME(power_of_two)(rounded, 0);
    return NAME(is_positive_finite)(size) ? lw_copysign(root, x) : x;
}
