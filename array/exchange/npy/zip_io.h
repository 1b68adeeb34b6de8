// An lw_io that can seek, opened by libzip.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_ZIP_IO_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_ZIP_IO_H

#include "array/exchange/npy/io.h"

#include <zip.h>

typedef struct zip_io {
    lw_io io;
    int64_t origin;         // Where in the file the archive's offsets count from.
    int64_t position, size; // From there.
    bool is_in_place;       // The file is known to be at the position.
    bool has_failed;        // In a callback, and the last error says why.
    zip_error_t error;      // What libzip is told then.
} zip_io;

// `file` must stay where it is while the archive is open. With a size of 0 it gives a new one,
// which zip_close writes from the position on.
zip_t *zip_io_open(zip_io *file);

// The failure behind an error of libzip's, or of a callback.
lw_status zip_io_fail(zip_io *file, zip_error_t *error);

// Ends a callback of libzip's, whose result is `result` unless `status` is a failure.
zip_int64_t zip_io_answer(zip_io *file, lw_status status, zip_int64_t result);

#endif
