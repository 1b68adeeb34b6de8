// Random arrays of every dtype and of odd shapes, and their distributions.
#include "tests/array/ops/random/philox.h"
#include "tests/support/arrays.h"

#include <math.h>

enum { COUNT = 5000, SEED = 2024 };

#define FROM(element) LW_OPTIONS(lw_random_options, .first_item = (element))

static double *doubles_of(lw_array *x) {
    return elements_of(keep(lw_astype(x, LW_FLOAT64)));
}

static uint64_t *words_of(lw_array *x) {
    return elements_of(keep(lw_astype(x, LW_UINT64)));
}

ARRAY_TEST(bits_are_the_low_bits_of_a_word_or_two_words) {
    static const lw_dtype dtypes[] = {LW_UINT8, LW_UINT16, LW_UINT32, LW_UINT64, LW_INFER};
    static const uint64_t masks[] = {UINT8_MAX, UINT16_MAX, UINT32_MAX, 0, 0};

    for (size_t k = 0; k < COUNT_OF(dtypes); k++) {
        uint64_t *got = words_of(keep(lw_random_bits(device, dtypes[k], SHAPE(COUNT), SEED, NULL)));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(got[i], masks[k] ? bits32(SEED, 0, i) & masks[k] : bits64(SEED, 0, i));
    }
}

ARRAY_TEST(uniforms_keep_as_many_bits_as_their_type_holds) {
    static const lw_dtype dtypes[] = {LW_BFLOAT16, LW_FLOAT16, LW_FLOAT32, LW_FLOAT64};
    static const int precisions[] = {8, 11, 24, 53};

    for (size_t k = 0; k < COUNT_OF(dtypes); k++) {
        lw_array *x = keep(lw_random_uniform(device, dtypes[k], SHAPE(COUNT), SEED, NULL));
        assert_int_equal(lw_array_dtype(x), dtypes[k]);

        double *got = doubles_of(x);
        int p = precisions[k];
        for (int i = 0; i < COUNT; i++) {
            uint64_t bits = p > 32 ? bits64(SEED, 0, i) : (uint64_t)bits32(SEED, 0, i) << 32;
            assert_true(got[i] == ldexp((double)(bits >> (64 - p)), -p));
        }
    }
}

ARRAY_TEST(narrow_normals_are_the_float32_ones_rounded) {
    lw_array *wide = keep(lw_random_normal(device, LW_FLOAT32, SHAPE(COUNT), SEED, NULL));
    static const lw_dtype dtypes[] = {LW_FLOAT16, LW_BFLOAT16};

    for (size_t k = 0; k < COUNT_OF(dtypes); k++)
        assert_elements_at(keep(lw_random_normal(device, dtypes[k], SHAPE(COUNT), SEED, NULL)),
                           elements_of(keep(lw_astype(wide, dtypes[k]))), COUNT * sizeof(uint16_t));
}

static void assert_integers(lw_dtype dtype, lw_array *low, lw_array *high, int32_t endpoint,
                            int64_t least, uint128 span) {
    lw_array *x =
        keep(lw_random_integers(device, dtype, SHAPE(COUNT), SEED, low, high, endpoint, NULL));
    assert_int_equal(lw_array_dtype(x), dtype);

    uint64_t *got = words_of(x);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(got[i], (uint64_t)least + scaled_block(SEED, 0, i, span));
}

ARRAY_TEST(integers_of_every_dtype_span_one_value_a_few_or_all) {
    static const struct {
        lw_dtype dtype;
        int64_t least;
        uint64_t greatest;
    } types[] = {
        {LW_INT8, INT8_MIN, INT8_MAX},    {LW_UINT8, 0, UINT8_MAX},
        {LW_INT16, INT16_MIN, INT16_MAX}, {LW_UINT16, 0, UINT16_MAX},
        {LW_INT32, INT32_MIN, INT32_MAX}, {LW_UINT32, 0, UINT32_MAX},
        {LW_INT64, INT64_MIN, INT64_MAX}, {LW_UINT64, 0, UINT64_MAX},
    };

    for (size_t k = 0; k < COUNT_OF(types); k++) {
        lw_dtype dtype = types[k].dtype;
        int64_t least = types[k].least;
        uint64_t greatest = types[k].greatest;
        uint128 span = (uint128)(greatest - (uint64_t)least) + 1;
        lw_array *low = keep(lw_scalar(dtype, &least));

        assert_integers(dtype, low, low, 1, least, 1);
        assert_integers(dtype, keep(lw_int(1)), keep(lw_int(7)), 0, 1, 6);
        assert_integers(dtype, low, keep(lw_uint(greatest)), 1, least, span);
        if (greatest < UINT64_MAX)
            assert_integers(dtype, low, keep(lw_uint(greatest + 1)), 0, least, span);
    }
}

ARRAY_TEST(an_element_does_not_depend_on_the_shape_or_the_batch) {
    float *all = elements_of(keep(lw_random_normal(device, LW_FLOAT32, SHAPE(100), SEED, NULL)));

    lw_array *batch = keep(lw_random_normal(device, LW_FLOAT32, SHAPE(2, 3, 5), SEED, FROM(41)));
    assert_shape(batch, 2, 3, 5);
    assert_elements_at(batch, all + 41, 30 * sizeof *all);
    assert_elements(keep(lw_random_normal(device, LW_FLOAT32, 0, NULL, SEED, FROM(7))), float,
                    all[7]);
    assert_shape(keep(lw_random_normal(device, LW_FLOAT32, SHAPE(3, 0), SEED, NULL)), 3, 0);
}

ARRAY_TEST(a_view_far_into_a_huge_array_computes_only_itself) {
    int64_t row = INT64_C(1) << 33;
    lw_array *huge = keep(lw_random_bits(device, LW_UINT32, SHAPE(2, row), SEED, NULL));
    assert_elements(formula("x[:, -1]", huge, NULL), uint32_t, bits32(SEED, 0, row - 1),
                    bits32(SEED, 0, 2 * row - 1));
}

ARRAY_TEST(snippets_draw_the_arrays_numbers_singly_and_by_blocks) {
    need_compiler();
    LW_AUTO(lw_function) *function =
        lw_function_create("f",
                           "bool f(int i, float narrow, double wide) {\n"
                           "    float four[4];\n"
                           "    double two[2];\n"
                           "    lw_random_normal_block_float32(2024, 0, i / 4, four);\n"
                           "    lw_random_normal_block_float64(2024, 0, i / 2, two);\n"
                           "    return four[i % 4] == narrow && two[i % 2] == wide &&\n"
                           "           lw_random_normal_float32(2024, 0, i) == narrow;\n"
                           "}",
                           0, NULL);
    lw_array *narrow = keep(lw_random_normal(device, LW_FLOAT32, SHAPE(COUNT), SEED, NULL));
    lw_array *wide = keep(lw_random_normal(device, LW_FLOAT64, SHAPE(COUNT), SEED, NULL));

    lw_array *alike = keep(lw_map(function, ARRAYS(counting(SHAPE(COUNT)), narrow, wide)));
    assert_elements(keep(lw_sum(alike, ALL_AXES, NULL)), int64_t, COUNT);
}

enum { SAMPLE = 1000000 };

// The mean of x[i]^power * y[i] is within four standard errors of `mean`.
static void assert_moment(const double *x, int power, const double *y, double mean) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < SAMPLE; i++) {
        double term = y[i];
        for (int k = 0; k < power; k++) term *= x[i];
        sum += term - mean;
        squares += (term - mean) * (term - mean);
    }
    if (!(fabs(sum) < 4 * sqrt(squares))) fail_msg("%g is not %g", mean + sum / SAMPLE, mean);
}

ARRAY_TEST(moments_are_right_and_neighbours_sequences_and_seeds_uncorrelated) {
    static const lw_dtype dtypes[] = {LW_FLOAT32, LW_FLOAT64};
    static const double normal_moments[] = {0, 1, 0, 3, 0, 15};
    const lw_random_options *next_sequence = LW_OPTIONS(lw_random_options, .sequence = 1);

    for (size_t k = 0; k < COUNT_OF(dtypes); k++) {
        lw_dtype dtype = dtypes[k];
        double *u = doubles_of(keep(lw_random_uniform(device, dtype, SHAPE(SAMPLE), SEED, NULL)));
        double *z = doubles_of(keep(lw_random_normal(device, dtype, SHAPE(SAMPLE), SEED, NULL)));
        for (int power = 0; power < 6; power++) {
            assert_moment(u, power, u, 1.0 / (power + 2));
            assert_moment(z, power, z, normal_moments[power]);
        }

        lw_array *others[] = {
            keep(lw_random_normal(device, dtype, SHAPE(SAMPLE), SEED, FROM(1))),
            keep(lw_random_normal(device, dtype, SHAPE(SAMPLE), SEED, next_sequence)),
            keep(lw_random_normal(device, dtype, SHAPE(SAMPLE), SEED + 1, NULL)),
        };
        for (size_t i = 0; i < COUNT_OF(others); i++) assert_moment(z, 1, doubles_of(others[i]), 0);
    }
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
