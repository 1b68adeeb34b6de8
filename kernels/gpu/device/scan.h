// Scans the rows of one tile in the registers that hold them. Follows group.h, and chain.h if the
// tiles are CHAINED; also takes COMMUTES, EXCLUSIVE and COUNTS: it sums elements that are 0 or 1.
//
// Each warp scans its own part. Then all that lies before the warp, in this tile and in earlier
// ones, is folded into one prefix for each row, and put in front of every element.

// The running total of `value` over the lanes along a row.
LW_FUNCTION T NAME(lane_scan)(const tile *t, T value) {
    LW_UNROLL for (uint32_t distance = 1; distance < LANES_ALONG; distance *= 2) {
        T earlier = NAME(from_lane)(t, value, t->lane - distance * LANES_INNER);
        if (lane_along(t) >= distance) value = COMBINE(earlier, value);
    }
    return value;
}

// Continues the warp's `total` of a row through one run of PACK_ALONG scanned elements a lane.
LW_FUNCTION void NAME(continue_row)(const tile *t, T *run, T *total) {
#if COUNTS && SHUFFLES
    if (PACK_ALONG == 1 && LANES_ALONG == LANES) {
        uint32_t ones = lw_ballot(*run != 0);
        *run = COMBINE(*total, (T)lw_popcount(ones & ((EXCLUSIVE ? 1U : 2U) << t->lane) - 1));
        *total = COMBINE(*total, (T)lw_popcount(ones));
        return;
    }
#endif

    T before = *total;
    T through = NAME(lane_scan)(t, run[PACK_ALONG - 1]);
    if (LANES_ALONG > 1) {
        T earlier = NAME(from_lane)(t, through, t->lane - LANES_INNER);
        if (lane_along(t) > 0) before = COMBINE(before, earlier);
        through = NAME(from_lane)(t, through, t->lane | (LANES_ALONG - 1) * LANES_INNER);
    }
    *total = COMBINE(*total, through);

    if (EXCLUSIVE) {
        EACH (i, PACK_ALONG - 1) run[PACK_ALONG - 1 - i] = COMBINE(before, run[PACK_ALONG - 2 - i]);
        run[0] = before;
    } else {
        EACH (i, PACK_ALONG) run[i] = COMBINE(before, run[i]);
    }
}

// Scans the warp's elements from its `totals` so far, which then include them.
LW_FUNCTION void NAME(scan_warp)(const tile *t, T *elements, T *totals) {
    EACH (pack, PACKS) {
        T *run = elements + pack * PACK;
        EACH (i, PACK_ALONG - 1) run[i + 1] = COMBINE(run[i], run[i + 1]);
    }

    EACH (pack, PACKS) {
        T *row_totals = totals + row_of(pack * PACK);
        EACH (i, PACK_INNER) NAME(continue_row)(t, elements + pack * PACK + i, row_totals + i);
    }
}

// Adds the lane's elements to its own totals, for an operator that commutes.
LW_FUNCTION void NAME(total_lane)(const T *elements, T *totals) {
    EACH (pack, PACKS) {
        T *row_totals = totals + row_of(pack * PACK);
        EACH (i, PACK_INNER) {
            const T *run = elements + pack * PACK + i;
            T total = run[0];
            EACH (k, PACK_ALONG - 1) total = COMBINE(total, run[k + 1]);
            row_totals[i] = COMBINE(row_totals[i], total);
        }
    }
}

// Later tiles wait for this one's total, so where it can, the scan itself comes after that.
// A tile of rounds does the same, since it may replay its elements.
#define TOTALS_FIRST (COMMUTES && (CHAINED || ROUNDS > 1))

// A count loses no digits to a large prefix, so that need not be added last.
#define STARTS_FROM_PREFIX (TOTALS_FIRST && COUNTS)

typedef struct {
    T totals[ROWS], prefixes[ROWS];
} NAME(progress);

LW_FUNCTION void NAME(start)(NAME(progress) * so_far) {
    EACH (row, ROWS) so_far->totals[row] = NAME(identity)();
}

// Rounds are taken in by rising steps and given out by falling ones, and are scanned in order.
LW_FUNCTION uint32_t NAME(round)(int step) { return TOTALS_FIRST ? ROUNDS - 1 - step : step; }

LW_FUNCTION void NAME(take)(const tile *t, T *elements, NAME(progress) * so_far) {
    if (TOTALS_FIRST)
        NAME(total_lane)(elements, so_far->totals);
    else
        NAME(scan_warp)(t, elements, so_far->totals);
}

// `carries` are what the rows start from. A group that WALKS gets them back with this tile added.
LW_FUNCTION void NAME(meet)(const tile *t, T *carries, NAME(progress) * so_far) {
    T *totals = so_far->totals, *prefixes = so_far->prefixes;
    if (TOTALS_FIRST) {
        EACH (row, ROWS) totals[row] = NAME(lane_total)(t, totals[row], LANES_INNER, LANES_ALONG);
    }

    if (WARPS_ALONG > 1 || CHAINED) NAME(share_totals)(t, totals);
#if CHAINED
    NAME(announce_tile)(t);
#endif
    look_ahead(t);

    EACH (row, ROWS) {
        prefixes[row] = NAME(warp_total)(t, tile_row(t, row), warp_along(t));
        if (WALKS && WARPS_ALONG > 1)
            totals[row] = NAME(warp_total)(t, tile_row(t, row), WARPS_ALONG);
    }
#if CHAINED
    NAME(chain)(t, prefixes);
#endif

    EACH (row, ROWS) {
        prefixes[row] = COMBINE(carries[row], prefixes[row]);
        if (WALKS) carries[row] = COMBINE(carries[row], totals[row]);
    }
    EACH (row, ROWS) totals[row] = STARTS_FROM_PREFIX ? prefixes[row] : NAME(identity)();
}

LW_FUNCTION void NAME(give)(const tile *t, T *elements, NAME(progress) * so_far) {
    if (TOTALS_FIRST) NAME(scan_warp)(t, elements, so_far->totals);
    if (STARTS_FROM_PREFIX) return;

    EACH (pack, PACKS) {
        const T *row_prefixes = so_far->prefixes + row_of(pack * PACK);
        T *run = elements + pack * PACK;
        EACH (i, PACK) run[i] = COMBINE(row_prefixes[i % PACK_INNER], run[i]);
    }
}

// A tile of one round.
LW_FUNCTION void NAME(scan)(const tile *t, T *elements, T *carries) {
    NAME(progress) so_far;
    NAME(start)(&so_far);
    NAME(take)(t, elements, &so_far);
    NAME(meet)(t, carries, &so_far);
    NAME(give)(t, elements, &so_far);
}

#undef STARTS_FROM_PREFIX
#undef TOTALS_FIRST
