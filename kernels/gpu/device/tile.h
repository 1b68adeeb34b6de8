// Which elements a lane holds.
//
// A pass runs over outer x along x inner, where `along` is the folded axes, in tiles that are
// boxes of TILE_OUTER x TILE_ALONG x TILE_INNER elements, all powers of two. The bits of a position
// in the tile go, lowest first, to four levels:
//
//     PACK    elements that lie side by side, and move with one access
//     LANES   the threads of a warp
//     PACKS   the further packs of one lane
//     WARPS   the warps of the group
//
// Each bit also belongs to one of the three roles, so a level splits into an inner, an along and
// an outer part. A fold visits only the along parts, which makes rows, columns and flat arrays one
// code. A pack lies within one role and, unless PACKS_CROSS, one axis.
//
// A tile that lies within one long row, or one band of at most a warp's width, is simply elements
// in order, so its PACKS and WARPS need not be powers of two. A chained tile is such, and each of
// its warps may take ROUNDS parts in turn: all but one of those wait in local memory.
//
// Where each row belongs to one lane, a tile may be a stack of BLOCKS along its rows. These are
// folded one after another, just as a group would that walks tiles of a block's length.
//
// A lane keeps a value in SLOTS registers, or in ROWS of them if it is the same all along a row.

#define EACH(i, count) LW_UNROLL for (int i = 0; i < (count); i++)

// On a backend without it, no result depends on the order of device memory within a group.
#ifndef lw_memory_barrier
#define lw_memory_barrier lw_barrier
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// The parts of a level whose `count` members lie `step` positions apart.
#define INNER_PART(step, count) MIN(count, MAX(1, TILE_INNER / (step)))
#define ALONG_PART(step, count)                                                                    \
    (MIN(count, MAX(1, TILE_INNER * TILE_ALONG / (step))) / INNER_PART(step, count))

enum {
    PACK_INNER = INNER_PART(1, PACK),
    PACK_ALONG = ALONG_PART(1, PACK),
    LANES_INNER = INNER_PART(PACK, LANES),
    LANES_ALONG = ALONG_PART(PACK, LANES),
    PACKS_INNER = INNER_PART(PACK * LANES, PACKS),
    PACKS_ALONG = ALONG_PART(PACK * LANES, PACKS),
    WARPS_INNER = INNER_PART(PACK * LANES * PACKS * ROUNDS, WARPS),
    WARPS_ALONG = ALONG_PART(PACK * LANES * PACKS * ROUNDS, WARPS),

    SLOTS = PACK * PACKS,
    SLOTS_INNER = PACK_INNER * PACKS_INNER,
    SLOTS_ALONG = PACK_ALONG * PACKS_ALONG,
    ROWS = SLOTS / SLOTS_ALONG,

    TILE_ROWS = TILE_OUTER * TILE_INNER,
    TILE_ELEMENTS = TILE_ROWS * TILE_ALONG,

    AXES = OUTER_AXES + ALONG_AXES + INNER_AXES,
    LAST_ALONG_AXIS = OUTER_AXES + ALONG_AXES - 1,
    IS_ONE_ROW = AXES == ALONG_AXES,

    BLOCK_PACKS = PACKS_ALONG / BLOCKS, // Along a row.
};

#define GROUP_SIZE (LANES * WARPS)

typedef struct {
    pass_grid grid;
    divisor extents[AXES];
    int64_t offsets[OPERANDS];        // These two count bytes.
    int64_t strides[OPERANDS * AXES]; // Flat, since some drivers get a nested array's size wrong.
#if HAS_PLACES
    struct {
        int64_t step, length;
    } rows[OPERANDS];
#endif
    SCALARS
} pass_arguments;

// What the lanes of a group tell each other for one fold. Unneeded parts have one element.
#define FOLD_MEMORY(T, name)                                                                       \
    struct {                                                                                       \
        T exchange[LANES > 1 && !SHUFFLES ? GROUP_SIZE : 1];                                       \
        T warp_totals[WARPS_ALONG > 1 || CHAINED ? WARPS_ALONG *TILE_ROWS : 1];                    \
        T part_totals[CHAINED ? MAX_PARTS * TILE_ROWS : 1];                                        \
    } name;

// Where a value's slots wait for their round.
#define PARKING(T, name) T name[(ROUNDS - 1) * SLOTS * GROUP_SIZE] __attribute__((aligned(16)));

typedef struct {
    GROUP_MEMORY
    uint32_t ticket;
} group_memory;

typedef struct {
    index_t outer, along, inner;
} position;

// One lane's view of the tile at hand.
typedef struct {
    const pass_arguments *arguments;
    LW_GLOBAL char *data[OPERANDS];
    LW_GLOBAL uint64_t *signals, *flag;
    LW_LOCAL group_memory *shared;

    uint32_t thread, lane, warp; // `thread` numbers the lanes of the whole group.
    uint32_t group, chunk, round;
    position corner; // Of the tile.
} tile;

LW_FUNCTION int row_of(int slot) {
    return slot / (SLOTS_INNER * SLOTS_ALONG) * SLOTS_INNER + slot % SLOTS_INNER;
}

LW_FUNCTION int first_slot_of(int row) {
    return row / SLOTS_INNER * (SLOTS_INNER * SLOTS_ALONG) + row % SLOTS_INNER;
}

// The lane's number among the lanes, and the warp's among the warps, that share its rows.
LW_FUNCTION uint32_t lane_along(const tile *t) { return t->lane / LANES_INNER % LANES_ALONG; }
LW_FUNCTION uint32_t warp_along(const tile *t) { return t->warp / WARPS_INNER % WARPS_ALONG; }

// All the lanes along a row know its value, and the first one stores it.
LW_FUNCTION bool speaks_for_rows(const tile *t) { return lane_along(t) == 0 && warp_along(t) == 0; }

LW_FUNCTION position moved(position from, uint32_t by) {
    from.inner += (index_t)(by % TILE_INNER);
    from.along += (index_t)(by / TILE_INNER % TILE_ALONG);
    from.outer += (index_t)(by / (TILE_INNER * TILE_ALONG));
    return from;
}

// The lane's bits and the slot's bits never meet, so the two can be added one after the other,
// and the second is a constant.
LW_FUNCTION position slot_position(const tile *t, position corner, int slot) {
    uint32_t part = ROUNDS > 1 ? t->warp * ROUNDS + t->round : t->warp;
    position first = moved(corner, (part * PACKS * LANES + t->lane) * PACK);
    return moved(first, (uint32_t)slot / PACK * (PACK * LANES) + (uint32_t)slot % PACK);
}

// Runs of neighbouring lanes lie side by side in PARKING, and move with one access each.
LW_FUNCTION uint32_t parked_at(const tile *t, int step, int slot) {
    const int run = PACK == 1 && SLOTS % 4 == 0 ? 4 : PACK;
    return ((step * (SLOTS / run) + slot / run) * GROUP_SIZE + t->thread) * run + slot % run;
}

// Which of the tile's TILE_ROWS rows the lane's `row` is.
LW_FUNCTION uint32_t tile_row(const tile *t, int row) {
    position origin = {0, 0, 0};
    position at = slot_position(t, origin, first_slot_of(row));
    return (uint32_t)(at.outer * TILE_INNER + at.inner);
}

LW_FUNCTION position extents_of(const tile *t) {
    position extents = {OUTER_AXES ? (index_t)t->arguments->grid.outer : 1,
                        (index_t)t->arguments->grid.along,
                        INNER_AXES ? (index_t)t->arguments->grid.inner : 1};
    return extents;
}

LW_FUNCTION bool is_inside(const tile *t, position at) {
    position extents = extents_of(t);
    return at.outer < extents.outer && at.along < extents.along && at.inner < extents.inner;
}

// Whether a slot lies before the end of its row. A reduce takes the identity for those that do not.
LW_FUNCTION bool is_in_row(const tile *t, int slot) {
    return slot_position(t, t->corner, slot).along < extents_of(t).along;
}

// Whether a slot stands for an element of the pass, and whether a row of the lane does for a row.
LW_FUNCTION bool is_one_of_elements(const tile *t, int slot) {
    return is_inside(t, slot_position(t, t->corner, slot));
}

LW_FUNCTION bool is_one_of_rows(const tile *t, int row) {
    position at = slot_position(t, t->corner, first_slot_of(row));
    at.along = 0;
    return is_inside(t, at);
}

// The nearest position at which a run of `width` elements fits. Slots beyond an edge load from
// there, so functions meet real elements only.
LW_FUNCTION position clamped(const tile *t, position at, int width) {
    position extents = extents_of(t);
    at.outer = MIN(at.outer, extents.outer - 1);
    at.along = MIN(at.along, extents.along - (INNER_AXES ? 1 : width));
    at.inner = MIN(at.inner, extents.inner - (INNER_AXES ? width : 1));
    return at;
}

// Where the last pack of a flat array starts.
LW_FUNCTION position last_pack(const tile *t) {
    position at = {0, (extents_of(t).along - 1) / PACK * PACK, 0};
    return at;
}

// Whether all the tile's rows exist, and whether all its elements do.
LW_FUNCTION bool has_all_rows(const tile *t) {
    return is_inside(t, moved(t->corner, TILE_ELEMENTS - 1 - (TILE_ALONG - 1) * TILE_INNER));
}

LW_FUNCTION bool has_all_elements(const tile *t) {
    return is_inside(t, moved(t->corner, TILE_ELEMENTS - 1));
}

LW_FUNCTION index_t quotient(index_t number, divisor by) {
    if (sizeof(index_t) == 8) return number / (index_t)by.value;

    return (index_t)((lw_multiply_high((uint32_t)number, by.multiplier) + (uint32_t)number) >>
                     by.shift);
}

// Splits the index within a role into those of its `count` axes, from `first` on.
LW_FUNCTION void unravel(const tile *t, index_t index, int first, int count, index_t *indices) {
    EACH (i, count - 1) {
        int axis = first + count - 1 - i;
        index_t rest = quotient(index, t->arguments->extents[axis]);
        indices[axis] = index - rest * (index_t)t->arguments->extents[axis].value;
        index = rest;
    }
    if (count > 0) indices[first] = index;
}

// Moves a tile through the one row of a pass with barriers.
#define EACH_TILE(t)                                                                               \
    _Pragma("unroll 1") for (t->corner.along = 0; t->corner.along < extents_of(t).along;           \
                             t->corner.along += TILE_ALONG)

// The corner of the first tile that `group` takes, and the number of its chunk.
LW_FUNCTION position corner_of(const tile *t, uint32_t group, uint32_t *chunk) {
    const pass_grid *sizes = &t->arguments->grid;
    index_t band = INNER_AXES ? quotient(group, sizes->inner_tiles) : (index_t)group;
    index_t outer = OUTER_AXES ? quotient(band, sizes->chunks) : 0;
    index_t inner = INNER_AXES ? (index_t)group - band * (index_t)sizes->inner_tiles.value : 0;
    *chunk = (uint32_t)(band - outer * (index_t)sizes->chunks.value);

    index_t along = (index_t)*chunk * (WALKS ? (index_t)sizes->walk : 1);
    position corner = {outer * TILE_OUTER, along * TILE_ALONG, inner * TILE_INNER};
    return corner;
}
