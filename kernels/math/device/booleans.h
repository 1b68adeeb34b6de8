// The built-in functions of bools, which are stored as bytes.
// Takes T and NAME(function).

LW_FUNCTION T NAME(logical_and)(T a, T b) { return (a != 0) & (b != 0); }
LW_FUNCTION T NAME(logical_or)(T a, T b) { return (a != 0) | (b != 0); }
LW_FUNCTION T NAME(logical_xor)(T a, T b) { return (a != 0) ^ (b != 0); }
LW_FUNCTION T NAME(logical_not)(T x) { return x == 0; }

LW_FUNCTION T NAME(bitwise_and)(T a, T b) { return NAME(logical_and)(a, b); }
LW_FUNCTION T NAME(bitwise_or)(T a, T b) { return NAME(logical_or)(a, b); }
LW_FUNCTION T NAME(bitwise_xor)(T a, T b) { return NAME(logical_xor)(a, b); }
LW_FUNCTION T NAME(bitwise_invert)(T x) { return NAME(logical_not)(x); }

LW_FUNCTION T NAME(add)(T a, T b) { return NAME(logical_or)(a, b); }
LW_FUNCTION T NAME(multiply)(T a, T b) { return NAME(logical_and)(a, b); }
LW_FUNCTION T NAME(maximum)(T a, T b) { return NAME(logical_or)(a, b); }
LW_FUNCTION T NAME(minimum)(T a, T b) { return NAME(logical_and)(a, b); }
LW_FUNCTION T NAME(clip)(T x, T low, T high) { return NAME(minimum)(NAME(maximum)(x, low), high); }
LW_FUNCTION T NAME(abs)(T x) { return x; }
