// A file descriptor as an lw_io. Every wait for it can be interrupted.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_OPEN_FILE_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_OPEN_FILE_H

#include "array/exchange/npy/io.h"

typedef struct open_file {
    int descriptor;  // -1 if there is none.
    bool is_regular; // Only such a file can seek.

    // Kept here, because a forked child would share the descriptor's own.
    int64_t position;
} open_file;

// Opens `path` within `folder`, as openat does. A file that is appended to counts as not regular.
lw_status open_file_at(int folder, const char *path, int flags, open_file *out);
void open_file_close(open_file *file);

// Refers to `file`, which must stay where it is.
lw_io open_file_io(open_file *file);

// Waits for a write lock on `size` bytes from the position on, which lasts until the file is
// closed.
lw_status open_file_lock(open_file *file, int64_t size);

// Puts what was written on the disk.
lw_status open_file_flush(open_file *file);

// The failure for an errno.
lw_status fail_with(int code);

#endif
