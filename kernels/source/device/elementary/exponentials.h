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

// exp(r)
LW_FUNCTION T NAME(exp_of_rest)(T x, T rounded) {
    T r = FMA(rounded - ROUNDER, -NAME(ln_2)().low, NAME(less_doublings)(x, rounded).high);
    return FMA(FMA(NAME(exp_polynomial)(r), r, 1), r, 1);
}

LW_FUNCTION T NAME(exp)(T x) {
    x = NAME(within)(x, NAME(exp_limit)());
    T rounded = NAME(doublings_in)(x);
    return NAME(times_power_of_two)(NAME(exp_of_rest)(x, rounded), rounded);
}

// The same in fewer steps, for a result that is far from both ends of the range.
LW_FUNCTION T NAME(moderate_exp)(T x) {
    T rounded = NAME(doublings_in)(x);
    return NAME(exp_of_rest)(x, rounded) * NAME(power_of_two)(rounded, 0);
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

// It works on halves, since 2^n may overflow where the result does not.
LW_FUNCTION T NAME(expm1)(T x) {
    T limited = NAME(at_most)(NAME(at_least)(x, -40), BY_WIDTH(88.8, 709.9));
    T rounded = NAME(doublings_in)(limited);
    PAIR excess = NAME(expm1_of_reduced)(NAME(less_doublings)(limited, rounded));
    T power = NAME(power_of_two)(rounded, -1);

    PAIR base = NAME(ordered_sum)(power, -0.5f);
    PAIR sum = NAME(plus_product)(base.high, power, excess.high);
    T result = 2 * (sum.high + FMA(power, excess.low, sum.low + base.low));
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
    PAIR slope = NAME(ordered_sum)(rising, -falling);

    PAIR sum = NAME(plus_product)(value.high, slope.high, r.high);
    sum.low += FMA(slope.low, r.high, value.low);
    T rest = FMA(value.high, cosh_rest, FMA(slope.high, sinh_rest, sum.low));
    return 2 * (sum.high + rest);
}

LW_FUNCTION T NAME(cosh)(T x) { return NAME(mean_of_exps)(lw_abs(x), 1); }

LW_FUNCTION T NAME(sinh)(T x) {
    T result = lw_copysign(NAME(mean_of_exps)(lw_abs(x), -1), x);
    return lw_abs(x) < SMALL ? x : result;
}

// An odd polynomial up to 1, and from there one in exp(-2 x), which takes the place of a division.
LW_FUNCTION T NAME(tanh)(T x) {
    T size = NAME(at_most)(lw_abs(x), 20), square = size * size;
    T near = FMA(size * square, NAME(tanh_polynomial)(square), size);

    T decay = NAME(moderate_exp)(-2 * size);
    T far = FMA(decay, NAME(far_tanh_polynomial)(decay), 1);
    return lw_copysign(size < 1 ? near : far, x);
}
