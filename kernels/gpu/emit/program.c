// Puts a program together.
#include "kernels/gpu/emit/program.h"

#include "core/types/dtype.h"
#include "kernels/ir/truths.h"

#include "grid.text.h"
#include "pass.text.h"
#include "run_state.text.h"
#include "tile.text.h"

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
    define("ROUNDS", is->tile.rounds, out);
    define("WARPS", is->tile.warps, out);
    define("BLOCKS", is->tile.blocks, out);
    define("TILE_OUTER", is->tile.extents[OUTER], out);
    define("TILE_ALONG", is->tile.extents[ALONG], out);
    define("TILE_INNER", is->tile.extents[INNER], out);
    define("OUTER_AXES", is->axes[OUTER], out);
    define("ALONG_AXES", is->axes[ALONG], out);
    define("INNER_AXES", is->axes[INNER], out);
    define("OPERANDS", is->operand_count, out);
    define("SHUFFLES", is->shuffles, out);
    define("WALKS", is->walks, out);
    define("CHAINED", is->chained, out);
    define("RADIX_BITS", __builtin_ctz((unsigned)is->tile.lanes), out);
    define("MAX_PARTS", is->chained ? most_chain_parts(is->tile.lanes) : 0, out);
    define("BINS", is->bins.count, out);
    define("BIN_COPIES", is->bins.copies, out);
    define("HAS_PLACES", is->has_places, out);
    define("CAN_FAULT", is->can_fault, out);
    define("PACKS_CROSS", is->packs_cross, out);
    define("WHOLE_PACKS", is->whole_packs, out);
    define("TILES_SHARE_MEMORY", tiles_share_memory(in), out);
    define("ARGUMENTS_IN_MEMORY", is->arguments_in_memory, out);
}

static void define_flat_operands(const variant *is, text *out) {
    text_add(out, "#define IS_FLAT(operand) (0");
    for (int i = 0; i < is->operand_count; i++)
        if (is->accesses[i].is_flat) text_format(out, " || operand == %d", i);
    text_add(out, ")\n");
}

// The padding at the end is spelled out, since some drivers leave it out of a parameter's size.
static void define_scalars(const pass *p, text *out) {
    int32_t padding = 0;

    text_add(out, "#define SCALARS");
    for (int32_t i = 0; i < p->instruction_count; i++) {
        if (p->instructions[i].opcode != OP_SCALAR) continue;

        const dtype_info *type = dtype_of(p->instructions[i].dtype);
        text_format(out, " %s v%d __attribute__((aligned(8)));", type->c_name, i);
        padding = (8 - type->size % 8) % 8;
    }
    if (padding > 0) text_format(out, " char padding[%d];", padding);
}

static void define_members(const program *in, text *out) {
    const pass *p = in->pass;
    define_scalars(p, out);

    text_add(out, "\n#define GROUP_MEMORY");
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *each = &p->instructions[i];
        const char *type = dtype_of(each->dtype)->c_name;
        if (is_fold(each)) text_format(out, " FOLD_MEMORY(%s, memory_%d)", type, i);
        if (in->variant->tile.rounds > 1 && is_parked(in->when, i))
            text_format(out, " PARKING(%s, parked%d)", type, i);
        if (each->opcode == OP_LOAD && (int64_t)each->subject == in->variant->exchanged)
            text_format(out, " %s crossed[TILE_OUTER * (TILE_ALONG + 1)];", type);
        if (each->opcode == OP_SCATTER && in->variant->bins.count)
            text_format(out, " %s bins[(BINS + 1) * BIN_COPIES];", type);
    }
    text_add(out, "\n\n");
}

static bool needs_atomics(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (p->instructions[i].opcode == OP_SCATTER && p->callees[i].op) return true;
    return false;
}

void generate_program(const program *in, text *out) {
    if (needs_atomics(in->pass)) text_add(out, "#define LW_ATOMICS\n");
    if (in->variant->resident_groups)
        define("LW_RESIDENT_GROUPS", in->variant->resident_groups, out);
    text_add(out, "#define LW_IN_TILES\n");
    text_add(out, in->prelude);
    generate_declarations(in->pass, out);
    generate_truths(in->pass, out);

    define_constants(in, out);
    define_flat_operands(in->variant, out);
    define_members(in, out);
    text_add(out, run_state_text);
    text_add(out, grid_text);
    text_add(out, tile_text);

    generate_instances(in, out);
    generate_stages(in, out);
    const variant *is = in->variant;
    generate_parameters(in->pass, (extras){is->can_fault, is->chained, is->arguments_in_memory},
                        out);
    text_add(out, pass_text);
}
