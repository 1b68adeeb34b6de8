// Scans the rows of one tile in the registers that hold them. Follows group.h, and chain.h if the
// tiles are CHAINED; also takes COMMUTES and EXCLUSIVE.
//
// Each warp scans its own part. Then all that lies before the warp, in this tile and in earlier
// ones, is folded into one prefix for each row, and put in front of every item.

// The running total of `value` over the lanes along a row.
LW_FUNCTION T NAME(lane_scan)(const tile *t, T value) {
    LW_UNROLL for (uint32_t distance = 1; distance < LANES_ALONG; distance *= 2) {
        T earlier = NAME(from_lane)(t, value, t->lane - distance * LANES_INNER);
        if (lane_along(t) >= distance) value = COMBINE(earlier, value);
    }
    return value;
}

// Continues the warp's `total` of a row through one run of PACK_ALONG scanned items in each lane.
LW_FUNCTION void NAME(continue_row)(const tile *t, T *run, T *total) {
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

LW_FUNCTION void NAME(scan_warp)(const tile *t, T *items, T *totals) {
    EACH (pack, PACKS) {
        T *run = items + pack * PACK;
        EACH (i, PACK_ALONG - 1) run[i + 1] = COMBINE(run[i], run[i + 1]);
    }

    EACH (row, ROWS) totals[row] = NAME(identity)();
    EACH (pack, PACKS) {
        T *row_totals = totals + row_of(pack * PACK);
        EACH (i, PACK_INNER) NAME(continue_row)(t, items + pack * PACK + i, row_totals + i);
    }
}

// The warp's totals by the shortest way, for an operator that commutes.
LW_FUNCTION void NAME(total_warp)(const tile *t, const T *items, T *totals) {
    EACH (row, ROWS) totals[row] = NAME(identity)();
    EACH (pack, PACKS) {
        T *row_totals = totals + row_of(pack * PACK);
        EACH (i, PACK_INNER) {
            const T *run = items + pack * PACK + i;
            T total = run[0];
            EACH (k, PACK_ALONG - 1) total = COMBINE(total, run[k + 1]);
            row_totals[i] = COMBINE(row_totals[i], total);
        }
    }
    EACH (row, ROWS) totals[row] = NAME(lane_total)(t, totals[row], LANES_INNER, LANES_ALONG);
}

// `carries` are what the rows start from. A group that WALKS gets them back with this tile added.
LW_FUNCTION void NAME(scan)(const tile *t, T *items, T *carries) {
    // Later tiles wait for this one's total, so where it can, the scan itself comes after that.
    const bool totals_first = CHAINED && COMMUTES;
    T totals[ROWS];
    if (totals_first)
        NAME(total_warp)(t, items, totals);
    else
        NAME(scan_warp)(t, items, totals);

    if (WARPS_ALONG > 1 || CHAINED) NAME(share_totals)(t, totals);
#if CHAINED
    NAME(announce_tile)(t);
#endif
    look_ahead(t);
    if (totals_first) NAME(scan_warp)(t, items, totals);

    T prefixes[ROWS];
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
    EACH (pack, PACKS) {
        const T *row_prefixes = prefixes + row_of(pack * PACK);
        T *run = items + pack * PACK;
        EACH (i, PACK) run[i] = COMBINE(row_prefixes[i % PACK_INNER], run[i]);
    }
}
