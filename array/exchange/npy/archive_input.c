#include "array/exchange/npy/archive_input.h"

#include "array/exchange/npy/zip_io.h"
#include "core/base/error.h"
#include "core/base/hash_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct member {
    int64_t index; // Among those that are listed,
    int64_t entry; // and in the archive's directory.
    char name[];
} member;

struct archive_input {
    zip_io file;
    zip_t *zip;
    zip_file_t *open_member;

    int64_t count;
    member **members;
    name_table by_name;
};

static lw_status fail_archive(archive_input *archive) {
    return zip_io_fail(&archive->file, zip_get_error(archive->zip));
}

// The directory

static size_t length_without_suffix(const char *name) {
    size_t length = strlen(name);
    return length >= 4 && strcmp(name + length - 4, ".npy") == 0 ? length - 4 : length;
}

static lw_status list_member(archive_input *archive, int64_t entry) {
    const char *name = zip_get_name(archive->zip, entry, 0);
    if (!name) return fail_archive(archive);
    if (name[0] && name[strlen(name) - 1] == '/') return LW_OK;

    size_t length = length_without_suffix(name);
    member *namesake = hash_table_find(&archive->by_name, name, length);
    if (namesake) {
        namesake->entry = entry;
        return LW_OK;
    }

    member *added = allocate(sizeof *added + length + 1);
    if (!added) return LW_ERROR_MEMORY;

    *added = (member){archive->count, entry};
    memcpy(added->name, name, length);
    archive->members[archive->count++] = added;
    return name_table_add(&archive->by_name, added->name, added);
}

// An archive that follows other bytes may count its offsets from the file's start or from its own.
static lw_status open_zip(archive_input *archive, const lw_io *io) {
    int64_t start = io->seek(io->context, 0, SEEK_CUR) - NPY_MAGIC_SIZE;
    int64_t size = start < -NPY_MAGIC_SIZE ? -1 : io->seek(io->context, 0, SEEK_END);
    if (size < 0) return fail_earlier();

    saved_error before = error_save();
    archive->file = (zip_io){*io, .size = size};
    archive->zip = zip_io_open(&archive->file);
    if (!archive->zip && !archive->file.has_failed && start > 0 && start < size) {
        archive->file = (zip_io){*io, .origin = start, .size = size - start};
        archive->zip = zip_io_open(&archive->file);
    }
    return error_settle(before, archive->zip ? LW_OK : fail_earlier());
}

static lw_status read_directory(archive_input *archive, const lw_io *io) {
    if (!io->seek)
        return FAIL(LW_ERROR_FILE, "it is a zip archive, as .npz files are, and those cannot be "
                                   "read from a pipe: save it to a file first");
    TRY(open_zip(archive, io));

    int64_t entries = zip_get_num_entries(archive->zip, 0);
    archive->members = allocate(entries * sizeof(member *));
    if (!archive->members) return LW_ERROR_MEMORY;

    for (int64_t entry = 0; entry < entries; entry++) TRY(list_member(archive, entry));
    return LW_OK;
}

archive_input *archive_input_open(const lw_io *io) {
    archive_input *archive = allocate(sizeof *archive);
    if (!archive || read_directory(archive, io) == LW_OK) return archive;

    archive_input_close(archive);
    return NULL;
}

static void close_member(archive_input *archive) {
    if (archive->open_member) zip_fclose(archive->open_member);
    archive->open_member = NULL;
}

void archive_input_close(archive_input *archive) {
    if (!archive) return;

    close_member(archive);
    zip_discard(archive->zip);
    for (int64_t i = 0; i < archive->count; i++) free(archive->members[i]);
    free(archive->members);
    name_table_free(&archive->by_name);
    free(archive);
}

int64_t archive_input_count(const archive_input *archive) {
    return archive->count;
}

const char *archive_input_name(const archive_input *archive, int64_t index) {
    return archive->members[index]->name;
}

int64_t archive_input_find(const archive_input *archive, const char *name) {
    const member *found = name_table_find(&archive->by_name, name);
    if (!found) found = hash_table_find(&archive->by_name, name, length_without_suffix(name));
    return found ? found->index : -1;
}

// One member

static int64_t read_member(void *context, void *buffer, uint64_t size) {
    archive_input *archive = context;
    int64_t count = zip_fread(archive->open_member, buffer, size);
    if (count >= 0 && !archive->file.has_failed) return count;

    return zip_io_fail(&archive->file, zip_file_get_error(archive->open_member)), -1;
}

static lw_status check_entry(const archive_input *archive, const zip_stat_t *facts) {
    uint64_t least_packed = facts->comp_method == ZIP_CM_STORE ? facts->size
                            : facts->comp_method == ZIP_CM_DEFLATE
                                ? facts->size / BEST_DEFLATE_RATIO
                                : 0;
    if (facts->size <= INT64_MAX && least_packed <= facts->comp_size &&
        facts->comp_size <= (uint64_t)archive->file.size)
        return LW_OK;

    return FAIL(LW_ERROR_FORMAT,
                "the archive is damaged: the member claims %" PRIu64 " bytes, packed into %" PRIu64
                ", which is more than it can hold",
                facts->size, facts->comp_size);
}

// Bytes after the array would have to be unpacked for the checksum, and there could be any number.
static lw_status fail_surplus(const npy_input *input) {
    return FAIL(LW_ERROR_FORMAT,
                "the archive is damaged: the member goes on after the %" PRId64
                " bytes of data that its shape needs",
                input->data_size);
}

lw_status archive_input_begin(archive_input *archive, int64_t index, lw_dtype raw_dtype,
                              npy_input *out) {
    close_member(archive);
    archive->file.has_failed = false;
    archive->file.is_in_place = false; // Its owner may have used it meanwhile.

    zip_stat_t facts;
    int64_t entry = archive->members[index]->entry;
    if (zip_stat_index(archive->zip, entry, 0, &facts) != 0) return fail_archive(archive);
    TRY(check_entry(archive, &facts));

    archive->open_member = zip_fopen_index(archive->zip, entry, 0);
    if (!archive->open_member) return fail_archive(archive);

    lw_io unpacked = {.context = archive, .read = read_member};
    TRY(npy_read_magic(&unpacked, NULL));
    TRY(npy_read_header(&unpacked, raw_dtype, out));
    TRY(npy_check_size(out, (int64_t)facts.size));

    out->is_measured = facts.comp_method == ZIP_CM_STORE;
    return (int64_t)facts.size - out->data_start > out->data_size ? fail_surplus(out) : LW_OK;
}

// libzip compares the checksum when a read finds the end.
lw_status archive_input_verify(npy_input *input) {
    int64_t surplus = 0;
    TRY(npy_move(input, input->data_size));
    TRY(io_read(&input->io, &(char){0}, 1, &surplus));
    return surplus ? fail_surplus(input) : LW_OK;
}
