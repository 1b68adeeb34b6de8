// Arrays as text. The tests of the CLI and of Python cover the digits of each dtype.
#include "tests/support/arrays.h"

#define assert_text(array, expected, ...)                                                          \
    do {                                                                                           \
        char *found = lw_array_text(array, LW_OPTIONS(lw_text_options, __VA_ARGS__));              \
        assert_made(found);                                                                        \
        assert_string_equal(found, expected);                                                      \
        lw_string_release(found);                                                                  \
    } while (0)

ARRAY_TEST(rows_are_indented_and_wrapped) {
    assert_text(counting(SHAPE(2, 2)), "[[0, 1],\n    [2, 3]]", .indent = 3);
    assert_text(counting(SHAPE(5)), "[0, 1, 2,\n 3, 4]", .line_width = 10);
    assert_text(counting(SHAPE(2)), "[0,\n 1]", .line_width = 1);
    assert_text(counting(SHAPE(2, 0)), "[]", .indent = 3);
}

ARRAY_TEST(a_long_axis_shows_its_ends) {
    assert_text(counting(SHAPE(LW_MAX_WHOLE_TEXT + 1)), "[   0,    1,    2, ...,  998,  999, 1000]",
                .indent = 0);
}

ARRAY_TEST(a_float_has_the_fewest_digits_within_the_limit) {
    assert_text(FLOAT32S(0.1F, 1.0F / 3), "[       0.1, 0.33333334]", .max_digits = 0);
    assert_text(FLOAT32S(0.1F, 1.0F / 3), "[  0.1, 0.333]", .max_digits = 3);
}

ARRAY_TEST(a_long_array_in_a_struct_is_abridged_on_request) {
    lw_dtype row = lw_dtype_struct("row", 1, &(lw_field){"cells", LW_INT8, 7});
    lw_array *x = vector_of(row, 1, (int8_t[]){1, 2, 3, 4, 5, 6, 7});
    assert_text(x, "[([1, 2, 3, 4, 5, 6, 7])]", .max_struct_entries = 0);
    assert_text(x, "[([1, 2, 3, ..., 5, 6, 7])]", .max_struct_entries = 6);
}

ARRAY_TEST(a_negative_indent_is_refused) {
    assert_error(!lw_array_text(INT32S(1), LW_OPTIONS(lw_text_options, .indent = -1)),
                 LW_ERROR_ARGUMENT, "the indent is -1");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
