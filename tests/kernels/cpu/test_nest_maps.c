// Maps for which a CPU's loops do more than load, compute and store: they transpose, guess that an
// argument is a usual one, or tidy bools.
#include "tests/kernels/cpu/tiers.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The source may then be computed in place, as nothing else holds it.
static void assign_formula(lw_array *to, const char *text, lw_array *x) {
    LW_AUTO(lw_array) *source = lw_eval(device, text, 1, (const char *[]){"x"}, &x);
    assert_ok(lw_assign(to, source));
}

// Transposes. Rows that lie a power of two apart are staged, and these end within a tile.

enum { ROWS = 301, COLUMNS = 203, PITCH = 512, COUNT = ROWS * COLUMNS };

static lw_array *transposed_part(lw_array *x) {
    return keep(lw_matrix_transpose(keep(lw_slice(x, 1, 1, 1 + COLUMNS, 1))));
}

static int64_t source_of(int64_t element) {
    return element % ROWS * PITCH + 1 + element / ROWS;
}

TIER_TEST(elements_of_each_size_are_transposed) {
    static const lw_dtype dtypes[] = {LW_UINT8, LW_UINT16, LW_UINT32, LW_UINT64, LW_COMPLEX128};
    for (size_t k = 0; k < COUNT_OF(dtypes); k++) {
        int64_t size = lw_dtype_size(dtypes[k]);
        lw_array *x = random_array(dtypes[k], SHAPE(ROWS, PITCH));
        lw_array *result = random_array(dtypes[k], SHAPE(COLUMNS, ROWS));
        assert_ok(lw_assign(result, transposed_part(x)));

        const char *elements = elements_of(x);
        char *expected = scratch(COUNT, (size_t)size);
        for (int64_t i = 0; i < COUNT; i++)
            memcpy(expected + i * size, elements + source_of(i) * size, (size_t)size);
        assert_elements_at(result, expected, (size_t)(COUNT * size));
    }
}

TIER_TEST(more_transposed_operands_than_are_staged_update_an_array) {
    lw_array *total = random_array(LW_UINT32, SHAPE(COLUMNS, ROWS));
    uint32_t *expected = elements_of(total);

    lw_array *sum = total;
    for (int k = 0; k < 3; k++) {
        lw_array *x = random_array(LW_UINT32, SHAPE(ROWS, PITCH));
        const uint32_t *elements = elements_of(x);
        for (int64_t i = 0; i < COUNT; i++) expected[i] = elements[source_of(i)] - expected[i];
        sum = keep(lw_subtract(transposed_part(x), sum));
    }
    assert_ok(lw_assign(total, sum));
    assert_elements_at(total, expected, COUNT * sizeof *expected);
}

TIER_TEST(a_transposed_operand_is_folded_beside_a_plain_one) {
    lw_array *x = random_array(LW_UINT32, SHAPE(ROWS, PITCH));
    lw_array *y = random_array(LW_UINT32, SHAPE(COLUMNS, ROWS));
    const uint32_t *elements = elements_of(x);

    uint32_t *running = elements_of(y), totals[ROWS] = {0};
    for (int64_t i = 0; i < COUNT; i++) {
        totals[i % ROWS] += running[i] *= elements[source_of(i)];
        if (i % ROWS > 0) running[i] += running[i - 1];
    }
    assert_elements_at(formula("sum(y * x, axis=0, dtype=uint32)", transposed_part(x), y), totals,
                       sizeof totals);
    assert_elements_at(formula("cumsum(y * x, axis=1, dtype=uint32)", transposed_part(x), y),
                       running, COUNT * sizeof *running);
}

// Huge angles. A strip that has one is computed again, from elements that must still be there.

enum { ANGLES = 40009 };

static double *random_angles(void) {
    const float *fractions = random_fractions(ANGLES);
    double *angles = scratch(ANGLES, sizeof *angles);
    for (int i = 0; i < ANGLES; i++) {
        bool is_huge = i % 1021 == 0 || (i > 5000 && i < 5600) || i == ANGLES - 1;
        angles[i] = ldexp(fractions[i], is_huge ? 45 + i % 70 : 3);
    }
    return angles;
}

static lw_array *array_of(lw_dtype dtype, const double *angles) {
    lw_array *x = keep(lw_astype(vector_of(LW_FLOAT64, ANGLES, angles), dtype));
    assert_ok(lw_evaluate(1, &x));
    return x;
}

// Each `step`th element is the function of its angle, and the others are their angles still.
static void assert_results(lw_array *x, double (*function)(double), const double *angles,
                           int step) {
    double epsilon = lw_array_dtype(x) == LW_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    assert_ok(lw_device_synchronize(device));

    const double *found = agreed_elements(keep(lw_astype(x, LW_FLOAT64)));
    for (int i = 0; i < ANGLES; i++) {
        double expected = i % step ? angles[i] : function(angles[i]);
        if (!(fabs(found[i] - expected) <= 2 * epsilon * fabs(expected)))
            fail_msg("%.17g of %.17g should be %.17g", found[i], angles[i], expected);
    }
}

TIER_TEST(sines_replace_their_huge_arguments) {
    const double *angles = random_angles();
    for (lw_dtype dtype = LW_FLOAT32; dtype <= LW_FLOAT64; dtype++) {
        for (int step = 1; step <= 3; step += 2) {
            lw_array *x = array_of(dtype, angles);
            lw_array *part = keep(lw_slice(x, 0, 0, ANGLES, step));
            assign_formula(part, "sin(x)", part);
            assert_results(x, sin, angles, step);
        }
    }
}

static void exchange(lw_array *x, lw_array *y) {
    LW_AUTO(lw_array) *sines = lw_sin(y);
    LW_AUTO(lw_array) *cosines = lw_cos(x);
    assert_ok(lw_assign_all(2, (lw_array *[]){x, y}, (lw_array *[]){sines, cosines}));
}

TIER_TEST(two_arrays_take_the_sines_and_cosines_of_each_other) {
    const double *first = random_angles(), *second = random_angles();
    lw_array *x = array_of(LW_FLOAT32, first), *y = array_of(LW_FLOAT32, second);

    exchange(x, y);
    assert_results(x, sin, second, 1);
    assert_results(y, cos, first, 1);
}

TIER_TEST(a_sum_takes_each_sine_of_a_huge_angle_once) {
    const double *angles = random_angles();
    double exact = 0;
    for (int i = 0; i < ANGLES; i++) exact += sin(angles[i]);

    lw_array *total = formula("sum(sin(x))", array_of(LW_FLOAT64, angles), NULL);
    assert_true(fabs(*(double *)agreed_elements(total) - exact) < 1e-9);
}

// Bools from outside, in which any byte but 0 is true

enum { SIDE = 211, BOOLS = SIDE * SIDE };

static lw_array *imported_bools(const uint8_t *bytes) {
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, BOOLS);
    assert_ok(lw_buffer_write(buffer, 0, bytes, BOOLS, stream));
    return keep(lw_array_from_buffer(device, LW_BOOL, SHAPE(SIDE, SIDE), NULL, buffer, 0));
}

TIER_TEST(any_byte_but_zero_is_true_and_stays_as_it_is) {
    uint8_t *bytes = elements_of(random_array(LW_UINT8, SHAPE(BOOLS)));
    uint8_t *truths = scratch(BOOLS, 1);
    for (int i = 0; i < BOOLS; i++) truths[i] = (bytes[i] *= bytes[i] % 3 != 0) != 0;

    lw_array *odd = imported_bools(bytes), *tidy = imported_bools(truths);
    assert_elements_at(formula("astype(x, uint8)", odd, NULL), truths, BOOLS);

    static const char *const formulas[] = {
        "stack([~x, x == y, x ^ y, x & y.T, x.T > y])",
        "where(x, 3, 5)",
        "sum(x, axis=0) + sum(x[:, :5], axis=1)",
        "cumsum(x)",
        "astype(x[arange(len(x)) * 7 % len(x), ::-1], int32)",
        "argmax(x, axis=1)",
        "flatnonzero(x)",
    };
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        lw_array *expected = formula(formulas[i], tidy, tidy);
        int64_t size = lw_array_size(expected) * lw_dtype_size(lw_array_dtype(expected));
        assert_elements_at(formula(formulas[i], odd, tidy), agreed_elements(expected),
                           (size_t)size);
    }

    uint8_t *after = scratch(BOOLS, 1);
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *buffer = lw_array_buffer(odd, &(uint64_t){0});
    assert_ok(lw_buffer_read(buffer, 0, after, BOOLS, stream));
    assert_memory_equal(after, bytes, BOOLS);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
