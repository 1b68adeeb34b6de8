// The elementary functions: their bounds against MPFR, and their bits on each backend.
#include "tests/array/ops/elementwise/exact.h"
#include "tests/array/ops/elementwise/reference.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLE = 4000, LARGE_SAMPLE = 40000 };

typedef struct sample {
    lw_dtype dtype;
    int64_t count;
    long double *x, *y;
} sample;

// Every pair of the special numbers, with either sign.
static int64_t add_special_pairs(sample *to) {
    lw_float_info limits = limits_of(to->dtype);
    long double last_odd = 2 / limits.eps - 1, normal = limits.smallest_normal;
    long double least = normal * limits.eps, most = limits.max;
    const long double special[] = {0, least, normal,   0.5,  1,        2,  3,
                                   8, 1000,  last_odd, most, INFINITY, NAN};
    enum { SIGNED = 2 * COUNT_OF(special) };

    for (int i = 0; i < SIGNED * SIGNED; i++) {
        int first = i / SIGNED, second = i % SIGNED;
        to->x[i] = first % 2 ? -special[first / 2] : special[first / 2];
        to->y[i] = second % 2 ? -special[second / 2] : special[second / 2];
    }
    return SIGNED * SIGNED;
}

// Of each number, with either sign. Returns the position after them.
static int64_t add_neighbours(sample *to, int64_t at, int32_t count, const long double *numbers) {
    for (int32_t i = 0; i < count; i++) {
        for (int step = -2; step <= 2; step++) {
            long double near = numbers[i] + step * ulp_of(to->dtype, numbers[i]);
            to->x[at++] = nearest_in(to->dtype, near);
            to->x[at++] = nearest_in(to->dtype, -near);
        }
    }
    return at;
}

static int64_t add_edges(sample *to, int64_t at) {
    lw_float_info limits = limits_of(to->dtype);
    long double most = limits.max, least = limits.smallest_normal * limits.eps / 2;

    // Where a result leaves the range. The last three are for erfc and lgamma.
    at = add_neighbours(to, at, LIST(long double, logl(most), logl(2 * most), logl(least)));
    at = add_neighbours(to, at, LIST(long double, log2l(most), log2l(least)));
    at = add_neighbours(to, at, LIST(long double, 10.0541949, 27.2260171));
    at = add_neighbours(to, at, LIST(long double, most / (logl(most / logl(most)) - 1)));

    // Where the method changes.
    at = add_neighbours(to, at, LIST(long double, 0.5, 1, 2, 3, 4, 6, 0x1p17, 0x1p40));

    // A zero of lgamma, and the float32 and float64 that are nearest to a multiple of pi / 2.
    return add_neighbours(
        to, at, LIST(long double, 2.4570247382208006, 0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849));
}

// Of the random arguments, every eighth is near a multiple of pi / 2, and as many have a power that
// is anywhere in the range.
static sample sample_of(lw_dtype dtype, int64_t count) {
    long double *numbers = arguments_for(dtype, 2 * count);
    sample made = {dtype, count, numbers, numbers + count};
    uint32_t *words = random_words(count);
    long double reach = logl(limits_of(dtype).max) * 1.2L;

    for (int64_t i = add_edges(&made, add_special_pairs(&made)); i + 1 < count; i += 8) {
        long double share = words[i + 1] * 0x1p-31L - 1;
        made.x[i] = nearest_in(dtype, (words[i] >> i / 8 % 32) * M_PI_2l);
        made.y[i + 1] = nearest_in(dtype, share * reach / logl(fabsl(made.x[i + 1])));
    }
    return made;
}

// Of each function, in one kernel.
static lw_array **results_on(lw_device *where, const sample *in) {
    lw_array *x = keep(lw_to_device(array_of_numbers(in->dtype, in->count, in->x), where));
    lw_array *y = keep(lw_to_device(array_of_numbers(in->dtype, in->count, in->y), where));

    lw_array **results = scratch(REFERENCE_COUNT, sizeof(lw_array *));
    for (int row = 0; row < REFERENCE_COUNT; row++) {
        const reference *function = &references[row];
        results[row] = keep(function->of_one ? function->of_one(x) : function->of_two(x, y));
    }
    assert_ok(lw_evaluate(REFERENCE_COUNT, results));
    return results;
}

static void check_bounds(lw_dtype dtype) {
    sample in = sample_of(dtype, SAMPLE);
    lw_array **results = results_on(device, &in);

    for (int row = 0; row < REFERENCE_COUNT; row++) {
        const reference *function = &references[row];
        long double *got = numbers_of(results[row]);
        for (int i = 0; i < SAMPLE; i++) {
            double error =
                error_in_ulp(function, dtype, (double)in.x[i], (double)in.y[i], (double)got[i]);
            if (error >= function->bound)
                fail_msg("%s of %La and %La is %La, which is %g ulp off", function->name, in.x[i],
                         in.y[i], got[i], error);
        }
    }
}

static void check_same(int row, const sample *in, lw_array *result, lw_array *expected) {
    long double *got = numbers_of(result), *wanted = numbers_of(expected);
    for (int64_t i = 0; i < in->count; i++)
        if (!are_same(got[i], wanted[i]))
            fail_msg("%s of %La and %La is %La, not %La", references[row].name, in->x[i], in->y[i],
                     got[i], wanted[i]);
}

static void check_against_host(lw_device *host, lw_dtype dtype) {
    sample in = sample_of(dtype, LARGE_SAMPLE);
    lw_array **results = results_on(device, &in), **expected = results_on(host, &in);
    for (int row = 0; row < REFERENCE_COUNT; row++)
        check_same(row, &in, results[row], expected[row]);
}

// It calls the function that `row` chooses.
static lw_function *snippet_of_all(const char *type) {
    char source[4096];
    int length = sprintf(source, "%s chosen(%s x, %s y, int32_t row) {\n", type, type, type);
    for (int row = 0; row < REFERENCE_COUNT; row++)
        length += sprintf(source + length, "if (row == %d) return lw_%s(%s);\n", row,
                          references[row].name, references[row].of_one ? "x" : "x, y");
    (void)sprintf(source + length, "return 0;\n}");
    return lw_function_create("chosen", source, 0, NULL);
}

static void check_snippet(lw_dtype dtype, const char *type) {
    sample in = sample_of(dtype, SAMPLE);
    lw_array **expected = results_on(device, &in);
    lw_array *x = array_of_numbers(dtype, SAMPLE, in.x), *y = array_of_numbers(dtype, SAMPLE, in.y);

    LW_AUTO(lw_function) *chosen = snippet_of_all(type);
    for (int row = 0; row < REFERENCE_COUNT; row++)
        check_same(row, &in, keep(lw_map(chosen, ARRAYS(x, y, INT32S(row)))), expected[row]);
}

ARRAY_TEST(functions_of_float32_are_within_their_bounds) {
    check_bounds(LW_FLOAT32);
}

ARRAY_TEST(functions_of_float64_are_within_their_bounds) {
    if (!property("float64")) skip();

    check_bounds(LW_FLOAT64);
}

ARRAY_TEST(a_device_gives_the_bits_of_the_host) {
    LW_AUTO(lw_device) *host = lw_device_open("host");
    if (!host || host == device) skip();

    check_against_host(host, LW_FLOAT32);
    if (property("float64")) check_against_host(host, LW_FLOAT64);
}

ARRAY_TEST(snippets_give_the_bits_of_the_built_in_functions) {
    check_snippet(LW_FLOAT32, "float");
    if (property("float64")) check_snippet(LW_FLOAT64, "double");
}

ARRAY_TEST(two_snippets_and_a_built_in_can_call_one_function_in_one_kernel) {
    LW_AUTO(lw_function) *first =
        lw_function_create("first", "float first(float x) { return lw_exp2(x); }", 0, NULL);
    LW_AUTO(lw_function) *second = lw_function_create(
        "second", "float second(float x) { return lw_exp2(lw_log2(x) - 1); }", 0, NULL);

    lw_array *powers = keep(lw_map(first, ARRAYS(FLOAT32S(1, 2, 3))));
    assert_elements(keep(lw_exp2(keep(lw_map(second, ARRAYS(powers))))), float, 2, 4, 16);
}

ARRAY_TEST(a_function_with_a_rare_path_comes_with_its_usual_one) {
    lw_array *y = formula("sin(astype(x, float16))", FLOAT32S(1, 2, 3), NULL);
    assert_true(plan_has(y, "lw_sin_usual_float32(") && plan_has(y, "lw_sin_is_rare_float32("));
}

ARRAY_TEST(a_program_holds_only_the_functions_that_it_calls) {
    LW_AUTO(lw_function) *root =
        lw_function_create("root", "float root(float x) { return lw_cbrt(x); }", 0, NULL);
    lw_array *y = keep(lw_exp(keep(lw_map(root, ARRAYS(FLOAT32S(1, 2, 3))))));

    assert_true(plan_has(y, "NAME(cbrt)(T x)") && plan_has(y, "NAME(exp)(T x)"));
    assert_false(plan_has(y, "NAME(log)") || plan_has(y, "NAME(exp2_polynomial)"));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
