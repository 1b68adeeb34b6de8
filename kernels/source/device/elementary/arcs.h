// The inverse trigonometric functions. Each is a multiple of pi / 4, plus or minus an arc whose
// sine or tangent is at most 1/2.

// quarters * pi / 2 + factor * arc, where the factor is a power of two of either sign.
LW_FUNCTION T NAME(turned)(T quarters, T factor, PAIR arc) {
    PAIR sum = NAME(multiple_plus)(quarters, NAME(half_pi)(), factor * arc.high);
    return sum.high + FMA(factor, arc.low, sum.low);
}

// asin(x) for x from 0 to 1/2. Above that it is acos(x) / 2, which is asin(sqrt((1 - x) / 2)).
LW_FUNCTION PAIR NAME(short_arc)(T x) {
    bool is_steep = x > (T)0.5f;
    T versed = FMA(x, -0.5f, 0.5f);
    PAIR root = NAME(pair_root)(NAME(pair_of)(versed, 0));

    PAIR sine = NAME(either_pair)(is_steep, root, NAME(pair_of)(x, 0));
    T square = is_steep ? versed : x * x;
    sine.low = FMA(sine.high * square, NAME(asin_polynomial)(square), sine.low);
    return sine;
}

LW_FUNCTION T NAME(asin)(T x) {
    PAIR arc = NAME(short_arc)(lw_abs(x));
    T steep = NAME(turned)(1, -2, arc);
    return lw_copysign(lw_abs(x) > (T)0.5f ? steep : NAME(total)(arc), x);
}

LW_FUNCTION T NAME(acos)(T x) {
    PAIR arc = NAME(short_arc)(lw_abs(x));
    T side = lw_copysign((T)1, x);
    bool is_steep = lw_abs(x) > (T)0.5f;
    return NAME(turned)(is_steep ? 1 - side : (T)1, is_steep ? 2 * side : -side, arc);
}

// quarters * pi / 2 + side * atan(a / b), for 0 <= a <= b and a b that is far from both ends of the
// range. Above 1/2, atan(a / b) is pi / 4 + atan((a - b) / (a + b)).
LW_FUNCTION T NAME(turned_by_ratio)(T quarters, T side, T a, T b) {
    T is_steep = a + a > b ? (T)1 : (T)0;
    T top = FMA(-is_steep, b, a);
    PAIR bottom = NAME(plus_product)(b, is_steep, a);

    T tangent = LW_DIVIDE(top, bottom.high);
    T rest = FMA(-tangent, bottom.low, FMA(-tangent, bottom.high, top));
    T shift = rest * NAME(rough_reciprocal)(bottom.high) * (T)0.875f;

    T square = tangent * tangent;
    T tail = FMA(tangent * square, NAME(atan_polynomial)(square), shift);
    quarters = FMA(is_steep, side * (T)0.5f, quarters);
    return NAME(turned)(quarters, side, NAME(pair_of)(tangent, tail));
}

LW_FUNCTION T NAME(atan)(T x) {
    T size = NAME(at_most)(lw_abs(x), 0x1p60f);
    T quarters = size > 1 ? (T)1 : (T)0;
    T angle = NAME(turned_by_ratio)(quarters, FMA(quarters, -2, 1), NAME(at_most)(size, 1),
                                    NAME(at_least)(size, 1));
    return lw_copysign(angle, x);
}

LW_FUNCTION T NAME(atan2)(T y, T x) {
    bool is_upright = lw_abs(y) > lw_abs(x);
    T a = lw_abs(is_upright ? x : y), b = lw_abs(is_upright ? y : x);

    // Scaling leaves a b that is finite and not zero, and the ratio that the standard asks for.
    const T top = BY_WIDTH(0x1p124, 0x1p1020);
    T scale = b < (T)0x1p60f ? (T)0x1p60f : (T)0x1p-4f;
    a = ((b == LW_INFINITY) & (a < b)) ? (T)0 : NAME(at_most)(a * scale, top);
    b = NAME(at_least)(NAME(at_most)(b * scale, top), BY_WIDTH(0x1p-100, 0x1p-1020));

    T side = lw_copysign((T)1, x);
    T angle = NAME(turned_by_ratio)(is_upright ? (T)1 : 1 - side, is_upright ? -side : side, a, b);
    return lw_copysign(angle, y);
}
