// A device whose float32 division and square root are not correctly rounded, as OpenCL allows. It
// is the host's, with a square root that is made wrong. Its division is right, but gives only 24 of
// the 25 bits that rounding needs, so the correction runs too.
#include "tests/backends/rig.h"
#include "tests/support/arrays.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 1 << 16 };

static int open_inexact(void **state) {
    setenv("LANEWISE_BACKEND", "inexact", 1);
    rig_load("host");

    static char *prelude;
    prelude = rig_source(
        "#define LW_INEXACT_DIVISION\n"
        "LW_FUNCTION float inexact_root(float x) { return __builtin_sqrtf(x) * 1.0000002f; }\n"
        "#define __builtin_sqrtf inexact_root\n");

    lw_driver inexact = driver;
    inexact.name = "inexact";
    inexact.prelude = prelude;
    return lw_backend_register(&inexact) == LW_OK ? open_device(state) : -1;
}

// Whole numbers, whose quotients and roots may be exact, then the edges, then any bits.
static float *samples(void) {
    static const float edges[] = {-0.0F, INFINITY, -INFINITY, NAN, FLT_MAX, FLT_MIN, FLT_TRUE_MIN};
    enum { WHOLE = 2048 };

    uint32_t *words = random_words(LENGTH);
    float *elements = scratch(LENGTH, sizeof *elements);
    for (int i = 0; i < LENGTH; i++) words[i] ^= words[i] >> 16;
    memcpy(elements, words, sizeof(float[LENGTH]));
    for (int i = 0; i < WHOLE; i++) elements[i] = (float)i;
    memcpy(elements + WHOLE, edges, sizeof edges);
    return elements;
}

static void assert_identical(float found, float expected) {
    if (isnan(expected))
        assert_true(isnan(found));
    else
        assert_memory_equal(&found, &expected, sizeof found);
}

ARRAY_TEST(quotients_are_correctly_rounded) {
    static const float divisors[] = {3, 41, -0.1F, 4, 1e30F, 1e-30F, 1e-42F, FLT_MAX, 0, INFINITY};
    const float *elements = samples();
    lw_array *x = vector_of(LW_FLOAT32, LENGTH, elements);

    for (const float *by = divisors; by < divisors + COUNT_OF(divisors); by++) {
        const float *found = elements_of(keep(lw_divide(x, keep(lw_scalar(LW_FLOAT32, by)))));
        for (int i = 0; i < LENGTH; i++) assert_identical(found[i], elements[i] / *by);
    }

    const float *found = elements_of(keep(lw_reciprocal(x)));
    for (int i = 0; i < LENGTH; i++) assert_identical(found[i], 1 / elements[i]);
}

ARRAY_TEST(square_roots_are_correctly_rounded) {
    const float *elements = samples();
    const float *found = elements_of(keep(lw_sqrt(vector_of(LW_FLOAT32, LENGTH, elements))));
    for (int i = 0; i < LENGTH; i++) assert_identical(found[i], sqrtf(elements[i]));
}

ARRAY_TEST(snippets_round_correctly_too) {
    LW_AUTO(lw_function) *f =
        lw_function_create("f", "float f(float x) { x /= 3; return lw_sqrt(x) / 41; }", 0, NULL);
    const float *elements = samples();
    const float *found =
        elements_of(keep(lw_map(f, ARRAYS(vector_of(LW_FLOAT32, LENGTH, elements)))));
    for (int i = 0; i < LENGTH; i++) assert_identical(found[i], sqrtf(elements[i] / 3) / 41);
}

int main(void) {
    return run_all_tests(open_inexact, close_device);
}
