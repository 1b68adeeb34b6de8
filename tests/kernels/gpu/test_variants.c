// Every kind of kernel compiles, at the sizes that pick its tuned tiles. The mock CUDA driver runs
// nothing and touches no memory, so results are other tests' business.
#include "tests/support/arrays.h"

static lw_array *unset(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    return keep(lw_empty(device, dtype, ndim, shape));
}

static void assert_launches(lw_array *result) {
    int64_t before = counter("launches");
    assert_ok(lw_evaluate(1, &result));
    assert_true(counter("launches") > before);
}

ARRAY_TEST(every_way_through_a_tile_compiles) {
    static const char *const formulas[] = {
        "2.5 * x + x",
        "copy(x.T)",
        "x[:, 1:] + x[0, 1:]",
        "flip(x) * 2",
        "sum(x)",
        "sum(x, axis=0)",
        "max(x, axis=1)",
        "sum(x.reshape(-1, 4), axis=0)",
        "sum(x.reshape(-1, 4), axis=1)",
        "sum(x[:, :5], axis=1)",
        "cumsum(where(x > 0.5, x * x, 0)) * 0.5",
        "cumsum(x[0, :1000])",
        "cumsum(x[0, 1:])",
        "cumsum(x, axis=0)",
        "cumsum(x, axis=1)",
        "cumsum(x.reshape(-1, 4), axis=0)",
        "exp(x - max(x, axis=1, keepdims=True)) / sum(x, axis=1, keepdims=True)",
    };
    lw_array *x = unset(LW_FLOAT32, SHAPE(16384, 8192));

    for (size_t i = 0; i < COUNT_OF(formulas); i++) assert_launches(formula(formulas[i], x, NULL));
}

ARRAY_TEST(a_long_scan_is_one_chain_of_wide_accesses) {
    lw_array *running = formula("cumsum(x)", unset(LW_FLOAT32, SHAPE(1 << 28)), NULL);
    assert_true(plan_has(running, "chained chunks"));
    assert_true(plan_has(running, "16 bytes at a time"));
}

ARRAY_TEST(wide_indices_compile) {
    lw_array *x = unset(LW_UINT8, SHAPE(3, (int64_t)1 << 31));
    assert_true(plan_has(formula("x + 1", x, NULL), "typedef int64_t index_t"));

    assert_launches(formula("x[::2, 1:] + 1", x, NULL));
    assert_launches(formula("sum(x)", x, NULL));
    assert_launches(formula("cumsum(x, dtype=uint8)", x, NULL));
}

ARRAY_TEST(user_operators_compile) {
    lw_array *x = unset(affine_dtype(), SHAPE(1 << 26));
    lw_scan_options options = {sizeof options, LW_SCAN_REVERSE | LW_SCAN_EXCLUSIVE};

    assert_launches(keep(lw_reduce(affine_operator(), x, ALL_AXES, NULL)));
    assert_launches(keep(lw_scan(affine_operator(), x, 0, &options)));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
