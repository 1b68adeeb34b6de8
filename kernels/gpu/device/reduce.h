// Reduces the rows of the tiles that a group walks. Follows group.h, and also takes COMMUTES.
//
// In general each tile is folded level by level, in order, into the running totals. An operator
// that commutes lets each lane fold its own elements of all tiles first, and cross lanes once.

typedef struct {
    T at[ROWS];
} NAME(partials);

// Folds the along part of each of `count` packs, which leaves PACK_INNER values for each.
LW_FUNCTION void NAME(fold_within_packs)(T *values, const int count) {
    if (PACK_ALONG == 1) return;

    EACH (pack, count) {
        T total = values[pack * PACK];
        EACH (i, PACK - 1) total = COMBINE(total, values[pack * PACK + i + 1]);
        values[pack] = total;
    }
}

// Each row has `length` packs, of `width` values each. Folds every `count` of them into one.
LW_FUNCTION void NAME(fold_across_packs)(T *values, const int width, const int length,
                                         const int count) {
    if (count == 1) return;

    const int run = width * PACKS_INNER;
    EACH (total, PACKS / PACKS_ALONG / PACKS_INNER * (length / count)) {
        T *first = values + total * count * run;
        EACH (pack, count - 1) {
            EACH (i, run) first[i] = COMBINE(first[i], first[(pack + 1) * run + i]);
        }
        EACH (i, run) values[total * run + i] = first[i];
    }
}

LW_FUNCTION void NAME(fold_across_lanes)(const tile *t, T *values, const int count) {
    EACH (i, count) values[i] = NAME(lane_total)(t, values[i], LANES_INNER, LANES_ALONG);
}

LW_FUNCTION void NAME(fold_across_warps)(const tile *t, T *totals) {
    if (WARPS_ALONG == 1) return;

    NAME(share_totals)(t, totals);
    EACH (row, ROWS) totals[row] = NAME(warp_total)(t, tile_row(t, row), WARPS_ALONG);
}

LW_FUNCTION void NAME(start)(NAME(partials) * partials) {
    EACH (i, ROWS) partials->at[i] = NAME(identity)();
}

// Takes in the totals of each block that the rows reach.
LW_FUNCTION void NAME(extend)(const tile *t, NAME(partials) * partials, const T *totals) {
    const int run = PACK_INNER * PACKS_INNER;

    EACH (block, BLOCKS) {
        if (block > 0 && block * (TILE_ALONG / BLOCKS) >= extents_of(t).along) continue;

        EACH (i, ROWS) {
            int own = BLOCKS == 1 ? i : (i / run * BLOCKS + block) * run + i % run;
            partials->at[i] = COMBINE(partials->at[i], totals[own]);
        }
    }
}

// Takes in one tile, and uses `elements` up. With COMMUTES, lanes do not meet here.
LW_FUNCTION void NAME(add)(const tile *t, T *elements, NAME(partials) * partials) {
    NAME(fold_within_packs)(elements, PACKS);
    if (!COMMUTES) NAME(fold_across_lanes)(t, elements, PACKS * PACK_INNER);
    NAME(fold_across_packs)(elements, PACK_INNER, PACKS_ALONG, BLOCK_PACKS);
    if (!COMMUTES) NAME(fold_across_warps)(t, elements);
    NAME(extend)(t, partials, elements);
}

// Gives every lane the totals of its rows.
LW_FUNCTION void NAME(finish)(const tile *t, NAME(partials) * partials, T *totals) {
    if (COMMUTES) NAME(fold_across_lanes)(t, partials->at, ROWS);
    if (COMMUTES) NAME(fold_across_warps)(t, partials->at);

    EACH (row, ROWS) totals[row] = partials->at[row];
}
