// Loads a lane's packs. Follows access.h.

// Only a flat array has a cut pack, which then also fills the packs beyond it.
LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    const bool has_last = !whole && !WHOLE_PACKS && IS_ONE_ROW && IS_EVEN && !ZERO_FILLED;
    T last[WIDTH];
    if (has_last) NAME(load_elements)(t, last_pack(t), last);

    EACH (pack, COUNT / WIDTH) {
        position at = NAME(position)(t, pack * WIDTH);
        T *elements = values + pack * WIDTH;

        if (!IS_EVEN && whole) {
            EACH (i, WIDTH) elements[i] = *(LW_GLOBAL T *)NAME(address)(t, moved(at, i));
        } else if (!whole && WHOLE_PACKS && IS_EVEN && !ZERO_FILLED) {
            NAME(load_pack)(t, NAME(address)(t, clamped(t, at, WIDTH)), elements);
        } else if (IS_EVEN && (whole || is_inside(t, moved(at, WIDTH - 1)))) {
            NAME(load_pack)(t, NAME(address)(t, at), elements);
        } else if (has_last) {
            EACH (i, WIDTH) elements[i] = last[i];
        } else {
            NAME(load_elements)(t, at, elements);
        }
    }
}
