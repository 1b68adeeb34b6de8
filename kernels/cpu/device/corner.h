// Moves a nest from tile to tile, and from box to box.

// Tiles

// The axis that comes at this `rank` in the order of tiles, from the quickest on.
LW_FUNCTION int axis_of_rank(const nest *n, int rank) {
    const int quickest = form_of(n).quickest_axis, usual = form_of(n).axes - rank;
    return rank == 0 ? quickest : usual > quickest ? usual : usual - 1;
}

// On the first folded axis, the `indices` of a tile count chunks.
LW_FUNCTION void find_tile(const nest *n, int64_t tile, int64_t *indices) {
    for (int rank = 0; rank < form_of(n).axes; rank++) {
        const int axis = axis_of_rank(n, rank);
        bool wraps = tile >= n->tile_counts[axis];
        indices[axis] = wraps ? tile % n->tile_counts[axis] : tile;
        tile = wraps ? tile / n->tile_counts[axis] : 0;
    }
}

LW_FUNCTION void go_to_next_tile(const nest *n, int64_t *indices) {
    for (int rank = 0; rank < form_of(n).axes; rank++) {
        const int axis = axis_of_rank(n, rank);
        if (++indices[axis] < n->tile_counts[axis]) return;

        indices[axis] = 0;
    }
}

LW_FUNCTION void find_corner(const nest *n, const int64_t *indices, int64_t *corner) {
    for (int axis = 0; axis < form_of(n).axes; axis++) {
        bool counts_chunks = form_of(n).end_along > 0 && axis == form_of(n).first_along;
        // NOLINTNEXTLINE(clang-analyzer-core.*): it takes the form for one that may change.
        corner[axis] = indices[axis] * (counts_chunks ? n->sizes->chunk : n->tile_extents[axis]);
    }
}

// Boxes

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
    return form_of(n).fixed_width && !form_of(n).is_joined ? form_of(n).fixed_width : n->width;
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

LW_FUNCTION void run_layers(nest *n, int stage, bool is_direct, box b) {
    for (int64_t layer = 0; layer < (form_of(n).is_joined ? 1 : layers_of(n)); layer++) {
        if (is_direct)
            run_directly(n, stage, in_layer(n, b, layer));
        else
            run_elements(n, stage, in_layer(n, b, layer));
    }
}

// An operand that has an element for each chunk counts those on the last folded axis.
LW_FUNCTION void run_row_stage(nest *n, int stage, int64_t chunk) {
    const nest_form form = form_of(n);
    for (int axis = form.first_along; axis < form.end_along; axis++)
        n->corner[axis] = axis == form.end_along - 1 ? chunk : 0;

    box all = {1, form.joins_rows ? rows_of(n) : width_of(n), 0, 0, 0};
    for (int64_t layer = 0; layer < (form.joins_rows ? 1 : layers_of(n)); layer++)
        run_rows(n, stage, in_layer(n, all, layer));
    stage_stores(n, stage, true);
}

// The largest box of at most `length` positions that starts at the corner.
LW_FUNCTION box next_box(const nest *n, int64_t length) {
    const nest_form form = form_of(n);
    const int last = form.end_along - 1;
    int64_t run = MIN(length, n->extents[last] - n->corner[last]);
    int64_t rows = form.is_joined ? rows_of(n) : width_of(n);

    box next = {form.is_across ? run : 1, form.is_across ? rows : run, 0, 0, 0};
    if (!form.is_across && form.height_axis != NO_AXIS && run == n->extents[last])
        next.height = MIN(length / run, n->extents[form.height_axis] - n->corner[form.height_axis]);
    return next;
}
