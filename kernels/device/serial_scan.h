// Scans the rows of one tile in a group of one item. Follows operator.h, and takes EXCLUSIVE and IS_EXACT: T is an integer.
//
// Each pack is scanned from its own start, so the processor can overlap several. The tile's total
// is kept apart from the carry, which bounds the rounding error.

LW_FUNCTION void NAME(scan_run)(T *run, T carry, T *total) {
    T prefix = COMBINE(carry, *total);
    T through = run[0];
    run[0] = EXCLUSIVE ? prefix : COMBINE(prefix, through);

    UNROLLED(i, PACK_ALONG - 1) {
        T before = through;
        through = COMBINE(before, run[i + 1]);
        run[i + 1] = COMBINE(prefix, EXCLUSIVE ? before : through);
    }
    *total = COMBINE(*total, through);
}

// Integers have no rounding error, and their operators no latency to hide.
LW_FUNCTION void NAME(scan_in_order)(T *items, T *carry) {
    T through = *carry;
    UNROLLED(i, SLOTS) {
        T before = through;
        through = COMBINE(before, items[i]);
        items[i] = EXCLUSIVE ? before : through;
    }
    *carry = through;
}

// `carries` are what the rows start from, and get this tile added.
LW_FUNCTION void NAME(scan)(const tile *t, T *items, T *carries) {
    if (IS_EXACT && ROWS == 1) {
        NAME(scan_in_order)(items, carries);
        return;
    }

    T totals[ROWS];
    EACH (row, ROWS) totals[row] = NAME(identity)();

    EACH (pack, PACKS) {
        int row = row_of(pack * PACK);
        EACH (i, PACK_INNER)
            NAME(scan_run)(items + pack * PACK + i, carries[row + i], totals + row + i);
    }
    EACH (row, ROWS) carries[row] = COMBINE(carries[row], totals[row]);
}
