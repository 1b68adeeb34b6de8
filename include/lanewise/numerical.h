// Numerical routines, with the results of NumPy's functions of the same names. They are made of
// maps, reduces and gathers, so they are deferred and fuse. Where one gives float64 or complex128,
// a device without float64 gives float32 or complex64.
#ifndef LANEWISE_NUMERICAL_H
#define LANEWISE_NUMERICAL_H

#include <lanewise/array.h>

// Which sums are kept, for operands of n and m elements, where n >= m.
typedef int32_t lw_convolve_mode;
enum {
    LW_CONVOLVE_FULL = 0,  // The n + m - 1 for which the two overlap at all.
    LW_CONVOLVE_SAME = 1,  // The middle n.
    LW_CONVOLVE_VALID = 2, // The n - m + 1 for which they overlap fully.
};

// The sums over i of a[k - i] * v[i], and those of a[k + i] * conj(v[i]). The two are 1-d, or 0-d
// for one element, and not empty. Dtypes are as in linalg.h. They take n * m products.
LW_API lw_array *lw_convolve(lw_array *a, lw_array *v, lw_convolve_mode mode);
LW_API lw_array *lw_correlate(lw_array *a, lw_array *v, lw_convolve_mode mode);

enum { LW_INTERP_LEFT = 1, LW_INTERP_RIGHT = 2, LW_INTERP_PERIOD = 4 };

typedef struct lw_interp_options {
    uint32_t size;
    uint32_t flags; // Any of LW_INTERP_*.

    // 0-d: the results before the first point and after the last, in place of those points' own.
    lw_array *left;
    lw_array *right;

    // 0-d, and not zero: x and xp are taken modulo this, and xp is sorted. The call waits for it if
    // it is on a device.
    lw_array *period;
} lw_interp_options;

// The value at each x of the straight lines that join the points (xp[i], fp[i]). Those two are 1-d
// and not empty, and xp is in ascending order, which is not checked. Only fp may be complex. The
// result is float64 or complex128.
LW_API lw_array *lw_interp(lw_array *x, lw_array *xp, lw_array *fp,
                           const lw_interp_options *options);

enum { LW_GRADIENT_SPACING = 1 };

typedef struct lw_gradient_options {
    uint32_t size;
    uint32_t flags;     // Any of LW_GRADIENT_*.
    lw_array *spacing;  // 0-d: the distance between elements, by default 1. 1-d: their coordinates.
    int64_t edge_order; // Of the one-sided differences at the ends: 1, which is the default, or 2.
} lw_gradient_options;

// The derivative along `axis`, by central differences of second order. The axis is longer than the
// edge order. Floats and complex numbers keep their dtype, and others give float64.
LW_API lw_array *lw_gradient(lw_array *x, int32_t axis, const lw_gradient_options *options);

enum { LW_COV_Y = 1, LW_COV_FWEIGHTS = 2, LW_COV_AWEIGHTS = 4 };

typedef struct lw_cov_options {
    uint32_t size;
    uint32_t flags; // Any of LW_COV_*.
    lw_array *y;    // More variables, which follow those of x.

    // 1-d: how often each observation was made, and how much it counts. If one is negative or not
    // finite, a frequency is a fraction, or no observation counts, each read of the result fails.
    lw_array *fweights;
    lw_array *aweights;

    int32_t in_columns; // Nonzero: each column of a matrix is a variable, and not each row.
    lw_dtype dtype;     // A float or complex type; by default float64 or complex128.
} lw_cov_options;

// The covariance of each two variables, which are the rows of a matrix, or one 1-d array. For just
// one variable it is 0-d. `correction` is as for lw_var. The sums are computed as by lw_matmul.
LW_API lw_array *lw_cov(lw_array *x, double correction, const lw_cov_options *options);

// Each covariance, divided by the two standard deviations: from -1 to 1, or NaN for a constant.
LW_API lw_array *lw_corrcoef(lw_array *x, const lw_cov_options *options);

// Whether |a - b| <= atol + rtol * |b|, with all four broadcast together. An infinity is close only
// to itself, and a NaN only to another, and only if `equal_nan` is nonzero. NumPy's tolerances are
// 1e-5 and 1e-8.
LW_API lw_array *lw_isclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol,
                            int32_t equal_nan);

// Whether that holds for all elements, as a 0-d array.
LW_API lw_array *lw_allclose(lw_array *a, lw_array *b, lw_array *rtol, lw_array *atol,
                             int32_t equal_nan);

#endif
