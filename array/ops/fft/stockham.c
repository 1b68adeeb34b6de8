// Stockham's algorithm takes a step for each factor of the length n. Between steps the axis holds
// the transforms, of some length L, of the n / L sequences that interleave to make the signal: term
// k of sequence j is at k * n / L + j. A step of radix R joins each R of them into one, so the
// result needs no reordering. Every step is the same map, and one kernel serves all lengths.
#include "array/ops/fft/stockham.h"

#include "array/primitives/gather.h"
#include "array/recipe.h"
#include "core/types/dtype.h"
#include "stockham.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

#include <math.h>

// A step takes R products for each element. Beyond this, Bluestein's algorithm takes fewer.
enum { LARGEST_RADIX = 61 };

#define FUNCTION_FOR(dtype, name)                                                                  \
    RECIPE(stockham_text, name, {"T", part_dtype(dtype)}, {"C", dtype})

lw_array *roots_of_unity(lw_array *powers, int64_t n, lw_dtype dtype, bool are_conjugate) {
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

// The radix of the next step, or 0 if `rest` has no small factor.
static int64_t next_radix(int64_t rest) {
    if (rest % 4 == 0) return 4;

    for (int64_t radix = 2; radix <= LARGEST_RADIX && radix <= rest; radix++)
        if (rest % radix == 0) return radix;
    return 0;
}

bool has_small_factors(int64_t length) {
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

// Joins transforms of length `done` along the middle axis of `shape`. The new term k is number
// k % done of group k / done.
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

lw_array *stockham(lw_array *x, int32_t axis, bool is_inverse) {
    const layout *in = &x->layout;
    int64_t before = layout_size_along(in, only_axis(axis) - 1), n = in->shape[axis];
    const int64_t shape[] = {before, n, layout_size(in) / before / n};

    LW_AUTO(lw_array) *powers = lw_iota(x->device, LW_INT64, n);
    LW_AUTO(lw_array) *roots = roots_of_unity(powers, n, x->dtype, is_inverse);

    LW_AUTO(lw_array) *terms = lw_array_retain(x);
    for (int64_t done = 1, radix; terms && (radix = next_radix(n / done)); done *= radix) {
        LW_AUTO(lw_array) *earlier = terms;
        terms = take_step(earlier, roots, shape, done, radix);
    }
    return lw_reshape(terms, in->ndim, in->shape);
}
