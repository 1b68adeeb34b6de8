// The calls that write .npz files.
#include "array/array.h"
#include "array/exchange/npy/output.h"
#include "array/exchange/npy/output_file.h"
#include "array/exchange/npy/zip_io.h"
#include "core/base/error.h"
#include "core/base/hash_table.h"
#include "core/base/options.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = UINT16_MAX - (sizeof ".npy" - 1),
    DEFLATE_LEVEL = 6,
    EARLIEST_DATE = 1 << 5 | 1, // 1 January 1980, so that equal arrays give equal files.
};

// A checked call.
typedef struct contents {
    int32_t count;
    const char *const *names;
    lw_array *const *arrays;
    lw_archive_options options;
} contents;

static lw_status check_name(const char *name, name_table *earlier) {
    if (!name) return FAIL(LW_ERROR_ARGUMENT, "the name of an array is NULL");
    if (strlen(name) > MAX_NAME_BYTES)
        return FAIL(LW_ERROR_ARGUMENT, "the name \"%.20s...\" is longer than %d bytes", name,
                    MAX_NAME_BYTES);
    if (!is_utf8(name)) return FAIL(LW_ERROR_ARGUMENT, "the name \"%s\" is not UTF-8", name);
    if (name_table_find(earlier, name))
        return FAIL(LW_ERROR_ARGUMENT, "two arrays are called \"%s\"", name);
    return name_table_add(earlier, name, name);
}

static lw_status prepare(contents *all, const lw_archive_options *options) {
    if (all->count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of arrays is %d", all->count);
    if (all->count > 0 && (!all->names || !all->arrays))
        return FAIL(LW_ERROR_ARGUMENT, "the list of %s is NULL", all->names ? "arrays" : "names");
    TRY(options_read(&all->options, sizeof all->options, options));

    AUTO_NAME_TABLE(earlier);
    for (int32_t i = 0; i < all->count; i++) {
        TRY(npy_check_saveable(all->arrays[i]));
        TRY(check_name(all->names[i], &earlier));
    }
    for (int32_t i = 0; i < all->count; i++) TRY(lw_array_check(all->arrays[i]));
    return LW_OK;
}

// One array as a .npy file, which libzip pulls its bytes from.

typedef struct member {
    zip_io *file;
    lw_array *array;
    text header;
    npy_output elements;
    const char *unread; // Of the header, or of the last piece.
    int64_t unread_size;
} member;

static zip_int64_t open_member(member *self) {
    self->unread = self->header.data;
    self->unread_size = (int64_t)self->header.length;
    return zip_io_answer(self->file, npy_output_begin(self->array, &self->elements), 0);
}

static zip_int64_t read_member(member *self, void *out, int64_t size) {
    lw_status status = LW_OK;
    if (self->unread_size == 0)
        status = npy_output_next(&self->elements, &self->unread, &self->unread_size);

    int64_t count = size < self->unread_size ? size : self->unread_size;
    memcpy(out, self->unread, count);
    self->unread += count;
    self->unread_size -= count;
    return zip_io_answer(self->file, status, count);
}

static zip_int64_t describe_member(const member *self, zip_stat_t *out) {
    out->size = self->header.length + array_bytes(self->array);
    out->valid |= ZIP_STAT_SIZE;
    return sizeof *out;
}

static zip_int64_t serve_member(void *context, void *data, zip_uint64_t size,
                                zip_source_cmd_t command) {
    member *self = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT: return describe_member(self, data);
    case ZIP_SOURCE_OPEN: return open_member(self);
    case ZIP_SOURCE_READ: return read_member(self, data, (int64_t)size);
    case ZIP_SOURCE_CLOSE: return npy_output_end(&self->elements), 0;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&self->file->error, data, size);
    default: return 0;
    }
}

// The archive

typedef struct archive_output {
    zip_io file;
    zip_t *zip;
    int32_t count;
    member *members;
} archive_output;

static void archive_output_free(archive_output *archive) {
    zip_discard(archive->zip);
    for (int32_t i = 0; i < archive->count; i++) {
        text_free(&archive->members[i].header);
        npy_output_end(&archive->members[i].elements);
    }
    free(archive->members);
}

static lw_status add_member(archive_output *archive, const char *name, lw_array *array,
                            bool is_compressed) {
    member *added = &archive->members[archive->count++];
    *added = (member){&archive->file, array};
    TRY(npy_make_header(array, &added->header));

    AUTO_TEXT(file_name);
    text_format(&file_name, "%s.npy", name);
    TRY(text_check(&file_name));

    zip_t *zip = archive->zip;
    zip_source_t *source = zip_source_function(zip, serve_member, added);
    int64_t entry = source ? zip_file_add(zip, file_name.data, source, ZIP_FL_ENC_UTF_8) : -1;
    if (entry < 0) zip_source_free(source);

    int32_t method = is_compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    bool is_added = entry >= 0 &&
                    zip_set_file_compression(zip, entry, method, DEFLATE_LEVEL) == 0 &&
                    zip_file_set_dostime(zip, entry, 0, EARLIEST_DATE, 0) == 0;
    return is_added ? LW_OK : zip_io_fail(&archive->file, zip_get_error(zip));
}

static lw_status write_directly(const contents *all, const lw_io *to) {
    __attribute__((cleanup(archive_output_free))) archive_output archive = {.file = {*to}};
    archive.file.position = to->seek(to->context, 0, SEEK_CUR);
    archive.members =
        archive.file.position < 0 ? NULL : allocate(all->count * sizeof *archive.members);
    archive.zip = archive.members ? zip_io_open(&archive.file) : NULL;
    if (!archive.zip) return fail_earlier();

    for (int32_t i = 0; i < all->count; i++)
        TRY(add_member(&archive, all->names[i], all->arrays[i], all->options.compressed));
    if (zip_close(archive.zip) != 0) return zip_io_fail(&archive.file, zip_get_error(archive.zip));

    archive.zip = NULL;
    return archive.file.has_failed ? fail_earlier() : LW_OK;
}

// libzip writes no empty archive, and goes back to each member's header to fill in its size.
static lw_status write_archive(const contents *all, const lw_io *to) {
    static const char empty[22] = "PK\5\6";
    if (all->count == 0) return io_write(to, empty, sizeof empty);
    if (to->seek) return write_directly(all, to);

    FILE *temporary = tmpfile();
    if (!temporary) return fail_with_errno(errno, "no temporary file can be made");

    open_file draft = {fileno(temporary), .is_regular = true};
    lw_io io = open_file_io(&draft);
    lw_status status = write_directly(all, &io);
    draft.position = 0;
    if (status == LW_OK) status = io_pass_on(&io, to, INT64_MAX, &(int64_t){0});

    (void)fclose(temporary);
    return status;
}

static lw_status write_file(const contents *all, const char *path) {
    AUTO_OUTPUT_FILE(file);
    TRY(output_file_open(path, &file));

    lw_io io = open_file_io(&file.contents);
    TRY(write_archive(all, &io));
    return output_file_commit(&file);
}

lw_status lw_save_archive(int32_t count, const char *const *names, lw_array *const *arrays,
                          const char *path, const lw_archive_options *options) {
    ENTER();
    contents all = {count, names, arrays};
    TRY(prepare(&all, options));
    if (!path) return FAIL(LW_ERROR_ARGUMENT, "the path is NULL");

    return io_blame(write_file(&all, path), "save", path);
}

lw_status lw_save_archive_to(int32_t count, const char *const *names, lw_array *const *arrays,
                             const lw_io *io, const lw_archive_options *options) {
    ENTER();
    contents all = {count, names, arrays};
    lw_io own;
    TRY(prepare(&all, options));
    TRY(io_accept(io, true, &own));
    return io_blame(write_archive(&all, &own), "save", own.name);
}
