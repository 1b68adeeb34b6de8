// A whole file is read once, from start to end and never past the array, so a pipe will do.
#include "array/npy/npy_input.h"
#include "core/error.h"

#include <lanewise/npy.h>
#include <lanewise/view.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

// The items that are wanted of a file lie in runs, with equal gaps between them.
typedef struct runs {
    const npy_input *input;
    int64_t length, gap;
    int64_t left; // Of the present run.
} runs;

static lw_status read_stored(runs *from, char *out, int64_t count) {
    int64_t item_size = from->input->header.item.stored_size;
    while (count > 0) {
        if (from->left == 0) {
            TRY(npy_skip(from->input, from->gap));
            from->left = from->length;
        }

        int64_t taken = count < from->left ? count : from->left;
        TRY(npy_read(from->input->file, out, taken * item_size, "data"));
        out += taken * item_size;
        count -= taken;
        from->left -= taken;
    }
    return LW_OK;
}

// `stored` and `converted` each have room for `piece_length` items.
static lw_status read_pieces(runs *from, lw_array *flat, int64_t piece_length, char *stored,
                             char *converted) {
    const npy_item *item = &from->input->header.item;
    bool is_plain = npy_item_is_plain(item);

    for (int64_t first = 0; first < lw_array_size(flat); first += piece_length) {
        LW_AUTO(lw_array) *piece = lw_slice(flat, 0, first, first + piece_length, 1);
        if (!piece) return fail_earlier();

        int64_t count = lw_array_size(piece);
        TRY(read_stored(from, stored, count));
        if (!is_plain) npy_item_convert(item, stored, count, converted);
        TRY(lw_array_write(piece, is_plain ? stored : converted,
                           count * dtype_of(item->dtype)->size));
    }
    return LW_OK;
}

static lw_status read_items(runs *from, lw_array *array) {
    const npy_item *item = &from->input->header.item;
    int64_t length = lw_array_size(array);
    LW_AUTO(lw_array) *flat = lw_reshape(array, 1, &length);
    if (!flat) return fail_earlier();

    int64_t both_sizes = item->stored_size + dtype_of(item->dtype)->size;
    if (length > NPY_PIECE_BYTES / both_sizes) length = NPY_PIECE_BYTES / both_sizes;

    char *room = allocate(length * both_sizes);
    if (!room) return LW_ERROR_MEMORY;

    lw_status status = read_pieces(from, flat, length, room, room + length * item->stored_size);
    free(room);
    return status;
}

// The items of `from`, as an array of this shape in the file's order.
static lw_array *read_array(lw_device *device, runs from, const int64_t *shape) {
    const npy_header *header = &from.input->header;

    // A file in Fortran order holds the transpose, in C order.
    int64_t stored_shape[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < header->ndim; axis++)
        stored_shape[axis] = shape[header->fortran_order ? header->ndim - 1 - axis : axis];

    LW_AUTO(lw_array) *stored = lw_empty(device, header->item.dtype, header->ndim, stored_shape);
    TRY_NULL(read_items(&from, stored));

    if (header->fortran_order) return lw_permute_dims(stored, LW_ALL_AXES, NULL);
    return lw_array_retain(stored);
}

static lw_array *load_whole(lw_device *device, const char *path) {
    AUTO_NPY_INPUT(input);
    TRY_NULL(npy_open(path, O_RDONLY, &input));
    return read_array(device, (runs){&input, .left = INT64_MAX}, input.header.shape);
}

static lw_array *load_rows(lw_device *device, const char *path, int64_t first, int64_t count) {
    AUTO_NPY_INPUT(input);
    const npy_header *header = &input.header;
    TRY_NULL(npy_open(path, O_RDONLY, &input));
    TRY_NULL(npy_check_rows(header, first, count));

    int64_t shape[LW_MAX_DIMS];
    memcpy(shape, header->shape, sizeof shape);
    shape[0] = count;

    TRY_NULL(npy_skip(&input, first * npy_row_step(header)));
    runs from = {&input, count, header->shape[0] - count, count};
    if (!header->fortran_order) from.left = INT64_MAX;
    return read_array(device, from, shape);
}

static lw_status check_path(const char *path) {
    return path ? LW_OK : FAIL(LW_ERROR_ARGUMENT, "the path is NULL");
}

static lw_status fail_to_load(const char *path) {
    error_format("cannot load \"%s\": %s", path, error_cause());
    return lw_error_status();
}

lw_array *lw_load(lw_device *device, const char *path) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_path(path));

    lw_array *array = load_whole(device, path);
    if (!array) fail_to_load(path);
    return array;
}

lw_array *lw_load_rows(lw_device *device, const char *path, int64_t first, int64_t count) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_path(path));

    lw_array *array = load_rows(device, path, first, count);
    if (!array) fail_to_load(path);
    return array;
}

lw_status lw_npy_describe(const char *path, lw_dtype *dtype, int32_t *ndim, int64_t *shape) {
    ENTER();
    TRY(check_path(path));

    AUTO_NPY_INPUT(input);
    if (npy_open(path, O_RDONLY, &input) != LW_OK) return fail_to_load(path);

    if (dtype) *dtype = input.header.item.dtype;
    if (ndim) *ndim = input.header.ndim;
    if (shape) memcpy(shape, input.header.shape, input.header.ndim * sizeof *shape);
    return LW_OK;
}
