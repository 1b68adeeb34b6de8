// The members of a zip archive, of which one can be open at a time.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_ARCHIVE_INPUT_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_ARCHIVE_INPUT_H

#include "array/exchange/npy/input.h"

typedef struct archive_input archive_input;

// Reads the directory of an archive that npy_read_magic has found. `io` is copied.
archive_input *archive_input_open(const lw_io *io);
void archive_input_close(archive_input *archive);

// The names lack ".npy". Folders are left out, and of members with one name the last counts.
int64_t archive_input_count(const archive_input *archive);
const char *archive_input_name(const archive_input *archive, int64_t index);

// The index of the member with this name, with or without ".npy", or -1.
int64_t archive_input_find(const archive_input *archive, const char *name);

// Opens a member and reads its header, which must agree with the size in the directory.
lw_status archive_input_begin(archive_input *archive, int64_t index, lw_dtype raw_dtype,
                              npy_input *out);

// Reads the rest of the member, and verifies its checksum.
lw_status archive_input_verify(npy_input *input);

#endif
