// Histograms are scatters that add.
#include "array/ops/indexing/scatter.h"
#include "array/ops/results.h"
#include "array/ops/sets/bins.h"
#include "array/primitives/cast.h"
#include "array/primitives/fold.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>

// In `own`, the dtype is the result's.
static lw_status read_options(lw_array *x, const lw_histogram_options *given,
                              lw_histogram_options *own) {
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    TRY(options_read(own, sizeof *own, given));
    if (own->flags & ~(uint32_t)(LW_HISTOGRAM_WEIGHTS | LW_HISTOGRAM_UNORDERED))
        return FAIL(LW_ERROR_ARGUMENT, "the flags 0x%x are not all LW_HISTOGRAM_ flags",
                    own->flags);

    if (own->weights || own->flags & LW_HISTOGRAM_WEIGHTS)
        TRY(check_operands(2, (lw_array *[]){x, own->weights}, &(lw_device *){NULL}));

    LW_AUTO(lw_operator) *sum =
        own->weights ? operator_for(SUM, own->weights, own->dtype)
                     : operator_predefined(SUM, own->dtype == LW_INFER ? LW_INT64 : own->dtype);
    if (!sum) return fail_earlier();

    own->dtype = sum->dtype;
    return LW_OK;
}

static lw_status check_minimum(int64_t bin_count, const lw_histogram_options *options) {
    if (bin_count >= options->minimum_bins) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "there are %" PRId64 " bins, but the minimum is %" PRId64,
                bin_count, options->minimum_bins);
}

// The totals at `places`, which count the bins of `shape` in C order.
static lw_array *add_up(lw_array *places, const layout *shape,
                        const lw_histogram_options *options) {
    if (!places) return NULL;

    // Devices count fastest in 32 bits.
    lw_dtype counter = layout_size(&places->layout) <= UINT32_MAX ? LW_UINT32 : LW_UINT64;
    lw_dtype dtype = options->weights ? computed_dtype(options->dtype) : counter;
    LW_AUTO(lw_array) *weights = options->weights ? lw_array_retain(options->weights) : lw_int(1);
    LW_AUTO(lw_array) *totals = lw_zeros(places->device, dtype, 1, &(int64_t){layout_size(shape)});
    LW_AUTO(lw_operator) *sum = operator_predefined(SUM, dtype);
    if (!weights || !totals || !sum) return NULL;

    selection bins = {rows_along(totals, 0), places, places->layout};
    bins.rows.starts = layout_with(&(layout){0}, only_axis(places->layout.ndim) - 1);
    uint32_t flags = options->flags & LW_HISTOGRAM_UNORDERED ? LW_SCATTER_UNORDERED : 0;
    if (layout_size(shape) > 0)
        TRY_NULL(scatter(&bins, weights, &(lw_scatter_options){.flags = flags, .op = sum}));

    LW_AUTO(lw_array) *converted = cast_if_needed(places->device, totals, options->dtype);
    return lw_reshape(converted, shape->ndim, shape->shape);
}

static lw_array *refuse_negatives(lw_array *x) {
    if (dtype_of(x->dtype)->kind != LW_KIND_SIGNED) return lw_array_retain(x);

    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *is_right = lw_greater_equal(x, zero);
    return is_right ? insist(x, is_right, FAULT_NEGATIVE) : NULL;
}

// Raises `*bin_count` until the greatest of x has a bin. Waits.
static lw_status fit_bins(lw_array *x, int64_t *bin_count) {
    if (layout_size(&x->layout) == 0) return LW_OK;

    LW_AUTO(lw_array) *checked = refuse_negatives(x);
    LW_AUTO(lw_array) *greatest = lw_max(checked, LW_ALL_AXES, NULL, NULL);
    LW_AUTO(lw_array) *wide = lw_astype(greatest, LW_UINT64);
    uint64_t last;
    TRY(lw_array_read(wide, &last, sizeof last));
    if (last >= INT64_MAX)
        return FAIL(LW_ERROR_OVERFLOW, "no array has a bin for the number %" PRIu64, last);

    if ((int64_t)last >= *bin_count) *bin_count = (int64_t)last + 1;
    return LW_OK;
}

static lw_array *bincount(lw_array *x, int64_t bin_count, const lw_histogram_options *options) {
    if (!is_integer(x->dtype) && x->dtype != LW_BOOL)
        return FAIL_NULL(LW_ERROR_DTYPE, "only integers name bins: give %s to lw_histogram",
                         dtype_of(x->dtype)->name);

    layout shape = {1, .shape = {bin_count == LW_FIT ? options->minimum_bins : bin_count}};
    if (shape.shape[0] < 0)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the count of bins is %" PRId64, shape.shape[0]);
    TRY_NULL(check_minimum(shape.shape[0], options));
    if (bin_count == LW_FIT) TRY_NULL(fit_bins(x, &shape.shape[0]));

    // An unsigned number that turns negative here had no bin, and still has none.
    lw_dtype dtype = dtype_of(x->dtype)->size == 8 ? LW_INT64 : place_dtype(shape.shape[0]);
    LW_AUTO(lw_array) *checked = refuse_negatives(x);
    LW_AUTO(lw_array) *places = lw_astype(checked, dtype);
    return add_up(places, &shape, options);
}

lw_array *lw_bincount(lw_array *x, int64_t bin_count, const lw_histogram_options *options) {
    ENTER();
    lw_histogram_options own;
    TRY_NULL(read_options(x, options, &own));

    return AS_ONE_CALL(bincount(x, bin_count, &own));
}

static lw_array *count_into_bins(int32_t ndim, lw_array *const *coordinates, const binning *bins,
                                 const lw_histogram_options *given) {
    lw_histogram_options options;
    TRY_NULL(check_operands(ndim, coordinates, &(lw_device *){NULL}));
    TRY_NULL(read_options(coordinates[0], given, &options));

    int64_t counts[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < ndim; axis++) {
        counts[axis] = bins[axis].count;
        TRY_NULL(check_minimum(counts[axis], &options));
    }

    layout grid;
    TRY_NULL(layout_contiguous(ndim, counts, 1, &grid));
    LW_AUTO(lw_array) *places = find_bins(coordinates[ndim - 1], &bins[ndim - 1]);
    for (int32_t axis = ndim - 2; places && axis >= 0; axis--) {
        LW_AUTO(lw_array) *later = places;
        LW_AUTO(lw_array) *along = find_bins(coordinates[axis], &bins[axis]);
        places = places_further(place_dtype(layout_size(&grid)), later, along, grid.strides[axis]);
    }
    return add_up(places, &grid, &options);
}

static lw_array *histogram(int32_t ndim, lw_array *const *coordinates, const lw_bins *given,
                           const lw_histogram_options *options) {
    binning bins[LW_MAX_DIMS];
    TRY_NULL(check_operands(ndim, coordinates, &(lw_device *){NULL}));
    for (int32_t axis = 0; axis < ndim; axis++)
        TRY_NULL(bins_as_given(coordinates[axis], &given[axis], &bins[axis]));

    return count_into_bins(ndim, coordinates, bins, options);
}

lw_array *lw_histogram(lw_array *x, int64_t bin_count, double low, double high,
                       const lw_histogram_options *options) {
    ENTER();
    if (x && bin_count == LW_BY_EDGES)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "edges must be given to lw_histogram_by_edges");

    return AS_ONE_CALL(histogram(1, &x, &(lw_bins){bin_count, low, high}, options));
}

lw_array *lw_histogram_edges(lw_array *x, int64_t bin_count, double low, double high) {
    ENTER();
    LW_AUTO(lw_array) *start = lw_float(low);
    LW_AUTO(lw_array) *end = lw_float(high);
    binning bins;
    TRY_NULL(bins_over_range(x, bin_count, (lw_array *[]){start, end}, EDGES_OF_LINE, &bins));
    return edges_of_bins(x, &bins);
}

lw_status lw_histogram_with_edges(lw_array *x, int64_t bin_count, lw_array *const *range,
                                  const lw_histogram_options *options, lw_array **counts,
                                  lw_array **edges) {
    ENTER();
    binning bins;
    lw_status status = bins_over_range(x, bin_count, range, EDGES_OF_LINE, &bins);

    defer_foreign_reads();
    lw_array *totals = status == LW_OK ? count_into_bins(1, &x, &bins, options) : NULL;
    return end_with_pair(totals, totals ? edges_of_bins(x, &bins) : NULL, counts, edges);
}

lw_array *lw_histogram_by_edges(lw_array *x, lw_array *edges, const lw_histogram_options *options) {
    ENTER();
    return AS_ONE_CALL(histogram(1, &x, &(lw_bins){LW_BY_EDGES, .edges = edges}, options));
}

static lw_status check_grid(int32_t ndim, const void *bins) {
    if (ndim < 1 || ndim > LW_MAX_DIMS)
        return FAIL(LW_ERROR_ARGUMENT, "a histogram has 1 to %d axes, not %d", LW_MAX_DIMS, ndim);
    return bins ? LW_OK : FAIL(LW_ERROR_ARGUMENT, "the bins are NULL");
}

lw_array *lw_histogramdd(int32_t ndim, lw_array *const *coordinates, const lw_bins *bins,
                         const lw_histogram_options *options) {
    ENTER();
    TRY_NULL(check_grid(ndim, bins));
    return AS_ONE_CALL(histogram(ndim, coordinates, bins, options));
}

static lw_status bins_of_axis(lw_array *x, const lw_axis_bins *given, binning *out) {
    if (given->edges) return bins_as_given(x, &(lw_bins){.edges = given->edges}, out);

    lw_array *range[] = {given->low, given->high};
    bool has_range = given->low || given->high;
    return bins_over_range(x, given->count, has_range ? range : NULL, EDGES_OF_GRID, out);
}

// Gives the counts. `edges` may be NULL.
static lw_array *histogram_of_points(int32_t ndim, lw_array *const *coordinates,
                                     const lw_axis_bins *given, const lw_histogram_options *options,
                                     lw_array **edges) {
    lw_device *device;
    lw_dtype common;
    TRY_NULL(check_grid(ndim, given));
    TRY_NULL(check_operands(ndim, coordinates, &device));
    for (int32_t axis = 0; axis < ndim; axis++)
        TRY_NULL(require_device(1, &coordinates[axis], &device));
    TRY_NULL(promote(ndim, coordinates, &common));

    // NumPy holds the points in one array, so it chooses the edges for their common dtype.
    bool can_convert = common != LW_FLOAT64 || device_capabilities(device)->float64;
    binning bins[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < ndim; axis++) {
        lw_dtype dtype = can_convert ? common : coordinates[axis]->dtype;
        LW_AUTO(lw_array) *x = cast_if_needed(device, coordinates[axis], dtype);
        TRY_NULL(bins_of_axis(x, &given[axis], &bins[axis]));
        if (edges && !(edges[axis] = edges_of_bins(x, &bins[axis]))) return NULL;
    }
    return count_into_bins(ndim, coordinates, bins, options);
}

lw_status lw_histogramdd_with_edges(int32_t ndim, lw_array *const *coordinates,
                                    const lw_axis_bins *bins, const lw_histogram_options *options,
                                    lw_array **counts, lw_array **edges) {
    ENTER();
    for (int32_t axis = 0; edges && axis < ndim; axis++) edges[axis] = NULL;

    LW_AUTO(lw_array) *totals =
        AS_ONE_CALL(histogram_of_points(ndim, coordinates, bins, options, edges));
    if (counts) *counts = lw_array_retain(totals);
    if (totals) return LW_OK;

    for (int32_t axis = 0; edges && axis < ndim; axis++) {
        lw_array_release(edges[axis]);
        edges[axis] = NULL;
    }
    return fail_earlier();
}

lw_status lw_histogram2d(lw_array *x1, lw_array *x2, const lw_axis_bins *bins,
                         const lw_histogram_options *options, lw_array **counts, lw_array **edges) {
    ENTER();
    return lw_histogramdd_with_edges(LW_ARRAYS(x1, x2), bins, options, counts, edges);
}
