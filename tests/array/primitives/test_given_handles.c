// A handle that is set in an option struct is used, or refused where only a flag can say how.
#include "tests/support/arrays.h"

ARRAY_TEST(a_scatter_uses_its_operator_and_its_mask) {
    lw_array *cells = INT32S(1, 2);
    lw_array *mask = VECTOR(LW_BOOL, uint8_t, 1, 1, 0);
    lw_operator *sum = keep_operator("sum", LW_INT32);

    assert_ok(lw_scatter(cells, 0, INT32S(0, 0, 1), INT32S(10, 20, 30),
                         LW_OPTIONS(lw_scatter_options, .op = sum, .mask = mask)));
    assert_elements(cells, int32_t, 31, 2);
}

ARRAY_TEST(a_scan_uses_its_carry) {
    const lw_scan_options *options = LW_OPTIONS(lw_scan_options, .carry = keep(lw_int(100)));
    assert_elements(keep(lw_cumulative_sum(INT32S(1, 2), 0, options)), int64_t, 101, 103);
}

ARRAY_TEST(a_scan_refuses_segments_of_no_kind) {
    const lw_scan_options *options = LW_OPTIONS(lw_scan_options, .segments = INT32S(0, 1));
    assert_error(!lw_cumulative_sum(INT32S(1, 2), 0, options), LW_ERROR_ARGUMENT,
                 "LW_SCAN_BY_KEYS");
}

ARRAY_TEST(a_difference_uses_its_ends) {
    const lw_diff_options *options =
        LW_OPTIONS(lw_diff_options, .prepend = INT32S(0), .append = INT32S(9));
    assert_elements(keep(lw_diff(INT32S(1, 3), 0, 1, options)), int32_t, 1, 2, 6);
}

ARRAY_TEST(a_subscript_without_its_kind_is_refused) {
    lw_array *x = INT32S(1, 2);
    assert_error(!lw_get(x, 1, &(lw_subscript){.array = INT32S(0)}), LW_ERROR_ARGUMENT, "kind");
    assert_error(!lw_get(x, 1, &(lw_subscript){.index = 1}), LW_ERROR_ARGUMENT, "kind");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
