// Reads a file once, from start to end and never past the array, so a pipe will do.
#include "array/npy/npy_header.h"
#include "core/error.h"

#include <lanewise/npy.h>
#include <lanewise/view.h>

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

static lw_status read_all(int file, void *out, int64_t size, const char *part) {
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
    TRY(read_all(file, version, sizeof version, "header"));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return FAIL(LW_ERROR_FORMAT, "its version is %d.%d, and only 1.0, 2.0 and 3.0 exist",
                    version[0], version[1]);

    uint32_t length = 0;
    TRY(read_all(file, &length, version[0] == 1 ? 2 : 4, "header"));
    if (length > MAX_HEADER_BYTES)
        return FAIL(LW_ERROR_FORMAT, "its header claims %" PRIu32 " bytes, and the most is %d",
                    length, MAX_HEADER_BYTES);

    char *source = allocate(length + 1);
    if (!source) return LW_ERROR_MEMORY;

    lw_status status = read_all(file, source, length, "header");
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

// `stored` and `converted` each have room for `piece_length` items.
static lw_status read_pieces(int file, const npy_item *item, lw_array *flat, int64_t piece_length,
                             char *stored, char *converted) {
    bool is_plain = npy_item_is_plain(item);

    for (int64_t first = 0; first < lw_array_size(flat); first += piece_length) {
        LW_AUTO(lw_array) *piece = lw_slice(flat, 0, first, first + piece_length, 1);
        if (!piece) return fail_earlier();

        int64_t count = lw_array_size(piece);
        TRY(read_all(file, stored, count * item->stored_size, "data"));
        if (!is_plain) npy_item_convert(item, stored, count, converted);
        TRY(lw_array_write(piece, is_plain ? stored : converted,
                           count * dtype_of(item->dtype)->size));
    }
    return LW_OK;
}

static lw_status read_items(int file, const npy_item *item, lw_array *array) {
    int64_t length = lw_array_size(array);
    LW_AUTO(lw_array) *flat = lw_reshape(array, 1, &length);
    if (!flat) return fail_earlier();

    int64_t both_sizes = item->stored_size + dtype_of(item->dtype)->size;
    if (length > NPY_PIECE_BYTES / both_sizes) length = NPY_PIECE_BYTES / both_sizes;

    char *room = allocate(length * both_sizes);
    if (!room) return LW_ERROR_MEMORY;

    lw_status status =
        read_pieces(file, item, flat, length, room, room + length * item->stored_size);
    free(room);
    return status;
}

static lw_array *read_array(lw_device *device, int file) {
    npy_header header;
    TRY_NULL(read_header(file, &header));
    TRY_NULL(check_length(file, &header));

    // A file in Fortran order holds the transpose, in C order.
    int64_t stored_shape[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < header.ndim; axis++)
        stored_shape[axis] = header.shape[header.fortran_order ? header.ndim - 1 - axis : axis];

    LW_AUTO(lw_array) *stored = lw_empty(device, header.item.dtype, header.ndim, stored_shape);
    TRY_NULL(read_items(file, &header.item, stored));

    if (header.fortran_order) return lw_permute_dims(stored, LW_ALL_AXES, NULL);
    return lw_array_retain(stored);
}

lw_array *lw_load(lw_device *device, const char *path) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    if (!path) return FAIL_NULL(LW_ERROR_ARGUMENT, "the path is NULL");

    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0) return FAIL_NULL(LW_ERROR_FILE, "cannot load \"%s\": %s", path, strerror(errno));

    lw_array *array = read_array(device, file);
    close(file);

    if (!array) error_format("cannot load \"%s\": %s", path, error_cause());
    return array;
}
