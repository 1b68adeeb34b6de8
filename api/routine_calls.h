// The part of calls.h for the routines whose arguments NumPy takes in several forms.
#ifndef LANEWISE_API_ROUTINE_CALLS_H
#define LANEWISE_API_ROUTINE_CALLS_H

#include "api/arguments.h"

#include <stddef.h>

// Closeness

typedef lw_array *closeness(lw_array *, lw_array *, lw_array *, lw_array *, int32_t);

// A tolerance is NULL for its default.
static inline lw_array *compare_closely(closeness *test, lw_array *a, lw_array *b, lw_array *rtol,
                                        lw_array *atol, int32_t equal_nan) {
    LW_AUTO(lw_array) *relative = rtol ? lw_array_retain(rtol) : lw_float(1e-5);
    LW_AUTO(lw_array) *absolute = atol ? lw_array_retain(atol) : lw_float(1e-8);
    return test(a, b, relative, absolute, equal_nan);
}

// Gradients and windows

static inline int32_t count_of_axes(const lw_array *x, const axis_list *axes) {
    return axes->count == LW_ALL_AXES ? lw_array_ndim(x) : axes->count;
}

static inline bool names_an_axis_twice(const lw_array *x, const axis_list *axes) {
    int32_t from_first[LW_MAX_DIMS];
    for (int32_t i = 0; i < axes->count; i++) {
        from_first[i] = axes->items[i] + (axes->items[i] < 0 ? lw_array_ndim(x) : 0);
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (from_first[earlier] == from_first[i]) return true;
    }
    return false;
}

// `results` receives one for each axis.
static inline lw_status gradients(lw_array *x, int32_t spacing_count, lw_array *const *spacings,
                                  const axis_list *axes, int64_t edge_order, lw_array **results) {
    int32_t count = count_of_axes(x, axes);
    bool is_shared = spacing_count == 1 && lw_array_ndim(*spacings) == 0;
    if (spacing_count > 0 && spacing_count != count && !is_shared)
        return lw_error_set(LW_ERROR_ARGUMENT, "give one distance, or a spacing for each axis");
    if (edge_order != 1 && edge_order != 2)
        return lw_error_set(LW_ERROR_ARGUMENT, "edge_order must be 1 or 2");
    if (names_an_axis_twice(x, axes))
        return lw_error_set(LW_ERROR_ARGUMENT, "an axis is named twice");

    for (int32_t i = 0; i < count; i++) {
        lw_gradient_options options = *LW_OPTIONS(lw_gradient_options, .edge_order = edge_order);
        if (spacing_count > 0) options.spacing = spacings[is_shared ? 0 : i];

        results[i] = lw_gradient(x, axes->count == LW_ALL_AXES ? i : axes->items[i], &options);
        if (!results[i]) return lw_error_status();
    }
    return LW_OK;
}

static inline lw_array *sliding_windows(lw_array *x, const integer_list *window,
                                        const axis_list *axes) {
    if (window->count == count_of_axes(x, axes))
        return lw_sliding_window_view(x, axes->count, axes->items, window->items);

    lw_error_set(LW_ERROR_ARGUMENT,
                 "the window needs one length for each axis that it slides along");
    return NULL;
}

// Padding

// One number stands for both of a pair.
static inline lw_status add_pair(pair_list *pairs, const integer_list *numbers) {
    if (pairs->count == LW_MAX_DIMS || numbers->count < 1 || numbers->count > 2)
        return lw_error_set(LW_ERROR_ARGUMENT,
                            "give a number, (before, after), or one such pair for each axis");

    pairs->items[2 * pairs->count] = numbers->items[0];
    pairs->items[2 * pairs->count++ + 1] = numbers->items[numbers->count - 1];
    return LW_OK;
}

// One pair serves all the axes.
static inline lw_status spread_pairs(pair_list *pairs, int32_t ndim) {
    if (pairs->count != 1 && pairs->count != ndim)
        return lw_error_set(LW_ERROR_ARGUMENT, "give one pair, or one for each axis");

    for (int32_t i = 2 * pairs->count; i < 2 * ndim; i++) pairs->items[i] = pairs->items[i % 2];
    return LW_OK;
}

// `mode` is one of LW_PAD_* or, beyond them, NumPy's 'empty', for which any elements will do.
static inline lw_array *pad(lw_array *x, pair_list *widths, int32_t mode, lw_array *constants,
                            lw_array *ends, pair_list *lengths, int32_t is_odd) {
    lw_pad_options options =
        *LW_OPTIONS(lw_pad_options, .mode = mode > LW_PAD_MEDIAN ? LW_PAD_CONSTANT : mode,
                    .values = constants ? constants : ends, .is_odd = is_odd,
                    .stat_lengths = lengths->count ? lengths->items : NULL);
    if ((constants && mode != LW_PAD_CONSTANT) || (ends && mode != LW_PAD_LINEAR_RAMP)) {
        lw_error_set(LW_ERROR_ARGUMENT, "constant_values are for the mode 'constant', and "
                                        "end_values for 'linear_ramp'");
        return NULL;
    }

    if (spread_pairs(widths, lw_array_ndim(x)) != LW_OK) return NULL;
    if (lengths->count && spread_pairs(lengths, lw_array_ndim(x)) != LW_OK) return NULL;
    return lw_pad(x, widths->items, &options);
}

// Random choices, from the slices of an array along an axis or, for an integer, from its range

static inline lw_status count_population(lw_array *x, int32_t axis, int64_t *count) {
    if (lw_array_ndim(x) > 0) {
        const int32_t first = 0;
        LW_AUTO(lw_array) *slices = lw_moveaxis(x, 1, &axis, &first);
        if (slices) *count = lw_array_shape(slices)[0];
        return slices ? LW_OK : lw_error_status();
    }

    lw_dtype dtype = lw_array_dtype(x);
    lw_kind kind = lw_dtype_kind(dtype);
    if (kind != LW_KIND_SIGNED && kind != LW_KIND_UNSIGNED)
        return lw_error_set(LW_ERROR_DTYPE, "it chooses from an array, or from below an integer");

    // Hosts are little-endian, so only the sign of a narrower integer is left to extend.
    uint64_t bits = 0, size = (uint64_t)lw_dtype_size(dtype);
    lw_status status = lw_array_read(x, &bits, size);
    uint64_t sign = kind == LW_KIND_SIGNED ? (uint64_t)1 << (8 * size - 1) : 0;
    *count = (int64_t)((bits ^ sign) - sign);
    return status;
}

// That of the population or of the weights, which may be NULL, if either is an array with axes.
static inline lw_device *device_for_choice(lw_device *usual, lw_array *x, lw_array *weights) {
    lw_array *placed = lw_array_ndim(x) > 0 ? x : weights;
    return placed && lw_array_ndim(placed) > 0 ? lw_array_device(placed) : lw_device_retain(usual);
}

static inline lw_array *chosen_from(lw_array *x, int32_t axis, lw_array *indices) {
    return lw_array_ndim(x) > 0 ? lw_take(x, axis, indices) : lw_array_retain(indices);
}

static inline lw_array *random_permutation(lw_device *usual, lw_array *x, int32_t axis,
                                           uint64_t seed, const lw_random_options *options) {
    int64_t count = 0;
    if (count_population(x, axis, &count) != LW_OK) return NULL;

    LW_AUTO(lw_device) *device = device_for_choice(usual, x, NULL);
    LW_AUTO(lw_array) *indices = lw_random_permutation(device, count, seed, options);
    return chosen_from(x, axis, indices);
}

static inline lw_array *random_choice(lw_device *usual, lw_array *x, int32_t axis,
                                      const integer_list *shape, uint64_t seed,
                                      const lw_choice_options *options) {
    int64_t count = 0;
    if (count_population(x, axis, &count) != LW_OK) return NULL;

    LW_AUTO(lw_device) *device = device_for_choice(usual, x, options->weights);
    LW_AUTO(lw_array) *indices =
        lw_random_choice(device, count, shape->count, shape->items, seed, options);
    return chosen_from(x, axis, indices);
}

#endif
