// An operand that does not lie as the loops go is staged: its part of a block waits in an array
// that does. Taken where they are, its elements would move one by one, and its cache lines could be
// evicted before they are used up. Follows traffic.h and patches.h.

// The array has rows along its `inner` axis, in sheets along its `outer` one.
typedef struct {
    int operand, number, size;
    int inner, middle, outer;
    bool is_dense;        // The rows of a sheet make one, for the loop of a box that is joined.
    bool lies_in_rows;    // The operand lies closest along the inner axis.
    bool is_outer_closer; // It lies closer along the outer axis than along the middle one.
} staging;

// An array has room for a block and the padding of its rows. A block moves in patches, so that the
// cursors can go on between those.
enum { STAGED_BYTES = BLOCK_BYTES / 2 * 3, PATCH_BYTES = 2 << 10 };

// The array

// Long rows start on whole vectors, but those of a round length would compete for a few sets of the
// cache. Rows that are only copied stay as they are, so that they may make one run.
LW_FUNCTION int64_t padded_length(staging s, int64_t length) {
    const int64_t vector = 32 / MIN(s.size & -s.size, 32);
    if (s.lies_in_rows || length < 4 * vector) return length;

    length = (length + vector - 1) & -vector;
    return length + (length * s.size % 256 ? 0 : vector);
}

LW_FUNCTION int64_t most_in_block(const nest *n, int axis) {
    if (axis == NO_AXIS) return 1;
    return axis == form_of(n).height_axis ? n->sizes->block : n->tile_extents[axis];
}

// What a broadcast operand repeats from sheet to sheet or from row to row is staged once. The loop
// of a joined box could not follow that, since it takes even steps through all layers.
LW_FUNCTION bool is_repeated(const nest *n, staging s, int axis) {
    return axis != s.inner && !form_of(n).is_joined && stride_of(n, s.operand, axis) == 0;
}

// In elements.
LW_FUNCTION int64_t staged_pitch(const nest *n, staging s, int axis) {
    const int64_t length = most_in_block(n, s.inner), rows = most_in_block(n, s.middle);
    if (axis == s.inner) return 1;
    if (is_repeated(n, s, axis)) return 0;
    if (axis == s.middle) return s.is_dense ? length : padded_length(s, length);
    if (axis != s.outer) return 0;

    return s.is_dense ? padded_length(s, rows * length) : rows * padded_length(s, length);
}

LW_FUNCTION char *staged_array(const nest *n, staging s) {
    return n->traffic->staged + s.number * STAGED_BYTES;
}

// Where the block at hand starts along one of its axes.
LW_FUNCTION int64_t block_start(const nest *n, staging s, int axis) {
    if (axis == form_of(n).stack_axis) return n->first_layer;

    bool is_own = axis == s.inner || axis == s.middle || axis == s.outer;
    return is_own && axis == form_of(n).height_axis ? n->block_top : n->corner[axis];
}

// Where the box at hand starts in the array.
LW_FUNCTION char *staged_box(const nest *n, staging s) {
    int64_t elements = 0;
    for (int axis = 0; axis < form_of(n).axes; axis++)
        elements += (n->corner[axis] - block_start(n, s, axis)) * staged_pitch(n, s, axis);
    return staged_array(n, s) + elements * s.size;
}

// The block, as sheets of rows and columns

typedef struct {
    int64_t count, stride, pitch;
} side;

typedef struct {
    LW_GLOBAL char *first;
    side columns, rows, sheets;
} block;

LW_FUNCTION side side_along(const nest *n, staging s, int axis) {
    const nest_form form = form_of(n);
    side along = {1, stride_of(n, s.operand, axis), staged_pitch(n, s, axis)};
    if (axis == NO_AXIS || is_repeated(n, s, axis)) return along;

    if (axis == form.width_axis) along.count = n->width;
    if (axis == form.height_axis) along.count = n->block_height;
    if (axis == form.stack_axis) along.count = n->layers;
    return along;
}

// Makes one side of two, if the second goes on where the first ends.
LW_FUNCTION void merge_sides(side *near, side *far) {
    if (far->stride != near->count * near->stride || far->pitch != near->count * near->pitch)
        return;

    near->count *= far->count;
    far->count = 1;
}

LW_FUNCTION block block_of(const nest *n, staging s) {
    int64_t corner[MOST_AXES];
    for (int axis = 0; axis < form_of(n).axes; axis++) corner[axis] = block_start(n, s, axis);

    block b = {n->data[s.operand] + offset_at(n, s.operand, corner), side_along(n, s, s.inner),
               side_along(n, s, s.is_outer_closer ? s.outer : s.middle),
               side_along(n, s, s.is_outer_closer ? s.middle : s.outer)};
    merge_sides(&b.rows, &b.sheets);
    if (s.lies_in_rows) merge_sides(&b.columns, &b.rows);
    return b;
}

// A patch has about PATCH_BYTES, and takes up to `run` bytes of what lies together in memory.
LW_FUNCTION patch largest_patch(block b, staging s, int64_t run) {
    const int64_t elements = PATCH_BYTES / s.size;
    patch p = {0, 0, b.rows.stride, b.columns.stride, b.rows.pitch};
    if (s.lies_in_rows) {
        p.columns = MIN(b.columns.count, elements);
        p.rows = elements / p.columns;
    } else {
        p.rows = MIN(b.rows.count, MAX(run / s.size, elements / b.columns.count) & ~(int64_t)3);
        p.columns = MAX(4, elements / p.rows & ~(int64_t)3);
    }
    return p;
}

// Opens loops over the patches `p`, each of which starts at `memory` and at `array`.
#define BEGIN_PATCHES(T, s, run)                                                                   \
    {                                                                                              \
        const block b = block_of(n, s);                                                            \
        const patch largest = largest_patch(b, s, run);                                            \
        NOT_UNROLLED EACH (sheet, b.sheets.count)                                                  \
            EACH_STRIP(top, rows, b.rows.count, largest.rows)                                      \
                EACH_STRIP(left, columns, b.columns.count, largest.columns) {                      \
            const patch p = {rows, columns, largest.down, largest.step, largest.pitch};            \
            LW_GLOBAL char *memory =                                                               \
                b.first + sheet * b.sheets.stride + top * p.down + left * p.step;                  \
            T *array = (T *)staged_array(n, s) + sheet * b.sheets.pitch + top * p.pitch + left;    \
            keep_moving(n, p.rows *p.columns);

#define END_PATCHES                                                                                \
    }                                                                                              \
    }

enum { MOVED_RUN_BYTES = 256 };

#define STAGE(T, s, move)                                                                          \
    BEGIN_PATCHES(T, s, MOVED_RUN_BYTES)                                                           \
    move(memory, array, rows, columns, &largest);                                                  \
    END_PATCHES

// Results that go past the caches

// `from` has `size` bytes for `to`, and later runs follow `step` apart. Elements have a multiple of
// `unit` bytes. Any cursor is moved on by `pace` elements for each patch.
LW_FUNCTION void send_run(const nest *n, LW_GLOBAL char *to, char *from, int64_t size, int64_t step,
                          int unit, int pace) {
    const int64_t ahead = (int64_t)((uint64_t)to % LINE_BYTES);
    outbox run = {from - ahead, to - ahead, ahead, ahead + size};
    fetch_ends(to, step, size);
    do {
        if (pace) keep_moving(n, MIN(run.filled - run.sent, PATCH_BYTES) / pace);
        send_whole_lines(&run, PATCH_BYTES / LINE_BYTES, unit);
    } while (run.filled - run.sent >= LINE_BYTES);
    send_plainly(&run, run.filled, unit);
}

// Sends the rows straight from the array. Gives false if they must be packed first: the operand
// lies the other way, or they are short and make a longer run together.
LW_FUNCTION bool send_rows(const nest *n, staging s, int unit) {
    const block b = block_of(n, s);
    const int64_t size = b.columns.count * s.size;
    if (!s.lies_in_rows || (size < PATCH_BYTES / 4 && b.rows.stride == size)) return false;

    NOT_UNROLLED EACH (sheet, b.sheets.count) NOT_UNROLLED EACH (row, b.rows.count)
        send_run(n, b.first + sheet * b.sheets.stride + row * b.rows.stride,
                 staged_array(n, s) + (sheet * b.sheets.pitch + row * b.rows.pitch) * s.size, size,
                 b.rows.stride, unit, s.size);
    return true;
}

// The same patch, with no gaps between its elements.
LW_FUNCTION patch packed_patch(staging s, patch p) {
    p.down = s.lies_in_rows ? p.columns * s.size : s.size;
    p.step = s.lies_in_rows ? s.size : p.rows * s.size;
    return p;
}

// The patch is packed at `from`. Its columns make one run if they do so in memory.
LW_FUNCTION void send_patch(const nest *n, staging s, LW_GLOBAL char *to, char *from, patch p,
                            int unit) {
    const bool is_one_run = s.lies_in_rows || p.step == p.rows * s.size;
    const int64_t size = (is_one_run ? p.columns : 1) * p.rows * s.size;
    NOT_UNROLLED EACH (i, is_one_run ? 1 : p.columns)
        send_run(n, to + i * p.step, from + i * size, size, is_one_run ? size : p.step, unit, 0);
}

// For an operand that is dense along the axis where it lies closest.
#define SEND(T, s, move, unit)                                                                     \
    if (!send_rows(n, s, unit)) {                                                                  \
        BEGIN_PATCHES(T, s, PATCH_BYTES)                                                           \
        T packed[4 * PATCH_BYTES / sizeof(T)];                                                     \
        const patch own = packed_patch(s, p);                                                      \
        move((char *)packed, array, rows, columns, &own);                                          \
        send_patch(n, s, memory, (char *)packed, p, unit);                                         \
        END_PATCHES                                                                                \
    }
