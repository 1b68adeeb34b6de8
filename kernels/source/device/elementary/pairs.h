// Arithmetic in about twice the precision, on sums that have not been rounded. A pair is tidy if
// its low part is within a few ulp of its high one.

struct NAME(pair) {
    T high, low;
};

LW_FUNCTION PAIR NAME(pair_of)(T high, T low) {
    PAIR made = {high, low};
    return made;
}

LW_FUNCTION T NAME(total)(PAIR a) { return a.high + a.low; }
LW_FUNCTION PAIR NAME(plus_low)(PAIR a, T low) { return NAME(pair_of)(a.high, a.low + low); }

// For a power of two of either sign.
LW_FUNCTION PAIR NAME(scaled_pair)(PAIR a, T factor) {
    return NAME(pair_of)(a.high * factor, a.low * factor);
}

LW_FUNCTION PAIR NAME(either_pair)(bool is_first, PAIR a, PAIR b) {
    return NAME(pair_of)(is_first ? a.high : b.high, is_first ? a.low : b.low);
}

// Exact if a is the larger in magnitude, or a multiple of the ulp of b.
LW_FUNCTION PAIR NAME(ordered_sum)(T a, T b) {
    T sum = a + b;
    return NAME(pair_of)(sum, (a - sum) + b);
}

LW_FUNCTION PAIR NAME(tidied)(PAIR a) { return NAME(ordered_sum)(a.high, a.low); }

LW_FUNCTION PAIR NAME(exact_sum)(T a, T b) {
    T sum = a + b;
    T share = sum - a;
    return NAME(pair_of)(sum, (a - (sum - share)) + (b - share));
}

LW_FUNCTION PAIR NAME(exact_product)(T a, T b) {
    T product = a * b;
    return NAME(pair_of)(product, FMA(a, b, -product));
}

// a + b c, where a is 0 or the larger term.
LW_FUNCTION PAIR NAME(plus_product)(T a, T b, T c) {
    T sum = FMA(b, c, a);
    return NAME(pair_of)(sum, FMA(b, c, a - sum));
}

// count * unit + rest, for a whole count and a rest that is smaller than the unit.
LW_FUNCTION PAIR NAME(multiple_plus)(T count, PAIR unit, T rest) {
    T sum = FMA(count, unit.high, rest);
    return NAME(pair_of)(sum, FMA(count, unit.low, FMA(count, unit.high, -sum) + rest));
}

LW_FUNCTION PAIR NAME(pair_sum)(PAIR a, PAIR b) {
    return NAME(plus_low)(NAME(exact_sum)(a.high, b.high), a.low + b.low);
}

// The others take tidy pairs.

LW_FUNCTION PAIR NAME(pair_product)(PAIR a, PAIR b) {
    PAIR product = NAME(exact_product)(a.high, b.high);
    return NAME(pair_of)(product.high, FMA(a.low, b.high, FMA(a.high, b.low, product.low)));
}

// a - quotient * b
LW_FUNCTION T NAME(left_over)(PAIR a, PAIR b, T quotient) {
    return FMA(-quotient, b.low, FMA(-quotient, b.high, a.high) + a.low);
}

LW_FUNCTION PAIR NAME(pair_quotient)(PAIR a, PAIR b) {
    T inverse = LW_DIVIDE((T)1, b.high);
    T quotient = a.high * inverse;
    return NAME(pair_of)(quotient, NAME(left_over)(a, b, quotient) * inverse);
}

// The low part has only three good bits, and more where the root is near a power of two.
LW_FUNCTION PAIR NAME(pair_root)(PAIR a) {
    T root = LW_SQRT(a.high);
    T rest = FMA(-root, root, a.high) + a.low;
    return NAME(pair_of)(root, rest * NAME(rough_reciprocal)(root + root));
}
