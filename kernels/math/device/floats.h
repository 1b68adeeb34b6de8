// The built-in functions of float32 or float64, other than the elementary ones.
// Takes T, NAME(function), and U: the unsigned type of T's size. Follows rounding.h.

LW_FUNCTION T NAME(add)(T a, T b) { return lw_unfused(a) + lw_unfused(b); }
LW_FUNCTION T NAME(subtract)(T a, T b) { return lw_unfused(a) - lw_unfused(b); }
LW_FUNCTION T NAME(multiply)(T a, T b) { return a * b; }
LW_FUNCTION T NAME(divide)(T a, T b) { return LW_DIVIDE(a, b); }
LW_FUNCTION T NAME(positive)(T x) { return x; }
LW_FUNCTION T NAME(negative)(T x) { return -x; }
LW_FUNCTION T NAME(square)(T x) { return x * x; }
LW_FUNCTION T NAME(reciprocal)(T x) { return LW_DIVIDE((T)1, x); }
LW_FUNCTION T NAME(sign)(T x) { return x != x ? x : (T)((x > 0) - (x < 0)); }

typedef union {
    T value;
    U bits;
} NAME(either);

// `result`, unless an operand is NaN. Then it is one NaN, whatever the sign and payload of theirs.
LW_FUNCTION T NAME(unless_nan)(T a, T b, T result) {
    NAME(either) quiet;
    quiet.bits = (U)(sizeof(T) == 4 ? 0x7fc00000 : 0x7ff8000000000000);
    return (a <= b) | (a > b) ? result : quiet.value;
}

// A NaN wins, and -0 counts as below +0, so that the order of the operands never shows.
LW_FUNCTION T NAME(maximum)(T a, T b) {
#ifdef LW_FLOAT_MAXIMUM
    if (sizeof(T) == 4) return LW_FLOAT_MAXIMUM(a, b);
#endif
    NAME(either) first = {a > b ? a : b}, second = {b > a ? b : a};
    first.bits &= second.bits;
    return NAME(unless_nan)(a, b, first.value);
}

LW_FUNCTION T NAME(minimum)(T a, T b) {
#ifdef LW_FLOAT_MINIMUM
    if (sizeof(T) == 4) return LW_FLOAT_MINIMUM(a, b);
#endif
    NAME(either) first = {a < b ? a : b}, second = {b < a ? b : a};
    first.bits |= second.bits;
    return NAME(unless_nan)(a, b, first.value);
}

LW_FUNCTION T NAME(clip)(T x, T low, T high) { return NAME(minimum)(NAME(maximum)(x, low), high); }

LW_FUNCTION uint8_t NAME(signbit)(T x) {
    NAME(either) number = {x};
    return number.bits >> (8 * sizeof(T) - 1);
}

// The float32 towards zero from x, made odd if it is not x. Rounding that again to 16 bits gives
// what rounding x itself would, which the nearest float32 does not.
LW_FUNCTION float NAME(to_odd_float)(T x) {
    LW_FLOAT_BITS nearest = {(float)x};
    T back = nearest.value;
    nearest.bits = (nearest.bits - (lw_abs(back) > lw_abs(x))) | (back != x);
    return nearest.value;
}

LW_FUNCTION T NAME(remainder)(T a, T b) {
    T rest = lw_fmod(a, b);
    if (rest == 0) return lw_copysign((T)0, b);

    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// The quotient that goes with `remainder`, which floor(a / b) need not be: a / b is rounded.
LW_FUNCTION T NAME(floor_divide)(T a, T b) {
    if (b == 0 || lw_isinf(a) || lw_isinf(b)) return a / b;

    T rest = lw_fmod(a, b);
    T nearly = LW_DIVIDE(a - rest, b) - (T)(rest != 0 && (rest < 0) != (b < 0));
    if (nearly == 0) return lw_copysign((T)0, a / b);

    T below = lw_floor(nearly);
    return nearly - below > (T)0.5f ? below + 1 : below;
}

LW_FUNCTION T NAME(abs)(T x) { return lw_abs(x); }
LW_FUNCTION T NAME(floor)(T x) { return lw_floor(x); }
LW_FUNCTION T NAME(ceil)(T x) { return lw_ceil(x); }
LW_FUNCTION T NAME(trunc)(T x) { return lw_trunc(x); }
LW_FUNCTION T NAME(round)(T x) { return lw_round(x); }
LW_FUNCTION T NAME(sqrt)(T x) { return LW_SQRT(x); }

LW_FUNCTION T NAME(copysign)(T a, T b) { return lw_copysign(a, b); }
LW_FUNCTION T NAME(nextafter)(T a, T b) { return lw_nextafter(a, b); }
LW_FUNCTION T NAME(fma)(T a, T b, T c) { return lw_fma(a, b, c); }

// Small powers, without a branch: see builtins.h. No partial product is further from 1 than the
// result, so none leaves the range first.
LW_FUNCTION T NAME(whole_power)(T x, T exponent) {
    int bits = (int)exponent;
    T square = x * x;
    T fourth = square * square;
    return (bits & 1 ? x : (T)1) * (bits & 2 ? square : (T)1) * (bits & 4 ? fourth : (T)1);
}

// Unlike sqrt, pow takes -0 and -infinity as their magnitudes.
LW_FUNCTION T NAME(half_power)(T x, T exponent) {
    T root = lw_abs(NAME(sqrt)(x == -LW_INFINITY ? -x : x));
    return NAME(whole_power)(lw_abs(x), exponent) * root;
}

// A power may be out of range although its reciprocal is not. So for exponents from 1.5 on, x is
// first moved towards 1 by the square of this, which the numerator makes up for exactly.
LW_FUNCTION T NAME(root_of_scale)(T x, T exponent) {
    T step = exponent < (T)1.5f ? (T)1 : sizeof(T) == 4 ? (T)0x1p8f : (T)0x1p18f;
    T inverse = exponent < (T)1.5f ? (T)1 : sizeof(T) == 4 ? (T)0x1p-8f : (T)0x1p-18f;
    return lw_abs(x) > 1 ? inverse : step;
}

LW_FUNCTION T NAME(inverse_whole_power)(T x, T exponent) {
    T root = NAME(root_of_scale)(x, -exponent);
    T scale = root * root;
    return LW_DIVIDE(NAME(whole_power)(scale, -exponent), NAME(whole_power)(x * scale, -exponent));
}

LW_FUNCTION T NAME(inverse_half_power)(T x, T exponent) {
    T root = NAME(root_of_scale)(x, -exponent);
    T scale = root * root;
    return LW_DIVIDE(NAME(whole_power)(scale, -exponent) * root,
                     NAME(half_power)(x * scale, -exponent));
}
