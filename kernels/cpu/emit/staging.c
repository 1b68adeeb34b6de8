#include "kernels/cpu/emit/staging.h"

#include "core/types/dtype.h"
#include "kernels/cpu/emit/traffic.h"
#include "kernels/ir/parameters.h"

#include "patches.text.h"
#include "staging.text.h"

static const dtype_info *type_at(const nest_program *in, int32_t i) {
    return dtype_of(in->pass->instructions[i].dtype);
}

// The middle axis of an array is the one along which its operand lies closer, unless the loops
// decide.
static void define_staging(const nest_program *in, int32_t i, int number, text *out) {
    const nest_variant *is = in->variant;
    const nest_access *access = access_at(in, i);
    const bool is_turned = is->is_turned && !access->is_per_row;
    const bool is_dense = is->is_joined && !is_turned && !access->is_per_row;
    const bool stacks_rows =
        access->is_per_row || is_dense || (!is_turned && access->is_stack_closer);

    int inner = is_turned ? is->height_axis : is->width_axis;
    int other = access->is_per_row ? -1 : is_turned ? is->width_axis : is->height_axis;
    text_format(out, "\nLW_FUNCTION staging staging%d(void) {\n", i);
    text_format(out, "    const staging s = {%d, %d, %d, %d, %d, %d, %d, %d, %d};\n",
                (int)in->pass->instructions[i].subject, number, type_at(in, i)->size, inner,
                stacks_rows ? is->stack_axis : other, stacks_rows ? other : is->stack_axis,
                is_dense, access->lies_in_rows, access->is_stack_closer != stacks_rows);
    text_add(out, "    return s;\n}\n");

    bool is_load = in->pass->instructions[i].opcode == OP_LOAD;
    text_format(out, "DEFINE_MOVE(move%d, %s, MOVE_%s, %d, %s, %d)\n", i, type_at(in, i)->c_name,
                is_load ? "IN" : "OUT", is_load, access->is_streamed ? "" : "LW_GLOBAL",
                access->lies_in_rows);
}

static void define_loads(const nest_program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void stage_loads(const nest *n, int stage) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (access_at(in, i)->is_staged && in->pass->instructions[i].opcode == OP_LOAD)
            text_format(out, "    if (stage == %d) STAGE(%s, staging%d(), move%d)\n",
                        in->when->of[i].stage, type_at(in, i)->c_name, i, i);
    text_add(out, "}\n");
}

// A direct scan leaves all writes to its second stage.
static int stage_of_store(const nest_program *in, int32_t i) {
    return scans_directly(in) && !access_at(in, i)->is_per_row ? 1 : in->when->of[i].stage;
}

static void define_stores(const nest_program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void stage_stores(const nest *n, int stage, bool is_per_row) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const nest_access *access = access_at(in, i);
        if (!access->is_staged || in->pass->instructions[i].opcode != OP_STORE) continue;

        text_format(out, "    if (stage == %d && is_per_row == %d) ", stage_of_store(in, i),
                    access->is_per_row);
        const char *type = type_at(in, i)->c_name;
        if (!access->is_streamed)
            text_format(out, "STAGE(%s, staging%d(), move%d)\n", type, i, i);
        else
            text_format(out, "SEND(%s, staging%d(), move%d, %d)\n", type, i, i, unit_at(in, i));
    }
    text_add(out, "}\n");
}

void generate_staging(const nest_program *in, text *out) {
    int count = 0;
    text_add(out, patches_text);
    text_add(out, staging_text);
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (access_at(in, i)->is_staged) define_staging(in, i, count++, out);

    define("STAGED_OPERANDS", count, out);
    define_loads(in, out);
    define_stores(in, out);
}
