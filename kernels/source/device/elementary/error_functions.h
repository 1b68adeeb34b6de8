// The error function and its complement.

// An odd polynomial up to 1, and 1 - exp(log(erfc(x))) from there.
LW_FUNCTION T NAME(erf)(T x) {
    T size = NAME(at_most)(lw_abs(x), BY_WIDTH(4.0, 6.0));
    T near = FMA(size, NAME(erf_polynomial)(size * size), size);
    T far = 1 - NAME(moderate_exp)(NAME(log_erfc_polynomial)(size - 1));
    return lw_copysign(size < 1 ? near : far, x);
}

// For a >= 0 it is exp(-a^2) / (1 + 2 a) times a factor between 1 and 1.3, as in M. Shepherd and
// J. Laframboise, "Chebyshev approximation of (1 + 2x) exp(x^2) erfc x".
LW_FUNCTION T NAME(erfc)(T x) {
    T a = NAME(at_most)(lw_abs(x), BY_WIDTH(10.1, 27.3));
    T u = LW_DIVIDE(a, a + 3);
    PAIR factor = NAME(plus_product)(1, u, NAME(erfc_polynomial)(u - (T)0.5f));
    PAIR ratio = NAME(pair_quotient)(factor, NAME(exact_sum)(1, 2 * a));

    PAIR power = NAME(exact_product)(-a, a);
    T rounded = NAME(doublings_in)(power.high);
    PAIR product = NAME(pair_product)(ratio, NAME(tidied)(NAME(exp_of_pair)(power, rounded)));
    T result = NAME(times_power_of_two)(NAME(total)(product), rounded);
    return x < 0 ? 2 - result : result;
}
