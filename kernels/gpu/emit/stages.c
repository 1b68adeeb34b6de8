// The instructions of a pass as code. Instruction 7 leaves its result in `v7`: a plain variable
// within its own loop, an array if it is loaded or stored, and a member of `values` if it escapes.
#include "kernels/gpu/emit/program.h"

#include "core/types/dtype.h"
#include "kernels/ir/truths.h"

// One level of one stage of a pass, which becomes a function with one loop.
typedef struct part {
    const program *program;
    const pass *pass;
    const schedule *when;
    int32_t stage;
    level level;
} part;

static const char *const level_names[] = {[PER_ROW] = "rows", [PER_ELEMENT] = "elements"};
static const char *const level_counts[] = {[PER_ROW] = "ROWS", [PER_ELEMENT] = "SLOTS"};

static const char *type_of(const pass *p, int32_t i) {
    return dtype_of(p->instructions[i].dtype)->c_name;
}

// Such a reduce takes in its elements within their stage, so they need never be held all at once.
static bool is_commuting_reduce(const pass *p, int32_t i) {
    return p->instructions[i].opcode == OP_REDUCE && p->callees[i].op->commutes;
}

// These fill an array before the loop.
static bool is_loaded(const instruction *in) {
    return in->opcode == OP_LOAD || in->opcode == OP_INDEX;
}

static bool is_read_in_stage(const part *here, int32_t which) {
    for (int32_t i = which + 1; i < here->pass->instruction_count; i++) {
        const instruction *in = &here->pass->instructions[i];
        for (int k = 0; k < in->count; k++)
            if (in->inputs[k] == which && here->when->of[i].stage == here->stage) return true;
    }
    return false;
}

// A fold has work at both levels of its stage: it starts its rows, and gathers its elements.
static bool is_in(const part *here, int32_t i) {
    if (here->when->has_barriers && here->pass->instructions[i].opcode == OP_INDEX)
        return here->level == PER_ELEMENT && is_read_in_stage(here, i);

    return here->when->of[i].stage == here->stage &&
           (is_fold(&here->pass->instructions[i]) || here->when->of[i].level == here->level);
}

static int32_t part_members(const part *here, value *members) {
    int32_t count = 0;
    for (int32_t i = 0; i < here->pass->instruction_count; i++)
        if (is_in(here, i)) members[count++] = (value)i;
    return count;
}

static void add_variable(const part *here, value which, text *out) {
    const instruction *in = &here->pass->instructions[which];
    const char *index = here->when->of[which].level == here->level ? "i" : "row_of(i)";

    if (in->opcode == OP_SCALAR)
        text_format(out, "t->arguments->v%d", which);
    else if (here->when->of[which].escapes)
        text_format(out, "v->v%d[%s]", which, index);
    else
        text_format(out, is_loaded(in) ? "v%d[i]" : "v%d", which);
}

static void add_value(const part *here, value which, text *out) {
    add_truths_name(&here->pass->instructions[which], out);
    text_add(out, "(");
    add_variable(here, which, out);
    text_add(out, ")");
}

// The condition that slot or row `i` is no filler beyond an edge.
static void add_is_real(const part *here, text *out) {
    text_format(out, "(whole || is_one_of_%s(t, i))", level_names[here->level]);
}

static void add_argument(const void *context, int32_t call, int k, text *out) {
    const part *here = context;
    value given = here->pass->instructions[call].inputs[k];
    if (here->pass->instructions[given].opcode != OP_WHOLE) {
        add_value(here, given, out);
        return;
    }

    text_format(out, "whole_%d_%d(t, ", call, k);
    add_is_real(here, out);
    text_add(out, ")");
}

static void add_gather(const part *here, int32_t i, text *out) {
    text_format(out, "gather_%d(t, i, ", i);
    add_value(here, here->pass->instructions[i].inputs[0], out);
    text_add(out, ", whole)");
}

static void add_check(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];

    add_value(here, in->inputs[0], out);
    text_format(out, ";\n        has_failed%d |= ", i);
    add_is_real(here, out);
    text_add(out, " & !");
    add_value(here, in->inputs[1], out);
}

static void add_computation(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];

    if (!here->when->of[i].escapes) text_format(out, "%s ", type_of(here->pass, i));
    add_variable(here, (value)i, out);
    text_add(out, " = ");

    if (in->opcode == OP_GATHER)
        add_gather(here, i, out);
    else if (in->opcode == OP_CHECK)
        add_check(here, i, out);
    else
        generate_operation(here->pass, i, add_argument, here, out);
}

static void add_write(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];

    text_format(out, "v%d[i] = ", i);
    add_value(here, in->inputs[0], out);
    if (in->opcode != OP_SCATTER) return;

    text_format(out, ";\n        places%d[i] = ", i);
    add_value(here, in->inputs[1], out);
}

// What a scan takes in beyond the end of a row changes no result before it, and so needs no guard.
static void add_gathering(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];
    if (in->opcode == OP_SCAN) {
        text_format(out, "v->v%d[i] = ", i);
        add_value(here, in->inputs[0], out);
        return;
    }

    text_format(out, "%selements%d[i] = ", is_commuting_reduce(here->pass, i) ? "" : "v->", i);
    text_add(out, "whole || is_in_row(t, i) ? ");
    add_value(here, in->inputs[0], out);
    text_format(out, " : identity_%d()", i);
}

static void add_carry(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];

    text_format(out, "v->carries%d[i] = ", i);
    if (in->count == 2)
        add_value(here, in->inputs[1], out);
    else
        text_format(out, "identity_%d()", i);
}

static void add_before_loop(const part *here, int32_t i, text *out) {
    const instruction *own = &here->pass->instructions[i];
    opcode code = own->opcode;
    const char *count = level_counts[here->level];

    if (is_write(own) || (is_loaded(own) && !here->when->of[i].escapes))
        text_format(out, "    %s v%d[%s];\n", type_of(here->pass, i), i, count);
    if (is_loaded(own))
        text_format(out, "    load_%d(t, %sv%d, whole);\n", i,
                    here->when->of[i].escapes ? "v->" : "", i);
    if (code == OP_SCATTER)
        text_format(out, "    %s places%d[SLOTS];\n", type_of(here->pass, own->inputs[1]), i);
    if (code == OP_CHECK) text_format(out, "    uint8_t has_failed%d = 0;\n", i);

    if (code == OP_REDUCE && here->level == PER_ROW)
        text_format(out, "    start_%d(&v->partials%d);\n", i, i);
    else if (is_commuting_reduce(here->pass, i))
        text_format(out, "    %s elements%d[SLOTS];\n", type_of(here->pass, i), i);
}

static void add_in_loop(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];
    if (is_loaded(in) || (in->opcode == OP_REDUCE && here->level == PER_ROW)) return;

    text_add(out, "        ");
    if (is_write(in)) {
        add_write(here, i, out);
    } else if (!is_fold(in)) {
        add_computation(here, i, out);
    } else if (here->level == PER_ELEMENT) {
        add_gathering(here, i, out);
    } else {
        add_carry(here, i, out);
    }
    text_add(out, ";\n");
}

void generate_element_statement(const program *in, int32_t i, text *out) {
    add_in_loop(&(part){in, in->pass, in->when, in->when->of[i].stage, PER_ELEMENT}, i, out);
}

static void add_after_loop(const part *here, int32_t i, text *out) {
    const instruction *in = &here->pass->instructions[i];

    if (in->opcode == OP_STORE) text_format(out, "    store_%d(t, v%d, whole);\n", i, i);
    if (in->opcode == OP_SCATTER)
        text_format(out, "    scatter_%d(t, v%d, places%d, whole);\n", i, i, i);
    if (in->opcode == OP_CHECK)
        text_format(out,
                    "    if (has_failed%d) LW_RACING_STORE(t->flag + %d, "
                    "t->arguments->grid.run.stamp + %d);\n",
                    i, in->word, (int)in->subject);
    if (here->level == PER_ELEMENT && is_commuting_reduce(here->pass, i))
        text_format(out, "    add_%d(t, elements%d, &v->partials%d);\n", i, i, i);
}

// Whether the part's stores replace elements that other lanes may have yet to load. Such a part has
// only its guarded form, since PoCL miscompiles a barrier within a branch.
static bool waits_for_loads(const part *here) {
    if (here->level == PER_ELEMENT && fills_with_zeros(here->program)) return false;

    for (int32_t i = 0; i < here->pass->instruction_count; i++)
        if (here->when->of[i].is_in_place && is_write(&here->pass->instructions[i]) &&
            is_in(here, i))
            return true;
    return false;
}

static void define_part(const program *in, int32_t stage, level at, text *out) {
    const part here = {in, in->pass, in->when, stage, at};
    value members[MAX_INSTRUCTIONS];
    int32_t count = part_members(&here, members);
    if (count == 0) return;

    text_format(out, "\nLW_FUNCTION void %s_%d(const tile *t, values *v, const bool whole) {\n",
                level_names[at], stage);
    for (int32_t k = 0; k < count; k++) add_before_loop(&here, members[k], out);
    text_format(out, "    EACH(i, %s) {\n", level_counts[at]);
    for (int32_t k = 0; k < count; k++) add_in_loop(&here, members[k], out);
    text_add(out, "    }\n");
    if (waits_for_loads(&here)) text_add(out, "    lw_memory_barrier();\n");
    for (int32_t k = 0; k < count; k++) add_after_loop(&here, members[k], out);
    text_add(out, "}\n");
}

void call_part(const program *in, int32_t stage, level at, text *out) {
    const part here = {in, in->pass, in->when, stage, at};
    value members[MAX_INSTRUCTIONS];
    if (part_members(&here, members) == 0) return;

    const char *name = level_names[at];
    if (in->variant->guards_all_tiles || waits_for_loads(&here)) {
        text_format(out, "    %s_%d(t, v, false);\n", name, stage);
        return;
    }

    text_format(out, "    if (has_all_%s(t)) %s_%d(t, v, true);\n", name, name, stage);
    text_format(out, "    else %s_%d(t, v, false);\n", name, stage);
}

static void call_folds(const program *in, int32_t stage, text *out) {
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        opcode code = in->pass->instructions[i].opcode;
        if (in->when->of[i].stage != stage) continue;

        if (code == OP_SCAN) text_format(out, "    scan_%d(t, v->v%d, v->carries%d);\n", i, i, i);
        if (code == OP_REDUCE && !is_commuting_reduce(in->pass, i))
            text_format(out, "    add_%d(t, v->elements%d, &v->partials%d);\n", i, i, i);
    }
}

void call_ending(const program *in, int32_t stage, text *out) {
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (in->pass->instructions[i].opcode == OP_REDUCE && in->when->of[i].stage == stage)
            text_format(out, "    finish_%d(t, &v->partials%d, v->v%d);\n", i, i, i);

    call_part(in, stage + 1, PER_ROW, out);
}

static void define_values(const program *in, text *out) {
    text_add(out, "\ntypedef struct {\n    char never_empty;\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        opcode code = in->pass->instructions[i].opcode;
        const char *type = type_of(in->pass, i);

        if (in->when->of[i].level != PER_LAUNCH && in->when->of[i].escapes)
            text_format(out, "    %s v%d[%s];\n", type, i, level_counts[in->when->of[i].level]);
        if (code == OP_SCAN) text_format(out, "    %s carries%d[ROWS];\n", type, i);
        if (code == OP_REDUCE) text_format(out, "    partials_%d partials%d;\n", i, i);
        if (code == OP_REDUCE && !is_commuting_reduce(in->pass, i))
            text_format(out, "    %s elements%d[SLOTS];\n", type, i);
    }
    text_add(out, "} values;\n");
}

static void define_run_tile(const program *in, text *out) {
    int32_t last = in->when->last_element_stage;

    text_add(out, "\nLW_FUNCTION void run_tile(const tile *t, values *v) {\n");
    for (int32_t stage = 0; stage <= last; stage++) {
        call_part(in, stage, PER_ELEMENT, out);
        call_folds(in, stage, out);
        if (stage < last) call_ending(in, stage, out);
    }
    text_add(out, "}\n");
}

// The one group of a pass with barriers finishes each stage before the next.
static void define_run_stages(const program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void run_tile(tile *t, values *v) {\n");
    for (int32_t stage = 0; stage <= in->when->last_element_stage; stage++) {
        if (stage > 0) text_add(out, "    lw_memory_barrier();\n");
        text_add(out, in->variant->walks ? "    EACH_TILE(t) {\n" : "    {\n");
        call_part(in, stage, PER_ELEMENT, out);
        text_add(out, "    }\n");
    }
    text_add(out, "}\n");
}

void generate_stages(const program *in, text *out) {
    int32_t last = in->when->last_element_stage;

    define_values(in, out);
    for (int32_t stage = 0; stage <= last + 1; stage++) {
        define_part(in, stage, PER_ROW, out);
        define_part(in, stage, PER_ELEMENT, out);
    }

    text_add(out, "\nLW_FUNCTION void begin(const tile *t, values *v) {\n");
    call_part(in, 0, PER_ROW, out);
    text_add(out, "}\n\nLW_FUNCTION void finish(const tile *t, values *v) {\n");
    call_ending(in, last, out);
    text_add(out, "}\n");

    if (in->when->has_barriers)
        define_run_stages(in, out);
    else if (in->variant->tile.rounds > 1)
        generate_rounds(in, out);
    else
        define_run_tile(in, out);
}
