#include "tests/array/ops/indexing/shorthand.h"

#include <math.h>

ARRAY_TEST(a_filter_keeps_the_chosen_elements_along_an_axis) {
    lw_array *kept = keep(lw_filter(counting(SHAPE(2, 3)), -1, BOOLS(1, 0, 1), LW_FIT, NULL));
    assert_shape(kept, 2, 2);
    assert_elements(kept, int32_t, 0, 2, 3, 5);
}

ARRAY_TEST(a_capacity_drops_or_pads_and_the_count_stays_true) {
    lw_array *count;
    lw_array *mask = BOOLS(1, 0, 1, 1);
    assert_elements(keep(lw_filter(INT32S(5, 6, 7, 8), 0, mask, 2, &count)), int32_t, 5, 7);
    assert_elements(keep(count), int64_t, 3);
    assert_elements(keep(lw_filter(INT32S(5, 6, 7, 8), 0, mask, 5, NULL)), int32_t, 5, 7, 8, 0, 0);
}

ARRAY_TEST(a_partition_moves_whole_rows) {
    lw_array *count;
    lw_array *parted = keep(lw_partition_by_mask(counting(SHAPE(3, 2)), 0, BOOLS(0, 1, 0), &count));
    assert_elements(parted, int32_t, 2, 3, 0, 1, 4, 5);
    assert_elements(keep(count), int64_t, 1);
}

ARRAY_TEST(nothing_is_selected_from_no_elements) {
    lw_array *count;
    assert_shape(keep(lw_partition_by_mask(ZEROS(LW_INT32, 0), 0, ZEROS(LW_BOOL, 0), &count)), 0);
    assert_elements(keep(count), int64_t, 0);
    assert_shape(keep(lw_nonzero(ZEROS(LW_INT32, 3, 0), LW_FIT, NULL)), 2, 0);
}

ARRAY_TEST(nonzero_gives_a_row_of_indices_for_each_axis) {
    lw_array *x = SHAPED(FLOAT32S(0, NAN, -0.0f, 2, 0, -1), 2, 3);
    lw_array *indices = keep(lw_nonzero(x, LW_FIT, NULL));
    assert_shape(indices, 2, 3);
    assert_elements(indices, int64_t, 0, 1, 1, 1, 0, 2);

    lw_array *count;
    assert_elements(keep(lw_nonzero(x, 4, &count)), int64_t, 0, 1, 1, 0, 1, 0, 2, 0);
    assert_elements(keep(count), int64_t, 3);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
