// Writing a file so that it is replaced whole or not at all.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_OUTPUT_FILE_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_OUTPUT_FILE_H

#include "array/exchange/npy/open_file.h"

#include <limits.h>

typedef struct output_file {
    open_file contents; // The new ones.
    int folder; // That holds the file; -1 for a pipe or a device, which is written in place.
    char name[NAME_MAX + 1];
    char draft[64]; // The new contents' name in the folder, while they have one.
} output_file;

#define AUTO_OUTPUT_FILE(name) __attribute__((cleanup(output_file_close))) output_file name

// Follows symbolic links, and refuses a file that may not be written. Whether or not this
// succeeds, output_file_close must follow.
lw_status output_file_open(const char *path, output_file *out);

// Appends zeros, which take no room where the file system allows that.
lw_status output_file_extend(output_file *file, int64_t size);

// Puts what was written on the disk, and then in the old file's place, with the old file's mode.
lw_status output_file_commit(output_file *file);

// Discards whatever was not committed.
void output_file_close(output_file *file);

#endif
