// The outer loops of a nest: the tiles of a group, the spans of a tile, the stages of a span, its
// stretches, and their boxes.

LW_FUNCTION void take_segments(const nest *n, fold f, int64_t first, int64_t ahead, int64_t end) {
    for (; ahead < end; ahead += segment_length(n))
        take_segment(n, f, first + ahead, ahead, MIN(segment_length(n), end - ahead));
}

LW_FUNCTION void finish_segments(const nest *n, fold f, int64_t ahead, int64_t end) {
    for (; ahead < end; ahead += segment_length(n))
        finish_segment(n, f, ahead, MIN(segment_length(n), end - ahead));
}

// The span of a reduce is a whole chunk, and its stretch one segment.
LW_FUNCTION void run_stage(nest *n, int stage, int64_t chunk, int64_t first, int64_t length) {
    begin_blocks(n, first, length);
    const int64_t paired = form_of(n).is_paired ? reduce_in_pairs(n, first, length) : 0;
    for (int64_t ahead = paired; ahead < length; ahead += n->sizes->stretch) {
        int64_t end = MIN(ahead + n->sizes->stretch, length);
        if (can_run_directly(n, stage, end - ahead)) {
            if (form_of(n).has_scan) {
                EACH_FOLD(finish_directly(n, f, first + ahead, ahead, end - ahead))
            } else {
                reduce_directly(n, stage, first + ahead, ahead, end - ahead);
            }
            continue;
        }

        const box slots = {.in_span = ahead * rows_of(n)};
        EACH_FOLD(if (f.is_scan && f.stage + 1 == stage) finish_segments(n, f, ahead, end))
        run_boxes(n, stage, false, first + ahead, end - ahead, slots);
        EACH_FOLD(if (f.stage == stage) take_segments(n, f, first, ahead, end))
    }

    EACH_FOLD(if (f.stage == stage && f.is_scan) carry_scan(n, f, first, length))
    EACH_FOLD(if (f.stage == stage && !f.is_scan) finish_reduce(n, f, first + length))
    run_row_stage(n, stage + 1, chunk);
}

// How far the tile at hand reaches along an axis that is not folded.
LW_FUNCTION int64_t tile_extent(const nest *n, int axis) {
    return axis == NO_AXIS ? 1 : MIN(n->tile_extents[axis], n->extents[axis] - n->corner[axis]);
}

LW_FUNCTION void run_chunk(nest *n, int64_t chunk) {
    int64_t start = chunk * n->sizes->chunk;
    n->origin = form_of(n).is_relayed ? 0 : start;
    n->end = MIN(start + n->sizes->chunk, n->sizes->along);

    run_row_stage(n, 0, chunk);
    for (int64_t first = start; first < n->end; first += n->sizes->span) {
        int64_t length = MIN(n->sizes->span, n->end - first);
        if (form_of(n).has_scan && is_direct(n, 0)) {
            EACH_FOLD(scan_directly(n, f, chunk, first, length))
        } else if (is_overlapped(n)) {
            EACH_FOLD(scan_overlapped(n, f, chunk, first, length))
        } else {
            EACH_STAGE(run_stage(n, stage, chunk, first, length))
        }
    }
}

// Moves the `indices` on to the next tile.
LW_FUNCTION void run_tile(nest *n, int64_t *indices) {
    const nest_form form = form_of(n);
    const int64_t chunk = indices[form.first_along];

    find_corner(n, indices, n->corner);
    go_to_next_tile(n, indices);
    if (form.looks_ahead) find_corner(n, indices, n->next_corner);

    n->width = form.is_across || form.end_along == 0 ? tile_extent(n, form.width_axis) : 1;
    n->layers = tile_extent(n, form.stack_axis);
    n->first_layer = form.stack_axis == NO_AXIS ? 0 : n->corner[form.stack_axis];
    if (form.end_along > 0)
        run_chunk(n, chunk);
    else
        run_mapped_block(n, tile_extent(n, form.height_axis));
}

// A relayed group has as many tiles as any other, but takes a ticket for each.
LW_FUNCTION void run_group(nest *n, int64_t group) {
    const bool is_relayed = form_of(n).is_relayed;
    const int64_t first = group * n->sizes->tiles_per_group;
    const int64_t end = MIN(first + n->sizes->tiles_per_group, n->sizes->tiles);
    int64_t indices[MOST_AXES];

    begin_group(n);
    n->held_length = 0;
    if (is_relayed) n->next_tile = take_ticket(n);
    for (int64_t tile = first; tile < end; tile++) {
        n->tile = is_relayed ? n->next_tile : tile;
        n->tiles_left = end - tile - 1;
        if (is_relayed || tile == first) find_tile(n, n->tile, indices);
        run_tile(n, indices);
    }
    end_group(n);
}
