// The outer loops of a nest: the tiles of a group, the spans of a tile, the stages of a span, its
// stretches, and their boxes.

// Moves the corner to a position along the rows.
LW_FUNCTION void move_along(nest *n, int64_t position) {
    const nest_form form = form_of(n);
    for (int axis = form.end_along - 1; axis > form.first_along; axis--) {
        n->corner[axis] = position % n->extents[axis];
        position /= n->extents[axis];
    }
    n->corner[form.first_along] = position;
}

LW_FUNCTION int64_t layers_of(const nest *n) {
    return form_of(n).stack_axis == NO_AXIS ? 1 : n->layers;
}

LW_FUNCTION int64_t width_of(const nest *n) {
    return form_of(n).fixed_rows ? form_of(n).fixed_rows : n->width;
}

// Moves the corner to a layer of the stack, and gives a box's like there.
LW_FUNCTION box in_layer(nest *n, box b, int64_t layer) {
    if (form_of(n).stack_axis == NO_AXIS) return b;

    n->corner[form_of(n).stack_axis] = n->first_layer + layer;
    b.in_rows += layer * b.width;
    b.in_span += layer * b.width;
    b.in_segment += layer * b.width;
    return b;
}

LW_FUNCTION void run_layers(nest *n, int stage, box b) {
    for (int64_t layer = 0; layer < layers_of(n); layer++)
        run_elements(n, stage, in_layer(n, b, layer));
}

// An operand that has an element for each chunk counts those on the last folded axis.
LW_FUNCTION void run_row_stage(nest *n, int stage, int64_t chunk) {
    const nest_form form = form_of(n);
    for (int axis = form.first_along; axis < form.end_along; axis++)
        n->corner[axis] = axis == form.end_along - 1 ? chunk : 0;

    box all = {1, width_of(n), 0, 0, 0};
    for (int64_t layer = 0; layer < layers_of(n); layer++)
        run_rows(n, stage, in_layer(n, all, layer));
}

// The largest box of at most `length` positions that starts at the corner.
LW_FUNCTION box next_box(const nest *n, int64_t length) {
    const nest_form form = form_of(n);
    const int last = form.end_along - 1;
    int64_t run = MIN(length, n->extents[last] - n->corner[last]);

    box next = {form.is_across ? run : 1, form.is_across ? width_of(n) : run, 0, 0, 0};
    if (!form.is_across && form.height_axis != NO_AXIS && run == n->extents[last])
        next.height = MIN(length / run, n->extents[form.height_axis] - n->corner[form.height_axis]);
    return next;
}

LW_FUNCTION void run_stretch(nest *n, int stage, int64_t position, int64_t ahead, int64_t length) {
    for (int64_t done = 0; done < length;) {
        move_along(n, position + done);
        box b = next_box(n, length - done);
        b.in_span = (ahead + done) * rows_of(n);
        b.in_segment = done * rows_of(n);

        run_layers(n, stage, b);
        done += form_of(n).is_across ? b.height : b.height * b.width;
    }
}

LW_FUNCTION void carry_scan(const nest *n, fold f, int64_t first, int64_t length) {
    if (form_of(n).is_relayed) receive_levels(n, f, first == 0);
    find_starts(n, f, first, length);
    if (form_of(n).is_relayed) send_levels(n, f);
}

LW_FUNCTION void take_segments(const nest *n, fold f, int64_t first, int64_t ahead, int64_t end) {
    for (; ahead < end; ahead += segment_length(n))
        take_segment(n, f, first + ahead, ahead, MIN(segment_length(n), end - ahead));
}

LW_FUNCTION void finish_segments(const nest *n, fold f, int64_t ahead, int64_t end) {
    for (; ahead < end; ahead += segment_length(n))
        finish_segment(n, f, ahead, MIN(segment_length(n), end - ahead));
}

// Most elements of a plain reduce then never leave the registers.
LW_FUNCTION void fold_segment_at_once(nest *n, int64_t position) {
    move_along(n, position);
    box all = next_box(n, segment_length(n));
    for (int64_t layer = 0; layer < layers_of(n); layer++) run_eighths(n, in_layer(n, all, layer));
    EACH_FOLD(take_eighth(n, f, position))
}

// The span of a reduce is a whole chunk, and its stretch one segment.
LW_FUNCTION void run_stage(nest *n, int stage, int64_t chunk, int64_t first, int64_t length) {
    for (int64_t ahead = 0; ahead < length; ahead += n->sizes->stretch) {
        int64_t end = MIN(ahead + n->sizes->stretch, length);
        if (form_of(n).folds_at_once && end - ahead == segment_length(n)) {
            fold_segment_at_once(n, first + ahead);
            continue;
        }

        EACH_FOLD(if (f.is_scan && f.stage + 1 == stage) finish_segments(n, f, ahead, end))
        run_stretch(n, stage, first + ahead, ahead, end - ahead);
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
    int64_t start = chunk * n->sizes->chunk, end = MIN(start + n->sizes->chunk, n->sizes->along);
    n->origin = form_of(n).is_relayed ? 0 : start;

    run_row_stage(n, 0, chunk);
    for (int64_t first = start; first < end; first += n->sizes->span) {
        EACH_STAGE(run_stage(n, stage, chunk, first, MIN(n->sizes->span, end - first)))
    }
}

// On the first folded axis, `indices` counts chunks.
LW_FUNCTION void run_tile(nest *n, const int64_t *indices) {
    const nest_form form = form_of(n);
    for (int axis = 0; axis < form.axes; axis++)
        // NOLINTNEXTLINE(clang-analyzer-core.*): it takes the form for one that may change.
        n->corner[axis] = indices[axis] * n->tile_extents[axis];

    n->width = form.is_across || form.end_along == 0 ? tile_extent(n, form.width_axis) : 1;
    n->layers = tile_extent(n, form.stack_axis);
    n->first_layer = form.stack_axis == NO_AXIS ? 0 : n->corner[form.stack_axis];

    if (form.end_along > 0) {
        run_chunk(n, indices[form.first_along]);
    } else {
        box all = {tile_extent(n, form.height_axis), n->width, 0, 0, 0};
        run_layers(n, 0, all);
    }
}

LW_FUNCTION void run_group(nest *n, int64_t group) {
    const nest_form form = form_of(n);
    n->tile = form.is_relayed ? take_ticket(n) : group * n->sizes->tiles_per_group;

    int64_t indices[MOST_AXES];
    int64_t rest = n->tile;
    for (int axis = form.axes - 1; axis >= 0; axis--) {
        bool wraps = rest >= n->tile_counts[axis];
        indices[axis] = wraps ? rest % n->tile_counts[axis] : rest;
        rest = wraps ? rest / n->tile_counts[axis] : 0;
    }

    begin_group(n);
    for (int64_t end = MIN(n->tile + n->sizes->tiles_per_group, n->sizes->tiles); n->tile < end;
         n->tile++) {
        run_tile(n, indices);
        for (int axis = form.axes - 1; axis >= 0 && ++indices[axis] == n->tile_counts[axis]; axis--)
            indices[axis] = 0;
    }
    end_group(n);
}
