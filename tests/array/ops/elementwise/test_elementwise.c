// The built-in functions and casts, with the values that NumPy or docs/numbers.md gives.
#include "tests/array/ops/elementwise/exact.h"

#include <float.h>
#include <math.h>

// As assert_elements, but any NaN stands for every NaN.
#define assert_floats(array, ...) check_floats(array, LIST(float, __VA_ARGS__))

static void check_floats(lw_array *array, int32_t count, float *expected) {
    float *elements = elements_of(array);
    for (int32_t i = 0; i < count; i++)
        if (isnan(expected[i]) && isnan(elements[i])) expected[i] = elements[i];
    assert_elements_at(array, expected, (size_t)count * sizeof *expected);
}

ARRAY_TEST(integer_division_rounds_down_and_never_traps) {
    lw_array **results = FORMULAS(INT32S(-9, 9, -9, 5, -5, INT32_MIN), INT32S(4, -4, -4, 0, 0, -1),
                                  "x // y", "x % y");
    assert_elements(results[0], int32_t, -3, -3, 2, 0, 0, INT32_MIN);
    assert_elements(results[1], int32_t, 3, -3, -1, 0, 0, 0);

    results =
        FORMULAS(VECTOR(LW_UINT8, uint8_t, 200, 255, 7), VECTOR(LW_UINT8, uint8_t, 255, 255, 0),
                 "x // y", "x % y", "-x", "x * y", "x >> y");
    assert_elements(results[0], uint8_t, 0, 1, 0);
    assert_elements(results[1], uint8_t, 200, 0, 0);
    assert_elements(results[2], uint8_t, 56, 1, 249);
    assert_elements(results[3], uint8_t, 56, 1, 0);
    assert_elements(results[4], uint8_t, 0, 0, 7);
}

ARRAY_TEST(integers_wrap_and_shift_all_the_way_out) {
    lw_array *x = VECTOR(LW_INT64, int64_t, INT64_MAX, INT64_MIN, -8, -8, 3, -1);
    lw_array *y = VECTOR(LW_INT64, int64_t, 1, 64, 1, -1, 41, -3);
    lw_array **results = FORMULAS(x, y, "x + y", "abs(x)", "x << y", "x >> y", "x ** y", "sign(x)",
                                  "~x ^ (y | 2) & 6");

    assert_elements(results[0], int64_t, INT64_MIN, INT64_MIN + 64, -7, -9, 44, -4);
    assert_elements(results[1], int64_t, INT64_MAX, INT64_MIN, 8, 8, 3, 1);
    assert_elements(results[2], int64_t, -2, 0, -16, 0, (int64_t)3 << 41, 0);
    assert_elements(results[3], int64_t, INT64_MAX / 2, -1, -4, -1, 0, -1);
    assert_elements(results[4], int64_t, INT64_MAX, 0, -8, 0, -420491770248316829, -1);
    assert_elements(results[5], int64_t, 1, -1, -1, -1, 1, -1);
    assert_elements(results[6], int64_t, INT64_MIN + 2, INT64_MAX - 2, 5, 1, -2, 6);
}

ARRAY_TEST(floats_saturate_as_integers) {
    lw_array *x = FLOAT32S(2.9F, -2.9F, 260, 3e9F, -INFINITY, 1e30F, NAN, -0.0F);
    lw_array **results =
        FORMULAS(x, NULL, "astype(x, int32)", "astype(x, uint8)", "astype(x, uint32)",
                 "astype(x, int64)", "astype(x, int8)", "astype(x, bool)");

    assert_elements(results[0], int32_t, 2, -2, 260, INT32_MAX, INT32_MIN, INT32_MAX, 0, 0);
    assert_elements(results[1], uint8_t, 2, 0, 255, 255, 0, 255, 0, 0);
    assert_elements(results[2], uint32_t, 2, 0, 260, 3000000000, 0, UINT32_MAX, 0, 0);
    assert_elements(results[3], int64_t, 2, -2, 260, 3000000000, INT64_MIN, INT64_MAX, 0, 0);
    assert_elements(results[4], int8_t, 2, -2, 127, 127, -128, 127, 0, 0);
    assert_elements(results[5], uint8_t, 1, 1, 1, 1, 1, 1, 1, 0);
}

ARRAY_TEST(floats_keep_their_special_cases) {
    lw_array *x = FLOAT32S(-7, 2.5F, 0.0F, -0.0F, NAN, 1, 3, -INFINITY);
    lw_array *y = FLOAT32S(2, -2.5F, -0.0F, 0.0F, 1, 0.1F, -INFINITY, NAN);
    lw_array **results =
        FORMULAS(x, y, "x // y", "x % y", "maximum(x, y)", "minimum(x, y)", "round(x)", "sign(x)",
                 "isnan(x)", "isinf(x)", "isfinite(y)", "x != y");

    assert_floats(results[0], -4, -1, NAN, NAN, NAN, 9, -0.0F, NAN);
    assert_floats(results[1], 1, -0.0F, NAN, NAN, NAN, fmodf(1, 0.1F), -INFINITY, NAN);
    assert_floats(results[2], 2, 2.5F, 0.0F, 0.0F, NAN, 1, 3, NAN);
    assert_floats(results[3], -7, -2.5F, -0.0F, -0.0F, NAN, 0.1F, -INFINITY, NAN);
    assert_floats(results[4], -7, 2, 0.0F, -0.0F, NAN, 1, 3, -INFINITY);
    assert_floats(results[5], -1, 1, 0.0F, 0.0F, NAN, 1, 1, -1);
    assert_elements(results[6], uint8_t, 0, 0, 0, 0, 1, 0, 0, 0);
    assert_elements(results[7], uint8_t, 0, 0, 0, 0, 0, 0, 0, 1);
    assert_elements(results[8], uint8_t, 1, 1, 1, 1, 1, 1, 0, 0);
    assert_elements(results[9], uint8_t, 1, 1, 0, 0, 1, 1, 1, 1);
}

ARRAY_TEST(a_floor_division_with_an_infinity_is_the_quotient) {
    lw_array *x = FLOAT32S(INFINITY, INFINITY, 1, -1, 1, INFINITY);
    lw_array *y = FLOAT32S(2, -2, -INFINITY, INFINITY, INFINITY, INFINITY);
    assert_floats(keep(lw_floor_divide(x, y)), INFINITY, -INFINITY, -0.0F, -0.0F, 0, NAN);
}

ARRAY_TEST(the_further_functions_keep_their_special_cases) {
    lw_array *x = FLOAT32S(-0.0F, 0.0F, 1, NAN, INFINITY, -INFINITY, 4, -NAN);
    lw_array *y = FLOAT32S(0.0F, -1, NAN, 1, INFINITY, -INFINITY, -INFINITY, 0);
    lw_array **results = FORMULAS(x, y, "nextafter(x, y)", "reciprocal(x)", "clip(x, y, 2)",
                                  "logaddexp(x, y)", "signbit(x)", "imag(x) + real(conj(y))");

    assert_floats(results[0], 0.0F, -0x1p-149F, NAN, NAN, INFINITY, -INFINITY, 4 - 0x1p-22F, NAN);
    assert_floats(results[1], -INFINITY, INFINITY, 1, NAN, 0.0F, -0.0F, 0.25F, NAN);
    assert_floats(results[2], 0.0F, 0.0F, NAN, NAN, 2, -INFINITY, 2, NAN);
    assert_floats(keep(lw_slice(results[3], 0, 2, 7, 1)), NAN, NAN, INFINITY, -INFINITY, 4);
    assert_elements(results[4], uint8_t, 1, 0, 0, 0, 0, 1, 0, 1);
    assert_floats(results[5], 0, -1, NAN, 1, INFINITY, -INFINITY, -INFINITY, 0);
}

ARRAY_TEST(bounds_beyond_an_integer_type_do_not_wrap) {
    lw_array *x = VECTOR(LW_UINT8, uint8_t, 0, 7, 200, 255);
    lw_array *y = VECTOR(LW_INT64, int64_t, -1, 9, 256, 100);
    lw_array *results[] = {
        keep(lw_clip(x, keep(lw_int(-1)), keep(lw_int(300)))),
        keep(lw_clip(x, y, keep(lw_int(255)))),
        keep(lw_clip(x, keep(lw_int(5)), y)),
        keep(lw_clip(y, keep(lw_int(0)), keep(lw_astype(y, LW_UINT64)))),
    };
    assert_ok(lw_evaluate(COUNT_OF(results), results));

    assert_elements(results[0], uint8_t, 0, 7, 200, 255);
    assert_elements(results[1], uint8_t, 0, 9, 255, 255);
    assert_elements(results[2], uint8_t, 0, 7, 200, 100);
    assert_elements(results[3], int64_t, 0, 9, 256, 100);
}

ARRAY_TEST(fused_arithmetic_matches_the_host_bit_for_bit) {
    enum { COUNT = 4000 };
    uint32_t *words = random_words((int64_t)2 * COUNT);
    float a[COUNT];
    float b[COUNT];
    float expected[2][COUNT];
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)words[i] * (i % 2 ? 0x1p-31F : 0x1p-149F);
        b[i] = (float)words[COUNT + i] * 0x1p-46F;

        volatile float product = a[i] * b[i];
        expected[0][i] = product - a[i];
        expected[1][i] = sqrtf(a[i]) / b[i];
    }

    lw_array **results = FORMULAS(vector_of(LW_FLOAT32, COUNT, a), vector_of(LW_FLOAT32, COUNT, b),
                                  "x * y - x", "sqrt(x) / y");
    assert_elements_at(results[0], expected[0], sizeof expected[0]);
    assert_elements_at(results[1], expected[1], sizeof expected[1]);
}

static long double acosh_shifted(long double x) {
    return acoshl(4 * x + 1);
}

static long double power_of_itself(long double x) {
    return powl(x, x);
}

static long double angle_to_two(long double x) {
    return atan2l(x, 2);
}

static long double hypot_with_two(long double x) {
    return hypotl(x, 2);
}

static long double roundings_of_eightfold(long double x) {
    return floorl(-8 * x) + 10 * ceill(8 * x) + 100 * truncl(-8 * x);
}

static const struct {
    const char *formula;
    long double (*exact)(long double);
} math_rows[] = {
    {"exp(x)", expl},
    {"expm1(x)", expm1l},
    {"log(x)", logl},
    {"log1p(x)", log1pl},
    {"log2(x)", log2l},
    {"log10(x)", log10l},
    {"sin(x)", sinl},
    {"cos(x)", cosl},
    {"tan(x)", tanl},
    {"asin(x)", asinl},
    {"acos(x)", acosl},
    {"atan(x)", atanl},
    {"sinh(x)", sinhl},
    {"cosh(x)", coshl},
    {"tanh(x)", tanhl},
    {"asinh(x)", asinhl},
    {"atanh(x)", atanhl},
    {"acosh(4 * x + 1)", acosh_shifted},
    {"x ** x", power_of_itself},
    {"atan2(x, 2)", angle_to_two},
    {"hypot(x, 2)", hypot_with_two},
    {"floor(copysign(8 * x, -1)) + 10 * ceil(8 * x) + 100 * trunc(-8 * x)", roundings_of_eightfold},
};

static void check_math(lw_dtype dtype, double epsilon) {
    enum { COUNT = 255, ROW_COUNT = COUNT_OF(math_rows) };
    lw_array *x = formula("(x + 1) / 256", keep(lw_astype(counting(SHAPE(COUNT)), dtype)), NULL);
    assert_ok(lw_evaluate(1, &x));

    const char *texts[ROW_COUNT];
    for (int row = 0; row < ROW_COUNT; row++) texts[row] = math_rows[row].formula;
    lw_array **results = formulas(x, NULL, ROW_COUNT, texts);

    for (int row = 0; row < ROW_COUNT; row++) {
        void *elements = elements_of(results[row]);
        for (int i = 0; i < COUNT; i++) {
            long double exact = math_rows[row].exact((i + 1) / 256.0L);
            long double got =
                dtype == LW_FLOAT32 ? ((float *)elements)[i] : ((double *)elements)[i];
            if (!(fabsl(got - exact) <= 4 * epsilon * fabsl(exact)))
                fail_msg("%s of %d/256 is %.17Lg, not %.17Lg", texts[row], i + 1, got, exact);
        }
    }
}

ARRAY_TEST(math_functions_are_accurate_in_float32) {
    check_math(LW_FLOAT32, FLT_EPSILON);
}

ARRAY_TEST(math_functions_are_accurate_in_float64) {
    if (!property("float64")) skip();

    check_math(LW_FLOAT64, DBL_EPSILON);
}

ARRAY_TEST(integers_compare_exactly_across_signs_and_ranges) {
    lw_array *x = VECTOR(LW_INT64, int64_t, -1, INT64_MAX, INT64_MAX - 1, 0);
    lw_array *y = VECTOR(LW_UINT64, uint64_t, UINT64_MAX, INT64_MAX, INT64_MAX, 0);
    lw_array **results = FORMULAS(x, y, "x == y", "x < y", "y <= x", "y > -1",
                                  "astype(x, int8) < 300", "astype(y, uint8) >= 256");

    assert_elements(results[0], uint8_t, 0, 1, 0, 1);
    assert_elements(results[1], uint8_t, 1, 0, 1, 0);
    assert_elements(results[2], uint8_t, 0, 1, 0, 1);
    assert_elements(results[3], uint8_t, 1, 1, 1, 1);
    assert_elements(results[4], uint8_t, 1, 1, 1, 1);
    assert_elements(results[5], uint8_t, 0, 0, 0, 0);
}

ARRAY_TEST(bools_are_logic_and_choose) {
    lw_array *x = VECTOR(LW_BOOL, uint8_t, 0, 0, 1, 1);
    lw_array *y = INT32S(0, 256, 0, -1);
    lw_array **results = FORMULAS(x, y, "logical_and(x, y)", "logical_xor(x, y)", "x + (y != 0)",
                                  "~x", "where(y, 7, x)", "logical_or(logical_not(y), x)");

    assert_elements(results[0], uint8_t, 0, 0, 0, 1);
    assert_elements(results[1], uint8_t, 0, 1, 1, 0);
    assert_elements(results[2], uint8_t, 0, 1, 1, 1);
    assert_elements(results[3], uint8_t, 1, 1, 0, 0);
    assert_elements(results[4], int64_t, 0, 7, 1, 7);
    assert_elements(results[5], uint8_t, 1, 0, 1, 1);
}

ARRAY_TEST(predefined_operators_have_the_right_identities_and_nans) {
    lw_array *x = FLOAT32S(2, NAN, 9, -0.0F);
    LW_AUTO(lw_operator) *max = lw_operator_find("max", LW_FLOAT32);
    assert_floats(keep(lw_scan(max, x, 0, NULL)), 2, NAN, NAN, NAN);
    assert_floats(formula("min(x)", x, NULL), NAN);
    assert_floats(formula("min(x)", FLOAT32S(INFINITY, INFINITY), NULL), INFINITY);
    assert_floats(formula("cumsum(x)", FLOAT32S(-0.0F, -0.0F), NULL), -0.0F, -0.0F);

    lw_array **results = FORMULAS(VECTOR(LW_INT8, int8_t, -128, -128, -100),
                                  VECTOR(LW_UINT16, uint16_t, 65535, 65535, 65534), "max(x)",
                                  "min(y)", "sum(x)", "prod(y)", "max(x > 0)", "min(y > 0)");
    assert_elements(results[0], int8_t, -100);
    assert_elements(results[1], uint16_t, 65534);
    assert_elements(results[2], int64_t, -356);
    assert_elements(results[3], uint64_t, (uint64_t)65535 * 65535 * 65534);
    assert_elements(results[4], uint8_t, 0);
    assert_elements(results[5], uint8_t, 1);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
