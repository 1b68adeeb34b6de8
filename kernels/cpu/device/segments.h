// The order in which a CPU folds a row. It follows from the lengths of a segment and a lap alone.
//
// A reduce whose operator commutes goes through a segment in laps, and has a total for each
// position of a lap. It then combines the two halves of those until one is left. What the last lap
// left over joins in on the way, in blocks of the halves' length. Any other fold takes each piece
// of a segment in turn, and then the totals of the pieces. The totals of the segments are added up
// as a counter counts: each level holds the total of up to 2^LEVEL_BITS of the level below. So no
// total grows by a long run of small steps.
//
// A fold's home starts with its edge: what a scan starts from, or the result of a reduce.

enum { EDGE = 0, NO_SLOTS = -1, LEVEL_SIZE = 1 << LEVEL_BITS };

LW_FUNCTION int64_t segment_length(const nest *n) { return (int64_t)1 << n->sizes->segment_bits; }

// The number of the segment that starts at `position`.
LW_FUNCTION int64_t segment_at(const nest *n, int64_t position) {
    return (position - n->origin) >> n->sizes->segment_bits;
}

LW_FUNCTION int64_t pieces_in(int64_t length) {
    return (int64_t)(((uint64_t)length + PIECE_LENGTH - 1) / PIECE_LENGTH);
}

// A segment that lies `ahead` positions into its span has a list of what comes before each piece.
// One more position follows, for its total.
LW_FUNCTION int64_t prefixes_of(const nest *n, int64_t ahead) {
    int64_t segments = ahead >> n->sizes->segment_bits;
    return n->sizes->prefixes_at + segments * (pieces_in(segment_length(n)) + 1) * rows_of(n);
}

// The levels

LW_FUNCTION int64_t level_at(const nest *n, int64_t rank) {
    return n->sizes->levels_at + rank * rows_of(n);
}

// The lists of a reduce of one segment all start at its edge.
LW_FUNCTION void move_total(const nest *n, fold f, int64_t to, int64_t from) {
    if (to != from) copy_each(n, f, to, from, rows_of(n));
}

LW_FUNCTION void add_total(const nest *n, fold f, int64_t segment, int64_t total) {
    for (int64_t rank = 0;; rank++, segment >>= LEVEL_BITS) {
        int64_t digit = segment & (LEVEL_SIZE - 1);
        if (digit == 0)
            move_total(n, f, level_at(n, rank), total);
        else
            combine_each(n, f, level_at(n, rank), total, rows_of(n));
        if (digit != LEVEL_SIZE - 1) return;

        total = level_at(n, rank);
    }
}

// Puts the total of the slots `first`, unless that is NO_SLOTS, and of the first `segments` into
// the slots `into`.
LW_FUNCTION void sum_levels(const nest *n, fold f, int64_t first, int64_t segments, int64_t into) {
    for (int64_t rank = n->sizes->levels - 1; rank >= 0; rank--) {
        if ((segments >> (LEVEL_BITS * rank) & (LEVEL_SIZE - 1)) == 0) continue;

        if (first != NO_SLOTS) combine_into(n, f, into, first, level_at(n, rank), rows_of(n));
        first = first == NO_SLOTS ? level_at(n, rank) : into;
    }
    move_total(n, f, into, first);
}

// One segment

LW_FUNCTION void fold_laps(const nest *n, fold f, int64_t elements, int64_t length) {
    const int64_t lap = lap_for(n, length);
    combine_laps(n, f, elements, lap * rows_of(n), (length & -lap) * rows_of(n));
}

// The totals of the laps have taken the place of the first.
LW_FUNCTION void fold_by_halves(const nest *n, fold f, int64_t elements, int64_t length) {
    const int64_t rows = rows_of(n), lap = lap_for(n, length);
    int64_t rest = elements + (length & -lap) * rows;

    for (int64_t count = lap >> 1; count > 0; count >>= 1) {
        combine_each(n, f, elements, elements + count * rows, count * rows);
        if (!(length & count)) continue;

        combine_each(n, f, elements, rest, count * rows);
        rest += count * rows;
    }
}

// Also lists the running totals of the pieces, after `prefixes`. Gives the slot of the last.
LW_FUNCTION int64_t scan_pieces(const nest *n, fold f, int64_t elements, int64_t length,
                                int64_t prefixes) {
    const int64_t rows = rows_of(n), pieces = pieces_in(length);
    const int64_t done = scan_pieces_in_vectors(n, f, elements, length, prefixes + rows);
    const int64_t last_known = MAX(1, done / PIECE_LENGTH);
    int64_t total = prefixes + done / PIECE_LENGTH;
    elements += done;
    length -= done;

    scan_in_turn(n, f, elements, PIECE_LENGTH, (int64_t)((uint64_t)length / PIECE_LENGTH));
    for (; length >= PIECE_LENGTH; length -= PIECE_LENGTH, elements += PIECE_LENGTH * rows)
        copy_each(n, f, total += rows, elements + (PIECE_LENGTH - 1) * rows, rows);

    if (length > 0) {
        scan_in_turn(n, f, elements, length, 1);
        copy_each(n, f, total += rows, elements + (length - 1) * rows, rows);
    }
    scan_in_turn(n, f, prefixes + last_known * rows, pieces - last_known + 1, 1);
    return total;
}

// Takes in the segment from `position` on, which lies `ahead` positions into its span.
LW_FUNCTION void take_segment(const nest *n, fold f, int64_t position, int64_t ahead,
                              int64_t length) {
    int64_t elements = n->sizes->elements_at + (f.is_scan ? ahead * rows_of(n) : 0);
    int64_t total = elements;

    if (f.commutes && !f.is_scan) {
        fold_laps(n, f, elements, length);
        fold_by_halves(n, f, elements, length);
    } else {
        total = scan_pieces(n, f, elements, length, prefixes_of(n, f.is_scan ? ahead : 0));
    }
    if (!f.is_scan) add_total(n, f, segment_at(n, position), total);
}

// Gives a reduce whose rows end at `end` its result.
LW_FUNCTION void finish_reduce(const nest *n, fold f, int64_t end) {
    sum_levels(n, f, NO_SLOTS, segment_at(n, end - 1) + 1, EDGE);
}

// Puts what comes before a segment of a scan into the slots `start`.
LW_FUNCTION void find_start(const nest *n, fold f, int64_t segment, int64_t start) {
    sum_levels(n, f, EDGE, segment, start);
}

// Does so for each segment of a span.
LW_FUNCTION void find_starts(const nest *n, fold f, int64_t first, int64_t length) {
    for (int64_t ahead = 0; ahead < length; ahead += segment_length(n)) {
        int64_t start = prefixes_of(n, ahead), segment = segment_at(n, first + ahead);
        int64_t pieces = pieces_in(MIN(segment_length(n), length - ahead));

        find_start(n, f, segment, start);
        add_total(n, f, segment, start + pieces * rows_of(n));
    }
}

// Gives the slot of the list of what comes before each piece of a segment, which has its start.
LW_FUNCTION int64_t find_prefixes(const nest *n, fold f, int64_t ahead, int64_t length) {
    const int64_t first = prefixes_of(n, ahead);
    prefix_each(n, f, first, first + rows_of(n), pieces_in(length) - 1);
    return first;
}

// Turns the running totals within the pieces of a segment into those of the whole row.
LW_FUNCTION void finish_segment(const nest *n, fold f, int64_t ahead, int64_t length) {
    const int64_t rows = rows_of(n);
    int64_t prefix = find_prefixes(n, f, ahead, length);
    int64_t elements = n->sizes->elements_at + ahead * rows;
    if (f.is_exclusive) copy_each(n, f, elements - rows, prefix, rows);

    for (; length >= PIECE_LENGTH; length -= PIECE_LENGTH, prefix += rows) {
        prefix_each(n, f, prefix, elements, PIECE_LENGTH);
        elements += PIECE_LENGTH * rows;
    }
    prefix_each(n, f, prefix, elements, length);
}
