// An operand whose items each start a row, in which a gather or a scatter names a place. Follows
// operand.h, and also takes PLACE, the type of the places. Only those within the row are touched.

LW_FUNCTION bool NAME(is_in_reach)(const tile *t, PLACE place) {
    uint64_t length = (uint64_t)t->arguments->rows[OPERAND].length;
    if (sizeof(PLACE) == 4 && sizeof(index_t) == 4) return (uint32_t)place < (uint32_t)length;

    return (uint64_t)(int64_t)place < length;
}

LW_FUNCTION index_t NAME(distance_to)(const tile *t, int slot, PLACE place, const bool whole) {
    return NAME(distance_in_pack)(t, slot / WIDTH, slot % WIDTH, whole) +
           (index_t)place * (index_t)t->arguments->rows[OPERAND].step;
}

LW_FUNCTION T NAME(gather)(const tile *t, int slot, PLACE place, const bool whole) {
    union {
        uint32_t word[(sizeof(T) + 3) / 4];
        T item;
    } zero = {{0}};
    if (!NAME(is_in_reach)(t, place)) return zero.item;

    return *(LW_GLOBAL T *)(NAME(first)(t) + NAME(distance_to)(t, slot, place, whole));
}
