#include "tests/array/ops/indexing/shorthand.h"

#include <math.h>

ARRAY_TEST(structs_have_no_order_and_a_failure_leaves_no_outputs) {
    lw_array *structs = ZEROS(affine_dtype(), 2);
    lw_array *values = structs;
    assert_error(lw_unique(structs, LW_FIT, &values, NULL, NULL, NULL, NULL), LW_ERROR_DTYPE,
                 "no order");
    assert_null(values);
    assert_error(!lw_isin(structs, structs, NULL), LW_ERROR_DTYPE, "no order");
    assert_error(!lw_histogram(structs, 2, 0, 1, NULL), LW_ERROR_DTYPE, "real numbers");
}

ARRAY_TEST(a_search_checks_its_shapes_and_flags) {
    lw_array *x = INT32S(1, 2);
    lw_searchsorted_options options = {sizeof options, LW_SEARCH_SORTER, INT32S(0)};
    assert_error(!lw_searchsorted(counting(SHAPE(2, 2)), x, NULL), LW_ERROR_SHAPE, "1-d");
    assert_error(!lw_searchsorted(x, x, &options), LW_ERROR_SHAPE, "sorter has shape (1,)");
    options.flags = 0;
    assert_error(!lw_searchsorted(x, x, &options), LW_ERROR_SHAPE, "sorter has shape (1,)");
    options.flags = 4;
    assert_error(!lw_searchsorted(x, x, &options), LW_ERROR_ARGUMENT, "0x4");
}

ARRAY_TEST(bins_must_be_possible) {
    lw_array *x = FLOAT32S(1, 2);
    assert_error(!lw_histogram(x, 0, 0, 1, NULL), LW_ERROR_ARGUMENT, "at least 1 bin");
    assert_error(!lw_histogram(x, 2, 1, 0, NULL), LW_ERROR_ARGUMENT, "from 1 to 0");
    assert_error(!lw_histogram(x, 2, 0, NAN, NULL), LW_ERROR_ARGUMENT, "finite");
    assert_error(!lw_histogram(x, 99, 1e7, 1e7 + 1, NULL), LW_ERROR_ARGUMENT, "distinct edges");
    assert_error(!lw_histogram(INT32S(0), (int64_t)1 << 45, 0, 1, NULL), LW_ERROR_MEMORY,
                 "take fewer");
    assert_error(!lw_histogram_by_edges(x, FLOAT32S(1), NULL), LW_ERROR_SHAPE, "at least 2");
    assert_error(!lw_histogramdd(0, &x, NULL, NULL), LW_ERROR_ARGUMENT, "not 0");
    assert_error(!lw_bincount(x, 2, NULL), LW_ERROR_DTYPE, "lw_histogram");
    assert_error(!lw_bincount(INT32S(1), -3, NULL), LW_ERROR_ARGUMENT, "-3");
}

ARRAY_TEST(weights_must_fit_the_elements) {
    lw_histogram_options options = {sizeof options, LW_HISTOGRAM_WEIGHTS, FLOAT32S(1, 2, 3)};
    assert_error(!lw_bincount(INT32S(0, 1), 2, &options), LW_ERROR_SHAPE, "(3,)");
    options.flags = 4;
    assert_error(!lw_bincount(INT32S(0, 1), 2, &options), LW_ERROR_ARGUMENT, "0x4");
}

ARRAY_TEST(a_null_handle_keeps_the_earlier_error) {
    lw_array *x = INT32S(1);
    assert_null(lw_index(x, 0, 77));
    assert_error(lw_unique(NULL, LW_FIT, NULL, NULL, NULL, NULL, NULL), LW_ERROR_INDEX, "77");
    assert_error(!lw_isin(x, NULL, NULL), LW_ERROR_INDEX, "77");
    assert_error(!lw_bincount(NULL, 1, NULL), LW_ERROR_INDEX, "77");
    assert_error(!lw_histogram_by_edges(x, NULL, NULL), LW_ERROR_INDEX, "77");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
