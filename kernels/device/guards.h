// What a user's source calls in the place of operations that C leaves undefined for some operands.
// Each LW_DEFINE_ macro defines one function. T is the type of its result, U is the unsigned type
// of that size, and V is the type of its other operand. Follows rounding.h.
#ifndef LW_GUARDS
#define LW_GUARDS

#define LW_SIGNED(T) ((T)-1 < 0)
#define LW_HIGHEST(T, U) ((T)((U)-1 >> (int)LW_SIGNED(T)))
#define LW_LOWEST(T, U) ((T)~LW_HIGHEST(T, U))

#define LW_DEFINE_quotient(name, T, U, V)                                                          \
    LW_FUNCTION T name(T a, T b) {                                                                 \
        return b == 0 ? (T)0 : LW_SIGNED(T) && b == (T)-1 ? (T)(0 - (U)a) : a / b;                 \
    }

#define LW_DEFINE_rest(name, T, U, V)                                                              \
    LW_FUNCTION T name(T a, T b) { return b == 0 || (LW_SIGNED(T) && b == (T)-1) ? (T)0 : a % b; }

// V is unsigned, so a negative count is a large one.
#define LW_DEFINE_left_shift(name, T, U, V)                                                        \
    LW_FUNCTION T name(T x, V count) {                                                             \
        return count < 8 * (V)sizeof(T) ? (T)((U)x << count) : (T)0;                               \
    }

#define LW_DEFINE_right_shift(name, T, U, V)                                                       \
    LW_FUNCTION T name(T x, V count) {                                                             \
        return count < 8 * (V)sizeof(T) ? x >> count : (T)(0 - (x < 0));                           \
    }

// The float is limited first, which vectorises best. A wide integer's highest value rounds up as a
// float, so it is chosen afterwards.
#define LW_DEFINE_saturated(name, T, U, V)                                                         \
    LW_FUNCTION T name(V x) {                                                                      \
        const V lowest = (V)LW_LOWEST(T, U), highest = (V)LW_HIGHEST(T, U);                        \
        V number = LW_SIGNED(T) && x != x ? (V)0 : x;                                              \
        number = number > lowest ? number : lowest;                                                \
        if (sizeof(T) < sizeof(V)) return (T)(number < highest ? number : highest);                \
        return number < highest ? (T)number : LW_HIGHEST(T, U);                                    \
    }

// These two are the device's own operations, wherever those round correctly.
#define LW_DEFINE_ratio(name, T, U, V)                                                             \
    LW_FUNCTION T name(T a, T b) { return LW_DIVIDE(a, b); }

#define LW_DEFINE_root(name, T, U, V)                                                              \
    LW_FUNCTION T name(T x) { return LW_SQRT(x); }

#define LW_DEFINE_magnitude(name, T, U, V)                                                         \
    LW_FUNCTION T name(T x) { return x < 0 ? (T)(0 - (U)x) : x; }

#define LW_DEFINE_clamped(name, T, U, V)                                                           \
    LW_FUNCTION T name(T index, T last) { return index < 0 ? (T)0 : index < last ? index : last; }

// An extent of 0 is not known.
#define LW_DEFINE_within(name, T, U, V)                                                            \
    LW_FUNCTION T name(T index, T extent) {                                                        \
        return extent == 0 ? index : index < 0 ? (T)0 : index < extent ? index : extent - 1;       \
    }

// What stands before the braces of a compound literal.
#ifdef __cplusplus
template <class T> using lw_type = T;
#define LW_LITERAL(T) lw_type<T>
#else
#define LW_LITERAL(T) (T)
#endif

#endif
