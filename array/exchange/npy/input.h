// The bytes of one array in the .npy format, which are read from start to end and never past it.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_INPUT_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_INPUT_H

#include "array/exchange/npy/header.h"
#include "array/exchange/npy/io.h"

typedef struct npy_input {
    lw_io io;
    npy_header header;
    int64_t data_start; // The size of all that comes before the elements.
    int64_t data_size;  // What the header claims.
    int64_t position;   // Within the elements.
    bool is_measured;   // The file is known to be as long as that.
} npy_input;

#define AUTO_NPY_INPUT(name) __attribute__((cleanup(npy_input_free))) npy_input name = {0}
void npy_input_free(npy_input *input);

// Reads the first bytes of a file, and fails with the name of its format unless that is .npy. With
// `is_archive`, which may be NULL, it takes a zip archive too.
lw_status npy_read_magic(const lw_io *io, bool *is_archive);

// Reads on from there, up to the first element.
lw_status npy_read_header(const lw_io *io, lw_dtype raw_dtype, npy_input *out);

// Fails if a file of `size` bytes is too short for its header's shape.
lw_status npy_check_size(const npy_input *input, int64_t size);

// The same for a file that starts at 0 and can seek.
lw_status npy_measure(npy_input *input);

lw_status npy_read(npy_input *input, void *out, int64_t size);

// Moves to `position` within the elements. Only a file that can seek goes back.
lw_status npy_move(npy_input *input, int64_t position);

// The bytes in the file from the start of one row to that of the next.
int64_t npy_row_step(const npy_header *header);

// Fails unless the file has `count` rows from `first` on.
lw_status npy_check_rows(const npy_header *header, int64_t first, int64_t count);

#endif
