// Logarithms, and the inverse hyperbolic functions. log((1 + f) 2^k) is k ln 2 + log(1 + f).
// The pairs that these give are not tidy.

// log(x) + extra, where that is tiny.
LW_FUNCTION PAIR NAME(log_of_factors)(FACTORS x, T extra) {
    T f = x.fraction;
    PAIR sum = NAME(multiple_plus)(x.exponent, NAME(ln_2)(), f);
    return NAME(pair_of)(sum.high, FMA(f * f, NAME(log_polynomial)(f), sum.low + extra));
}

// Adding -0 changes nothing, so compilers leave it out.
LW_FUNCTION PAIR NAME(log_of_number)(T x) {
    return NAME(log_of_factors)(NAME(factors_of)(x), -0.0f);
}

// `result` if x is positive and finite, and else the logarithm of x.
LW_FUNCTION T NAME(log_or_special)(T x, T result) {
    T special = x == 0 ? -LW_INFINITY : x < 0 ? LW_NAN : x;
    return NAME(is_positive_finite)(x) ? result : special;
}

LW_FUNCTION T NAME(log)(T x) {
    return NAME(log_or_special)(x, NAME(total)(NAME(log_of_number)(x)));
}

LW_FUNCTION T NAME(log_times)(T x, PAIR factor) {
    PAIR natural = NAME(tidied)(NAME(log_of_number)(x));
    T rest = FMA(natural.low, factor.high, natural.high * factor.low);
    return NAME(log_or_special)(x, FMA(natural.high, factor.high, rest));
}

LW_FUNCTION T NAME(log2)(T x) { return NAME(log_times)(x, NAME(log2_e)()); }
LW_FUNCTION T NAME(log10)(T x) { return NAME(log_times)(x, NAME(log10_e)()); }

// log(x 2^doublings), for a tidy x that is positive and normal.
LW_FUNCTION PAIR NAME(log_of_pair)(PAIR x, T doublings) {
    FACTORS parts = NAME(factors_of_normal)(x.high);
    PAIR f = NAME(plus_product)(parts.fraction, x.low * (T)0.5f, parts.twice_inverse);
    parts.fraction = f.high;
    parts.exponent += doublings;
    return NAME(log_of_factors)(parts, FMA(-f.high, f.low, f.low));
}

LW_FUNCTION T NAME(log1p)(T x) {
    PAIR sum = NAME(exact_sum)(1, x);
    T result = NAME(log_or_special)(sum.high, NAME(total)(NAME(log_of_pair)(sum, 0)));
    return lw_abs(x) < SMALL * SMALL ? x : result;
}

// Equal operands may be infinite, and then have no difference.
LW_FUNCTION T NAME(logaddexp)(T a, T b) {
    T ratio = NAME(exp)(a == b ? (T)0 : -lw_abs(a - b));
    T gain = NAME(total)(NAME(log_of_pair)(NAME(ordered_sum)(1, ratio), 0));
    return (a > b ? a : b) + (ratio < SMALL * SMALL ? ratio : gain);
}

// log(x + sqrt(x^2 + side)) for a finite x >= 0. For a large one that is log(2 x).
LW_FUNCTION T NAME(log_with_root)(T x, T side) {
    PAIR square = NAME(exact_product)(x, x);
    PAIR radicand = NAME(plus_low)(NAME(exact_sum)(square.high, side), square.low);
    PAIR root = NAME(pair_root)(NAME(tidied)(radicand));
    PAIR sum = side > 0 ? NAME(ordered_sum)(root.high, x) : NAME(ordered_sum)(x, root.high);

    bool is_large = x > 1 / SMALL;
    sum = NAME(either_pair)(is_large, NAME(pair_of)(x, 0), NAME(plus_low)(sum, root.low));
    return NAME(total)(NAME(log_of_pair)(sum, is_large ? (T)1 : (T)0));
}

LW_FUNCTION T NAME(asinh)(T x) {
    T size = lw_abs(x);
    T result = lw_copysign(NAME(log_with_root)(size, 1), x);
    return ((size >= SMALL) & (size < LW_INFINITY)) ? result : x;
}

LW_FUNCTION T NAME(acosh)(T x) {
    T result = NAME(log_with_root)(x, -1), special = x < 1 ? LW_NAN : x;
    return ((x >= 1) & (x < LW_INFINITY)) ? result : special;
}

LW_FUNCTION T NAME(atanh)(T x) {
    T size = lw_abs(x);
    PAIR ratio = NAME(pair_quotient)(NAME(ordered_sum)(1, size), NAME(ordered_sum)(1, -size));
    T result = NAME(total)(NAME(log_of_pair)(ratio, 0)) * (T)0.5f;

    T special = size == 1 ? LW_INFINITY : size < 1 ? size : LW_NAN;
    return lw_copysign(((size >= SMALL) & (size < 1)) ? result : special, x);
}
