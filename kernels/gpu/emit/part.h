// One level of one stage of a pass, which becomes a function with one loop.
#ifndef LANEWISE_KERNELS_GPU_EMIT_PART_H
#define LANEWISE_KERNELS_GPU_EMIT_PART_H

#include "kernels/gpu/emit/program.h"

typedef struct part {
    const program *program;
    const pass *pass;
    const schedule *when;
    int32_t stage;
    level level;
    bool in_runs; // It has the form of kernels/cpu/device/serial_runs.h.
} part;

static inline bool is_serial(const variant *is) {
    return !is->gpu && is->tile.lanes * is->tile.warps == 1;
}

// Shorter packs than these fill no vector, so their tiles are better loaded as a whole.
static inline bool takes_runs(const variant *is) {
    return is_serial(is) && is->tile.pack >= 4;
}

// Whether the slots beyond an edge hold zeros for an operand that is stored in place, and not
// elements that another lane is replacing. But a function with loops might never end for a zero.
static inline bool fills_with_zeros(const program *in) {
    return !is_serial(in->variant) && !calls_loops(in->pass);
}

// Such a reduce takes in its elements within their stage, so they need never be held all at once.
static inline bool is_commuting_reduce(const pass *p, int32_t i) {
    return p->instructions[i].opcode == OP_REDUCE && p->callees[i].op->commutes;
}

// Lists the part's instructions, and gives their count.
int32_t part_members(const part *here, value *members);

// The variable that holds a result within the part's loop, and the expression that reads it.
void add_variable(const part *here, value which, text *out);
void add_value(const part *here, value which, text *out);

// What an instruction needs before the part's loop, within it and after it.
void add_before_loop(const part *here, int32_t i, text *out);
void add_in_loop(const part *here, int32_t i, text *out);
void add_after_loop(const part *here, int32_t i, text *out);

// Defines `runs_N`, which does the work of `elements_N` for a tile that has no edge.
void define_runs(const part *elements, text *out);

// An `if` that calls it where it serves, and that the caller follows with an `else`.
void call_runs(const part *elements, text *out);

// Whether a part in runs reads an operand within its loop, and not into an array before it.
bool is_read_in_loop(const part *here, int32_t i);

#endif
