// The header of a .npy file: a Python dict of 'descr', 'fortran_order' and 'shape'.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_HEADER_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_HEADER_H

#include "array/exchange/npy/element.h"

#include <lanewise/array.h>

// A file starts with these, two bytes of version, and the length of the header's text.
#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = sizeof NPY_MAGIC - 1 };
enum { NPY_MAX_HEADER_BYTES = 1 << 23, NPY_MAX_STRUCT_DEPTH = 16 };

typedef struct npy_header {
    npy_element element;
    bool fortran_order;
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
} npy_header;

// A struct dtype is called "record", and one in its field F is called "record_F". Where that is no
// name for a struct, a hash of it stands in place of F. `raw_dtype` is as in lw_reader_options.
// The caller frees the element, after a failure too.
lw_status npy_header_parse(const char *source, int version, lw_dtype raw_dtype, npy_header *out);

#endif
