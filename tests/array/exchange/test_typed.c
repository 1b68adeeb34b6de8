// Reads and writes that convert or refuse.
#include "tests/support/arrays.h"

#include <complex.h>

ARRAY_TEST(integers_are_read_as_their_values) {
    lw_array *x = INT32S(1, -2, 16777216);
    float floats[3];
    double doubles[3];
    int64_t wide[3];
    assert_ok(LW_READ(x, floats, 3));
    assert_ok(LW_READ(x, doubles, 3));
    assert_ok(LW_READ(keep(lw_flip(x, ALL_AXES)), wide, 3));

    assert_memory_equal(floats, ((float[]){1, -2, 16777216}), sizeof floats);
    assert_memory_equal(doubles, ((double[]){1, -2, 16777216}), sizeof doubles);
    assert_memory_equal(wide, ((int64_t[]){16777216, -2, 1}), sizeof wide);
}

ARRAY_TEST(a_long_integer_is_rounded_once) {
    float nearest;
    assert_ok(LW_READ(keep(lw_int((1LL << 60) + (1LL << 36) + 1)), &nearest, 1));
    assert_true(nearest == 0x1.000002p60F);
}

ARRAY_TEST(each_kind_is_read_as_the_higher_ones) {
    unsigned char truth;
    double complex z;
    float widened;
    assert_ok(LW_READ(keep(lw_bool(1)), &truth, 1));
    assert_ok(LW_READ(FLOAT32S(0.5F), &z, 1));
    assert_ok(LW_READ(VECTOR(LW_FLOAT16, uint16_t, 0xc100), &widened, 1));
    assert_true(truth == 1 && z == 0.5 && widened == -2.5F);
}

ARRAY_TEST(a_write_converts_into_any_view) {
    lw_array *x = FLOAT32S(0, 0, 0, 0);
    const double doubles[] = {0.1, -3};
    assert_ok(LW_WRITE(keep(lw_slice(x, 0, 0, 4, 2)), doubles, 2));
    assert_ok(LW_WRITE(keep(lw_index(x, 0, 1)), &(short){-7}, 1));
    assert_ok(LW_WRITE(keep(lw_index(x, 0, 3)), &(float){5}, 1));
    assert_elements(x, float, 0.1F, -7, -3, 5);
}

ARRAY_TEST(a_lower_kind_is_refused) {
    lw_array *whole = INT32S(1);
    int32_t number = 9;
    bool truth;
    float real;
    assert_error(LW_READ(FLOAT32S(1), &number, 1), LW_ERROR_DTYPE,
                 "lw_array_read_as: float32 elements do not convert to int32");
    assert_error(LW_READ(whole, &truth, 1), LW_ERROR_DTYPE, "lw_astype");
    assert_error(LW_READ(keep(lw_complex(1, 2)), &real, 1), LW_ERROR_DTYPE, "complex128");
    assert_error(LW_WRITE(whole, &(float){2}, 1), LW_ERROR_DTYPE, "float32 elements");

    assert_int_equal(number, 9);
    assert_elements(whole, int32_t, 1);
}

ARRAY_TEST(an_integer_that_does_not_fit_is_refused_before_anything_is_written) {
    int8_t bytes[2] = {9, 9};
    uint64_t natural;
    int64_t wide;
    assert_error(LW_READ(INT32S(1, 128), bytes, 2), LW_ERROR_OVERFLOW, "element 1 is 128");
    assert_error(LW_READ(INT32S(1, -129), bytes, 2), LW_ERROR_OVERFLOW, "-129");
    assert_error(LW_READ(INT32S(-1), &natural, 1), LW_ERROR_OVERFLOW, "does not fit uint64");
    assert_error(LW_READ(keep(lw_uint(UINT64_MAX)), &wide, 1), LW_ERROR_OVERFLOW,
                 "18446744073709551615");
    assert_int_equal(bytes[0], 9);

    assert_ok(LW_READ(INT32S(-128, 127), bytes, 2));
    assert_true(bytes[0] == -128 && bytes[1] == 127);

    lw_array *x = INT32S(1, 2);
    const int64_t too_large[] = {0, INT64_C(1) << 31};
    assert_error(LW_WRITE(x, too_large, 2), LW_ERROR_OVERFLOW, "does not fit int32");
    assert_elements(x, int32_t, 1, 2);
}

ARRAY_TEST(a_struct_is_read_only_as_itself) {
    lw_array *x = VECTOR(affine_dtype(), affine, {3, 4});
    affine read;
    int64_t same_size;
    assert_ok(lw_array_read_as(x, affine_dtype(), &read, 1));
    assert_true(read.a == 3 && read.b == 4);
    assert_error(LW_READ(x, &same_size, 1), LW_ERROR_DTYPE, "lw_array_field");
}

ARRAY_TEST(the_count_is_that_of_the_elements) {
    double two[2];
    assert_error(LW_READ(INT32S(1, 2, 3, 4), two, 2), LW_ERROR_ARGUMENT, "has 4 elements, not 2");
    assert_error(LW_WRITE(FLOAT32S(1), two, -1), LW_ERROR_ARGUMENT, "not -1");
    assert_ok(lw_array_read_as(keep(lw_zeros(device, LW_INT32, SHAPE(0))), LW_FLOAT64, NULL, 0));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
