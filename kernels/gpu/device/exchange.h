// Loads the operand of a map that transposes, in place of load.h. Follows operand.h, and also takes
// IN_PLACE: other lanes will store to what this one loads.

// The elements lie side by side along outer, so the group loads them in that order and hands them
// round in local memory. A row there has one more, to keep the lanes off each other's banks.
LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    const uint32_t row = TILE_ALONG + 1;

    EACH (i, SLOTS) {
        uint32_t number = i * GROUP_SIZE + t->thread;
        position at = moved(t->corner, number % TILE_OUTER * TILE_ALONG + number / TILE_OUTER);
        values[i] = *(LW_GLOBAL T *)NAME(address)(t, whole ? at : clamped(t, at, 1));
    }
    EACH (i, SLOTS) {
        uint32_t number = i * GROUP_SIZE + t->thread;
        t->shared->crossed[number % TILE_OUTER * row + number / TILE_OUTER] = values[i];
    }
    if (IN_PLACE)
        lw_memory_barrier();
    else
        lw_barrier();

    EACH (i, SLOTS) {
        position origin = {0, 0, 0}, at = slot_position(t, origin, i);
        values[i] = t->shared->crossed[at.outer * row + at.along];
    }
}
