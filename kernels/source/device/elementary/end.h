// Takes back what begin.h takes and defines.

#undef SMALL
#undef ROUNDER
#undef OUTLINED
#undef FMA
#undef ANGLE
#undef FACTORS
#undef PAIR
#undef BIAS
#undef FRACTION_BITS
#undef BY_WIDTH
#undef NAME
#undef U
#undef T
#undef WIDTH
