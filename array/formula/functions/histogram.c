// Counting into bins, with NumPy's ways to name the bins and its dtypes.
#include "array/ops/sets/histogram.h"
#include "array/formula/functions/callable.h"
#include "array/primitives/cast.h"
#include "core/device/device.h"

// The bins of each axis, and their edges as a result.
typedef struct grid {
    binning bins[LW_MAX_DIMS];
    array_list edges;
} grid;

#define AUTO_GRID(name) __attribute__((cleanup(grid_free))) grid name = {0}

static void grid_free(grid *in) {
    array_list_free(&in->edges);
}

static lw_histogram_options histogram_options(const call *given, lw_dtype dtype) {
    return (lw_histogram_options){sizeof(lw_histogram_options), 0, given->weights,
                                  given->dtype == LW_INFER ? dtype : given->dtype, given->count};
}

static lw_array *make_bincount(const call *given) {
    lw_histogram_options options = histogram_options(given, given->weights ? LW_FLOAT64 : LW_INFER);

    // An empty list has become float64.
    LW_AUTO(lw_array) *x =
        lw_array_size(given->x) == 0 ? lw_astype(given->x, LW_INT64) : lw_array_retain(given->x);
    return lw_bincount(x, given->capacity, &options);
}

// Bins

static bool are_edges(const formula_value *bins) {
    return bins->sequence || (bins->array && lw_array_ndim(bins->array) > 0);
}

// None stands for the range of the items, which is waited for.
static lw_status read_even_bins(lw_array *x, const formula_value *bins, const formula_value *range,
                                edge_rule rule, binning *out) {
    int64_t count = 0;
    TRY(value_as_integer(bins, "a count of bins", &count));
    if (range->kind == VALUE_NONE) return bins_over_range(x, count, NULL, rule, out);
    if (!range->sequence || range->sequence->count != 2)
        return FAIL(LW_ERROR_ARGUMENT, "a range is two numbers, as in (0, 1), or None");

    const formula_value *ends = range->sequence->entries;
    LW_AUTO(lw_array) *low = value_as_operand(&ends[0], "the start of a range", x->device);
    LW_AUTO(lw_array) *high = value_as_operand(&ends[1], "the end of a range", x->device);
    return bins_over_range(x, count, (lw_array *[]){low, high}, rule, out);
}

// One axis, for the coordinates x, whose `bins` are a count or the edges.
static lw_status read_bins(lw_array *x, const formula_value *bins, const formula_value *range,
                           edge_rule rule, binning *out, lw_array **edges) {
    if (are_edges(bins)) {
        *edges = value_as_array(bins, "bins", x->device);
        return bins_as_given(x, &(lw_bins){LW_BY_EDGES, .edges = *edges}, out);
    }

    TRY(read_even_bins(x, bins, range, rule, out));
    *edges = edges_of_bins(x, out);
    return *edges ? LW_OK : fail_earlier();
}

// An axis's own entry of a sequence that has one for each, and else the whole.
static const formula_value *share_of(const formula_value *whole, int32_t ndim, int32_t axis) {
    bool is_split = whole->sequence && whole->sequence->count == ndim;
    return is_split ? &whole->sequence->entries[axis] : whole;
}

// NumPy holds the points in one array, so their coordinates have one dtype.
static lw_status read_grid(const call *given, int32_t ndim, lw_array *const *coordinates,
                           grid *out) {
    if (ndim < 1 || ndim > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "points have at least 1 and at most %d coordinates, not %d",
                    LW_MAX_DIMS, ndim);

    lw_dtype dtype = lw_result_type(ndim, coordinates);
    if (dtype == LW_DTYPE_FAILED) return fail_earlier();

    bool has_float64 = device_capabilities(given->device)->float64;
    TRY(new_array_list(ndim, &out->edges));
    for (int32_t i = 0; i < ndim; i++) {
        LW_AUTO(lw_array) *x = has_float64 || dtype != LW_FLOAT64
                                   ? cast_if_needed(given->device, coordinates[i], dtype)
                                   : lw_array_retain(coordinates[i]);
        if (!x) return fail_earlier();

        TRY(read_bins(x, share_of(&given->value, ndim, i), share_of(&given->range, ndim, i),
                      EDGES_OF_GRID, &out->bins[i], &out->edges.items[i]));
    }
    return LW_OK;
}

// With one axis, a list is always the edges.
static lw_status read_line(const call *given, grid *out) {
    if (are_edges(&given->value) && given->range.kind != VALUE_NONE)
        return FAIL(LW_ERROR_ARGUMENT, "it takes edges or a range, not both");

    TRY(new_array_list(1, &out->edges));
    return read_bins(given->x, &given->value, &given->range, EDGES_OF_LINE, out->bins,
                     out->edges.items);
}

// Counting

static lw_array *density_of(lw_array *counts, const array_list *edges) {
    LW_AUTO(lw_array) *total = lw_sum(counts, LW_ALL_AXES, NULL, NULL);
    lw_array *density = lw_divide(counts, total);

    for (int32_t axis = 0; axis < edges->count; axis++) {
        int64_t shape[LW_MAX_DIMS];
        for (int32_t i = 0; i < edges->count; i++) shape[i] = i == axis ? -1 : 1;

        LW_AUTO(lw_array) *widths = lw_diff(edges->items[axis], 0, 1, NULL);
        LW_AUTO(lw_array) *along = lw_reshape(widths, edges->count, shape);
        LW_AUTO(lw_array) *so_far = density;
        density = lw_divide(so_far, along);
    }
    return density;
}

static lw_array *count_points(const call *given, lw_array *const *coordinates, const grid *axes,
                              lw_dtype dtype) {
    lw_histogram_options options = histogram_options(given, dtype);
    LW_AUTO(lw_array) *counts =
        AS_ONE_CALL(count_into_bins(axes->edges.count, coordinates, axes->bins, &options));
    return given->density ? density_of(counts, &axes->edges) : lw_array_retain(counts);
}

static lw_status give_histogram(const call *given, formula_value *out) {
    AUTO_GRID(axes);
    TRY(read_line(given, &axes));

    LW_AUTO(lw_array) *counts = count_points(given, &given->x, &axes, LW_INFER);
    return make_results(2, (lw_array *[]){counts, axes.edges.items[0]}, out);
}

static lw_array *make_bin_edges(const call *given) {
    AUTO_GRID(axes);
    TRY_NULL(read_line(given, &axes));
    return lw_array_retain(axes.edges.items[0]);
}

static lw_status give_histogram2d(const call *given, formula_value *out) {
    lw_array *coordinates[] = {given->x, given->x2};
    AUTO_GRID(axes);
    TRY(read_grid(given, 2, coordinates, &axes));

    LW_AUTO(lw_array) *counts = count_points(given, coordinates, &axes, LW_FLOAT64);
    return make_results(3, (lw_array *[]){counts, axes.edges.items[0], axes.edges.items[1]}, out);
}

// The sample is an array with a row for each point, or a list with an array for each coordinate.
static lw_status read_sample(const call *given, array_list *out) {
    lw_array *points = given->sample.array;
    if (!points) return value_as_arrays(&given->sample, "sample", given->device, out);

    AUTO_VALUE(columns);
    TRY(lw_array_ndim(points) == 1 ? make_results(1, &points, &columns)
                                   : make_rows(points, 1, &columns));
    return value_as_arrays(&columns, "sample", given->device, out);
}

static lw_status give_histogramdd(const call *given, formula_value *out) {
    AUTO_ARRAYS(coordinates);
    TRY(read_sample(given, &coordinates));

    AUTO_GRID(axes);
    TRY(read_grid(given, coordinates.count, coordinates.items, &axes));

    TRY(new_sequence(VALUE_TUPLE, 2, out));
    formula_value *results = out->sequence->entries;
    TRY(set_array(&results[0], count_points(given, coordinates.items, &axes, LW_FLOAT64)));
    return make_results(axes.edges.count, axes.edges.items, &results[1]);
}

#define BINS "bins=10, range=None, density=None, weights=None, *, dtype=None)"

const callable histogram_functions[] = {
    {"bincount(x, weights=None, minlength=0, *, dtype=None, capacity=None)", make_bincount},
    {"histogram(x, " BINS, .give = give_histogram},
    {"histogram2d(x1, x2, " BINS, .give = give_histogram2d},
    {"histogramdd(sample, " BINS, .give = give_histogramdd},
    {"histogram_bin_edges(x, bins=10, range=None)", make_bin_edges},
    {0},
};
