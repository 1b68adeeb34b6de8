// The built-in functions of float16 or bfloat16 that work on the bits. Each of the others is
// generated: it widens its operands, calls the float32 function, and rounds the result.
// Takes T, NAME(function), and WIDEN(x), which gives a float.

LW_FUNCTION T NAME(of_bits)(int bits) {
    T made = {(uint16_t)bits};
    return made;
}

LW_FUNCTION T NAME(negative)(T x) { return NAME(of_bits)(x.bits ^ 0x8000); }
LW_FUNCTION T NAME(abs)(T x) { return NAME(of_bits)(x.bits & 0x7fff); }
LW_FUNCTION uint8_t NAME(signbit)(T x) { return x.bits >> 15; }

LW_FUNCTION T NAME(copysign)(T a, T b) {
    return NAME(of_bits)((a.bits & 0x7fff) | (b.bits & 0x8000));
}

LW_FUNCTION T NAME(nextafter)(T a, T b) {
    float from = WIDEN(a), to = WIDEN(b);
    if (from != from) return a;
    if (to != to || from == to) return b;
    if (from == 0) return NAME(copysign)(NAME(of_bits)(1), b);

    return NAME(of_bits)(a.bits + ((from < to) == (from > 0) ? 1 : -1));
}
