// Prices a call option on simulated paths of a stock, and measures the risks of holding the stock.
//
// Each device has a thread, and takes its share of the paths in batches that fit its memory. A
// random number depends only on the seed, the path and the step, so the paths are the same however
// the work is divided.
#include "command_line.h"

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
    lw_array *model, *daily_fee;
} job;

// What some paths add up to.
enum { PAYOFFS, HITS, LOSSES, CHECKSUM, TOTAL_COUNT };

typedef struct worker {
    const job *job;
    lw_device *device;
    int64_t first, end; // Its paths.
    lw_array *totals[TOTAL_COUNT];
    lw_array *finals; // The last price of each path.
    int exit_status;
} worker;

static void create_job(job *j) {
    lw_dtype structs[] = {
        lw_dtype_struct("model", 3,
                        (lw_field[]){{"seed", LW_UINT64, 0},
                                     {"drift", LW_FLOAT32, 0},
                                     {"spread", LW_FLOAT32, 0}}),
        lw_dtype_struct("stretch", 2,
                        (lw_field[]){{"move", LW_FLOAT32, 0}, {"peak", LW_FLOAT32, 0}}),
        lw_dtype_struct("moments", 3,
                        (lw_field[]){{"count", LW_FLOAT64, 0},
                                     {"mean", LW_FLOAT64, 0},
                                     {"squares", LW_FLOAT64, 0}}),
    };
    lw_function *extend = lw_function_create("extend", source, 3, structs);
    j->moments = structs[2];
    j->one_step = lw_function_create("one_step", source, 3, structs);
    j->moments_of = lw_function_create("moments_of", source, 3, structs);
    j->pool = lw_function_create("pool", source, 3, structs);
    j->extending = lw_operator_create(extend, (float[]){0, 0}, 0);
    j->pooling = lw_operator_create(j->pool, &(moments){0}, LW_COMMUTATIVE);

    double dt = 1 / (double)j->settings.steps;
    double drift = (rate - volatility * volatility / 2) * dt, spread = volatility * sqrt(dt);
    j->model = lw_scalar(structs[0], &(model){j->settings.seed, (float)drift, (float)spread});
    j->daily_fee = lw_float(fee * dt);
}

// A row for each path and a column for each step. They take no memory.
static lw_array *generate_steps(const job *j, lw_device *device, int64_t first, int64_t count) {
    lw_array *paths = lw_add(lw_iota(device, LW_UINT64, count), lw_int(first));
    lw_array *steps = lw_iota(device, LW_UINT64, j->settings.steps);
    return lw_map(j->one_step,
                  LW_ARRAYS(LW_EVAL(device, "paths[:, None]", paths), steps, j->model));
}

// The fees that each path loses, from the first day on which it is below the barrier.
static lw_array *lost_fees(const job *j, lw_device *device, lw_array *prices, lw_array *is_below,
                           lw_array *is_hit) {
    return LW_EVAL(device,
                   "remaining = cumulative_sum(prices * daily_fee, axis=1, reverse=True);"
                   "day = argmax(is_below, axis=1, keepdims=True);"
                   "where(is_hit, take_along_axis(remaining, day, 1)[:, 0], 0)",
                   prices, j->daily_fee, is_below, is_hit);
}

// Sums the losses by the last price, and by the deepest fall from a peak.
static lw_array *tabulate(lw_array *finals, lw_array *falls, lw_array *losses) {
    const lw_bins bins[] = {{.count = BINS, .high = 4 * spot}, {.count = BINS, .high = 1}};
    return lw_histogramdd(
        LW_ARRAYS(finals, falls), bins,
        LW_OPTIONS(lw_histogram_options, .flags = LW_HISTOGRAM_WEIGHTS, .weights = losses));
}

// Gives the last prices, and fills `totals`.
static lw_array *simulate(const job *j, lw_device *device, int64_t first, int64_t count,
                          lw_array **totals) {
    lw_array *steps = generate_steps(j, device, first, count);
    lw_array *walk = lw_scan(j->extending, steps, 1, NULL);
    lw_array *prices = lw_multiply(lw_float(spot), LW_EVAL(device, "exp(walk['move'])", walk));
    lw_array *falls = LW_EVAL(device, "1 - exp(min(walk['move'] - walk['peak'], axis=1))", walk);
    if (lw_evaluate(LW_ARRAYS(prices, falls)) != LW_OK) return NULL;

    lw_array *is_below = lw_less(prices, lw_float(barrier)), *finals = lw_index(prices, 1, -1);
    lw_array *is_hit = lw_any(is_below, 1, (int32_t[]){1}, NULL);
    lw_array *payoffs = lw_maximum(lw_subtract(finals, lw_float(strike)), lw_int(0));

    totals[PAYOFFS] =
        lw_reduce(j->pooling, lw_map(j->moments_of, 1, &payoffs), LW_ALL_AXES, NULL, NULL);
    totals[HITS] = lw_count_nonzero(is_hit, LW_ALL_AXES, NULL, NULL);
    totals[LOSSES] = tabulate(finals, falls, lost_fees(j, device, prices, is_below, is_hit));
    totals[CHECKSUM] = LW_EVAL(device, "sum(int64(steps['move'] * 2.0**40))", steps);
    return finals;
}

// Adds `totals`, which may be on any device, to the worker's. A failure leaves those as they were.
static lw_status accumulate(worker *w, lw_array *const *totals) {
    lw_array *sums[TOTAL_COUNT];
    for (int i = 0; i < TOTAL_COUNT; i++) {
        lw_array *part = lw_to_device(totals[i], w->device);
        sums[i] = i == PAYOFFS ? lw_map(w->job->pool, LW_ARRAYS(w->totals[i], part))
                               : lw_add(w->totals[i], part);
    }
    if (lw_evaluate(TOTAL_COUNT, sums) != LW_OK) return lw_error_status();
    return lw_assign_all(TOTAL_COUNT, w->totals, sums);
}

static lw_status run_batch(worker *w, int64_t first, int64_t count) {
    LW_SCOPE;
    lw_array *totals[TOTAL_COUNT] = {0};
    lw_array *region = lw_slice(w->finals, 0, first - w->first, first - w->first + count, 1);
    if (lw_assign(region, simulate(w->job, w->device, first, count, totals)))
        return lw_error_status();
    return accumulate(w, totals);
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
    w->exit_status = exit_status(run_batches(w));
    return NULL;
}

// Each thread has scopes of its own. It writes into these arrays, which stay in the main thread's.
static void prepare(worker *w) {
    w->totals[PAYOFFS] = lw_zeros(w->device, w->job->moments, 0, NULL);
    w->totals[HITS] = lw_zeros(w->device, LW_INT64, 0, NULL);
    w->totals[LOSSES] = lw_zeros(w->device, LW_FLOAT64, 2, (int64_t[]){BINS, BINS});
    w->totals[CHECKSUM] = lw_zeros(w->device, LW_INT64, 0, NULL);
    w->finals = lw_empty(w->device, LW_FLOAT32, 1, (int64_t[]){w->end - w->first});
    lw_evaluate(TOTAL_COUNT, w->totals);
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

    lw_device *best = lw_device_open(NULL);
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

static bool run_workers(worker *workers, int count) {
    pthread_t threads[MAX_DEVICES];
    bool has_thread[MAX_DEVICES];
    for (int i = 0; i < count; i++) {
        has_thread[i] = pthread_create(&threads[i], NULL, work, &workers[i]) == 0;
        if (!has_thread[i]) work(&workers[i]);
    }

    bool succeeded = true;
    for (int i = 0; i < count; i++) {
        if (has_thread[i]) pthread_join(threads[i], NULL);
        succeeded &= workers[i].exit_status == 0;
    }
    return succeeded;
}

static lw_status merge(worker *into, const worker *from) {
    lw_array *finals = lw_to_device(from->finals, into->device);
    lw_replace(&into->finals, lw_concat(LW_ARRAYS(into->finals, finals), 0));
    return accumulate(into, from->totals);
}

static lw_status print_quantiles(lw_array *finals) {
    static const int percents[] = {1, 50, 99};
    lw_array *sorted = lw_sort(finals, 0, NULL);
    for (int i = 0; i < 3; i++) {
        double price;
        if (LW_READ(lw_index(sorted, 0, lw_array_size(sorted) * percents[i] / 100), &price, 1))
            return lw_error_status();
        printf("percentile %d: %.9g\n", percents[i], price);
    }
    return LW_OK;
}

// Each saved loss is that of all the bins up to it, along both axes.
static lw_status report(worker *w, const char *output) {
    moments m;
    int64_t hits, checksum, launches, compiles;
    lw_array *areas = lw_cumulative_sum(lw_cumulative_sum(w->totals[LOSSES], 0, NULL), 1, NULL);
    if (lw_array_read_as(w->totals[PAYOFFS], w->job->moments, &m, 1) ||
        LW_READ(w->totals[HITS], &hits, 1) || LW_READ(w->totals[CHECKSUM], &checksum, 1) ||
        save_in(output, "losses", areas) || print_quantiles(w->finals) ||
        lw_device_counter(w->device, "launches", &launches) ||
        lw_device_counter(w->device, "compiles", &compiles))
        return lw_error_status();

    double discount = exp(-rate), error = sqrt(m.squares / (m.count - 1) / m.count);
    printf("price: %.6f, standard error %.6f\n", discount * m.mean, discount * error);
    printf("barrier hits: %" PRId64 "\nchecksum: %" PRId64 "\n", hits, checksum);
    printf("%" PRId64 " launches, %" PRId64 " compiles\n", launches, compiles);
    return LW_OK;
}

static lw_status run(job *j) {
    LW_SCOPE;
    worker workers[MAX_DEVICES] = {0};
    create_job(j);
    int count = open_devices(j->settings.devices, workers);
    for (int i = 0; i < count; i++) {
        workers[i].job = j;
        workers[i].first = j->settings.paths * i / count;
        workers[i].end = j->settings.paths * (i + 1) / count;
        prepare(&workers[i]);
    }
    if (count <= 0 || lw_error_status() != LW_OK) return lw_error_status();
    if (!run_workers(workers, count)) return lw_error_set(LW_ERROR_DRIVER, "a device has failed");

    for (int i = 1; i < count; i++)
        if (merge(&workers[0], &workers[i]) != LW_OK) return lw_error_status();
    return report(&workers[0], j->settings.output);
}

int main(int argument_count, char **arguments) {
    job j = {.settings = {.paths = 100000000, .steps = 252, .seed = 1}};
    settings *s = &j.settings;
    const option options[] = {
        {"paths", .number = &s->paths, .least = 2},
        {"steps", .number = &s->steps, .least = 1},
        {"seed", .number = &s->seed},
        {"batch", .number = &s->batch},
        {"devices", .text = &s->devices},
        {"output", .text = &s->output},
        {0},
    };
    return read_options(argument_count, arguments, options) ? exit_status(run(&j)) : 2;
}
