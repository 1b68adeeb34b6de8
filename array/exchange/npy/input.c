#include "array/exchange/npy/input.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void npy_input_free(npy_input *input) {
    npy_element_free(&input->header.element);
}

lw_status npy_read_magic(const lw_io *io, bool *is_archive) {
    static const struct {
        const char *start;
        const char *explanation;
    } other_formats[] = {
        {"PK", "it is a zip archive, as .npz files are"},
        {"\x1f\x8b", "it is compressed with gzip; decompress it first"},
        {"BZh", "it is compressed with bzip2; decompress it first"},
        {"\3757zXZ", "it is compressed with xz; decompress it first"},
        {"\x28\xb5\x2f\xfd", "it is compressed with zstd; decompress it first"},
        {"\x80", "it is a pickle; write it with np.save"},
        {"\x89HDF", "it is an HDF5 file; write its arrays with np.save"},
        {"versio", "it may be a Git LFS pointer; fetch the real file with `git lfs pull`"},
        {"<", "it may be a web page that was downloaded in the file's place"},
        {"\xef\xbf\xbdNUM", "it has been rewritten as text; copy it again as binary data"},
        {"\xc2\x93NUMP", "it has been rewritten as text; copy it again as binary data"},
        {"", "it does not start with \\x93NUMPY; write it with np.save"},
    };

    char magic[NPY_MAGIC_SIZE] = {0};
    int64_t got = 0;
    TRY(io_read(io, magic, NPY_MAGIC_SIZE, &got));
    if (got == 0) return FAIL(LW_ERROR_FORMAT, "the file is empty");

    if (is_archive) *is_archive = memcmp(magic, "PK", 2) == 0;
    if (memcmp(magic, NPY_MAGIC, got) == 0 || (is_archive && *is_archive)) return LW_OK;

    size_t i = 0;
    while (memcmp(magic, other_formats[i].start, strlen(other_formats[i].start)) != 0) i++;
    return FAIL(LW_ERROR_FORMAT, "this is not a .npy file: %s", other_formats[i].explanation);
}

static lw_status read_header_part(npy_input *input, void *out, int64_t size) {
    int64_t got = 0;
    TRY(io_read(&input->io, out, size, &got));
    input->data_start += got;
    return got == size ? LW_OK
                       : FAIL(LW_ERROR_FORMAT, "the file is truncated: it ends in its header");
}

static lw_status count_data(npy_input *input) {
    const npy_header *header = &input->header;
    input->data_size = header->element.stored_size;
    for (int32_t axis = 0; axis < header->ndim; axis++)
        if (__builtin_mul_overflow(input->data_size, header->shape[axis], &input->data_size))
            return FAIL(LW_ERROR_OVERFLOW, "the shape in its header has too many items");
    return LW_OK;
}

lw_status npy_read_header(const lw_io *io, lw_dtype raw_dtype, npy_input *out) {
    *out = (npy_input){.io = *io, .data_start = NPY_MAGIC_SIZE};

    uint8_t version[2] = {0};
    TRY(read_header_part(out, version, sizeof version));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return FAIL(LW_ERROR_FORMAT, "its version is %d.%d, and only 1.0, 2.0 and 3.0 exist",
                    version[0], version[1]);

    uint32_t length = 0;
    TRY(read_header_part(out, &length, version[0] == 1 ? 2 : 4));
    if (length > NPY_MAX_HEADER_BYTES)
        return FAIL(LW_ERROR_FORMAT, "its header claims %" PRIu32 " bytes, and the most is %d",
                    length, NPY_MAX_HEADER_BYTES);

    char *source = allocate(length + 1);
    if (!source) return LW_ERROR_MEMORY;

    lw_status status = read_header_part(out, source, length);
    if (status == LW_OK) status = npy_header_parse(source, version[0], raw_dtype, &out->header);
    free(source);
    return status == LW_OK ? count_data(out) : status;
}

static lw_status fail_truncated(const npy_input *input, int64_t present) {
    return FAIL(LW_ERROR_FORMAT,
                "the file is truncated: its shape needs %" PRId64
                " bytes of data, and it has %" PRId64,
                input->data_size, present);
}

lw_status npy_check_size(const npy_input *input, int64_t size) {
    int64_t present = size - input->data_start;
    return present >= input->data_size ? LW_OK : fail_truncated(input, present);
}

lw_status npy_measure(npy_input *input) {
    const lw_io *io = &input->io;
    int64_t size = io->seek(io->context, 0, SEEK_END);
    if (size < 0 || io->seek(io->context, input->data_start, SEEK_SET) < 0) return fail_earlier();

    input->is_measured = true;
    return npy_check_size(input, size);
}

lw_status npy_read(npy_input *input, void *out, int64_t size) {
    int64_t got = 0;
    lw_status status = io_read(&input->io, out, size, &got);
    input->position += got;
    return status == LW_OK && got < size ? fail_truncated(input, input->position) : status;
}

lw_status npy_move(npy_input *input, int64_t position) {
    const lw_io *io = &input->io;
    int64_t distance = position - input->position;
    if (distance == 0) return LW_OK;
    if (distance < 0 && !io->seek)
        return FAIL(LW_ERROR_FILE, "it cannot seek, and those elements have been read already");

    int64_t moved = distance;
    lw_status status = LW_OK;
    if (!io->seek)
        status = io_pass_on(io, NULL, distance, &moved);
    else if (io->seek(io->context, distance, SEEK_CUR) < 0)
        return fail_earlier();

    input->position += moved;
    return status == LW_OK && moved != distance ? fail_truncated(input, input->position) : status;
}

lw_status npy_check_rows(const npy_header *header, int64_t first, int64_t count) {
    if (header->ndim == 0) return FAIL(LW_ERROR_SHAPE, "its array is 0-d, and so has no rows");
    if (first >= 0 && count >= 0 && count <= header->shape[0] - first) return LW_OK;

    return FAIL(LW_ERROR_INDEX, "it has %" PRId64 " rows, and not %" PRId64 " from row %" PRId64,
                header->shape[0], count, first);
}

// A header without rows has not been checked for overflow, and its step is never taken.
int64_t npy_row_step(const npy_header *header) {
    uint64_t elements = 1;
    for (int32_t axis = 1; axis < header->ndim; axis++) elements *= (uint64_t)header->shape[axis];
    return (int64_t)((header->fortran_order && elements != 0 ? 1 : elements) *
                     header->element.stored_size);
}
