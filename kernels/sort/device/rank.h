// Finds where each key of a tile goes when the tile is put in order of one digit, stably.
//
// A warp holds a run of the tile's keys, of which its lanes take LANES neighbours at each step. It
// has a counter of its own for each digit. The counts of all warps are turned into the places where
// each warp's keys of each digit start, and the warps then hand those places out, step by step:
//
//     clear_counters, barrier, count_digit..., total_digits, find_starts, take_place...
//
// Every thread of the group must make the same calls.

enum { BANDS = 16, BAND = DIGITS / BANDS };

typedef struct {
    uint32_t counters[WARPS][DIGITS];
    uint16_t totals[DIGITS]; // The tile's keys with each digit,
    uint16_t starts[DIGITS]; // and those with a lesser one.
    uint32_t band_totals[BANDS];
#if !SHUFFLES
    uint8_t shown[GROUP_SIZE];
#endif
} ranking;

// peers_of gives the lanes of this warp that have this lane's digit. EACH_STEP is for the loop
// around take_place, which some compilers take minutes to unroll if it has the group's barriers.
#if SHUFFLES
#define EACH_STEP(i, steps)                                                                        \
    EACH (i, KEYS)                                                                                 \
        if (i < (steps))
#define warp_barrier() lw_warp_barrier()
#define peers_of(ranks, digit) lw_match_byte(digit)
#else
#define EACH_STEP(i, steps) for (uint32_t i = 0; i < (steps); i++)
#define warp_barrier() group_barrier()

LW_FUNCTION uint32_t peers_of(LW_LOCAL ranking *ranks, uint32_t digit) {
    ranks->shown[THREAD] = (uint8_t)digit;
    group_barrier();

    uint32_t peers = 0;
    EACH (lane, LANES) peers |= (uint32_t)(ranks->shown[WARP * LANES + lane] == digit) << lane;
    return peers;
}
#endif

LW_FUNCTION void clear_counters(LW_LOCAL ranking *ranks) {
    SHARE_OUT (digit, DIGITS) {
        EACH (warp, WARPS) ranks->counters[warp][digit] = 0;
    }
}

LW_FUNCTION void count_digit(LW_LOCAL ranking *ranks, uint32_t digit) {
    count_one(&ranks->counters[WARP][digit]);
}

// A thread may then read the totals of the digits that it is dealt.
LW_FUNCTION void total_digits(LW_LOCAL ranking *ranks) {
    group_barrier();
    SHARE_OUT (digit, DIGITS) {
        uint32_t total = 0;
        EACH (warp, WARPS) total += ranks->counters[warp][digit];
        ranks->totals[digit] = (uint16_t)total;
    }
}

LW_FUNCTION void find_starts(LW_LOCAL ranking *ranks) {
    group_barrier();
    SHARE_OUT (band, BANDS) {
        uint32_t start = 0;
        EACH (i, BAND) {
            ranks->starts[band * BAND + i] = (uint16_t)start;
            start += ranks->totals[band * BAND + i];
        }
        ranks->band_totals[band] = start;
    }

    group_barrier();
    SHARE_OUT (digit, DIGITS) {
        uint32_t start = ranks->starts[digit];
        EACH (band, BANDS - 1) start += band < digit / BAND ? ranks->band_totals[band] : 0;
        ranks->starts[digit] = (uint16_t)start;

        EACH (warp, WARPS) {
            uint32_t count = ranks->counters[warp][digit];
            ranks->counters[warp][digit] = start;
            start += count;
        }
    }
    group_barrier();
}

// Lanes with one digit take neighbouring places, and the last of them moves the counter on.
LW_FUNCTION uint32_t take_place(LW_LOCAL ranking *ranks, uint32_t digit) {
    LW_LOCAL uint32_t *counter = &ranks->counters[WARP][digit];
    if (GROUP_SIZE == 1) return (*counter)++;

    uint32_t peers = peers_of(ranks, digit);
    uint32_t place = *counter + lw_popcount(peers & ((1U << LANE) - 1));
    warp_barrier();
    if ((peers & ~1U << LANE) == 0) *counter = place + 1;
    warp_barrier();
    return place;
}
