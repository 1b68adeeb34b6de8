// The built-in functions of one integer type, defined for every input: nothing here overflows a
// signed type, divides by zero or shifts too far.
// Takes T, NAME(function), and U: an unsigned type as wide as T and as int, in which sums wrap.

#define BITS (8 * sizeof(T))
#define IS_SIGNED ((T)-1 < 0)
#define HIGHEST ((T)(~(U)0 >> (8 * sizeof(U) - BITS + IS_SIGNED)))
#define LOWEST ((T) ~(U)HIGHEST)

LW_FUNCTION T NAME(add)(T a, T b) { return (T)((U)a + (U)b); }
LW_FUNCTION T NAME(subtract)(T a, T b) { return (T)((U)a - (U)b); }
LW_FUNCTION T NAME(multiply)(T a, T b) { return (T)((U)a * (U)b); }
LW_FUNCTION T NAME(negative)(T x) { return (T)(0 - (U)x); }
LW_FUNCTION T NAME(positive)(T x) { return x; }
LW_FUNCTION T NAME(square)(T x) { return NAME(multiply)(x, x); }
LW_FUNCTION T NAME(abs)(T x) { return x < 0 ? NAME(negative)(x) : x; }
LW_FUNCTION T NAME(sign)(T x) { return (T)((x > 0) - (x < 0)); }
LW_FUNCTION T NAME(maximum)(T a, T b) { return a > b ? a : b; }
LW_FUNCTION T NAME(minimum)(T a, T b) { return a < b ? a : b; }
LW_FUNCTION T NAME(clip)(T x, T low, T high) { return NAME(minimum)(NAME(maximum)(x, low), high); }

LW_FUNCTION T NAME(floor_divide)(T a, T b) {
    if (b == 0) return 0;
    if (IS_SIGNED && b == (T)-1) return NAME(negative)(a);

    return (T)(a / b - (a % b != 0 && (a < 0) != (b < 0)));
}

LW_FUNCTION T NAME(remainder)(T a, T b) {
    if (b == 0 || (IS_SIGNED && b == (T)-1)) return 0;

    T rest = (T)(a % b);
    return rest != 0 && (rest < 0) != (b < 0) ? (T)(rest + b) : rest;
}

// A negative power is the true one, truncated: 0 unless the base is 1 or -1.
LW_FUNCTION T NAME(pow)(T base, T exponent) {
    if (exponent < 0 && base != 1 && base != (T)-1) return 0;

    U result = 1;
    U factor = (U)base;
    for (U rest = (U)exponent; rest != 0; rest >>= 1) {
        if (rest & 1) result *= factor;
        factor *= factor;
    }
    return (T)result;
}

// For an exponent from 0 to 7, without a loop.
LW_FUNCTION T NAME(whole_power)(T x, T exponent) {
    U square = (U)x * (U)x;
    U fourth = square * square;
    return (T)((exponent & 1 ? (U)x : 1) * (exponent & 2 ? square : 1) *
               (exponent & 4 ? fourth : 1));
}

LW_FUNCTION T NAME(bitwise_and)(T a, T b) { return (T)(a & b); }
LW_FUNCTION T NAME(bitwise_or)(T a, T b) { return (T)(a | b); }
LW_FUNCTION T NAME(bitwise_xor)(T a, T b) { return (T)(a ^ b); }
LW_FUNCTION T NAME(bitwise_invert)(T x) { return (T)~x; }

LW_FUNCTION T NAME(bitwise_left_shift)(T x, T count) {
    return (U)count < BITS ? (T)((U)x << count) : (T)0;
}

LW_FUNCTION T NAME(bitwise_right_shift)(T x, T count) {
    return (U)count < BITS ? (T)(x >> count) : (T)(0 - (x < 0));
}

// HIGHEST may round up as a float, but then no float lies between the two.
#define SATURATE(x) (x != x ? (T)0 : x <= LOWEST ? LOWEST : x >= HIGHEST ? HIGHEST : (T)x)

LW_FUNCTION T NAME(from_float32)(float x) { return SATURATE(x); }
#if USES_FLOAT64
LW_FUNCTION T NAME(from_float64)(double x) { return SATURATE(x); }
#endif

// As in floats.h.
LW_FUNCTION float NAME(to_odd_float)(T x) {
    LW_FLOAT_BITS nearest = {(float)x};
    T back = NAME(from_float32)(nearest.value);
    nearest.bits = (nearest.bits - (x < 0 ? back < x : back > x)) | (back != x);
    return nearest.value;
}

#undef SATURATE
#undef LOWEST
#undef HIGHEST
#undef IS_SIGNED
#undef BITS
