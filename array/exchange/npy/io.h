// Moving bytes through an lw_io, which stands for a caller's file, a descriptor or a member of an
// archive alike.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_IO_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_IO_H

#include <lanewise/npy.h>

#include <stdbool.h>

// Checks and copies a caller's description, which must be able to write, or else to read.
lw_status io_accept(const lw_io *given, bool writes, lw_io *out);

// Reads `size` bytes, or fewer at the end of the file. The count holds after a failure too, here
// and in io_pass_on.
lw_status io_read(const lw_io *io, void *out, int64_t size, int64_t *got);

lw_status io_write(const lw_io *io, const void *bytes, int64_t size);

// Reads `from` up to its end or to `limit` bytes, and writes them to `to` unless that is NULL.
lw_status io_pass_on(const lw_io *from, const lw_io *to, int64_t limit, int64_t *passed);

// Puts 'cannot VERB "name": ' in front of the failure, if `status` is one.
lw_status io_blame(lw_status status, const char *verb, const char *name);

#endif
