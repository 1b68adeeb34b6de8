// The logarithm of the gamma function's magnitude. Negative arguments take a rare path: see
// has_rare_path.

// For x from 0 to 3. The zeros at 1 and 2 are exact factors, so results near them keep their
// digits. Below 1, lgamma(x) is lgamma(x + 1) - log(x).
LW_FUNCTION PAIR NAME(near_lgamma)(T x, PAIR logarithm) {
    T is_raised = x < 1 ? (T)1 : (T)0;
    PAIR from_two = NAME(ordered_sum)(is_raised - 2, x);
    PAIR zeros = NAME(pair_product)(from_two, NAME(pair_of)(x + (is_raised - 1), 0));

    PAIR slope = NAME(lgamma_slope_at_two)();
    PAIR factor =
        NAME(plus_product)(slope.high, from_two.high, NAME(lgamma_polynomial)(from_two.high));
    PAIR product = NAME(pair_product)(zeros, NAME(plus_low)(factor, slope.low));
    return NAME(pair_sum)(product, NAME(scaled_pair)(logarithm, -is_raised));
}

// Stirling's formula for x >= 3, as (x - 1/2) (log(x) - 1) + a constant + a series in 1 / x.
LW_FUNCTION PAIR NAME(far_lgamma)(T x, PAIR logarithm) {
    PAIR less_one = NAME(ordered_sum)(logarithm.high - 1, logarithm.low);
    PAIR product = NAME(pair_product)(NAME(ordered_sum)(x, -0.5f), less_one);

    T inverse = LW_DIVIDE((T)1, NAME(at_most)(x, 0x1p60f));
    PAIR rest = NAME(stirling_constant)();
    rest.low = FMA(inverse, NAME(stirling_polynomial)(inverse * inverse), rest.low);
    return NAME(pair_sum)(product, NAME(tidied)(rest));
}

LW_FUNCTION PAIR NAME(lgamma_of_positive)(T x) {
    PAIR logarithm = NAME(precise_log)(NAME(factors_of)(x));
    return NAME(either_pair)(x < 3, NAME(near_lgamma)(x, logarithm),
                             NAME(far_lgamma)(x, logarithm));
}

// A result that overflows leaves a NaN in the pair.
LW_FUNCTION T NAME(lgamma_usual)(T x) {
    T result = NAME(total)(NAME(lgamma_of_positive)(x));
    T special = lw_isnan(x) ? x : LW_INFINITY;
    return ((x > 0) & (result < LW_INFINITY)) ? result : special;
}

// lgamma(-x) for x > 0, by the reflection formula: log(pi / |x sin(pi x)|) - lgamma(x).
OUTLINED T NAME(reflected_lgamma)(T x) {
    if (x == lw_round(x)) return LW_INFINITY;

    PAIR mirrored = NAME(lgamma_of_positive)(x);
    if (x < SMALL * SMALL) return mirrored.high + FMA(x, 2 * 0.57721566f, mirrored.low);

    T quarters = lw_round(2 * x);
    PAIR rest = NAME(pair_product)(NAME(pair_of)(lw_abs(2 * x - quarters), 0), NAME(half_pi)());
    PAIR sine = NAME(either_pair)(quarters == 2 * lw_round(x), NAME(sin_of_rest)(rest),
                                  NAME(cos_of_rest)(rest));

    PAIR divisor = NAME(pair_product)(NAME(tidied)(sine), NAME(pair_of)(x, 0));
    PAIR taken = NAME(pair_sum)(NAME(tidied)(NAME(log_of_pair)(divisor, 0)), mirrored);
    return NAME(total)(NAME(pair_sum)(NAME(log_pi)(), NAME(scaled_pair)(taken, -1)));
}

LW_FUNCTION uint8_t NAME(lgamma_is_rare)(T x) { return x < 0; }

LW_FUNCTION T NAME(lgamma)(T x) {
    if (NAME(lgamma_is_rare)(x)) return NAME(reflected_lgamma)(-x);
    return NAME(lgamma_usual)(x);
}
