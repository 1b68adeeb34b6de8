// From the elements of a .npy file to an array.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_LOAD_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_LOAD_H

#include "array/exchange/npy/input.h"

typedef struct row_range {
    int64_t first, count;
} row_range;

// `rows` is NULL for the whole array.
lw_array *npy_load(lw_device *device, npy_input *file, const row_range *rows);

#endif
