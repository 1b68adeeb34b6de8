// Exponentials. x is n ln 2 + r with |r| <= ln 2 / 2, so exp(x) is 2^n exp(r).

// n + ROUNDER
LW_FUNCTION T NAME(doublings_in)(T x) { return FMA(x, NAME(log2_e)().high, ROUNDER); }

// r. The high part is exact.
LW_FUNCTION PAIR NAME(less_doublings)(T x, T rounded) {
    T n = rounded - ROUNDER;
    return NAME(pair_of)(FMA(n, -NAME(ln_2)().high, x), n * -NAME(ln_2)().low);
}

// From here on, exp overflows and exp(-x) rounds to 0.
LW_FUNCTION T NAME(exp_limit)(void) { return BY_WIDTH(104.0, 746.0); }

LW_FUNCTION T NAME(within)(T x, T limit) { return lw_abs(x) > limit ? lw_copysign(limit, x) : x; }

LW_FUNCTION T NAME(exp)(T x) {
    x = NAME(within)(x, NAME(exp_limit)());
    T rounded = NAME(doublings_in)(x);
    T r = FMA(rounded - ROUNDER, -NAME(ln_2)().low, NAME(less_doublings)(x, rounded).high);

    T series = FMA(FMA(NAME(exp_polynomial)(r), r, 1), r, 1);
    return NAME(times_power_of_two)(series, rounded);
}

LW_FUNCTION T NAME(exp2)(T x) {
    x = NAME(within)(x, BY_WIDTH(151.0, 1076.0));
    T rounded = x + ROUNDER;
    T r = x - (rounded - ROUNDER);
    return NAME(times_power_of_two)(FMA(NAME(exp2_polynomial)(r), r, 1), rounded);
}

// exp(r) - 1, which is not tidy.
LW_FUNCTION PAIR NAME(expm1_of_reduced)(PAIR r) {
    T near = NAME(total)(r);
    T square = FMA(r.high, r.high, r.low * (r.high + near));
    return NAME(pair_of)(r.high, FMA(square, NAME(expm1_polynomial)(near), r.low));
}

// exp(x) / 2^n, which is not tidy.
LW_FUNCTION PAIR NAME(exp_of_pair)(PAIR x, T rounded) {
    PAIR r = NAME(plus_low)(NAME(less_doublings)(x.high, rounded), x.low);
    PAIR excess = NAME(expm1_of_reduced)(r);
    return NAME(plus_low)(NAME(ordered_sum)(1, excess.high), excess.low);
}

// (exp(x) - 1) / 2, which is not tidy. Halving keeps 2^n in range. The caller chooses
// the sign of x for which the low part must be good.
LW_FUNCTION PAIR NAME(half_expm1)(T x, bool is_negative) {
    T rounded = NAME(doublings_in)(x);
    PAIR excess = NAME(expm1_of_reduced)(NAME(less_doublings)(x, rounded));
    T power = NAME(power_of_two)(rounded, -1);

    PAIR base = is_negative ? NAME(ordered_sum)(-0.5f, power) : NAME(ordered_sum)(power, -0.5f);
    PAIR sum = NAME(plus_product)(base.high, power, excess.high);
    return NAME(pair_of)(sum.high, FMA(power, excess.low, sum.low + base.low));
}

LW_FUNCTION T NAME(expm1)(T x) {
    T limited = NAME(at_most)(NAME(at_least)(x, -40), BY_WIDTH(88.8, 709.9));
    T result = 2 * NAME(total)(NAME(half_expm1)(limited, false));
    return lw_abs(x) < SMALL * SMALL ? x : result;
}

// (exp(x) + side exp(-x)) / 2 for x >= 0, by the addition theorems for n ln 2 + r.
LW_FUNCTION T NAME(mean_of_exps)(T x, T side) {
    x = NAME(at_most)(x, BY_WIDTH(89.5, 710.5));
    T rounded = NAME(doublings_in)(x);
    PAIR r = NAME(less_doublings)(x, rounded);
    T near = NAME(total)(r), square = near * near;
    T sinh_rest = FMA(near * square, NAME(sinh_polynomial)(square), r.low);
    T cosh_rest = square * NAME(cosh_polynomial)(square);

    // Halves of the function and its derivative at n ln 2. The whole ones could overflow.
    T rising = NAME(power_of_two)(rounded, -2);
    T falling = NAME(rough_reciprocal)(NAME(at_most)(rising, 0x1p60f)) * (side / 16);
    PAIR value = NAME(ordered_sum)(rising, falling);
    T slope = rising - falling;

    PAIR sum = NAME(plus_product)(value.high, slope, r.high);
    T rest = FMA(value.high, cosh_rest, FMA(slope, sinh_rest, sum.low + value.low));
    return 2 * (sum.high + rest);
}

LW_FUNCTION T NAME(cosh)(T x) { return NAME(mean_of_exps)(lw_abs(x), 1); }

LW_FUNCTION T NAME(sinh)(T x) {
    T result = lw_copysign(NAME(mean_of_exps)(lw_abs(x), -1), x);
    return lw_abs(x) < SMALL ? x : result;
}

// With h = (exp(-2 |x|) - 1) / 2, its magnitude is -h / (1 + h).
LW_FUNCTION T NAME(tanh)(T x) {
    PAIR h = NAME(tidied)(NAME(half_expm1)(-2 * NAME(at_most)(lw_abs(x), 20), true));
    PAIR divisor = NAME(plus_low)(NAME(ordered_sum)(1, h.high), h.low);
    return lw_copysign(NAME(total)(NAME(pair_quotient)(h, divisor)), x);
}
