// The library's own snippets have loops for all the types that calls give them.
#include "array/recipe.h"
#include "core/types/dtype.h"
#include "tests/support/arrays.h"

// Nothing this long is computed, but its places are int64.
static const int64_t lengths[] = {5, (int64_t)1 << 32};

static lw_array *ones(lw_dtype dtype, int64_t length) {
    lw_array *one = keep(lw_ones(device, dtype, 0, NULL));
    return keep(lw_broadcast_to(one, SHAPE(length)));
}

static void call_all(const char *const *formulas, size_t count, lw_array *x, lw_array *y) {
    for (size_t i = 0; i < count; i++) {
        formula(formulas[i], x, y);
        if (recipes_without_loops() > 0)
            fail_msg("%s lacks a loop for %s and %s", formulas[i],
                     dtype_of(lw_array_dtype(x))->name, dtype_of(lw_array_dtype(y))->name);
    }
}

#define CALL(x, y, ...)                                                                            \
    call_all((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), x, y)

ARRAY_TEST(folds_and_searches_have_loops) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
            lw_array *x = ones(dtype, lengths[i]), *y = ones(dtype, 3);
            CALL(x, y, "prod(x)", "var(x)", "roll(x, 1)", "searchsorted(x, y)");
            if (!is_complex(dtype)) CALL(x, y, "argmin(x)");
        }
    }
}

ARRAY_TEST(indices_have_loops) {
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        lw_array *x = ones(LW_INT8, lengths[i]);
        for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++) CALL(x, ones(dtype, 3), "x[y]");
    }
}

ARRAY_TEST(filters_repeats_and_bins_have_loops) {
    lw_array *x = counting(SHAPE(5));
    CALL(x, counting(SHAPE(2, 3)), "x[x > 1]", "y[x[:2], x[:2]]", "nonzero(y)[0]");
    for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++)
        CALL(x, ones(dtype, 5), "repeat(x, y)");
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_FLOAT64; dtype++)
        CALL(ones(dtype, 5), x, "histogram(x, 4, (0, 2))[0]");
}

ARRAY_TEST(random_numbers_have_loops) {
    lw_array *low = keep(lw_int(0)), *high = keep(lw_int(9));
    for (lw_dtype dtype = LW_INT8; dtype <= LW_UINT64; dtype++)
        keep(lw_random_integers(device, dtype, SHAPE(3), 1, low, high, false, NULL));
    for (lw_dtype dtype = LW_UINT8; dtype <= LW_UINT64; dtype++)
        keep(lw_random_bits(device, dtype, SHAPE(3), 1, NULL));
    for (lw_dtype dtype = LW_FLOAT16; dtype <= LW_FLOAT64; dtype++) {
        keep(lw_random_uniform(device, dtype, SHAPE(3), 1, NULL));
        keep(lw_random_normal(device, dtype, SHAPE(3), 1, NULL));
    }
    assert_int_equal(recipes_without_loops(), 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
