// A block is some positions of all rows of a tile, or the whole tile of a map. While its boxes run,
// cursors fetch the next one (traffic.h), and the operands that do not lie as its loops go are in
// arrays that do (staging.h).

LW_FUNCTION bool has_blocks(const nest *n) {
    return form_of(n).looks_ahead || form_of(n).is_staged;
}

// Each stage of a span starts with a new block.
LW_FUNCTION void begin_blocks(nest *n, int64_t first, int64_t length) {
    n->block_end = first;
    n->span_end = first + length;
}

// A relay knows its next tile only in the second stage.
LW_FUNCTION void fetch_next_block(const nest *n, int stage) {
    const nest_form form = form_of(n);
    const bool is_last = n->block_end == n->end;
    if (!form.looks_ahead || (is_last && form.is_relayed && (stage == 0 || n->tiles_left == 0)))
        return;

    int64_t corner[MOST_AXES];
    for (int axis = 0; axis < form.axes; axis++)
        corner[axis] = is_last ? n->next_corner[axis] : n->corner[axis];
    if (!is_last) corner[form.first_along] = n->block_end;
    if (!is_last && form.stack_axis != NO_AXIS) corner[form.stack_axis] = n->first_layer;
    aim_cursors(n, corner);
}

// The corner is at `position`. The second stage of a direct scan also does the work of the first,
// and so needs its loads. Those are still in their arrays if a relay's span is one block.
LW_FUNCTION void open_block(nest *n, int stage, int64_t position) {
    const nest_form form = form_of(n);
    int64_t length = MIN(n->sizes->block, n->span_end - position);
    if (form.is_staged) {
        n->block_top = n->corner[form.height_axis];
        n->block_height = length = next_box(n, length).height;
    }
    n->block_end = position + length;

    if (stage == 0 || (form.has_scan && form.direct_stages & 1)) {
        fetch_next_block(n, stage);
        if (stage == 0 || !form.is_relayed || n->sizes->block < n->sizes->span) stage_loads(n, 0);
    }
    if (stage > 0) stage_loads(n, stage);
}

// Takes `length` positions through a stage. `first` has the slots of the first box, which the
// totals of a direct stage keep.
LW_FUNCTION void run_boxes(nest *n, int stage, bool is_direct, int64_t position, int64_t length,
                           box first) {
    const nest_form form = form_of(n);
    for (int64_t done = 0; done < length;) {
        move_along(n, position + done);
        if (has_blocks(n) && position + done == n->block_end) open_block(n, stage, position + done);

        box b = next_box(n, (has_blocks(n) ? MIN(length, n->block_end - position) : length) - done);
        b.top = done;
        b.length = length;
        b.in_span = first.in_span + (is_direct && form.has_scan ? 0 : done * rows_of(n));
        b.in_segment = first.in_segment + (is_direct ? 0 : done * rows_of(n));
        run_layers(n, stage, is_direct, b);

        done += form.is_across ? b.height : b.height * b.width;
        if (form.is_staged && position + done == n->block_end) stage_stores(n, stage, false);
    }
}

LW_FUNCTION void run_mapped_block(nest *n, int64_t height) {
    const nest_form form = form_of(n);
    if (form.looks_ahead) aim_cursors(n, n->next_corner);
    if (form.is_staged) {
        n->block_top = n->corner[form.height_axis];
        n->block_height = height;
    }

    box all = {height, width_of(n), 0, 0, 0};
    stage_loads(n, 0);
    run_layers(n, 0, form.direct_stages & 1, all);
    stage_stores(n, 0, false);
}
