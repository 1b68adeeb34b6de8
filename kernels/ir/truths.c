#include "kernels/ir/truths.h"

#include "core/types/dtype.h"

bool holds_bool(lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype);
    for (int32_t i = 0; i < type->field_count; i++)
        if (holds_bool(type->fields[i].dtype)) return true;
    return dtype == LW_BOOL;
}

bool reads_bools(const instruction *in) {
    bool is_read = in->opcode == OP_SCALAR || in->opcode == OP_LOAD || in->opcode == OP_GATHER ||
                   in->opcode == OP_FIELD;
    return is_read && holds_bool(in->dtype);
}

void add_truths_name(const instruction *in, text *out) {
    if (reads_bools(in)) text_format(out, "lw_truths_%s", dtype_of(in->dtype)->c_name);
}

static void define_truths(lw_dtype dtype, text *out) {
    const dtype_info *type = dtype_of(dtype);
    if (!holds_bool(dtype)) return;

    for (int32_t i = 0; i < type->field_count; i++) define_truths(type->fields[i].dtype, out);

    const char *name = type->c_name;
    text_format(out, "\n#ifndef LW_TRUTHS_%s\n#define LW_TRUTHS_%s\n", name, name);
    text_format(out, "LW_FUNCTION %s lw_truths_%s(%s x) {\n", name, name, name);
    if (dtype == LW_BOOL) text_add(out, "    x = x != 0;\n");

    for (int32_t i = 0; i < type->field_count; i++) {
        const lw_field *field = &type->fields[i];
        const char *element = field->length ? "[i]" : "";
        if (!holds_bool(field->dtype)) continue;

        if (field->length) text_format(out, "    for (int i = 0; i < %d; i++)\n", field->length);
        text_format(out, "    x.%s%s = lw_truths_%s(x.%s%s);\n", type->members[i], element,
                    dtype_of(field->dtype)->c_name, type->members[i], element);
    }
    text_add(out, "    return x;\n}\n#endif\n");
}

void generate_truths(const pass *p, text *out) {
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (reads_bools(&p->instructions[i])) define_truths(p->instructions[i].dtype, out);
}
