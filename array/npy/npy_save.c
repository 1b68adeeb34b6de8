// Writes C order, little-endian, in the lowest version whose header can be long enough.
#include "array/npy/npy_header.h"
#include "array/npy/output_file.h"
#include "core/error.h"
#include "core/text.h"

#include <lanewise/npy.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <stdlib.h>

enum { DATA_ALIGNMENT = 64 };

typedef struct writer {
    output_file file;
    npy_item item;
    char *piece;
    char *cleaned; // Its padding stays zero, so equal arrays give equal files.
} writer;

// The header

static lw_status check_describable(lw_dtype dtype) {
    if (dtype == LW_BFLOAT16)
        return FAIL(LW_ERROR_DTYPE, "the .npy format has no bfloat16: cast it to float32, which "
                                    "holds it exactly");

    const dtype_info *info = dtype_of(dtype);
    for (int32_t i = 0; i < info->field_count; i++) TRY(check_describable(info->fields[i].dtype));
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
        return output_file_write(&to->file, to->piece, bytes_of(piece));

    npy_item_convert(&to->item, to->piece, lw_array_size(piece), to->cleaned);
    return output_file_write(&to->file, to->cleaned, bytes_of(piece));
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

static lw_status write_file(writer *to, lw_array *array, const char *path) {
    TRY(output_file_open(path, &to->file));
    TRY(write_header(&to->file, array));
    TRY(write_items(to, array));
    return output_file_commit(&to->file);
}

lw_status lw_save(lw_array *array, const char *path) {
    ENTER();
    if (!array) return fail_earlier();
    if (!path) return FAIL(LW_ERROR_ARGUMENT, "the path is NULL");
    TRY(check_describable(lw_array_dtype(array)));
    TRY(lw_evaluate(1, &array));

    int64_t room = bytes_of(array) < NPY_PIECE_BYTES ? bytes_of(array) : NPY_PIECE_BYTES;
    writer to = {.piece = allocate(2 * room)};
    if (!to.piece) return LW_ERROR_MEMORY;

    to.cleaned = to.piece + room;
    npy_item_native(lw_array_dtype(array), &to.item);
    lw_status status = write_file(&to, array, path);

    output_file_close(&to.file);
    free(to.piece);

    if (status != LW_OK) error_format("cannot save \"%s\": %s", path, error_cause());
    return status;
}
