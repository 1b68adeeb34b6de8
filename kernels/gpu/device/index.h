// An operand that reads no memory, since its distances are its elements. Follows operand.h.

LW_FUNCTION void NAME(load)(const tile *t, T *values, const bool whole) {
    T first = (T)t->arguments->offsets[OPERAND];
    EACH (pack, COUNT / WIDTH) {
        EACH (i, WIDTH) {
            values[pack * WIDTH + i] = first + (T)NAME(distance_in_pack)(t, pack, i, whole);
        }
    }
}
