// The loads and stores of serial_runs.h. Follows access.h.

// Element `i` of the pack that lies at the distance `start`.
LW_FUNCTION T NAME(element)(const tile *t, index_t start, int i) {
    return *(LW_GLOBAL T *)(NAME(first)(t) + start + (int64_t)i * NAME(stride)(t, AXES - 1));
}

// For an operand whose neighbours lie in neighbouring packs, and whose cache lines would be evicted
// between those.
LW_FUNCTION void NAME(load_across)(const tile *t, T *values) {
    index_t distances[PACKS];
    EACH (pack, PACKS) distances[pack] = NAME(distance_in_pack)(t, pack, 0, true);

    EACH (i, PACK) {
        LW_GLOBAL char *first = NAME(first)(t) + i * NAME(stride)(t, AXES - 1);
        UNROLLED (pack, PACKS) values[pack * PACK + i] = *(LW_GLOBAL T *)(first + distances[pack]);
    }
}

// Asks the cache for the same pack of a later tile.
LW_FUNCTION void NAME(ask_ahead)(const tile *t, index_t start) {
    int64_t tile_step = (int64_t)TILE_ALONG * NAME(stride)(t, LAST_ALONG_AXIS);
    if (NEXT) lw_prefetch(NAME(first)(t) + start + TILES_AHEAD * tile_step);
}

// A result that no cache can hold goes past them, which saves reading each line before it is
// written. That pays only for whole lines, and not for a store IN_PLACE, whose lines have been
// read.
LW_FUNCTION void NAME(put_pack)(const tile *t, int pack, const T *elements) {
    position at = NAME(position)(t, pack * PACK);
    if (!NAME(is_even)(t, at)) {
        NAME(store_elements)(t, at, elements);
        return;
    }

    LW_GLOBAL char *first = NAME(address)(t, at);
#ifdef lw_stream_store
    bool fills_lines = NEXT > 0 && PACK * sizeof(T) % LINE_BYTES == 0;
    if (fills_lines && !IN_PLACE && is_large(t, sizeof(T)) && (uint64_t)first % LINE_BYTES == 0) {
        UNROLLED (i, (int)(PACK * sizeof(T)) / 16)
            lw_stream_store(first + 16 * i, (const char *)elements + 16 * i);
        return;
    }
#endif
    NAME(store_pack)(t, first, elements);
}
