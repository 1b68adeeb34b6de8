// Correctly rounded float32 division and square root, for a device whose own are a few ulp off, as
// OpenCL allows. There 6 / 3 may be less than 2.
//
// The device's result for the significands is only an estimate. An exact integer remainder moves it
// to the true first 25 bits, and tells whether any more follow, which is all that rounding needs.
// The remainder is small, so it may be computed with products that wrap.
#ifndef LW_DIVIDE
#ifdef LW_INEXACT_DIVISION

// A magnitude of significand * 2^exponent.
typedef struct {
    uint32_t significand;
    int32_t exponent;
} lw_unpacked;

LW_FUNCTION bool lw_is_ordinary(LW_FLOAT_BITS x) { return (x.bits & 0x7fffffff) - 1 < 0x7f7fffff; }

// The significand has 24 bits, also for a subnormal.
LW_FUNCTION lw_unpacked lw_unpack(LW_FLOAT_BITS x) {
    int32_t field = x.bits >> 23 & 0xff;
    lw_unpacked out = {(x.bits & 0x7fffff) | (field ? 0x800000 : 0), (field ? field : 1) - 150};
    for (; out.significand < 0x800000; out.exponent--) out.significand <<= 1;
    return out;
}

// The bits of the float nearest to `leading` * 2^exponent, where `leading` has 25 bits.
LW_FUNCTION uint32_t lw_pack(uint32_t leading, int32_t exponent, bool has_more) {
    int32_t field = exponent + 151;
    if (field > 254) return 0x7f800000;
    if (field < -24) return 0;

    int32_t lost = field < 1 ? 1 - field : 0;
    has_more |= (leading & ((1U << lost) - 1)) != 0;
    leading >>= lost;

    uint32_t bits = ((uint32_t)(field + lost - 1) << 23) + (leading >> 1);
    return bits + (leading & (bits | has_more) & 1);
}

LW_FUNCTION float lw_rounded_quotient(float a, float b) {
    LW_FLOAT_BITS dividend = {a}, divisor = {b}, out;
    if (!lw_is_ordinary(dividend) || !lw_is_ordinary(divisor)) return a / b;

    lw_unpacked x = lw_unpack(dividend), y = lw_unpack(divisor);
    int32_t shift = x.significand < y.significand ? 25 : 24, step = (int32_t)y.significand;
    uint32_t leading = (uint32_t)((float)x.significand / (float)step * (float)(1 << shift));

    int32_t rest = (int32_t)((x.significand << shift) - leading * y.significand);
    for (; rest < 0; leading--) rest += step;
    for (; rest >= step; leading++) rest -= step;

    out.bits = lw_pack(leading, x.exponent - y.exponent - shift, rest != 0);
    out.bits |= (dividend.bits ^ divisor.bits) & 0x80000000;
    return out.value;
}

LW_FUNCTION float lw_rounded_root(float a) {
    LW_FLOAT_BITS square = {a}, out;
    if (!lw_is_ordinary(square) || square.bits >> 31) return lw_sqrt(a);

    lw_unpacked x = lw_unpack(square);
    int32_t shift = x.exponent & 1 ? 25 : 26;
    uint32_t leading = (uint32_t)lw_sqrt((float)x.significand * (float)(1 << shift));

    int32_t rest = (int32_t)((x.significand << shift) - leading * leading);
    for (; rest < 0; leading--) rest += (int32_t)(2 * leading - 1);
    for (; rest > (int32_t)(2 * leading); leading++) rest -= (int32_t)(2 * leading + 1);

    out.bits = lw_pack(leading, (x.exponent - shift) / 2, rest != 0);
    return out.value;
}

#define LW_DIVIDE(a, b) (sizeof(b) == 4 ? lw_rounded_quotient(a, b) : (a) / (b))
#define LW_SQRT(x) (sizeof(x) == 4 ? lw_rounded_root(x) : lw_sqrt(x))
#else
#define LW_DIVIDE(a, b) ((a) / (b))
#define LW_SQRT(x) lw_sqrt(x)
#endif
#endif
