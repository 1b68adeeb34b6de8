// Sine, cosine and tangent. Huge arguments take a rare path: see has_rare_path.

// The angle quarters * pi / 2 + rest, where |rest| is at most a little over pi / 4.
struct NAME(angle) {
    PAIR rest;
    U quarters; // Only the two lowest bits count.
};

LW_FUNCTION bool NAME(is_huge_angle)(T x) { return lw_abs(x) > BY_WIDTH(0x1p17, 0x1p40); }

// Cody and Waite's reduction, with pi / 2 in three parts. The first step is exact.
LW_FUNCTION ANGLE NAME(usual_angle)(T x) {
    PAIR unit = NAME(half_pi)();
    T rounded = FMA(x, BY_WIDTH(0.63661977, 0.63661977236758134), ROUNDER - 2 * BIAS);
    T n = rounded - (ROUNDER - 2 * BIAS);
    T first = FMA(n, -unit.high, x);

    ANGLE made;
    made.rest.high = first - n * unit.low;
    made.rest.low = FMA(n, -NAME(rest_of_half_pi)(), FMA(n, -unit.low, first - made.rest.high));
    made.quarters = NAME(bits_of)(rounded);
    return made;
}

LW_FUNCTION uint64_t NAME(upper_product)(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * (b >> 32) + (uint32_t)first;
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

LW_FUNCTION uint64_t NAME(bits_of_two_over_pi)(uint32_t start) {
    uint32_t word = start / 64, shift = start % 64;
    return NAME(two_over_pi)[word] << shift | NAME(two_over_pi)[word + 1] >> 1 >> (63 - shift);
}

// Payne and Hanek's reduction. x is an integer times a power of two, so the earlier bits of 2 / pi
// add only whole turns. The next 192 give the quarter turns, with 126 bits after the point.
OUTLINED ANGLE NAME(huge_angle)(T x) {
    const U unit = (U)1 << FRACTION_BITS;
    uint64_t integer = (NAME(bits_of)(x) & (unit - 1)) | unit;
    uint32_t start = (uint32_t)(NAME(bits_of)(x) >> FRACTION_BITS) - (BIAS + FRACTION_BITS) + 62;

    uint64_t middle = NAME(bits_of_two_over_pi)(start + 64);
    uint64_t carried = NAME(upper_product)(integer, NAME(bits_of_two_over_pi)(start + 128));
    uint64_t low = integer * middle + carried;
    uint64_t high = integer * NAME(bits_of_two_over_pi)(start) +
                    NAME(upper_product)(integer, middle) + (low < carried);

    uint64_t quarters = (high + ((uint64_t)1 << 61)) >> 62;
    int64_t rest = (int64_t)(high - (quarters << 62));
    T leading = (T)rest;
    T trailing = FMA(low, 0x1p-64f, rest - (int64_t)leading);

    // Infinity has no angle.
    PAIR fraction = NAME(scaled_pair)(NAME(ordered_sum)(leading, trailing), (x - x) + (T)0x1p-62f);
    ANGLE made = {NAME(pair_product)(fraction, NAME(half_pi)()), (U)quarters};
    return made;
}

// For x >= 0.
LW_FUNCTION ANGLE NAME(angle_of)(T x) {
    if (NAME(is_huge_angle)(x)) return NAME(huge_angle)(x);
    return NAME(usual_angle)(x);
}

// These two are for the rest of an angle, and are not tidy.
LW_FUNCTION PAIR NAME(sin_of_rest)(PAIR r) {
    T square = r.high * r.high;
    T shift = r.low * FMA(square, -0.5f, 1);
    return NAME(pair_of)(r.high, FMA(r.high * square, NAME(sin_polynomial)(square), shift));
}

LW_FUNCTION PAIR NAME(cos_of_rest)(PAIR r) {
    T square = r.high * r.high;
    T head = FMA(square, -0.5f, 1);
    T shift = FMA(-r.high, r.low, FMA(r.high * (T)-0.5f, r.high, 1 - head));
    return NAME(pair_of)(head, FMA(square * square, NAME(cos_polynomial)(square), shift));
}

// The sine of the angle and so many more quarter turns.
LW_FUNCTION T NAME(sin_of_angle)(ANGLE a, U more) {
    T sine = NAME(total)(NAME(sin_of_rest)(a.rest));
    T cosine = NAME(total)(NAME(cos_of_rest)(a.rest));
    U quarters = a.quarters + more;
    return NAME(flipped)(quarters & 1 ? cosine : sine, quarters << (WIDTH - 2));
}

LW_FUNCTION T NAME(tan_of_angle)(ANGLE a) {
    PAIR sine = NAME(tidied)(NAME(sin_of_rest)(a.rest));
    PAIR cosine = NAME(tidied)(NAME(cos_of_rest)(a.rest));

    bool is_odd = a.quarters & 1;
    PAIR ratio = NAME(pair_quotient)(NAME(either_pair)(is_odd, cosine, sine),
                                     NAME(either_pair)(is_odd, sine, cosine));
    return NAME(flipped)(NAME(total)(ratio), a.quarters << (WIDTH - 1));
}

LW_FUNCTION T NAME(sin)(T x) {
    return NAME(flipped)(NAME(sin_of_angle)(NAME(angle_of)(lw_abs(x)), 0), NAME(bits_of)(x));
}

LW_FUNCTION T NAME(cos)(T x) { return NAME(sin_of_angle)(NAME(angle_of)(lw_abs(x)), 1); }

LW_FUNCTION T NAME(tan)(T x) {
    return NAME(flipped)(NAME(tan_of_angle)(NAME(angle_of)(lw_abs(x))), NAME(bits_of)(x));
}

LW_FUNCTION T NAME(sin_usual)(T x) {
    return NAME(flipped)(NAME(sin_of_angle)(NAME(usual_angle)(lw_abs(x)), 0), NAME(bits_of)(x));
}

LW_FUNCTION T NAME(cos_usual)(T x) { return NAME(sin_of_angle)(NAME(usual_angle)(lw_abs(x)), 1); }

LW_FUNCTION T NAME(tan_usual)(T x) {
    return NAME(flipped)(NAME(tan_of_angle)(NAME(usual_angle)(lw_abs(x))), NAME(bits_of)(x));
}

LW_FUNCTION uint8_t NAME(sin_is_rare)(T x) { return NAME(is_huge_angle)(x); }
LW_FUNCTION uint8_t NAME(cos_is_rare)(T x) { return NAME(is_huge_angle)(x); }
LW_FUNCTION uint8_t NAME(tan_is_rare)(T x) { return NAME(is_huge_angle)(x); }
