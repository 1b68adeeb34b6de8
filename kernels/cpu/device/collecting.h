// Collects the results of some positions for an operand that lies across the inner loops, and then
// writes them in runs. Those of elements lie along the rows, and those of rows lie across the
// layers. Follows traffic.h.

// From one run to the next. An odd number of lines spreads them over the cache.
LW_FUNCTION int64_t collected_pitch(const nest *n, bool is_per_row, int64_t size) {
    int64_t run = is_per_row ? n->tile_extents[form_of(n).stack_axis] : n->sizes->foresight;
    return (lines_in(run * size) | 1) * LINE_BYTES;
}

LW_FUNCTION char *collected_at(const nest *n, box b, bool is_per_row, int64_t size,
                               int64_t position, int64_t row) {
    const nest_form form = form_of(n);
    int64_t in_run = is_per_row ? n->corner[form.stack_axis] - n->first_layer
                                : n->corner[form.first_along] - n->first + position;
    int64_t run = is_per_row ? row : b.in_rows + row;
    return n->traffic->collected + run * collected_pitch(n, is_per_row, size) + in_run * size;
}

// Where the first run of a layer belongs.
LW_FUNCTION LW_GLOBAL char *collected_place(const nest *n, int operand, int64_t layer) {
    const nest_form form = form_of(n);
    int64_t corner[MOST_AXES];
    for (int axis = 0; axis < form.axes; axis++) corner[axis] = n->corner[axis];
    corner[form.first_along] = n->first;
    if (form.stack_axis != NO_AXIS) corner[form.stack_axis] = n->first_layer + layer;
    return n->data[operand] + offset_at(n, operand, corner);
}

LW_FUNCTION void send_at_once(LW_GLOBAL char *to, char *from, int64_t size, int unit) {
    const int64_t ahead = (int64_t)((uint64_t)to % LINE_BYTES);
    outbox own = {from - ahead, to - ahead, ahead, ahead + size};
    send_whole_lines(&own, lines_in(size), unit);
    send_plainly(&own, own.filled, unit);
}

// It goes through an `outbox` unless that is negative.
LW_FUNCTION void send_runs(const nest *n, int operand, bool is_per_row, int64_t size,
                           int64_t length, int outbox, int unit) {
    const int64_t run = is_per_row ? n->layers : length;
    const int64_t step = stride_of(n, operand, form_of(n).width_axis);
    char *from = n->traffic->collected;
    EACH (layer, is_per_row ? 1 : n->layers) {
        LW_GLOBAL char *to = collected_place(n, operand, layer);
        EACH (row, n->width) {
            keep_moving(n, run / 2);
            if (outbox < 0) {
                IN_VECTORS (i, run * size) to[i] = from[i];
            } else if (step != run * size) {
                look_at_ends(to, step, run * size);
                send_at_once(to, from, run * size, unit);
            } else {
                char *room = room_for(n, outbox, to, run * size, unit);
                IN_VECTORS (i, run * size) room[i] = from[i];
                send_batch(n, outbox, unit);
            }
            to += step;
            from += collected_pitch(n, is_per_row, size);
        }
    }
}
