#include "kernels/cpu/emit/folds.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/math/declarations.h"

#include "slots.text.h"

enum { MOST_PARTS = 8, VECTOR_BYTES = 16 };

static void define_identity(const lw_operator *op, int32_t i, text *out) {
    const dtype_info *type = dtype_of(op->dtype);

    text_format(out, "\nLW_FUNCTION %s identity%d(void) {\n", type->c_name, i);
    text_format(out, "    union { uint32_t words[%d]; %s value; } identity = {{",
                (type->size + 3) / 4, type->c_name);
    for (int32_t word = 0; word * 4 < type->size; word++)
        text_format(out, "0x%08xU, ", op->identity[word]);
    text_add(out, "}};\n    return identity.value;\n}\n");
}

// What of an element has an array of its own, which lets loops over elements vectorise.
typedef struct parts {
    int32_t count;
    struct {
        const char *type;
        int32_t offset;
    } at[MOST_PARTS];
} parts;

// Each number of a struct, unless they are many or an array of them suits vectors as it is.
static parts parts_of(const dtype_info *type) {
    const parts whole = {1, {{type->c_name, 0}}};
    parts found = {0};
    for (int32_t k = 0; k < type->field_count; k++) {
        const lw_field *field = &type->fields[k];
        const dtype_info *own = dtype_of(field->dtype);
        if (field->length && (type->field_count == 1 || type->size % VECTOR_BYTES == 0))
            return whole;

        for (int32_t i = 0; i < (field->length ? field->length : 1); i++) {
            if (found.count == MOST_PARTS) return whole;

            found.at[found.count].type = own->c_name;
            found.at[found.count++].offset = type->offsets[k] + i * own->size;
        }
    }
    return found.count ? found : whole;
}

// A field may have the name of a macro by now, so it is reached by its offset.
static void add_moves(const nest_program *in, int32_t i, bool gets, text *out) {
    const instruction *own = &in->pass->instructions[i];
    const parts all = parts_of(dtype_of(own->dtype));

    for (int32_t k = 0; k < all.count; k++)
        text_format(out, "    MOVE_%s(SLOT_PART(%s, %d), (%s *)((char *)&element + %d));\n",
                    gets ? "IN" : "OUT", all.at[k].type, all.at[k].offset, all.at[k].type,
                    all.at[k].offset);
}

static void define_access(const nest_program *in, int32_t i, text *out) {
    const instruction *own = &in->pass->instructions[i];
    const char *type = dtype_of(own->dtype)->c_name;

    text_format(out, "\nLW_FUNCTION %s take%d(SLOT_PARAMETERS) {\n    %s element;\n", type, i,
                type);
    add_moves(in, i, true, out);
    text_add(out, "    return element;\n}\n");

    text_format(out, "\nLW_FUNCTION void place%d(SLOT_PARAMETERS, %s element) {\n", i, type);
    add_moves(in, i, false, out);
    text_format(out, "}\n\nDEFINE_GET_AND_PUT(%s, %d, %d, %s_slots)\n", type, i,
                home_of(in->when, i),
                scans_directly(in)       ? "direct"
                : own->opcode == OP_SCAN ? "scan"
                                         : "reduce");
}

typedef struct slot_function {
    const char *name, *parameters;

    // Macros of slots.h: for any operator and, if it has a better one, for a brief operator.
    const char *body, *brief_body;
} slot_function;

static const slot_function slot_functions[] = {
    {"copy_each", "int64_t to, int64_t from, int64_t count", "COPY_EACH"},
    {"combine_into", "int64_t to, int64_t earlier, int64_t later, int64_t count", "COMBINE_INTO"},
    {"combine_laps", "int64_t elements, int64_t lap, int64_t count", "COMBINE_LAPS",
     "COMBINE_LAPS_IN_FIVES"},
    {"prefix_each", "int64_t before, int64_t elements, int64_t length", "PREFIX_EACH"},
    {"scan_in_turn", "int64_t elements, int64_t length, int64_t runs", "SCAN_IN_TURN"},
    {"read_slot", "int64_t slot, void *element", "READ_SLOT"},
    {"write_slot", "int64_t slot, const void *element", "WRITE_SLOT"},
};

static const char *body_for(const slot_function *own, const lw_operator *op) {
    return own->brief_body && (op->is_predefined || op->is_exact) ? own->brief_body : own->body;
}

static void define_slot_function(const nest_program *in, const slot_function *own, text *out) {
    text_format(out, "\nLW_FUNCTION void %s(const nest *n, fold f, %s) {\n", own->name,
                own->parameters);
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const lw_operator *op = in->pass->callees[i].op;
        if (!op || !is_fold(&in->pass->instructions[i])) continue;

        text_format(out, "    if (f.number == %d) %s(%s, ", i, body_for(own, op),
                    dtype_of(op->dtype)->c_name);
        generate_function_name(op->combine, op->dtype, out);
        text_format(out, ", get%d, put%d)\n", i, i);
    }
    text_add(out, "}\n");
}

// For a predefined operator on one row of numbers of four bytes.
static void define_vector_scan(const nest_program *in, text *out) {
    text_add(out, "\nLW_FUNCTION int64_t scan_pieces_in_vectors(const nest *n, fold f, "
                  "int64_t elements, int64_t length, int64_t totals) {\n    int64_t done = 0;\n");
    for (int32_t i = 0; i < in->pass->instruction_count && fixed_rows(in->variant) == 1; i++) {
        const lw_operator *op = in->pass->callees[i].op;
        if (in->pass->instructions[i].opcode != OP_SCAN || !op->is_predefined ||
            dtype_of(op->dtype)->size != 4)
            continue;

        text_format(out, "    if (f.number == %d) SCAN_WORDS(%s, ", i, dtype_of(op->dtype)->c_name);
        generate_function_name(op->combine, op->dtype, out);
        text_add(out, ")\n");
    }
    text_add(out, "    return done;\n}\n");
}

void generate_folds(const nest_program *in, text *out) {
    text_add(out, slots_text);
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        if (in->pass->callees[i].op) define_identity(in->pass->callees[i].op, i, out);
        if (is_fold(&in->pass->instructions[i])) define_access(in, i, out);
    }

    for (size_t k = 0; k < COUNT_OF(slot_functions); k++)
        define_slot_function(in, &slot_functions[k], out);
    define_vector_scan(in, out);
}
