// Prices a call option on simulated paths of a stock, and measures the risks of holding the stock.
//
// Each device has a thread, and takes its share of the paths in batches that fit its memory. A
// random number depends only on the seed, the path and the step, so the paths are the same however
// the work is divided.
#include "example.h"

#include <math.h>
#include <pthread.h>

enum { MAX_DEVICES = 16, BINS = 32 };

// Over one year. The stock pays a fee for each day that it is lent out, until it hits the barrier.
static const double spot = 100, strike = 105, barrier = 80, rate = 0.03, volatility = 0.2;
static const double fee = 0.01;

typedef struct model {
    uint64_t seed;
    float drift, spread; // Of the price's logarithm, in one step.
} model;

typedef struct moments {
    double count, mean, squares; // The last sums the squared distances from the mean.
} moments;

static const char source[] =
    "// A stretch of a path: how far the logarithm moves, and the highest that it gets.\n"
    "stretch one_step(uint64_t path, uint64_t step, model m) {\n"
    "    float move = m.drift + m.spread * lw_random_normal_float32(m.seed, path, step);\n"
    "    stretch s = {move, move > 0 ? move : 0};\n"
    "    return s;\n"
    "}\n"
    "\n"
    "stretch extend(stretch a, stretch b) {\n"
    "    stretch s = {a.move + b.move, a.peak > a.move + b.peak ? a.peak : a.move + b.peak};\n"
    "    return s;\n"
    "}\n"
    "\n"
    "moments moments_of(float x) {\n"
    "    moments m = {1, x, 0};\n"
    "    return m;\n"
    "}\n"
    "\n"
    "// Welford's update, for two sets of any size.\n"
    "moments pool(moments a, moments b) {\n"
    "    double count = a.count + b.count, gap = b.mean - a.mean;\n"
    "    double share = count > 0 ? b.count / count : 0;\n"
    "    moments m = {count, a.mean + gap * share,\n"
    "                 a.squares + b.squares + gap * gap * a.count * share};\n"
    "    return m;\n"
    "}\n";

typedef struct settings {
    int64_t paths, steps, seed;
    int64_t batch;       // The paths to try at once; 0 to go by the free memory.
    const char *devices; // Names, parted by commas; else all of the default device's backend.
    const char *output;
} settings;

// Functions and scalars belong to no device, so the threads share them.
typedef struct job {
    settings settings;
    lw_dtype moments;
    lw_function *one_step, *moments_of, *pool;
    lw_operator *extending, *pooling;
    lw_array *model, *spot, *strike, *barrier, *daily_fee;
} job;

// What some paths add up to.
enum { PAYOFFS, HITS, LOSSES, CHECKSUM, TOTAL_COUNT };

typedef struct worker {
    const job *job;
    lw_device *device;
    int64_t first, end; // Its paths.
    lw_array *totals[TOTAL_COUNT];
    lw_array *finals; // The last price of each path.
    bool has_failed;
} worker;

static void create_job(job *j) {
    lw_dtype structs[] = {
        lw_dtype_struct(
            "model", 3,
            (lw_field[]){{"seed", LW_UINT64}, {"drift", LW_FLOAT32}, {"spread", LW_FLOAT32}}),
        lw_dtype_struct("stretch", 2, (lw_field[]){{"move", LW_FLOAT32}, {"peak", LW_FLOAT32}}),
        lw_dtype_struct(
            "moments", 3,
            (lw_field[]){{"count", LW_FLOAT64}, {"mean", LW_FLOAT64}, {"squares", LW_FLOAT64}}),
    };
    LW_AUTO(lw_function) *extend = lw_function_create("extend", source, 3, structs);
    j->moments = structs[2];
    j->one_step = lw_function_create("one_step", source, 3, structs);
    j->moments_of = lw_function_create("moments_of", source, 3, structs);
    j->pool = lw_function_create("pool", source, 3, structs);
    j->extending = lw_operator_create(extend, (float[]){0, 0}, 0);
    j->pooling = lw_operator_create(j->pool, &(moments){0}, LW_COMMUTATIVE);

    double dt = 1 / (double)j->settings.steps;
    double drift = (rate - volatility * volatility / 2) * dt, spread = volatility * sqrt(dt);
    j->model = lw_scalar(structs[0], &(model){j->settings.seed, (float)drift, (float)spread});
    j->spot = lw_float(spot);
    j->strike = lw_float(strike);
    j->barrier = lw_float(barrier);
    j->daily_fee = lw_float(fee * dt);
}

// A row for each path and a column for each step. They take no memory.
static lw_array *generate_steps(const job *j, lw_device *device, int64_t first, int64_t count) {
    LW_AUTO(lw_array) *offset = lw_int(first), *rows = lw_iota(device, LW_UINT64, count);
    LW_AUTO(lw_array) *paths = EVAL(device, "(rows + offset)[:, None]", rows, offset);
    LW_AUTO(lw_array) *steps = lw_iota(device, LW_UINT64, j->settings.steps);
    return lw_map(j->one_step, LW_ARRAYS(paths, steps, j->model));
}

// The fees that each path loses, from the first day on which it is below the barrier.
static lw_array *lost_fees(const job *j, lw_device *device, lw_array *prices, lw_array *is_below,
                           lw_array *is_hit) {
    LW_AUTO(lw_array) *fees = lw_multiply(prices, j->daily_fee);
    LW_AUTO(lw_array) *remaining =
        lw_cumulative_sum(fees, 1, LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_REVERSE));
    LW_AUTO(lw_array) *day =
        lw_argmax(is_below, 1, (int32_t[]){1}, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    LW_AUTO(lw_array) *from_then = lw_take_along_axis(remaining, 1, day);
    return EVAL(device, "where(is_hit, from_then[:, 0], 0)", is_hit, from_then);
}

// Sums the losses by the last price, and by the deepest fall from a peak.
static lw_array *tabulate(lw_array *finals, lw_array *falls, lw_array *losses) {
    const lw_bins bins[] = {{BINS, 0, 4 * spot}, {BINS, 0, 1}};
    return lw_histogramdd(
        LW_ARRAYS(finals, falls), bins,
        LW_OPTIONS(lw_histogram_options, .flags = LW_HISTOGRAM_WEIGHTS, .weights = losses));
}

// Gives the last prices, and fills `totals`.
static lw_array *simulate(const job *j, lw_device *device, int64_t first, int64_t count,
                          lw_array **totals) {
    LW_AUTO(lw_array) *steps = generate_steps(j, device, first, count);
    LW_AUTO(lw_array) *walk = lw_scan(j->extending, steps, 1, NULL);
    LW_AUTO(lw_array) *prices = EVAL(device, "spot * exp(walk['move'])", j->spot, walk);
    LW_AUTO(lw_array) *falls =
        EVAL(device, "1 - exp(min(walk['move'] - walk['peak'], axis=1))", walk);
    if (lw_evaluate(LW_ARRAYS(prices, falls)) != LW_OK) return NULL;

    LW_AUTO(lw_array) *is_below = lw_less(prices, j->barrier);
    LW_AUTO(lw_array) *is_hit = lw_any(is_below, 1, (int32_t[]){1}, NULL);
    LW_AUTO(lw_array) *losses = lost_fees(j, device, prices, is_below, is_hit);

    LW_AUTO(lw_array) *finals = lw_index(prices, 1, -1);
    LW_AUTO(lw_array) *payoffs = EVAL(device, "maximum(finals - strike, 0)", finals, j->strike);
    LW_AUTO(lw_array) *each = lw_map(j->moments_of, LW_ARRAYS(payoffs));

    totals[PAYOFFS] = lw_reduce(j->pooling, each, LW_ALL_AXES, NULL, NULL);
    totals[HITS] = lw_count_nonzero(is_hit, LW_ALL_AXES, NULL, NULL);
    totals[LOSSES] = tabulate(finals, falls, losses);
    totals[CHECKSUM] = EVAL(device, "sum(int64(steps['move'] * 2.0**40))", steps);
    return lw_array_retain(finals);
}

// Adds `totals`, which may be on any device, to the worker's. A failure leaves those as they were.
static lw_status accumulate(worker *w, lw_array *const *totals) {
    lw_array *sums[TOTAL_COUNT];
    for (int i = 0; i < TOTAL_COUNT; i++) {
        LW_AUTO(lw_array) *part = lw_to_device(totals[i], w->device);
        sums[i] = i == PAYOFFS ? lw_map(w->job->pool, LW_ARRAYS(w->totals[i], part))
                               : lw_add(w->totals[i], part);
    }

    lw_status status = lw_evaluate(TOTAL_COUNT, sums);
    for (int i = 0; i < TOTAL_COUNT; i++)
        if (status == LW_OK)
            replace(&w->totals[i], sums[i]);
        else
            lw_array_release(sums[i]);
    return status;
}

static lw_status run_batch(worker *w, int64_t first, int64_t count) {
    lw_array *totals[TOTAL_COUNT] = {0};
    LW_AUTO(lw_array) *finals = simulate(w->job, w->device, first, count, totals);
    LW_AUTO(lw_array) *region =
        lw_slice(w->finals, 0, first - w->first, first - w->first + count, 1);

    lw_status status = lw_assign(region, finals);
    if (status == LW_OK) status = accumulate(w, totals);
    for (int i = 0; i < TOTAL_COUNT; i++) lw_array_release(totals[i]);
    return status;
}

// A batch that does not fit is tried again at half the size.
static lw_status run_batches(worker *w) {
    const settings *s = &w->job->settings;
    uint64_t available = 0;
    if (lw_pool_available(w->device, &available) != LW_OK) return lw_error_status();
    int64_t batch = s->batch ? s->batch : (int64_t)(available / 64 / s->steps) + 1;
    if (batch > w->end - w->first) batch = w->end - w->first;

    for (int64_t first = w->first; first < w->end;) {
        int64_t count = w->end - first < batch ? w->end - first : batch;
        lw_status status = run_batch(w, first, count);
        if (status == LW_OK)
            first += count;
        else if (status == LW_ERROR_MEMORY && count > 1)
            batch = count / 2;
        else
            return status;
    }

    printf("%s: %" PRId64 " paths in batches of %" PRId64 "\n", lw_device_name(w->device),
           w->end - w->first, batch);
    return LW_OK;
}

// An error belongs to the thread that met it.
static void *work(void *argument) {
    worker *w = argument;
    w->totals[PAYOFFS] = lw_zeros(w->device, w->job->moments, 0, NULL);
    w->totals[HITS] = lw_zeros(w->device, LW_INT64, 0, NULL);
    w->totals[LOSSES] = lw_zeros(w->device, LW_FLOAT64, 2, (int64_t[]){BINS, BINS});
    w->totals[CHECKSUM] = lw_zeros(w->device, LW_INT64, 0, NULL);
    w->finals = lw_empty(w->device, LW_FLOAT32, 1, (int64_t[]){w->end - w->first});

    w->has_failed = lw_evaluate(TOTAL_COUNT, w->totals) != LW_OK || run_batches(w) != LW_OK;
    if (w->has_failed) fail();
    return NULL;
}

// Gives how many there are, or 0 after a failure.
static int open_devices(const char *names, worker *workers) {
    char name[64];
    int32_t count = 0;
    for (; names && count < MAX_DEVICES; names = strchr(names, ','), names += names != NULL) {
        snprintf(name, sizeof name, "%.*s", (int)strcspn(names, ","), names);
        workers[count++].device = lw_device_open(name);
    }
    if (count > 0) return count;

    LW_AUTO(lw_device) *best = lw_device_open(NULL);
    if (!best) return 0;

    char backend[32];
    const char *best_name = lw_device_name(best);
    snprintf(backend, sizeof backend, "%.*s", (int)strcspn(best_name, ":"), best_name);
    if (lw_backend_device_count(backend, &count) != LW_OK) return 0;

    if (count > MAX_DEVICES) count = MAX_DEVICES;
    for (int i = 0; i < count; i++) {
        snprintf(name, sizeof name, "%s:%d", backend, i);
        workers[i].device = lw_device_open(name);
    }
    return count;
}

static bool run_workers(const job *j, worker *workers, int count) {
    pthread_t threads[MAX_DEVICES];
    bool has_thread[MAX_DEVICES];
    for (int i = 0; i < count; i++) {
        workers[i].job = j;
        workers[i].first = j->settings.paths * i / count;
        workers[i].end = j->settings.paths * (i + 1) / count;
        has_thread[i] = pthread_create(&threads[i], NULL, work, &workers[i]) == 0;
        if (!has_thread[i]) work(&workers[i]);
    }

    bool succeeded = true;
    for (int i = 0; i < count; i++) {
        if (has_thread[i]) pthread_join(threads[i], NULL);
        succeeded &= !workers[i].has_failed;
    }
    return succeeded;
}

static lw_status merge(worker *into, const worker *from) {
    LW_AUTO(lw_array) *finals = lw_to_device(from->finals, into->device);
    replace(&into->finals, lw_concat(LW_ARRAYS(into->finals, finals), 0));
    return accumulate(into, from->totals);
}

// In place. An element then holds the losses of all the bins up to it, along both axes.
static lw_status sum_areas(lw_device *device, lw_array *table) {
    LW_AUTO(lw_array) *areas = EVAL(device, "cumsum(cumsum(table, axis=0), axis=1)", table);
    return lw_assign(table, areas);
}

static lw_status print_quantiles(lw_array *finals) {
    static const int percents[] = {1, 50, 99};
    LW_AUTO(lw_array) *sorted = lw_sort(finals, 0, NULL);
    for (int i = 0; i < LENGTH(percents); i++) {
        LW_AUTO(lw_array) *element = lw_index(sorted, 0, lw_array_size(sorted) * percents[i] / 100);
        float price;
        if (lw_array_read(element, &price, sizeof price) != LW_OK) return lw_error_status();
        printf("percentile %d: %.9g\n", percents[i], price);
    }
    return LW_OK;
}

static int report(worker *w, const char *output) {
    moments m;
    int64_t hits, checksum;
    if (lw_array_read(w->totals[PAYOFFS], &m, sizeof m) ||
        lw_array_read(w->totals[HITS], &hits, sizeof hits) ||
        lw_array_read(w->totals[CHECKSUM], &checksum, sizeof checksum) ||
        sum_areas(w->device, w->totals[LOSSES]) || save_in(output, "losses", w->totals[LOSSES]) ||
        print_quantiles(w->finals))
        return fail();

    double discount = exp(-rate), error = sqrt(m.squares / (m.count - 1) / m.count);
    printf("price: %.6f, standard error %.6f\n", discount * m.mean, discount * error);
    printf("barrier hits: %" PRId64 "\nchecksum: %" PRId64 "\n", hits, checksum);
    printf("%" PRId64 " launches, %" PRId64 " compiles\n", counter(w->device, "launches"),
           counter(w->device, "compiles"));
    return 0;
}

static int run(const job *j, worker *workers) {
    int count = open_devices(j->settings.devices, workers);
    if (count == 0 || lw_error_status() != LW_OK) return fail();
    if (!run_workers(j, workers, count)) return 1;

    for (int i = 1; i < count; i++)
        if (merge(&workers[0], &workers[i]) != LW_OK) return fail();
    return report(&workers[0], j->settings.output);
}

static void release_all(job *j, worker *workers) {
    for (worker *w = workers; w < workers + MAX_DEVICES; w++) {
        for (int i = 0; i < TOTAL_COUNT; i++) lw_array_release(w->totals[i]);
        lw_array_release(w->finals);
        lw_device_release(w->device);
    }

    lw_array *scalars[] = {j->model, j->spot, j->strike, j->barrier, j->daily_fee};
    for (int i = 0; i < LENGTH(scalars); i++) lw_array_release(scalars[i]);
    lw_function_release(j->one_step);
    lw_function_release(j->moments_of);
    lw_function_release(j->pool);
    lw_operator_release(j->extending);
    lw_operator_release(j->pooling);
}

int main(int argument_count, char **arguments) {
    job j = {{.paths = 100000000, .steps = 252, .seed = 1}};
    settings *s = &j.settings;
    const option options[] = {
        {"paths", &s->paths, 2},
        {"steps", &s->steps, 1},
        {"seed", &s->seed},
        {"batch", &s->batch},
        {"devices", .text = &s->devices},
        {"output", .text = &s->output},
        {0},
    };
    if (!read_options(argument_count, arguments, options)) return 2;

    worker workers[MAX_DEVICES] = {0};
    create_job(&j);
    int code = run(&j, workers);
    release_all(&j, workers);
    return code;
}
