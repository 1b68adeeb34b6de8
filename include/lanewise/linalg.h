// Linear algebra: products, systems, factorisations and norms. docs/linalg.md is the manual.
//
// A product has the type that lw_multiply would give: integers wrap in it, and bools combine by
// "and" and "or". The 16-bit floats are multiplied and summed in float32, and rounded once. A sum
// of no products is zero.
#ifndef LANEWISE_LINALG_H
#define LANEWISE_LINALG_H

#include <lanewise/array.h>
#include <lanewise/fold.h>

typedef struct lw_matmul_options {
    uint32_t size;
    // Nonzero: float32 and complex64 operands may be rounded to 11 significant bits, where the
    // device is faster so. The sums stay in float32.
    int32_t allow_tf32;
} lw_matmul_options;

// Python's `x1 @ x2`: the products of the matrices in the last two axes, with the axes before them
// broadcast. A 1-d x1 is a row and a 1-d x2 a column, whose axis the result lacks.
//
// Floats and complex numbers go to the backend's library (docs/backends.md), if it is installed.
// That evaluates the operands and queues the product at the call, and a stream's first may wait.
// All else is a deferred reduce, as are tiny products, batches of matrices up to 8 x 8, and
// products of a matrix and a vector.
LW_API lw_array *lw_matmul(lw_array *x1, lw_array *x2, const lw_matmul_options *options);

// Sums the products along axis `axes1[i]` of x1 and `axes2[i]` of x2, which have one extent, for
// each i. Two NULL lists stand for the last `axis_count` axes of x1 and the first of x2. The result
// has the other axes of x1 and then those of x2. It is computed as by lw_matmul.
LW_API lw_array *lw_tensordot(lw_array *x1, lw_array *x2, int32_t axis_count, const int32_t *axes1,
                              const int32_t *axes2, const lw_matmul_options *options);

// The sums of conj(x1) * x2 along `axis`, which is counted in each operand and has one extent in
// both. The other axes are broadcast. It is a deferred reduce, and fuses like one.
LW_API lw_array *lw_vecdot(lw_array *x1, lw_array *x2, int32_t axis);

// NumPy's dot and inner: lw_tensordot along the last axis of x1 and one axis of x2. That is the
// last but one, or the only one, for lw_dot, and the last for lw_inner. If either operand is 0-d,
// both are lw_multiply.
LW_API lw_array *lw_dot(lw_array *x1, lw_array *x2);
LW_API lw_array *lw_inner(lw_array *x1, lw_array *x2);

// The matrix with element i of x1 times element j of x2 at (i, j). Each is taken in C order.
LW_API lw_array *lw_outer(lw_array *x1, lw_array *x2);

// The sums along lw_diagonal(x, offset), in `dtype`. Unlike the products, it widens as lw_sum does
// for LW_INFER.
LW_API lw_array *lw_trace(lw_array *x, int64_t offset, lw_dtype dtype);

// Systems, factorisations and norms
//
// The matrices lie in the last two axes, of m rows and n columns, and k is the lesser of those. The
// axes before them are a batch, and the batches of several operands are broadcast. The work is done
// in float32, float64, complex64 or complex128: bools and integers become float64, and the 16-bit
// floats become float32.
//
// No call waits to see whether a matrix is sound. If one is singular, not positive definite or not
// finite, each read of what is computed from the result fails with LW_ERROR_MATRIX, and names a
// matrix at fault. Only lw_det, lw_slogdet and the norms that are sums take any matrix.
//
// Up to 8 x 8, the next six calls are deferred, and fuse. Factorisations otherwise come from the
// backend's library, are queued at the call, and fail with LW_ERROR_UNSUPPORTED if it is missing,
// or with LW_ERROR_UNAVAILABLE if LANEWISE_LAPACK names one that cannot be used.
//
// Of several results, any may be NULL if it is not wanted. After a failure all receive NULL.

LW_API lw_array *lw_det(lw_array *x);

// The determinant is sign * exp(logabsdet). A singular matrix gives 0 and -infinity.
LW_API lw_status lw_slogdet(lw_array *x, lw_array **sign, lw_array **logabsdet);

LW_API lw_array *lw_inv(lw_array *x);

// The x of x1 @ x = x2, by elimination with partial pivoting. x2 is one vector if it is 1-d, and
// else matrices with a right side in each column.
LW_API lw_array *lw_solve(lw_array *x1, lw_array *x2);

// lw_solve for the upper triangle of x1, or the lower. The rest is not read, and nor is the
// diagonal if `unit_diagonal` says to take it as ones.
LW_API lw_array *lw_solve_triangular(lw_array *x1, lw_array *x2, int32_t lower,
                                     int32_t unit_diagonal);

// The L of x = L @ L^H, from the lower triangle of x; or the U of x = U^H @ U, from the upper.
LW_API lw_array *lw_cholesky(lw_array *x, int32_t upper);

// lw_solve for the matrices with these three diagonals, which lie along the last axis and have
// n - 1, n and n - 1 elements. It pivots, is deferred, and needs no library.
LW_API lw_array *lw_solve_tridiagonal(lw_array *lower, lw_array *diagonal, lw_array *upper,
                                      lw_array *x);

// The product of n times x, or of -n times its inverse. For n >= 0 it keeps any dtype.
LW_API lw_array *lw_matrix_power(lw_array *x, int64_t n);

// Factorisations

// x = p @ l @ u, for a permutation matrix p, an m x k lower triangle l with ones on its diagonal,
// and a k x n upper triangle u. x may be singular.
LW_API lw_status lw_lu(lw_array *x, lw_array **p, lw_array **l, lw_array **u);

// x = q @ r, where q has k orthonormal columns, or m if `complete`, and r is an upper triangle.
LW_API lw_status lw_qr(lw_array *x, int32_t complete, lw_array **q, lw_array **r);

// x = u @ diag(s) @ vh, with k real singular values in descending order. u is m x k and vh is
// k x n, or both are square if `full_matrices`.
LW_API lw_status lw_svd(lw_array *x, int32_t full_matrices, lw_array **u, lw_array **s,
                        lw_array **vh);
LW_API lw_array *lw_svdvals(lw_array *x);

// The real eigenvalues of a Hermitian matrix in ascending order, from its lower triangle or its
// `upper` one. Column i of `vectors` belongs to value i, and has length 1.
LW_API lw_status lw_eigh(lw_array *x, int32_t upper, lw_array **values, lw_array **vectors);
LW_API lw_array *lw_eigvalsh(lw_array *x, int32_t upper);

// The same for any square matrix, in no set order. The results are always complex.
LW_API lw_status lw_eig(lw_array *x, lw_array **values, lw_array **vectors);
LW_API lw_array *lw_eigvals(lw_array *x);

// Least squares

typedef struct lw_rank_options {
    uint32_t size;
    // A singular value counts as zero if it is at most this times the largest. It broadcasts with
    // the batch. NULL stands for max(m, n) times the dtype's epsilon, and a negative number for
    // that epsilon itself, as in LAPACK.
    lw_array *rtol;
} lw_rank_options;

LW_API lw_array *lw_matrix_rank(lw_array *x, const lw_rank_options *options);
LW_API lw_array *lw_pinv(lw_array *x, const lw_rank_options *options);

// The shortest `solution` that brings x1 @ solution closest to x2, which is as for lw_solve.
// `residuals` has the squared distance that remains, for each right side.
LW_API lw_status lw_lstsq(lw_array *x1, lw_array *x2, const lw_rank_options *options,
                          lw_array **solution, lw_array **residuals, lw_array **rank,
                          lw_array **singular_values);

// Norms. They are real, and keep a 16-bit float's dtype. As in NumPy, the powers may overflow.

// sum(abs(x) ** order) ** (1 / order), with axes and options as for lw_sum. An order of 0 counts
// the elements that are not zero, and the infinities give the greatest and the least of abs(x).
LW_API lw_array *lw_vector_norm(lw_array *x, int32_t axis_count, const int32_t *axes, double order,
                                const lw_reduce_options *options);

// The negative of any of the last three gives the least in place of the greatest.
typedef int32_t lw_norm_order;
enum {
    LW_NORM_FROBENIUS = 0, // The root of the sum of the squares.
    LW_NORM_NUCLEAR = 4,   // The sum of the singular values.
    LW_NORM_1 = 1,         // The greatest sum of a column's absolute values.
    LW_NORM_2 = 2,         // The greatest singular value.
    LW_NORM_INFINITY = 3,  // The greatest sum of a row's absolute values.
};

LW_API lw_array *lw_matrix_norm(lw_array *x, lw_norm_order order, int32_t keepdims);

// The cross products along `axis`, which is counted in each operand and has 3 elements in both. The
// other axes are broadcast. The dtype is that of lw_multiply.
LW_API lw_array *lw_cross(lw_array *x1, lw_array *x2, int32_t axis);

#endif
