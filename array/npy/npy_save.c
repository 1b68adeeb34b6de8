// Writes C order, little-endian, in the lowest version whose header can be long enough.
#include "array/npy/npy_input.h"
#include "array/npy/output_file.h"
#include "array/types/cast.h"
#include "core/error.h"
#include "core/text.h"

#include <lanewise/npy.h>
#include <lanewise/view.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DATA_ALIGNMENT = 64 };

typedef struct writer {
    output_file *file;
    npy_item item;
    char *piece;
    char *cleaned; // Its padding stays zero, so equal arrays give equal files.
} writer;

// The header

static lw_status check_describable(lw_dtype dtype, int depth) {
    if (dtype == LW_BFLOAT16)
        return FAIL(LW_ERROR_DTYPE, "the .npy format has no bfloat16: cast it to float32, which "
                                    "holds it exactly");

    const dtype_info *info = dtype_of(dtype);
    if (info->field_count > 0 && depth == NPY_MAX_STRUCT_DEPTH)
        return FAIL(LW_ERROR_DTYPE, "structs nest more than %d deep; save their fields", depth);

    for (int32_t i = 0; i < info->field_count; i++)
        TRY(check_describable(info->fields[i].dtype, depth + 1));
    return LW_OK;
}

static void add_padding_field(text *out, int32_t size) {
    if (size > 0) text_format(out, ", ('', '|V%d')", size);
}

static void add_type(text *out, lw_dtype dtype) {
    const dtype_info *info = dtype_of(dtype);
    if (info->kind != LW_KIND_STRUCT) {
        text_format(out, "'%c%c%d'", info->size == 1 ? '|' : '<', npy_kind_letter(info->kind),
                    info->size);
        return;
    }

    int32_t end = 0;
    for (int32_t i = 0; i < info->field_count; i++) {
        const lw_field *field = &info->fields[i];
        add_padding_field(out, info->offsets[i] - end);

        text_format(out, "%s('%s', ", i == 0 ? "[" : ", ", field->name);
        add_type(out, field->dtype);
        if (field->length > 0) text_format(out, ", (%d,)", field->length);
        text_add(out, ")");

        end = info->offsets[i] + dtype_of(field->dtype)->size * (field->length ? field->length : 1);
    }
    add_padding_field(out, info->size - end);
    text_add(out, "]");
}

static void add_dict(text *out, const lw_array *array) {
    text_add(out, "{'descr': ");
    add_type(out, lw_array_dtype(array));

    text_add(out, ", 'fortran_order': False, 'shape': (");
    for (int32_t axis = 0; axis < lw_array_ndim(array); axis++)
        text_format(out, "%s%" PRId64, axis > 0 ? ", " : "", lw_array_shape(array)[axis]);
    text_add(out, lw_array_ndim(array) == 1 ? ",), }" : "), }");
}

static lw_status write_header(output_file *file, const lw_array *array) {
    AUTO_TEXT(dict);
    add_dict(&dict, array);
    TRY(text_check(&dict));

    bool is_short = dict.length + DATA_ALIGNMENT <= UINT16_MAX;
    char version[] = {is_short ? 1 : 2, 0};
    size_t length_size = is_short ? 2 : 4;

    size_t unpadded = NPY_MAGIC_SIZE + sizeof version + length_size + dict.length + 1;
    int padding = (int)(-unpadded % DATA_ALIGNMENT);
    uint32_t length = (uint32_t)dict.length + padding + 1;

    AUTO_TEXT(header);
    text_add(&header, NPY_MAGIC);
    text_add_bytes(&header, version, sizeof version);
    text_add_bytes(&header, (const char *)&length, length_size);
    text_format(&header, "%s%*s\n", text_string(&dict), padding, "");
    TRY(text_check(&header));

    return output_file_write(file, header.data, header.length);
}

// The items

static int64_t bytes_of(const lw_array *array) {
    return lw_array_size(array) * dtype_of(lw_array_dtype(array))->size;
}

static lw_status write_piece(writer *to, lw_array *piece) {
    TRY(lw_array_read(piece, to->piece, bytes_of(piece)));
    if (npy_item_is_plain(&to->item))
        return output_file_write(to->file, to->piece, bytes_of(piece));

    npy_item_convert(&to->item, to->piece, lw_array_size(piece), to->cleaned);
    return output_file_write(to->file, to->cleaned, bytes_of(piece));
}

// Cuts `part` along its first axis: into runs of rows that fit a piece, or else into single rows.
static lw_status write_items(writer *to, lw_array *part) {
    if (!part) return fail_earlier();
    if (bytes_of(part) <= NPY_PIECE_BYTES) return write_piece(to, part);

    int64_t rows = lw_array_shape(part)[0];
    int64_t run = NPY_PIECE_BYTES / (bytes_of(part) / rows);
    for (int64_t row = 0; row < rows; row += run ? run : 1) {
        LW_AUTO(lw_array) *next =
            run ? lw_slice(part, 0, row, row + run, 1) : lw_index(part, 0, row);
        TRY(write_items(to, next));
    }
    return LW_OK;
}

static lw_status write_array(output_file *file, lw_array *array) {
    int64_t room = bytes_of(array) < NPY_PIECE_BYTES ? bytes_of(array) : NPY_PIECE_BYTES;
    writer to = {.file = file, .piece = allocate(2 * room)};
    if (!to.piece) return LW_ERROR_MEMORY;

    to.cleaned = to.piece + room;
    npy_item_native(lw_array_dtype(array), &to.item);
    lw_status status = write_items(&to, array);
    free(to.piece);
    return status;
}

// Whole files

static lw_status check_saveable(const lw_array *array, const char *path) {
    if (!array) return fail_earlier();
    if (!path) return FAIL(LW_ERROR_ARGUMENT, "the path is NULL");
    return check_describable(lw_array_dtype(array), 0);
}

static lw_status blame_path(lw_status status, const char *path) {
    if (status != LW_OK) error_format("cannot save \"%s\": %s", path, error_cause());
    return status;
}

static lw_status write_zeros(output_file *file, lw_array *array) {
    return output_file_extend(file, bytes_of(array));
}

static lw_status write_file(lw_array *array, const char *path,
                            lw_status write_data(output_file *file, lw_array *array)) {
    __attribute__((cleanup(output_file_close))) output_file file;
    TRY(output_file_open(path, &file));
    TRY(write_header(&file, array));
    TRY(write_data(&file, array));
    return output_file_commit(&file);
}

lw_status lw_save(lw_array *array, const char *path) {
    ENTER();
    TRY(check_saveable(array, path));
    TRY(lw_evaluate(1, &array));
    return blame_path(write_file(array, path, write_array), path);
}

lw_status lw_npy_create(const char *path, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    static const char zero[MAX_ITEM_SIZE] = {0};

    ENTER();
    LW_AUTO(lw_array) *item = lw_scalar(dtype, zero);
    LW_AUTO(lw_array) *zeros = lw_broadcast_to(item, ndim, shape);
    TRY(check_saveable(zeros, path));
    return blame_path(write_file(zeros, path, write_zeros), path);
}

// Rows of a file

static lw_status check_fit(const npy_header *header, const lw_array *rows, int64_t first) {
    lw_dtype dtype = lw_array_dtype(rows);
    if (!are_alike(header->item.dtype, dtype))
        return FAIL(LW_ERROR_DTYPE, "it holds %s, not %s", dtype_of(header->item.dtype)->name,
                    dtype_of(dtype)->name);
    if (header->fortran_order || !npy_item_is_native(&header->item))
        return FAIL(LW_ERROR_FORMAT, "its items are not in the order and the form that lw_save "
                                     "gives them: load and save it first");

    const int64_t *shape = lw_array_shape(rows);
    int32_t ndim = lw_array_ndim(rows);
    if (ndim == 0 || ndim != header->ndim ||
        memcmp(shape + 1, header->shape + 1, (ndim - 1) * sizeof *shape) != 0)
        return FAIL(LW_ERROR_SHAPE, "its rows have another shape than the array's");
    return npy_check_rows(header, first, shape[0]);
}

static lw_status write_rows(lw_array *rows, const char *path, int64_t first) {
    AUTO_NPY_INPUT(existing);
    TRY(npy_open(path, O_RDWR, &existing));
    TRY(check_fit(&existing.header, rows, first));
    TRY(npy_skip(&existing, first * npy_row_step(&existing.header)));

    output_file file = {.descriptor = existing.file, .folder = -1};
    TRY(write_array(&file, rows));
    return output_file_flush(&file);
}

lw_status lw_save_rows(lw_array *rows, const char *path, int64_t first) {
    ENTER();
    TRY(check_saveable(rows, path));
    TRY(lw_evaluate(1, &rows));
    return blame_path(write_rows(rows, path, first), path);
}
