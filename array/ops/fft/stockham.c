// Each axis is transformed in turn, as the middle one of a 3-d array.
//
// Stockham's algorithm takes a step for each factor of the length n. Between steps the axis holds
// the transforms, of some length L, of the n / L sequences that interleave to make the signal: term
// k of sequence j is at k * n / L + j. A step of radix R joins each R of them into one, so the
// result needs no reordering. Every step is the same map, and one kernel serves all lengths.
//
// A step takes R products for each element. A length with a large prime factor therefore goes
// through Bluestein's algorithm, which makes the transform a convolution of an easier length.
#include "array/ops/fft/stockham.h"

#include "array/ops/fft/terms.h"
#include "array/primitives/cast.h"
#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "stockham.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <math.h>

// Beyond this radix, the three longer transforms of a convolution take fewer products.
enum { LARGEST_RADIX = 61 };

// The square of each index must fit int64.
static const int64_t longest_convolved = 3000000000;

#define FUNCTION_FOR(dtype, name)                                                                  \
    RECIPE(stockham_text, name, {"T", part_dtype(dtype)}, {"C", dtype})

// exp(-2 pi i k / n) for each k of `powers`, which are below n; or else the conjugates.
static lw_array *roots_of_unity(lw_array *powers, int64_t n, lw_dtype dtype, bool are_conjugate) {
    LW_AUTO(lw_array) *order = lw_int(n);
    LW_AUTO(lw_array) *quarter_turn = lw_float(M_PI / 2);
    LW_AUTO(lw_array) *angles =
        lw_map(FUNCTION_FOR(dtype, "spare_angle"), LW_ARRAYS(powers, order, quarter_turn));
    LW_AUTO(lw_array) *cosines = lw_cos(angles);
    LW_AUTO(lw_array) *sines = lw_sin(angles);
    LW_AUTO(lw_array) *roots =
        lw_map(FUNCTION_FOR(dtype, "root_of_unity"), LW_ARRAYS(powers, order, cosines, sines));
    return are_conjugate ? lw_conj(roots) : lw_array_retain(roots);
}

// Stockham's algorithm

// The radix of the next step, or 0 if `rest` has no small factor.
static int64_t next_radix(int64_t rest) {
    if (rest % 4 == 0) return 4;

    for (int64_t radix = 2; radix <= LARGEST_RADIX && radix <= rest; radix++)
        if (rest % radix == 0) return radix;
    return 0;
}

static bool has_small_factors(int64_t length) {
    for (int64_t radix; (radix = next_radix(length));) length /= radix;
    return length == 1;
}

enum { ROW_AXIS, GROUP_AXIS, TERM_AXIS, SEQUENCE_AXIS, STEP_NDIM };

// 0, `stride`, twice that and so on along one axis of a step.
static lw_array *counted_along(lw_device *device, int32_t axis, int64_t count, int64_t stride) {
    LW_AUTO(lw_array) *indices = lw_iota(device, LW_INT64, count);
    LW_AUTO(lw_array) *laid = laid_along(indices, STEP_NDIM, axis);
    LW_AUTO(lw_array) *factor = lw_int(stride);
    return lw_multiply(laid, factor);
}

// Joins transforms of length `done`. The new term k is number k % done of group k / done.
static lw_array *take_step(lw_array *terms, lw_array *roots, const int64_t *shape, int64_t done,
                           int64_t radix) {
    lw_device *device = terms->device;
    int64_t sequences = shape[1] / done / radix, stride = sequences * shape[2];

    LW_AUTO(lw_array) *of_row = counted_along(device, ROW_AXIS, shape[0], shape[1] * shape[2]);
    LW_AUTO(lw_array) *of_term = counted_along(device, TERM_AXIS, done, radix * stride);
    LW_AUTO(lw_array) *of_sequence = counted_along(device, SEQUENCE_AXIS, stride, 1);
    LW_AUTO(lw_array) *starts = lw_add(of_row, of_term);
    LW_AUTO(lw_array) *firsts = lw_add(starts, of_sequence);

    LW_AUTO(lw_array) *group_turns = counted_along(device, GROUP_AXIS, radix, done * sequences);
    LW_AUTO(lw_array) *term_turns = counted_along(device, TERM_AXIS, done, sequences);
    LW_AUTO(lw_array) *turns = lw_add(group_turns, term_turns);

    LW_AUTO(lw_array) *distance = lw_int(stride);
    LW_AUTO(lw_array) *count = lw_int(radix);
    return lw_map(FUNCTION_FOR(terms->dtype, "combine_terms"),
                  LW_ARRAYS(terms, roots, firsts, distance, turns, count));
}

static lw_array *stockham(lw_array *x, bool is_inverse) {
    if (!x) return NULL;

    const int64_t *shape = x->layout.shape;
    LW_AUTO(lw_array) *powers = lw_iota(x->device, LW_INT64, shape[1]);
    LW_AUTO(lw_array) *roots = roots_of_unity(powers, shape[1], x->dtype, is_inverse);

    LW_AUTO(lw_array) *terms = lw_array_retain(x);
    for (int64_t done = 1, radix; terms && (radix = next_radix(shape[1] / done)); done *= radix) {
        LW_AUTO(lw_array) *earlier = terms;
        terms = take_step(earlier, roots, shape, done, radix);
    }
    return lw_reshape(terms, 3, shape);
}

// Bluestein's algorithm

// The least power of two, or three times one, that holds a linear convolution of n elements.
static int64_t convolved_length(int64_t n) {
    int64_t length = 4;
    while (length < 2 * n - 1) length *= 2;
    return length / 4 * 3 >= 2 * n - 1 ? length / 4 * 3 : length;
}

// exp(-pi i k^2 / n) along the middle axis, or else its conjugate.
static lw_array *chirp_of(lw_device *device, int64_t n, lw_dtype dtype, bool is_conjugate) {
    LW_AUTO(lw_array) *indices = lw_iota(device, LW_INT64, n);
    LW_AUTO(lw_array) *squares = lw_square(indices);
    LW_AUTO(lw_array) *period = lw_int(2 * n);
    LW_AUTO(lw_array) *powers = lw_remainder(squares, period);
    LW_AUTO(lw_array) *chirp = roots_of_unity(powers, 2 * n, dtype, is_conjugate);
    return laid_along(chirp, 3, 1);
}

// The transform of the chirp's conjugate from 1 - n to n - 1, wrapped around `length` places. It
// carries the scale of the convolution.
static lw_array *filter_of(lw_array *chirp, int64_t n, int64_t length) {
    LW_AUTO(lw_array) *conjugate = lw_conj(chirp);
    LW_AUTO(lw_array) *front = resized_along(conjugate, 1, length - (n - 1));
    LW_AUTO(lw_array) *back = lw_slice(conjugate, 1, n - 1, 0, -1);
    LW_AUTO(lw_array) *wrapped = lw_concat(LW_ARRAYS(front, back), 1);
    LW_AUTO(lw_array) *spectrum = stockham(wrapped, false);
    return scaled_by(spectrum, 1 / (double)length);
}

static lw_array *bluestein(lw_array *x, bool is_inverse) {
    int64_t n = x->layout.shape[1];
    if (n > longest_convolved)
        return FAIL_NULL(LW_ERROR_OVERFLOW,
                         "the length %" PRId64 " is too long for its large prime factor: pad it to "
                         "one with small factors",
                         n);

    int64_t length = convolved_length(n);
    LW_AUTO(lw_array) *chirp = chirp_of(x->device, n, x->dtype, is_inverse);
    LW_AUTO(lw_array) *filter = filter_of(chirp, n, length);

    LW_AUTO(lw_array) *modulated = lw_multiply(x, chirp);
    LW_AUTO(lw_array) *padded = resized_along(modulated, 1, length);
    LW_AUTO(lw_array) *spectrum = stockham(padded, false);
    LW_AUTO(lw_array) *filtered = lw_multiply(spectrum, filter);
    LW_AUTO(lw_array) *convolved = stockham(filtered, true);
    LW_AUTO(lw_array) *kept = resized_along(convolved, 1, n);
    return lw_multiply(kept, chirp);
}

// Axes and kinds

static lw_array *transform_axis(lw_array *x, int32_t axis, bool is_inverse) {
    if (!x) return NULL;

    const layout *in = &x->layout;
    int64_t shape[] = {layout_size_along(in, only_axis(axis) - 1), in->shape[axis], -1};
    LW_AUTO(lw_array) *lines = lw_reshape(x, 3, shape);
    if (!lines) return NULL;

    LW_AUTO(lw_array) *terms =
        has_small_factors(shape[1]) ? stockham(lines, is_inverse) : bluestein(lines, is_inverse);
    return lw_reshape(terms, in->ndim, in->shape);
}

// Along the first `count` of the plan's axes.
static lw_array *transform_axes(lw_array *x, const transform *plan, int32_t count) {
    lw_array *terms = lw_array_retain(x);
    for (int32_t i = count - 1; i >= 0; i--) {
        LW_AUTO(lw_array) *earlier = terms;
        terms = transform_axis(earlier, plan->axes[i], is_inverse(plan));
    }
    return terms;
}

// All n terms of a real signal, from the first n / 2 + 1.
static lw_array *whole_spectrum(lw_array *half, int32_t axis, int64_t n) {
    LW_AUTO(lw_array) *real = lw_real(half);
    LW_AUTO(lw_array) *first = lw_slice(real, axis, 0, 1, 1);
    LW_AUTO(lw_array) *rising = lw_slice(half, axis, 1, (n + 1) / 2, 1);
    LW_AUTO(lw_array) *middle = lw_slice(real, axis, (n + 1) / 2, n / 2 + 1, 1);
    LW_AUTO(lw_array) *mirrored = lw_flip(rising, 1, &axis);
    LW_AUTO(lw_array) *falling = lw_conj(mirrored);
    return lw_concat(LW_ARRAYS(first, rising, middle, falling), axis);
}

static lw_array *from_real(lw_array *x, const transform *plan) {
    int32_t last = plan->rank - 1, axis = plan->axes[last];
    LW_AUTO(lw_array) *signal = cast_if_needed(x->device, x, plan->dtype);
    LW_AUTO(lw_array) *whole = transform_axis(signal, axis, false);
    LW_AUTO(lw_array) *half = resized_along(whole, axis, plan->lengths[last] / 2 + 1);
    return transform_axes(half, plan, last);
}

static lw_array *to_real(lw_array *x, const transform *plan) {
    int32_t last = plan->rank - 1, axis = plan->axes[last];
    LW_AUTO(lw_array) *half = transform_axes(x, plan, last);
    LW_AUTO(lw_array) *whole = whole_spectrum(half, axis, plan->lengths[last]);
    LW_AUTO(lw_array) *signal = transform_axis(whole, axis, true);
    return lw_real(signal);
}

lw_array *transform_by_maps(lw_array *x, const transform *plan) {
    LW_AUTO(lw_array) *sums = plan->kind == REAL_FORWARD   ? from_real(x, plan)
                              : plan->kind == REAL_INVERSE ? to_real(x, plan)
                                                           : transform_axes(x, plan, plan->rank);

    // The sums may be a view, even of x.
    return plan->scale == 1 ? lw_copy(sums) : scaled_by(sums, plan->scale);
}
