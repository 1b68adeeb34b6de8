// The frequencies of a transform's terms, and the shifts that put them in rising order.
#include "array/array.h"
#include "array/axes.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/fft.h>
#include <lanewise/shape.h>

#include <inttypes.h>

static lw_status check_samples(lw_device *device, lw_dtype dtype, int64_t n, double spacing) {
    if (!device) return fail_earlier();
    if (n < 1) return FAIL(LW_ERROR_ARGUMENT, "there must be at least 1 sample, not %" PRId64, n);
    if (spacing == 0) return FAIL(LW_ERROR_ARGUMENT, "the spacing of the samples cannot be 0");

    TRY(check_new_array(device, dtype, 1, &n, &(layout){0}));
    if (dtype_of(dtype)->kind != LW_KIND_FLOAT)
        return FAIL(LW_ERROR_DTYPE, "frequencies are real floats, not %s", dtype_of(dtype)->name);
    return LW_OK;
}

// Those of the first `count` terms, which are negative from `first_negative` on.
static lw_array *frequencies(lw_device *device, lw_dtype dtype, int64_t n, double spacing,
                             int64_t count, int64_t first_negative) {
    if (dtype == LW_INFER) dtype = LW_FLOAT64;
    TRY_NULL(check_samples(device, dtype, n, spacing));

    LW_AUTO(lw_array) *indices = lw_iota(device, LW_INT64, count);
    LW_AUTO(lw_array) *period = lw_int(n);
    LW_AUTO(lw_array) *middle = lw_int(first_negative);
    LW_AUTO(lw_array) *wrapped = lw_subtract(indices, period);
    LW_AUTO(lw_array) *is_rising = lw_less(indices, middle);
    LW_AUTO(lw_array) *cycles = lw_where(is_rising, indices, wrapped);

    lw_dtype widest = device_capabilities(device)->float64 ? LW_FLOAT64 : LW_FLOAT32;
    LW_AUTO(lw_array) *wide_cycles = lw_astype(cycles, widest);
    LW_AUTO(lw_array) *lowest = lw_float(1 / ((double)n * spacing));
    LW_AUTO(lw_array) *wide = lw_multiply(wide_cycles, lowest);
    return lw_astype(wide, dtype);
}

lw_array *lw_fftfreq(lw_device *device, lw_dtype dtype, int64_t n, double spacing) {
    ENTER();
    return frequencies(device, dtype, n, spacing, n, n - n / 2);
}

lw_array *lw_rfftfreq(lw_device *device, lw_dtype dtype, int64_t n, double spacing) {
    ENTER();
    return frequencies(device, dtype, n, spacing, n / 2 + 1, n);
}

static lw_array *roll_by_halves(lw_array *x, int32_t axis_count, const int32_t *axes,
                                int64_t direction) {
    axis_set rolled;
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(check_axes(axis_count, axes, x->layout.ndim, &rolled));

    int32_t all_axes[LW_MAX_DIMS];
    int64_t shifts[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        all_axes[axis] = axis;
        shifts[axis] = has_axis(rolled, axis) ? direction * (x->layout.shape[axis] / 2) : 0;
    }
    return lw_roll(x, x->layout.ndim, all_axes, shifts);
}

lw_array *lw_fftshift(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    return roll_by_halves(x, axis_count, axes, 1);
}

lw_array *lw_ifftshift(lw_array *x, int32_t axis_count, const int32_t *axes) {
    ENTER();
    return roll_by_halves(x, axis_count, axes, -1);
}
