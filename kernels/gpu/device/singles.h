// Loads and stores where a pack is one element, in place of access.h, load.h and store.h, which
// take much longer to compile. Follows operand.h, and takes ZERO_FILLED as access.h does.

LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    EACH (i, COUNT) {
        position at = NAME(position)(t, i);
        if (ZERO_FILLED && !whole && !is_inside(t, at))
            values[i] = NAME(zero)();
        else
            values[i] = *(LW_GLOBAL T *)NAME(address)(t, whole ? at : clamped(t, at, 1));
    }
}

LW_FUNCTION void NAME(store)(const tile *t, const T *values, const bool whole) {
    if (PER_ROW && !speaks_for_rows(t)) return;

    EACH (i, COUNT) {
        position at = NAME(position)(t, i);
        if (whole || is_inside(t, at)) *(LW_GLOBAL T *)NAME(address)(t, at) = values[i];
    }
}
