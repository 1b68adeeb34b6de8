// Padding. One axis after the other is joined with a border at each end, so the corners are made of
// the earlier axes' borders.
#include "array/ops/operands.h"
#include "array/primitives/cast.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/statistics.h>

#include <inttypes.h>

typedef enum side { BEFORE, AFTER } side;

// The padding of one axis.
typedef struct padding {
    const lw_pad_options *options;
    lw_array *values; // One for each side of each axis.
    int32_t axis;
    int64_t extent; // Without any borders.
} padding;

// `count` elements at one end of the axis, after the `skipped` outermost ones.
static lw_array *near_end(const padding *p, lw_array *x, side at, int64_t skipped, int64_t count) {
    int64_t first = at == BEFORE ? skipped : x->layout.shape[p->axis] - skipped - count;
    return lw_slice(x, p->axis, first, first + count, 1);
}

static lw_array *value_at(const padding *p, side at) {
    LW_AUTO(lw_array) *pair = lw_index(p->values, 0, p->axis);
    return lw_index(pair, 0, at);
}

// Borders that are computed from the ends of x

static lw_array *middle_of(const padding *p, lw_array *elements) {
    bool is_whole = keeps_kind(elements->dtype, LW_INT64);
    lw_reduce_options options = {sizeof options, .keepdims = 1,
                                 .dtype = is_whole ? widest_float(elements->device) : LW_INFER};
    LW_AUTO(lw_array) *middle =
        (p->options->mode == LW_PAD_MEAN ? lw_mean : lw_median)(elements, 1, &p->axis, &options);
    return is_integer(elements->dtype) ? lw_round(middle) : lw_array_retain(middle);
}

static lw_array *statistic(const padding *p, lw_array *x, side at) {
    const int64_t *lengths = p->options->stat_lengths;
    int64_t length = lengths ? lengths[2 * p->axis + at] : p->extent;
    if (length < 1)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "a statistic needs 1 element or more, not %" PRId64,
                         length);

    LW_AUTO(lw_array) *elements = near_end(p, x, at, 0, length < p->extent ? length : p->extent);
    if (!elements) return NULL;
    if (p->options->mode >= LW_PAD_MEAN) return middle_of(p, elements);

    return (p->options->mode == LW_PAD_MAXIMUM ? lw_max : lw_min)(
        elements, 1, &p->axis, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
}

static lw_dtype ramp_dtype(const lw_array *x) {
    return keeps_kind(x->dtype, LW_INT64) ? widest_float(x->device) : computed_dtype(x->dtype);
}

static lw_array *ramp(const padding *p, lw_array *x, side at, const layout *border) {
    lw_dtype wide = ramp_dtype(x);
    LW_AUTO(lw_array) *edge = near_end(p, x, at, 0, 1);
    LW_AUTO(lw_array) *inner = on_device_as(x->device, edge, wide);
    LW_AUTO(lw_array) *outer = value_at(p, at);
    LW_AUTO(lw_array) *rise = lw_subtract(inner, outer);
    LW_AUTO(lw_array) *step = with_integer(lw_divide, rise, border->shape[p->axis]);

    LW_AUTO(lw_array) *places = places_along(x->device, border, p->axis);
    LW_AUTO(lw_array) *inwards = lw_flip(places, at == AFTER, &p->axis);
    LW_AUTO(lw_array) *steps = on_device_as(x->device, inwards, part_dtype(wide));
    LW_AUTO(lw_array) *risen = lw_multiply(steps, step);
    LW_AUTO(lw_array) *line = lw_add(risen, outer);
    return is_integer(x->dtype) ? lw_floor(line) : lw_array_retain(line);
}

// What broadcasts to the border.
static lw_array *filling(const padding *p, lw_array *x, side at, const layout *border) {
    switch (p->options->mode) {
    case LW_PAD_CONSTANT: return value_at(p, at);
    case LW_PAD_LINEAR_RAMP: return ramp(p, x, at, border);
    case LW_PAD_MAXIMUM:
    case LW_PAD_MINIMUM:
    case LW_PAD_MEAN:
    case LW_PAD_MEDIAN: return statistic(p, x, at);
    default: return near_end(p, x, at, 0, 1);
    }
}

static lw_array *computed_border(const padding *p, lw_array *x, side at, int64_t width) {
    layout border = x->layout;
    border.shape[p->axis] = width;

    LW_AUTO(lw_array) *elements = filling(p, x, at, &border);
    return elements ? cast_like(x->device, elements, x->dtype, &border) : NULL;
}

// Borders that repeat x

// The elements after which the pattern repeats or turns, or 0 if the border is computed.
static int64_t period_of(const padding *p) {
    lw_pad_mode mode = p->options->mode;
    if (p->extent == 1) return 0;
    if (mode == LW_PAD_REFLECT) return p->extent - 1;
    return mode == LW_PAD_SYMMETRIC || mode == LW_PAD_WRAP ? p->extent : 0;
}

static lw_array *mirrored(const padding *p, lw_array *x, side at, int64_t width) {
    LW_AUTO(lw_array) *near = near_end(p, x, at, p->options->mode == LW_PAD_REFLECT, width);
    LW_AUTO(lw_array) *image = lw_flip(near, 1, &p->axis);
    if (!p->options->is_odd) return lw_array_retain(image);

    LW_AUTO(lw_array) *edge = near_end(p, x, at, 0, 1);
    LW_AUTO(lw_array) *doubled = with_integer(lw_multiply, edge, 2);
    LW_AUTO(lw_array) *difference = lw_subtract(doubled, image);
    return on_device_as(x->device, difference, x->dtype);
}

// As much of the border as the whole periods that x has so far can give.
static lw_array *repeated_border(const padding *p, lw_array *x, side at, int64_t width) {
    int64_t usable = x->layout.shape[p->axis] - (p->options->mode == LW_PAD_REFLECT);
    usable -= usable % period_of(p);
    if (width > usable) width = usable;

    return p->options->mode == LW_PAD_WRAP ? near_end(p, x, at, usable - width, width)
                                           : mirrored(p, x, at, width);
}

// The axes

static lw_array *border_of(const padding *p, lw_array *x, side at, int64_t width) {
    if (width == 0) return near_end(p, x, at, 0, 0);

    return (period_of(p) ? repeated_border : computed_border)(p, x, at, width);
}

static lw_array *pad_axis(const padding *p, lw_array *x, int64_t before, int64_t after) {
    if (before == 0 && after == 0) return lw_array_retain(x);
    if (p->extent == 0 && p->options->mode != LW_PAD_CONSTANT)
        return FAIL_NULL(LW_ERROR_SHAPE, "axis %d is empty, so only a constant can pad it",
                         p->axis);

    LW_AUTO(lw_array) *first = border_of(p, x, BEFORE, before);
    LW_AUTO(lw_array) *last = border_of(p, x, AFTER, after);
    LW_AUTO(lw_array) *longer = lw_concat(LW_ARRAYS(first, x, last), p->axis);
    if (!first || !last || !longer) return NULL;

    return pad_axis(p, longer, before - first->layout.shape[p->axis],
                    after - last->layout.shape[p->axis]);
}

// Zeros, unless the options have others. A ramp between integers may end at a fraction.
static lw_array *values_for(lw_array *x, const lw_pad_options *options) {
    lw_dtype dtype = options->mode == LW_PAD_LINEAR_RAMP ? ramp_dtype(x) : x->dtype;
    LW_AUTO(lw_array) *values = options->values ? on_device_as(x->device, options->values, dtype)
                                                : lw_zeros(x->device, dtype, 0, NULL);
    return lw_broadcast_to(values, 2, (int64_t[]){x->layout.ndim, 2});
}

static lw_array *pad(lw_array *x, const int64_t *widths, const lw_pad_options *options) {
    LW_AUTO(lw_array) *values = values_for(x, options);
    LW_AUTO(lw_array) *padded = values ? lw_array_retain(x) : NULL;

    for (int32_t axis = 0; padded && axis < x->layout.ndim; axis++) {
        padding p = {options, values, axis, x->layout.shape[axis]};
        LW_AUTO(lw_array) *narrower = padded;
        padded = pad_axis(&p, narrower, widths[2 * axis + BEFORE], widths[2 * axis + AFTER]);
    }
    return padded == x ? lw_copy(x) : lw_array_retain(padded);
}

static lw_status check_widths(const lw_array *x, const int64_t *widths) {
    if (!widths && x->layout.ndim > 0) return FAIL(LW_ERROR_ARGUMENT, "the list of widths is NULL");

    int64_t shape[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        int64_t before = widths[2 * axis + BEFORE], after = widths[2 * axis + AFTER];
        if (before < 0 || after < 0)
            return FAIL(LW_ERROR_ARGUMENT,
                        "the widths of axis %d are %" PRId64 " and %" PRId64
                        ", but must be 0 or more",
                        axis, before, after);
        if (__builtin_add_overflow(x->layout.shape[axis], before, &shape[axis]) ||
            __builtin_add_overflow(shape[axis], after, &shape[axis]))
            return FAIL(LW_ERROR_OVERFLOW, "axis %d would have 2^63 elements or more", axis);
    }
    return check_new_array(x->device, x->dtype, x->layout.ndim, shape, &(layout){0});
}

static lw_status check_mode(const lw_pad_options *options) {
    lw_pad_mode mode = options->mode;
    if (mode < LW_PAD_CONSTANT || mode > LW_PAD_MEDIAN)
        return FAIL(LW_ERROR_ARGUMENT, "the mode %d is none of LW_PAD_*", mode);
    if (options->values && mode != LW_PAD_CONSTANT && mode != LW_PAD_LINEAR_RAMP)
        return FAIL(LW_ERROR_ARGUMENT, "only a constant and a linear ramp take values");
    if (options->is_odd && mode != LW_PAD_REFLECT && mode != LW_PAD_SYMMETRIC)
        return FAIL(LW_ERROR_ARGUMENT, "only the modes reflect and symmetric can be odd");
    if (options->stat_lengths && mode < LW_PAD_MAXIMUM)
        return FAIL(LW_ERROR_ARGUMENT, "only the modes that take a statistic have its length");
    return LW_OK;
}

lw_array *lw_pad(lw_array *x, const int64_t *widths, const lw_pad_options *options) {
    ENTER();
    lw_pad_options own;
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_flagged_arrays(own.flags, LW_ARRAYS(own.values)));
    TRY_NULL(check_mode(&own));
    TRY_NULL(check_widths(x, widths));

    return AS_ONE_CALL(pad(x, widths, &own));
}
