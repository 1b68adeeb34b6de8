// Where an operand's elements lie. Included once for each instruction that has an operand, with:
//
//     T, NAME(function), OPERAND
//     PER_ROW     it has one element for each row (or each chunk of a row), not for each position
//     MOVES       a bit for each axis along which its stride is not zero
//     NEXT        the stride of the last axis, if the elements of a pack lie side by side; else 0
//
// In the files that follow it, `whole` is a constant that says that the tile has no edge.

#define COUNT (PER_ROW ? ROWS : SLOTS)
#define WIDTH (PER_ROW ? PACK_INNER : PACK)

// Whether the elements of a pack lie one stride apart. IS_FLAT says that all of the operand's do,
// across the axes of the last role.
#define IS_EVEN (!PACKS_CROSS || WIDTH == 1 || IS_FLAT(OPERAND))

LW_FUNCTION T NAME(zero)(void) {
    union {
        uint32_t word[(sizeof(T) + 3) / 4];
        T element;
    } zero = {{0}};
    return zero.element;
}

LW_FUNCTION index_t NAME(stride)(const tile *t, int axis) {
    if (NEXT && axis == AXES - 1) return NEXT;

    return (uint64_t)MOVES >> axis & 1 ? (index_t)t->arguments->strides[OPERAND * AXES + axis] : 0;
}

// From the operand's first element.
LW_FUNCTION index_t NAME(distance)(const tile *t, position at) {
    const int along_axes = IS_FLAT(OPERAND) && !INNER_AXES ? 1 : ALONG_AXES;
    const int inner_axes = IS_FLAT(OPERAND) && INNER_AXES ? 1 : INNER_AXES;

    index_t indices[AXES] = {0};
    unravel(t, at.outer, 0, OUTER_AXES, indices);
    unravel(t, PER_ROW ? 0 : at.along, LAST_ALONG_AXIS + 1 - along_axes, along_axes, indices);
    unravel(t, at.inner, AXES - inner_axes, inner_axes, indices);
    if (PER_ROW) indices[LAST_ALONG_AXIS] = (index_t)t->chunk;

    index_t distance = 0;
    EACH (axis, AXES) distance += indices[axis] * NAME(stride)(t, axis);
    return distance;
}

LW_FUNCTION LW_GLOBAL char *NAME(first)(const tile *t) {
    return t->data[OPERAND] + t->arguments->offsets[OPERAND];
}

LW_FUNCTION LW_GLOBAL char *NAME(address)(const tile *t, position at) {
    return NAME(first)(t) + NAME(distance)(t, at);
}

LW_FUNCTION position NAME(position)(const tile *t, int i) {
    position at = slot_position(t, t->corner, PER_ROW ? first_slot_of(i) : i);
    if (PER_ROW) at.along = 0;
    return at;
}

// The distance of element `i` of a pack, or of the nearest that exists.
LW_FUNCTION index_t NAME(distance_in_pack)(const tile *t, int pack, int i, const bool whole) {
    position at = NAME(position)(t, pack * WIDTH);
    if (!whole) return NAME(distance)(t, clamped(t, moved(at, i), 1));
    if (!IS_EVEN) return NAME(distance)(t, moved(at, i));

    return NAME(distance)(t, at) + i * NAME(stride)(t, AXES - 1);
}
