// Scatters a tile that has no edge in a group of one thread. Follows scatter.h.

// A branch on each item would often be mispredicted. So, where all go to one row, those without a
// place are written to that of the last item that has one, which then overwrites them.
LW_FUNCTION void NAME(scatter_whole)(const tile *t, const T *items, PLACE *places) {
    if (COMBINES || MOVES || SINGLE_ITEMS) {
        NAME(scatter)(t, items, places, true);
        return;
    }

    int last = SLOTS - 1;
    while (last >= 0 && !NAME(is_in_reach)(t, places[last])) last--;
    if (last < 0) return;

    PLACE spare = places[last];
    EACH (i, SLOTS) places[i] = NAME(is_in_reach)(t, places[i]) ? places[i] : spare;
    UNROLLED (i, last + 1) LW_RACING_STORE(NAME(item_at)(t, 0, places[i], true), items[i]);
}
