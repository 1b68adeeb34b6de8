// Puts a program together from the files of kernels/device/, which take their parameters as macros.
#include "kernels/generate.h"

#include "core/dtype.h"

#include "access.text.h"
#include "chain.text.h"
#include "grid.text.h"
#include "group.text.h"
#include "pass.text.h"
#include "reduce.text.h"
#include "scan.text.h"
#include "tile.text.h"

static void define(const char *name, long long number, text *out) {
    text_format(out, "#define %s %lld\n", name, number);
}

// Starts a file's copy for instruction `i`, whose functions are then called `function_i`.
static void define_instance(const pass *p, int32_t i, text *out) {
    text_format(out, "\n#define T %s\n", dtype_of(p->instructions[i].dtype)->c_name);
    text_format(out, "#define NAME(function) function##_%d\n", i);
}

// Whether lanes meet in local memory for each tile, and not only when the rows are finished.
static bool tiles_share_memory(const program *in) {
    return in->when->scan_count > 0 || !folds_commute(in->pass);
}

static void define_constants(const program *in, text *out) {
    const variant *is = in->variant;

    text_format(out, "\ntypedef int%d_t index_t;\n", is->wide_index ? 64 : 32);
    define("PACK", is->tile.pack, out);
    define("LANES", is->tile.lanes, out);
    define("PACKS", is->tile.packs, out);
    define("WARPS", is->tile.warps, out);
    define("TILE_OUTER", is->tile.extents[OUTER], out);
    define("TILE_ALONG", is->tile.extents[ALONG], out);
    define("TILE_INNER", is->tile.extents[INNER], out);
    define("OUTER_AXES", is->axes[OUTER], out);
    define("ALONG_AXES", is->axes[ALONG], out);
    define("INNER_AXES", is->axes[INNER], out);
    define("OPERANDS", is->operand_count, out);
    define("GPU", is->gpu, out);
    define("SHUFFLES", is->shuffles, out);
    define("WALKS", is->walks, out);
    define("CHAINED", is->chained, out);
    define("RADIX_BITS", __builtin_ctz((unsigned)is->tile.lanes), out);
    define("MAX_PARTS", is->chained ? most_chain_parts(is->tile.lanes) : 0, out);
    define("WHOLE_PACKS", is->whole_packs, out);
    define("TILES_SHARE_MEMORY", tiles_share_memory(in), out);
    define("ARGUMENTS_IN_MEMORY", is->arguments_in_memory, out);
}

static void define_members(const pass *p, text *out) {
    text_add(out, "#define SCALARS");
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (p->instructions[i].opcode == OP_SCALAR)
            text_format(out, " %s v%d __attribute__((aligned(8)));",
                        dtype_of(p->instructions[i].dtype)->c_name, i);

    text_add(out, "\n#define FOLDS");
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (is_fold(&p->instructions[i]))
            text_format(out, " FOLD_MEMORY(%s, memory_%d)",
                        dtype_of(p->instructions[i].dtype)->c_name, i);
    text_add(out, "\n\n");
}

static void include_access(const program *in, int32_t i, text *out) {
    uint64_t number = in->pass->instructions[i].subject;
    const access_class *access = &in->variant->accesses[number];

    define_instance(in->pass, i, out);
    define("OPERAND", (long long)number, out);
    define("PER_ROW", in->variant->per_row[number], out);
    define("MOVES", access->moves, out);
    define("DIRECTION", access->direction, out);
    define("ALIGNMENT", access->alignment, out);
    text_add(out, access_text);
}

// What a scan calls while it has no loads of its own in flight.
static void define_look_ahead(const program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void look_ahead(const tile *t) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const instruction *load = &in->pass->instructions[i];
        if (load->opcode == OP_LOAD && is_prefetched(in->variant, (int32_t)load->subject))
            text_format(out, "    prefetch_%d(t);\n", i);
    }
    text_add(out, "}\n");
}

static void include_fold(const program *in, int32_t i, text *out) {
    const instruction *fold = &in->pass->instructions[i];
    const lw_operator *op = in->pass->callees[i].op;

    define_instance(in->pass, i, out);
    text_add(out, "#define COMBINE ");
    generate_function_name(op->combine, op->dtype, out);
    text_add(out, "\n#define IDENTITY_WORDS");
    for (int32_t word = 0; word * 4 < dtype_of(op->dtype)->size; word++)
        text_format(out, " 0x%08xU,", op->identity[word]);
    text_add(out, "\n");
    define("COMMUTES", op->commutes, out);
    define("EXCLUSIVE", fold->exclusive, out);

    text_add(out, group_text);
    if (in->variant->chained) text_add(out, chain_text);
    text_add(out, fold->opcode == OP_SCAN ? scan_text : reduce_text);
    text_add(out, "#undef EXCLUSIVE\n#undef COMMUTES\n#undef IDENTITY_WORDS\n#undef "
                  "COMBINE\n#undef NAME\n#undef T\n");
}

// In the order in which dispatch.c passes them: the operands, the signals, the arguments.
static void define_parameters(const variant *is, text *out) {
    int number = 0;

    text_add(out, "\n#define PARAMETERS(ONE, AND)");
    for (; number < is->operand_count; number++)
        text_format(out, " ONE(%d, LW_GLOBAL char *, data%d) AND()", number, number);
    if (is->chained) text_format(out, " ONE(%d, LW_GLOBAL uint64_t *, signals) AND()", number++);
    if (is->arguments_in_memory) {
        text_format(out, " ONE(%d, LW_GLOBAL char *, uploaded) AND()", number++);
        text_format(out, " ONE(%d, uint64_t, start)\n", number);
    } else {
        text_format(out, " ONE(%d, const pass_arguments, given)\n", number);
    }

    text_add(out, "#define BIND_BUFFERS(t)");
    for (int i = 0; i < is->operand_count; i++) text_format(out, " t.data[%d] = data%d;", i, i);
    text_add(out, "\n\n");
}

void generate_program(const program *in, text *out) {
    text_add(out, in->prelude);
    generate_declarations(in->pass, out);

    define_constants(in, out);
    define_members(in->pass, out);
    text_add(out, grid_text);
    text_add(out, tile_text);

    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const instruction *each = &in->pass->instructions[i];
        if (each->opcode == OP_LOAD || each->opcode == OP_STORE) include_access(in, i, out);
    }
    define_look_ahead(in, out);
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (is_fold(&in->pass->instructions[i])) include_fold(in, i, out);

    generate_stages(in, out);
    define_parameters(in->variant, out);
    text_add(out, pass_text);
}
