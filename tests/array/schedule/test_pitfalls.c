// The small cases that array libraries most often get wrong, with literal values, on every device.
#include "tests/support/arrays.h"
#include "tests/support/describe.h"
#include "tests/support/files.h"

#include <math.h>

enum { MILLION = 1000 * 1000, HALF_ONE = 0x3c00, HALF_5000 = 0x6ce2 };

#define assert_is(call, text) assert_string_equal(describe(keep(call)), text)

static lw_array *stored(lw_array *x) {
    assert_ok(lw_evaluate(1, &x));
    return x;
}

static lw_array *from(lw_array *x, int64_t start) {
    return keep(lw_slice(x, 0, start, INT64_MAX, 1));
}

ARRAY_TEST(an_empty_operand_broadcasts_and_reduces_to_the_identity) {
    lw_array *no_rows = keep(lw_empty(device, LW_FLOAT32, SHAPE(0, 3)));
    assert_is(lw_add(no_rows, FLOAT32S(1, 2, 3)), "float32[0,3]");

    lw_array *none = counting(SHAPE(0));
    assert_is(lw_sum(none, ALL_AXES, NULL), "int64[] 0");
    assert_is(lw_prod(none, ALL_AXES, NULL), "int64[] 1");
}

ARRAY_TEST(empty_rows_keep_their_shape_and_have_no_maximum) {
    lw_array *rows = counting(SHAPE(3, 0));
    assert_is(lw_cumulative_sum(rows, 1, NULL), "int64[3,0]");
    assert_is(lw_sort(rows, 1, NULL), "int32[3,0]");
    assert_is(lw_sum(rows, AXES(1), NULL), "int64[3] 0 0 0");
    assert_is(lw_max(rows, AXES(0), NULL), "int32[0]");
    assert_error(!lw_max(rows, AXES(1), NULL), LW_ERROR_SHAPE, "no items");
}

ARRAY_TEST(halves_are_read_from_a_misaligned_start) {
    lw_array *x = VECTOR(LW_FLOAT16, uint16_t, 0, 0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600,
                         0x4700, 0x4800, 0x4880);
    assert_is(lw_add(from(x, 1), keep(lw_int(1))), "float16[9] 2 3 4 5 6 7 8 9 10");
}

static lw_array *with_predecessors_added(lw_array *x) {
    assert_ok(lw_assign(from(x, 1), formula("x[1:] + x[:-1]", x, NULL)));
    return x;
}

ARRAY_TEST(a_shifted_sum_in_place_reads_the_old_elements) {
    assert_elements(with_predecessors_added(INT32S(1, 2, 3, 4, 5, 6)), int32_t, 1, 3, 5, 7, 9, 11);

    const int32_t *elements = elements_of(with_predecessors_added(counting(SHAPE(MILLION))));
    for (int i = 1; i < MILLION; i++) assert_int_equal(elements[i], 2 * i - 1);
}

ARRAY_TEST(a_large_matrix_takes_its_transpose_in_place) {
    lw_array *x = counting(SHAPE(1000, 1000));
    assert_ok(lw_assign(x, formula("x + x.T", x, NULL)));

    const int32_t *elements = elements_of(x);
    for (int i = 0; i < MILLION; i++) assert_int_equal(elements[i], 1001 * (i / 1000 + i % 1000));
}

ARRAY_TEST(the_first_nan_wins_every_extreme) {
    lw_array *x = FLOAT32S(2, NAN, 9, NAN);
    assert_is(lw_max(x, ALL_AXES, NULL), "float32[] nan");
    assert_is(lw_argmax(x, ALL_AXES, NULL), "int64[] 1");
    assert_is(lw_argmin(x, ALL_AXES, NULL), "int64[] 1");
    assert_is(lw_cumulative_max(x, 0, NULL), "float32[4] 2 nan nan nan");
}

ARRAY_TEST(the_maximum_of_two_zeros_is_positive_in_either_order) {
    assert_elements(keep(lw_max(FLOAT32S(0, -0.0F), ALL_AXES, NULL)), float, 0);
    assert_elements(keep(lw_max(FLOAT32S(-0.0F, 0), ALL_AXES, NULL)), float, 0);
}

ARRAY_TEST(nans_of_either_sign_sort_last) {
    lw_array *x = FLOAT32S(4, -NAN, -INFINITY, NAN, 1, INFINITY);
    assert_is(lw_sort(x, 0, NULL), "float32[6] -inf 1 4 inf nan nan");
    assert_is(lw_argsort(x, 0, NULL), "int64[6] 2 4 0 5 1 3");
}

ARRAY_TEST(a_descending_sort_is_stable) {
    assert_is(lw_argsort(FLOAT32S(1, 2, 1, 2), 0, LW_OPTIONS(lw_sort_options, .descending = 1)),
              "int64[4] 1 3 0 2");
}

ARRAY_TEST(floats_out_of_range_saturate_at_every_length) {
    assert_is(lw_astype(FLOAT32S(260, -2), LW_UINT8), "uint8[2] 255 0");
    assert_is(lw_astype(FLOAT32S(NAN, INFINITY, 3e9F), LW_INT32),
              "int32[3] 0 2147483647 2147483647");

    const float nans[] = {NAN, NAN, NAN, NAN, NAN};
    const uint32_t zeros[5] = {0};
    for (int length = 3; length <= 5; length++)
        assert_elements_at(keep(lw_astype(vector_of(LW_FLOAT32, length, nans), LW_UINT32)), zeros,
                           length * sizeof *zeros);
}

ARRAY_TEST(halves_sum_beyond_2048) {
    uint16_t *elements = scratch(10000, sizeof *elements);
    for (int i = 0; i < 10000; i++) elements[i] = HALF_ONE;

    const uint16_t *running =
        elements_of(keep(lw_cumulative_sum(vector_of(LW_FLOAT16, 5000, elements), 0, NULL)));
    assert_int_equal(running[4999], HALF_5000);

    lw_array *columns = keep(lw_from_host(device, LW_FLOAT16, SHAPE(5000, 2), elements));
    assert_is(lw_sum(columns, AXES(0), NULL), "float16[2] 5000 5000");
}

ARRAY_TEST(a_million_tenths_add_up) {
    lw_array *tenths =
        stored(keep(lw_full(device, LW_FLOAT32, SHAPE(MILLION), keep(lw_float(0.1)))));
    const float *running = elements_of(keep(lw_cumulative_sum(tenths, 0, NULL)));
    assert_float_equal(running[MILLION - 1], 100000, 1);
}

ARRAY_TEST(a_scan_composes_the_earlier_map_first) {
    lw_array *maps = vector_of(affine_dtype(), 3, (affine[]){{2, 1}, {3, 4}, {5, 6}});
    assert_elements(keep(lw_scan(affine_operator(), maps, 0, NULL)), uint32_t, 2, 1, 6, 7, 30, 41);
}

ARRAY_TEST(a_short_sum_loses_no_element) {
    assert_is(lw_sum(FLOAT32S(1, 2, 4, 8, 16), ALL_AXES, NULL), "float32[] 31");
}

FILE_TEST(every_version_and_order_of_a_file_reaches_the_device) {
    static const int16_t six[] = {0, 1, 2, 3, 4, 5};

    for (int version = 1; version <= 3; version++) {
        write_npy("c.npy", version, "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3)}",
                  six, sizeof six);
        LW_AUTO(lw_array) *loaded = lw_load(device, "c.npy");
        assert_string_equal(describe(loaded), "int16[2,3] 0 1 2 3 4 5");
    }

    write_npy("f.npy", 1, "{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3)}", six,
              sizeof six);
    LW_AUTO(lw_array) *loaded = lw_load(device, "f.npy");
    assert_string_equal(describe(loaded), "int16[2,3] 0 2 4 1 3 5");
}

ARRAY_TEST(the_rarer_floats_come_back_as_they_went) {
    assert_string_equal(describe(VECTOR(LW_FLOAT16, uint16_t, 0x0001, 0xc100, 0xfc00, 0x7e00)),
                        "float16[4] 5.96046e-08 -2.5 -inf nan");
    assert_string_equal(describe(VECTOR(LW_BFLOAT16, uint16_t, 0x3f80, 0xc020)),
                        "bfloat16[2] 1 -2.5");
    assert_string_equal(describe(vector_of(LW_COMPLEX64, 2, (float[]){1, 2, -0.5F, -4})),
                        "complex64[2] 1+2j -0.5-4j");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
