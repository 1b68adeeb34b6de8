// Random numbers follow docs/random.md on every device, and cost no memory.
#include "tests/array/ops/random/philox.h"
#include "tests/support/arrays.h"

#include <math.h>

enum { COUNT = 20001 };

// Each half of each of these matters, and the elements' blocks cross a multiple of 2^32.
static const uint64_t seed = 0x0123456789abcdef;
static const uint64_t sequence = 0xfedcba9876543210;
static const uint64_t first = (UINT64_C(7) << 34) - 1001;

#define PLACED LW_OPTIONS(lw_random_options, .sequence = sequence, .first_item = first)

static lw_array *map_of(const char *source, lw_array *x) {
    LW_AUTO(lw_function) *function = lw_function_create("f", source, 0, NULL);
    return keep(lw_map(function, 1, &x));
}

static uint64_t hash_of(const void *bytes, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 1000003 + ((const uint8_t *)bytes)[i];
    return hash;
}

// The three lines for "philox4x32 10" in tests/kat_vectors of D. E. Shaw Research's Random123.
ARRAY_TEST(blocks_are_the_known_answers_of_random123) {
    need_compiler();
    lw_array *words = map_of("const uint64_t keys[] = {0, UINT64_MAX, 0x299f31d0a4093822};\n"
                             "const uint64_t highs[] = {0, UINT64_MAX, 0x0370734413198a2e};\n"
                             "const uint64_t lows[] = {0, UINT64_MAX, 0x85a308d3243f6a88};\n"
                             "uint32_t f(int i) {\n"
                             "    uint32_t words[4];\n"
                             "    lw_random_block(keys[i / 4], highs[i / 4], lows[i / 4], words);\n"
                             "    return words[i % 4];\n"
                             "}",
                             counting(SHAPE(12)));
    assert_elements(words, uint32_t, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0x408f276d,
                    0x41c83b0e, 0xa20bc7c6, 0x6d5451fd, 0xd16cfe09, 0x94fdcceb, 0x5001e420,
                    0x24126ea1);
}

ARRAY_TEST(uniforms_are_the_high_bits_of_the_sequences_words) {
    float *expected = scratch(COUNT, sizeof *expected);
    for (int i = 0; i < COUNT; i++)
        expected[i] = ldexpf((float)(bits32(seed, sequence, first + i) >> 8), -24);

    lw_array *drawn = keep(lw_random_uniform(device, LW_FLOAT32, SHAPE(COUNT), seed, PLACED));
    assert_elements_at(drawn, expected, COUNT * sizeof *expected);
}

ARRAY_TEST(integers_scale_a_whole_block) {
    int64_t low = INT64_MIN + 12345;
    int64_t high = INT64_MAX / 3;
    uint64_t *expected = scratch(COUNT, sizeof *expected);
    for (int i = 0; i < COUNT; i++)
        expected[i] = low + scaled_block(seed, sequence, first + i, (uint64_t)high - (uint64_t)low);

    lw_array *drawn = keep(lw_random_integers(device, LW_INFER, SHAPE(COUNT), seed,
                                              keep(lw_int(low)), keep(lw_int(high)), 0, PLACED));
    assert_elements_at(drawn, expected, COUNT * sizeof *expected);
}

// `turns` is from 0 to 1.
static void assert_near_box_muller(long double got, long double above_zero, long double turns,
                                   uint64_t element, long double epsilon) {
    long double radius = sqrtl(-2 * logl(above_zero));
    long double angle = 8 * atanl(1) * turns;
    long double exact = radius * (element % 2 ? sinl(angle) : cosl(angle));
    if (fabsl(got - exact) > 2 * epsilon * radius) fail_msg("%.17Lg is not %.17Lg", got, exact);
}

// The hashes pin the last bits, which are the same everywhere and for ever.
ARRAY_TEST(float32_normals_are_box_mullers_to_the_bit) {
    float *got =
        elements_of(keep(lw_random_normal(device, LW_FLOAT32, SHAPE(COUNT), seed, PLACED)));
    for (uint64_t i = 0, element = first; i < COUNT; i++, element++) {
        float above_zero = fmaf((float)bits32(seed, sequence, element & ~1ULL), 0x1p-32f, 0x1p-33f);
        long double turns = ldexpl(bits32(seed, sequence, element | 1), -32);
        assert_near_box_muller(got[i], above_zero, turns, element, 0x1p-23);
    }
    assert_int_equal(hash_of(got, COUNT * sizeof *got), 0x095f4723258b4129);
}

ARRAY_TEST(float64_normals_are_box_mullers_to_the_bit) {
    if (!property("float64")) skip();

    double *got = elements_of(keep(lw_random_normal(device, LW_INFER, SHAPE(COUNT), seed, PLACED)));
    for (uint64_t i = 0, element = first; i < COUNT; i++, element++) {
        double above_zero = fma((double)bits64(seed, sequence, element & ~1ULL), 0x1p-64, 0x1p-65);
        long double turns = ldexpl(bits64(seed, sequence, element | 1), -64);
        assert_near_box_muller(got[i], above_zero, turns, element, 0x1p-52);
    }
    assert_int_equal(hash_of(got, COUNT * sizeof *got), 0xb3e58c86ce298f77);
}

static float sum_of_uniforms(uint64_t with_seed, const lw_random_options *options) {
    lw_array *x = keep(lw_random_uniform(device, LW_FLOAT32, SHAPE(10000000), with_seed, options));
    return *(float *)elements_of(keep(lw_sum(x, ALL_AXES, NULL)));
}

ARRAY_TEST(a_sum_of_ten_million_needs_no_temporary_and_a_new_seed_no_kernel) {
    int64_t allocated = counter("allocated_bytes");
    float sum = sum_of_uniforms(0, NULL);
    assert_in_range(counter("allocated_bytes") - allocated, 0, 2000000);

    int64_t kernels = kernels_made();
    float other_sum = sum_of_uniforms(seed, PLACED);
    assert_int_equal(kernels_made(), kernels);

    // Four standard deviations.
    assert_float_equal(sum, 5e6, 3650);
    assert_float_equal(other_sum, 5e6, 3650);
    assert_true(sum != other_sum);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
