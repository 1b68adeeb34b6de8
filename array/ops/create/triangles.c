// Matrices whose elements depend on the diagonal that they lie on.
#include "array/primitives/gather.h"
#include "array/view.h"
#include "core/base/error.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>

typedef lw_array *comparison(lw_array *a, lw_array *b);

// For the last two axes of `like`: how the number of each element's diagonal compares with k.
static lw_array *compare_diagonals(lw_device *device, const layout *like, comparison *compare,
                                   int64_t k) {
    int64_t row_count = like->shape[like->ndim - 2];
    int64_t column_count = like->shape[like->ndim - 1];
    if (k < -row_count) k = -row_count;
    if (k > column_count) k = column_count;

    LW_AUTO(lw_array) *row = places_along(device, like, like->ndim - 2);
    LW_AUTO(lw_array) *column = places_along(device, like, like->ndim - 1);
    LW_AUTO(lw_array) *diagonal = lw_subtract(column, row);
    LW_AUTO(lw_array) *chosen = lw_int(k);
    return compare(diagonal, chosen);
}

lw_array *lw_eye(lw_device *device, lw_dtype dtype, int64_t row_count, int64_t column_count,
                 int64_t k) {
    ENTER();
    layout like;
    TRY_NULL(check_new_array(device, dtype, 2, (int64_t[]){row_count, column_count}, &like));

    LW_AUTO(lw_array) *is_on_diagonal = compare_diagonals(device, &like, lw_equal, k);
    return lw_astype(is_on_diagonal, dtype);
}

lw_array *lw_identity(lw_device *device, lw_dtype dtype, int64_t n) {
    ENTER();
    return lw_eye(device, dtype, n, n, 0);
}

static lw_array *triangle(lw_array *x, comparison *keeps, int64_t k) {
    lw_device *device;
    TRY_NULL(require_device(1, &x, &device));
    TRY_NULL(check_matrices(x));

    LW_AUTO(lw_array) *is_kept = compare_diagonals(device, &x->layout, keeps, k);
    LW_AUTO(lw_array) *zero = lw_zeros(device, x->dtype, 0, NULL);
    return lw_where(is_kept, x, zero);
}

lw_array *lw_tril(lw_array *x, int64_t k) {
    ENTER();
    return AS_ONE_CALL(triangle(x, lw_less_equal, k));
}

lw_array *lw_triu(lw_array *x, int64_t k) {
    ENTER();
    return AS_ONE_CALL(triangle(x, lw_greater_equal, k));
}
