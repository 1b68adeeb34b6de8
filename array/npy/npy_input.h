// A .npy file that is open, with its header read.
#ifndef LANEWISE_ARRAY_NPY_NPY_INPUT_H
#define LANEWISE_ARRAY_NPY_NPY_INPUT_H

#include "array/npy/npy_header.h"

typedef struct npy_input {
    int file;
    npy_header header;
} npy_input;

#define AUTO_NPY_INPUT(name) __attribute__((cleanup(npy_close))) npy_input name = {.file = -1}

// Leaves the file at its first item. `mode` is O_RDONLY or O_RDWR.
lw_status npy_open(const char *path, int mode, npy_input *out);
void npy_close(npy_input *input);

// `part` is what a message calls the place where the file ends too early.
lw_status npy_read(int file, void *out, int64_t size, const char *part);

lw_status npy_skip(const npy_input *input, int64_t items);

// The items in the file from the start of one row to that of the next.
int64_t npy_row_step(const npy_header *header);

// Fails unless the file has `count` rows from `first` on.
lw_status npy_check_rows(const npy_header *header, int64_t first, int64_t count);

#endif
