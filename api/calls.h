// What the table's rows call where a call of the C library takes more than one expression. It is
// compiled into the formulas, the Python extension and the C++ header. So it uses the public
// headers alone, and is also C++17 but for LW_OPTIONS and LW_ARRAYS, which cpp.py translates.
#ifndef LANEWISE_API_CALLS_H
#define LANEWISE_API_CALLS_H

#include "api/arguments.h"
#include "api/routine_calls.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static inline lw_array *refuse(lw_status status, const char *message) {
    lw_error_set(status, message);
    return NULL;
}

// `words` are two or more, and end with NULL.
static inline lw_status choose(const char *given, const char *const *words, int32_t *place) {
    for (*place = 0; words[*place]; ++*place)
        if (strcmp(given, words[*place]) == 0) return LW_OK;

    char message[512];
    snprintf(message, sizeof message, "'%.32s' must be '%s'", given, *words);
    while (*++words) {
        size_t length = strlen(message);
        snprintf(message + length, sizeof message - length, words[1] ? ", '%s'" : " or '%s'",
                 *words);
    }
    return lw_error_set(LW_ERROR_ARGUMENT, message);
}

// New arrays

static inline lw_dtype dtype_like(const lw_array *x, lw_dtype dtype) {
    return dtype == LW_INFER ? lw_array_dtype(x) : dtype;
}

static inline lw_dtype range_dtype(lw_array *start, lw_array *stop, lw_array *step) {
    lw_dtype common = lw_result_type(LW_ARRAYS(start, stop ? stop : start, step ? step : start));
    return lw_dtype_kind(common) == LW_KIND_FLOAT ? LW_FLOAT64 : LW_INFER;
}

static inline lw_dtype line_dtype(lw_array *start, lw_array *stop) {
    lw_dtype common = lw_result_type(LW_ARRAYS(start, stop));
    return lw_dtype_kind(common) == LW_KIND_COMPLEX ? LW_COMPLEX128 : LW_FLOAT64;
}

// One bound is the end, and the start is then 0.
static inline lw_array *arange(lw_device *device, lw_dtype dtype, lw_array *start, lw_array *stop,
                               lw_array *step) {
    if (!start && !stop)
        return refuse(LW_ERROR_SYNTAX, "stop is missing, as in arange(10) or arange(2, 10)");

    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *one = lw_int(1);
    return lw_arange(device, dtype, start && stop ? start : zero, stop ? stop : start,
                     step ? step : one);
}

// Shapes

// `copy` is negative where either a view or a copy will do.
static inline lw_array *reshape(lw_array *x, const integer_list *shape, int32_t copy) {
    if (copy < 0) return lw_reshape(x, shape->count, shape->items);
    if (!copy) return lw_reshape_view(x, shape->count, shape->items);

    LW_AUTO(lw_array) *copied = lw_copy(x);
    return lw_reshape(copied, shape->count, shape->items);
}

static inline lw_array *moveaxis(lw_array *x, const axis_list *from, const axis_list *to) {
    if (from->count != to->count || from->count == LW_ALL_AXES)
        return refuse(LW_ERROR_ARGUMENT, "source and destination must name equally many axes");
    return lw_moveaxis(x, from->count, from->items, to->items);
}

// One shift serves all the axes, and one axis all the shifts.
static inline lw_array *roll(lw_array *x, axis_list *axes, integer_list *shifts) {
    if (shifts->count == 1)
        while (shifts->count < axes->count) shifts->items[shifts->count++] = shifts->items[0];
    if (axes->count == 1)
        while (axes->count < shifts->count) axes->items[axes->count++] = axes->items[0];

    if (shifts->count != 1 && shifts->count != axes->count)
        return refuse(LW_ERROR_ARGUMENT, "give one shift, or one for each axis");
    return lw_roll(x, axes->count, axes->items, shifts->items);
}

// Broadcasts `common` with one more shape.
static inline lw_status broadcast_with(integer_list *common, const integer_list *shape) {
    integer_list before = *common;
    int32_t counts[] = {before.count, shape->count};
    const int64_t *shapes[] = {before.items, shape->items};
    return lw_broadcast_shapes(2, counts, shapes, &common->count, common->items);
}

// Fourier transforms

// `given` is NULL for the default.
static inline lw_status choose_norm(const char *given, lw_fft_norm *out) {
    static const char *const names[] = {"backward", "ortho", "forward"}; // As LW_FFT_* count.
    for (*out = LW_FFT_BACKWARD; *out <= LW_FFT_FORWARD; ++*out)
        if (!given || strcmp(given, names[*out]) == 0) return LW_OK;

    char message[128];
    snprintf(message, sizeof message, "'%.32s' must be 'backward', 'ortho' or 'forward'", given);
    return lw_error_set(LW_ERROR_ARGUMENT, message);
}

// Lengths without axes are those of the last axes.
static inline lw_array *transform_axes(__typeof__(lw_fftn) *transform, lw_array *x,
                                       const integer_list *lengths, axis_list *axes,
                                       lw_fft_norm norm) {
    if (lengths->count == LW_ALL_AXES) return transform(x, axes->count, axes->items, NULL, norm);

    if (axes->count == LW_ALL_AXES)
        for (axes->count = 0; axes->count < lengths->count; axes->count++)
            axes->items[axes->count] = axes->count - lengths->count;
    if (axes->count != lengths->count)
        return refuse(LW_ERROR_ARGUMENT, "s must have one length for each of the axes");
    return transform(x, axes->count, axes->items, lengths->items, norm);
}

// Options

#define FLAG_IF(condition, flag) ((condition) ? (flag) : 0)

#define SCAN_OPTIONS(type, exclusive, reverse, include_initial, initial, heads, keys, offsets)     \
    LW_OPTIONS(lw_scan_options, .dtype = (type), .carry = (initial),                               \
               .segments = (heads) ? (heads) : ((keys) ? (keys) : (offsets)),                      \
               .flags = FLAG_IF(exclusive, LW_SCAN_EXCLUSIVE) |                                    \
                        FLAG_IF(reverse, LW_SCAN_REVERSE) |                                        \
                        FLAG_IF(include_initial, LW_SCAN_INCLUDE_INITIAL) |                        \
                        FLAG_IF(initial, LW_SCAN_CARRY) | FLAG_IF(heads, LW_SCAN_BY_FLAGS) |       \
                        FLAG_IF(keys, LW_SCAN_BY_KEYS) | FLAG_IF(offsets, LW_SCAN_BY_OFFSETS))

#define SCATTER_OPTIONS(combine, chosen, unordered)                                                \
    LW_OPTIONS(lw_scatter_options, .op = (combine), .mask = (chosen),                              \
               .flags = FLAG_IF(combine, LW_SCATTER_COMBINE) | FLAG_IF(chosen, LW_SCATTER_MASK) |  \
                        FLAG_IF(unordered, LW_SCATTER_UNORDERED))

// A number of bits that is too large stays so.
static inline int32_t as_bits(int64_t count) {
    return count < INT16_MAX ? (int32_t)count : INT16_MAX;
}

#define SORT_OPTIONS(descends, first, count)                                                       \
    LW_OPTIONS(lw_sort_options, .descending = (descends), .first_bit = as_bits(first),             \
               .bit_count = as_bits(count))

// Norms

static inline lw_array *matrix_norm(lw_array *x, const norm_order *order, int32_t keepdims) {
    int32_t is_nuclear = 0;
    static const char *const words[] = {"fro", "nuc", NULL};
    if (order->word && choose(order->word, words, &is_nuclear) != LW_OK) return NULL;
    if (!order->is_number)
        return lw_matrix_norm(x, is_nuclear ? LW_NORM_NUCLEAR : LW_NORM_FROBENIUS, keepdims);

    double size = fabs(order->number);
    if (size != 1 && size != 2 && size != INFINITY)
        return refuse(
            LW_ERROR_ARGUMENT,
            "the order of a matrix's norm is 'fro', 'nuc', 1, 2, inf or a negative of those");

    lw_norm_order which = size == 1 ? LW_NORM_1 : size == 2 ? LW_NORM_2 : LW_NORM_INFINITY;
    return lw_matrix_norm(x, order->number < 0 ? -which : which, keepdims);
}

// NumPy's norm is that of matrices if it is given an order and has two axes to reduce.
static inline lw_array *norm(lw_array *x, const norm_order *order, const axis_list *axes,
                             int32_t keepdims) {
    int32_t count = axes->count == LW_ALL_AXES ? lw_array_ndim(x) : axes->count;
    if (!order->word && (!order->is_number || count == 1))
        return lw_vector_norm(x, axes->count, axes->items, order->is_number ? order->number : 2,
                              LW_OPTIONS(lw_reduce_options, .keepdims = keepdims));
    if (count != 2)
        return refuse(LW_ERROR_ARGUMENT, "this order needs the two axes of a matrix, or a number "
                                         "and one axis. vector_norm takes any axes");
    if (axes->count == LW_ALL_AXES) return matrix_norm(x, order, keepdims);

    const int32_t last_two[] = {-2, -1};
    LW_AUTO(lw_array) *matrices = lw_moveaxis(x, 2, axes->items, last_two);
    LW_AUTO(lw_array) *norms = matrix_norm(matrices, order, 0);
    return keepdims ? lw_expand_dims(norms, 2, axes->items) : lw_array_retain(norms);
}

// Sets and histograms

// The values, and after them those of the other results that are wanted.
static inline lw_status unique_in_a_row(lw_array *x, bool indices, bool inverse, bool counts,
                                        lw_array **out) {
    return lw_unique(x, LW_FIT, out, indices ? out + 1 : NULL, inverse ? out + 1 + indices : NULL,
                     counts ? out + 1 + indices + inverse : NULL, NULL);
}

static inline lw_array *distinct_values(lw_array *x) {
    lw_array *values = NULL;
    lw_unique(x, LW_FIT, &values, NULL, NULL, NULL, NULL);
    return values;
}

static inline lw_status check_sample(const lw_array *points) {
    int32_t ndim = lw_array_ndim(points);
    if (ndim == 1 || (ndim == 2 && lw_array_shape(points)[1] <= LW_MAX_DIMS)) return LW_OK;

    char message[128];
    snprintf(message, sizeof message, "a sample has a row of at most %d coordinates for each point",
             LW_MAX_DIMS);
    return lw_error_set(LW_ERROR_ARGUMENT, message);
}

// Replaces `*counts` by the share of their total that falls on each unit of a bin's size.
static inline lw_status to_density(lw_array **counts, int32_t ndim, lw_array *const *edges) {
    LW_AUTO(lw_array) *plain = *counts;
    LW_AUTO(lw_array) *total = lw_sum(plain, LW_ALL_AXES, NULL, NULL);
    *counts = lw_divide(plain, total);

    for (int32_t axis = 0; axis < ndim; axis++) {
        int64_t shape[LW_MAX_DIMS];
        for (int32_t i = 0; i < ndim; i++) shape[i] = i == axis ? -1 : 1;

        LW_AUTO(lw_array) *widths = lw_diff(edges[axis], 0, 1, NULL);
        LW_AUTO(lw_array) *along = lw_reshape(widths, ndim, shape);
        LW_AUTO(lw_array) *so_far = *counts;
        *counts = lw_divide(so_far, along);
    }
    return *counts ? LW_OK : lw_error_status();
}

static inline lw_array *bin_edges(lw_array *x, const lw_axis_bins *bins) {
    if (bins->edges && lw_array_ndim(bins->edges) != 1)
        return refuse(LW_ERROR_ARGUMENT, "the edges must be 1-d");

    lw_array *edges = lw_array_retain(bins->edges);
    lw_array *range[] = {bins->low, bins->high};
    if (!edges) lw_histogram_with_edges(x, bins->count, *range ? range : NULL, NULL, NULL, &edges);
    return edges;
}

static inline lw_status histogram(lw_array *x, const lw_axis_bins *bins, lw_array *weights,
                                  lw_dtype dtype, bool density, lw_array **counts,
                                  lw_array **edges) {
    lw_histogram_options options =
        *LW_OPTIONS(lw_histogram_options, .weights = weights, .dtype = dtype);
    lw_array *range[] = {bins->low, bins->high};
    if (bins->edges) {
        *counts = lw_histogram_by_edges(x, bins->edges, &options);
        *edges = *counts ? lw_array_retain(bins->edges) : NULL;
    } else {
        lw_histogram_with_edges(x, bins->count, *range ? range : NULL, &options, counts, edges);
    }

    if (!*counts) return lw_error_status();
    return density ? to_density(counts, 1, edges) : LW_OK;
}

// `results` receives the counts, and then the edges of each axis.
static inline lw_status histogramdd(int32_t ndim, lw_array *const *coordinates,
                                    const lw_axis_bins *bins, lw_array *weights, lw_dtype dtype,
                                    bool density, lw_array **results) {
    lw_histogram_options options =
        *LW_OPTIONS(lw_histogram_options, .weights = weights, .dtype = dtype);
    lw_status status =
        lw_histogramdd_with_edges(ndim, coordinates, bins, &options, results, results + 1);
    return status == LW_OK && density ? to_density(results, ndim, results + 1) : status;
}

#endif
