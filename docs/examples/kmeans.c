// Clusters float16 points by k-means, from the first centres that k-means++ chooses.
//
// The points lie in another owner's buffer, by rows or by columns, and are used where they are.
// Distances are written as a broadcast over points, centres and coordinates, which is never stored.
#include "command_line.h"

#include <math.h>

typedef struct settings {
    int64_t points, width, clusters, rounds, seed;
    int64_t first;      // The point that is the first centre.
    int64_t transposed; // Nonzero: the buffer has a row for each coordinate.
    const char *input;  // A .npy file with the buffer's float16 elements, in place of random ones.
    const char *output;
} settings;

// Stands for another library, which owns the points.
static lw_buffer *produce(lw_device *device, const settings *s, uint64_t *offset) {
    lw_array *elements =
        s->input ? lw_load(device, s->input)
                 : lw_random_normal(device, LW_FLOAT16, 1, (int64_t[]){s->points * s->width},
                                    s->seed, LW_OPTIONS(lw_random_options, .sequence = 1));
    return lw_array_buffer(elements, offset);
}

// Freezing promises that the owner will not write the points, which lets work on them fuse.
static lw_array *import_points(lw_device *device, const settings *s) {
    uint64_t offset = 0;
    lw_buffer *buffer = produce(device, s, &offset);

    int64_t by_rows[] = {2 * s->width, 2}, by_columns[] = {2, 2 * s->points};
    lw_array *x = lw_array_from_buffer(device, LW_FLOAT16, 2, (int64_t[]){s->points, s->width},
                                       s->transposed ? by_columns : by_rows, buffer, offset);
    return lw_array_freeze(x) == LW_OK ? x : NULL;
}

// The index of one weight, drawn with a probability in proportion to it.
static lw_array *draw(lw_device *device, lw_array *weights, uint64_t seed, uint64_t number) {
    lw_array *u = lw_random_uniform(device, LW_FLOAT32, 0, NULL, seed,
                                    LW_OPTIONS(lw_random_options, .first_item = number));
    return LW_EVAL(device, "sums = cumsum(weights); searchsorted(sums[:-1], u * sums[-1], 'right')",
                   weights, u);
}

// Each further centre is a point, drawn by its squared distance from the nearest centre so far.
static lw_array *choose_centres(lw_device *device, lw_array *x, const settings *s) {
    LW_SCOPE;
    lw_array *centres = lw_empty(device, LW_FLOAT32, 2, (int64_t[]){s->clusters, s->width});
    lw_array *nearest = lw_full(device, LW_FLOAT32, 1, &s->points, lw_float(INFINITY));
    lw_array *chosen = lw_from_host(device, LW_INT64, 0, NULL, &s->first);

    for (int64_t i = 0; i < s->clusters; i++) {
        LW_SCOPE;
        lw_array *centre = lw_index(centres, 0, i);
        if (lw_assign(centre, lw_take(x, 0, chosen)) ||
            lw_assign(nearest, lw_minimum(nearest, LW_EVAL(device, "sum((x - centre) ** 2, axis=1)",
                                                           x, centre))))
            return NULL;
        lw_replace(&chosen, draw(device, nearest, s->seed, i));
    }
    return lw_escape(centres);
}

// Of centres that are equally near the first is taken, and a NaN counts as the nearest.
static lw_status find_nearest(lw_device *device, lw_array *x, lw_array *centres,
                              lw_array **distances, lw_array **labels) {
    LW_AUTO(lw_array) *all =
        LW_EVAL(device, "sum((x[:, None, :] - centres[None, :, :]) ** 2, axis=-1)", x, centres);
    return lw_min_and_index(all, 1, (int32_t[]){1}, NULL, distances, labels);
}

// The scatter adds in the order of the points, so each run gives the same bits. A centre without
// points stays where it is.
static lw_status move_centres(lw_device *device, lw_array *x, lw_array *labels, lw_array *centres) {
    LW_SCOPE;
    lw_operator *add = lw_operator_find("sum", LW_FLOAT32);
    lw_array *sums = lw_zeros_like(centres, LW_INFER);
    if (lw_scatter(sums, 0, labels, x,
                   LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = add)))
        return lw_error_status();

    lw_array *counts = lw_bincount(labels, lw_array_shape(centres)[0], NULL);
    const char *means = "n = float32(counts[:, None]); where(n > 0, sums / n, centres)";
    return lw_assign(centres, LW_EVAL(device, means, counts, sums, centres));
}

// Gives the points new `labels`, moves the centres, and counts the labels that changed.
static lw_status improve(lw_device *device, lw_array *x, lw_array *centres, lw_array **labels,
                         int64_t *changed, double *spread) {
    LW_SCOPE;
    lw_array *distances, *after;
    if (find_nearest(device, x, centres, &distances, &after) ||
        lw_evaluate(LW_ARRAYS(distances, after)) || move_centres(device, x, after, centres) ||
        LW_READ(lw_sum(distances, LW_ALL_AXES, NULL, NULL), spread, 1) ||
        LW_READ(LW_EVAL(device, "sum(labels != after)", *labels, after), changed, 1))
        return lw_error_status();
    return lw_replace(labels, after);
}

static lw_status cluster(const settings *s) {
    LW_SCOPE;
    lw_device *device = lw_device_open(NULL);
    lw_array *x = import_points(device, s), *centres = choose_centres(device, x, s);
    lw_array *labels = lw_full(device, LW_INT64, 1, &s->points, lw_int(-1));

    for (int64_t round = 1, changed = 1; round <= s->rounds && changed > 0; round++) {
        double spread = 0;
        if (improve(device, x, centres, &labels, &changed, &spread)) return lw_error_status();
        printf("round %" PRId64 ": %" PRId64 " labels changed, squared distances %.9g\n", round,
               changed, spread);
    }

    int64_t launches, peak;
    if (lw_device_counter(device, "launches", &launches) ||
        lw_device_counter(device, "pool_peak_bytes", &peak) || save_in(s->output, "labels", labels))
        return lw_error_status();
    printf("%" PRId64 " launches, %" PRId64 " bytes at the peak\n", launches, peak);
    return save_in(s->output, "centres", centres);
}

int main(int argument_count, char **arguments) {
    settings s = {.points = 1000000, .width = 64, .clusters = 256, .rounds = 20};
    const option options[] = {
        {"points", .number = &s.points, .least = 1},
        {"width", .number = &s.width, .least = 1},
        {"clusters", .number = &s.clusters, .least = 1},
        {"rounds", .number = &s.rounds, .least = 1},
        {"seed", .number = &s.seed},
        {"first", .number = &s.first},
        {"transposed", .number = &s.transposed},
        {"input", .text = &s.input},
        {"output", .text = &s.output},
        {0},
    };
    return read_options(argument_count, arguments, options) ? exit_status(cluster(&s)) : 2;
}
