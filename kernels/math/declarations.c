#include "kernels/math/declarations.h"

#include "core/types/dtype.h"
#include "kernels/math/numbers.h"
#include "kernels/source/snippet/words.h"

#include <inttypes.h>
#include <string.h>

static const snippet *snippet_called(const pass *p, int32_t i) {
    const lw_function *function = callee_function(p->callees[i]);
    if (function && function->lifted) function = function->lifted;
    return function ? function->snippet : NULL;
}

void generate_function_name(const lw_function *function, lw_dtype dtype, text *out) {
    if (function->snippet)
        text_add(out, function->snippet->symbol);
    else if (function->lifted)
        text_format(out, "lw_segmented_%016" PRIx64, function->fingerprint);
    else
        text_format(out, "lw_%s_%s", function->name, dtype_of(dtype)->name);
}

// A struct's name in source is unique, so it has been declared if it has been written at all.
static void declare_struct(lw_dtype dtype, text *out) {
    const dtype_info *type = dtype_of(dtype);
    if (type->kind != LW_KIND_STRUCT || strstr(text_string(out), type->c_name)) return;

    for (int32_t i = 0; i < type->field_count; i++) declare_struct(type->fields[i].dtype, out);

    text_add(out, "\n");
    declare_portable_struct(dtype, out);
}

static void declare_snippet(const pass *p, int32_t i, text *out) {
    const snippet *code = snippet_called(p, i);
    if (!code) return;

    for (int32_t earlier = 0; earlier < i; earlier++) {
        const snippet *other = snippet_called(p, earlier);
        if (other && other->fingerprint == code->fingerprint) return;
    }

    for (int32_t k = 0; k < code->structs.count; k++) declare_struct(code->structs.dtypes[k], out);
    text_format(out, "\n%s\n", code->source);
}

// The members that lead from a struct to the `wanted` part at `offset`: ".inner.at[2]".
static void add_path(lw_dtype dtype, lw_dtype wanted, int64_t offset, text *out) {
    while (dtype != wanted) {
        if (is_complex(dtype)) {
            text_add(out, offset ? ".imag" : ".real");
            return;
        }

        const dtype_info *type = dtype_of(dtype);
        int32_t i = type->field_count - 1;
        while (type->offsets[i] > offset) i--;

        dtype = type->fields[i].dtype;
        offset -= type->offsets[i];
        text_format(out, ".%s", type->members[i]);
        if (type->fields[i].length)
            text_format(out, "[%" PRId64 "]", offset / dtype_of(dtype)->size);
        offset %= dtype_of(dtype)->size;
    }
}

// Fields are named here, before any macro of the algorithms can collide with them.
static void declare_field(const pass *p, int32_t i, text *out) {
    const instruction *in = &p->instructions[i];
    lw_dtype whole = p->instructions[in->inputs[0]].dtype;

    text_format(out, "\nLW_FUNCTION %s field_%d(%s x) { return x", dtype_of(in->dtype)->c_name, i,
                dtype_of(whole)->c_name);
    add_path(whole, in->dtype, (int64_t)in->subject, out);
    text_add(out, "; }\n");
}

static void declare_zip(const pass *p, int32_t i, text *out) {
    const dtype_info *type = dtype_of(p->instructions[i].dtype);

    text_format(out, "\nLW_FUNCTION %s zip_%d", type->c_name, i);
    for (int32_t k = 0; k < type->field_count; k++)
        text_format(out, "%s%s lw_%d", k ? ", " : "(", dtype_of(type->fields[k].dtype)->c_name, k);
    text_format(out, ") {\n    %s lw_zipped;\n", type->c_name);
    for (int32_t k = 0; k < type->field_count; k++)
        text_format(out, "    lw_zipped.%s = lw_%d;\n", type->members[k], k);
    text_add(out, "    return lw_zipped;\n}\n");
}

// See operator_lift.
static void declare_lifted(const pass *p, int32_t i, text *out) {
    const lw_function *function = callee_function(p->callees[i]);
    if (!function || !function->lifted) return;

    for (int32_t earlier = 0; earlier < i; earlier++) {
        const lw_function *other = callee_function(p->callees[earlier]);
        if (other && other->fingerprint == function->fingerprint) return;
    }

    const dtype_info *pair = dtype_of(p->instructions[i].dtype);
    text_format(out, "\nLW_FUNCTION %s ", pair->c_name);
    generate_function_name(function, LW_INFER, out);
    text_format(out, "(%s a, %s b) {\n    b.value = b.heads ? b.value : ", pair->c_name,
                pair->c_name);
    generate_function_name(function->lifted, pair->fields[0].dtype, out);
    text_add(out, "(a.value, b.value);\n    b.heads += a.heads;\n    return b;\n}\n");
}

static bool has_float64(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const snippet *code = snippet_called(p, i);
        if (dtype_of(p->instructions[i].dtype)->has_float64 || (code && code->has_float64))
            return true;
    }
    return false;
}

void generate_declarations(const pass *p, text *out) {
    if (!has_float64(p)) text_add(out, "#define LW_NO_FLOAT64\n");
    generate_snippet_library(out);

    for (int32_t i = 0; i < p->instruction_count; i++) {
        declare_struct(p->instructions[i].dtype, out);
        declare_snippet(p, i, out);
        if (p->instructions[i].opcode == OP_FIELD) declare_field(p, i, out);
        if (p->instructions[i].opcode == OP_ZIP) declare_zip(p, i, out);
    }

    generate_builtins(p, out);
    for (int32_t i = 0; i < p->instruction_count; i++) declare_lifted(p, i, out);
}

void generate_operation(const pass *p, int32_t i, input_writer *add_input, const void *context,
                        text *out) {
    const instruction *in = &p->instructions[i];
    const lw_function *function = p->callees[i].function;
    lw_dtype taken = p->instructions[in->inputs[0]].dtype;
    bool is_choice = function == builtin_function(BUILTIN_where);

    if (function == builtin_function(BUILTIN_copy))
        generate_cast(taken, in->dtype, out);
    else if (!function)
        text_format(out, in->opcode == OP_ZIP ? "zip_%d" : "field_%d", i);
    else if (!is_choice)
        generate_function_name(function, taken, out);

    for (int k = 0; k < in->count; k++) {
        text_add(out, k == 0 ? "(" : !is_choice ? ", " : k == 1 ? " ? " : " : ");
        add_input(context, i, k, out);
    }
    text_add(out, ")");
}
