// Convolutions and correlations: the sums of products of the shorter operand, the kernel, with each
// sliding window of the longer one, the signal.
#include "array/ops/operands.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>
#include <lanewise/numerical.h>
#include <lanewise/shape.h>

// With so many sums it is faster to make them side by side, as the columns of the products.
enum { FEWEST_SIDE_BY_SIDE = 32 };

typedef struct convolution {
    lw_array *signal, *kernel; // Of the dtype that is computed in.
    int64_t length;            // Of the kernel.
} convolution;

// The windows of x, with the elements of each along `axis`.
static lw_array *windows_of(const convolution *c, lw_array *x, int32_t axis) {
    LW_AUTO(lw_array) *in_rows = lw_sliding_window_view(x, LW_ALL_AXES, NULL, &c->length);
    return lw_swapaxes(in_rows, axis, 1);
}

// The products for an element of x count only if `is_counted`, unless that is NULL.
static lw_array *window_sums(const convolution *c, lw_array *x, lw_array *is_counted) {
    int32_t axis = lw_array_size(x) - c->length + 1 < FEWEST_SIDE_BY_SIDE ? 1 : 0;
    LW_AUTO(lw_array) *windows = windows_of(c, x, axis);
    LW_AUTO(lw_array) *factors = laid_along(c->kernel, 2, axis);
    LW_AUTO(lw_array) *products = lw_multiply(windows, factors);

    lw_reduce_options options = {sizeof options, .dtype = c->kernel->dtype};
    if (!is_counted) return lw_sum(products, 1, &axis, &options);

    LW_AUTO(lw_array) *mask = windows_of(c, is_counted, axis);
    LW_AUTO(lw_array) *zero = lw_bool(false);
    LW_AUTO(lw_array) *counted = lw_where(mask, products, zero);
    return lw_sum(counted, 1, &axis, &options);
}

// The sums for the windows that reach beyond one end of the signal, by 1 to `count` elements. The
// products out there are left out, since zero times an infinity in the kernel would be NaN.
static lw_array *partial_sums(const convolution *c, bool is_at_end, int64_t count) {
    if (count == 0) return lw_slice(c->signal, 0, 0, 0, 1);

    int64_t widths[] = {is_at_end ? 0 : count, is_at_end ? count : 0};
    int64_t inside = c->length - 1, first = is_at_end ? c->signal->layout.shape[0] - inside : 0;
    LW_AUTO(lw_array) *end = lw_slice(c->signal, 0, first, first + inside, 1);
    LW_AUTO(lw_array) *padded = lw_pad(end, widths, NULL);

    LW_AUTO(lw_array) *all = lw_ones_like(end, LW_BOOL);
    LW_AUTO(lw_array) *is_within = lw_pad(all, widths, NULL);
    return is_within ? window_sums(c, padded, is_within) : NULL;
}

static lw_array *sums_of(const convolution *c, int64_t before, int64_t after) {
    LW_AUTO(lw_array) *middle = window_sums(c, c->signal, NULL);
    if (before + after == 0) return lw_array_retain(middle);

    LW_AUTO(lw_array) *start = partial_sums(c, false, before);
    LW_AUTO(lw_array) *end = partial_sums(c, true, after);
    return lw_concat(LW_ARRAYS(start, middle, end), 0);
}

static lw_array *as_vector(lw_device *device, lw_array *x, lw_dtype dtype) {
    if (x->layout.ndim > 1 || layout_size(&x->layout) == 0)
        return FAIL_NULL(LW_ERROR_SHAPE, "an operand has shape %s, but must be 1-d and not empty",
                         SHAPE_TEXT(&x->layout));

    LW_AUTO(lw_array) *typed = on_device_as(device, x, computed_dtype(dtype));
    return lw_ravel(typed);
}

// A correlation is the convolution with this.
static lw_array *reversed_conjugate(lw_array *v) {
    LW_AUTO(lw_array) *reversed = lw_flip(v, LW_ALL_AXES, NULL);
    return v && is_complex(v->dtype) ? lw_conj(reversed) : lw_array_retain(reversed);
}

static lw_array *convolve(lw_array *a, lw_array *v, lw_convolve_mode mode, bool correlates) {
    lw_device *device;
    lw_dtype dtype;
    TRY_NULL(check_numbers(LW_ARRAYS(a, v), &device, &dtype));
    if (mode < LW_CONVOLVE_FULL || mode > LW_CONVOLVE_VALID)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the mode %d is none of LW_CONVOLVE_*", mode);

    LW_AUTO(lw_array) *first = as_vector(device, a, dtype);
    LW_AUTO(lw_array) *given = as_vector(device, v, dtype);
    LW_AUTO(lw_array) *second = correlates ? reversed_conjugate(given) : lw_array_retain(given);
    if (!first || !second) return NULL;

    bool swaps = second->layout.shape[0] > first->layout.shape[0];
    LW_AUTO(lw_array) *kernel = lw_flip(swaps ? first : second, LW_ALL_AXES, NULL);
    if (!kernel) return NULL;

    // Where the middle falls between two sums, NumPy rounds a swapped correlation the other way.
    convolution c = {swaps ? second : first, kernel, kernel->layout.shape[0]};
    int64_t before = mode == LW_CONVOLVE_FULL ? c.length - 1 : 0, after = before;
    if (mode == LW_CONVOLVE_SAME) {
        before = (c.length - (swaps && correlates)) / 2;
        after = c.length - 1 - before;
    }

    LW_AUTO(lw_array) *sums = sums_of(&c, before, after);
    return on_device_as(device, sums, dtype);
}

lw_array *lw_convolve(lw_array *a, lw_array *v, lw_convolve_mode mode) {
    ENTER();
    return AS_ONE_CALL(convolve(a, v, mode, false));
}

lw_array *lw_correlate(lw_array *a, lw_array *v, lw_convolve_mode mode) {
    ENTER();
    return AS_ONE_CALL(convolve(a, v, mode, true));
}
