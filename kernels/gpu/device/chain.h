// Joins the tiles of a long row in one launch, in an order that depends on the length alone.
// Follows group.h. A chained pass has one fold.
//
// The tiles of a row are the leaves of a tree with LANES children to a node. Each tile announces
// its total, and the last tile under a node announces that node's. What lies before a tile is then
// its elder siblings, and those of each of its ancestors: no tile waits for another's prefix, and
// the rounding error grows with the logarithm of the length.
//
// The parent's nearest elders are still being folded when a tile needs them. A `window` of them is
// therefore read from their leaves, which saves a trip through memory. So a prefix has these parts,
// from the nearest: the tile's elders; the window's parents; then one for each higher level.
//
// Waiting is safe because groups take their numbers from a counter: a group waits only for lower
// numbers, which have started, and this device keeps started groups running.
//
// A signal is 32 bits of value beside the launch's epoch, written at once, so that it needs no
// fence and no clearing. The counter lies before the signals.

// Neighbours at one level of the tree.
typedef struct {
    uint32_t level, first, count;
} node_run;

LW_FUNCTION node_run nodes_of_part(const tile *t, uint32_t part) {
    const pass_grid *sizes = &t->arguments->grid;
    uint32_t window = MIN(sizes->window, t->chunk / LANES % LANES);

    node_run nodes = {0, 0, 0};
    if (part >= sizes->parts || (part > window && part <= sizes->window)) return nodes;

    if (part > 0 && part <= window) {
        nodes.first = (t->chunk / LANES - part) * LANES;
        nodes.count = LANES;
    } else {
        nodes.level = part == 0 ? 0 : part - sizes->window;
        uint32_t own = t->chunk >> RADIX_BITS * nodes.level;
        nodes.first = own - own % LANES;
        nodes.count = own % LANES - (nodes.level == 1 ? window : 0);
    }
    return nodes;
}

// A tree has room for twice its leaves, of which each level takes half of what is left.
LW_FUNCTION LW_GLOBAL uint64_t *NAME(signal)(const tile *t, uint32_t row, uint32_t level,
                                             uint32_t node) {
    const pass_grid *sizes = &t->arguments->grid;
    uint64_t room = 2 * (uint64_t)sizes->chunks.value;
    uint64_t columns = INNER_AXES ? (uint64_t)sizes->inner_tiles.value * TILE_INNER : 1;
    uint64_t tree = (uint64_t)t->corner.outer * columns + (uint64_t)t->corner.inner + row;
    return t->signals + (1 + tree * room + room - (room >> level) + node) * sizes->signal_spacing;
}

LW_FUNCTION void NAME(announce)(const tile *t, uint32_t row, uint32_t level, T total) {
    LW_GLOBAL uint64_t *signal = NAME(signal)(t, row, level, t->chunk >> RADIX_BITS * level);
    uint64_t epoch = (uint64_t)t->arguments->grid.run.epoch << 32;
    NAME(words) words = NAME(words_of)(total);
    EACH (i, WORDS) lw_signal_store(signal + i, epoch | words.word[i]);
}

LW_FUNCTION T NAME(await)(const tile *t, uint32_t row, uint32_t level, uint32_t node) {
    LW_GLOBAL uint64_t *signal = NAME(signal)(t, row, level, node);
    NAME(words) words;
    bool has_come;
    do {
        has_come = true;
        EACH (i, WORDS) {
            uint64_t seen = lw_signal_load(signal + i);
            has_come &= (uint32_t)(seen >> 32) == t->arguments->grid.run.epoch;
            words.word[i] = (uint32_t)seen;
        }
    } while (!has_come);
    return words.value;
}

// One warp folds one part of one row's prefix, with a lane for each node.
LW_FUNCTION void NAME(fold_part)(const tile *t, uint32_t job) {
    uint32_t part = job / TILE_ROWS;
    uint32_t row = job % TILE_ROWS;
    node_run nodes = nodes_of_part(t, part);

    T total = NAME(identity)();
    if (t->lane < nodes.count) total = NAME(await)(t, row, nodes.level, nodes.first + t->lane);
    total = NAME(lane_total)(t, total, 1, LANES);
    if (t->lane != 0 || part >= t->arguments->grid.parts) return;

    MEMORY.part_totals[job] = total;

    // A parent is announced before the higher levels are waited for, or parents would queue.
    if (part == 0 && nodes.count == LANES - 1)
        NAME(announce)(t, row, 1, COMBINE(total, NAME(warp_total)(t, row, WARPS_ALONG)));
}

// Announces the nodes above the parent of which this tile is the last leaf.
LW_FUNCTION void NAME(announce_ancestors)(const tile *t, uint32_t row) {
    const pass_grid *sizes = &t->arguments->grid;
    T total = NAME(warp_total)(t, row, WARPS_ALONG);

    for (uint32_t part = 0; part + 1 < sizes->parts; part++) {
        total = COMBINE(MEMORY.part_totals[part * TILE_ROWS + row], total);
        if (part <= sizes->window) continue;

        uint32_t level = part - sizes->window;
        if ((t->chunk >> RADIX_BITS * level) % LANES != LANES - 1) return;
        NAME(announce)(t, row, level + 1, total);
    }
}

// After share_totals.
LW_FUNCTION void NAME(announce_tile)(const tile *t) {
    for (uint32_t row = t->thread; row < TILE_ROWS; row += GROUP_SIZE)
        NAME(announce)(t, row, 0, NAME(warp_total)(t, row, WARPS_ALONG));
}

// After announce_tile: puts the earlier tiles of each row in front of its prefix.
LW_FUNCTION void NAME(chain)(const tile *t, T *prefixes) {
    uint32_t parts = t->arguments->grid.parts;

    for (uint32_t first = 0; first < parts * TILE_ROWS; first += WARPS) {
        // A warp that shuffles by itself may leave; one that needs barriers must stay.
        if (SHUFFLES && first + t->warp >= parts * TILE_ROWS) break;
        NAME(fold_part)(t, first + t->warp);
    }
    lw_barrier();

    if ((t->chunk + 1) % (LANES * LANES) == 0) {
        for (uint32_t row = t->thread; row < TILE_ROWS; row += GROUP_SIZE)
            NAME(announce_ancestors)(t, row);
    }

    for (uint32_t part = 0; part < parts; part++) {
        EACH (row, ROWS) {
            T earlier = MEMORY.part_totals[part * TILE_ROWS + tile_row(t, row)];
            prefixes[row] = COMBINE(earlier, prefixes[row]);
        }
    }
}
