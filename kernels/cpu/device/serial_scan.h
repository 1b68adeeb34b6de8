// Scans the rows of one tile in a group of one thread. Follows operator.h, and takes EXCLUSIVE and
// IS_WORD: T is a plain number of four bytes.
//
// Each pack is scanned from its own start, so the processor can overlap several. The tile's total
// is kept apart from the carry, which bounds the rounding error.

// No compiler finds the shuffles by itself.
#if HAS_SHUFFLES && IS_WORD && PACK % 4 == 0 && INNER_AXES == 0

typedef T NAME(quad) __attribute__((vector_size(16), aligned(4)));

LW_FUNCTION NAME(quad) NAME(spread)(T element) {
    return (NAME(quad)){element, element, element, element};
}

LW_FUNCTION NAME(quad) NAME(combine)(NAME(quad) a, NAME(quad) b) {
    union {
        NAME(quad) all;
        T at[4];
    } first = {a}, second = {b};
    IN_ONE_VECTOR (i, 4) first.at[i] = COMBINE(first.at[i], second.at[i]);
    return first.all;
}

LW_FUNCTION void NAME(scan_run)(T *run, T carry, T *total) {
    NAME(quad) none = NAME(spread)(NAME(identity)()), before = none;
    NAME(quad) prefix = NAME(spread)(COMBINE(carry, *total));

    UNROLLED (i, PACK / 4) {
        NAME(quad) *at = (NAME(quad) *)run + i, through = *at;
        through = NAME(combine)(__builtin_shufflevector(none, through, 3, 4, 5, 6), through);
        through = NAME(combine)(__builtin_shufflevector(none, through, 2, 3, 4, 5), through);
        if (i > 0) through = NAME(combine)(before, through);

        NAME(quad) shifted = __builtin_shufflevector(before, through, 3, 4, 5, 6);
        *at = NAME(combine)(prefix, EXCLUSIVE ? shifted : through);
        before = __builtin_shufflevector(through, through, 3, 3, 3, 3);
    }
    *total = COMBINE(*total, before[0]);
}

#else

LW_FUNCTION void NAME(scan_run)(T *run, T carry, T *total) {
    T prefix = COMBINE(carry, *total);
    T through = run[0];
    run[0] = EXCLUSIVE ? prefix : COMBINE(prefix, through);

    UNROLLED (i, PACK_ALONG - 1) {
        T before = through;
        through = COMBINE(before, run[i + 1]);
        run[i + 1] = COMBINE(prefix, EXCLUSIVE ? before : through);
    }
    *total = COMBINE(*total, through);
}

#endif

// `carries` are what the rows start from, and get this tile added.
LW_FUNCTION void NAME(scan)(const tile *t, T *elements, T *carries) {
    T totals[ROWS];
    EACH (row, ROWS) totals[row] = NAME(identity)();

    EACH (pack, PACKS) {
        int row = ROWS == 1 ? 0 : row_of(pack * PACK);
        int along = pack / PACKS_INNER % PACKS_ALONG;
        if (BLOCKS > 1 && along > 0 && along % BLOCK_PACKS == 0) {
            EACH (i, PACK_INNER) {
                carries[row + i] = COMBINE(carries[row + i], totals[row + i]);
                totals[row + i] = NAME(identity)();
            }
        }

        EACH (i, PACK_INNER)
            NAME(scan_run)(elements + pack * PACK + i, carries[row + i], totals + row + i);
    }
    EACH (row, ROWS) carries[row] = COMBINE(carries[row], totals[row]);
}
