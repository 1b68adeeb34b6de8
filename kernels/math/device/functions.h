// What every program and snippet may use: the number types that C lacks, and the math that
// IEEE 754 defines exactly.

// A store to an address that other groups may also store to, where it does not matter who is last.
#ifndef LW_RACING_STORE
#define LW_RACING_STORE(at, value) (*(at) = (value))
#endif

// A product that is rounded before it is added, for a compiler that must be told.
#ifndef lw_unfused
#define lw_unfused(product) (product)
#endif

// A constant to clamp to, for a compiler that does that better if it does not know it.
#ifndef LW_LIMIT
#define LW_LIMIT(constant) (constant)
#endif

// Structs, so that no arithmetic on their bits compiles by mistake.
typedef struct {
    uint16_t bits;
} lw_float16;
typedef struct {
    uint16_t bits;
} lw_bfloat16;

typedef struct {
    float real, imag;
} lw_complex64;
#ifndef LW_NO_FLOAT64
typedef struct {
    double real, imag;
} lw_complex128;
#endif

typedef union {
    float value;
    uint32_t bits;
} LW_FLOAT_BITS;

// The conversions work out every case and then choose, so that loops of them vectorise. Narrowing
// rounds to the nearest, and halves to even.

LW_FUNCTION float lw_float16_to_float(lw_float16 x) {
#ifdef LW_HALF_TO_FLOAT
    return LW_HALF_TO_FLOAT(x.bits);
#else
    int32_t magnitude = x.bits & 0x7fff;
    LW_FLOAT_BITS subnormal = {(float)magnitude * 0x1p-24f}, wide;
    uint32_t exponent_gain = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;

    wide.bits = magnitude < 0x400 ? subnormal.bits : (magnitude << 13) + (exponent_gain << 23);
    wide.bits |= (uint32_t)(x.bits & 0x8000) << 16;
    return wide.value;
#endif
}

LW_FUNCTION lw_float16 lw_float16_from_float(float x) {
    lw_float16 narrow;
#ifdef LW_FLOAT_TO_HALF
    narrow.bits = LW_FLOAT_TO_HALF(x);
#else
    // The floats just above 0.5 are spaced as subnormal float16 are, so the sum rounds for them.
    LW_FLOAT_BITS wide = {x}, shifted = {LW_MATH(fabs, x)(x) + 0.5f};
    int32_t magnitude = wide.bits & 0x7fffffff;
    int32_t normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;

    int32_t bits = magnitude < (127 - 14) << 23 ? (int32_t)shifted.bits - 0x3f000000 : normal;
    bits = bits < 0x7c00 ? bits : 0x7c00;
    bits = magnitude > 0x7f800000 ? 0x7e00 : bits;
    narrow.bits = (uint16_t)(bits | (wide.bits >> 16 & 0x8000));
#endif
    return narrow;
}

LW_FUNCTION float lw_bfloat16_to_float(lw_bfloat16 x) {
    LW_FLOAT_BITS wide;
    wide.bits = (uint32_t)x.bits << 16;
    return wide.value;
}

LW_FUNCTION lw_bfloat16 lw_bfloat16_from_float(float x) {
    lw_bfloat16 narrow;
#ifdef LW_FLOAT_TO_BFLOAT
    narrow.bits = LW_FLOAT_TO_BFLOAT(x);
#else
    LW_FLOAT_BITS wide = {x};
    uint32_t rounded = wide.bits + 0x7fff + (wide.bits >> 16 & 1);
    narrow.bits = (uint16_t)((x != x ? wide.bits | 0x400000 : rounded) >> 16);
#endif
    return narrow;
}

// Each of these takes floats or doubles, all of one type, and gives that type.

#define lw_abs(x) LW_MATH(fabs, x)(x)
#define lw_floor(x) LW_MATH(floor, x)(x)
#define lw_ceil(x) LW_MATH(ceil, x)(x)
#define lw_trunc(x) LW_MATH(trunc, x)(x)
#define lw_round(x) LW_MATH(rint, x)(x)
#define lw_sqrt(x) LW_MATH(sqrt, x)(x)

#define lw_copysign(x, y) LW_MATH(copysign, x)(x, y)
#define lw_fmod(x, y) LW_MATH(fmod, x)(x, y)
#define lw_nextafter(x, y) LW_MATH(nextafter, x)(x, y)
#define lw_fma(x, y, z) LW_MATH(fma, x)(x, y, z)

#define LW_INFINITY (1.0f / 0.0f)
#define LW_NAN (0.0f / 0.0f)

#define lw_isnan(x) ((x) != (x))
#define lw_isinf(x) (lw_abs(x) == LW_INFINITY)
#define lw_isfinite(x) (lw_abs(x) < LW_INFINITY)
