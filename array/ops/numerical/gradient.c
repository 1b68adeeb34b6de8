// Derivatives by finite differences.
//
// The parabola through three neighbours has a derivative that is linear, and that equals the slope
// of each of the two chords at that chord's middle. So every difference of second order is a
// weighted mean of two slopes, whose weights lie beyond 0 and 1 at the ends of the axis.
#include "array/axes.h"
#include "array/ops/operands.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include <lanewise/elementwise.h>
#include <lanewise/numerical.h>
#include <lanewise/shape.h>
#include <lanewise/statistics.h>

#include <inttypes.h>

typedef struct samples {
    lw_array *values;
    int32_t axis;
    int64_t count;
    lw_array *steps; // From each to the next, along the axis. It broadcasts to their differences.
    bool has_coordinates;
} samples;

static lw_array *stretch_of(const samples *s, lw_array *x, int64_t first, int64_t count) {
    return lw_slice(x, s->axis, first, first + count, 1);
}

// The slopes of `count` chords from element `first` on, each across `span` steps of one size.
static lw_array *slopes(const samples *s, int64_t first, int64_t count, int64_t span) {
    LW_AUTO(lw_array) *earlier = stretch_of(s, s->values, first, count);
    LW_AUTO(lw_array) *later = stretch_of(s, s->values, first + span, count);
    LW_AUTO(lw_array) *rise = lw_subtract(later, earlier);
    LW_AUTO(lw_array) *steps = stretch_of(s, s->steps, first, count);
    LW_AUTO(lw_array) *run = with_integer(lw_multiply, steps, span);
    return lw_divide(rise, run);
}

typedef enum point { FIRST, MIDDLE, LAST } point;

// The weight of the second slope of `count` parabolas, at one of their three points.
static lw_array *second_weights(const samples *s, int64_t first, int64_t count, point at) {
    LW_AUTO(lw_array) *earlier = stretch_of(s, s->steps, first, count);
    LW_AUTO(lw_array) *later = stretch_of(s, s->steps, first + 1, count);
    LW_AUTO(lw_array) *both = lw_add(earlier, later);
    LW_AUTO(lw_array) *share = lw_divide(at == LAST ? later : earlier, both);
    if (at == MIDDLE) return lw_array_retain(share);

    return at == FIRST ? lw_negative(share) : with_integer(lw_add, share, 1);
}

static lw_array *by_parabolas(const samples *s, int64_t first, int64_t count, point at) {
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *later_weight = second_weights(s, first, count, at);
    LW_AUTO(lw_array) *earlier_weight = lw_subtract(one, later_weight);

    LW_AUTO(lw_array) *earlier = slopes(s, first, count, 1);
    LW_AUTO(lw_array) *later = slopes(s, first + 1, count, 1);
    LW_AUTO(lw_array) *earlier_share = lw_multiply(earlier_weight, earlier);
    LW_AUTO(lw_array) *later_share = lw_multiply(later_weight, later);
    return lw_add(earlier_share, later_share);
}

// With even steps an element has no share in its own derivative, even if it is not finite.
static lw_array *inner_derivatives(const samples *s) {
    LW_AUTO(lw_array) *central = slopes(s, 0, s->count - 2, 2);
    if (!s->has_coordinates) return lw_array_retain(central);

    LW_AUTO(lw_array) *first_step = stretch_of(s, s->steps, 0, 1);
    LW_AUTO(lw_array) *is_like_first = lw_equal(s->steps, first_step);
    LW_AUTO(lw_array) *is_even = lw_all(is_like_first, LW_ALL_AXES, NULL, NULL);
    LW_AUTO(lw_array) *weighted = by_parabolas(s, 0, s->count - 2, MIDDLE);
    return lw_where(is_even, central, weighted);
}

static lw_array *derivatives(const samples *s, bool has_curved_ends) {
    LW_AUTO(lw_array) *first = has_curved_ends ? by_parabolas(s, 0, 1, FIRST) : slopes(s, 0, 1, 1);
    LW_AUTO(lw_array) *inner = inner_derivatives(s);
    LW_AUTO(lw_array) *last =
        has_curved_ends ? by_parabolas(s, s->count - 3, 1, LAST) : slopes(s, s->count - 2, 1, 1);
    return lw_concat(LW_ARRAYS(first, inner, last), s->axis);
}

static lw_dtype as_floating(lw_device *device, lw_dtype dtype) {
    return keeps_kind(dtype, LW_INT64) ? widest_float(device) : dtype;
}

// Coordinates are subtracted before they are rounded to the precision of the values.
static lw_array *distances(lw_device *device, lw_array *spacing, int64_t count) {
    if (!spacing) return lw_int(1);

    TRY_NULL(check_real(spacing, "distances and coordinates"));
    if (spacing->layout.ndim == 0) return lw_array_retain(spacing);

    TRY_NULL(check_vector(spacing, "the coordinates", count));
    LW_AUTO(lw_array) *coordinates =
        on_device_as(device, spacing, computed_dtype(as_floating(device, spacing->dtype)));
    return lw_diff(coordinates, 0, 1, NULL);
}

static lw_array *gradient(lw_array *x, int32_t axis, lw_array *spacing, bool has_curved_ends) {
    lw_device *device = x->device;
    lw_dtype dtype = as_floating(device, x->dtype), wide = computed_dtype(dtype);
    int64_t count = x->layout.shape[axis];

    LW_AUTO(lw_array) *given = distances(device, spacing, count);
    LW_AUTO(lw_array) *typed = on_device_as(device, given, part_dtype(wide));
    LW_AUTO(lw_array) *line = lw_broadcast_to(typed, 1, &(int64_t){count - 1});
    LW_AUTO(lw_array) *steps = laid_along(line, x->layout.ndim, axis);
    LW_AUTO(lw_array) *values = on_device_as(device, x, wide);
    if (!steps || !values) return NULL;

    samples s = {values, axis, count, steps, spacing && spacing->layout.ndim > 0};
    LW_AUTO(lw_array) *found = derivatives(&s, has_curved_ends);
    return on_device_as(device, found, dtype);
}

lw_array *lw_gradient(lw_array *x, int32_t axis, const lw_gradient_options *options) {
    ENTER();
    lw_gradient_options own;
    TRY_NULL(check_numbers(1, &x, &(lw_device *){NULL}, &(lw_dtype){0}));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_flagged_arrays(own.flags, LW_ARRAYS(own.spacing)));
    TRY_NULL(check_axis(&axis, x->layout.ndim));

    int64_t order = own.edge_order ? own.edge_order : 1;
    if (order != 1 && order != 2)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the edge order must be 1 or 2, not %" PRId64, order);
    if (x->layout.shape[axis] <= order)
        return FAIL_NULL(LW_ERROR_SHAPE,
                         "axis %d has %" PRId64 " elements, and edge order %d needs %d or more",
                         axis, x->layout.shape[axis], (int)order, (int)order + 1);

    return AS_ONE_CALL(gradient(x, axis, own.spacing, order == 2));
}
