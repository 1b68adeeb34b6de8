// The indices of serial_runs.h. Follows index.h.

LW_FUNCTION T NAME(index)(const tile *t, index_t distance) {
    return (T)t->arguments->offsets[OPERAND] + (T)distance;
}

// For a flat pass, in which the ends of a tile bound its indices.
LW_FUNCTION bool NAME(is_positive_throughout)(const tile *t) {
    return NAME(index)(t, NAME(distance_in_pack)(t, 0, 0, true)) > 0 &&
           NAME(index)(t, NAME(distance_in_pack)(t, PACKS - 1, PACK - 1, true)) > 0;
}
