// Reduces and scans of split arrays, beside those of the whole on one device.
#include "tests/distributed/ranks.h"

#include <math.h>

enum { LENGTH = 50021 };

ARRAY_TEST(an_operator_that_does_not_commute_keeps_the_order_of_the_ranks) {
    lw_operator *op = affine_operator();
    lw_array *whole = random_of(affine_dtype(), SHAPE(LENGTH));
    lw_array *total = keep(lw_reduce(op, whole, ALL_AXES, NULL));
    lw_array *running = keep(lw_scan(op, whole, 0, NULL));

    for (split how = 0; how < SPLIT_COUNT; how++) {
        lw_array *part = part_of(whole, how);
        assert_same(keep(lw_mpi_reduce(comm, op, part, ALL_AXES, NULL)), total);
        assert_same(keep(lw_mpi_scan(comm, op, part, -1, NULL)), own_rows(running, how));
    }
}

ARRAY_TEST(a_scan_is_exclusive_or_reversed_from_a_carry_and_gives_its_total) {
    lw_operator *op = affine_operator();
    lw_array *whole = random_of(affine_dtype(), SHAPE(LENGTH));
    lw_array *carry = keep(lw_scalar(affine_dtype(), &(affine){3, 7}));

    for (split how = 0; how < SPLIT_COUNT; how++) {
        uint32_t flags =
            LW_SCAN_CARRY | (how & 1 ? LW_SCAN_EXCLUSIVE : 0) | (how & 2 ? LW_SCAN_REVERSE : 0);
        lw_array *total;
        lw_scan_options options = {sizeof options, flags, carry, .total = &total};

        lw_array *expected = keep(lw_scan(op, whole, 0, &options)), *expected_total = keep(total);
        lw_array *running = keep(lw_mpi_scan(comm, op, part_of(whole, how), 0, &options));
        assert_same(running, own_rows(expected, how));
        assert_same(keep(total), expected_total);
    }
}

static int64_t own_live_bytes(void) {
    int64_t bytes = -1;
    assert_ok(lw_device_synchronize(own_device));
    assert_ok(lw_device_counter(own_device, "live_bytes", &bytes));
    return bytes;
}

// The first round may leave the communicator its staging memory.
ARRAY_TEST(calls_nest_in_a_scope) {
    lw_array *part = part_of(INT32S(1, 2, 3, 4, 5, 6), EVEN);
    assert_ok(lw_evaluate(1, &part));

    int64_t live_bytes[2];
    for (int round = 0; round < 2; round++) {
        lw_scope scope = lw_scope_begin();
        lw_operator *sum = lw_operator_find("sum", LW_INT32);
        lw_array *squares = lw_square(part), *total;
        assert_ok(lw_evaluate(1, &squares));
        assert_made(
            lw_mpi_scan(comm, sum, squares, 0, LW_OPTIONS(lw_scan_options, .total = &total)));

        lw_mpi_comm *other = lw_mpi_comm_create(MPI_COMM_WORLD, NULL);
        int twice = 0;
        assert_ok(
            LW_READ(lw_add(total, lw_mpi_reduce(other, sum, squares, ALL_AXES, NULL)), &twice, 1));
        assert_int_equal(twice, 182);
        lw_scope_end(scope);
        live_bytes[round] = own_live_bytes();
    }
    assert_int_equal(live_bytes[1], live_bytes[0]);
}

ARRAY_TEST(a_carry_is_used_without_its_flag) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *part = part_of(INT32S(1, 2, 3, 4), EVEN);
    const lw_scan_options *options = LW_OPTIONS(lw_scan_options, .carry = keep(lw_int(100)));
    assert_same(keep(lw_mpi_scan(comm, sum, part, 0, options)),
                own_rows(INT32S(101, 103, 106, 110), EVEN));
}

ARRAY_TEST(integers_fold_exactly_along_any_axes) {
    lw_operator *sum = keep_operator("sum", LW_INT64);
    lw_array *whole = random_of(LW_INT32, SHAPE(1500, 3, 5)), *part = part_of(whole, UNEVEN);
    const lw_reduce_options *keeping = LW_OPTIONS(lw_reduce_options, .keepdims = 1);

    assert_same(keep(lw_mpi_reduce(comm, sum, part, AXES(-1, 0), keeping)),
                keep(lw_sum(whole, AXES(0, 2), keeping)));
    assert_same(keep(lw_mpi_reduce(comm, sum, part, AXES(1), NULL)),
                own_rows(keep(lw_sum(whole, AXES(1), NULL)), UNEVEN));
    for (int32_t axis = 0; axis < 2; axis++)
        assert_same(keep(lw_mpi_scan(comm, sum, part, axis, NULL)),
                    own_rows(keep(lw_cumulative_sum(whole, axis, NULL)), UNEVEN));
}

ARRAY_TEST(no_rows_on_any_rank_give_the_identity) {
    lw_operator *op = affine_operator();
    lw_array *nothing = keep(lw_empty(own_device, affine_dtype(), SHAPE(0)));
    assert_elements(keep(lw_mpi_reduce(comm, op, nothing, ALL_AXES, NULL)), affine, {1, 0});
    assert_shape(keep(lw_mpi_scan(comm, op, nothing, 0, NULL)), 0);

    lw_array *no_columns = keep(lw_empty(own_device, affine_dtype(), SHAPE(200, 0)));
    assert_shape(keep(lw_mpi_scan(comm, op, no_columns, 0, NULL)), 200, 0);
}

static void assert_near(lw_array *floats, lw_array *expected) {
    const float *elements = elements_of(floats), *wanted = elements_of(expected);
    assert_int_equal(lw_array_size(floats), lw_array_size(expected));
    for (int64_t i = 0; i < lw_array_size(expected); i++)
        assert_true(fabsf(elements[i] - wanted[i]) <= 1e-5F * wanted[i]);
}

ARRAY_TEST(floats_are_right_within_rounding_with_the_same_bits_each_time_and_on_each_rank) {
    lw_operator *sum = keep_operator("sum", LW_FLOAT32);
    lw_array *whole = random_of(LW_FLOAT32, SHAPE(LENGTH)), *part = part_of(whole, UNEVEN);

    lw_array *running = keep(lw_mpi_scan(comm, sum, part, 0, NULL));
    assert_near(running, own_rows(keep(lw_cumulative_sum(whole, 0, NULL)), UNEVEN));
    assert_same(keep(lw_mpi_scan(comm, sum, part, 0, NULL)), running);

    lw_array *total = keep(lw_mpi_reduce(comm, sum, part, ALL_AXES, NULL));
    assert_near(total, keep(lw_sum(whole, ALL_AXES, NULL)));
    assert_same(keep(lw_mpi_broadcast(comm, total, size - 1)), total);
}

// In float16, 2048 + 1 is 2048, and the first two rows add up to infinity.
ARRAY_TEST(sums_of_float16_stay_in_float32_between_the_ranks) {
    lw_operator *sum = keep_operator("sum", LW_FLOAT16);
    lw_array *whole =
        keep(lw_astype(FLOAT32S(60000, 60000, -60000, -60000, 2048, 1, 1, 0), LW_FLOAT16));
    lw_array *part = part_of(whole, EVEN);

    assert_same(keep(lw_mpi_reduce(comm, sum, part, ALL_AXES, NULL)),
                keep(lw_sum(whole, ALL_AXES, NULL)));
    assert_same(keep(lw_mpi_scan(comm, sum, part, 0, NULL)),
                own_rows(keep(lw_cumulative_sum(whole, 0, NULL)), EVEN));
}

// Of three ranks, the first has a total of 2^200 and the second one of 2^-200.
ARRAY_TEST(products_keep_their_exponent_apart_between_the_ranks) {
    lw_operator *prod = keep_operator("prod", LW_FLOAT32);
    lw_array *part = part_of(FLOAT32S(0x1p100F, 0x1p100F, 0x1p-100F, 0x1p-100F, 3, 1), EVEN);
    assert_elements(keep(lw_mpi_reduce(comm, prod, part, ALL_AXES, NULL)), float, 3);

    lw_array *total;
    lw_scan_options options = {sizeof options, .carry = keep(lw_float(2)), .total = &total};
    lw_array *running = keep(lw_mpi_scan(comm, prod, part, 0, &options));
    assert_same(running, own_rows(FLOAT32S(0x1p101F, INFINITY, 0x1p101F, 2, 6, 6), EVEN));
    assert_elements(keep(total), float, 6);
}

int main(void) {
    return run_on_ranks();
}
