// The reference is made piece by piece, and a piece in slabs of whole rows, one for each thread.
// Where rows add up, each slab first totals its own; then it learns what came before it.
#include "tools/bench/check.h"

#include "tools/bench/threads.h"
#include "tools/command.h"

#include <math.h>
#include <string.h>

// Below this, float32 nears its subnormals and a relative error means nothing.
static const double smallest_scale = 1e-30;

typedef struct checker checker;

typedef struct part {
    const checker *of;
    slab expected;
    double before[MAX_COLUMNS]; // The totals of all earlier slabs.
    double error;
} part;

struct checker {
    const bench_case *chosen;
    extents input;
    int64_t width; // The numbers of the reference for each row of the input.
    bool is_float64;
    double totals[MAX_COLUMNS];

    int part_count;
    part parts[MAX_PARTS];
    double expected[PIECE_LENGTH];
    piece got;
};

// The reference

static void expect_part(void *argument) {
    const part *self = argument;
    const slab *own = &self->expected;
    int64_t width = self->of->width;

    self->of->chosen->expect(own);
    if (self->of->chosen->rows == ROWS_APART) return;

    for (int64_t i = width; i < own->count; i++) own->numbers[i] += own->numbers[i - width];
}

static void pass_totals_on(checker *self) {
    for (part *each = self->parts; each < self->parts + self->part_count; each++) {
        const double *last_row = each->expected.numbers + each->expected.count - self->width;
        for (int64_t i = 0; i < self->width; i++) {
            each->before[i] = self->totals[i];
            self->totals[i] += last_row[i];
        }
    }
}

static void expect_piece(checker *self, int64_t first, int64_t count) {
    int64_t rows = count / self->width;
    self->part_count = rows < MAX_PARTS ? (int)rows : MAX_PARTS;

    int64_t length = count / self->part_count;
    for (int i = 0; i < self->part_count; i++) {
        self->parts[i].of = self;
        self->parts[i].expected =
            (slab){self->input, first + i * length, length, self->expected + i * length};
    }

    in_parallel(expect_part, self->parts, self->part_count, sizeof(part));
    if (self->chosen->rows != ROWS_APART) pass_totals_on(self);
}

// The comparison

// The larger of `worst` and this number's relative error. It divides only for a new record.
static double worse_error(double worst, double got, double expected) {
    double difference = fabs(got - expected);
    double scale = fabs(expected) > smallest_scale ? fabs(expected) : smallest_scale;
    if (difference <= worst * scale) return worst;
    return isnan(difference) ? INFINITY : difference / scale;
}

// Against the numbers that were read last, from the one at `start` on.
static double worst_error(const checker *self, int64_t start, const double *expected,
                          int64_t count) {
    double worst = 0;
    for (int64_t i = 0; i < count; i++) {
        double got = self->is_float64 ? self->got.doubles[start + i] : self->got.floats[start + i];
        worst = worse_error(worst, got, expected[i]);
    }
    return worst;
}

static void compare_part(void *argument) {
    part *self = argument;
    const slab *own = &self->expected;
    const checker *whole = self->of;

    if (whole->chosen->rows == ROWS_SCANNED) {
        int64_t last_column = whole->width - 1;
        for (int64_t i = 0; i < own->count; i++) own->numbers[i] += self->before[i & last_column];
    }
    if (whole->chosen->finish) whole->chosen->finish(own);

    self->error = worst_error(whole, own->numbers - whole->expected, own->numbers, own->count);
}

// An element of a result is a float64, or one or more float32.
static int64_t numbers_per_element(const lw_array *result) {
    lw_dtype dtype = lw_array_dtype(result);
    return dtype == LW_FLOAT64 ? 1 : lw_dtype_size(dtype) / (int64_t)sizeof(float);
}

static lw_status read_numbers(checker *self, lw_array *flat, int64_t first, int64_t count) {
    int64_t per_element = numbers_per_element(flat);
    LW_AUTO(lw_array) *elements =
        lw_slice(flat, 0, first / per_element, (first + count) / per_element, 1);
    return lw_array_read(elements, &self->got,
                         count * (self->is_float64 ? sizeof(double) : sizeof(float)));
}

static int64_t piece_length(int64_t count) {
    return count < PIECE_LENGTH ? count : PIECE_LENGTH;
}

static lw_status check_totals(checker *self, lw_array *flat, double *error) {
    int64_t count = self->input.rows * self->width;
    for (int64_t first = 0; first < count; first += PIECE_LENGTH)
        expect_piece(self, first, piece_length(count));

    TRY(read_numbers(self, flat, 0, self->width));
    *error = worst_error(self, 0, self->totals, self->width);
    return LW_OK;
}

static lw_status check_rows(checker *self, lw_array *flat, double *error) {
    int64_t count = self->input.rows * self->width;
    *error = 0;

    for (int64_t first = 0; first < count; first += PIECE_LENGTH) {
        expect_piece(self, first, piece_length(count));
        TRY(read_numbers(self, flat, first, piece_length(count)));

        in_parallel(compare_part, self->parts, self->part_count, sizeof(part));
        for (int i = 0; i < self->part_count; i++) *error = fmax(*error, self->parts[i].error);
    }
    return LW_OK;
}

lw_status check_result(const bench_case *chosen, extents shape, lw_array *result, double *error) {
    static checker self; // Too large for a stack.
    LW_AUTO(lw_array) *flat = lw_reshape(result, 1, (int64_t[]){-1});
    TRY(lw_evaluate(1, &flat));

    self.chosen = chosen;
    self.input = shape;
    self.is_float64 = lw_array_dtype(flat) == LW_FLOAT64;
    memset(self.totals, 0, sizeof self.totals);

    if (chosen->rows == ROWS_SUMMED) {
        self.width = shape.columns;
        return check_totals(&self, flat, error);
    }

    self.width = lw_array_size(flat) * numbers_per_element(flat) / shape.rows;
    return check_rows(&self, flat, error);
}
