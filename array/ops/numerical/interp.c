// Linear interpolation: a binary search for each x, and gathers of the points on either side.
#include "array/host_number.h"
#include "array/ops/operands.h"
#include "array/ops/sets/lookup.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "interp.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/numerical.h>
#include <lanewise/shape.h>
#include <lanewise/sort.h>

#include <math.h>

// All have one float type.
typedef struct curve {
    lw_array *xp, *fp, *left, *right;
} curve;

static lw_array *interpolate_reals(lw_array *x, lw_array *following, const curve *along) {
    if (!along->fp) return NULL;

    LW_AUTO(lw_array) *preceding = with_integer(lw_subtract, following, 1);
    LW_AUTO(lw_array) *low = with_integer(lw_maximum, preceding, 0);
    LW_AUTO(lw_array) *high = with_integer(lw_minimum, following, along->xp->layout.shape[0] - 1);

    LW_AUTO(lw_array) *x0 = take_places(along->xp, low);
    LW_AUTO(lw_array) *y0 = take_places(along->fp, low);
    LW_AUTO(lw_array) *x1 = take_places(along->xp, high);
    LW_AUTO(lw_array) *y1 = take_places(along->fp, high);
    return lw_map(RECIPE(interp_text, "interpolated", {"T", x->dtype}),
                  LW_ARRAYS(x, x0, y0, x1, y1, along->left, along->right));
}

static lw_array *interpolate_part(lw_array *x, lw_array *following, const curve *along,
                                  lw_array *(*part_of)(lw_array *)) {
    LW_AUTO(lw_array) *fp = part_of(along->fp);
    LW_AUTO(lw_array) *left = part_of(along->left);
    LW_AUTO(lw_array) *right = part_of(along->right);
    return interpolate_reals(x, following, &(curve){along->xp, fp, left, right});
}

// `given` may be NULL, for the value of the point at `index`.
static lw_array *value_beyond(lw_array *fp, lw_array *given, int64_t index) {
    if (given && given->layout.ndim > 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "left and right are single numbers, not of shape %s",
                         SHAPE_TEXT(&given->layout));

    return given ? on_device_as(fp->device, given, fp->dtype) : lw_index(fp, 0, index);
}

static lw_array *interpolate(lw_array *x, lw_array *xp, lw_array *fp,
                             const lw_interp_options *options) {
    if (!x || !xp || !fp) return NULL;

    LW_AUTO(lw_array) *left = value_beyond(fp, options->left, 0);
    LW_AUTO(lw_array) *right = value_beyond(fp, options->right, -1);
    LW_AUTO(lw_array) *following = find_places(xp, xp->layout.shape[0], x, true);
    curve along = {xp, fp, left, right};
    if (!is_complex(fp->dtype)) return interpolate_reals(x, following, &along);

    LW_AUTO(lw_array) *real = interpolate_part(x, following, &along, lw_real);
    LW_AUTO(lw_array) *imag = interpolate_part(x, following, &along, lw_imag);
    return lw_make_complex(real, imag);
}

// Periods

static lw_status read_period(lw_array *given, double *out) {
    host_number number;
    TRY(check_real(given, "periods"));
    TRY(read_number(given, "the period", &number));

    *out = fabs(number.real);
    return *out == 0 ? FAIL(LW_ERROR_ARGUMENT, "the period cannot be 0") : LW_OK;
}

// The elements between the last of the period before and the first of the period after.
static lw_array *with_neighbours(lw_array *elements, double shift) {
    LW_AUTO(lw_array) *last = lw_slice(elements, 0, -1, INT64_MAX, 1);
    LW_AUTO(lw_array) *first = lw_slice(elements, 0, 0, 1, 1);
    LW_AUTO(lw_array) *before = with_float(lw_subtract, last, shift);
    LW_AUTO(lw_array) *after = with_float(lw_add, first, shift);
    return lw_concat(LW_ARRAYS(before, elements, after), 0);
}

static lw_array *interpolate_periodic(lw_array *x, lw_array *xp, lw_array *fp, lw_array *given) {
    double period;
    TRY_NULL(read_period(given, &period));

    LW_AUTO(lw_array) *phases = with_float(lw_remainder, xp, period);
    LW_AUTO(lw_array) *sorted_xp = NULL;
    LW_AUTO(lw_array) *sorted_fp = NULL;
    TRY_NULL(lw_sort_by_key(phases, 0, fp, NULL, &sorted_xp, &sorted_fp));

    LW_AUTO(lw_array) *sought = with_float(lw_remainder, x, period);
    LW_AUTO(lw_array) *all_xp = with_neighbours(sorted_xp, period);
    LW_AUTO(lw_array) *all_fp = with_neighbours(sorted_fp, 0);
    return interpolate(sought, all_xp, all_fp, &(lw_interp_options){0});
}

static lw_array *interp(lw_array *x, lw_array *xp, lw_array *fp, const lw_interp_options *options) {
    lw_device *device;
    lw_dtype common;
    TRY_NULL(check_numbers(LW_ARRAYS(x, xp, fp), &device, &common));
    TRY_NULL(check_real(x, "x"));
    TRY_NULL(check_real(xp, "xp"));
    if (xp->layout.ndim != 1 || xp->layout.shape[0] == 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "xp has shape %s, but must be 1-d and not empty",
                         SHAPE_TEXT(&xp->layout));
    TRY_NULL(check_vector(fp, "fp", xp->layout.shape[0]));

    lw_dtype real = widest_float(device);
    LW_AUTO(lw_array) *sought = on_device_as(device, x, real);
    LW_AUTO(lw_array) *known = on_device_as(device, xp, real);
    LW_AUTO(lw_array) *values =
        on_device_as(device, fp, is_complex(common) ? complex_for(real) : real);
    return options->period ? interpolate_periodic(sought, known, values, options->period)
                           : interpolate(sought, known, values, options);
}

lw_array *lw_interp(lw_array *x, lw_array *xp, lw_array *fp, const lw_interp_options *options) {
    ENTER();
    lw_interp_options own;
    TRY_NULL(check_list(LW_ARRAYS(x, xp, fp)));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_flagged_arrays(own.flags, LW_ARRAYS(own.left, own.right, own.period)));

    return AS_ONE_CALL(interp(x, xp, fp, &own));
}
