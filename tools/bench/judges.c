// The input is cut into spans. A thread tallies each, and the tallies are then put together.
#include "tools/bench/judges.h"

#include "tools/bench/threads.h"
#include "tools/command.h"

#include <math.h>
#include <stdlib.h>

typedef struct span {
    const answer *given;
    int64_t start;
    int64_t end;
    double error;

    // Each judge has tallies of its own.
    int64_t best;
    double sum, sum_of_squares;
    int64_t bins[BIN_COUNT];
    bool (*keeps)(int64_t index);
    int64_t kept, kept_before;
    uint64_t fingerprint;
    int64_t worst, better;
} span;

static void cut(const answer *given, span spans[MAX_PARTS]) {
    int64_t length = given->rows / MAX_PARTS;
    for (int i = 0; i < MAX_PARTS; i++) spans[i] = (span){given, i * length, (i + 1) * length};
}

// Gives the worst of the spans' errors.
static double visit(span spans[MAX_PARTS], void (*tally)(void *part)) {
    in_parallel(tally, spans, MAX_PARTS, sizeof *spans);

    double worst = 0;
    for (int i = 0; i < MAX_PARTS; i++) worst = fmax(worst, spans[i].error);
    return worst;
}

static double unless(bool right) {
    return right ? 0 : INFINITY;
}

// Reading a long result

enum { WINDOW_LENGTH = 1 << 18 };

// Gives the elements of a 1-d array in turn, from `next` on.
typedef struct reader {
    lw_array *array;
    int64_t next;
    int64_t element_size;
    char *window;
    const char *at;
    const char *end;
} reader;

static void close_reader(reader *self) {
    free(self->window);
}

static bool refill(reader *self) {
    self->element_size = lw_dtype_size(lw_array_dtype(self->array));
    if (!self->window) self->window = malloc(WINDOW_LENGTH * self->element_size);

    LW_AUTO(lw_array) *elements =
        lw_slice(self->array, 0, self->next, self->next + WINDOW_LENGTH, 1);
    int64_t size = lw_array_size(elements) * self->element_size;
    if (!self->window || size <= 0 || lw_array_read(elements, self->window, size) != LW_OK)
        return false;

    self->next += WINDOW_LENGTH;
    self->at = self->window;
    self->end = self->window + size;
    return true;
}

// NULL if there is none, or it cannot be read.
static inline const void *next_element(reader *self) {
    if (self->at == self->end && !refill(self)) return NULL;

    self->at += self->element_size;
    return self->at - self->element_size;
}

// An error belongs to the thread that met it, so this one meets that of a failed result first.
static lw_status wait_for(lw_array *result) {
    int64_t room = 0;
    LW_AUTO(lw_array) *first = lw_slice(result, 0, 0, 1, 1);
    return lw_array_read(first, &room, lw_array_size(first) * lw_dtype_size(lw_array_dtype(first)));
}

// Statistics

static void find_largest(void *part) {
    span *self = part;
    double largest = -1;
    for (int64_t i = self->start; i < self->end; i++) {
        if (x_at(i) <= largest) continue;

        largest = x_at(i);
        self->best = i;
    }
}

lw_status judge_argmax(const answer *given, double *error) {
    int64_t got = 0;
    TRY(lw_array_read(given->result, &got, sizeof got));

    span spans[MAX_PARTS];
    cut(given, spans);
    visit(spans, find_largest);

    int64_t best = 0;
    for (int i = 0; i < MAX_PARTS; i++)
        if (x_at(spans[i].best) > x_at(best)) best = spans[i].best;

    *error = unless(got == best);
    return LW_OK;
}

// About the middle of the elements' range, so that little cancels.
static void sum_powers(void *part) {
    span *self = part;
    double sum = 0;
    double sum_of_squares = 0;
    for (int64_t i = self->start; i < self->end; i++) {
        double offset = x_at(i) - 0.5;
        sum += offset;
        sum_of_squares += offset * offset;
    }

    self->sum = sum;
    self->sum_of_squares = sum_of_squares;
}

lw_status judge_variance(const answer *given, double *error) {
    float got = 0;
    TRY(lw_array_read(given->result, &got, sizeof got));

    span spans[MAX_PARTS];
    cut(given, spans);
    visit(spans, sum_powers);

    double mean = 0;
    double mean_square = 0;
    for (int i = 0; i < MAX_PARTS; i++) {
        mean += spans[i].sum / (double)given->rows;
        mean_square += spans[i].sum_of_squares / (double)given->rows;
    }

    *error = isnan(got) ? INFINITY : fabs(got / (mean_square - mean * mean) - 1);
    return LW_OK;
}

static void count_bins(void *part) {
    span *self = part;
    for (int64_t i = self->start; i < self->end; i++) self->bins[(int)(x_at(i) * BIN_COUNT)]++;
}

lw_status judge_histogram(const answer *given, double *error) {
    int64_t got[BIN_COUNT];
    TRY(lw_array_read(given->result, got, sizeof got));

    span spans[MAX_PARTS];
    cut(given, spans);
    *error = visit(spans, count_bins);

    for (int bin = 0; bin < BIN_COUNT; bin++) {
        for (int i = 0; i < MAX_PARTS; i++) got[bin] -= spans[i].bins[bin];
        *error += unless(got[bin] == 0);
    }
    return LW_OK;
}

// Rounding may decide a near tie, so the error is by how much the chosen centre is too far.
static double excess_distance(int64_t point, const double centres[4][CENTRE_COUNT], int64_t got) {
    if (got < 0 || got >= CENTRE_COUNT) return INFINITY;

    double distances[CENTRE_COUNT] = {0};
    for (int axis = 0; axis < 4; axis++) {
        double x = x_at(4 * point + axis);
        for (int i = 0; i < CENTRE_COUNT; i++)
            distances[i] += (x - centres[axis][i]) * (x - centres[axis][i]);
    }

    double least = distances[got];
    for (int i = 0; i < CENTRE_COUNT; i++) least = distances[i] < least ? distances[i] : least;
    return least == distances[got] ? 0 : distances[got] / least - 1;
}

static void compare_distances(void *part) {
    span *self = part;
    double centres[4][CENTRE_COUNT];
    for (int i = 0; i < 4 * CENTRE_COUNT; i++) centres[i % 4][i / 4] = y_at(i);

    reader choices = {self->given->result, self->start};
    for (int64_t i = self->start; i < self->end && isfinite(self->error); i++) {
        const int64_t *got = next_element(&choices);
        self->error = fmax(self->error, got ? excess_distance(i, centres, *got) : INFINITY);
    }
    close_reader(&choices);
}

lw_status judge_nearest(const answer *given, double *error) {
    TRY(wait_for(given->result));

    span spans[MAX_PARTS];
    cut(given, spans);
    *error = visit(spans, compare_distances);
    return LW_OK;
}

// Selection

static void count_kept(void *part) {
    span *self = part;
    int64_t kept = 0;
    for (int64_t i = self->start; i < self->end; i++) kept += self->keeps(i);
    self->kept = kept;
}

// The kept elements of a block are gathered without a branch, which would be mispredicted.
static void compare_kept(void *part) {
    enum { BLOCK_LENGTH = (1 << MIN_LOG2_SIZE) / MAX_PARTS };
    span *self = part;
    reader elements = {self->given->result, self->kept_before};

    for (int64_t start = self->start; start < self->end && !self->error; start += BLOCK_LENGTH) {
        double expected[BLOCK_LENGTH];
        int count = 0;
        for (int64_t i = start; i < start + BLOCK_LENGTH; i++) {
            expected[count] = x_at(i);
            count += self->keeps(i);
        }

        for (int i = 0; i < count; i++) {
            const float *got = next_element(&elements);
            if (!got || *got != expected[i]) self->error = INFINITY;
        }
    }
    close_reader(&elements);
}

static lw_status judge_kept(const answer *given, bool (*keeps)(int64_t index), double *error) {
    TRY(wait_for(given->result));

    span spans[MAX_PARTS];
    cut(given, spans);
    for (int i = 0; i < MAX_PARTS; i++) spans[i].keeps = keeps;
    visit(spans, count_kept);

    int64_t kept = 0;
    for (int i = 0; i < MAX_PARTS; i++) {
        spans[i].kept_before = kept;
        kept += spans[i].kept;
    }

    *error = kept == lw_array_size(given->result) ? visit(spans, compare_kept) : INFINITY;
    return LW_OK;
}

static bool is_selected(int64_t index) {
    return x_at(index) > 0.5;
}

static bool passes_filter(int64_t index) {
    return (float)x_at(index) * (float)y_at(index) > (float)MEDIAN_PRODUCT;
}

lw_status judge_select(const answer *given, double *error) {
    return judge_kept(given, is_selected, error);
}

lw_status judge_filter(const answer *given, double *error) {
    return judge_kept(given, passes_filter, error);
}

// Sorting

static uint64_t fingerprint_of(uint32_t key, uint32_t value) {
    uint64_t bits = ((uint64_t)key << 32 | value) * 0x9e3779b97f4a7c15U;
    return (bits ^ (bits >> 29)) * bits;
}

static uint32_t next_word(reader *self, double *error) {
    const uint32_t *word = next_element(self);
    if (!word) *error = INFINITY;
    return word ? *word : 0;
}

// The keys must be in order, and the pairs' fingerprints must add up to those of the input.
static void compare_sorted(void *part) {
    span *self = part;
    lw_array *carried = self->given->second;
    reader keys = {self->given->result, self->start > 0 ? self->start - 1 : 0};
    reader values = {carried, self->start};

    uint64_t fingerprint = 0;
    uint32_t previous = self->start > 0 ? next_word(&keys, &self->error) : 0;
    for (int64_t i = self->start; i < self->end && !self->error; i++) {
        uint32_t key = next_word(&keys, &self->error);
        if (key < previous) self->error = INFINITY;
        previous = key;

        fingerprint += fingerprint_of(key, carried ? next_word(&values, &self->error) : 0);
        fingerprint -= fingerprint_of(bits_at(i), carried ? run_at(i) : 0);
    }

    self->fingerprint = fingerprint;
    close_reader(&keys);
    close_reader(&values);
}

lw_status judge_sort(const answer *given, double *error) {
    TRY(wait_for(given->result));

    span spans[MAX_PARTS];
    cut(given, spans);
    *error = visit(spans, compare_sorted);

    uint64_t difference = 0;
    for (int i = 0; i < MAX_PARTS; i++) difference += spans[i].fingerprint;
    *error += unless(difference == 0);
    return LW_OK;
}

// Top-k

static bool is_better(int64_t index, int64_t other) {
    return x_at(index) > x_at(other) || (x_at(index) == x_at(other) && index < other);
}

static void count_better(void *part) {
    span *self = part;
    for (int64_t i = self->start; i < self->end; i++) self->better += is_better(i, self->worst);
}

// The indices must rise, and no element but the chosen ones may beat the worst of those.
lw_status judge_top_k(const answer *given, double *error) {
    float elements[TOP_COUNT];
    int64_t indices[TOP_COUNT];
    TRY(lw_array_read(given->second, elements, sizeof elements));
    TRY(lw_array_read(given->result, indices, sizeof indices));

    int64_t worst = indices[0];
    *error = 0;
    for (int i = 0; i < TOP_COUNT; i++) {
        *error += unless(indices[i] > (i > 0 ? indices[i - 1] : -1) && indices[i] < given->rows &&
                         elements[i] == x_at(indices[i]));
        if (is_better(worst, indices[i])) worst = indices[i];
    }

    span spans[MAX_PARTS];
    cut(given, spans);
    for (int i = 0; i < MAX_PARTS; i++) spans[i].worst = worst;
    visit(spans, count_better);

    int64_t better = 0;
    for (int i = 0; i < MAX_PARTS; i++) better += spans[i].better;
    *error += unless(better == TOP_COUNT - 1);
    return LW_OK;
}
