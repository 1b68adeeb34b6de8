#include "array/exchange/npy/output.h"

#include "array/array.h"
#include "array/direct.h"
#include "array/exchange/npy/header.h"
#include "core/base/error.h"

#include <lanewise/view.h>

#include <inttypes.h>
#include <stdlib.h>

enum { DATA_ALIGNMENT = 64 };

// The header

lw_status npy_check_saveable(const lw_array *array) {
    if (!array) return fail_earlier();
    if (dtype_of(array->dtype)->depth <= NPY_MAX_STRUCT_DEPTH) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "structs nest more than %d deep; save their fields",
                NPY_MAX_STRUCT_DEPTH);
}

// As a string of Python's.
static void add_name(text *out, const char *name) {
    text_add(out, "'");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at == '\\' || *at == '\'') text_add(out, "\\");
        text_format(out, *at < ' ' ? "\\x%02x" : "%c", *at);
    }
    text_add(out, "'");
}

static void add_padding_field(text *out, int32_t size) {
    if (size > 0) text_format(out, ", ('', '|V%d')", size);
}

static void add_type(text *out, lw_dtype dtype) {
    const dtype_info *info = dtype_of(dtype);
    if (info->kind != LW_KIND_STRUCT) {
        text_format(out, "'%c%c%d'", info->size == 1 ? '|' : '<', npy_type_letter(dtype),
                    info->size);
        return;
    }

    int32_t end = 0;
    for (int32_t i = 0; i < info->field_count; i++) {
        const lw_field *field = &info->fields[i];
        add_padding_field(out, info->offsets[i] - end);

        text_add(out, i == 0 ? "[(" : ", (");
        add_name(out, field->name);
        text_add(out, ", ");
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

// Only version 3 is UTF-8.
static char version_for(const text *dict) {
    for (size_t i = 0; i < dict->length; i++)
        if (dict->data[i] & 0x80) return 3;
    return dict->length + DATA_ALIGNMENT <= UINT16_MAX ? 1 : 2;
}

lw_status npy_make_header(const lw_array *array, text *out) {
    AUTO_TEXT(dict);
    add_dict(&dict, array);
    TRY(text_check(&dict));

    if (dict.length + DATA_ALIGNMENT > NPY_MAX_HEADER_BYTES)
        return FAIL(LW_ERROR_DTYPE, "its fields need a header of %zu bytes, and the most is %d",
                    dict.length + DATA_ALIGNMENT, NPY_MAX_HEADER_BYTES);

    char version[] = {version_for(&dict), 0};
    size_t length_size = version[0] == 1 ? 2 : 4;

    size_t unpadded = NPY_MAGIC_SIZE + sizeof version + length_size + dict.length + 1;
    int padding = (int)(-unpadded % DATA_ALIGNMENT);
    uint32_t length = (uint32_t)dict.length + padding + 1;

    text_add(out, NPY_MAGIC);
    text_add_bytes(out, version, sizeof version);
    text_add_bytes(out, (const char *)&length, length_size);
    text_format(out, "%s%*s\n", text_string(&dict), padding, "");
    return text_check(out);
}

// The elements

lw_status npy_output_begin(lw_array *array, npy_output *out) {
    int64_t room = array_bytes(array) < NPY_PIECE_BYTES ? array_bytes(array) : NPY_PIECE_BYTES;
    *out = (npy_output){.piece = allocate(2 * room)};
    if (!out->piece) return LW_ERROR_MEMORY;

    out->array = array->device ? array_snapshot(array) : lw_array_retain(array);
    if (!out->array) return fail_earlier();

    out->cleaned = out->piece + room;
    return npy_element_native(array->dtype, &out->element);
}

void npy_output_end(npy_output *output) {
    npy_element_free(&output->element);
    lw_array_release(output->array);
    free(output->piece);
    *output = (npy_output){0};
}

// The piece of `part` from element `first` on: a run of its rows, or else a piece of one row.
static lw_array *piece_of(lw_array *part, int64_t first) {
    if (!part || array_bytes(part) <= NPY_PIECE_BYTES) return lw_array_retain(part);

    int64_t rows = lw_array_shape(part)[0];
    int64_t row_size = lw_array_size(part) / rows;
    int64_t run = NPY_PIECE_BYTES / (array_bytes(part) / rows);
    if (run > 0) return lw_slice(part, 0, first / row_size, first / row_size + run, 1);

    LW_AUTO(lw_array) *row = lw_index(part, 0, first / row_size);
    return piece_of(row, first % row_size);
}

lw_status npy_output_next(npy_output *output, const char **bytes, int64_t *size) {
    *size = 0;
    if (output->elements_done == lw_array_size(output->array)) return LW_OK;

    LW_AUTO(lw_array) *piece = piece_of(output->array, output->elements_done);
    if (!piece) return fail_earlier();
    TRY(lw_array_read(piece, output->piece, array_bytes(piece)));

    bool is_plain = npy_element_is_plain(&output->element);
    if (!is_plain)
        npy_element_convert(&output->element, output->piece, lw_array_size(piece), output->cleaned);

    *bytes = is_plain ? output->piece : output->cleaned;
    *size = array_bytes(piece);
    output->elements_done += lw_array_size(piece);
    return LW_OK;
}
