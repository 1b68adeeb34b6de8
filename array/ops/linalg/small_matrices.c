#include "array/ops/linalg/small_matrices.h"

#include "array/ops/linalg/flaws.h"
#include "array/ops/linalg/operands.h"
#include "array/primitives/packing.h"
#include "core/base/error.h"
#include "small_matrices.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

bool are_small(const lw_array *matrices) {
    return row_count(matrices) > 0 && row_count(matrices) <= LARGEST_SMALL_ORDER;
}

static lw_dtype vector_dtype(const lw_array *matrices) {
    return packed_dtype(matrices->dtype, (int32_t)row_count(matrices));
}

static lw_dtype matrix_dtype(const lw_array *matrices) {
    return packed_dtype(vector_dtype(matrices), (int32_t)row_count(matrices));
}

static lw_function *function_for(const lw_array *matrices, const char *name) {
    return recipe_of_entries(
        small_matrices_text, name, matrices->dtype,
        (alias[]){{"vector", vector_dtype(matrices)}, {"matrix", matrix_dtype(matrices)}, {0}});
}

lw_array *small_pivots(lw_array *matrices) {
    LW_AUTO(lw_array) *each = pack_axes(matrices, 2);
    LW_AUTO(lw_array) *pivots = lw_map(function_for(matrices, "signed_pivots"), 1, &each);
    return unpack_axes(pivots, 1);
}

// Each right side has a thread, and so an elimination, of its own.
lw_array *small_solve(lw_array *matrices, lw_array *right_sides) {
    LW_AUTO(lw_array) *each = pack_axes(matrices, 2);
    LW_AUTO(lw_array) *for_all_sides = with_last_axes(each, 1);
    LW_AUTO(lw_array) *turned = lw_matrix_transpose(right_sides);
    LW_AUTO(lw_array) *sides = pack_axes(turned, 1);

    layout batch = batch_of(matrices, 2);
    LW_AUTO(lw_array) *solved = map_reporting(function_for(matrices, "solution"), &batch, 1, 2,
                                              (lw_array *[]){for_all_sides, sides});
    LW_AUTO(lw_array) *rows = unpack_axes(solved, 1);
    LW_AUTO(lw_array) *columns = lw_matrix_transpose(rows);
    return columns && array_is_contiguous(columns) ? lw_array_retain(columns) : lw_copy(columns);
}

// `option` may be NULL.
static lw_array *matrix_of_each(const char *name, lw_array *matrices, lw_array *option) {
    layout batch = batch_of(matrices, 2);
    LW_AUTO(lw_array) *each = pack_axes(matrices, 2);
    LW_AUTO(lw_array) *made = map_reporting(function_for(matrices, name), &batch, 0, option ? 2 : 1,
                                            (lw_array *[]){each, option});
    return unpack_axes(made, 2);
}

lw_array *small_inverse(lw_array *matrices) {
    return matrix_of_each("inverse", matrices, NULL);
}

lw_array *small_cholesky(lw_array *matrices, bool is_upper) {
    LW_AUTO(lw_array) *option = lw_bool(is_upper);
    return option ? matrix_of_each("cholesky_factor", matrices, option) : NULL;
}
