#include "tests/array/ops/linalg/reference.h"

#include <stdlib.h>

static lw_array *shaped(int32_t ndim, const int64_t *shape) {
    return keep(lw_empty(device, LW_FLOAT32, ndim, shape));
}

ARRAY_TEST(matmul_names_the_extents_that_differ) {
    lw_array *x = shaped(SHAPE(2, 3, 4));
    assert_error(!lw_matmul(x, shaped(SHAPE(5, 6)), NULL), LW_ERROR_SHAPE,
                 "lw_matmul: shapes (2, 3, 4) and (5, 6) do not fit: axis 2 of the first has 4 "
                 "items against 5 in axis 0 of the second");
    assert_error(!lw_matmul(x, shaped(SHAPE(1)), NULL), LW_ERROR_SHAPE, "4 items against 1");
    assert_error(!lw_matmul(x, shaped(SHAPE(3, 4, 2)), NULL), LW_ERROR_SHAPE,
                 "in their other axes: shapes (2,) and (3,) do not broadcast");
    assert_error(!lw_matmul(x, keep(lw_float(2)), NULL), LW_ERROR_SHAPE, "use multiply");
}

ARRAY_TEST(tensordot_checks_its_lists) {
    lw_array *x = shaped(SHAPE(2, 3));
    int32_t twice[] = {0, -2};
    assert_error(!lw_tensordot(x, x, 1, NULL, NULL, NULL), LW_ERROR_SHAPE, "3 items against 2");
    assert_error(!lw_tensordot(x, x, 3, NULL, NULL, NULL), LW_ERROR_ARGUMENT, "has no 3 axes");
    assert_error(!lw_tensordot(x, x, -1, NULL, NULL, NULL), LW_ERROR_ARGUMENT, "has no -1 axes");
    assert_error(!lw_tensordot(x, x, 1, twice, NULL, NULL), LW_ERROR_ARGUMENT, "both, or neither");
    assert_error(!lw_tensordot(x, x, 2, twice, twice, NULL), LW_ERROR_ARGUMENT, "named twice");
    assert_error(!lw_tensordot(x, x, 1, twice, (int32_t[]){2}, NULL), LW_ERROR_INDEX, "axis 2");

    lw_array *many = shaped(SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1));
    assert_error(!lw_tensordot(many, many, 0, NULL, NULL, NULL), LW_ERROR_SHAPE, "needs 34");
}

ARRAY_TEST(vecdot_does_not_broadcast_the_summed_axis) {
    lw_array *x = shaped(SHAPE(2, 3));
    assert_error(!lw_vecdot(x, shaped(SHAPE(2, 1)), -1), LW_ERROR_SHAPE, "3 items against 1");
    assert_error(!lw_vecdot(x, shaped(SHAPE(4, 3)), -1), LW_ERROR_SHAPE, "in their other axes");
    assert_error(!lw_vecdot(x, shaped(SHAPE(2)), -2), LW_ERROR_INDEX, "axis -2");
    assert_error(!lw_vecdot(x, shaped(0, NULL), -1), LW_ERROR_INDEX, "0-d");
}

ARRAY_TEST(structs_and_failed_operands_are_refused) {
    lw_array *structs = keep(lw_empty(device, affine_dtype(), SHAPE(2, 2)));
    assert_error(!lw_matmul(structs, structs, NULL), LW_ERROR_DTYPE, "has no products");
    assert_error(!lw_vecdot(structs, NULL, 0), LW_ERROR_DTYPE, "lw_matmul");
    assert_error(!lw_tensordot(NULL, structs, 0, NULL, NULL, NULL), LW_ERROR_DTYPE, "lw_matmul");
}

ARRAY_TEST(a_result_that_is_too_large_is_an_error) {
    lw_array *tall = keep(lw_broadcast_to(shaped(SHAPE(2)), SHAPE(INT64_C(1) << 40, 2)));
    assert_error(!lw_matmul(tall, transposed(tall), NULL), LW_ERROR_OVERFLOW, "too large");
}

// No earlier test has loaded the library, which is done once.
ARRAY_TEST(a_named_cblas_that_is_missing_is_an_error) {
    setenv("LANEWISE_BLAS", "libmissing.so", 1);
    lw_array *x = shaped(SHAPE(2, 2));
    assert_error(!lw_matmul(x, x, NULL), LW_ERROR_UNAVAILABLE,
                 "LANEWISE_BLAS names no usable CBLAS: libmissing.so");
}

int main(void) {
    add_settings("LANEWISE_TUNING", "fused_products=0");
    return run_all_tests(open_device, close_device);
}
