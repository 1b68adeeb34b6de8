#include "core/types/declaration.h"

#include "core/base/error.h"
#include "core/types/dtype.h"

#include <string.h>

typedef const char *type_namer(lw_dtype dtype);

static lw_status add_struct(struct_list *list, lw_dtype dtype) {
    for (int32_t i = 0; i < list->count; i++)
        if (list->dtypes[i] == dtype) return LW_OK;

    const dtype_info *info = dtype_of(dtype);
    for (int32_t i = 0; i < info->field_count; i++)
        if (dtype_of(info->fields[i].dtype)->kind == LW_KIND_STRUCT)
            TRY(add_struct(list, info->fields[i].dtype));

    for (int32_t i = 0; i < list->count; i++)
        if (strcmp(dtype_of(list->dtypes[i])->name, info->name) == 0)
            return FAIL(LW_ERROR_DTYPE, "two different structs are both called %s", info->name);
    if (list->count == MAX_STRUCTS)
        return FAIL(LW_ERROR_ARGUMENT, "one source can use at most %d structs", MAX_STRUCTS);

    list->dtypes[list->count++] = dtype;
    return LW_OK;
}

lw_status struct_list_add(struct_list *list, int32_t count, const lw_dtype *structs) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of structs is %d", count);
    if (count > 0 && !structs)
        return FAIL(LW_ERROR_ARGUMENT, "the list of %d structs is NULL", count);

    for (int32_t i = 0; i < count; i++) {
        TRY(dtype_check(structs[i]));
        if (dtype_of(structs[i])->kind != LW_KIND_STRUCT)
            return FAIL(LW_ERROR_DTYPE, "%s is listed as a struct, but is a number",
                        dtype_of(structs[i])->name);
        TRY(add_struct(list, structs[i]));
    }
    return LW_OK;
}

// `long` has 64 bits in all three dialects, and `long long` has 128 in OpenCL C.
const char *native_type_name(lw_dtype dtype) {
    static const char *const names[FIRST_STRUCT_DTYPE] = {
        [LW_BOOL] = "unsigned char",
        [LW_INT8] = "signed char",
        [LW_INT16] = "short",
        [LW_INT32] = "int",
        [LW_INT64] = "long",
        [LW_UINT8] = "unsigned char",
        [LW_UINT16] = "unsigned short",
        [LW_UINT32] = "unsigned int",
        [LW_UINT64] = "unsigned long",
        [LW_FLOAT32] = "float",
        [LW_FLOAT64] = "double",
    };
    if (dtype >= FIRST_STRUCT_DTYPE) return dtype_of(dtype)->name;
    return names[dtype] ? names[dtype] : dtype_of(dtype)->c_name;
}

void declare_native_number(lw_dtype dtype, text *out) {
    if (!is_short_float(dtype) && !is_complex(dtype)) return;

    const char *name = native_type_name(dtype);
    text_format(out, "#ifndef LW_DECLARED_%s\n#define LW_DECLARED_%s\n", name, name);
    text_format(out, "typedef struct { %s %s; } %s;\n#endif\n",
                native_type_name(is_complex(dtype) ? part_dtype(dtype) : LW_UINT16),
                is_complex(dtype) ? "real, imag" : "bits", name);
}

static const char *portable_type_name(lw_dtype dtype) {
    return dtype_of(dtype)->c_name;
}

static void add_typedef(lw_dtype dtype, type_namer *name_of, text *out) {
    const dtype_info *type = dtype_of(dtype);
    text_format(out, "typedef struct %s {\n", name_of(dtype));
    for (int32_t i = 0; i < type->field_count; i++) {
        const lw_field *field = &type->fields[i];
        text_format(out, "    %s %s", name_of(field->dtype), type->members[i]);
        if (field->length) text_format(out, "[%d]", field->length);
        text_add(out, ";\n");
    }
    text_format(out, "} %s;\n", name_of(dtype));
}

// A false check is an array of negative size, whose name the compiler shows. The dialects share
// neither a static assertion nor an offsetof.
static void add_checks(lw_dtype dtype, const char *name, text *out) {
    static const char offset_macro[] =
        "#ifndef LW_OFFSET_OF\n"
        "#ifdef __CUDACC_RTC__\n"
        "#define LW_OFFSET_OF(type, field) ((unsigned long)__INTADDR__(&((type *)0)->field))\n"
        "#else\n"
        "#define LW_OFFSET_OF(type, field) __builtin_offsetof(type, field)\n"
        "#endif\n"
        "#endif\n";
    if (!strstr(text_string(out), offset_macro)) text_add(out, offset_macro);

    const dtype_info *type = dtype_of(dtype);
    text_format(out, "typedef char %s_must_have_%d_bytes[sizeof(%s) == %d ? 1 : -1];\n", name,
                type->size, name, type->size);
    text_format(out, "typedef char %s_must_align_to_%d[__alignof__(%s) >= %d ? 1 : -1];\n", name,
                type->alignment, name, type->alignment);

    for (int32_t i = 0; i < type->field_count; i++) {
        const lw_field *field = &type->fields[i];
        const char *member = type->members[i];
        int32_t size = dtype_of(field->dtype)->size * (field->length ? field->length : 1);
        text_format(out,
                    "typedef char %s_must_have_%s_at_%d[LW_OFFSET_OF(%s, %s) == %d && "
                    "sizeof(((%s *)0)->%s) == %d ? 1 : -1];\n",
                    name, member, type->offsets[i], name, member, type->offsets[i], name, member,
                    size);
    }
}

void declare_portable_struct(lw_dtype dtype, text *out) {
    add_typedef(dtype, portable_type_name, out);
    add_checks(dtype, portable_type_name(dtype), out);
}

void check_native_struct(lw_dtype dtype, text *out) {
    const dtype_info *type = dtype_of(dtype);
    text_format(out, "#ifndef LW_DECLARED_%s\n", type->c_name);
    add_checks(dtype, type->name, out);
    text_add(out, "#endif\n");
}

char *lw_dtype_declaration(lw_dtype dtype) {
    ENTER();
    struct_list needed = {0};
    TRY_NULL(dtype_check(dtype));
    if (dtype_of(dtype)->kind != LW_KIND_STRUCT)
        return FAIL_NULL(LW_ERROR_DTYPE, "%s is a number, not a struct", dtype_of(dtype)->name);
    TRY_NULL(add_struct(&needed, dtype));

    // The guards let one source hold the declarations of structs that share an inner one.
    AUTO_TEXT(out);
    for (const lw_dtype *each = needed.dtypes; each < needed.dtypes + needed.count; each++) {
        const char *unique = dtype_of(*each)->c_name;
        text_format(&out, "#ifndef LW_DECLARED_%s\n#define LW_DECLARED_%s\n", unique, unique);
        for (int32_t i = 0; i < dtype_of(*each)->field_count; i++)
            declare_native_number(dtype_of(*each)->fields[i].dtype, &out);
        add_typedef(*each, native_type_name, &out);
        add_checks(*each, native_type_name(*each), &out);
        text_add(&out, "#endif\n");
    }
    return text_take(&out);
}
