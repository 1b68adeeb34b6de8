#include "array/ops/create/ramp.h"

#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "ramp.text.h"

#include <lanewise/elementwise.h>

#include <float.h>
#include <math.h>

// The largest element takes this many bits in fixed point, so that the whole span fits int64.
enum { FIXED_BITS = 61 };

static lw_array *float64_ramp(lw_array *indices, const ramp *line) {
    LW_AUTO(lw_array) *start = lw_float(line->start);
    LW_AUTO(lw_array) *step = lw_float(line->step);
    LW_AUTO(lw_array) *covered = lw_multiply(indices, step);
    return lw_add(covered, start);
}

static lw_array *fixed_point_ramp(lw_array *indices, const ramp *line) {
    double last = line->start + (double)(line->count - 1) * line->step;
    int exponent;
    (void)frexp(fmax(fabs(line->start), fabs(last)), &exponent);

    int half_scale = (int)ceil((exponent - FIXED_BITS) / 2.0);
    int spare_bits = __builtin_clzll((uint64_t)line->count | 1) - 1;
    double steps = ldexp(line->step, -2 * half_scale);

    LW_AUTO(lw_array) *start = lw_int(llround(ldexp(line->start, -2 * half_scale)));
    LW_AUTO(lw_array) *step = lw_int((int64_t)floor(steps));
    LW_AUTO(lw_array) *fine_step = lw_int((int64_t)ldexp(steps - floor(steps), spare_bits));
    LW_AUTO(lw_array) *fine_bits = lw_int(spare_bits);
    LW_AUTO(lw_array) *unit = lw_float(fmin(ldexp(1, half_scale), FLT_MAX));
    LW_AUTO(lw_array) *elements =
        lw_map(RECIPE(ramp_text, "fixed_ramp", {0}), 6,
               (lw_array *[]){indices, start, step, fine_step, fine_bits, unit});

    // The start alone may be far smaller than the unit.
    return with_element(elements, 0, line->start);
}

lw_array *ramp_elements(lw_device *device, const ramp *line) {
    LW_AUTO(lw_array) *indices = lw_iota(device, place_dtype(line->count), line->count);
    ramp used = {line->start, line->count > 1 ? line->step : 0, line->count};

    return device_capabilities(device)->float64 ? float64_ramp(indices, &used)
                                                : fixed_point_ramp(indices, &used);
}

lw_array *with_element(lw_array *elements, int64_t index, double number) {
    if (!elements) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *indices = places_along(elements->device, &elements->layout, 0);
    LW_AUTO(lw_array) *chosen = lw_int(index);
    LW_AUTO(lw_array) *is_chosen = lw_equal(indices, chosen);
    LW_AUTO(lw_array) *element = lw_float(number);
    return lw_where(is_chosen, element, elements);
}
