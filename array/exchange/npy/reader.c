// The calls that load: they tell a .npy file from an archive, and find an array by its name.
#include "array/exchange/npy/archive_input.h"
#include "array/exchange/npy/load.h"
#include "array/exchange/npy/open_file.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/references.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NAMES_IN_A_MESSAGE = 20 };

struct lw_reader {
    references references;
    pthread_mutex_t lock; // Held across waits and callbacks, which core/base/lock.h's may not be.
    text name;            // Empty if the file has none.
    lw_dtype raw_dtype;

    atomic_int user_count; // The threads that have or await the lock,
    _Atomic pid_t process; // and where they are.

    open_file file;         // Unless the caller has given an lw_io.
    archive_input *archive; // NULL for a .npy file,
    npy_input only;         // which is this.
};

static lw_status blame_file(const lw_reader *reader, lw_status status) {
    return io_blame(status, "load", reader->name.data);
}

static lw_status lock_reader(lw_reader *reader) {
    if (reader->user_count > 0 && reader->process != getpid())
        return blame_file(reader, FAIL(LW_ERROR_UNAVAILABLE,
                                       "another thread was reading it at the fork: open it again"));

    reader->process = getpid();
    reader->user_count++;
    pthread_mutex_lock(&reader->lock);
    return LW_OK;
}

static void unlock_reader(lw_reader *reader) {
    pthread_mutex_unlock(&reader->lock);
    reader->user_count--;
}

// Opening

static lw_reader *reader_create(const char *name, const lw_reader_options *options) {
    lw_reader_options own;
    TRY_NULL(options_read(&own, sizeof own, options));
    if (own.raw_dtype != LW_INFER) TRY_NULL(dtype_check(own.raw_dtype));
    if (own.raw_dtype >= END_OF_NUMBERS)
        return FAIL_NULL(LW_ERROR_DTYPE, "the raw dtype must be a number type, not %s",
                         dtype_of(own.raw_dtype)->name);

    LW_AUTO(lw_reader) *reader = allocate(sizeof *reader);
    if (!reader) return NULL;

    *reader = (lw_reader){1, PTHREAD_MUTEX_INITIALIZER, .raw_dtype = own.raw_dtype, .file = {-1}};
    if (name) text_add(&reader->name, name);
    return text_check(&reader->name) == LW_OK ? lw_reader_retain(reader) : NULL;
}

static lw_status begin_reading(lw_reader *reader, const lw_io *io) {
    bool is_archive = false;
    TRY(npy_read_magic(io, &is_archive));
    if (!is_archive) return npy_read_header(io, reader->raw_dtype, &reader->only);

    reader->archive = archive_input_open(io);
    return reader->archive ? LW_OK : fail_earlier();
}

// A caller's file is not measured, since it may have to unpack all of itself to find its end.
static lw_status open_path(lw_reader *reader, const char *path) {
    TRY(open_file_at(AT_FDCWD, path, O_RDONLY, &reader->file));
    lw_io io = open_file_io(&reader->file);
    TRY(begin_reading(reader, &io));
    return io.seek && !reader->archive ? npy_measure(&reader->only) : LW_OK;
}

lw_reader *lw_reader_open(const char *path, const lw_reader_options *options) {
    ENTER();
    if (!path) return FAIL_NULL(LW_ERROR_ARGUMENT, "the path is NULL");

    LW_AUTO(lw_reader) *reader = reader_create(path, options);
    if (!reader) return NULL;

    TRY_NULL(blame_file(reader, open_path(reader, path)));
    return lw_reader_retain(reader);
}

lw_reader *lw_reader_open_io(const lw_io *io, const lw_reader_options *options) {
    ENTER();
    lw_io own;
    TRY_NULL(io_accept(io, false, &own));

    LW_AUTO(lw_reader) *reader = reader_create(own.name, options);
    if (!reader) return NULL;

    TRY_NULL(blame_file(reader, begin_reading(reader, &own)));
    return lw_reader_retain(reader);
}

lw_reader *lw_reader_retain(lw_reader *reader) {
    if (reader) reference_add(&reader->references);
    return reader;
}

void lw_reader_release(lw_reader *reader) {
    if (!reader || !reference_drop(&reader->references)) return;

    archive_input_close(reader->archive);
    npy_input_free(&reader->only);
    open_file_close(&reader->file);
    text_free(&reader->name);
    free(reader);
}

// Names

int32_t lw_reader_is_archive(const lw_reader *reader) {
    ENTER();
    return reader ? reader->archive != NULL : (fail_earlier(), -1);
}

int64_t lw_reader_count(const lw_reader *reader) {
    ENTER();
    if (!reader) return fail_earlier(), -1;

    return reader->archive ? archive_input_count(reader->archive) : 1;
}

const char *lw_reader_name(const lw_reader *reader, int64_t index) {
    ENTER();
    if (!reader) return FAIL_EARLIER_NULL();
    if (index < 0 || index >= lw_reader_count(reader))
        return FAIL_NULL(LW_ERROR_INDEX, "there are %" PRId64 " arrays, and no array %" PRId64,
                         lw_reader_count(reader), index);

    return reader->archive ? archive_input_name(reader->archive, index) : "";
}

static lw_status fail_to_find(const lw_reader *reader, const char *name) {
    int64_t count = lw_reader_count(reader);
    if (!reader->archive)
        return FAIL(LW_ERROR_ARGUMENT, "it is no archive, and so has no array \"%s\"", name);
    if (count == 0) return FAIL(LW_ERROR_ARGUMENT, "it is an empty archive");

    AUTO_TEXT(names);
    for (int64_t i = 0; i < count && i <= MOST_NAMES_IN_A_MESSAGE; i++)
        text_add_item(&names, i < MOST_NAMES_IN_A_MESSAGE ? lw_reader_name(reader, i) : "...");
    if (name)
        return FAIL(LW_ERROR_ARGUMENT, "it has no array \"%s\". It has: %s", name,
                    text_string(&names));
    return FAIL(LW_ERROR_FORMAT, "it is a zip archive of several arrays; load one by its name: %s",
                text_string(&names));
}

static lw_status find_array(const lw_reader *reader, const char *name, int64_t *index) {
    if (!name)
        *index = lw_reader_count(reader) == 1 ? 0 : -1;
    else
        *index = reader->archive ? archive_input_find(reader->archive, name) : name[0] ? -1 : 0;
    return *index >= 0 ? LW_OK : blame_file(reader, fail_to_find(reader, name));
}

static lw_status blame_array(const lw_reader *reader, int64_t index, lw_status status) {
    if (status != LW_OK && reader->archive)
        error_format("array \"%s\": %s", lw_reader_name(reader, index), error_cause());
    return blame_file(reader, status);
}

// Arrays

static lw_array *load_member(lw_device *device, lw_reader *reader, int64_t index,
                             const row_range *rows) {
    AUTO_NPY_INPUT(input);
    TRY_NULL(archive_input_begin(reader->archive, index, reader->raw_dtype, &input));

    LW_AUTO(lw_array) *array = npy_load(device, &input, rows);
    return array && archive_input_verify(&input) == LW_OK ? lw_array_retain(array) : NULL;
}

static lw_array *load(lw_device *device, lw_reader *reader, const char *name,
                      const row_range *rows) {
    if (!device || !reader) return FAIL_EARLIER_NULL();

    int64_t index;
    TRY_NULL(find_array(reader, name, &index));

    TRY_NULL(lock_reader(reader));
    lw_array *array = reader->archive ? load_member(device, reader, index, rows)
                                      : npy_load(device, &reader->only, rows);
    unlock_reader(reader);

    if (!array) blame_array(reader, index, lw_error_status());
    return array;
}

lw_array *lw_reader_load(lw_device *device, lw_reader *reader, const char *name) {
    ENTER();
    return load(device, reader, name, NULL);
}

lw_array *lw_reader_load_rows(lw_device *device, lw_reader *reader, const char *name, int64_t first,
                              int64_t count) {
    ENTER();
    return load(device, reader, name, &(row_range){first, count});
}

lw_status lw_reader_describe(lw_reader *reader, const char *name, lw_dtype *dtype, int32_t *ndim,
                             int64_t *shape) {
    ENTER();
    if (!reader) return fail_earlier();

    int64_t index;
    TRY(find_array(reader, name, &index));

    AUTO_NPY_INPUT(member);
    if (reader->archive) {
        TRY(lock_reader(reader));
        lw_status status = archive_input_begin(reader->archive, index, reader->raw_dtype, &member);
        unlock_reader(reader);
        TRY(blame_array(reader, index, status));
    }

    const npy_header *header = reader->archive ? &member.header : &reader->only.header;
    if (dtype) *dtype = header->element.dtype;
    if (ndim) *ndim = header->ndim;
    if (shape) memcpy(shape, header->shape, header->ndim * sizeof *shape);
    return LW_OK;
}

// By path

lw_array *lw_load(lw_device *device, const char *path) {
    ENTER();
    LW_AUTO(lw_reader) *reader = device ? lw_reader_open(path, NULL) : NULL;
    return lw_reader_load(device, reader, NULL);
}

lw_array *lw_load_rows(lw_device *device, const char *path, int64_t first, int64_t count) {
    ENTER();
    LW_AUTO(lw_reader) *reader = device ? lw_reader_open(path, NULL) : NULL;
    return lw_reader_load_rows(device, reader, NULL, first, count);
}

lw_status lw_npy_describe(const char *path, lw_dtype *dtype, int32_t *ndim, int64_t *shape) {
    ENTER();
    LW_AUTO(lw_reader) *reader = lw_reader_open(path, NULL);
    return lw_reader_describe(reader, NULL, dtype, ndim, shape);
}
