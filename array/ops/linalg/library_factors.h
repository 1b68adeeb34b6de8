// Factorisations and solves through LAPACK or a vendor's library, for batches of matrices.
//
// The matrices lie in the last two axes, of m rows and n columns, and k is the lesser of those. The
// caller has checked the shapes, and has cast all of a call's matrices to one of float32, float64,
// complex64 and complex128. They may be any views, or empty, or NULL after a failure. None is
// changed. The results are new arrays, often with their matrices column by column.
#ifndef LANEWISE_ARRAY_OPS_LINALG_LIBRARY_FACTORS_H
#define LANEWISE_ARRAY_OPS_LINALG_LIBRARY_FACTORS_H

#include <lanewise/array.h>

#include <stdbool.h>

// `info` is an int32 array with the shape of the batch, which no call waits for. It is zero for a
// matrix that went well, and otherwise as each call says. The other results of such a matrix are
// then unspecified, except those of library_lu. Only eigh, eig and svd look for NaN and infinity,
// which the others pass on to their results as arithmetic does.
enum { INFO_NOT_FINITE = -1 };

// What a call does not give is NULL, as is everything after a failure.
typedef struct factors {
    lw_array *left, *values, *right;
    lw_array *pivots;
    lw_array *info;
} factors;

void factors_release(factors *made);
#define AUTO_FACTORS(name) __attribute__((cleanup(factors_release))) factors name = {0}

// `left` is m x n: U, and below the diagonal L, whose own diagonal is ones. `pivots` are k int32
// from 0: in turn, row i was swapped with row pivots[i]. `info` is the place, from 1, of the first
// zero on the diagonal of U.
lw_status library_lu(lw_array *a, factors *out);

// The same, and quicker for a batch, where the factors of a singular matrix are not needed.
lw_status library_regular_lu(lw_array *a, factors *out);

// The x of a x = b, from the factors of a square a. b has two axes or more, and the batches
// broadcast. Pivots of any integer type are clipped to the rows that there are.
lw_array *library_lu_solve(lw_array *lu, lw_array *pivots, lw_array *b);

// `left` is the L of a = L L^H, with zeros above the diagonal, and only that triangle of a is read.
// If `is_upper`, it is the U of a = U^H U, from the upper triangle. `info` is the order of the
// first leading minor that is not positive.
lw_status library_cholesky(lw_array *a, bool is_upper, factors *out);

// `left` is the x of a x = b, for one triangle of a. b has two axes or more, and the batches
// broadcast. `info`, which has the batch of a, is the place from 1 of the first zero on the
// diagonal.
lw_status library_triangular_solve(lw_array *a, lw_array *b, bool is_upper, bool has_unit_diagonal,
                                   factors *out);

typedef enum vectors_wanted { NO_VECTORS, REDUCED_VECTORS, COMPLETE_VECTORS } vectors_wanted;

// `left` is Q, m x k, and `right` is R, k x n. If they are complete, m takes the place of k. `info`
// is zeros.
lw_status library_qr(lw_array *a, vectors_wanted wanted, factors *out);

// In the last three, `info` is INFO_NOT_FINITE, or positive if the iteration did not converge.

// The real `values` of a Hermitian matrix, rising, from one triangle. `left` has a vector in each
// column.
lw_status library_eigh(lw_array *a, bool is_upper, bool wants_vectors, factors *out);

// The complex `values` of any square matrix. `left` has a complex vector of length 1 in each
// column.
lw_status library_eig(lw_array *a, bool wants_vectors, factors *out);

// The k real `values`, falling. `left` is U, m x k, and `right` is V^H, k x n; or both are square.
lw_status library_svd(lw_array *a, vectors_wanted wanted, factors *out);

// An `info` for the divisors of a solve. A library multiplies by their reciprocals, so a subnormal
// one counts as zero.
lw_array *first_zero_on_diagonal(lw_array *a);

#endif
