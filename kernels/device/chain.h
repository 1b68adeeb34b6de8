// Joins the tiles of a long row in one launch, in an order that depends on the length alone.
// Follows group.h.
//
// The tiles of a row are the leaves of a tree with LANES children to a node. Each tile announces
// its total, and the last tile under a node announces that node's. What lies before a tile is then
// its elder siblings, and those of each of its ancestors: no tile waits for another's prefix, and
// the rounding error grows with the logarithm of the length.
//
// Waiting is safe because groups take their numbers from a counter: a group waits only for lower
// numbers, which have started, and this device keeps started groups running.
//
// A signal is 32 bits of value beside the launch's epoch, written at once, so that it needs no
// fence and no clearing. Signal 0 is the counter.

// A tree has room for twice its leaves, of which each level takes half of what is left.
LW_FUNCTION LW_GLOBAL uint64_t *NAME(signal)(const tile *t, uint32_t row, uint32_t level,
                                             uint32_t node) {
    const pass_grid *sizes = &t->arguments->grid;
    uint64_t room = 2 * (uint64_t)sizes->chunks.value;
    uint64_t tree = (uint64_t)t->corner.outer * (uint64_t)sizes->inner_tiles.value * TILE_INNER +
                    (uint64_t)t->corner.inner + row;
    return t->signals + 1 + (tree * room + room - (room >> level) + node) * WORDS;
}

LW_FUNCTION void NAME(announce)(const tile *t, uint32_t row, uint32_t level, T total) {
    LW_GLOBAL uint64_t *signal = NAME(signal)(t, row, level, t->chunk >> RADIX_BITS * level);
    NAME(words) words = NAME(words_of)(total);
    EACH (i, WORDS)
        lw_signal_store(signal + i, (uint64_t)t->arguments->grid.epoch << 32 | words.word[i]);
}

LW_FUNCTION T NAME(await)(const tile *t, uint32_t row, uint32_t level, uint32_t node) {
    LW_GLOBAL uint64_t *signal = NAME(signal)(t, row, level, node);
    NAME(words) words;
    bool has_come;
    do {
        has_come = true;
        EACH (i, WORDS) {
            uint64_t seen = lw_signal_load(signal + i);
            has_come &= (uint32_t)(seen >> 32) == t->arguments->grid.epoch;
            words.word[i] = (uint32_t)seen;
        }
    } while (!has_come);
    return words.value;
}

// One warp folds the elder siblings at one level of one row's tree, a lane for each.
LW_FUNCTION void NAME(fold_elders)(const tile *t, uint32_t job) {
    uint32_t level = job / TILE_ROWS;
    uint32_t row = job % TILE_ROWS;
    bool is_needed = level < t->arguments->grid.levels;
    uint32_t node = is_needed ? t->chunk >> RADIX_BITS * level : 0;
    uint32_t elders = node % LANES;

    T total = NAME(identity)();
    if (t->lane < elders) total = NAME(await)(t, row, level, node - elders + t->lane);
    total = NAME(lane_total)(t, total, 1, LANES);
    if (t->lane != 0 || !is_needed) return;

    MEMORY.level_totals[job] = total;

    // A parent is announced before the higher levels are waited for, or parents would queue.
    if (level == 0 && elders == LANES - 1)
        NAME(announce)(t, row, 1, COMBINE(total, NAME(warp_total)(t, row, WARPS_ALONG)));
}

// Announces the nodes above the parent of which this tile is the last leaf.
LW_FUNCTION void NAME(announce_ancestors)(const tile *t, uint32_t row) {
    T total = COMBINE(MEMORY.level_totals[row], NAME(warp_total)(t, row, WARPS_ALONG));
    for (uint32_t level = 1; level + 1 < t->arguments->grid.levels; level++) {
        if ((t->chunk >> RADIX_BITS * level) % LANES != LANES - 1) return;

        total = COMBINE(MEMORY.level_totals[level * TILE_ROWS + row], total);
        NAME(announce)(t, row, level + 1, total);
    }
}

// After share_totals: puts the earlier tiles of each row in front of its prefix.
LW_FUNCTION void NAME(chain)(const tile *t, T *prefixes) {
    uint32_t levels = t->arguments->grid.levels;

    for (uint32_t row = t->item; row < TILE_ROWS; row += GROUP_SIZE)
        NAME(announce)(t, row, 0, NAME(warp_total)(t, row, WARPS_ALONG));

    for (uint32_t first = 0; first < levels * TILE_ROWS; first += WARPS) {
        // A warp that shuffles by itself may leave; one that needs barriers must stay.
        if (SHUFFLES && first + t->warp >= levels * TILE_ROWS) break;
        NAME(fold_elders)(t, first + t->warp);
    }
    lw_barrier();

    if (t->chunk % LANES == LANES - 1) {
        for (uint32_t row = t->item; row < TILE_ROWS; row += GROUP_SIZE)
            NAME(announce_ancestors)(t, row);
    }

    for (uint32_t level = 0; level < levels; level++) {
        EACH (row, ROWS) {
            T earlier = MEMORY.level_totals[level * TILE_ROWS + tile_row(t, row)];
            prefixes[row] = COMBINE(earlier, prefixes[row]);
        }
    }
}
