#include "core/base/count_of.h"
#include "kernels/source/snippet/guard/walk.h"

#include <string.h>

enum { MAX_OBJECT_BYTES = 64 << 20 };

const c_type void_type = {TYPE_VOID};

#define NUMBER(dtype, size) [dtype] = {TYPE_NUMBER, dtype, size, size}
static const c_type numbers[END_OF_NUMBERS] = {
    NUMBER(LW_BOOL, 1),   NUMBER(LW_INT8, 1),    NUMBER(LW_INT16, 2),   NUMBER(LW_INT32, 4),
    NUMBER(LW_INT64, 8),  NUMBER(LW_UINT8, 1),   NUMBER(LW_UINT16, 2),  NUMBER(LW_UINT32, 4),
    NUMBER(LW_UINT64, 8), NUMBER(LW_FLOAT32, 4), NUMBER(LW_FLOAT64, 8),
};

static const c_type byte_bool = {TYPE_NUMBER, LW_BOOL, 1, 1, .is_byte = true};

static void prepend_field(walker *w, c_type *record, const char *name, const c_type *type) {
    member *added = walk_allocate(w, sizeof *added);
    *added = (member){name, type, record->members};
    record->members = added;
}

static c_type *record_of_dtype(walker *w, lw_dtype dtype) {
    const dtype_info *info = dtype_of(dtype);
    c_type *record = walk_allocate(w, sizeof *record);
    *record = (c_type){TYPE_RECORD, dtype, info->size, info->alignment};

    if (is_short_float(dtype)) prepend_field(w, record, "bits", &numbers[LW_UINT16]);
    if (is_complex(dtype)) {
        prepend_field(w, record, "imag", &numbers[part_dtype(dtype)]);
        prepend_field(w, record, "real", &numbers[part_dtype(dtype)]);
    }

    descend(w);
    for (int32_t i = info->field_count - 1; i >= 0; i--) {
        const lw_field *field = &info->fields[i];
        const c_type *type = stored_type(w, field->dtype);
        if (field->length > 0) type = array_of(w, w->at, type, field->length);
        prepend_field(w, record, info->members[i], type);
    }
    ascend(w);
    return record;
}

// A record is kept among the tags, under its name in generated source.
const c_type *type_of_dtype(walker *w, lw_dtype dtype) {
    if (dtype < END_OF_NUMBERS && numbers[dtype].size > 0) return &numbers[dtype];

    const symbol *known = find_symbol(w, dtype_of(dtype)->c_name, true);
    if (known) return known->type;

    token *name = walk_allocate(w, sizeof *name);
    name->text = dtype_of(dtype)->c_name;
    return add_symbol(w, &(symbol){name, record_of_dtype(w, dtype)}, true)->type;
}

const c_type *stored_type(walker *w, lw_dtype dtype) {
    return dtype == LW_BOOL ? &byte_bool : type_of_dtype(w, dtype);
}

const c_type *pointer_to(walker *w, const c_type *target, memory_space space) {
    c_type *pointer = walk_allocate(w, sizeof *pointer);
    *pointer = (c_type){TYPE_POINTER,     .size = 8,      .alignment = 8,
                        .target = target, .space = space, .has_pointers = true};
    return pointer;
}

static void check_size(walker *w, const token *at, int64_t count, int64_t size) {
    if (count > MAX_OBJECT_BYTES / size)
        refuse_at(w, at, "an array or a struct has at most %d MiB", MAX_OBJECT_BYTES >> 20);
}

const c_type *array_of(walker *w, const token *at, const c_type *target, int64_t length) {
    if (target->size == 0) give_up(w, at, "the elements of this array have no size");
    check_size(w, at, length, target->size);

    c_type *array = walk_allocate(w, sizeof *array);
    *array = (c_type){TYPE_ARRAY,
                      .size = length * target->size,
                      .alignment = target->alignment,
                      .target = target,
                      .length = length,
                      .has_pointers = target->has_pointers};
    return array;
}

int64_t aligned(int64_t offset, int32_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

void lay_out(walker *w, const token *at, c_type *record) {
    if (!record->members) refuse_at(w, at, "a struct or a union needs at least one field");

    int64_t size = 0;
    record->alignment = 1;
    for (const member *each = record->members; each; each = each->next) {
        const c_type *type = each->type;
        if (type->size == 0) refuse_at(w, at, "each field needs a type of a known size");

        int64_t end = (record->is_union ? 0 : aligned(size, type->alignment)) + type->size;
        record->has_pointers |= type->has_pointers;
        if (end > size) size = end;
        if (type->alignment > record->alignment) record->alignment = type->alignment;
    }

    check_size(w, at, size, 1);
    record->size = aligned(size, record->alignment);
}

const c_type *member_type(const c_type *record, const char *name) {
    for (const member *each = record->members; each; each = each->next) {
        if (each->name && strcmp(each->name, name) == 0) return each->type;

        const c_type *inner = each->name ? NULL : member_type(each->type, name);
        if (inner) return inner;
    }
    return NULL;
}

bool is_arithmetic(const c_type *type) {
    return type->kind == TYPE_NUMBER || is_complex(type->dtype);
}

lw_dtype promoted(lw_dtype dtype) {
    return numbers[dtype].size < 4 ? LW_INT32 : dtype;
}

// C's usual arithmetic conversions.
lw_dtype common_dtype(lw_dtype a, lw_dtype b) {
    static const lw_dtype ranking[] = {LW_FLOAT64, LW_FLOAT32, LW_UINT64, LW_INT64, LW_UINT32};
    for (size_t i = 0; i < COUNT_OF(ranking); i++)
        if (a == ranking[i] || b == ranking[i]) return ranking[i];
    return LW_INT32;
}

lw_dtype unsigned_dtype(lw_dtype dtype) {
    static const lw_dtype by_size[] = {
        [1] = LW_UINT8, [2] = LW_UINT16, [4] = LW_UINT32, [8] = LW_UINT64};
    return by_size[numbers[dtype].size];
}
