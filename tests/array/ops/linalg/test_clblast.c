// CLBlast takes long to compile on PoCL, so this is one product for each of its two calls.
#include "tests/array/ops/linalg/reference.h"

ARRAY_TEST(views_and_broadcast_batches_reach_clblast_as_they_are) {
    need_library();
    lw_array *part = keep(lw_slice(numbers(LW_FLOAT32, SHAPE(3, 9)), 1, 2, 7, 1));
    assert_direct(part, transposed(numbers(LW_FLOAT32, SHAPE(4, 5))), 1);
    assert_direct(part, numbers(LW_FLOAT32, SHAPE(2, 5, 4)), 1);
}

ARRAY_TEST(a_vector_goes_to_the_generated_reduce) {
    need_library();
    cost paid = check_matmul(numbers(LW_FLOAT32, SHAPE(3, 5)), numbers(LW_FLOAT32, SHAPE(5)));
    assert_int_equal(paid.library_products, 0);
}

int main(void) {
    add_settings("LANEWISE_TUNING", "fused_products=0");
    return run_all_tests(open_device, close_device);
}
