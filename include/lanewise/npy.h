// NumPy's files: .npy, which holds one array, and .npz, a zip archive of named ones. These calls
// wait, and move the elements in pieces of bounded size.
#ifndef LANEWISE_NPY_H
#define LANEWISE_NPY_H

#include <lanewise/array.h>

// Loads a .npy file of version 1, 2 or 3, in either byte order, or an archive's only array. Fortran
// order becomes strides.
LW_API lw_array *lw_load(lw_device *device, const char *path);

// Evaluates and saves `array` as a .npy file. A file at `path` is replaced whole or not at all. The
// format has no name for bfloat16, which is saved as raw bytes: see lw_reader_options.
LW_API lw_status lw_save(lw_array *array, const char *path);

typedef struct lw_archive_options {
    uint32_t size;
    int32_t compressed; // Deflate the arrays, as np.savez_compressed does.
} lw_archive_options;

// lw_save for an archive of arrays with different names, which are UTF-8.
LW_API lw_status lw_save_archive(int32_t count, const char *const *names, lw_array *const *arrays,
                                 const char *path, const lw_archive_options *options);

// A file that has no path, such as one in memory. The functions act as POSIX's of the same names,
// but call lw_error_set before they give -1. Loading needs `read`, and saving `write`.
typedef struct lw_io {
    uint32_t size;
    const char *name; // For messages. May be NULL.
    void *context;
    int64_t (*read)(void *context, void *buffer, uint64_t size);
    int64_t (*write)(void *context, const void *buffer, uint64_t size);

    // May be NULL. An archive cannot be read then, and is written by way of a temporary file.
    int64_t (*seek)(void *context, int64_t offset, int32_t whence);
} lw_io;

// lw_save and lw_save_archive, at the file's present position. A failure may leave a part there.
LW_API lw_status lw_save_to(lw_array *array, const lw_io *io);
LW_API lw_status lw_save_archive_to(int32_t count, const char *const *names,
                                    lw_array *const *arrays, const lw_io *io,
                                    const lw_archive_options *options);

// A .npy or .npz file that is open for loading. Calls on one reader take turns.
typedef struct lw_reader lw_reader;

typedef struct lw_reader_options {
    uint32_t size;

    // The number type of whatever the file declares as raw bytes of that size. ml_dtypes and
    // lw_save write LW_BFLOAT16 so. Without it, raw bytes are refused.
    lw_dtype raw_dtype;
} lw_reader_options;

// Reads the header of a .npy file, or the list of an archive's names. The reader copies `io`, whose
// context must last as long as the reader. It never reads past the end of a .npy file's array.
LW_API lw_reader *lw_reader_open(const char *path, const lw_reader_options *options);
LW_API lw_reader *lw_reader_open_io(const lw_io *io, const lw_reader_options *options);

LW_API lw_reader *lw_reader_retain(lw_reader *reader);
LW_API void lw_reader_release(lw_reader *reader);
LW_DEFINE_AUTO(lw_reader)

// 1 for a .npz file, and 0 for a .npy file.
LW_API int32_t lw_reader_is_archive(const lw_reader *reader);

// The names of the arrays, without ".npy", which live as long as the reader. That of a .npy file's
// one array is "".
LW_API int64_t lw_reader_count(const lw_reader *reader);
LW_API const char *lw_reader_name(const lw_reader *reader, int64_t index);

// lw_load, lw_npy_describe and lw_load_rows for the array called `name`, which may be NULL if there
// is only one. An array that is damaged, or has no dtype here, fails without harm to the others.
LW_API lw_array *lw_reader_load(lw_device *device, lw_reader *reader, const char *name);
LW_API lw_status lw_reader_describe(lw_reader *reader, const char *name, lw_dtype *dtype,
                                    int32_t *ndim, int64_t *shape);
LW_API lw_array *lw_reader_load_rows(lw_device *device, lw_reader *reader, const char *name,
                                     int64_t first, int64_t count);

// A file in parts. Its rows are the indices along its first axis.

// What a file holds. `shape` has room for LW_MAX_DIMS extents. Any output may be NULL.
LW_API lw_status lw_npy_describe(const char *path, lw_dtype *dtype, int32_t *ndim, int64_t *shape);

// lw_load for `count` rows from `first` on, all of which the file must have. It reads no others,
// except to pass them in a pipe or to verify an archive's checksum.
LW_API lw_array *lw_load_rows(lw_device *device, const char *path, int64_t first, int64_t count);

// Saves a file of zeros as lw_save would, but without writing each of them.
LW_API lw_status lw_npy_create(const char *path, lw_dtype dtype, int32_t ndim,
                               const int64_t *shape);

// Writes over the rows from `first` on of a file that lw_save or lw_npy_create has made. The file
// must have those rows already, with the dtype and the other extents of `rows`. It holds an fcntl
// lock on their bytes, so other processes may write other rows meanwhile, over NFS too. After a
// failure, some of the elements may have been written.
LW_API lw_status lw_save_rows(lw_array *rows, const char *path, int64_t first);

#endif
