// An operand whose elements each start a row, in which a gather or a scatter names a place. Only
// places within the row are touched. Follows operand.h, and also takes:
//
//     PLACE          the type of the places
//     DENSE_ROWS     the elements of a row lie side by side
//     SINGLE_ELEMENTS   a row has one element

LW_FUNCTION bool NAME(is_in_reach)(const tile *t, PLACE place) {
    uint64_t length = (uint64_t)t->arguments->rows[OPERAND].length;
    if (sizeof(PLACE) == 4 && sizeof(index_t) == 4) return (uint32_t)place < (uint32_t)length;

    return (uint64_t)(int64_t)place < length;
}

// From the operand's first element. For a place that is out of reach it wraps, and is not used.
LW_FUNCTION int64_t NAME(distance_to)(const tile *t, int slot, PLACE place, const bool whole) {
    int64_t start = NAME(distance_in_pack)(t, slot / WIDTH, slot % WIDTH, whole);
    int64_t step = DENSE_ROWS ? (index_t)sizeof(T) : (index_t)t->arguments->rows[OPERAND].step;
    if (sizeof(PLACE) == 4 && sizeof(index_t) == 4) return start + place * step;

    return (int64_t)((uint64_t)start + (uint64_t)place * (uint64_t)step);
}

LW_FUNCTION LW_GLOBAL T *NAME(element_at)(const tile *t, int slot, PLACE place, const bool whole) {
    if (!DENSE_ROWS)
        return (LW_GLOBAL T *)(NAME(first)(t) + NAME(distance_to)(t, slot, place, whole));

    return (LW_GLOBAL T *)(NAME(first)(t) + NAME(distance_to)(t, slot, 0, whole)) + place;
}

// Reads the row's first element rather than branch. A gather's rows are not empty.
LW_FUNCTION T NAME(gather)(const tile *t, int slot, PLACE place, const bool whole) {
    bool is_there = NAME(is_in_reach)(t, place);

    T element = *NAME(element_at)(t, slot, is_there ? place : 0, whole);
    return is_there ? element : NAME(zero)();
}
