// Moves a nest from box to box.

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

// Has the cursors fetch what follows the `foresight` positions from this one on. A relay does not
// know its next tile.
LW_FUNCTION void look_beyond(const nest *n, int64_t position) {
    const nest_form form = form_of(n);
    if (!form.looks_ahead) return;

    int64_t next = position + n->sizes->foresight, corner[MOST_AXES];
    for (int axis = 0; axis < form.axes; axis++)
        corner[axis] = next < n->end ? n->corner[axis] : n->next_corner[axis];
    if (next < n->end) corner[form.first_along] = next;
    if (next < n->end && form.stack_axis != NO_AXIS) corner[form.stack_axis] = n->first_layer;
    if (next < n->end || !form.is_relayed) aim_cursors(n, corner);
}
