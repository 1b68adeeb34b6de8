// NumPy's .npy files. Both calls wait, and move the items in pieces of bounded size.
#ifndef LANEWISE_NPY_H
#define LANEWISE_NPY_H

#include <lanewise/array.h>

// Loads a file of version 1, 2 or 3, in either byte order. Fortran order becomes strides.
LW_API lw_array *lw_load(lw_device *device, const char *path);

// Evaluates and saves `array`. A file at `path` is replaced whole or not at all. The format has no
// bfloat16.
LW_API lw_status lw_save(lw_array *array, const char *path);

#endif
