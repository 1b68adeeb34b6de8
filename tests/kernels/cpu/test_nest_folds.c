// Folds of short rows, which a CPU takes side by side, and the error of long float sums.
#include "tests/kernels/cpu/tiers.h"

#include <math.h>

// What docs/numbers.md allows a float32 sum of positive terms.
static const double most_error = 1e-5;

static void assert_near(double found, double exact) {
    if (fabs(found - exact) <= most_error * exact) return;
    fail_msg("%.9g should be %.9g", found, exact);
}

// Along the middle axis.
static void check_sums(int64_t outer, int64_t along, int64_t inner, const float *terms) {
    lw_array *x = keep(lw_from_host(device, LW_FLOAT32, SHAPE(outer, along, inner), terms));
    const float *totals = agreed_elements(formula("sum(x, axis=1)", x, NULL));
    const float *running = agreed_elements(formula("cumsum(x, axis=1)", x, NULL));

    double *exact = scratch(outer * inner, sizeof *exact);
    for (int64_t i = 0; i < outer * along * inner; i++)
        assert_near(running[i], exact[i / inner / along * inner + i % inner] += terms[i]);
    for (int64_t row = 0; row < outer * inner; row++) assert_near(totals[row], exact[row]);
}

static void check_random_sums(int64_t outer, int64_t along, int64_t inner) {
    check_sums(outer, along, inner, random_fractions(outer * along * inner));
    release_kept(NULL);
}

// Short rows. Their lengths lie around a piece, and around the longest that is taken across.

static const int64_t short_lengths[] = {2, 3, 15, 16, 17, 37, 96, 97};
enum { ROWS = 1003 };

TIER_TEST(short_rows_of_floats_are_summed_and_scanned) {
    for (size_t i = 0; i < COUNT_OF(short_lengths); i++)
        check_random_sums(ROWS, short_lengths[i], 1);
    check_random_sums(3, 37, 1);
    check_random_sums(20011, 3, 1);
}

TIER_TEST(so_is_a_short_middle_axis) {
    check_random_sums(ROWS, 7, 3);
    check_random_sums(11, 17, 301);
}

static void check_greatest(int64_t length) {
    lw_array *x = random_array(LW_UINT8, SHAPE(ROWS, length));
    uint8_t *elements = elements_of(x);
    int64_t *places = scratch(ROWS, sizeof *places);

    for (int64_t row = 0; row < ROWS; row++) {
        uint8_t *own = elements + row * length;
        for (int64_t i = 1; i < length; i++)
            if (own[i] > own[places[row]]) places[row] = i;

        uint8_t greatest = own[places[row]];
        for (int64_t i = 0; i < length; i++) own[i] = (uint8_t)(greatest - own[i]);
    }
    assert_elements_at(formula("argmax(x, axis=1)", x, NULL), places, ROWS * sizeof *places);
    assert_elements_at(formula("max(x, axis=1, keepdims=True) - x", x, NULL), elements,
                       (size_t)(ROWS * length));
}

TIER_TEST(each_short_row_finds_and_uses_its_own_first_greatest) {
    for (size_t i = 0; i < COUNT_OF(short_lengths); i++) check_greatest(short_lengths[i]);
}

TIER_TEST(a_sum_over_the_outer_and_a_short_inner_axis_keeps_the_middle) {
    enum { OUTER = 5003, MIDDLE = 7, INNER = 5, COUNT = OUTER * MIDDLE * INNER };
    const float *terms = random_fractions(COUNT);
    lw_array *x = keep(lw_from_host(device, LW_FLOAT32, SHAPE(OUTER, MIDDLE, INNER), terms));

    double exact[MIDDLE] = {0};
    for (int i = 0; i < COUNT; i++) exact[i / INNER % MIDDLE] += terms[i];

    const float *totals = agreed_elements(formula("sum(x, axis=(0, 2))", x, NULL));
    for (int i = 0; i < MIDDLE; i++) assert_near(totals[i], exact[i]);
}

// Long rows

enum { LONG_ROW = (1 << 21) + 5 };

TIER_TEST(long_sums_and_running_sums_stay_within_their_error) {
    check_random_sums(1, LONG_ROW, 1);
    check_random_sums(1, LONG_ROW / 8, 3);
    check_random_sums(1, 20011, 67);
}

// Each step of a plain loop would round the same way, and end up off by a hundredth.
TIER_TEST(so_do_those_of_equal_terms) {
    float *tenths = scratch(LONG_ROW, sizeof *tenths);
    for (int64_t i = 0; i < LONG_ROW; i++) tenths[i] = 0.1F;

    check_sums(1, LONG_ROW, 1, tenths);
    check_sums(1, LONG_ROW / 3, 3, tenths);
}

TIER_TEST(so_do_the_mean_and_the_variance_of_a_long_row) {
    enum { COUNT = 300007 };
    const float *terms = random_fractions(COUNT);
    lw_array *x = vector_of(LW_FLOAT32, COUNT, terms);

    double mean = 0, variance = 0;
    for (int i = 0; i < COUNT; i++) mean += terms[i] / (double)COUNT;
    for (int i = 0; i < COUNT; i++) variance += (terms[i] - mean) * (terms[i] - mean) / COUNT;

    assert_near(*(float *)agreed_elements(formula("mean(x)", x, NULL)), mean);
    assert_near(*(float *)agreed_elements(formula("var(x)", x, NULL)), variance);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
