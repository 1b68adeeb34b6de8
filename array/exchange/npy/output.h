// An array in the .npy format: in C order, little-endian, in the lowest version that fits.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_OUTPUT_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_OUTPUT_H

#include "array/exchange/npy/element.h"
#include "core/base/text.h"

#include <lanewise/array.h>

// Fails for what cannot be saved, so that no file need be touched for it.
lw_status npy_check_saveable(const lw_array *array);

// All that comes before the elements.
lw_status npy_make_header(const lw_array *array, text *out);

// The elements, a piece at a time, as they were at the beginning whatever other threads write.
typedef struct npy_output {
    lw_array *array;
    int64_t elements_done;
    npy_element element;
    char *piece;
    char *cleaned; // Its padding stays zero, so equal arrays give equal files.
} npy_output;

// npy_output_end follows, after a failure too, and leaves zeros.
lw_status npy_output_begin(lw_array *array, npy_output *out);
void npy_output_end(npy_output *output);

// The next piece, which lasts until the next call. At the end its size is 0.
lw_status npy_output_next(npy_output *output, const char **bytes, int64_t *size);

#endif
