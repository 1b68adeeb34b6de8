// Complex arithmetic in snippets and raw kernels.
#include "tests/kernels/source/raw_fixtures.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 64 };

// All pairs of a few parts, in an order that `step` chooses.
static lw_array *complex_samples(lw_dtype dtype, int step) {
    static const float parts[] = {0, -0.0f, 0.3f, -1, 2.7f, 1e-30f, -3e19f, 41};
    float pairs[COUNT][2];
    for (int i = 0; i < COUNT; i++) {
        pairs[i][0] = parts[i * step % COUNT / 8];
        pairs[i][1] = parts[i * step % 8];
    }
    return keep(lw_astype(vector_of(LW_COMPLEX64, COUNT, pairs), dtype));
}

// The same bits, or NaN in both.
static void assert_same_parts(lw_array *found, lw_array *expected) {
    assert_ok(lw_evaluate(1, &found));
    assert_int_equal(lw_array_dtype(found), lw_array_dtype(expected));
#ifndef COMPILE_ONLY
    bool is_wide = lw_array_dtype(found) == LW_COMPLEX128;
    const void *ours = elements_of(found), *theirs = elements_of(expected);
    for (int i = 0; i < 2 * COUNT; i++) {
        double a = is_wide ? ((const double *)ours)[i] : ((const float *)ours)[i];
        double b = is_wide ? ((const double *)theirs)[i] : ((const float *)theirs)[i];
        if (!(isnan(a) && isnan(b))) assert_memory_equal(&a, &b, sizeof a);
    }
#endif
}

static void assert_gives(lw_dtype dtype, const char *body, const char *expected) {
    char source[1024];
    snprintf(source, sizeof source, "typedef lw_%s C; C f(C x, C y) { %s }", lw_dtype_name(dtype),
             body);
    LW_AUTO(lw_function) *f = lw_function_create("f", source, 0, NULL);
    lw_array *x = complex_samples(dtype, 1), *y = complex_samples(dtype, 11);
    assert_same_parts(keep(lw_map(f, ARRAYS(x, y))), formula(expected, x, y));
}

ARRAY_TEST(operators_give_the_bits_of_the_built_in_functions) {
    assert_gives(LW_COMPLEX64, "return -x * y + x / y - +y;", "-x * y + x / y - y");
    assert_gives(LW_COMPLEX64, "C z = 2; z *= x; z -= y.real; z /= y; z += 1; return z;",
                 "(2 * x - real(y)) / y + 1");
    assert_gives(LW_COMPLEX64, "return x == y ? 0 : x != 0 ? (C)x.imag * lw_complex(0, 1) : y;",
                 "where(x == y, 0, where(x != 0, imag(x) * 1j, y))");
    if (property("float64"))
        assert_gives(LW_COMPLEX128, "return x * y / (x - 0.5);", "x * y / (x - 0.5)");
}

ARRAY_TEST(functions_give_the_bits_of_the_built_in_ones) {
    assert_gives(LW_COMPLEX64, "return lw_exp(x) + lw_sqrt(lw_conj(y)) * lw_abs(x);",
                 "exp(x) + sqrt(conj(y)) * abs(x)");
}

ARRAY_TEST(a_snippet_fuses_with_the_built_in_functions_that_it_calls) {
    LW_AUTO(lw_function) *f = lw_function_create(
        "f", "lw_complex64 f(lw_complex64 x) { return x * lw_log(x); }", 0, NULL);
    lw_array *x = complex_samples(LW_COMPLEX64, 1);
    lw_array *twice = keep(lw_map(f, ARRAYS(keep(lw_map(f, ARRAYS(x))))));
    assert_same_parts(formula("y * log(x)", x, twice),
                      formula("x * log(x) * log(x * log(x)) * log(x)", x, NULL));
}

ARRAY_TEST(a_kernel_converts_and_updates_in_any_memory) {
    if (!property("float64")) skip();

    LW_AUTO(lw_kernel) *f =
        kernel_of("lw_complex64 next(int *n) { return ++*n; }\n"
                  "lw_kernel void f(lw_complex64 *z) {\n"
                  "    lw_local lw_complex64 shared[1];\n"
                  "    lw_complex128 wide = z[0];\n"
                  "    lw_complex64 table[] = {{1, 2}, wide};\n"
                  "    int n = 0;\n"
                  "    shared[0] = 1;\n"
                  "    shared[0] += table[0] * table[1];\n"
                  "    lw_barrier();\n"
                  "    z[n++] *= 0.5;\n"
                  "    z[1] = shared[0];\n"
                  "    z[2] = next(&n) - next(&n) + lw_complex(0, sizeof(z[0] * 0.5));\n"
                  "}",
                  NULL);
    LW_AUTO(lw_buffer) *z = HOLDING(float, 3, 4, 0, 0, 0, 0);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, 1), WITH(LW_BUFFER(z, 0))));
    assert_holds(z, float, 1.5f, 2, -4, 10, -1, 16);
}

ARRAY_TEST(what_complex_numbers_lack_is_named) {
    static const char *const refused[][2] = {
        {"z[0] = z[0] < z[1];", "`<` does not take a complex number"},
        {"z[0] = lw_floor(z[1]);", "`lw_floor` does not take a complex number"},
        {"float x = z[0];", "a number is needed"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        char source[256];
        snprintf(source, sizeof source, "lw_kernel void f(lw_complex64 *z) { %s }", refused[i][0]);
        assert_error(!lw_program_create(device, "test", source, NULL), LW_ERROR_COMPILE,
                     refused[i][1]);
    }
}

ARRAY_TEST(an_imaginary_part_needs_braces) {
    static const char *const sources[] = {
        "lw_kernel void f(int n) { lw_complex64 a[2] = {1, 2}; }",
        "typedef struct { lw_complex64 z; float w; } S; lw_kernel void f(int n) { S s = {1, 2}; }",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_error(!lw_program_create(device, "test", sources[i], NULL), LW_ERROR_SYNTAX,
                     "would be an imaginary part");
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
