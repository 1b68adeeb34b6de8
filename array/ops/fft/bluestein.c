// Since 2 j k is j^2 + k^2 - (k - j)^2, a transform is a convolution between two products with the
// chirp exp(-pi i k^2 / n).
#include "array/ops/fft/bluestein.h"

#include "array/ops/fft/stockham.h"
#include "array/ops/fft/terms.h"
#include "array/ops/fft/transform.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

#include <inttypes.h>

// The square of each index must fit int64.
static const int64_t longest_length = 3000000000;

// The least power of two, or three times one, that holds a linear convolution of n elements.
static int64_t convolved_length(int64_t n) {
    int64_t length = 4;
    while (length < 2 * n - 1) length *= 2;
    return length / 4 * 3 >= 2 * n - 1 ? length / 4 * 3 : length;
}

static lw_array *chirp_of(lw_device *device, int64_t n, lw_dtype dtype, bool is_conjugate) {
    LW_AUTO(lw_array) *indices = lw_iota(device, LW_INT64, n);
    LW_AUTO(lw_array) *squares = lw_square(indices);
    LW_AUTO(lw_array) *period = lw_int(2 * n);
    LW_AUTO(lw_array) *powers = lw_remainder(squares, period);
    return roots_of_unity(powers, 2 * n, dtype, is_conjugate);
}

// The transform of the chirp's conjugate from 1 - n to n - 1, wrapped around `length` places. It
// carries the scale of the convolution.
static lw_array *filter_of(lw_array *chirp, int64_t n, int64_t length) {
    LW_AUTO(lw_array) *conjugate = lw_conj(chirp);
    LW_AUTO(lw_array) *front = resized_along(conjugate, 0, length - (n - 1));
    LW_AUTO(lw_array) *back = lw_slice(conjugate, 0, n - 1, 0, -1);
    LW_AUTO(lw_array) *wrapped = lw_concat(LW_ARRAYS(front, back), 0);
    LW_AUTO(lw_array) *spectrum = transform_along(wrapped, 0, false);
    return scaled_by(spectrum, 1 / (double)length);
}

static lw_array *times_line(lw_array *x, lw_array *line, int32_t axis) {
    if (!x) return NULL;

    LW_AUTO(lw_array) *laid = laid_along(line, x->layout.ndim, axis);
    return lw_multiply(x, laid);
}

lw_array *bluestein(lw_array *x, int32_t axis, bool is_inverse) {
    int64_t n = x->layout.shape[axis];
    if (n > longest_length)
        return FAIL_NULL(LW_ERROR_OVERFLOW,
                         "the length %" PRId64 " is too long for its large prime factor: pad it to "
                         "one with small factors",
                         n);

    int64_t length = convolved_length(n);
    LW_AUTO(lw_array) *chirp = chirp_of(x->device, n, x->dtype, is_inverse);
    LW_AUTO(lw_array) *filter = filter_of(chirp, n, length);

    LW_AUTO(lw_array) *modulated = times_line(x, chirp, axis);
    LW_AUTO(lw_array) *padded = resized_along(modulated, axis, length);
    LW_AUTO(lw_array) *spectrum = transform_along(padded, axis, false);
    LW_AUTO(lw_array) *filtered = times_line(spectrum, filter, axis);
    LW_AUTO(lw_array) *convolved = transform_along(filtered, axis, true);
    LW_AUTO(lw_array) *kept = resized_along(convolved, axis, n);
    return times_line(kept, chirp, axis);
}
