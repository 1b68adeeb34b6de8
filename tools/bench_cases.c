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

static void expect_x(const slab *out) {
    for (int64_t i = 0; i < out->count; i++) out->numbers[i] = x_at(out->first + i);
}

static void expect_fine_x(const slab *out) {
    for (int64_t i = 0; i < out->count; i++) out->numbers[i] = fine_x_at(out->first + i);
}

static void expect_axpy(const slab *out) {
    for (int64_t i = 0; i < out->count; i++)
        out->numbers[i] = 2.5 * x_at(out->first + i) + y_at(out->first + i);
}

static void expect_squares(const slab *out) {
    for (int64_t i = 0; i < out->count; i++) {
        double difference = x_at(out->first + i) - y_at(out->first + i);
        out->numbers[i] = difference * difference;
    }
}

static void expect_gated(const slab *out) {
    static const double factors[] = {0, 0.5}; // A branch would be mispredicted half the time.
    for (int64_t i = 0; i < out->count; i++) {
        double x = x_at(out->first + i);
        out->numbers[i] = factors[x > 0.5] * x * y_at(out->first + i);
    }
}

// The maps up to n compose to t -> scale(n) * (t + the sum of y(i) / scale(i)).
static void expect_unscaled(const slab *out) {
    for (int64_t i = 0; i < out->count; i += 2) {
        int64_t item = (out->first + i) / 2;
        out->numbers[i] = item == 0;
        out->numbers[i + 1] = y_at(item) / scale_at(item);
    }
}

static void scale_pairs(const slab *out) {
    for (int64_t i = 0; i < out->count; i += 2) {
        double scale = scale_at((out->first + i) / 2);
        out->numbers[i] *= scale;
        out->numbers[i + 1] *= scale;
    }
}

static void expect_transpose(const slab *out) {
    int row_bits = __builtin_ctzll(out->input.rows);
    for (int64_t i = 0; i < out->count; i++) {
        int64_t column = (out->first + i) >> row_bits;
        int64_t row = (out->first + i) & (out->input.rows - 1);
        out->numbers[i] = x_at(row * out->input.columns + column);
    }
}

static void expect_row_sums(const slab *out) {
    int64_t columns = out->input.columns;
    for (int64_t row = 0; row < out->count; row++) {
        double total = 0;
        for (int64_t i = 0; i < columns; i++) total += x_at((out->first + row) * columns + i);
        out->numbers[row] = total;
    }
}

static void expect_row_cumsums(const slab *out) {
    for (int64_t start = 0; start < out->count; start += out->input.columns) {
        double total = 0;
        for (int64_t i = start; i < start + out->input.columns; i++) {
            total += x_at(out->first + i);
            out->numbers[i] = total;
        }
    }
}

static void expect_softmax(const slab *out) {
    for (int64_t start = 0; start < out->count; start += out->input.columns) {
        int64_t end = start + out->input.columns;
        double total = 0;
        for (int64_t i = start; i < end; i++) {
            out->numbers[i] = exp(x_at(out->first + i));
            total += out->numbers[i];
        }
        for (int64_t i = start; i < end; i++) out->numbers[i] /= total;
    }
}

const bench_case bench_cases[] = {
    {"axpy", INPUT_X, INPUT_Y, FORM_FLAT, ROWS_APART, axpy, expect_axpy, 2e-7},
    {"sum", INPUT_X, INPUT_NONE, FORM_FLAT, ROWS_SUMMED, sum_down, expect_x, 1e-5},
    {"cumsum", INPUT_X, INPUT_NONE, FORM_FLAT, ROWS_SCANNED, cumsum_down, expect_x, 1e-5},
    {"distance", INPUT_X, INPUT_Y, FORM_FLAT, ROWS_SUMMED, distance, expect_squares, 1e-5},
    {"gated-cumsum", INPUT_X, INPUT_Y, FORM_FLAT, ROWS_SCANNED, gated_cumsum, expect_gated, 1e-5},
    {"affine-scan", INPUT_AFFINE, INPUT_NONE, FORM_FLAT, ROWS_SCANNED, affine_scan, expect_unscaled,
     1e-5, scale_pairs},
    {"cumsum-f64", INPUT_X_FLOAT64, INPUT_NONE, FORM_FLAT, ROWS_SCANNED, cumsum_down, expect_fine_x,
     1e-12},
    {"transpose", INPUT_X, INPUT_NONE, FORM_SQUARE, ROWS_APART, transpose, expect_transpose, 0},
    {"sum-columns", INPUT_X, INPUT_NONE, FORM_SQUARE, ROWS_SUMMED, sum_down, expect_x, 1e-5},
    {"sum-rows", INPUT_X, INPUT_NONE, FORM_SQUARE, ROWS_APART, sum_across, expect_row_sums, 1e-5},
    {"sum-tall", INPUT_X, INPUT_NONE, FORM_NARROW, ROWS_SUMMED, sum_down, expect_x, 1e-5},
    {"sum-short", INPUT_X, INPUT_NONE, FORM_NARROW, ROWS_APART, sum_across, expect_row_sums, 1e-5},
    {"cumsum-columns", INPUT_X, INPUT_NONE, FORM_SQUARE, ROWS_SCANNED, cumsum_down, expect_x, 1e-5},
    {"cumsum-rows", INPUT_X, INPUT_NONE, FORM_SQUARE, ROWS_APART, cumsum_across, expect_row_cumsums,
     1e-5},
    {"cumsum-tall", INPUT_X, INPUT_NONE, FORM_SMALL_NARROW, ROWS_SCANNED, cumsum_down, expect_x,
     1e-5},
    {"softmax", INPUT_X, INPUT_NONE, FORM_ROWS_OF_4096, ROWS_APART, softmax, expect_softmax, 1e-5},
};

const int bench_case_count = COUNT_OF(bench_cases);
