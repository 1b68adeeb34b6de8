#include "array/npy/npy_input.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_HEADER_BYTES = 1 << 20 };

// Reads `size` bytes, or fewer at the end of the file.
static lw_status read_some(int file, char *out, int64_t size, int64_t *got) {
    for (*got = 0; *got < size;) {
        ssize_t count = read(file, out + *got, size - *got);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return FAIL(LW_ERROR_FILE, "%s", strerror(errno));
        if (count > 0) *got += count;
    }
    return LW_OK;
}

lw_status npy_read(int file, void *out, int64_t size, const char *part) {
    int64_t got = 0;
    TRY(read_some(file, out, size, &got));
    if (got < size) return FAIL(LW_ERROR_FORMAT, "the file is truncated: it ends in its %s", part);
    return LW_OK;
}

static lw_status read_magic(int file) {
    static const struct {
        const char *start;
        const char *explanation;
    } other_formats[] = {
        {"PK", "it is a zip archive, as .npz files are; unzip it and load an array from it"},
        {"\x1f\x8b", "it is compressed with gzip; decompress it first"},
        {"\x80", "it is a pickle; write it with np.save"},
        {"versio", "it may be a Git LFS pointer; fetch the real file"},
        {"", "it does not start with \\x93NUMPY; write it with np.save"},
    };

    char magic[NPY_MAGIC_SIZE] = {0};
    int64_t got = 0;
    TRY(read_some(file, magic, NPY_MAGIC_SIZE, &got));
    if (got == 0) return FAIL(LW_ERROR_FORMAT, "the file is empty");
    if (memcmp(magic, NPY_MAGIC, got) == 0) return LW_OK;

    size_t i = 0;
    while (memcmp(magic, other_formats[i].start, strlen(other_formats[i].start)) != 0) i++;
    return FAIL(LW_ERROR_FORMAT, "this is not a .npy file: %s", other_formats[i].explanation);
}

static lw_status read_header(int file, npy_header *out) {
    TRY(read_magic(file));

    uint8_t version[2] = {0};
    TRY(npy_read(file, version, sizeof version, "header"));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return FAIL(LW_ERROR_FORMAT, "its version is %d.%d, and only 1.0, 2.0 and 3.0 exist",
                    version[0], version[1]);

    uint32_t length = 0;
    TRY(npy_read(file, &length, version[0] == 1 ? 2 : 4, "header"));
    if (length > MAX_HEADER_BYTES)
        return FAIL(LW_ERROR_FORMAT, "its header claims %" PRIu32 " bytes, and the most is %d",
                    length, MAX_HEADER_BYTES);

    char *source = allocate(length + 1);
    if (!source) return LW_ERROR_MEMORY;

    lw_status status = npy_read(file, source, length, "header");
    if (status == LW_OK) status = npy_header_parse(source, out);
    free(source);
    return status;
}

// So that a damaged header is not answered by a vast allocation.
static lw_status check_length(int file, const npy_header *header) {
    int64_t needed = header->item.stored_size;
    for (int32_t axis = 0; axis < header->ndim; axis++)
        if (__builtin_mul_overflow(needed, header->shape[axis], &needed))
            return FAIL(LW_ERROR_OVERFLOW, "the shape in its header has too many items");

    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode)) return LW_OK;

    int64_t present = facts.st_size - lseek(file, 0, SEEK_CUR);
    if (present >= needed) return LW_OK;
    return FAIL(LW_ERROR_FORMAT,
                "the file is truncated: its shape needs %" PRId64
                " bytes of data, and it has %" PRId64,
                needed, present);
}

lw_status npy_open(const char *path, int mode, npy_input *out) {
    out->file = open(path, mode | O_CLOEXEC | O_NOCTTY);
    if (out->file < 0) return FAIL(LW_ERROR_FILE, "%s", strerror(errno));

    TRY(read_header(out->file, &out->header));
    return check_length(out->file, &out->header);
}

void npy_close(npy_input *input) {
    if (input->file >= 0) close(input->file);
}

lw_status npy_check_rows(const npy_header *header, int64_t first, int64_t count) {
    if (header->ndim == 0) return FAIL(LW_ERROR_SHAPE, "its array is 0-d, and so has no rows");
    if (first >= 0 && count >= 0 && count <= header->shape[0] - first) return LW_OK;

    return FAIL(LW_ERROR_INDEX, "it has %" PRId64 " rows, and not %" PRId64 " from row %" PRId64,
                header->shape[0], count, first);
}

// A header without rows has not been checked for overflow, and its step is never taken.
int64_t npy_row_step(const npy_header *header) {
    uint64_t step = 1;
    for (int32_t axis = 1; axis < header->ndim; axis++) step *= (uint64_t)header->shape[axis];
    return header->fortran_order && step != 0 ? 1 : (int64_t)step;
}

lw_status npy_skip(const npy_input *input, int64_t items) {
    if (items == 0 || lseek(input->file, items * input->header.item.stored_size, SEEK_CUR) >= 0)
        return LW_OK;

    return FAIL(LW_ERROR_FILE, "%s", strerror(errno));
}
