// Places in a pass with barriers, which has one axis and one element for each lane. Such a pass has
// many operands, so they share these functions, and compile much sooner than with places.h.
// Follows tile.h.

LW_FUNCTION index_t own_element(const tile *t) { return t->corner.along + (index_t)t->thread; }

// A lane beyond the edge or the row touches nothing, since another may be writing there.
LW_FUNCTION bool has_place(const tile *t, int operand, int64_t place) {
    return (own_element(t) < (index_t)t->arguments->grid.along) &
           ((uint64_t)place < (uint64_t)t->arguments->rows[operand].length);
}

LW_FUNCTION LW_GLOBAL char *place_address(const tile *t, int operand, int64_t place) {
    return t->data[operand] + t->arguments->offsets[operand] +
           own_element(t) * t->arguments->strides[operand * AXES] +
           place * t->arguments->rows[operand].step;
}

#define DEFINE_GATHER(name, T, operand)                                                            \
    LW_FUNCTION T name(const tile *t, int slot, int64_t place, const bool whole) {                 \
        union {                                                                                    \
            uint32_t word[(sizeof(T) + 3) / 4];                                                    \
            T element;                                                                             \
        } zero = {{0}};                                                                            \
        if (!has_place(t, operand, place)) return zero.element;                                    \
        return *(LW_GLOBAL T *)place_address(t, operand, place);                                   \
    }

#define DEFINE_SCATTER(name, T, operand, PLACE)                                                    \
    LW_FUNCTION void name(const tile *t, const T *element, const PLACE *place, const bool whole) { \
        if (has_place(t, operand, *place))                                                         \
            LW_RACING_STORE((LW_GLOBAL T *)place_address(t, operand, *place), *element);           \
    }
