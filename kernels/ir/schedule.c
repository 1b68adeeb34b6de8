#include "kernels/ir/schedule.h"

#include "core/types/dtype.h"

static level operand_level(const pass *p, const operand *of) {
    if (!p->folded) return PER_ELEMENT;

    for (int32_t axis = 0; axis < p->ndim && !of->per_chunk; axis++)
        if (has_axis(p->folded, axis) && of->strides[axis] != 0) return PER_ELEMENT;
    return PER_ROW;
}

static level level_of(const pass *p, const schedule *when, const instruction *in) {
    switch (in->opcode) {
    case OP_SCALAR:
    case OP_BARRIER:
    case OP_WHOLE: return PER_LAUNCH;
    case OP_STORE: return operand_level(p, &p->operands[in->subject]);
    case OP_REDUCE: return PER_ROW;
    case OP_SCAN:
    case OP_SCATTER: return PER_ELEMENT;
    default: break;
    }

    if (has_operand(in) && operand_level(p, &p->operands[in->subject]) == PER_ELEMENT)
        return PER_ELEMENT;
    for (int i = 0; i < in->count; i++)
        if (when->of[in->inputs[i]].level == PER_ELEMENT) return PER_ELEMENT;
    return p->folded ? PER_ROW : PER_ELEMENT;
}

// The level at which an instruction reads input number `which`.
static level reading_level(const pass *p, const schedule *when, value reader, int which) {
    if (is_fold(&p->instructions[reader])) return which == 0 ? PER_ELEMENT : PER_ROW;

    return when->of[reader].level;
}

static void schedule_early(const pass *p, schedule *out) {
    int barriers = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        barriers += in->opcode == OP_BARRIER;

        int stage = barriers;
        for (int k = 0; k < in->count; k++) {
            int ready = out->of[in->inputs[k]].stage + is_fold(&p->instructions[in->inputs[k]]);
            if (ready > stage) stage = ready;
        }

        out->of[i] = (timing){.stage = (uint16_t)stage, .level = level_of(p, out, in)};
        out->reduce_count += in->opcode == OP_REDUCE;
        out->scan_count += in->opcode == OP_SCAN;
        if ((is_fold(in) || out->of[i].level == PER_ELEMENT) && stage > out->last_element_stage)
            out->last_element_stage = stage;
    }
}

// Loads and calls wait for their first reader, so that they hold no registers during a fold.
static void schedule_late(const pass *p, schedule *out) {
    uint16_t end = (uint16_t)(out->last_element_stage + 1);
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        bool stays = is_fold(in) || (is_write(in) && out->of[i].level == PER_ELEMENT);
        if (!stays) out->of[i].stage = end;
        out->of[i].escapes = is_fold(in);
    }

    for (int32_t i = p->instruction_count - 1; i >= 0; i--) {
        const instruction *in = &p->instructions[i];
        for (int k = 0; k < in->count; k++)
            if (out->of[in->inputs[k]].stage > out->of[i].stage)
                out->of[in->inputs[k]].stage = out->of[i].stage;
    }
}

// No load waits beyond a store that may overwrite it. Lanes beyond an edge load other lanes'
// elements, so before a function that might never end on a new one, no load waits at all.
static void load_before(const pass *p, int32_t store, schedule *out) {
    const operand *stored = &p->operands[p->instructions[store].subject];
    timing *stores = &out->of[store];

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        timing *loads = &out->of[i];
        if (in->opcode != OP_LOAD || p->operands[in->subject].slot != stored->slot) continue;
        if (out->has_barriers && loads->stage != stores->stage) continue;

        loads->is_in_place = stores->is_in_place = true;
        if (loads->stage > stores->stage) loads->stage = stores->stage;
        if (out->scan_count > 0 && calls_loops(p)) loads->stage = 0;
    }
}

static void order_in_place(const pass *p, schedule *out) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (in->opcode == OP_STORE) load_before(p, i, out);
    }
}

// Nothing is held across a barrier: each stage computes the indices that it uses.
static void find_escapes(const pass *p, schedule *out) {
    if (out->has_barriers) return;

    for (int32_t i = 0; i < p->instruction_count; i++) {
        for (int k = 0; k < p->instructions[i].count; k++) {
            value input = p->instructions[i].inputs[k];
            out->of[input].escapes |= out->of[input].stage != out->of[i].stage ||
                                      out->of[input].level != reading_level(p, out, (value)i, k);
        }
    }
}

// A scan whose operator commutes takes its elements for the second time when it scans them.
static bool is_cheap(const pass *p, int32_t i) {
    const lw_function *function = p->callees[i].function;
    switch (p->instructions[i].opcode) {
    case OP_SCAN: return p->callees[i].op->commutes;
    case OP_CALL:
        return is_builtin(function) &&
               (function->rule == COPY || function->rule == TEST || function->rule == ORDER_TEST ||
                function->rule == LOGICAL || function->rule == CHOICE);
    default: return false;
    }
}

static void find_replays(const pass *p, schedule *out) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        bool can_replay = out->scan_count == 1 && out->of[i].stage == 0 &&
                          out->of[i].level == PER_ELEMENT && is_cheap(p, i);
        for (int k = 0; k < in->count && can_replay; k++) {
            value input = in->inputs[k];
            can_replay = out->of[input].level != PER_ELEMENT || out->of[input].escapes ||
                         out->of[input].is_replayed;
        }
        out->of[i].is_replayed = can_replay;
    }
}

bool counts_bools(const pass *p, int32_t i) {
    const instruction *in = &p->instructions[i];
    if (in->opcode != OP_SCAN || !is_integer(in->dtype) ||
        p->callees[i].op->combine != builtin_function(BUILTIN_add))
        return false;

    value cast = in->inputs[0];
    return p->callees[cast].function == builtin_function(BUILTIN_copy) &&
           p->instructions[p->instructions[cast].inputs[0]].dtype == LW_BOOL;
}

void schedule_pass(const pass *p, schedule *out) {
    out->last_element_stage = out->reduce_count = out->scan_count = 0;
    out->has_barriers = p->after_barrier > 0;
    schedule_early(p, out);
    schedule_late(p, out);
    order_in_place(p, out);
    find_escapes(p, out);
    find_replays(p, out);

    out->needs_whole_rows =
        out->scan_count > 1 || (out->reduce_count > 0 && out->last_element_stage > 0);
}
