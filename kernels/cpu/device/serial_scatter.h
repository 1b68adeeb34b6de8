// Scatters a tile that has no edge in a group of one thread. Follows scatter.h.

// A branch on each element would often be mispredicted. So, where all go to one row, those without
// a place are written to that of the last element that has one, which then overwrites them.
LW_FUNCTION void NAME(scatter_whole)(const tile *t, const T *elements, PLACE *places) {
    if (COMBINES || MOVES || SINGLE_ELEMENTS) {
        NAME(scatter)(t, elements, places, true);
        return;
    }

    int last = SLOTS - 1;
    while (last >= 0 && !NAME(is_in_reach)(t, places[last])) last--;
    if (last < 0) return;

    PLACE spare = places[last];
    EACH (i, SLOTS) places[i] = NAME(is_in_reach)(t, places[i]) ? places[i] : spare;
    UNROLLED (i, last + 1) LW_RACING_STORE(NAME(element_at)(t, 0, places[i], true), elements[i]);
}
