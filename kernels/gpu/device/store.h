// Stores a lane's packs. Follows access.h.

// A flat array's one cut pack is put aside, and stored after the unrolled loop.
LW_FUNCTION void NAME(store)(const tile *t, const T *values, const bool whole) {
    if (PER_ROW && !speaks_for_rows(t)) return;

    const bool is_flat = IS_ONE_ROW && !WHOLE_PACKS && WIDTH > 1;
    bool has_last = false;
    T last[WIDTH];

    EACH (pack, COUNT / WIDTH) {
        position at = NAME(position)(t, pack * WIDTH);
        const T *elements = values + pack * WIDTH;

        if (!IS_EVEN) {
            NAME(store_elements)(t, at, elements);
        } else if (whole || is_inside(t, moved(at, WIDTH - 1))) {
            NAME(store_pack)(t, NAME(address)(t, at), elements);
        } else if (is_flat && is_inside(t, at)) {
            has_last = true;
            EACH (i, WIDTH) last[i] = elements[i];
        } else if (!is_flat && !WHOLE_PACKS) {
            NAME(store_elements)(t, at, elements);
        }
    }
    if (has_last) NAME(store_elements)(t, last_pack(t), last);
}
