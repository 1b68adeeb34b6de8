#include "kernels/launch/explain.h"

#include "core/base/error.h"
#include "core/types/dtype.h"

#include <inttypes.h>

static const char *const opcode_names[] = {
    [OP_SCALAR] = "scalar",   [OP_INDEX] = "index",     [OP_LOAD] = "load", [OP_GATHER] = "gather",
    [OP_WHOLE] = "whole",     [OP_CALL] = "call",       [OP_ZIP] = "zip",   [OP_FIELD] = "field",
    [OP_CHECK] = "check",     [OP_REDUCE] = "reduce",   [OP_SCAN] = "scan", [OP_STORE] = "store",
    [OP_SCATTER] = "scatter", [OP_BARRIER] = "barrier",
};

static void explain_access(const nest_access *access, text *out) {
    if (access->cursor) text_add(out, ", prefetched");
    if (access->is_staged) text_add(out, ", staged");
    if (access->is_streamed) text_add(out, ", past the caches");
}

static void explain_operand(const part *what, int32_t i, text *out) {
    uint64_t number = what->pass->instructions[i].subject;
    const operand *of = &what->pass->operands[number];

    text_format(out, ", strides %s", shape_text_of(what->pass->ndim, of->strides).string);
    if (what->when->of[i].level == PER_ROW)
        text_add(out, of->per_chunk ? ", once a chunk" : ", once a row");

    if (what->planned->is_tiled) {
        int8_t alignment = what->tiled.accesses[number].alignment;
        if (alignment) text_format(out, ", %d bytes at a time", alignment);
    } else {
        explain_access(&what->nested.accesses[number], out);
    }
}

static void explain_instruction(const part *what, int32_t i, text *out) {
    const instruction *in = &what->pass->instructions[i];
    const callee *calls = &what->pass->callees[i];

    text_format(out, "  v%d: %s %s%s", i, dtype_of(in->dtype)->name,
                in->exclusive ? "exclusive " : "", opcode_names[in->opcode]);
    if (calls->function) text_format(out, " %s", calls->function->name);
    if (calls->op) text_format(out, " by %s", calls->op->combine->name);
    for (int k = 0; k < in->count; k++) text_format(out, " v%d", in->inputs[k]);
    if (has_operand(in)) explain_operand(what, i, out);
    text_add(out, "\n");
}

static void explain_tiles(const tiling *tiled, text *out) {
    const tile_shape *tile = &tiled->tile;

    text_format(out, "  tile %d x %d x %d: %d warps of %d lanes, %d packs of %d\n",
                tile->extents[OUTER], tile->extents[ALONG], tile->extents[INNER], tile->warps,
                tile->lanes, tile->packs, tile->pack);
    text_format(out, "  a row is %" PRId64 " %schunks of %" PRId64 " tiles\n", tiled->chunks,
                tiled->chained ? "chained " : "", tiled->walk);
}

static void explain_nest(const pass *p, const nest_plan *nested, const nest_variant *is,
                         text *out) {
    const char *kind = is->is_turned ? "turned " : is->direct_stages ? "direct " : "";
    if (is_paired(is)) kind = "paired direct ";
    text_format(out, "  %sloops over %s: %" PRId64 " tiles of %s, ", kind, SHAPE_TEXT(p),
                nested->tiles, shape_text_of(p->ndim, nested->tile_extents).string);
    text_format(out, "%" PRId64 " to a group; vectors on axis %d\n", nested->tiles_per_group,
                nested->width_axis);
    if (p->folded)
        text_format(out, "  a row is %" PRId64 " %schunks, in segments of %" PRId64 "\n",
                    nested->chunks, nested->is_relayed ? "relayed " : "", nested->segment);
}

void explain_launch(const part *what, explanation *out) {
    const pass_plan *planned = what->planned;
    const int64_t *extents =
        planned->is_tiled ? planned->tiled.space.extents : planned->nested.in.extents;
    text *plans = &out->plans;

    text_format(plans,
                "launch %d: outer x along x inner = %" PRId64 " x %" PRId64 " x %" PRId64 "\n",
                ++out->launch_count, extents[OUTER], extents[ALONG], extents[INNER]);
    if (planned->is_tiled)
        explain_tiles(&planned->tiled, plans);
    else
        explain_nest(what->pass, &planned->nested, &what->nested, plans);
    for (int32_t i = 0; i < what->pass->instruction_count; i++) explain_instruction(what, i, plans);
    if (!out->has_sources) return;

    // A program takes what it has written so far for what it has declared, so it starts afresh.
    AUTO_TEXT(source);
    part_write_source(what, &source);
    text_format(&out->sources, "\n// ======== The source of launch %d ========\n%s",
                out->launch_count, text_string(&source));
    out->sources.failed |= source.failed;
}

void explain_copy(int64_t bytes, explanation *out) {
    text_format(&out->plans, "copy of %" PRId64 " bytes\n", bytes);
}

char *explanation_finish(explanation *in) {
    TRY_NULL(text_check(&in->sources));

    text_add(&in->plans, in->launch_count ? text_string(&in->sources) : "nothing to launch\n");
    return text_take(&in->plans);
}

void explanation_free(explanation *in) {
    text_free(&in->plans);
    text_free(&in->sources);
}

char *operations_text(const pass *p) {
    AUTO_TEXT(names);
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        const callee *calls = &p->callees[i];
        if (calls->function) text_add_item(&names, calls->function->name);
        if (!is_fold(in) && in->opcode != OP_GATHER && in->opcode != OP_SCATTER) continue;

        text_add_item(&names, opcode_names[in->opcode]);
        if (calls->op) text_format(&names, " by %s", calls->op->combine->name);
    }

    if (names.length == 0) text_add(&names, "copy");
    return text_take(&names);
}
