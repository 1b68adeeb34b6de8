// A library transforms up to three last axes of a packed array, and may not scale. The moves of
// other axes and the scaling are deferred, so they fuse with the work on either side.
#include "array/ops/fft/library_transform.h"

#include "array/ops/fft/terms.h"
#include "array/ops/library_routine.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const int32_t last_axes[HIGHEST_LIBRARY_RANK] = {-3, -2, -1};

// The spectrum of a real signal

// The Hermitian part of the terms at `index` of the last axis, over the `count` axes before that.
static lw_array *hermitian_part(lw_array *x, int64_t index, int32_t count) {
    LW_AUTO(lw_array) *plane = lw_slice(x, -1, index, index + 1, 1);
    if (count == 0) return lw_real(plane);

    const int32_t *axes = last_axes + HIGHEST_LIBRARY_RANK - 1 - count;
    LW_AUTO(lw_array) *half = scaled_by(plane, 0.5);
    LW_AUTO(lw_array) *flipped = lw_flip(half, count, axes);
    LW_AUTO(lw_array) *opposite = lw_roll(flipped, count, axes, (int64_t[]){1, 1});
    LW_AUTO(lw_array) *conjugate = lw_conj(opposite);
    return lw_add(half, conjugate);
}

// `terms`, with that part of x at `index`.
static lw_array *with_hermitian_part(lw_array *terms, lw_array *x, int64_t index, int32_t count) {
    LW_AUTO(lw_array) *part = hermitian_part(x, index, count);
    LW_AUTO(lw_array) *indices = places_along(x->device, &x->layout, x->layout.ndim - 1);
    LW_AUTO(lw_array) *chosen = lw_int(index);
    LW_AUTO(lw_array) *is_chosen = lw_equal(indices, chosen);
    return lw_where(is_chosen, part, terms);
}

// The first and the middle terms are their own mirror images, so only their Hermitian part belongs
// to a real signal. A library may make anything of the rest, which is therefore dropped here. That
// and the scaling share the pass of the copy that the library overwrites.
static lw_array *proper_spectrum(lw_array *x, const transform *plan) {
    int32_t others = plan->rank - 1;
    int64_t n = plan->lengths[others];

    LW_AUTO(lw_array) *first_mended = with_hermitian_part(x, x, 0, others);
    LW_AUTO(lw_array) *mended =
        n % 2 ? lw_array_retain(first_mended) : with_hermitian_part(first_mended, x, n / 2, others);
    return scaled_by(mended, plan->scale);
}

// One call

static lw_driver_routine routine_of(const transform *plan) {
    lw_driver_routine wanted = {
        .kind = plan->kind == REAL_FORWARD   ? LW_ROUTINE_FFT_FROM_REAL
                : plan->kind == REAL_INVERSE ? LW_ROUTINE_FFT_TO_REAL
                                             : LW_ROUTINE_FFT,
        .dtype = is_real(plan) ? part_dtype(plan->dtype) : plan->dtype,
        .options = plan->kind == COMPLEX_INVERSE ? LW_ROUTINE_INVERSE : 0,
        .rank = (uint32_t)plan->rank,
    };
    for (int32_t i = 0; i < plan->rank; i++) wanted.extents[i] = (uint64_t)plan->lengths[i];
    return wanted;
}

static lw_array *by_library(lw_array *x, const transform *plan, const lw_driver_routine *wanted,
                            const layout *batch) {
    const int32_t *last = last_axes + HIGHEST_LIBRARY_RANK - plan->rank;
    LW_AUTO(lw_array) *moved = lw_moveaxis(x, plan->rank, plan->axes, last);
    if (!moved) return NULL;

    bool is_normalised = wanted->options & LW_ROUTINE_NORMALISED;
    bool is_scaled_first = plan->kind == REAL_INVERSE && !is_normalised;
    LW_AUTO(lw_array) *given =
        is_scaled_first ? proper_spectrum(moved, plan) : lw_array_retain(moved);
    LW_AUTO(lw_array) *output = NULL;
    TRY_NULL(library_routine(x->device, wanted, batch, &given, &output));

    LW_AUTO(lw_array) *sums = lw_moveaxis(output, plan->rank, last, plan->axes);
    if (!sums) return NULL;
    if (!is_normalised && !is_scaled_first && plan->scale != 1) return scaled_by(sums, plan->scale);
    return array_is_contiguous(sums) ? lw_array_retain(sums) : lw_copy(sums);
}

static bool is_plain_inverse(const transform *plan) {
    double size = 1;
    for (int32_t i = 0; i < plan->rank; i++) size *= (double)plan->lengths[i];
    return is_inverse(plan) && plan->scale == 1 / size;
}

// LANEWISE_FFT_LIBRARY is read once.
static bool may_use_library(void) {
    static atomic_int known = -1;

    if (known < 0) {
        const char *setting = getenv("LANEWISE_FFT_LIBRARY");
        known = !setting || strcmp(setting, "0") != 0;
    }
    return known;
}

lw_status library_transform(lw_array *x, const transform *plan, lw_array **out) {
    bool has_work = plan->rank > 0 && plan->lengths[plan->rank - 1] > 1;
    if (!has_work || !may_use_library()) return LW_OK;

    axis_set transformed = 0;
    for (int32_t i = 0; i < plan->rank; i++) transformed |= only_axis(plan->axes[i]);
    layout batch = layout_without(&x->layout, transformed);

    bool is_taken = false;
    lw_driver_routine wanted = routine_of(plan);
    if (is_plain_inverse(plan)) {
        wanted.options |= LW_ROUTINE_NORMALISED;
        TRY(library_takes(x->device, &wanted, &batch, &is_taken));
    }
    if (!is_taken) {
        wanted = routine_of(plan);
        TRY(library_takes(x->device, &wanted, &batch, &is_taken));
    }
    if (!is_taken) return LW_OK;

    *out = by_library(x, plan, &wanted, &batch);
    return *out ? LW_OK : fail_earlier();
}
