// float16 and bfloat16: every conversion and every operation rounds once.
#include "tests/array/ops/elementwise/exact.h"

#include <math.h>

enum { ALL = UINT16_MAX + 1 };

static const lw_dtype short_floats[] = {LW_FLOAT16, LW_BFLOAT16};

static void assert_rounded(lw_array *array, const long double *exact) {
    lw_dtype dtype = lw_array_dtype(array);
    long double *got = numbers_of(array);

    for (int64_t i = 0; i < lw_array_size(array); i++)
        if (!are_same(got[i], nearest_in(dtype, exact[i])))
            fail_msg("element %d: %La became %La in %s", (int)i, exact[i], got[i],
                     lw_dtype_name(dtype));
}

ARRAY_TEST(every_number_widens_exactly) {
    lw_array *x = all_of(LW_FLOAT16);
    lw_array *y = all_of(LW_BFLOAT16);
    lw_array **results = FORMULAS(x, y, "astype(x, float32)", "astype(y, float32)",
                                  "astype(x, bfloat16)", "astype(y, float16)");

    for (int i = 0; i < 4; i++) assert_rounded(results[i], numbers_of(i % 2 ? y : x));
    assert_true(numbers_of(x)[0x3555] == 0x1.554p-2L && numbers_of(y)[0xc049] == -3.140625L);
}

// Each number of both types and each midpoint between two, with their neighbours in `dtype`.
static void check_narrowing(lw_dtype dtype) {
    long double *numbers = scratch((int64_t)8 * ALL, sizeof *numbers);
    int64_t count = 0;
    for (size_t k = 0; k < COUNT_OF(short_floats); k++) {
        long double *all = numbers_of(all_of(short_floats[k]));
        for (int i = 0; i < ALL; i++) {
            long double midpoint = all[i] + copysignl(ulp_of(short_floats[k], all[i]) / 2, all[i]);
            numbers[count++] = all[i];
            for (int side = -1; side <= 1; side++)
                numbers[count++] = midpoint + side * ulp_of(dtype, midpoint);
        }
    }

    lw_array **results = FORMULAS(array_of_numbers(dtype, count, numbers), NULL,
                                  "astype(x, float16)", "astype(x, bfloat16)");
    assert_rounded(results[0], numbers);
    assert_rounded(results[1], numbers);

    // A weak scalar is converted on the host.
    for (size_t k = 0; k < COUNT_OF(short_floats); k++) {
        lw_array *one = keep(lw_empty(device, short_floats[k], SHAPE(1)));
        for (int64_t i = 0; i < count && dtype == LW_FLOAT64; i += 257) {
            assert_ok(lw_assign(one, keep(lw_float((double)numbers[i]))));
            assert_rounded(one, numbers + i);
        }
    }
}

ARRAY_TEST(float32_narrows_to_the_nearest_and_halves_to_even) {
    check_narrowing(LW_FLOAT32);
}

ARRAY_TEST(float64_narrows_with_one_rounding) {
    if (!property("float64")) skip();

    check_narrowing(LW_FLOAT64);
}

ARRAY_TEST(integers_narrow_with_one_rounding) {
    enum { COUNT = 3 * 2 * 55 + 2 };
    int64_t elements[COUNT] = {INT64_MIN, INT64_MAX};
    for (int i = 2; i < COUNT; i++) {
        int64_t midpoint = (int64_t)(i / 3 % 2 ? 257 : -259) * ((int64_t)1 << (i - 2) / 6);
        elements[i] = midpoint / (i < COUNT - 6 ? 1 : 2) + i % 3 - 1;
    }

    long double exact[3][COUNT];
    for (int i = 0; i < COUNT; i++) {
        exact[0][i] = elements[i];
        exact[1][i] = (uint64_t)elements[i];
        exact[2][i] = (int32_t)elements[i];
    }

    lw_array **results =
        FORMULAS(vector_of(LW_INT64, COUNT, elements), NULL, "bfloat16(x)", "bfloat16(uint64(x))",
                 "bfloat16(int32(x))", "float16(x)", "float16(uint64(x))", "float16(int32(x))");
    for (int i = 0; i < 6; i++) assert_rounded(results[i], exact[i % 3]);
}

ARRAY_TEST(they_saturate_as_integers) {
    lw_array *x = array_of_numbers(LW_FLOAT16, LIST(long double, -2.5, 300, NAN, -INFINITY, -0.0));
    lw_array **results = FORMULAS(x, NULL, "int8(x)", "uint16(x)", "astype(x, bool)");

    assert_elements(results[0], int8_t, -2, 127, 0, -128, 0);
    assert_elements(results[1], uint16_t, 0, 300, 0, 0, 0);
    assert_elements(results[2], uint8_t, 1, 1, 1, 1, 0);
}

static long double neighbour(lw_dtype dtype, long double from, long double to) {
    if (isnan(from) || isnan(to) || from == to) return isnan(from) ? from : to;
    if (isinf(from)) return copysignl(limits_of(dtype).max, from);

    long double step = ulp_of(dtype, nextafterl(from, to));
    long double next = from < to ? from + step : from - step;
    return next == 0 ? copysignl(0, from) : next;
}

static void check_arithmetic(lw_dtype dtype) {
    enum { RESULTS = 5 };
    lw_array *x = all_of(dtype);
    lw_array *y = vector_of(dtype, ALL, random_words(ALL));
    lw_array **results = FORMULAS(x, y, "x * y + x", "sqrt(x) / y", "copysign(abs(x), -y)",
                                  "nextafter(x, y)", "where(x < y, x - y, y)", "signbit(x)");
    long double *a = numbers_of(x);
    long double *b = numbers_of(y);
    uint8_t *signs = elements_of(results[RESULTS]);

    long double(*exact)[ALL] = scratch(RESULTS, sizeof *exact);
    for (int i = 0; i < ALL; i++) {
        exact[0][i] = nearest_in(dtype, a[i] * b[i]) + a[i];
        exact[1][i] = nearest_in(dtype, sqrtl(a[i])) / b[i];
        exact[2][i] = copysignl(a[i], -b[i]);
        exact[3][i] = neighbour(dtype, a[i], b[i]);
        exact[4][i] = a[i] < b[i] ? a[i] - b[i] : b[i];
        assert_int_equal(signs[i], i >> 15);
    }
    for (int k = 0; k < RESULTS; k++) assert_rounded(results[k], exact[k]);
}

ARRAY_TEST(fused_operations_round_one_by_one) {
    check_arithmetic(LW_FLOAT16);
    check_arithmetic(LW_BFLOAT16);
}

ARRAY_TEST(operators_have_the_right_identities) {
    lw_array *x = array_of_numbers(LW_FLOAT16, LIST(long double, -1.5, -2, -4));
    lw_array *y = array_of_numbers(LW_BFLOAT16, LIST(long double, 0x1p100, 0x1p101, 0x1p-126));
    lw_array **results = FORMULAS(x, y, "sum(x)", "max(x)", "min(y)", "prod(abs(x))", "sum(y)");

    const long double expected[] = {-7.5, -1.5, 0x1p-126, 12, 0x3p100};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_true(*numbers_of(results[i]) == expected[i]);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
