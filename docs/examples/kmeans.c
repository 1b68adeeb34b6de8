// Clusters float16 points by k-means, from the first centres that k-means++ chooses.
//
// The points lie in another owner's buffer, by rows or by columns, and are used where they are.
// Distances are written as a broadcast over points, centres and coordinates, which is never stored.
#include "example.h"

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
    LW_AUTO(lw_array) *elements =
        s->input ? lw_load(device, s->input)
                 : lw_random_normal(device, LW_FLOAT16, 1, (int64_t[]){s->points * s->width},
                                    s->seed, LW_OPTIONS(lw_random_options, .sequence = 1));
    return lw_array_buffer(elements, offset);
}

// Freezing promises that the owner will not write the points, which lets work on them fuse.
static lw_array *import_points(lw_device *device, lw_buffer *buffer, uint64_t offset,
                               const settings *s) {
    int64_t by_rows[] = {2 * s->width, 2}, by_columns[] = {2, 2 * s->points};
    LW_AUTO(lw_array) *x =
        lw_array_from_buffer(device, LW_FLOAT16, 2, (int64_t[]){s->points, s->width},
                             s->transposed ? by_columns : by_rows, buffer, offset);
    return lw_array_freeze(x) == LW_OK ? lw_array_retain(x) : NULL;
}

// The index of one weight, drawn with a probability in proportion to it.
static lw_array *draw(lw_device *device, lw_array *weights, uint64_t seed, uint64_t number) {
    LW_AUTO(lw_array) *u = lw_random_uniform(device, LW_FLOAT32, 0, NULL, seed,
                                             LW_OPTIONS(lw_random_options, .first_item = number));
    LW_AUTO(lw_array) *sums = lw_cumulative_sum(weights, 0, NULL);
    LW_AUTO(lw_array) *target = EVAL(device, "u * sums[-1]", u, sums);
    LW_AUTO(lw_array) *bounds = lw_slice(sums, 0, 0, -1, 1);
    return lw_searchsorted(bounds, target,
                           LW_OPTIONS(lw_searchsorted_options, .flags = LW_SEARCH_RIGHT));
}

// Each further centre is a point, drawn by its squared distance from the nearest centre so far.
static lw_array *choose_centres(lw_device *device, lw_array *x, const settings *s) {
    LW_AUTO(lw_array) *centres =
        lw_empty(device, LW_FLOAT32, 2, (int64_t[]){s->clusters, s->width});
    LW_AUTO(lw_array) *far = lw_float(INFINITY);
    LW_AUTO(lw_array) *nearest = lw_full(device, LW_FLOAT32, 1, &s->points, far);
    LW_AUTO(lw_array) *chosen = lw_from_host(device, LW_INT64, 0, NULL, &s->first);

    for (int64_t i = 0; i < s->clusters; i++) {
        LW_AUTO(lw_array) *point = lw_take(x, 0, chosen);
        LW_AUTO(lw_array) *centre = lw_index(centres, 0, i);
        if (lw_assign(centre, point) != LW_OK) return NULL;

        LW_AUTO(lw_array) *nearer =
            EVAL(device, "minimum(nearest, sum((x - centre) ** 2, axis=1))", nearest, x, centre);
        if (lw_assign(nearest, nearer) != LW_OK) return NULL;
        replace(&chosen, draw(device, nearest, s->seed, i));
    }
    return lw_array_retain(centres);
}

// Of centres that are equally near the first is taken, and a NaN counts as the nearest.
static lw_status find_nearest(lw_device *device, lw_array *x, lw_array *centres,
                              lw_array **distances, lw_array **labels) {
    LW_AUTO(lw_array) *all =
        EVAL(device, "sum((x[:, None, :] - centres[None, :, :]) ** 2, axis=-1)", x, centres);
    return lw_min_and_index(all, 1, (int32_t[]){1}, NULL, distances, labels);
}

// The scatter adds in the order of the points, so each run gives the same bits. A centre without
// points stays where it is.
static lw_status move_centres(lw_device *device, lw_array *x, lw_array *labels, lw_array *centres) {
    LW_AUTO(lw_operator) *add = lw_operator_find("sum", LW_FLOAT32);
    LW_AUTO(lw_array) *sums = lw_zeros_like(centres, LW_INFER);
    if (lw_scatter(sums, 0, labels, x,
                   LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = add)) != LW_OK)
        return lw_error_status();

    LW_AUTO(lw_array) *counts = lw_bincount(labels, lw_array_shape(centres)[0], NULL);
    LW_AUTO(lw_array) *means =
        EVAL(device, "where(counts[:, None] > 0, sums / float32(counts[:, None]), centres)", counts,
             sums, centres);
    return lw_assign(centres, means);
}

// Gives the points new `labels`, moves the centres, and counts the labels that changed.
static lw_status improve(lw_device *device, lw_array *x, lw_array *centres, lw_array **labels,
                         int64_t *changed, float *spread) {
    LW_AUTO(lw_array) *distances = NULL, *before = *labels;
    if (find_nearest(device, x, centres, &distances, labels) != LW_OK) return lw_error_status();

    lw_array *after = *labels;
    LW_AUTO(lw_array) *changes = EVAL(device, "sum(before != after)", before, after);
    LW_AUTO(lw_array) *total = lw_sum(distances, LW_ALL_AXES, NULL, NULL);
    if (lw_evaluate(LW_ARRAYS(distances, after)) || move_centres(device, x, after, centres) ||
        lw_array_read(total, spread, sizeof *spread))
        return lw_error_status();
    return lw_array_read(changes, changed, sizeof *changed);
}

static int cluster(lw_device *device, lw_array *x, const settings *s) {
    LW_AUTO(lw_array) *centres = choose_centres(device, x, s);
    LW_AUTO(lw_array) *none = lw_int(-1);
    LW_AUTO(lw_array) *labels = lw_full(device, LW_INT64, 1, &s->points, none);

    for (int64_t round = 1, changed = 1; round <= s->rounds && changed > 0; round++) {
        float spread = 0;
        if (improve(device, x, centres, &labels, &changed, &spread) != LW_OK) return fail();
        printf("round %" PRId64 ": %" PRId64 " labels changed, squared distances %.9g\n", round,
               changed, spread);
    }

    printf("%" PRId64 " launches, %" PRId64 " bytes at the peak\n", counter(device, "launches"),
           counter(device, "pool_peak_bytes"));
    if (save_in(s->output, "labels", labels) || save_in(s->output, "centres", centres))
        return fail();
    return 0;
}

int main(int argument_count, char **arguments) {
    settings s = {.points = 1000000, .width = 64, .clusters = 256, .rounds = 20};
    const option options[] = {
        {"points", &s.points, 1},
        {"width", &s.width, 1},
        {"clusters", &s.clusters, 1},
        {"rounds", &s.rounds, 1},
        {"seed", &s.seed},
        {"first", &s.first},
        {"transposed", &s.transposed},
        {"input", .text = &s.input},
        {"output", .text = &s.output},
        {0},
    };
    if (!read_options(argument_count, arguments, options)) return 2;

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    uint64_t offset = 0;
    LW_AUTO(lw_buffer) *buffer = produce(device, &s, &offset);
    LW_AUTO(lw_array) *x = import_points(device, buffer, offset, &s);
    return cluster(device, x, &s);
}
