#include "tools/bench/cases.h"

#include "tools/bench/judges.h"
#include "tools/command.h"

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
    return lw_scan(in->composition, in->x, 0, NULL);
}

static lw_array *keyed_scan(const operands *in) {
    return lw_cumulative_sum(
        in->x, 0, LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_KEYS, .segments = in->y));
}

static lw_array *argmax(const operands *in) {
    return lw_argmax(in->x, LW_ALL_AXES, NULL, NULL);
}

static lw_array *variance(const operands *in) {
    return lw_var(in->x, LW_ALL_AXES, NULL, 0, NULL);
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

static lw_array *select_half(const operands *in) {
    LW_AUTO(lw_array) *half = lw_float(0.5);
    LW_AUTO(lw_array) *mask = lw_greater(in->x, half);
    return lw_filter(in->x, 0, mask, LW_FIT, NULL);
}

static lw_array *filter(const operands *in) {
    LW_AUTO(lw_array) *threshold = lw_float(MEDIAN_PRODUCT);
    LW_AUTO(lw_array) *product = lw_multiply(in->x, in->y);
    LW_AUTO(lw_array) *mask = lw_greater(product, threshold);
    return lw_filter(in->x, 0, mask, LW_FIT, NULL);
}

static lw_array *histogram(const operands *in) {
    return lw_histogram(in->x, BIN_COUNT, 0, 1, NULL);
}

static lw_array *nearest(const operands *in) {
    LW_AUTO(lw_array) *points = lw_expand_dims(in->x, 1, (int32_t[]){1});
    LW_AUTO(lw_array) *centres = lw_expand_dims(in->y, 1, (int32_t[]){0});
    LW_AUTO(lw_array) *difference = lw_subtract(points, centres);
    LW_AUTO(lw_array) *squared = lw_square(difference);
    LW_AUTO(lw_array) *distances = lw_sum(squared, 1, &across, NULL);
    return lw_argmin(distances, 1, &across, NULL);
}

static lw_array *sort(const operands *in) {
    return lw_sort(in->x, 0, NULL);
}

static lw_array *sort_pairs(const operands *in) {
    lw_array *keys = NULL;
    return lw_sort_by_key(in->x, 0, in->y, NULL, &keys, in->second) == LW_OK ? keys : NULL;
}

static lw_array *top_k(const operands *in) {
    lw_array *indices = NULL;
    lw_top_k(in->x, 0, TOP_COUNT, LW_OPTIONS(lw_top_k_options, .unsorted = 1), in->second,
             &indices);
    return indices;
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
        int64_t element = (out->first + i) / 2;
        out->numbers[i] = element == 0;
        out->numbers[i + 1] = y_at(element) / scale_at(element);
    }
}

static void scale_pairs(const slab *out) {
    for (int64_t i = 0; i < out->count; i += 2) {
        double scale = scale_at((out->first + i) / 2);
        out->numbers[i] *= scale;
        out->numbers[i + 1] *= scale;
    }
}

static void expect_run_cumsums(const slab *out) {
    int64_t start = out->first;
    uint32_t run = run_at(start);
    while (start > 0 && run_at(start - 1) == run) start--;

    double total = 0;
    for (int64_t i = start; i < out->first + out->count; i++) {
        total = (run_at(i) == run ? total : 0) + x_at(i);
        run = run_at(i);
        if (i >= out->first) out->numbers[i - out->first] = total;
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

// clang-format off
#define X(form) {INPUT_X, FORM_##form}
#define Y(form) {INPUT_Y, FORM_##form}
#define NONE {INPUT_NONE}

const bench_case bench_cases[] = {
    {"axpy", axpy, X(FLAT), Y(FLAT), 2e-7, expect_axpy},
    {"sum", sum_down, X(FLAT), NONE, 1e-5, expect_x, ROWS_SUMMED},
    {"cumsum", cumsum_down, X(FLAT), NONE, 1e-5, expect_x, ROWS_SCANNED},
    {"distance", distance, X(FLAT), Y(FLAT), 1e-5, expect_squares, ROWS_SUMMED},
    {"gated-cumsum", gated_cumsum, X(FLAT), Y(FLAT), 1e-5, expect_gated, ROWS_SCANNED},
    {"affine-scan", affine_scan, {INPUT_AFFINE}, NONE, 1e-5, expect_unscaled, ROWS_SCANNED,
     scale_pairs},
    {"cumsum-f64", cumsum_down, {INPUT_X_FLOAT64}, NONE, 1e-12, expect_fine_x, ROWS_SCANNED},
    {"keyed-scan", keyed_scan, X(FLAT), {INPUT_RUNS}, 1e-5, expect_run_cumsums},
    {"argmax", argmax, X(FLAT), .judge = judge_argmax},
    {"variance", variance, X(FLAT), NONE, 1e-5, .judge = judge_variance},
    {"transpose", transpose, X(SQUARE), .expect = expect_transpose},
    {"sum-columns", sum_down, X(SQUARE), NONE, 1e-5, expect_x, ROWS_SUMMED},
    {"sum-rows", sum_across, X(SQUARE), NONE, 1e-5, expect_row_sums},
    {"sum-tall", sum_down, X(NARROW), NONE, 1e-5, expect_x, ROWS_SUMMED},
    {"sum-short", sum_across, X(NARROW), NONE, 1e-5, expect_row_sums},
    {"cumsum-columns", cumsum_down, X(SQUARE), NONE, 1e-5, expect_x, ROWS_SCANNED},
    {"cumsum-rows", cumsum_across, X(SQUARE), NONE, 1e-5, expect_row_cumsums},
    {"cumsum-tall", cumsum_down, X(SMALL_NARROW), NONE, 1e-5, expect_x, ROWS_SCANNED},
    {"softmax", softmax, X(ROWS_OF_4096), NONE, 1e-5, expect_softmax},
    {"select", select_half, X(FLAT), .judge = judge_select},
    {"filter", filter, X(FLAT), Y(FLAT), .judge = judge_filter},
    {"histogram", histogram, X(FLAT), .judge = judge_histogram},
    {"nearest", nearest, X(SMALL_NARROW), Y(CENTRES), 1e-6, .judge = judge_nearest},
    {"sort", sort, {INPUT_BITS}, .judge = judge_sort},
    {"sort-pairs", sort_pairs, {INPUT_BITS}, {INPUT_RUNS}, .judge = judge_sort},
    {"top-k", top_k, X(FLAT), .judge = judge_top_k},
};
// clang-format on

const int bench_case_count = COUNT_OF(bench_cases);
