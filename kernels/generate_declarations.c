// The types and functions that a pass uses: structs, snippets, and the built-ins of its dtypes.
#include "kernels/generate.h"

#include "core/dtype.h"
#include "kernels/numbers/generate_numbers.h"
#include "kernels/snippet/snippet_words.h"

#include <inttypes.h>
#include <string.h>

static const lw_function *function_called(const pass *p, int32_t i) {
    return p->callees[i].op ? p->callees[i].op->combine : p->callees[i].function;
}

static const snippet *snippet_called(const pass *p, int32_t i) {
    const lw_function *function = function_called(p, i);
    return function ? function->snippet : NULL;
}

void generate_function_name(const lw_function *function, lw_dtype dtype, text *out) {
    if (function->snippet)
        text_add(out, function->snippet->symbol);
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
        const dtype_info *type = dtype_of(dtype);
        int32_t i = type->field_count - 1;
        while (type->offsets[i] > offset) i--;

        dtype = type->fields[i].dtype;
        offset -= type->offsets[i];
        text_format(out, ".%s", type->fields[i].name);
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

void generate_declarations(const pass *p, text *out) {
    generate_snippet_library(out);

    for (int32_t i = 0; i < p->instruction_count; i++) {
        declare_struct(p->instructions[i].dtype, out);
        declare_snippet(p, i, out);
        if (p->instructions[i].opcode == OP_FIELD) declare_field(p, i, out);
    }

    generate_builtins(p, out);
}
