// min, max, ldexp and the bit counts of a user's source, in the form of guards.h, which this
// follows.
#ifndef LW_NUMBER_FUNCTIONS
#define LW_NUMBER_FUNCTIONS

#define LW_DEFINE_smaller(name, T, U, V)                                                           \
    LW_FUNCTION T name(T a, T b) { return b < a ? b : a; }

#define LW_DEFINE_larger(name, T, U, V)                                                            \
    LW_FUNCTION T name(T a, T b) { return b > a ? b : a; }

// A NaN wins, and -0 counts as below +0, so that the order of the operands never shows. Equal
// operands differ at most in their sign bits, which `join` combines.
#define LW_FLOAT_EXTREME(name, T, U, beats, join)                                                  \
    LW_FUNCTION T name(T a, T b) {                                                                 \
        union {                                                                                    \
            T value;                                                                               \
            U bits;                                                                                \
        } first = {a beats b ? a : b}, second = {b beats a ? b : a};                               \
        const U quiet_nan = (U)(sizeof(T) == 4 ? 0x7fc00000 : 0x7ff8000000000000);                 \
        first.bits = (a <= b) | (a > b) ? first.bits join second.bits : quiet_nan;                 \
        return first.value;                                                                        \
    }
#define LW_DEFINE_minimum(name, T, U, V) LW_FLOAT_EXTREME(name, T, U, <, |)
#define LW_DEFINE_maximum(name, T, U, V) LW_FLOAT_EXTREME(name, T, U, >, &)

// The integer of type T that is nearest to one of the other signedness.
#define LW_DEFINE_nearest(name, T, U, V)                                                           \
    LW_FUNCTION T name(V x) {                                                                      \
        return x < 0 ? (T)0 : (U)x > (U)LW_HIGHEST(T, U) ? LW_HIGHEST(T, U) : (T)x;                \
    }

// x 2^n, as a product with up to three normal powers of two. A step down ends a significand's
// length above the subnormals, so if it rounds, the result is zero anyway.
#define LW_DEFINE_ldexp(name, T, U, V)                                                             \
    LW_FUNCTION T name(T x, V exponent) {                                                          \
        const int32_t fraction_bits = sizeof(T) == 4 ? 23 : 52,                                    \
                      most = sizeof(T) == 4 ? 127 : 1023;                                          \
        const int32_t least = 1 - most, down = least + fraction_bits + 1, limit = 3 * most;        \
        int32_t n = exponent > (V)limit                          ? limit                           \
                    : LW_SIGNED(V) && (int64_t)exponent < -limit ? -limit                          \
                                                                 : (int32_t)exponent;              \
        for (int32_t i = 0; i < 3; i++) {                                                          \
            int32_t step = n > most ? most : n >= least ? n : i < 2 ? down : least;                \
            union {                                                                                \
                U bits;                                                                            \
                T value;                                                                           \
            } power = {(U)(step + most) << fraction_bits};                                         \
            x = lw_unfused(x * power.value);                                                       \
            n -= step;                                                                             \
        }                                                                                          \
        return x;                                                                                  \
    }

// In the bit counts, V is unsigned.
#define LW_ONES(V, x)                                                                              \
    (lw_popcount((uint32_t)(V)(x)) + lw_popcount((uint32_t)((uint64_t)(V)(x) >> 32)))

#define LW_DEFINE_count_ones(name, T, U, V)                                                        \
    LW_FUNCTION T name(V x) { return (T)LW_ONES(V, x); }

#define LW_DEFINE_count_trailing_zeros(name, T, U, V)                                              \
    LW_FUNCTION T name(V x) { return (T)LW_ONES(V, ~x & (x - 1)); }

// The highest one is copied into all the bits below it.
#define LW_DEFINE_count_leading_zeros(name, T, U, V)                                               \
    LW_FUNCTION T name(V x) {                                                                      \
        x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16;                          \
        return (T)LW_ONES(V, ~(x | (V)((uint64_t)x >> 32)));                                       \
    }

#endif
