// A stage's elements in the form of kernels/cpu/device/serial_runs.h. Whatever is not mentioned
// here is done as in any other part.
#include "core/types/dtype.h"
#include "kernels/gpu/emit/part.h"

static const instruction *instruction_of(const part *here, int32_t i) {
    return &here->pass->instructions[i];
}

static const char *type_of(const part *here, int32_t i) {
    return dtype_of(instruction_of(here, i)->dtype)->c_name;
}

// Whether a map loads an operand that is strided along the packs, for several rows at once.
static bool is_crossing(const part *here, int32_t i) {
    const variant *is = here->program->variant;
    const instruction *in = instruction_of(here, i);
    if (in->opcode != OP_LOAD || here->when->scan_count + here->when->reduce_count > 0 ||
        is->tile.extents[OUTER] == 1 || !has_even_packs(is, in))
        return false;

    const access_class *access = &is->accesses[in->subject];
    return !access->direction && has_axis(access->moves, here->pass->ndim - 1);
}

bool is_read_in_loop(const part *here, int32_t i) {
    const instruction *in = instruction_of(here, i);
    return here->in_runs && (in->opcode == OP_LOAD || in->opcode == OP_INDEX) &&
           has_even_packs(here->program->variant, in) && !is_crossing(here, i);
}

// Whether a scatter into one element, such as a count, takes its places from a flat index. The ends
// of a tile then show whether it can reach that element, and the few tiles that may are not run
// here.
static bool is_rare_scatter(const part *here, int32_t i) {
    const instruction *in = instruction_of(here, i);
    return in->opcode == OP_SCATTER &&
           here->program->variant->accesses[in->subject].rows == SINGLE_ELEMENTS &&
           here->pass->ndim == 1 && instruction_of(here, in->inputs[1])->opcode == OP_INDEX &&
           here->when->of[in->inputs[1]].level == PER_ELEMENT;
}

static void add_before_runs(const part *here, int32_t i, text *out) {
    if (is_commuting_reduce(here->pass, i))
        text_format(out, "    %s totals%d[SLOTS / DEPTH];\n", type_of(here, i), i);
    else if (is_crossing(here, i))
        text_format(out, "    %s v%d[SLOTS];\n    load_across_%d(t, v%d);\n", type_of(here, i), i,
                    i, i);
    else if (instruction_of(here, i)->opcode != OP_STORE && !is_read_in_loop(here, i))
        add_before_loop(here, i, out);
}

// The processor's own prefetcher is better at a steady stream, which a scan's bursts and a band of
// columns are not.
static bool should_ask_ahead(const part *here) {
    const variant *is = here->program->variant;
    return is->walks && (here->when->scan_count > 0 || is->axes[INNER] > 0);
}

static void add_before_run(const part *here, int32_t i, text *out) {
    opcode code = instruction_of(here, i)->opcode;

    if (code == OP_STORE) text_format(out, "    %s v%d[DEPTH][PACK];\n", type_of(here, i), i);
    if (!is_read_in_loop(here, i)) return;

    text_format(out, "    index_t starts%d[DEPTH];\n    UNROLLED(step, DEPTH) {\n", i);
    text_format(out,
                "        starts%d[step] = distance_in_pack_%d(t, pack_in_run(run, step, DEPTH), 0, "
                "true);\n",
                i, i);
    if (code == OP_LOAD && should_ask_ahead(here))
        text_format(out, "        ask_ahead_%d(t, starts%d[step]);\n", i, i);
    text_add(out, "    }\n");
}

static void add_before_steps(const part *here, int32_t i, text *out) {
    if (is_commuting_reduce(here->pass, i))
        text_format(out, "    %s total%d;\n", type_of(here, i), i);
}

static void add_read(const part *here, int32_t i, text *out) {
    text_format(out, "        %s ", here->when->of[i].escapes ? "" : type_of(here, i));
    add_variable(here, (value)i, out);
    if (instruction_of(here, i)->opcode == OP_LOAD)
        text_format(out, " = element_%d(t, starts%d[step], k);\n", i, i);
    else
        text_format(out, " = index_%d(t, starts%d[step] + k * stride_%d(t, AXES - 1));\n", i, i, i);
}

static void add_step(const part *here, int32_t i, text *out) {
    const instruction *in = instruction_of(here, i);

    if (is_read_in_loop(here, i)) {
        add_read(here, i, out);
    } else if (in->opcode == OP_STORE) {
        text_format(out, "        v%d[step][k] = ", i);
        add_value(here, in->inputs[0], out);
        text_add(out, ";\n");
    } else if (is_commuting_reduce(here->pass, i)) {
        text_format(out, "        continue_run_%d(&total%d, step, ", i, i);
        add_value(here, in->inputs[0], out);
        text_add(out, ");\n");
    } else {
        add_in_loop(here, i, out);
    }
}

static void add_after_steps(const part *here, int32_t i, text *out) {
    if (is_commuting_reduce(here->pass, i))
        text_format(out, "    totals%d[run * PACK + k] = total%d;\n", i, i);
}

static void add_after_run(const part *here, int32_t i, text *out) {
    if (instruction_of(here, i)->opcode == OP_STORE)
        text_format(
            out,
            "    EACH(step, DEPTH) put_pack_%d(t, pack_in_run(run, step, DEPTH), v%d[step]);\n", i,
            i);
}

static void add_after_runs(const part *here, int32_t i, text *out) {
    opcode code = instruction_of(here, i)->opcode;

    if (is_commuting_reduce(here->pass, i))
        text_format(out, "    add_runs_%d(t, totals%d, &v->partials%d);\n", i, i, i);
    else if (code == OP_SCATTER)
        text_format(out, "    scatter_whole_%d(t, v%d, places%d);\n", i, i, i);
    else if (code != OP_STORE)
        add_after_loop(here, i, out);
}

// The loops, with what each instruction adds between their lines.
static const struct {
    void (*add)(const part *here, int32_t i, text *out);
    const char *then;
} outline[] = {
    {add_before_runs, "    EACH(run, PACKS / DEPTH) {\n"},
    {add_before_run, "    IN_VECTORS(k, PACK) {\n"},
    {add_before_steps, "    UNROLLED(step, DEPTH) {\n"
                       "        const int i = pack_in_run(run, step, DEPTH) * PACK + k;\n"},
    {add_step, "    }\n"},
    {add_after_steps, "    }\n"},
    {add_after_run, "    }\n"},
    {add_after_runs, "}\n"},
};

void define_runs(const part *elements, text *out) {
    part here = *elements;
    here.in_runs = true;

    value members[MAX_INSTRUCTIONS];
    int32_t count = part_members(&here, members);
    bool reduces = false;
    for (int32_t k = 0; k < count; k++) reduces |= is_commuting_reduce(here.pass, members[k]);

    text_format(out, "\nLW_FUNCTION void runs_%d(const tile *t, values *v) {\n", here.stage);
    text_format(out, "    enum { whole = true, DEPTH = %s };\n", reduces ? "DEEPEST_RUN" : "1");
    for (size_t line = 0; line < sizeof outline / sizeof *outline; line++) {
        for (int32_t k = 0; k < count; k++)
            if (!is_rare_scatter(&here, members[k])) outline[line].add(&here, members[k], out);
        text_add(out, outline[line].then);
    }
}

void call_runs(const part *elements, text *out) {
    value members[MAX_INSTRUCTIONS];
    int32_t count = part_members(elements, members);

    text_add(out, "    if (has_all_elements(t)");
    for (int32_t k = 0; k < count; k++) {
        if (!is_rare_scatter(elements, members[k])) continue;

        value places = instruction_of(elements, members[k])->inputs[1];
        text_format(out, " && is_positive_throughout_%d(t)", places);
    }
    text_format(out, ") runs_%d(t, v);\n", elements->stage);
}
