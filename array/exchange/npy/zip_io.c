#include "array/exchange/npy/zip_io.h"

#include "core/base/error.h"

zip_int64_t zip_io_answer(zip_io *file, lw_status status, zip_int64_t result) {
    if (status == LW_OK) return result;

    file->has_failed = true;
    file->is_in_place = false;
    zip_error_set(&file->error, ZIP_ER_READ, 0);
    return -1;
}

static lw_status take_position(zip_io *file) {
    if (file->has_failed) return fail_earlier();
    if (file->is_in_place) return LW_OK;

    file->is_in_place = true;
    int64_t wanted = file->origin + file->position;
    return file->io.seek(file->io.context, wanted, SEEK_SET) < 0 ? fail_earlier() : LW_OK;
}

static zip_int64_t read_bytes(zip_io *file, void *out, int64_t size) {
    int64_t got = 0;
    lw_status status = take_position(file);
    if (status == LW_OK) status = io_read(&file->io, out, size, &got);

    file->position += got;
    return zip_io_answer(file, status, got);
}

static zip_int64_t write_bytes(zip_io *file, const void *bytes, int64_t size) {
    lw_status status = take_position(file);
    if (status == LW_OK) status = io_write(&file->io, bytes, size);

    file->position += size;
    if (file->position > file->size) file->size = file->position;
    return zip_io_answer(file, status, size);
}

static zip_int64_t move(zip_io *file, void *arguments, zip_uint64_t size) {
    int64_t position =
        zip_source_seek_compute_offset(file->position, file->size, arguments, size, &file->error);
    if (position < 0) return -1;

    if (position != file->position) file->is_in_place = false;
    file->position = position;
    return 0;
}

static zip_int64_t describe(const zip_io *file, zip_stat_t *out) {
    out->size = file->size;
    out->valid |= ZIP_STAT_SIZE;
    return sizeof *out;
}

// Opening, committing and the like are left to the file's owner.
static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    zip_io *file = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: return describe(file, data);
    case ZIP_SOURCE_READ: return read_bytes(file, data, (int64_t)size);
    case ZIP_SOURCE_WRITE: return write_bytes(file, data, (int64_t)size);
    case ZIP_SOURCE_SEEK:
    case ZIP_SOURCE_SEEK_WRITE: return move(file, data, size);
    case ZIP_SOURCE_TELL:
    case ZIP_SOURCE_TELL_WRITE: return file->position;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&file->error, data, size);
    default: return 0;
    }
}

zip_t *zip_io_open(zip_io *file) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(serve, file, &error);
    zip_t *zip = source
                     ? zip_open_from_source(source, file->size ? ZIP_RDONLY : ZIP_TRUNCATE, &error)
                     : NULL;
    if (!zip) {
        zip_io_fail(file, &error);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return zip;
}

lw_status zip_io_fail(zip_io *file, zip_error_t *error) {
    if (file->has_failed) return fail_earlier();

    switch (zip_error_code_zip(error)) {
    case ZIP_ER_MEMORY: return FAIL(LW_ERROR_MEMORY, "the host is out of memory");
    case ZIP_ER_NOPASSWD: return FAIL(LW_ERROR_FORMAT, "it is encrypted");
    case ZIP_ER_COMPNOTSUPP:
        return FAIL(LW_ERROR_FORMAT, "its method of compression is not supported: unzip it first");
    case ZIP_ER_CRC:
        return FAIL(LW_ERROR_FORMAT, "the archive is damaged: the checksum (CRC-32) is wrong");
    case ZIP_ER_NOZIP:
        return FAIL(LW_ERROR_FORMAT, "the archive is damaged: the list of members at its end is "
                                     "missing or malformed, so it may be truncated");
    default: return FAIL(LW_ERROR_FORMAT, "the archive is damaged: %s", zip_error_strerror(error));
    }
}
