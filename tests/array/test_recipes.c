// The library's own snippets have loops for all the types that calls give them, and those
// loops give the bits of compiled kernels.
#include "array/recipe.h"
#include "core/types/dtype.h"
#include "kernels/cpu/loops/loops.h"
#include "kernels/ir/function.h"
#include "kernels/math/host_numbers.h"
#include "tests/support/arrays.h"

#include <stdlib.h>
#include <string.h>

// Nothing this long is computed, but its places are int64.
static const int64_t lengths[] = {5, (int64_t)1 << 32};

static lw_array *ones(lw_dtype dtype, int64_t length) {
    lw_array *one = keep(lw_ones(device, dtype, 0, NULL));
    return keep(lw_broadcast_to(one, SHAPE(length)));
}

static void call_all(const char *const *formulas, size_t count, lw_array *x, lw_array *y) {
    for (size_t i = 0; i < count; i++) formula(formulas[i], x, y);
}

#define CALL(x, y, ...)                                                                            \
    call_all((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), x, y)

static void call_folds_and_searches(void) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
            lw_array *x = ones(dtype, lengths[i]), *y = ones(dtype, 3);
            CALL(x, y, "prod(x)", "var(x)", "roll(x, 1)", "searchsorted(x, y)");
            if (!is_complex(dtype)) CALL(x, y, "argmin(x)", "interp(y, y, y)");
        }
    }
}

static void call_quantiles_and_nan_statistics(void) {
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_FLOAT64; dtype++) {
        CALL(ones(dtype, 4), NULL, "nanvar(x)", "median(x)", "quantile(x, 0.3)",
             "quantile(x, 0.3, method='lower')", "quantile(x, 0.3, method='higher')",
             "quantile(x, 0.3, method='nearest')", "quantile(x, 0.3, method='midpoint')",
             "quantile(x, 0.3, method='averaged_inverted_cdf')",
             "quantile(x, 0.3, method='closest_observation')");
    }
}

static void call_indexing(void) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        lw_array *x = ones(LW_INT8, lengths[i]);
        for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++) CALL(x, ones(dtype, 3), "x[y]");
    }
}

static void call_filters_repeats_and_bins(void) {
    lw_array *x = counting(SHAPE(5));
    CALL(x, counting(SHAPE(2, 3)), "x[x > 1]", "y[x[:2], x[:2]]", "nonzero(y)[0]");
    for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++)
        CALL(x, ones(dtype, 5), "repeat(x, y)");
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_FLOAT64; dtype++)
        CALL(ones(dtype, 5), x, "histogram(x, 4, (0, 2))[0]");
}

static void call_random_numbers(void) {
    lw_array *low = keep(lw_int(0)), *high = keep(lw_int(9));
    for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++)
        keep(lw_random_integers(device, dtype, SHAPE(3), 1, low, high, false, NULL));
    keep(lw_random_permutation(device, 3, 1, NULL));
    for (lw_dtype dtype = LW_UINT8; dtype <= LW_UINT64; dtype++)
        keep(lw_random_bits(device, dtype, SHAPE(3), 1, NULL));
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_FLOAT64; dtype++) {
        keep(lw_random_uniform(device, dtype, SHAPE(3), 1, NULL));
        keep(lw_random_normal(device, dtype, SHAPE(3), 1, NULL));
    }
}

static void call_transforms(void) {
    CALL(ones(LW_FLOAT32, 6), ones(LW_FLOAT64, 6), "fft.fft(x)", "fft.fft(y)");
}

static void call_everything(void) {
    call_transforms();
    call_folds_and_searches();
    call_quantiles_and_nan_statistics();
    call_indexing();
    call_filters_repeats_and_bins();
    call_random_numbers();
}

ARRAY_TEST(every_recipe_that_calls_use_has_a_loop) {
    call_everything();

    int32_t count = 0;
    for (const lw_function *each; (each = recipe_used(count)); count++)
        if (!find_loop(each, each->snippet->parameters[0], each->snippet->result))
            fail_msg("array/recipe_loops.py lacks %s from %s to %s", each->name,
                     dtype_of(each->snippet->parameters[0])->name,
                     dtype_of(each->snippet->result)->name);
    assert_true(count > 80);
}

enum { COUNT = 77 };

// Numbers from 1 to 8, which no recipe divides by zero, overflows or reads out of range with.
static void write_small(lw_dtype dtype, char *at) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;

    const dtype_info *type = dtype_of(dtype);
    uint64_t whole = dtype == LW_BOOL ? state >> 63 : 1 + (state >> 61);
    double real = 1 + (double)(state >> 11) * 0x1p-53 * 7;
    if (dtype == LW_BOOL || is_integer(dtype))
        memcpy(at, &whole, (size_t)type->size);
    else if (type->kind != LW_KIND_STRUCT)
        write_floating(dtype, real, 9 - real, at);

    for (int32_t i = 0; i < type->field_count; i++)
        write_small(type->fields[i].dtype, at + type->offsets[i]);
}

// Padding may differ.
static bool are_same(lw_dtype dtype, const char *a, const char *b) {
    const dtype_info *type = dtype_of(dtype);
    for (int32_t i = 0; i < type->field_count; i++)
        if (!are_same(type->fields[i].dtype, a + type->offsets[i], b + type->offsets[i]))
            return false;
    return type->field_count > 0 || memcmp(a, b, (size_t)type->size) == 0;
}

// Gives the function's map of some elements, and puts what its loop makes of them in `looped`.
static lw_array *map_both_ways(lw_function *function, char **looped) {
    const snippet *code = function->snippet;
    const void *inputs[LW_MAX_ARITY];
    lw_array *arrays[LW_MAX_ARITY];
    whole_row rows[LW_MAX_ARITY];

    for (int32_t k = 0; k < code->arity; k++) {
        int32_t size = dtype_of(code->parameters[k])->size;
        char *elements = scratch(COUNT, (size_t)size);
        for (int i = 0; i < COUNT; i++) write_small(code->parameters[k], elements + i * size);

        arrays[k] = vector_of(code->parameters[k], COUNT, elements);
        if (code->is_whole[k]) rows[k] = (whole_row){elements, COUNT};
        inputs[k] = code->is_whole[k] ? (void *)&rows[k] : elements;
    }

    *looped = scratch(COUNT, (size_t)dtype_of(code->result)->size);
    find_loop(function, code->parameters[0], code->result)(COUNT, *looped, inputs);
    return keep(lw_map(function, code->arity, arrays));
}

ARRAY_TEST(their_loops_give_the_bits_of_kernels) {
    call_everything();

    int32_t count = 0;
    while (recipe_used(count)) count++;
    lw_array **mapped = scratch(count, sizeof *mapped);
    char **looped = scratch(count, sizeof *looped);
    for (int32_t i = 0; i < count; i++) mapped[i] = map_both_ways(recipe_used(i), &looped[i]);
    assert_ok(lw_evaluate(count, mapped));

    for (int32_t i = 0; i < count; i++) {
        lw_dtype dtype = lw_array_dtype(mapped[i]);
        const char *expected = elements_of(mapped[i]);
        for (int at = 0; at < COUNT * dtype_of(dtype)->size; at += dtype_of(dtype)->size)
            if (!are_same(dtype, looped[i] + at, expected + at))
                fail_msg("%s differs for %s", recipe_used(i)->name, dtype_of(dtype)->name);
    }
}

int main(void) {
    setenv("LANEWISE_COMPILE", "always", 1);
    setenv("LANEWISE_FFT_LIBRARY", "0", 1);
    return run_all_tests(open_device, close_device);
}
