// The built-in functions that read the same for every number type that C has. Included once for
// each such type that a pass computes in, before the file for its kind. Takes T and NAME(function).

LW_FUNCTION uint8_t NAME(equal)(T a, T b) { return a == b; }
LW_FUNCTION uint8_t NAME(not_equal)(T a, T b) { return a != b; }
LW_FUNCTION uint8_t NAME(differs)(T a, T b) { return (a != b) & ((a == a) | (b == b)); }
LW_FUNCTION uint8_t NAME(less)(T a, T b) { return a < b; }
LW_FUNCTION uint8_t NAME(less_equal)(T a, T b) { return a <= b; }
LW_FUNCTION uint8_t NAME(greater)(T a, T b) { return a > b; }
LW_FUNCTION uint8_t NAME(greater_equal)(T a, T b) { return a >= b; }

LW_FUNCTION uint8_t NAME(isnan)(T x) { return x != x; }
LW_FUNCTION uint8_t NAME(isfinite)(T x) { return x - x == 0; }
LW_FUNCTION uint8_t NAME(isinf)(T x) { return x == x && x - x != 0; }

LW_FUNCTION T NAME(conj)(T x) { return x; }
