// What the core checks before a driver's product, seen through a driver that only takes notes.
#include "core/device/stream.h"
#include "core/program/product.h"
#include "tests/core/lazy_driver.h"
#include "tests/support/harness.h"

#include <stdlib.h>

static lw_driver_product latest;

static lw_status note_product(__attribute__((unused)) lw_driver_stream *stream,
                              const lw_driver_product *product,
                              __attribute__((unused)) lw_driver_error *error) {
    latest = *product;
    return LW_OK;
}

static int set_up(void **state) {
    lw_driver table = lazy_driver("noting");
    table.product = note_product;
    setenv("LANEWISE_BACKEND", "noting", 1);
    setenv("LANEWISE_CAPABILITIES", "max_product_extent=100,allocation_offset=8", 1);
    return lw_backend_register(&table) == LW_OK ? open_device(state) : -1;
}

// Two products of 3 x 4 and 4 x 5 floats, whose operands are in a buffer of 40.
static lw_status run_with(lw_driver_matrices left, bool *is_taken) {
    LW_AUTO(lw_buffer) *operands = lw_buffer_create(device, sizeof(float[40]));
    LW_AUTO(lw_buffer) *result = lw_buffer_create(device, sizeof(float[2][3][5]));
    product_request request = {
        {0, LW_FLOAT32, 0, 2, 3, 5, 4, left, {.pitch = 5}, {.pitch = 5, .stride = 15}},
        operands,
        operands,
        result,
    };
    return product_run(stream_of(device), &request, is_taken);
}

TEST(matrices_may_end_with_their_buffer_and_no_later) {
    bool is_taken = false;
    assert_ok(run_with((lw_driver_matrices){.offset = 16, .pitch = 6, .stride = 20}, &is_taken));
    assert_true(is_taken);
    assert_int_equal(latest.size, sizeof latest);
    assert_int_equal(latest.left.offset, 8 + 16);

    const lw_driver_matrices outside[] = {
        {.offset = 20, .pitch = 6, .stride = 20},
        {.offset = 16, .transposed = 1, .pitch = 6, .stride = 20},
        {.pitch = UINT64_C(1) << 63},
        {.pitch = 4, .stride = UINT64_C(1) << 62},
    };
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_error(run_with(outside[i], &is_taken), LW_ERROR_INDEX, "outside the left operand");
    assert_error(run_with((lw_driver_matrices){.pitch = 3}, &is_taken), LW_ERROR_ARGUMENT,
                 "3 x 4 items with a pitch of 3");
    assert_int_equal(counter("library_products"), 1);
}

TEST(a_driver_without_both_slots_takes_no_products) {
    bool is_taken = true;
    assert_ok(product_prepare(device, LW_FLOAT32, &is_taken));
    assert_false(is_taken);
}

int main(void) {
    return run_all_tests(set_up, close_device);
}
