// A pass as a loop nest, which one thread of a CPU runs.
//
// The iteration space is cut into tiles, of which each group takes a few in turn. A tile is run as
// boxes: two loops, of which the inner one vectorises. Where those two axes would leave cache lines
// partly used, a tile is a stack of boxes along a third. The tile of a fold is a chunk of some
// rows, and its boxes lie in one of two ways:
//
//     along    there is one row, and both loops follow it
//     across   the inner loop goes from row to row, and the outer one follows them
//
// What outlives a box waits in the group's scratch memory. Each such value has a home there: an
// array of slots, which go by position along the rows, and then by row.
//
// The interpreter and generated kernels both include this file, segments.h, relay.h, corner.h,
// blocks.h, direct.h and walk.h, so they combine elements in one order. Each defines MOST_AXES,
// MOST_OPERANDS and `form_of`, and what tier.h declares.

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { NO_AXIS = -1 };

// Constants, in a generated kernel.
typedef struct {
    int axes, operands, homes;
    int first_along, end_along; // The folded axes, of which a map has none.
    int stack_axis, height_axis, width_axis;
    int quickest_axis; // From one tile to the next.
    int fixed_rows;    // The rows of every tile, or 0 if they vary.
    int last_stage;
    bool is_across, is_relayed, has_places;

    // Only a generated kernel has these: see blocks.h and direct.h.
    bool looks_ahead, is_staged, has_scan;
    bool is_joined;       // The layers of a stack are one wide box,
    bool joins_rows;      // also for what is done once for each row.
    int fixed_width;      // That of every box that goes across, or 0.
    int direct_stages;    // A bit for each.
    int serial_lap;       // The positions in a lap, if its direct loops are serial; or 0.
    int whole_lap_stages; // These have no code for what a lap leaves over, to compile sooner.
    bool is_paired;       // Its serial loops take two segments of a row side by side.
} nest_form;

typedef struct {
    int number; // Of its instruction.
    int stage, home, size;
    bool is_scan, is_exclusive, commutes;
} fold;

typedef struct {
    int64_t height, width;
    int64_t in_rows, in_span, in_segment; // The slots that come before it there.
    int64_t top, length; // Of a direct loop: its first position in its segment or piece, and all.
    int64_t apart; // From one segment of a pair to the other; one that is left is taken twice.
} box;

typedef struct {
    const nest_sizes *sizes;
    const int64_t *extents, *tile_extents, *tile_counts; // By axis.
    const int64_t *homes;                                // In bytes, within the scratch.
    const int64_t *offsets, *strides, *reaches;          // By operand.
    const char *scalars;

    LW_GLOBAL char *data[MOST_OPERANDS];
    LW_GLOBAL uint64_t *flag, *signals;
    char *scratch;
    struct traffic *traffic;

    int64_t tile;          // The number of the tile at hand,
    int64_t layers, width; // and its extents, of which those of a fold multiply to its rows.
    int64_t first_layer;
    int64_t next_tile, tiles_left;   // Of a group that is relayed,
    int64_t held_first, held_length; // and the positions that it has yet to finish.

    int64_t origin, end; // The positions at which its folds start, and its chunk ends.
    int64_t span_end, block_end;
    int64_t block_top, block_height; // On the axis of a box's outer loop.

    int64_t corner[MOST_AXES];      // Of the box at hand,
    int64_t next_corner[MOST_AXES]; // and of the next tile, if it `looks_ahead`.
} nest;

LW_FUNCTION nest_form form_of(const nest *n);

LW_FUNCTION void read_arguments(nest *n, const nest_sizes *sizes) {
    const nest_form form = form_of(n);

    n->sizes = sizes;
    n->extents = (const int64_t *)(sizes + 1);
    n->tile_extents = n->extents + form.axes;
    n->tile_counts = n->tile_extents + form.axes;
    n->homes = n->tile_counts + form.axes;
    n->offsets = n->homes + form.homes;
    n->strides = n->offsets + form.operands;
    n->reaches = n->strides + (int64_t)form.operands * form.axes;
    n->scalars = (const char *)(n->reaches + (form.has_places ? 2 * form.operands : 0));
}

LW_FUNCTION int64_t rows_of(const nest *n) {
    if (form_of(n).fixed_rows) return form_of(n).fixed_rows;
    return form_of(n).stack_axis == NO_AXIS ? n->width : n->layers * n->width;
}

// The positions in a lap of a segment: see segments.h.
LW_FUNCTION int64_t lap_for(const nest *n, int64_t length) {
    int64_t lap = n->sizes->lap;
    while (lap > length) lap >>= 1;
    return lap;
}

// From one row of a box to the next.
LW_FUNCTION int64_t slot_pitch(const nest *n, box b) {
    return form_of(n).is_across ? rows_of(n) : b.width;
}

LW_FUNCTION int64_t stride_of(const nest *n, int which, int axis) {
    return axis == NO_AXIS ? 0 : n->strides[which * form_of(n).axes + axis];
}

LW_FUNCTION int64_t offset_at(const nest *n, int which, const int64_t *corner) {
    int64_t offset = n->offsets[which];
    for (int axis = 0; axis < form_of(n).axes; axis++)
        offset += corner[axis] * stride_of(n, which, axis);
    return offset;
}

// Where the box at hand starts in an operand.
LW_FUNCTION int64_t offset_of(const nest *n, int which) { return offset_at(n, which, n->corner); }

// The row that each element of an operand starts, for a gather or a scatter.
LW_FUNCTION int64_t row_step_of(const nest *n, int64_t which) { return n->reaches[2 * which]; }
LW_FUNCTION int64_t row_length_of(const nest *n, int64_t which) {
    return n->reaches[2 * which + 1];
}

LW_FUNCTION char *home_at(const nest *n, int home) { return n->scratch + n->homes[home]; }

// The slots at which a box has the elements of a reduce and of a scan. A scan leaves its results
// where the elements were, and an exclusive one is read a position earlier.
LW_FUNCTION int64_t reduced_at(const nest *n, box b) {
    return n->sizes->elements_at + b.in_segment;
}
LW_FUNCTION int64_t scanned_at(const nest *n, box b) { return n->sizes->elements_at + b.in_span; }
