// Tridiagonal systems, by the cyclic reduction of tridiagonal.kernel. Equations that say x = 0 pad
// each system to a power of two. The equations lie along the last axis, and the right sides along
// the one before.
#include "array/ops/linalg/flaws.h"
#include "array/ops/linalg/operands.h"
#include "array/primitives/cast.h"
#include "array/primitives/packing.h"
#include "core/base/count_of.h"
#include "core/base/error.h"
#include "tridiagonal.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/linalg.h>
#include <lanewise/shape.h>

enum { LOWER, DIAGONAL, UPPER, RIGHT_SIDE, TERM_COUNT };

typedef struct bands {
    lw_device *device;
    lw_dtype dtype;
    layout batch; // Of the matrices.
    int64_t order, padded_order;
} bands;

static lw_function *function_for(const bands *system, const char *name) {
    lw_dtype span = packed_dtype(system->dtype, 10), ends = packed_dtype(system->dtype, 4);
    return recipe_of_entries(
        tridiagonal_text, name, system->dtype,
        (alias[]){{"span", span}, {"ends", ends}, {"halves", packed_dtype(ends, 2)}, {0}});
}

static lw_status check_diagonals(lw_array *const *given, bands *out) {
    const layout *middle = &given[DIAGONAL]->layout;
    out->order = middle->ndim > 0 ? middle->shape[middle->ndim - 1] : 0;

    for (int i = LOWER; i <= UPPER; i++) {
        const layout *own = &given[i]->layout;
        int64_t wanted = out->order - (i != DIAGONAL && out->order > 0);
        if (own->ndim == 0 || own->shape[own->ndim - 1] != wanted)
            return FAIL(
                LW_ERROR_SHAPE,
                "the diagonals have the shapes %s, %s and %s, but their last axes must have "
                "n - 1, n and n - 1 elements",
                SHAPE_TEXT(&given[LOWER]->layout), SHAPE_TEXT(middle),
                SHAPE_TEXT(&given[UPPER]->layout));

        layout batch = batch_of(given[i], 1);
        TRY(layout_join_shape(&out->batch, &batch));
    }
    return LW_OK;
}

static lw_array *filler(const bands *system, const lw_array *like, int64_t length, int constant) {
    layout shape = like->layout;
    shape.shape[shape.ndim - 1] = length;

    LW_AUTO(lw_array) *filling = lw_int(constant);
    return lw_full(system->device, system->dtype, shape.ndim, shape.shape, filling);
}

// One term of each equation.
static lw_array *padded_terms(const bands *system, int term, lw_array *given) {
    LW_AUTO(lw_array) *rows =
        term == RIGHT_SIDE ? lw_matrix_transpose(given) : lw_expand_dims(given, 1, &(int32_t){-2});
    LW_AUTO(lw_array) *own = rows ? cast_if_needed(system->device, rows, system->dtype) : NULL;
    if (!own) return NULL;

    int64_t first = term == LOWER, rest = system->padded_order - first - column_count(own);
    LW_AUTO(lw_array) *before = filler(system, own, first, 0);
    LW_AUTO(lw_array) *after = filler(system, own, rest, term == DIAGONAL);
    return lw_concat(3, (lw_array *[]){before, own, after}, -1);
}

static lw_array *every_other(lw_array *x, int64_t first) {
    return lw_slice(x, -1, first, INT64_MAX, 2);
}

static lw_array *first_spans(const bands *system, lw_array *const *given) {
    lw_array *terms[2 * TERM_COUNT];
    for (int i = 0; i < TERM_COUNT; i++) {
        LW_AUTO(lw_array) *all = padded_terms(system, i, given[i]);
        terms[i] = every_other(all, 0);
        terms[TERM_COUNT + i] = every_other(all, 1);
    }

    lw_array *spans = map_reporting(function_for(system, "span_of_two"), &system->batch, 2,
                                    COUNT_OF(terms), terms);
    for (size_t i = 0; i < COUNT_OF(terms); i++) lw_array_release(terms[i]);
    return spans;
}

static lw_array *merge_last_axes(lw_array *x) {
    if (!x) return FAIL_EARLIER_NULL();

    layout shape = batch_of(x, 1);
    shape.shape[shape.ndim - 1] *= column_count(x);
    return lw_reshape(x, shape.ndim, shape.shape);
}

static lw_array *ends_of(const bands *system, lw_array *spans) {
    if (!spans) return FAIL_EARLIER_NULL();
    if (column_count(spans) == 1)
        return map_reporting(function_for(system, "ends_of_whole"), &system->batch, 2, 1, &spans);

    LW_AUTO(lw_array) *first = every_other(spans, 0);
    LW_AUTO(lw_array) *second = every_other(spans, 1);
    LW_AUTO(lw_array) *longer =
        lw_map(function_for(system, "span_of_both"), 2, (lw_array *[]){first, second});
    LW_AUTO(lw_array) *outer = ends_of(system, longer);

    LW_AUTO(lw_array) *both = map_reporting(function_for(system, "ends_of_halves"), &system->batch,
                                            2, 3, (lw_array *[]){first, second, outer});
    LW_AUTO(lw_array) *halves = unpack_axes(both, 1);
    return merge_last_axes(halves);
}

// The inner two ends of a span of two equations are its own unknowns.
static lw_array *solve_columns(const bands *system, lw_array *const *given) {
    LW_AUTO(lw_array) *spans = first_spans(system, given);
    LW_AUTO(lw_array) *packed = ends_of(system, spans);
    LW_AUTO(lw_array) *ends = unpack_axes(packed, 1);
    LW_AUTO(lw_array) *pairs = lw_slice(ends, -1, 1, 3, 1);
    LW_AUTO(lw_array) *padded = merge_last_axes(pairs);
    LW_AUTO(lw_array) *rows = lw_slice(padded, -1, 0, system->order, 1);
    LW_AUTO(lw_array) *columns = lw_matrix_transpose(rows);
    return lw_copy(columns);
}

static lw_array *solve_tridiagonal(lw_array *lower, lw_array *diagonal, lw_array *upper,
                                   lw_array *x) {
    bands system = {.padded_order = 2};
    lw_array *given[TERM_COUNT] = {lower, diagonal, upper, x};
    TRY_NULL(find_working_dtype(TERM_COUNT, given, &system.device, &system.dtype));
    TRY_NULL(check_diagonals(given, &system));
    while (system.padded_order < system.order && system.padded_order <= INT64_MAX / 2)
        system.padded_order *= 2;

    LW_AUTO(lw_array) *sides =
        right_sides(system.device, system.dtype, &system.batch, system.order, x);
    if (!sides) return NULL;

    given[RIGHT_SIDE] = sides;
    LW_AUTO(lw_array) *solved = solve_columns(&system, given);
    return shaped_as_given(solved, x);
}

lw_array *lw_solve_tridiagonal(lw_array *lower, lw_array *diagonal, lw_array *upper, lw_array *x) {
    ENTER();
    return AS_ONE_CALL(solve_tridiagonal(lower, diagonal, upper, x));
}
