// Arrays that follow a rule: constants, ranges, diagonals and grids. Their elements are computed
// where they are used, so they take no memory until they are evaluated themselves.
#ifndef LANEWISE_CREATE_H
#define LANEWISE_CREATE_H

#include <lanewise/array.h>

// A new array of ones, of any number type.
LW_API lw_array *lw_ones(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape);

// lw_empty and its kin with the device and shape of x and, for LW_INFER, its dtype.
LW_API lw_array *lw_empty_like(lw_array *x, lw_dtype dtype);
LW_API lw_array *lw_zeros_like(lw_array *x, lw_dtype dtype);
LW_API lw_array *lw_ones_like(lw_array *x, lw_dtype dtype);
LW_API lw_array *lw_full_like(lw_array *x, lw_dtype dtype, lw_array *filling);

// start, start + step and so on, short of `stop`: ceil((stop - start) / step) elements, or none.
// The three are real scalars, or 0-d arrays that the call waits for, and the two ends are finite.
// LW_INFER gives int64 if all are integers, and else float64.
//
// A range of an integer type takes integers and is exact; an element that does not fit is
// LW_ERROR_OVERFLOW. In a range of floats each element is start + i * step, computed in float64 (or
// as precisely, on a device without it) and then rounded, so errors do not pile up.
LW_API lw_array *lw_arange(lw_device *device, lw_dtype dtype, lw_array *start, lw_array *stop,
                           lw_array *step);

// `count` evenly spaced numbers from `start`, computed as lw_arange's floats are. If `endpoint` is
// nonzero the last of several is exactly `stop`, and else it is one step short. The two are finite
// and 0-d. LW_INFER gives complex128 if either is complex, and else float64. Integers are rounded
// down from float64, which the device must have, and converted as by lw_astype.
LW_API lw_array *lw_linspace(lw_device *device, lw_dtype dtype, lw_array *start, lw_array *stop,
                             int64_t count, int32_t endpoint);

// Diagonal k of a matrix has the elements at which column - row is k: 0 is the main one.

// A matrix with ones on diagonal k, and zeros elsewhere.
LW_API lw_array *lw_eye(lw_device *device, lw_dtype dtype, int64_t row_count, int64_t column_count,
                        int64_t k);

// The same with n rows, n columns and k = 0.
LW_API lw_array *lw_identity(lw_device *device, lw_dtype dtype, int64_t n);

// The matrices in the last two axes of x, with zeros above, or below, diagonal k.
LW_API lw_array *lw_tril(lw_array *x, int64_t k);
LW_API lw_array *lw_triu(lw_array *x, int64_t k);

typedef int32_t lw_grid_indexing;
enum {
    LW_GRID_XY = 0, // As LW_GRID_IJ, with the first two axes swapped.
    LW_GRID_IJ = 1, // Array i lies along axis i.
};

// Repeats each of `count` 1-d arrays over the grid that they span. `grids` receives `count` new
// arrays, each with the dtype of its source, or NULLs after a failure.
LW_API lw_status lw_meshgrid(int32_t count, lw_array *const *arrays, lw_grid_indexing indexing,
                             lw_array **grids);

#endif
