#include "array/exchange/npy/load.h"

#include "array/direct.h"
#include "core/base/error.h"
#include "core/device/device.h"

#include <lanewise/foreign.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Where a file's length is unknown, an array is allocated only once this part of it has arrived.
enum { EVIDENCE_DIVISOR = 8 };

// The elements that are wanted of a file lie in runs, with equal gaps between them.
typedef struct runs {
    npy_input *input;
    int64_t length, gap; // In bytes,
    int64_t left;        // as is this, of the present run.
} runs;

static lw_status read_stored(runs *from, char *out, int64_t size) {
    while (size > 0) {
        if (from->left == 0) {
            TRY(npy_move(from->input, from->input->position + from->gap));
            from->left = from->length;
        }

        int64_t taken = size < from->left ? size : from->left;
        TRY(npy_read(from->input, out, taken));
        out += taken;
        size -= taken;
        from->left -= taken;
    }
    return LW_OK;
}

// `stored` and `converted` each have room for `piece_length` elements.
static lw_status read_pieces(runs *from, lw_array *flat, int64_t piece_length, char *stored,
                             char *converted) {
    const npy_element *element = &from->input->header.element;
    bool is_plain = npy_element_is_plain(element);

    for (int64_t first = 0; first < lw_array_size(flat); first += piece_length) {
        LW_AUTO(lw_array) *piece = lw_slice(flat, 0, first, first + piece_length, 1);
        if (!piece) return fail_earlier();

        int64_t count = lw_array_size(piece);
        TRY(read_stored(from, stored, count * element->stored_size));
        if (!is_plain) npy_element_convert(element, stored, count, converted);
        TRY(lw_array_write(piece, is_plain ? stored : converted,
                           count * dtype_of(element->dtype)->size));
    }
    return LW_OK;
}

static lw_status fill(runs *from, lw_array *flat) {
    if (!flat) return fail_earlier();

    const npy_element *element = &from->input->header.element;
    int64_t both_sizes = element->stored_size + dtype_of(element->dtype)->size;
    int64_t length = lw_array_size(flat);
    if (length > NPY_PIECE_BYTES / both_sizes) length = NPY_PIECE_BYTES / both_sizes;

    char *room = allocate(length * both_sizes);
    if (!room) return LW_ERROR_MEMORY;

    lw_status status = read_pieces(from, flat, length, room, room + length * element->stored_size);
    free(room);
    return status;
}

static lw_status check_room(const lw_device *device, int64_t bytes) {
    if ((uint64_t)bytes <= device_pool_limit(device)) return LW_OK;

    return FAIL(LW_ERROR_MEMORY,
                "the array claims %" PRId64 " bytes, and %s has room for %" PRIu64 "", bytes,
                lw_device_name(device), device_pool_limit(device));
}

// The first `count` of `total` elements, as a 1-d array. It grows in steps, so that a false header
// cannot claim much memory, and one that cannot fit is refused after the first step.
static lw_array *read_elements(lw_device *device, runs *from, int64_t count, int64_t total) {
    lw_dtype dtype = from->input->header.element.dtype;
    bool is_trusted = from->input->is_measured || count <= NPY_PIECE_BYTES / dtype_of(dtype)->size;
    int64_t early_count = is_trusted ? 0 : count / EVIDENCE_DIVISOR;

    LW_AUTO(lw_array) *early = early_count ? read_elements(device, from, early_count, total) : NULL;
    if (early_count && !early) return NULL;
    if (early) TRY_NULL(check_room(device, total * dtype_of(dtype)->size));

    LW_AUTO(lw_array) *all = lw_empty(device, dtype, 1, &count);
    LW_AUTO(lw_array) *rest = lw_slice(all, 0, early_count, count, 1);
    if (early && rest) TRY_NULL(lw_array_copy_to(early, buffer_of(all), 0));
    TRY_NULL(fill(from, rest));
    return lw_array_retain(all);
}

// The elements of `from`, as an array of this shape in the file's order.
static lw_array *read_array(lw_device *device, runs from, const int64_t *shape) {
    const npy_header *header = &from.input->header;

    // A file in Fortran order holds the transpose, in C order.
    int64_t stored_shape[LW_MAX_DIMS];
    for (int32_t axis = 0; axis < header->ndim; axis++)
        stored_shape[axis] = shape[header->fortran_order ? header->ndim - 1 - axis : axis];

    layout where;
    TRY_NULL(check_new_array(device, header->element.dtype, header->ndim, stored_shape, &where));
    LW_AUTO(lw_array) *flat =
        read_elements(device, &from, layout_size(&where), layout_size(&where));
    LW_AUTO(lw_array) *stored = flat ? array_view(flat, &where) : NULL;

    if (header->fortran_order) return lw_permute_dims(stored, LW_ALL_AXES, NULL);
    return lw_array_retain(stored);
}

lw_array *npy_load(lw_device *device, npy_input *file, const row_range *rows) {
    const npy_header *header = &file->header;
    runs from = {file, .left = INT64_MAX};
    if (!rows) return npy_move(file, 0) == LW_OK ? read_array(device, from, header->shape) : NULL;

    TRY_NULL(npy_check_rows(header, rows->first, rows->count));
    int64_t shape[LW_MAX_DIMS];
    memcpy(shape, header->shape, sizeof shape);
    shape[0] = rows->count;

    int64_t step = npy_row_step(header);
    TRY_NULL(npy_move(file, rows->first * step));
    if (header->fortran_order) {
        from.left = from.length = rows->count * step;
        from.gap = (header->shape[0] - rows->count) * step;
    }
    return read_array(device, from, shape);
}
