// Complex numbers: arithmetic, casts, folds, and the special cases of the Array API standard.
#include "tests/array/ops/elementwise/exact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPLEX64S(...)                                                                            \
    vector_of(LW_COMPLEX64, COUNT_OF(((float[]){__VA_ARGS__})) / 2, (float[]){__VA_ARGS__})

ARRAY_TEST(arithmetic_is_exact_where_it_can_be) {
    lw_array *x = COMPLEX64S(1, 2, -6, 8, 0x1p127F, 0x1p127F, 0x3p-149F, 0x4p-149F);
    lw_array *y = COMPLEX64S(1, -1, 0, 2, 0x1p127F, -0x1p127F, 0x1p-149F, 0);
    lw_array **results = FORMULAS(x, y, "x / y", "conj(x) + y", "real(x) - imag(y)",
                                  "make_complex(imag(x), -0.0)", "round(x / 4)");

    assert_elements(results[0], float, -0.5F, 1.5F, 4, 3, 0, 1, 3, 4);
    assert_elements(results[1], float, 2, -3, -6, -6, INFINITY, -INFINITY, 0x4p-149F, -0x4p-149F);
    assert_elements(results[2], float, 2, -8, INFINITY, 0x3p-149F);
    assert_elements(results[3], float, 2, -0.0F, 8, -0.0F, 0x1p127F, -0.0F, 0x4p-149F, -0.0F);
    assert_elements(results[4], float, 0, 0, -2, 2, 0x1p125F, 0x1p125F, 0, 0);
}

ARRAY_TEST(the_parts_are_views) {
    lw_array *z = COMPLEX64S(1, 2, 3, 4);
    assert_ok(lw_assign(keep(lw_imag(z)), keep(lw_real(z))));
    assert_elements(z, float, 1, 1, 3, 3);
}

ARRAY_TEST(whole_powers_are_products) {
    lw_array *x = COMPLEX64S(1, 2, 1, 1, NAN, 0, 0, 0, 0x1p100F, 0);
    lw_array *y = COMPLEX64S(3, 0, -4, 0, 0, 0, 2.5F, 1, -2, 0);
    long double *powers = numbers_of(formula("x ** y", x, y));

    const long double expected[] = {-11, -2, -0.25, 0, 1, 0, 0, 0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_true(powers[i] == expected[i]);
}

ARRAY_TEST(tests_and_casts_see_both_parts) {
    lw_array *x = COMPLEX64S(0, -0.0F, 0, 2, NAN, INFINITY, 1, NAN);
    lw_array *y = VECTOR(LW_INT16, int16_t, 0, 0, -3, 1);
    lw_array **results = FORMULAS(x, y, "x == y", "x != x", "isnan(x)", "isinf(x)", "isfinite(x)",
                                  "astype(x, bool)", "astype(float16(y), complex64)", "abs(x) > 1");

    assert_elements(results[0], uint8_t, 1, 0, 0, 0);
    assert_elements(results[1], uint8_t, 0, 0, 1, 1);
    assert_elements(results[2], uint8_t, 0, 0, 1, 1);
    assert_elements(results[3], uint8_t, 0, 0, 1, 0);
    assert_elements(results[4], uint8_t, 1, 1, 0, 0);
    assert_elements(results[5], uint8_t, 0, 1, 1, 1);
    assert_elements(results[6], float, 0, 0, 0, 0, -3, 0, 1, 0);
    assert_elements(results[7], uint8_t, 0, 1, 1, 0);
}

ARRAY_TEST(sums_and_products_fold) {
    enum { COUNT = 1003 };
    const float turns[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, 1}};
    float elements[COUNT][2];
    for (int i = 0; i < COUNT; i++) memcpy(elements[i], turns[i % 4], sizeof *elements);

    lw_array *x = vector_of(LW_COMPLEX64, COUNT, elements);
    lw_array **results = FORMULAS(x, NULL, "sum(x)", "prod(x) + 1");
    assert_elements(results[0], float, 0, 501);
    assert_elements(results[1], float, 1, -1);
    assert_elements(formula("sum(x[:0])", x, NULL), float, 0, 0);
}

// Each case is "argument:result". A tilde leaves a sign open. The conjugate of each is tested too.
static const struct {
    const char *formula;
    const char *cases;
} special_rows[] = {
    {"sqrt(x)",
     "0,0:0,0 -0,0:0,0 2,inf:inf,inf nan,inf:inf,inf -inf,inf:inf,inf 2,nan:nan,nan "
     "-inf,2:0,inf inf,2:inf,0 -inf,nan:nan,~inf inf,nan:inf,nan nan,2:nan,nan -4,0:0,2"},
    {"exp(x)",
     "0,0:1,0 -0,0:1,0 2,inf:nan,nan 2,nan:nan,nan inf,0:inf,0 -inf,2:-0,0 inf,2:-inf,inf "
     "-inf,inf:~0,~0 inf,inf:~inf,nan -inf,nan:~0,~0 inf,nan:~inf,nan nan,0:nan,0 "
     "nan,2:nan,nan"},
    {"expm1(x)",
     "0,0:0,0 -0,0:0,0 0.5,inf:nan,nan 2,nan:nan,nan inf,0:inf,0 -inf,2:-1,0 inf,2:-inf,inf "
     "-inf,inf:-1,~0 inf,inf:~inf,nan -inf,nan:-1,~0 inf,nan:~inf,nan nan,0:nan,0 "
     "nan,2:nan,nan"},
    {"log(x)", "-0,0:-inf,pi 0,0:-inf,0 2,inf:inf,pi/2 2,nan:nan,nan -inf,2:inf,pi inf,2:inf,0 "
               "-inf,inf:inf,3pi/4 inf,inf:inf,pi/4 -inf,nan:inf,nan nan,2:nan,nan nan,inf:inf,nan "
               "-1,0:0,pi"},
    {"log1p(x)",
     "-1,0:-inf,0 2,inf:inf,pi/2 0,nan:nan,nan -inf,2:inf,pi inf,2:inf,0 -inf,inf:inf,3pi/4 "
     "inf,inf:inf,pi/4 -inf,nan:inf,nan nan,0:nan,nan nan,inf:inf,nan -2,0:0,pi"},
    {"sinh(x)",
     "0,0:0,0 0,inf:~0,nan 0,nan:~0,nan 2,inf:nan,nan 2,nan:nan,nan inf,0:inf,0 inf,2:-inf,inf "
     "inf,inf:~inf,nan inf,nan:~inf,nan nan,0:nan,0 nan,2:nan,nan"},
    {"cosh(x)",
     "0,0:1,0 0,inf:nan,~0 0,nan:nan,~0 2,inf:nan,nan 2,nan:nan,nan inf,0:inf,0 -inf,0:inf,-0 "
     "inf,2:-inf,inf inf,inf:~inf,nan inf,nan:inf,nan nan,0:nan,~0 nan,2:nan,nan"},
    {"tanh(x)",
     "0,0:0,0 2,inf:nan,nan 100,inf:nan,nan 0,inf:0,nan 2,nan:nan,nan 0,nan:0,nan inf,2:1,0 "
     "inf,inf:1,~0 inf,nan:1,~0 nan,0:nan,0 nan,2:nan,nan"},
    {"acos(x)",
     "0,0:pi/2,-0 -0,0:pi/2,-0 0,nan:pi/2,nan 2,inf:pi/2,-inf 2,nan:nan,nan -inf,2:pi,-inf "
     "inf,2:0,-inf -inf,inf:3pi/4,-inf inf,inf:pi/4,-inf inf,nan:nan,~inf nan,2:nan,nan "
     "nan,inf:nan,-inf 1,0:0,-0"},
    {"acosh(x)",
     "0,0:0,pi/2 -0,0:0,pi/2 2,inf:inf,pi/2 2,nan:nan,nan 0,nan:nan,~pi/2 -inf,2:inf,pi "
     "inf,2:inf,0 -inf,inf:inf,3pi/4 inf,inf:inf,pi/4 -inf,nan:inf,nan nan,2:nan,nan "
     "nan,inf:inf,nan -1,0:0,pi"},
    {"asinh(x)", "0,0:0,0 2,inf:inf,pi/2 2,nan:nan,nan inf,2:inf,0 inf,inf:inf,pi/4 nan,0:nan,0 "
                 "nan,2:nan,nan nan,inf:~inf,nan -0,1:-0,pi/2"},
    {"atanh(x)",
     "0,0:0,0 0,nan:0,nan 1,0:inf,0 2,inf:0,pi/2 2,nan:nan,nan 1e30,nan:nan,nan inf,2:0,pi/2 "
     "inf,inf:0,pi/2 inf,nan:0,nan nan,2:nan,nan nan,inf:~0,pi/2"},
    {"sign(x)", "-0,0:0,~0 nan,0:nan,nan inf,nan:nan,nan -inf,2:-1,~0 3,4:0.6,0.8"},
};

enum { ROW_COUNT = COUNT_OF(special_rows), MAX_CASES = 16 * ROW_COUNT };

typedef struct part {
    long double number;
    bool has_any_sign;
} part;

// Reads such as "-0", "~inf" or "3pi/4", and the character after it.
static part read_part(const char **at) {
    part read = {.has_any_sign = **at == '~'};
    char *end;
    read.number = strtold(*at + read.has_any_sign, &end);
    if (*end == 'p') {
        read.number = (read.number > 0 ? read.number : 1) * acosl(-1);
        end += strlen("pi");
    }
    if (*end == '/') read.number /= strtold(end + 1, &end);

    *at = end + (*end != '\0');
    return read;
}

static bool matches(lw_dtype dtype, long double got, part expected) {
    if (expected.has_any_sign) got = copysignl(got, expected.number);
    if (!isnormal(expected.number)) return are_same(got, expected.number);

    return fabsl(got - expected.number) <= 4 * ulp_of(dtype, expected.number);
}

static void check_special_cases(lw_dtype dtype) {
    long double arguments[2 * MAX_CASES][2];
    struct {
        int row;
        part real, imag;
    } expected[2 * MAX_CASES];
    const char *texts[ROW_COUNT];

    int count = 0;
    for (int row = 0; row < ROW_COUNT; row++) {
        texts[row] = special_rows[row].formula;
        for (const char *at = special_rows[row].cases; *at; count += 2) {
            arguments[count][0] = arguments[count + 1][0] = read_part(&at).number;
            arguments[count][1] = read_part(&at).number;
            arguments[count + 1][1] = -arguments[count][1];

            expected[count].row = row;
            expected[count].real = read_part(&at);
            expected[count].imag = read_part(&at);
            expected[count + 1] = expected[count];
            expected[count + 1].imag.number *= -1;
        }
    }

    lw_array *x = array_of_numbers(dtype, count, (long double *)arguments);
    lw_array **results = formulas(x, NULL, ROW_COUNT, texts);
    for (int i = 0; i < count; i++) {
        long double *got = numbers_of(results[expected[i].row]) + 2 * (int64_t)i;
        if (!matches(dtype, got[0], expected[i].real) || !matches(dtype, got[1], expected[i].imag))
            fail_msg("%s of (%Lg, %Lg) is (%Lg, %Lg)", texts[expected[i].row], arguments[i][0],
                     arguments[i][1], got[0], got[1]);
    }
}

ARRAY_TEST(complex64_has_the_special_cases_of_the_standard) {
    check_special_cases(LW_COMPLEX64);
}

ARRAY_TEST(complex128_has_the_special_cases_of_the_standard) {
    if (!property("float64")) skip();

    check_special_cases(LW_COMPLEX128);
}

ARRAY_TEST(a_program_holds_only_the_functions_that_it_needs) {
    lw_array *x = COMPLEX64S(1, 2);
    assert_true(plan_has(formula("asin(x)", x, NULL), "NAME(sqrt)(T z)"));
    assert_false(plan_has(formula("x * x", x, NULL), "NAME(sqrt)(T z)"));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
