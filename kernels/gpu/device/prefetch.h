// Looks ahead for a load of a scan. Follows operand.h.

// Asks the cache for the tile of a later group, so that memory stays busy while this one folds.
LW_FUNCTION void NAME(prefetch)(const tile *t) {
    enum { LINE_ELEMENTS = MAX(1, 128 / sizeof(T)) };

    uint32_t later = t->group + t->arguments->grid.ahead;
    if (later >= t->arguments->grid.groups) return;

    uint32_t chunk;
    position corner = corner_of(t, later, &chunk);
    for (uint32_t i = t->thread * LINE_ELEMENTS; i < TILE_ELEMENTS;
         i += GROUP_SIZE * LINE_ELEMENTS) {
        position at = moved(corner, i);
        if (is_inside(t, at)) lw_prefetch(NAME(address)(t, at));
    }
}
