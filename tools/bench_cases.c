#include "bench_cases.h"

#include "cli.h"

#include <math.h>

static const int32_t down = 0;
static const int32_t across = -1;

// The work, as a user would write it

static lw_array *axpy(const operands *in) {
    LW_AUTO(lw_array) *factor = lw_float(2.5);
    LW_AUTO(lw_array) *scaled = lw_multiply(factor, in->x);
    return lw_add(scaled, in->y);
}

static lw_array *sum_across(const operands *in) {
    return lw_sum(in->x, 1, &across, NULL);
}

static lw_array *sum_down(const operands *in) {
    return lw_sum(in->x, 1, &down, NULL);
}

static lw_array *cumsum_across(const operands *in) {
    return lw_cumulative_sum(in->x, across, NULL);
}

static lw_array *cumsum_down(const operands *in) {
    return lw_cumulative_sum(in->x, down, NULL);
}

static lw_array *distance(const operands *in) {
    LW_AUTO(lw_array) *difference = lw_subtract(in->x, in->y);
    LW_AUTO(lw_array) *squared = lw_multiply(difference, difference);
    return lw_sum(squared, LW_ALL_AXES, NULL, NULL);
}

static lw_array *gated_cumsum(const operands *in) {
    LW_AUTO(lw_array) *half = lw_float(0.5);
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *gate = lw_greater(in->x, half);
    LW_AUTO(lw_array) *product = lw_multiply(in->x, in->y);
    LW_AUTO(lw_array) *gated = lw_where(gate, product, zero);
    LW_AUTO(lw_array) *totals = lw_cumulative_sum(gated, 0, NULL);
    return lw_multiply(totals, half);
}

static lw_array *affine_scan(const operands *in) {
    return lw_scan(inputs_composition(in->shared), in->x, 0, NULL);
}

static lw_array *transpose(const operands *in) {
    LW_AUTO(lw_array) *view = lw_permute_dims(in->x, LW_ALL_AXES, NULL);
    return lw_copy(view);
}

static lw_array *softmax(const operands *in) {
    const lw_reduce_options *keepdims = LW_OPTIONS(lw_reduce_options, .keepdims = 1);
    LW_AUTO(lw_array) *largest = lw_max(in->x, 1, &across, keepdims);
    LW_AUTO(lw_array) *shifted = lw_subtract(in->x, largest);
    LW_AUTO(lw_array) *weights = lw_exp(shifted);
    LW_AUTO(lw_array) *total = lw_sum(weights, 1, &across, keepdims);
    return lw_divide(weights, total);
}

// The references

static int64_t column_of(const reference *state, int64_t index) {
    return index & (state->columns - 1);
}

static double expect_axpy(__attribute__((unused)) reference *state, int64_t index) {
    return 2.5 * x_at(index) + y_at(index);
}

static double expect_sum_across(reference *state, int64_t row) {
    double total = 0;
    for (int64_t i = 0; i < state->columns; i++) total += x_at(row * state->columns + i);
    return total;
}

static double expect_sum_down(reference *state, int64_t column) {
    double total = 0;
    for (int64_t i = 0; i < state->rows; i++) total += x_at(i * state->columns + column);
    return total;
}

static double expect_cumsum_across(reference *state, int64_t index) {
    if (column_of(state, index) == 0) state->kept[0] = 0;
    return state->kept[0] += x_at(index);
}

static double expect_cumsum_down(reference *state, int64_t index) {
    return state->kept[column_of(state, index)] += x_at(index);
}

static double expect_distance(reference *state, __attribute__((unused)) int64_t index) {
    double total = 0;
    for (int64_t i = 0; i < state->columns; i++) {
        double difference = x_at(i) - y_at(i);
        total += difference * difference;
    }
    return total;
}

static double expect_gated_cumsum(reference *state, int64_t index) {
    double x = x_at(index);
    state->kept[0] += (x > 0.5) * x * y_at(index);
    return state->kept[0] * 0.5;
}

static double expect_affine_scan(reference *state, int64_t index) {
    double *a = &state->kept[0];
    double *b = &state->kept[1];
    if (index == 0) *a = 1;

    if (index % 2 == 0) return *a *= x_at(index / 2);
    return *b = x_at(index / 2) * *b + y_at(index / 2);
}

static double expect_transpose(reference *state, int64_t index) {
    int64_t column = index >> __builtin_ctzll(state->rows);
    int64_t row = index & (state->rows - 1);
    return x_at(row * state->columns + column);
}

static double expect_softmax(reference *state, int64_t index) {
    if (column_of(state, index) == 0) {
        double total = 0;
        for (int64_t i = 0; i < state->columns; i++) total += state->kept[i] = exp(x_at(index + i));
        for (int64_t i = 0; i < state->columns; i++) state->kept[i] /= total;
    }
    return state->kept[column_of(state, index)];
}

const bench_case bench_cases[] = {
    {"axpy", INPUT_X, INPUT_Y, FORM_FLAT, axpy, expect_axpy, 2e-7},
    {"sum", INPUT_X, INPUT_NONE, FORM_FLAT, sum_across, expect_sum_across, 1e-5},
    {"cumsum", INPUT_X, INPUT_NONE, FORM_FLAT, cumsum_across, expect_cumsum_across, 1e-5},
    {"distance", INPUT_X, INPUT_Y, FORM_FLAT, distance, expect_distance, 1e-5},
    {"gated-cumsum", INPUT_X, INPUT_Y, FORM_FLAT, gated_cumsum, expect_gated_cumsum, 1e-5},
    {"affine-scan", INPUT_AFFINE, INPUT_NONE, FORM_FLAT, affine_scan, expect_affine_scan, 1e-5},
    {"cumsum-f64", INPUT_X_FLOAT64, INPUT_NONE, FORM_FLAT, cumsum_across, expect_cumsum_across,
     1e-12},
    {"transpose", INPUT_X, INPUT_NONE, FORM_SQUARE, transpose, expect_transpose, 0},
    {"sum-columns", INPUT_X, INPUT_NONE, FORM_SQUARE, sum_down, expect_sum_down, 1e-5},
    {"sum-rows", INPUT_X, INPUT_NONE, FORM_SQUARE, sum_across, expect_sum_across, 1e-5},
    {"sum-tall", INPUT_X, INPUT_NONE, FORM_NARROW, sum_down, expect_sum_down, 1e-5},
    {"sum-short", INPUT_X, INPUT_NONE, FORM_NARROW, sum_across, expect_sum_across, 1e-5},
    {"cumsum-columns", INPUT_X, INPUT_NONE, FORM_SQUARE, cumsum_down, expect_cumsum_down, 1e-5},
    {"cumsum-rows", INPUT_X, INPUT_NONE, FORM_SQUARE, cumsum_across, expect_cumsum_across, 1e-5},
    {"cumsum-tall", INPUT_X, INPUT_NONE, FORM_SMALL_NARROW, cumsum_down, expect_cumsum_down, 1e-5},
    {"softmax", INPUT_X, INPUT_NONE, FORM_ROWS_OF_4096, softmax, expect_softmax, 1e-5},
};

const int bench_case_count = COUNT_OF(bench_cases);
