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

#define LW_DEFINE_product(name, T, U, V)                                                           \
    LW_FUNCTION T name(T a, T b) { return lw_unfused(a * b); }

// These two are the device's own operations, wherever those round correctly.
#define LW_DEFINE_ratio(name, T, U, V)                                                             \
    LW_FUNCTION T name(T a, T b) { return LW_DIVIDE(a, b); }

#define LW_DEFINE_root(name, T, U, V)                                                              \
    LW_FUNCTION T name(T x) { return LW_SQRT(x); }

#define LW_DEFINE_magnitude(name, T, U, V)                                                         \
    LW_FUNCTION T name(T x) { return x < 0 ? (T)(0 - (U)x) : x; }

#define LW_DEFINE_clamped(name, T, U, V)                                                           \
    LW_FUNCTION T name(T index, T last) { return index < 0 ? (T)0 : index < last ? index : last; }

// Clamps an index from a pointer that is at `offset` among `count` elements; 0 is not known.
#define LW_DEFINE_within(name, T, U, V)                                                            \
    LW_FUNCTION T name(T index, U offset, uint32_t count) {                                        \
        T at = (T)(offset + (U)index);                                                             \
        return count == 0 ? index : (T)((U)(at < 0 ? 0 : at < count ? at : count - 1) - offset);   \
    }

#define LW_PRAGMA(words) _Pragma(#words)
#ifndef LW_UNROLL_BY
#define LW_UNROLL_BY(count) LW_PRAGMA(unroll count)
#endif

// LW_LITERAL stands before the braces of a compound literal. In C++ that would be a temporary, so
// it is copied to storage that lasts. C++ also needs help to convert a `void *`.
#ifdef __cplusplus
template <class T> using lw_type = T;

template <class T> __device__ T *lw_store_literal(void *storage, T value) {
    return (T *)memcpy(storage, &value, sizeof value);
}

struct lw_any_pointer {
    const void *address;
    template <class T> __device__ operator T *() const { return (T *)address; }
};

#define LW_LITERAL(T) lw_type<T>
#define LW_STORAGE(name, size) alignas(16) unsigned char name[size];
#define LW_STORED(storage, literal) (*lw_store_literal(storage, literal))
#define LW_FROM_VOID(pointer) (lw_any_pointer{pointer})
#else
#ifdef __OPENCL_VERSION__
#define LW_LITERAL(T) (T __private)
#else
#define LW_LITERAL(T) (T)
#endif
#define LW_STORAGE(name, size)
#define LW_STORED(storage, literal) literal
#define LW_FROM_VOID(pointer) pointer
#endif

#endif
