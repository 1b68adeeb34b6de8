// The elementary functions, for one width. Each reduces its argument to a short range, evaluates a
// polynomial there, and selects the special cases at the end. They use only operations that
// IEEE 754 defines exactly, so their bits are the same on every backend, and but for their rare
// paths they have no branch or table, so loops of them vectorise.
//
// A program gets only the definitions that it needs, so in the files between this one and end.h
// nothing stands outside a definition, and each comes after all that it calls.
//
// Takes WIDTH, which is 32 or 64. Follows functions.h and rounding.h.

#if WIDTH == 32
#define T float
#define U uint32_t
#define NAME(function) lw_##function##_float32
#define BY_WIDTH(narrow, wide) narrow##f
#define FRACTION_BITS 23
#define BIAS 127
#else
#define T double
#define U uint64_t
#define NAME(function) lw_##function##_float64
#define BY_WIDTH(narrow, wide) wide
#define FRACTION_BITS 52
#define BIAS 1023
#endif

#define PAIR struct NAME(pair)
#define FACTORS struct NAME(factors)
#define ANGLE struct NAME(angle)

#define FMA(a, b, c) lw_fma((T)(a), (T)(b), (T)(c))
#define OUTLINED static __attribute__((noinline))

// Adding this rounds a small number to a whole one, n, and leaves n + 2 BIAS in the sum's low bits.
#define ROUNDER (BY_WIDTH(0x1.8p23, 0x1.8p52) + 2 * BIAS)

// Below this, x^2 is nothing beside 1.
#define SMALL BY_WIDTH(0x1p-12, 0x1p-27)
