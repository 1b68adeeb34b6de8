// From a caller's description of a struct to its row in the table of dtypes.
#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/hash_table.h"
#include "core/base/text.h"
#include "core/types/dtype.h"
#include "core/types/identifier.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = MAX_IDENTIFIER_LENGTH + 1, HASH_SUFFIX_LENGTH = 17 };

// A row and all that it points at.
typedef struct struct_row {
    dtype_info info;
    char name[NAME_SIZE];
    char c_name[NAME_SIZE + HASH_SUFFIX_LENGTH];
    lw_field *fields;
    int32_t *offsets;
    char **members;
} struct_row;

static lw_status check_field(const lw_field *field, name_table *earlier) {
    TRY(dtype_check(field->dtype));
    if (!field->name || field->name[0] == '\0')
        return FAIL(LW_ERROR_ARGUMENT, "the name of a field is %s", field->name ? "empty" : "NULL");
    if (!is_utf8(field->name))
        return FAIL(LW_ERROR_ARGUMENT, "the field name \"%s\" is not UTF-8", field->name);
    if (dtype_of(field->dtype)->depth == MAX_STRUCT_DEPTH)
        return FAIL(LW_ERROR_DTYPE, "structs nest more than %d deep", MAX_STRUCT_DEPTH);

    if (field->length < 0) {
        return FAIL(LW_ERROR_ARGUMENT, "field \"%s\" has the negative length %d", field->name,
                    field->length);
    }

    if (name_table_find(earlier, field->name))
        return FAIL(LW_ERROR_ARGUMENT, "two fields are called \"%s\"", field->name);
    return name_table_add(earlier, field->name, field);
}

static lw_status check_description(const char *name, int32_t count, const lw_field *fields) {
    TRY(identifier_check("struct", name));
    if (dtype_number_called(name) != LW_INFER) {
        return FAIL(LW_ERROR_ARGUMENT, "the struct name \"%s\" is that of a number type", name);
    }
    if (count < 1 || count > MAX_FIELDS) {
        return FAIL(LW_ERROR_ARGUMENT, "struct \"%s\" has %d fields, but must have 1 to %d", name,
                    count, MAX_FIELDS);
    }
    if (!fields) return FAIL(LW_ERROR_ARGUMENT, "the fields of struct \"%s\" are NULL", name);

    AUTO_NAME_TABLE(earlier);
    for (int32_t i = 0; i < count; i++) TRY(check_field(&fields[i], &earlier));
    return LW_OK;
}

static void free_row(struct_row *row) {
    for (int32_t i = 0; i < row->info.field_count; i++) {
        if (row->members[i] != row->fields[i].name) free(row->members[i]);
        free((char *)row->fields[i].name);
    }
    free(row->fields);
    free(row->offsets);
    free(row->members);
    free(row);
}

static lw_status copy_description(struct_row *row, const char *name, int32_t count,
                                  const lw_field *fields) {
    row->fields = allocate(count * sizeof *row->fields);
    row->offsets = allocate(count * sizeof *row->offsets);
    row->members = allocate(count * sizeof *row->members);
    if (!row->fields || !row->offsets || !row->members) return LW_ERROR_MEMORY;

    memcpy(row->name, name, strlen(name) + 1);
    row->info = (dtype_info){
        .name = row->name,
        .c_name = row->c_name,
        .kind = LW_KIND_STRUCT,
        .alignment = 1,
        .field_count = count,
        .fields = row->fields,
        .offsets = row->offsets,
        .members = (const char *const *)row->members,
    };

    for (int32_t i = 0; i < count; i++) {
        size_t size = strlen(fields[i].name) + 1;
        char *copy = allocate(size);
        if (!copy) return LW_ERROR_MEMORY;

        row->fields[i] = fields[i];
        row->fields[i].name = memcpy(copy, fields[i].name, size);
    }
    return LW_OK;
}

// Fields whose names are identifiers keep them, so those come first.
static lw_status name_members(struct_row *row) {
    AUTO_NAME_TABLE(taken);
    for (int32_t i = 0; i < row->info.field_count; i++) {
        if (!is_usable_identifier(row->fields[i].name)) continue;

        row->members[i] = (char *)row->fields[i].name;
        TRY(name_table_add(&taken, row->members[i], row));
    }

    for (int32_t i = 0; i < row->info.field_count; i++) {
        if (row->members[i]) continue;

        row->members[i] = identifier_for_field(row->fields[i].name, i, &taken);
        if (!row->members[i]) return LW_ERROR_MEMORY;
        TRY(name_table_add(&taken, row->members[i], row));
    }
    return LW_OK;
}

static int64_t round_up(int64_t size, int64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static lw_status lay_out(struct_row *row) {
    dtype_info *info = &row->info;

    // A field has under 2^51 bytes, so this stops long before it could overflow.
    int64_t size = 0;
    for (int32_t i = 0; i < info->field_count && size <= INT64_MAX / 2; i++) {
        const dtype_info *element = dtype_of(row->fields[i].dtype);
        int64_t length = row->fields[i].length > 0 ? row->fields[i].length : 1;

        size = round_up(size, element->alignment);
        row->offsets[i] = (int32_t)size;
        size += length * element->size;

        if (element->alignment > info->alignment) info->alignment = element->alignment;
        if (element->depth >= info->depth) info->depth = element->depth + 1;
        if (element->has_float64) info->has_float64 = true;
    }

    size = round_up(size, info->alignment);
    if (size > MAX_ELEMENT_SIZE) {
        return FAIL(LW_ERROR_DTYPE, "struct \"%s\" has %" PRId64 " bytes; an item may have %d",
                    info->name, size, MAX_ELEMENT_SIZE);
    }

    info->size = (int32_t)size;
    return LW_OK;
}

static lw_status choose_c_name(struct_row *row) {
    // Dtype numbers depend on the order of calls, so inner structs go by their own c_name.
    AUTO_TEXT(description);
    for (int32_t i = 0; i < row->info.field_count; i++) {
        const lw_field *field = &row->fields[i];
        const dtype_info *element = dtype_of(field->dtype);
        text_format(&description, "%s %s %zu %s %d;", element->name, element->c_name,
                    strlen(field->name), field->name, field->length);
    }
    TRY(text_check(&description));

    uint64_t hash = hash_bytes(description.data, description.length);
    (void)snprintf(row->c_name, sizeof row->c_name, "%s_%016" PRIx64, row->name, hash);
    return LW_OK;
}

lw_dtype lw_dtype_struct(const char *name, int32_t count, const lw_field *fields) {
    ENTER();
    if (check_description(name, count, fields) != LW_OK) return LW_DTYPE_FAILED;

    struct_row *row = allocate(sizeof *row);
    if (!row) return LW_DTYPE_FAILED;

    bool complete = copy_description(row, name, count, fields) == LW_OK && lay_out(row) == LW_OK &&
                    name_members(row) == LW_OK && choose_c_name(row) == LW_OK;
    lw_dtype dtype = complete ? dtype_intern(&row->info) : LW_DTYPE_FAILED;

    bool kept = dtype != LW_DTYPE_FAILED && dtype_of(dtype) == &row->info;
    if (!kept) free_row(row);
    return dtype;
}
