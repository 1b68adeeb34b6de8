// NumPy's .npy files. These calls wait, and move the items in pieces of bounded size.
#ifndef LANEWISE_NPY_H
#define LANEWISE_NPY_H

#include <lanewise/array.h>

// Loads a file of version 1, 2 or 3, in either byte order. Fortran order becomes strides.
LW_API lw_array *lw_load(lw_device *device, const char *path);

// Evaluates and saves `array`. A file at `path` is replaced whole or not at all. The format has no
// bfloat16.
LW_API lw_status lw_save(lw_array *array, const char *path);

// A file in parts. Its rows are the indices along its first axis.

// What a file holds. `shape` has room for LW_MAX_DIMS extents. Any output may be NULL.
LW_API lw_status lw_npy_describe(const char *path, lw_dtype *dtype, int32_t *ndim, int64_t *shape);

// lw_load for `count` rows from `first` on, all of which the file must have. It reads no others.
LW_API lw_array *lw_load_rows(lw_device *device, const char *path, int64_t first, int64_t count);

// Saves a file of zeros as lw_save would, but without writing each of them.
LW_API lw_status lw_npy_create(const char *path, lw_dtype dtype, int32_t ndim,
                               const int64_t *shape);

// Writes over the rows from `first` on of a file that lw_save or lw_npy_create has made. The file
// must have those rows already, with the dtype and the other extents of `rows`. Several processes
// may write other rows meanwhile. After a failure, some of the items may have been written.
LW_API lw_status lw_save_rows(lw_array *rows, const char *path, int64_t first);

#endif
