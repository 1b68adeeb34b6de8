// The libraries take matrices column by column, so each goes in and comes out transposed.
#include "array/ops/linalg/library_factors.h"

#include "array/ops/library_routine.h"
#include "array/ops/linalg/matrix_product.h"
#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/lanewise.h>

#include <float.h>
#include <math.h>

enum { MAX_RESULTS = 4 };

// As library_routine gives them.
typedef struct raw_results {
    lw_array *at[MAX_RESULTS];
} raw_results;

static void release_raw(raw_results *raw) {
    for (int i = 0; i < MAX_RESULTS; i++) lw_array_release(raw->at[i]);
}

#define AUTO_RAW(name) __attribute__((cleanup(release_raw))) raw_results name = {0}

void factors_release(factors *made) {
    lw_array *all[] = {made->left, made->values, made->right, made->pivots, made->info};
    for (size_t i = 0; i < COUNT_OF(all); i++) lw_array_release(all[i]);
    *made = (factors){0};
}

static lw_status end_factors(bool is_whole, factors *made) {
    if (is_whole && made->info) return LW_OK;

    factors_release(made);
    return fail_earlier();
}

// Matrices

static int64_t rows_of(const lw_array *a) {
    return a->layout.shape[a->layout.ndim - 2];
}

static int64_t columns_of(const lw_array *a) {
    return a->layout.shape[a->layout.ndim - 1];
}

static layout batch_of(const lw_array *a) {
    return layout_without(&a->layout, ~batch_axes(&a->layout));
}

static lw_driver_routine square_routine(lw_routine_kind kind, const lw_array *a, uint32_t options) {
    return (lw_driver_routine){0, kind, a->dtype, options, 1, {(uint64_t)rows_of(a)}};
}

static lw_driver_routine routine_for(lw_routine_kind kind, const lw_array *a, uint32_t options) {
    return (lw_driver_routine){0,       kind, a->dtype,
                               options, 2,    {(uint64_t)rows_of(a), (uint64_t)columns_of(a)}};
}

static lw_array *conjugate(lw_array *x) {
    return x && is_complex(x->dtype) ? lw_conj(x) : lw_array_retain(x);
}

static lw_array *adjoint(lw_array *a) {
    LW_AUTO(lw_array) *transposed = lw_matrix_transpose(a);
    return conjugate(transposed);
}

static lw_array *zero_info(const lw_array *a) {
    layout batch = batch_of(a);
    return lw_zeros(a->device, LW_INT32, batch.ndim, batch.shape);
}

// For each matrix of a, the first columns of the identity.
static lw_array *identities(const lw_array *a, int64_t rows, int64_t columns) {
    layout shape = batch_of(a);
    shape.shape[shape.ndim++] = rows;
    shape.shape[shape.ndim++] = columns;

    LW_AUTO(lw_array) *one = lw_eye(a->device, a->dtype, rows, columns, 0);
    LW_AUTO(lw_array) *repeated = lw_broadcast_to(one, shape.ndim, shape.shape);
    return lw_copy(repeated);
}

static lw_array *plus(lw_array *x, int64_t number) {
    LW_AUTO(lw_array) *added = lw_int(number);
    return lw_add(x, added);
}

// Runs a routine whose only input is a.
static lw_status factor(const lw_driver_routine *wanted, lw_array *a, raw_results *out) {
    LW_AUTO(lw_array) *columns = lw_matrix_transpose(a);
    if (!columns) return fail_earlier();

    layout batch = batch_of(a);
    return library_routine(a->device, wanted, &batch, &columns, out->at);
}

// LU and Cholesky

// A GPU's library takes a NaN for a zero pivot, and may leave no trace of it.
static lw_status keep_nans(lw_array *a, factors *out) {
    LW_AUTO(lw_array) *are_nans = lw_isnan(a);
    LW_AUTO(lw_array) *has_nan = lw_any(are_nans, 2, (int32_t[]){-2, -1}, NULL);
    LW_AUTO(lw_array) *of_each = lw_expand_dims(has_nan, 2, (int32_t[]){-2, -1});
    LW_AUTO(lw_array) *nan = lw_float(NAN);
    LW_AUTO(lw_array) *zero = lw_int(0);

    LW_AUTO(lw_array) *left = out->left;
    LW_AUTO(lw_array) *info = out->info;
    out->left = lw_where(of_each, nan, left);
    out->info = lw_where(has_nan, zero, info);
    return end_factors(out->left && out->info, out);
}

static lw_status find_lu(lw_array *a, uint32_t options, factors *out) {
    *out = (factors){0};
    if (!a) return fail_earlier();

    AUTO_RAW(raw);
    lw_driver_routine wanted = routine_for(LW_ROUTINE_LU, a, options);
    TRY(factor(&wanted, a, &raw));

    out->left = lw_matrix_transpose(raw.at[0]);
    out->pivots = plus(raw.at[1], -1);
    out->info = lw_array_retain(raw.at[2]);
    TRY(end_factors(out->left && out->pivots, out));
    return device_capabilities(a->device)->gpu ? keep_nans(a, out) : LW_OK;
}

lw_status library_lu(lw_array *a, factors *out) {
    return find_lu(a, 0, out);
}

lw_status library_regular_lu(lw_array *a, factors *out) {
    return find_lu(a, LW_ROUTINE_MAY_STOP, out);
}

lw_status library_cholesky(lw_array *a, bool is_upper, factors *out) {
    *out = (factors){0};
    if (!a) return fail_earlier();

    // If the transpose of a is L L^H, then U is the transpose of L.
    AUTO_RAW(raw);
    LW_AUTO(lw_array) *lower = is_upper ? lw_matrix_transpose(a) : lw_array_retain(a);
    lw_driver_routine wanted = square_routine(LW_ROUTINE_CHOLESKY, a, 0);
    TRY(factor(&wanted, lower, &raw));

    LW_AUTO(lw_array) *upper = lw_triu(raw.at[0], 0);
    out->left = is_upper ? lw_array_retain(upper) : lw_matrix_transpose(upper);
    out->info = lw_array_retain(raw.at[1]);
    return end_factors(out->left, out);
}

// Solves

// `pivots` is NULL for a routine without any.
static lw_array *solve(const lw_driver_routine *wanted, lw_array *a, lw_array *pivots,
                       lw_array *b) {
    layout batch = batch_of(a);
    layout batch_of_b = batch_of(b);
    TRY_NULL(layout_join_shape(&batch, &batch_of_b));

    AUTO_RAW(raw);
    LW_AUTO(lw_array) *matrices = lw_matrix_transpose(a);
    LW_AUTO(lw_array) *sides = lw_matrix_transpose(b);
    lw_array *inputs[] = {matrices, pivots ? pivots : sides, sides};
    TRY_NULL(library_routine(a->device, wanted, &batch, inputs, raw.at));
    return lw_matrix_transpose(raw.at[0]);
}

lw_array *library_lu_solve(lw_array *lu, lw_array *pivots, lw_array *b) {
    if (!lu || !pivots || !b) return FAIL_EARLIER_NULL();

    // A library follows a pivot wherever it points.
    LW_AUTO(lw_array) *first = lw_int(0);
    LW_AUTO(lw_array) *last = lw_int(rows_of(lu) - 1);
    LW_AUTO(lw_array) *rows = lw_clip(pivots, first, last);
    LW_AUTO(lw_array) *narrow = lw_astype(rows, LW_INT32);
    LW_AUTO(lw_array) *from_one = plus(narrow, 1);
    if (!from_one) return NULL;

    lw_driver_routine wanted = routine_for(LW_ROUTINE_LU_SOLVE, b, 0);
    return solve(&wanted, lu, from_one, b);
}

lw_array *first_zero_on_diagonal(lw_array *a) {
    if (rows_of(a) == 0) return zero_info(a);

    const int32_t last_axis = -1;
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *diagonal = lw_diagonal(a, 0);
    LW_AUTO(lw_array) *sizes = lw_abs(diagonal);
    LW_AUTO(lw_array) *least = lw_float(part_dtype(a->dtype) == LW_FLOAT32 ? FLT_MIN : DBL_MIN);
    LW_AUTO(lw_array) *is_zero = lw_less(sizes, least);
    LW_AUTO(lw_array) *has_zero = lw_any(is_zero, 1, &last_axis, NULL);
    LW_AUTO(lw_array) *index = lw_argmax(is_zero, 1, &last_axis, NULL);
    LW_AUTO(lw_array) *place = plus(index, 1);
    LW_AUTO(lw_array) *info = lw_where(has_zero, place, zero);
    return lw_astype(info, LW_INT32);
}

lw_status library_triangular_solve(lw_array *a, lw_array *b, bool is_upper, bool has_unit_diagonal,
                                   factors *out) {
    *out = (factors){0};
    if (!a || !b) return fail_earlier();

    uint32_t options =
        (is_upper ? LW_ROUTINE_UPPER : 0) | (has_unit_diagonal ? LW_ROUTINE_UNIT_DIAGONAL : 0);
    lw_driver_routine wanted = routine_for(LW_ROUTINE_TRIANGULAR_SOLVE, b, options);
    out->left = solve(&wanted, a, NULL, b);
    if (!out->left) return fail_earlier();

    out->info = has_unit_diagonal ? zero_info(a) : first_zero_on_diagonal(a);
    return end_factors(true, out);
}

// Scaling

// A GPU's library squares the elements, which between these bounds neither
// overflows nor underflows. LAPACK scales a matrix by itself.
static const double least_unscaled = 0x1p-20, most_unscaled = 0x1p20;

static bool needs_scaling(const lw_array *a) {
    return device_capabilities(a->device)->gpu && layout_size(&a->layout) > 0;
}

// For each matrix, or each of its columns, in an array of as many axes: one, or else its largest
// part.
static lw_array *scales_of(lw_array *a, bool by_column) {
    LW_AUTO(lw_array) *real = lw_real(a);
    LW_AUTO(lw_array) *imaginary = lw_imag(a);
    LW_AUTO(lw_array) *real_size = lw_abs(real);
    LW_AUTO(lw_array) *imaginary_size = lw_abs(imaginary);
    LW_AUTO(lw_array) *size = lw_maximum(real_size, imaginary_size);
    lw_reduce_options keeping = {sizeof keeping, .keepdims = 1};
    LW_AUTO(lw_array) *largest = lw_max(size, by_column ? 1 : 2, (int32_t[]){-2, -1}, &keeping);

    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *least = lw_float(least_unscaled);
    LW_AUTO(lw_array) *most = lw_float(most_unscaled);
    LW_AUTO(lw_array) *bounded = lw_clip(largest, least, most);
    LW_AUTO(lw_array) *is_bounded = lw_equal(largest, bounded);
    LW_AUTO(lw_array) *is_zero = lw_equal(largest, zero);
    LW_AUTO(lw_array) *stays = lw_logical_or(is_bounded, is_zero);
    return lw_where(stays, one, largest);
}

// Multiplies or divides both parts of complex numbers by real ones, so an infinity stays in its
// part.
static lw_array *scale_parts(__typeof__(lw_divide) *apply, lw_array *x, lw_array *by) {
    if (!x || !is_complex(x->dtype)) return apply(x, by);

    LW_AUTO(lw_array) *real = lw_real(x);
    LW_AUTO(lw_array) *imaginary = lw_imag(x);
    LW_AUTO(lw_array) *new_real = apply(real, by);
    LW_AUTO(lw_array) *new_imaginary = apply(imaginary, by);
    return lw_make_complex(new_real, new_imaginary);
}

// QR

// The first `width` columns of Q, from the results of LW_ROUTINE_QR.
static lw_array *expand_reflectors(const lw_array *a, const raw_results *factored, int64_t width) {
    int64_t m = rows_of(a);
    int64_t k = m < columns_of(a) ? m : columns_of(a);
    if (k == 0) return identities(a, m, width);

    LW_AUTO(lw_array) *reflectors = lw_slice(factored->at[0], -2, 0, k, 1);
    LW_AUTO(lw_array) *room = identities(a, width - k, m);
    LW_AUTO(lw_array) *columns = width > k ? lw_concat(2, (lw_array *[]){reflectors, room}, -2)
                                           : lw_array_retain(reflectors);

    AUTO_RAW(raw);
    layout batch = batch_of(a);
    lw_driver_routine wanted = {
        0, LW_ROUTINE_QR_EXPAND, a->dtype, 0, 3, {(uint64_t)m, (uint64_t)width, (uint64_t)k}};
    TRY_NULL(library_routine(a->device, &wanted, &batch, (lw_array *[]){columns, factored->at[1]},
                             raw.at));
    return lw_matrix_transpose(raw.at[0]);
}

// The scale of a column changes only that column of R.
lw_status library_qr(lw_array *a, vectors_wanted wanted, factors *out) {
    *out = (factors){0};
    if (!a) return fail_earlier();

    AUTO_RAW(raw);
    LW_AUTO(lw_array) *scales = needs_scaling(a) ? scales_of(a, true) : NULL;
    LW_AUTO(lw_array) *scaled =
        needs_scaling(a) ? scale_parts(lw_divide, a, scales) : lw_array_retain(a);
    lw_driver_routine reflecting = routine_for(LW_ROUTINE_QR, a, 0);
    TRY(factor(&reflecting, scaled, &raw));

    bool is_cut = wanted != COMPLETE_VECTORS && columns_of(a) < rows_of(a);
    int64_t width = is_cut ? columns_of(a) : rows_of(a);
    LW_AUTO(lw_array) *whole = lw_matrix_transpose(raw.at[0]);
    LW_AUTO(lw_array) *top = lw_slice(whole, -2, 0, width, 1);
    LW_AUTO(lw_array) *restored =
        scales ? scale_parts(lw_multiply, top, scales) : lw_array_retain(top);
    out->right = lw_triu(restored, 0);
    if (wanted != NO_VECTORS) out->left = expand_reflectors(a, &raw, width);
    out->info = zero_info(a);
    return end_factors(out->right && (out->left || wanted == NO_VECTORS), out);
}

// Eigenvalues and singular values

// As `factor`, for an iteration, which might never end on NaN or infinity and so gets zeros in
// their place. The result at `info_index` says where it has.
static lw_status iterate(const lw_driver_routine *wanted, lw_array *a, int info_index,
                         raw_results *out) {
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *is_finite = lw_isfinite(a);
    LW_AUTO(lw_array) *finite = lw_where(is_finite, a, zero);
    TRY(factor(wanted, finite, out));

    LW_AUTO(lw_array) *is_sound = lw_all(is_finite, 2, (int32_t[]){-2, -1}, NULL);
    LW_AUTO(lw_array) *not_finite = lw_int(INFO_NOT_FINITE);
    LW_AUTO(lw_array) *info = out->at[info_index];
    out->at[info_index] = lw_where(is_sound, info, not_finite);
    return out->at[info_index] ? LW_OK : fail_earlier();
}

// As `iterate`, where the result at `values_index` is real and in proportion to the matrix.
static lw_status iterate_in_range(const lw_driver_routine *wanted, lw_array *a, int values_index,
                                  int info_index, raw_results *out) {
    if (!a) return fail_earlier();
    if (!needs_scaling(a)) return iterate(wanted, a, info_index, out);

    LW_AUTO(lw_array) *scales = scales_of(a, false);
    LW_AUTO(lw_array) *scaled = scale_parts(lw_divide, a, scales);
    TRY(iterate(wanted, scaled, info_index, out));

    LW_AUTO(lw_array) *along_values = lw_index(scales, -1, 0);
    LW_AUTO(lw_array) *values = out->at[values_index];
    out->at[values_index] = lw_multiply(values, along_values);
    return out->at[values_index] ? LW_OK : fail_earlier();
}

// What is left of a matrix of low rank can shrink at each step of the reduction to three diagonals,
// until its squares underflow and a GPU's library gives vectors that are not orthogonal. So half of
// the elements below the diagonal move by a rounding error, and the rest stays of that size.
static lw_array *dithered_triangle(lw_array *a) {
    enum { FEWEST_ROWS = 5 };
    LW_AUTO(lw_array) *lower = lw_tril(a, 0);
    if (!lower || !device_capabilities(a->device)->gpu || rows_of(a) < FEWEST_ROWS)
        return lw_array_retain(lower);

    lw_dtype real = part_dtype(a->dtype);
    const int64_t shape[] = {rows_of(a), rows_of(a)};
    LW_AUTO(lw_array) *fractions = lw_random_uniform(a->device, real, 2, shape, 0, NULL);
    LW_AUTO(lw_array) *below = lw_tril(fractions, -1);
    LW_AUTO(lw_array) *epsilon = lw_float(real == LW_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
    LW_AUTO(lw_array) *errors = lw_multiply(below, epsilon);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *divisors = lw_add(errors, one);
    return scale_parts(lw_divide, lower, divisors);
}

lw_status library_eigh(lw_array *a, bool is_upper, bool wants_vectors, factors *out) {
    *out = (factors){0};
    if (!a) return fail_earlier();

    AUTO_RAW(raw);
    LW_AUTO(lw_array) *whole = is_upper ? adjoint(a) : lw_array_retain(a);
    LW_AUTO(lw_array) *lower = dithered_triangle(whole);
    lw_driver_routine wanted =
        square_routine(LW_ROUTINE_EIGH, a, wants_vectors ? LW_ROUTINE_VECTORS : 0);
    TRY(iterate_in_range(&wanted, lower, 1, 2, &raw));

    if (wants_vectors) out->left = lw_matrix_transpose(raw.at[0]);
    out->values = lw_array_retain(raw.at[1]);
    out->info = lw_array_retain(raw.at[2]);
    return end_factors(out->left || !wants_vectors, out);
}

// The vectors of a real matrix, one in each row. Those of a conjugate pair of values, of which the
// one with the positive imaginary part comes first, are stored as the two parts of the first.
static lw_array *join_parts(lw_array *values, lw_array *parts) {
    const int32_t row_axis = -2;
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *beside = lw_expand_dims(values, 1, (int32_t[]){-1});
    LW_AUTO(lw_array) *sign = lw_imag(beside);
    LW_AUTO(lw_array) *is_first = lw_greater(sign, zero);
    LW_AUTO(lw_array) *is_second = lw_less(sign, zero);

    LW_AUTO(lw_array) *previous = lw_roll(parts, 1, &row_axis, (int64_t[]){1});
    LW_AUTO(lw_array) *next = lw_roll(parts, 1, &row_axis, (int64_t[]){-1});
    LW_AUTO(lw_array) *negated = lw_negative(parts);
    LW_AUTO(lw_array) *real = lw_where(is_second, previous, parts);
    LW_AUTO(lw_array) *unless_first = lw_where(is_second, negated, zero);
    LW_AUTO(lw_array) *imaginary = lw_where(is_first, next, unless_first);
    return lw_make_complex(real, imaginary);
}

lw_status library_eig(lw_array *a, bool wants_vectors, factors *out) {
    *out = (factors){0};
    if (!a) return fail_earlier();

    AUTO_RAW(raw);
    lw_driver_routine wanted =
        square_routine(LW_ROUTINE_EIG, a, wants_vectors ? LW_ROUTINE_VECTORS : 0);
    TRY(iterate(&wanted, a, 2, &raw));

    if (wants_vectors) {
        LW_AUTO(lw_array) *rows =
            is_complex(a->dtype) ? lw_array_retain(raw.at[1]) : join_parts(raw.at[0], raw.at[1]);
        out->left = lw_matrix_transpose(rows);
    }
    out->values = lw_array_retain(raw.at[0]);
    out->info = lw_array_retain(raw.at[2]);
    return end_factors(out->left || !wants_vectors, out);
}

// Some libraries take only tall matrices.
static lw_status needs_turning(const lw_array *a, const lw_driver_routine *wanted, bool *out) {
    *out = false;
    if (rows_of(a) >= columns_of(a)) return LW_OK;

    bool is_taken = false;
    layout batch = batch_of(a);
    TRY(library_takes(a->device, wanted, &batch, &is_taken));
    if (is_taken) return LW_OK;

    lw_driver_routine turned = *wanted;
    turned.extents[0] = wanted->extents[1];
    turned.extents[1] = wanted->extents[0];
    return library_takes(a->device, &turned, &batch, out);
}

lw_status library_svd(lw_array *a, vectors_wanted wanted, factors *out) {
    static const uint32_t options[] = {
        [REDUCED_VECTORS] = LW_ROUTINE_VECTORS,
        [COMPLETE_VECTORS] = LW_ROUTINE_VECTORS | LW_ROUTINE_FULL,
    };
    *out = (factors){0};
    if (!a) return fail_earlier();

    bool turns = false;
    lw_driver_routine decomposing = routine_for(LW_ROUTINE_SVD, a, options[wanted]);
    TRY(needs_turning(a, &decomposing, &turns));

    // The adjoint has the same values, and U and V swapped.
    LW_AUTO(lw_array) *source = turns ? adjoint(a) : lw_array_retain(a);
    if (!source) return fail_earlier();

    AUTO_RAW(raw);
    decomposing = routine_for(LW_ROUTINE_SVD, source, options[wanted]);
    TRY(iterate_in_range(&decomposing, source, 0, 3, &raw));

    if (wanted == COMPLETE_VECTORS && (rows_of(a) == 0 || columns_of(a) == 0)) {
        out->left = identities(a, rows_of(a), rows_of(a));
        out->right = identities(a, columns_of(a), columns_of(a));
    } else if (wanted != NO_VECTORS) {
        out->left = lw_matrix_transpose(raw.at[turns ? 2 : 1]);
        out->right = conjugate(raw.at[turns ? 1 : 2]);
    }
    out->values = lw_array_retain(raw.at[0]);
    out->info = lw_array_retain(raw.at[3]);
    return end_factors((out->left && out->right) || wanted == NO_VECTORS, out);
}
