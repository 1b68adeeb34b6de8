// What the library does not take is broken into simpler transforms, which it may still take. The
// simplest are left to maps.
#include "array/ops/fft/transform.h"

#include "array/ops/fft/bluestein.h"
#include "array/ops/fft/library_transform.h"
#include "array/ops/fft/stockham.h"
#include "array/ops/fft/terms.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

#include <string.h>

// Along the last `count` axes, and along the others.
static lw_array *in_two_parts(lw_array *x, const transform *plan, int32_t count) {
    transform leading = *plan, trailing = *plan;
    leading.kind = is_inverse(plan) ? COMPLEX_INVERSE : COMPLEX_FORWARD;
    leading.rank -= count;
    trailing.rank = count;
    memcpy(trailing.axes, plan->axes + leading.rank, (size_t)count * sizeof *plan->axes);
    memcpy(trailing.lengths, plan->lengths + leading.rank, (size_t)count * sizeof *plan->lengths);

    // A real signal is at the very start of a forward transform, and the end of an inverse one.
    transform *first = is_inverse(plan) ? &leading : &trailing;
    first->scale = 1;
    LW_AUTO(lw_array) *partial = transform_of(x, first);
    return transform_of(partial, is_inverse(plan) ? &trailing : &leading);
}

static lw_array *from_real(lw_array *x, int32_t axis, lw_dtype dtype) {
    LW_AUTO(lw_array) *signal = cast_if_needed(x->device, x, dtype);
    LW_AUTO(lw_array) *whole = transform_along(signal, axis, false);
    return resized_along(whole, axis, x->layout.shape[axis] / 2 + 1);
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

static lw_array *to_real(lw_array *half, int32_t axis, int64_t n) {
    LW_AUTO(lw_array) *whole = whole_spectrum(half, axis, n);
    LW_AUTO(lw_array) *signal = transform_along(whole, axis, true);
    return lw_real(signal);
}

// For a plan of at most one axis. The sums may be a view, even of x.
static lw_array *sums_of(lw_array *x, const transform *plan) {
    int32_t axis = plan->axes[0];
    int64_t n = plan->rank ? plan->lengths[0] : 1;
    if (plan->kind == REAL_FORWARD) return from_real(x, axis, plan->dtype);
    if (plan->kind == REAL_INVERSE) return to_real(x, axis, n);
    if (n == 1) return lw_array_retain(x);

    return (has_small_factors(n) ? stockham : bluestein)(x, axis, is_inverse(plan));
}

lw_array *transform_of(lw_array *x, const transform *plan) {
    if (!x) return NULL;
    if (plan->rank > HIGHEST_LIBRARY_RANK) return in_two_parts(x, plan, HIGHEST_LIBRARY_RANK);

    lw_array *result = NULL;
    TRY_NULL(library_transform(x, plan, &result));
    if (result) return result;
    if (plan->rank > 1) return in_two_parts(x, plan, 1);

    LW_AUTO(lw_array) *sums = sums_of(x, plan);
    return plan->scale == 1 ? lw_copy(sums) : scaled_by(sums, plan->scale);
}

lw_array *transform_along(lw_array *x, int32_t axis, bool is_inverse) {
    if (!x) return NULL;

    transform_kind kind = is_inverse ? COMPLEX_INVERSE : COMPLEX_FORWARD;
    transform plan = {kind, x->dtype, .scale = 1, .rank = 1, {axis}, {x->layout.shape[axis]}};
    return transform_of(x, &plan);
}
