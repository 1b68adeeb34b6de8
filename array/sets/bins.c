#include "array/sets/bins.h"

#include "array/gather.h"
#include "array/recipe.h"
#include "array/sets/lookup.h"
#include "array/types/cast.h"
#include "core/device.h"
#include "core/dtype.h"
#include "core/error.h"

#include <lanewise/elementwise.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "even_bin.text.h"
#include "even_edge.text.h"

static lw_status check_real(const lw_array *x) {
    const dtype_info *type = dtype_of(x->dtype);
    if (type->kind != LW_KIND_COMPLEX && type->kind != LW_KIND_STRUCT) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "bins are of real numbers, not of %s", type->name);
}

static lw_status check_even(const lw_array *x, const lw_bins *bins) {
    TRY(check_real(x));
    if (bins->count < 1)
        return FAIL(LW_ERROR_ARGUMENT, "there must be at least 1 bin, not %" PRId64, bins->count);
    if (!(bins->low <= bins->high && isfinite(bins->high - bins->low)))
        return FAIL(LW_ERROR_ARGUMENT, "the range from %g to %g must be finite and not decrease",
                    bins->low, bins->high);

    return check_new_array(x->device, LW_INT64, 1, &bins->count, &(layout){0});
}

lw_status check_bins(lw_array *x, const lw_bins *bins, int64_t *count) {
    *count = bins->count;
    if (bins->count != LW_BY_EDGES) return check_even(x, bins);

    TRY(check_operands(2, (lw_array *[]){x, bins->edges}, &(lw_device *){NULL}));
    TRY(check_real(x));
    TRY(check_real(bins->edges));

    const layout *edges = &bins->edges->layout;
    if (edges->ndim != 1 || edges->shape[0] < 2)
        return FAIL(LW_ERROR_SHAPE, "the edges must be 1-d and at least 2, not of shape %s",
                    SHAPE_TEXT(edges));

    *count = edges->shape[0] - 1;
    return LW_OK;
}

static lw_bins widened(lw_bins bins) {
    if (bins.low == bins.high) {
        bins.low -= 0.5;
        bins.high += 0.5;
    }
    return bins;
}

static double step_of(const lw_bins *bins) {
    return (bins->high - bins->low) / (double)bins->count;
}

// As even_edge.kernel does.
static double edge_at(const lw_bins *bins, lw_dtype dtype, int64_t i) {
    double edge = i == bins->count ? bins->high : (double)i * step_of(bins) + bins->low;
    return dtype == LW_FLOAT32 ? (float)edge : edge;
}

// This also bounds the time that check_distinct takes.
static lw_status check_room(const lw_device *device, const lw_bins *bins, lw_dtype dtype) {
    uint64_t most = device_capabilities(device)->max_buffer_bytes / (uint64_t)dtype_of(dtype)->size;
    if ((uint64_t)bins->count < most) return LW_OK;
    return FAIL(LW_ERROR_MEMORY,
                "the edges of %" PRId64 " bins do not fit in the memory of %s: take fewer",
                bins->count, lw_device_name(device));
}

static lw_status check_distinct(const lw_bins *bins, lw_dtype dtype) {
    for (int64_t i = 0; i < bins->count; i++) {
        double lower = edge_at(bins, dtype, i);
        double upper = edge_at(bins, dtype, i + 1);
        if (!(lower < upper && isfinite(lower) && isfinite(upper)))
            return FAIL(LW_ERROR_ARGUMENT,
                        "%s cannot hold distinct edges for %" PRId64 " bins from %.17g to %.17g",
                        dtype_of(dtype)->name, bins->count, bins->low, bins->high);
    }
    return LW_OK;
}

static lw_array *uploaded_edges(lw_device *device, const lw_bins *bins) {
    int64_t length = bins->count + 1;
    float *items = allocate((size_t)length * sizeof *items);
    if (!items) return NULL;

    for (int64_t i = 0; i < length; i++) items[i] = (float)edge_at(bins, LW_FLOAT32, i);
    lw_array *edges = lw_from_host(device, LW_FLOAT32, 1, &length, items);
    free(items);
    return edges;
}

// An upload may wait, so a device that has float64 computes them itself.
static lw_array *even_edges(const lw_array *x, const lw_bins *bins) {
    lw_dtype dtype = computed_dtype(x->dtype) == LW_FLOAT32 ? LW_FLOAT32 : LW_FLOAT64;
    TRY_NULL(check_room(x->device, bins, dtype));
    TRY_NULL(check_distinct(bins, dtype));
    if (dtype == LW_FLOAT32 && !device_capabilities(x->device)->float64)
        return uploaded_edges(x->device, bins);

    LW_AUTO(lw_array) *numbers = lw_iota(x->device, LW_INT64, bins->count + 1);
    LW_AUTO(lw_array) *count = lw_int(bins->count);
    LW_AUTO(lw_array) *step = lw_float(step_of(bins));
    LW_AUTO(lw_array) *low = lw_float(bins->low);
    LW_AUTO(lw_array) *high = lw_float(bins->high);
    return lw_map(RECIPE(even_edge_text, "even_edge", {"T", dtype}), 5,
                  (lw_array *[]){numbers, count, step, low, high});
}

lw_array *lw_histogram_edges(lw_array *x, int64_t bin_count, double low, double high) {
    ENTER();
    lw_bins bins = {bin_count, low, high};
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(check_even(x, &bins));

    bins = widened(bins);
    return even_edges(x, &bins);
}

static lw_array *search_edges(lw_array *x, lw_array *given) {
    lw_dtype dtype;
    TRY_NULL(compared_dtype(x, given, &dtype));

    LW_AUTO(lw_array) *items = cast_if_needed(x->device, x, dtype);
    LW_AUTO(lw_array) *edges = cast_like(x->device, given, dtype, &given->layout);
    LW_AUTO(lw_array) *lower = lw_slice(edges, 0, 0, -1, 1);
    LW_AUTO(lw_array) *upper = lw_slice(edges, 0, 1, INT64_MAX, 1);
    LW_AUTO(lw_array) *is_in_order = lw_less_equal(lower, upper);
    if (!is_in_order) return NULL;

    LW_AUTO(lw_array) *checked = insist(lower, is_in_order, FAULT_EDGES);
    LW_AUTO(lw_array) *passed = find_places(checked, lower->layout.shape[0], items, true);
    LW_AUTO(lw_array) *minus_one = lw_int(-1);
    LW_AUTO(lw_array) *bins = lw_add(passed, minus_one);

    LW_AUTO(lw_array) *last = lw_index(edges, 0, -1);
    LW_AUTO(lw_array) *is_inside = lw_less_equal(items, last);
    return lw_where(is_inside, bins, minus_one);
}

// How far an item's estimated position, counted in bins, can be from its true one among the edges.
// The edges and the estimate take about a dozen roundings, each of half a unit in the last place of
// a number no greater than twice the farthest edge.
static double rounding_margin(const lw_bins *bins, lw_dtype dtype, double scale) {
    double farthest = fmax(fabs(bins->low), fabs(bins->high));
    double unit =
        dtype == LW_FLOAT32 ? farthest * FLT_EPSILON + FLT_MIN : farthest * DBL_EPSILON + DBL_MIN;
    return 16 * unit * scale;
}

static lw_array *find_even_bins(lw_array *x, const lw_bins *bins) {
    LW_AUTO(lw_array) *edges = even_edges(x, bins);
    if (!edges) return NULL;

    // even_bin needs a doubt that spans one edge at most, and bins that int32 can count.
    double factor = (double)bins->count / (bins->high - bins->low);
    double margin = rounding_margin(bins, edges->dtype, factor);
    if (margin > 0.25 || bins->count > INT32_MAX / 2) return search_edges(x, edges);

    LW_AUTO(lw_array) *low = lw_float(bins->low);
    LW_AUTO(lw_array) *high = lw_float(bins->high);
    LW_AUTO(lw_array) *scale = lw_float(factor);
    LW_AUTO(lw_array) *shift = lw_float(-bins->low * factor - margin);
    LW_AUTO(lw_array) *doubt = lw_float(2 * margin);
    return lw_map(RECIPE(even_bin_text, "even_bin", {"T", edges->dtype}), 7,
                  (lw_array *[]){x, low, high, scale, shift, doubt, edges});
}

lw_array *find_bins(lw_array *x, const lw_bins *bins) {
    if (bins->count == LW_BY_EDGES) return search_edges(x, bins->edges);

    lw_bins even = widened(*bins);
    return find_even_bins(x, &even);
}
