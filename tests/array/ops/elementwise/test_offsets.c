// Wide accesses need aligned addresses, and a view may start anywhere.
#include "tests/array/ops/elementwise/exact.h"

#include <string.h>

enum { OFFSETS = 16, LENGTH = 5003, ROOM = LENGTH + OFFSETS };

// Element i is `first` + i % 100, or its lowest bit for bool.
static char *ramp(lw_dtype dtype, int first) {
    long double *numbers = scratch((int64_t)2 * ROOM, sizeof *numbers);
    size_t size = (size_t)lw_dtype_size(dtype);
    char *whole = scratch(ROOM, size);
    lw_kind kind = lw_dtype_kind(dtype);

    for (int64_t i = 0; i < ROOM; i++) {
        int number = first + (int)(i % 100);
        numbers[kind == LW_KIND_COMPLEX ? 2 * i : i] = number;
        whole[i * size] = (char)(kind == LW_KIND_BOOL ? number % 2 : number);
    }

    bool is_floating = kind == LW_KIND_FLOAT || kind == LW_KIND_COMPLEX;
    return is_floating ? elements_of(array_of_numbers(dtype, ROOM, numbers)) : whole;
}

static void check_offset(lw_dtype dtype, const char *elements, const char *successors, int from,
                         int to) {
    size_t size = (size_t)lw_dtype_size(dtype);
    lw_array *source = keep(lw_slice(vector_of(dtype, ROOM, elements), 0, from, from + LENGTH, 1));
    lw_array *whole = vector_of(dtype, ROOM, elements);
    assert_ok(lw_assign(keep(lw_slice(whole, 0, to, to + LENGTH, 1)),
                        formula(dtype == LW_BOOL ? "~x" : "x + 1", source, NULL)));

    char *expected = memcpy(scratch(ROOM, size), elements, ROOM * size);
    memcpy(expected + to * size, successors + from * size, LENGTH * size);
    assert_elements_at(whole, expected, ROOM * size);
}

ARRAY_TEST(every_type_is_read_and_written_at_every_offset) {
    for (lw_dtype dtype = LW_BOOL; dtype <= LW_COMPLEX128; dtype++) {
        if ((dtype == LW_FLOAT64 || dtype == LW_COMPLEX128) && !property("float64")) continue;

        const char *elements = ramp(dtype, 0);
        const char *successors = ramp(dtype, 1);
        for (int offset = 0; offset < OFFSETS; offset++) {
            check_offset(dtype, elements, successors, offset, 0);
            check_offset(dtype, elements, successors, 0, offset);
        }
        release_kept(NULL);
    }
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
