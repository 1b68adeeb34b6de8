// Folds whose elements go straight from memory into their totals, and from there to memory again.
// That spares the passes over a segment in scratch memory, and keeps the order of segments.h. Only
// generated kernels have such loops, of which there are two kinds:
//
//     serial      one row after another, with its totals in registers
//     otherwise   a position of all rows at a time, with their totals in scratch memory

LW_FUNCTION bool is_direct(const nest *n, int stage) {
    return stage < 8 && (form_of(n).direct_stages >> stage & 1);
}

// A serial loop needs a whole lap.
LW_FUNCTION bool can_run_directly(const nest *n, int stage, int64_t length) {
    const int lap = MAX(1, form_of(n).serial_lap);
    if (!is_direct(n, stage)) return false;

    return form_of(n).whole_lap_stages >> stage & 1 ? length % lap == 0 : length >= lap;
}

// Adds the totals of the laps to the levels. A serial loop has already combined them into one.
LW_FUNCTION void take_laps(const nest *n, fold f, int64_t position, int64_t length) {
    if (!form_of(n).serial_lap) fold_by_halves(n, f, n->sizes->elements_at, length);
    add_total(n, f, segment_at(n, position), n->sizes->elements_at);
}

LW_FUNCTION void reduce_directly(nest *n, int stage, int64_t position, int64_t ahead,
                                 int64_t length) {
    const box slots = {.in_span = ahead * rows_of(n)};
    run_boxes(n, stage, true, position, length, slots);

    EACH_FOLD(if (f.stage == stage) take_laps(n, f, position, length))
}

// A processor reads two streams quicker than one. So each segment of the first half of a span goes
// side by side with one of the second half, and their totals wait for their turn. Gives the
// positions that this has taken.
LW_FUNCTION int64_t reduce_in_pairs(nest *n, int64_t first, int64_t length) {
    const int64_t segment = segment_length(n), pairs = length / segment / 2;
    for (int64_t pair = 0; pair < pairs; pair++) {
        move_along(n, first + pair * segment);
        const box both = {1, segment, .in_segment = 2 * pair, .apart = pairs * segment};
        run_directly(n, 0, both);
    }

    for (int64_t k = 0; k < 2 * pairs; k++) {
        const int64_t total = n->sizes->elements_at + (k < pairs ? 2 * k : 2 * (k - pairs) + 1);
        EACH_FOLD(add_total(n, f, segment_at(n, first) + k, total))
    }
    return 2 * pairs * segment;
}

// The second stage of a scan that holds its pieces adds what comes before each, which the box has
// at `in_segment`.
LW_FUNCTION void finish_directly(nest *n, fold f, int64_t position, int64_t ahead, int64_t length) {
    move_along(n, position);
    box all = next_box(n, length);
    all.in_span = ahead;
    all.in_segment = find_prefixes(n, f, ahead, length);
    run_directly(n, 1, all);
}

// A relay of one row finishes a tile while it takes in its next, a segment of each in turn. The new
// segment then finds its slots in the nearest cache, and memory is read and written all the while.
LW_FUNCTION bool is_overlapped(const nest *n) {
    return form_of(n).is_relayed && form_of(n).axes == 1 && is_direct(n, 1) && !is_direct(n, 0);
}

LW_FUNCTION void exchange_segments(nest *n, fold f, int64_t first, int64_t length) {
    const int64_t segment = segment_length(n);
    begin_blocks(n, first, length);
    for (int64_t ahead = 0; ahead < MAX(length, n->held_length); ahead += segment) {
        if (ahead < n->held_length)
            finish_directly(n, f, n->held_first + ahead, ahead,
                            MIN(segment, n->held_length - ahead));
        if (ahead >= length) continue;

        const box slots = {.in_span = ahead};
        run_boxes(n, 0, false, first + ahead, MIN(segment, length - ahead), slots);
        take_segment(n, f, first + ahead, ahead, MIN(segment, length - ahead));
    }
    n->held_first = first;
    n->held_length = length;
}

// The last tile of a group is then exchanged for nothing.
LW_FUNCTION void scan_overlapped(nest *n, fold f, int64_t chunk, int64_t first, int64_t length) {
    for (;; length = 0) {
        exchange_segments(n, f, first, length);
        if (length == 0) return;

        carry_scan(n, f, first, length);
        run_row_stage(n, 1, chunk);
        run_row_stage(n, 2, chunk);
        if (n->tiles_left == 0) continue;

        if (form_of(n).looks_ahead) aim_cursors(n, n->next_corner);
        return;
    }
}

// The box of a scan has what comes before it at `in_span`, and leaves its total at `in_segment`.
// Stage 0 finds only the total, and stage 1 also does all that follows the scan.
LW_FUNCTION void scan_box(nest *n, int stage, int64_t position, int64_t length, int64_t before,
                          int64_t total) {
    const box slots = {.in_span = before, .in_segment = total};
    run_boxes(n, stage, true, position, length, slots);
}

LW_FUNCTION void scan_segment(nest *n, fold f, int stage, int64_t position, int64_t length,
                              int64_t start, int64_t total) {
    if (form_of(n).serial_lap) {
        scan_box(n, stage, position, length, start, total);
        return;
    }

    const int64_t rows = rows_of(n), piece = n->sizes->elements_at, before = piece - rows;
    for (int64_t done = 0; done < length; done += PIECE_LENGTH) {
        if (done > 0 && stage > 0) combine_into(n, f, before, start, total, rows);
        scan_box(n, stage, position + done, MIN(PIECE_LENGTH, length - done), done ? before : start,
                 done ? piece : total);
        if (done > 0) combine_each(n, f, total, piece, rows);
    }
}

// The starts of the segments are known, if it is relayed. A segment of one piece that has results
// to write keeps its total at the start of a page: see tiles.kernel.
LW_FUNCTION void scan_span(nest *n, fold f, int stage, int64_t first, int64_t length) {
    const bool is_relayed = form_of(n).is_relayed;
    begin_blocks(n, first, length);

    for (int64_t ahead = 0; ahead < length; ahead += segment_length(n)) {
        int64_t own = MIN(segment_length(n), length - ahead), position = first + ahead;
        int64_t start = prefixes_of(n, is_relayed ? ahead : 0), segment = segment_at(n, position);
        int64_t total = stage > 0 && own <= PIECE_LENGTH ? n->sizes->elements_at
                                                         : start + pieces_in(own) * rows_of(n);

        if (!is_relayed && segment == 0) start = EDGE;
        if (!is_relayed && segment > 0) find_start(n, f, segment, start);
        scan_segment(n, f, stage, position, own, start, total);
        if (!is_relayed && position + own < n->end) add_total(n, f, segment, total);
    }
}

LW_FUNCTION void scan_directly(nest *n, fold f, int64_t chunk, int64_t first, int64_t length) {
    if (form_of(n).is_relayed) {
        scan_span(n, f, 0, first, length);
        carry_scan(n, f, first, length);
    }
    run_row_stage(n, 1, chunk);
    scan_span(n, f, 1, first, length);
    run_row_stage(n, 2, chunk);
}
