// Instruction 7 leaves its result in `v7`. Its operand lies at `at7` and its home at `home7`, and
// what waits for the end of a strip does so in `strip7`.
#include "kernels/cpu/emit/loops.h"

#include "core/types/dtype.h"
#include "kernels/cpu/moves.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"
#include "kernels/ir/truths.h"
#include "kernels/math/declarations.h"
#include "kernels/math/numbers.h"

// The vectors that go side by side in a loop with an elementary function.
enum { PACE = 4 };

typedef struct part {
    const pass *pass;
    const schedule *when;
    const nest_variant *variant;
    level level;

    const move *moves, *end;
    bool varies[MAX_INSTRUCTIONS]; // In the inner loop. All else is computed ahead of that.
    bool is_between_folds; // So it works on whole rows, and reads no memory.
    bool has_strips, has_bands;
    int pace_bytes; // Not zero if several vectors are to go side by side: see boxes.h.
    bool guesses; // It takes the usual path of each function first, and a strip again if need be.
    text *out;
} part;

#define EACH_MOVE(m, here) for (const move *m = (here)->moves; m < (here)->end; m++)

static const instruction *instruction_of(const part *here, value i) {
    return &here->pass->instructions[i];
}

static const char *type_of(const part *here, value i) {
    return dtype_of(instruction_of(here, i)->dtype)->c_name;
}

static int operand_of(const part *here, value i) {
    return (int)instruction_of(here, i)->subject;
}

static const nest_access *access_of(const part *here, value i) {
    return &here->variant->accesses[operand_of(here, i)];
}

static bool uses_operand(const part *here, const move *m) {
    return m->site == IN_OPERAND && has_operand(instruction_of(here, m->owner));
}

static bool is_of(const part *here, const move *m, opcode code) {
    return m->site == IN_OPERAND && instruction_of(here, m->owner)->opcode == code;
}

// The shape of the loops

static bool is_guessed(const part *here, const move *m) {
    const lw_function *function = here->pass->callees[m->owner].function;
    return m->kind == COMPUTE && function && here->varies[m->owner] &&
           has_rare_path(function, instruction_of(here, m->owner)->dtype);
}

// A wrong guess must reach no function that could fault or run on.
static bool can_guess(const part *here) {
    bool has_guess = false;
    EACH_MOVE(m, here) {
        const lw_function *function = here->pass->callees[m->owner].function;
        if (m->kind == COMPUTE && function && function->snippet) return false;
        has_guess |= is_guessed(here, m);
    }
    return has_guess;
}

static bool waits_in_strip(const part *here, const move *m) {
    if (is_of(here, m, OP_SCATTER)) return true;
    if (!is_of(here, m, OP_STORE)) return false;

    const nest_access *access = access_of(here, m->owner);
    return access->is_streamed || (here->guesses && access->is_in_place);
}

static bool move_varies(const part *here, const move *m) {
    const instruction *in = instruction_of(here, m->owner);
    if (m->site == IN_SCALARS || m->site == IN_IDENTITY) return false;
    if (m->site != IN_OPERAND) return m->site != IN_ROWS || here->variant->is_across;

    bool varies = has_operand(in) && access_of(here, m->owner)->step != 0;
    for (int k = 0; k < in->count; k++) varies |= here->varies[in->inputs[k]];
    return varies;
}

static int choose_pace(const part *here) {
    int widest = 0;
    EACH_MOVE (m, here) {
        const lw_function *function = here->pass->callees[m->owner].function;
        if (m->kind == COMPUTE && function && is_elementary(function) && here->varies[m->owner])
            widest = (int)most(widest, dtype_of(instruction_of(here, m->owner)->dtype)->size);
    }
    return here->variant->has_long_loops && (widest == 4 || widest == 8) ? widest / PACE : 0;
}

static void study(part *here) {
    EACH_MOVE(m, here)
    if (m->kind != WRITE) here->varies[m->owner] = move_varies(here, m);

    here->guesses = can_guess(here);
    here->pace_bytes = choose_pace(here);
    here->has_strips = here->guesses || here->pace_bytes;
    EACH_MOVE(m, here) {
        here->has_strips |= waits_in_strip(here, m);
        here->has_bands |= uses_operand(here, m) && access_of(here, m->owner)->is_staged;
    }
}

// Before the loops

static void declare_stride(const part *here, value i, const char *name, int elements, int axis) {
    const instruction *in = instruction_of(here, i);

    text_format(here->out, "    const int64_t %s%d = ", name, i);
    if (elements == ANY_STEP)
        text_format(here->out, "stride_of(n, %d, %d);\n", operand_of(here, i), axis);
    else
        text_format(here->out, "%d;\n", elements * (in->opcode == OP_INDEX ? 1 : dtype_of(in->dtype)->size));
}

static void declare_operand(const part *here, value i) {
    const instruction *in = instruction_of(here, i);
    const nest_access *access = access_of(here, i);
    int number = operand_of(here, i), size = dtype_of(in->dtype)->size;

    if (in->opcode == OP_INDEX)
        text_format(here->out, "    const int64_t at%d = offset_of(n, %d);\n", i, number);
    else
        text_format(here->out, "    LW_GLOBAL char *at%d = n->data[%d] + offset_of(n, %d);\n", i,
                    number, number);

    declare_stride(here, i, "pitch", access->pitch, here->variant->height_axis);
    declare_stride(here, i, "step", access->step, here->variant->width_axis);

    if (has_places(in)) {
        text_format(here->out, "    const int64_t length%d = row_length_of(n, %d), next%d = ", i,
                    number, i);
        text_format(here->out, access->has_dense_rows ? "%d;\n" : "row_step_of(n, %d);\n",
                    access->has_dense_rows ? size : number);
    }
    if (in->opcode == OP_GATHER)
        text_format(here->out, "    const %s zero%d = {0};\n", type_of(here, i), i);
    if (access->is_staged)
        text_format(here->out, "    %s staged%d[STAGED_ELEMENTS];\n", type_of(here, i), i);
}

static void declare_home(const part *here, const move *m) {
    static const char *const slots[] = {[IN_SPAN] = "b.in_span",
                                        [IN_ROWS] = "b.in_rows",
                                        [IN_REDUCED] = "reduced_at(n, b)",
                                        [IN_SCANNED] = "scanned_at(n, b)"};
    const char *type = type_of(here, m->owner);
    bool is_earlier = m->kind == READ && instruction_of(here, m->owner)->exclusive;

    if (!is_fold(instruction_of(here, m->owner)))
        text_format(here->out, "    %s *home%d = (%s *)home_at(n, %d);\n", type, m->owner, type,
                    home_of(here->when, m->owner));
    text_format(here->out, "    const int64_t slot%d = %s%s;\n", m->owner, slots[m->site],
                is_earlier ? " - rows_of(n)" : "");
}

// What a call gets for each argument that is a whole row.
static void declare_wholes(const part *here, value call) {
    const instruction *in = instruction_of(here, call);
    for (int k = 0; k < in->count; k++) {
        value whole = in->inputs[k];
        if (instruction_of(here, whole)->opcode != OP_WHOLE) continue;

        int number = operand_of(here, whole);
        text_format(here->out,
                    "    const %s whole%d_%d = {\n"
                    "        (LW_GLOBAL const %s *)(n->data[%d] + n->offsets[%d]),\n"
                    "        row_length_of(n, %d), {n->flag + %d, n->sizes->run.stamp}};\n",
                    here->pass->callees[call].function->snippet->whole_types[k], call, k,
                    type_of(here, whole), number, number, number,
                    instruction_of(here, whole)->word);
    }
}

static void declare(const part *here, const move *m) {
    const char *type = type_of(here, m->owner);

    if (uses_operand(here, m))
        declare_operand(here, m->owner);
    else if (m->site == IN_SCALARS)
        text_format(here->out, "    const %s at%d = *(const %s *)(n->scalars + %d);\n", type,
                    m->owner, type, operand_of(here, m->owner));
    else if (m->site >= IN_SPAN)
        declare_home(here, m);
    else if (is_of(here, m, OP_CALL))
        declare_wholes(here, m->owner);
    else if (is_of(here, m, OP_CHECK))
        text_format(here->out, "    int has_failed%d = 0;\n", m->owner);

    if (waits_in_strip(here, m)) text_format(here->out, "    %s strip%d[STRIP];\n", type, m->owner);
    if (is_of(here, m, OP_SCATTER))
        text_format(here->out, "    %s places%d[STRIP];\n",
                    type_of(here, instruction_of(here, m->owner)->inputs[1]), m->owner);
}

// Within them. Element `i` of a strip is element `start + i` of its row.

static void add_address(const part *here, value i, bool varies) {
    text_format(here->out,
                varies ? "at%d + h * pitch%d + (start + i) * step%d" : "at%d + h * pitch%d", i, i,
                i);
}

static void add_slot(const part *here, const move *m, bool varies) {
    text_format(here->out, "slot%d%s%s", m->owner, m->site == IN_ROWS ? "" : " + h * slot_pitch(n, b)",
                varies ? " + start + i" : "");
}

static bool is_at_fold(const part *here, const move *m) {
    return m->site >= IN_SPAN && is_fold(instruction_of(here, m->owner));
}

static void add_element(const part *here, const move *m, bool varies) {
    value i = m->owner;
    if (m->site != IN_OPERAND) {
        text_format(here->out, is_at_fold(here, m) ? "get%d(n, " : "home%d[", i);
        add_slot(here, m, varies);
        text_add(here->out, is_at_fold(here, m) ? ")" : "]");
    } else if (access_of(here, i)->is_staged) {
        text_format(here->out, "staged%d[(h - top) * STAGED_PITCH(width) + start + i]", i);
    } else {
        text_format(here->out, "*(LW_GLOBAL %s *)(", type_of(here, i));
        add_address(here, i, varies);
        text_add(here->out, ")");
    }
}

// An index of 32 bits is computed in 32 bits, which vectors do much better.
static void add_index(const part *here, value i) {
    int bits = dtype_of(instruction_of(here, i)->dtype)->size == 8 ? 64 : 32;

    text_format(here->out, "(%s)((uint%d_t)(at%d + h * pitch%d)", type_of(here, i), bits, i, i);
    if (here->varies[i])
        text_format(here->out, " + ((uint%d_t)start + count%d) * (uint%d_t)step%d", bits, bits,
                    bits, i);
    text_add(here->out, ")");
}

static void add_read(const part *here, const move *m) {
    if (m->site == IN_SCALARS)
        text_format(here->out, "at%d", m->owner);
    else if (m->site == IN_IDENTITY)
        text_format(here->out, "identity%d()", m->owner);
    else if (is_of(here, m, OP_INDEX))
        add_index(here, m->owner);
    else
        add_element(here, m, here->varies[m->owner]);
}

// Reads the row's first element rather than branch. A gather's rows are not empty.
static void add_gather(const part *here, value i) {
    value place = instruction_of(here, i)->inputs[0];

    text_format(here->out, "is_there%d = IS_IN_REACH(v%d, length%d);\n", i, place, i);
    text_format(here->out, "        const %s found%d = *(LW_GLOBAL %s *)(", type_of(here, i), i,
                type_of(here, i));
    add_address(here, i, here->varies[i]);
    text_format(here->out, " + (is_there%d ? v%d : 0) * next%d);\n        const ", i, place, i);
}

static void add_argument(const void *context, int32_t call, int k, text *out) {
    const part *here = context;
    value given = instruction_of(here, (value)call)->inputs[k];
    if (instruction_of(here, given)->opcode == OP_WHOLE)
        text_format(out, "whole%d_%d", call, k);
    else
        text_format(out, "v%d", given);
}

static void add_guess(const part *here, value i) {
    const char *name = here->pass->callees[i].function->name;
    const instruction *in = instruction_of(here, i);
    const char *dtype = dtype_of(in->dtype)->name;

    text_format(here->out, "lw_%s_usual_%s(v%d));\n", name, dtype, in->inputs[0]);
    text_format(here->out, "        is_rare |= (lw_%s_is_rare_%s(v%d)", name, dtype, in->inputs[0]);
}

static void add_value(const part *here, const move *m, bool guesses) {
    value i = m->owner;
    const instruction *in = instruction_of(here, i);
    bool is_gather = is_of(here, m, OP_GATHER);

    text_add(here->out, is_gather ? "        const bool " : "        const ");
    if (is_gather) add_gather(here, i);
    text_format(here->out, "%s v%d = ", type_of(here, i), i);
    if (m->site <= IN_SCALARS) add_truths_name(in, here->out);
    text_add(here->out, "(");

    if (m->kind == READ)
        add_read(here, m);
    else if (is_gather)
        text_format(here->out, "is_there%d ? found%d : zero%d", i, i, i);
    else if (in->opcode == OP_CHECK)
        text_format(here->out, "v%d);\n        fails%d |= (!v%d", in->inputs[0], i, in->inputs[1]);
    else if (guesses && is_guessed(here, m))
        add_guess(here, i);
    else
        generate_operation(here->pass, i, add_argument, here, here->out);
    text_add(here->out, ");\n");
}

static void add_write(const part *here, const move *m) {
    text_add(here->out, "        ");
    if (is_at_fold(here, m)) {
        text_format(here->out, "put%d(n, ", m->owner);
        add_slot(here, m, true);
        text_format(here->out, ", v%d);\n", m->moved);
        return;
    }

    if (waits_in_strip(here, m))
        text_format(here->out, "strip%d[i]", m->owner);
    else
        add_element(here, m, true);
    text_format(here->out, " = v%d;\n", m->moved);

    if (is_of(here, m, OP_SCATTER))
        text_format(here->out, "        places%d[i] = v%d;\n", m->owner,
                    instruction_of(here, m->owner)->inputs[1]);
}

static void add_inner_loop(const part *here, bool guesses) {
    EACH_MOVE(m, here)
    if (is_of(here, m, OP_CHECK) && here->varies[m->owner])
        text_format(here->out, "        fails%d = 0;\n", m->owner);

    text_format(here->out, "        EACH_%sELEMENT (i, count) {\n", here->pace_bytes ? "COSTLY_" : "");
    if (here->pace_bytes) text_add(here->out, "        KEEP_PACE(i);\n");
    EACH_MOVE(m, here) {
        if (m->kind == WRITE)
            add_write(here, m);
        else if (here->varies[m->owner])
            add_value(here, m, guesses);
    }
    text_add(here->out, "        }\n");
}

// After a strip

void add_combining(const pass *p, int32_t scatter, text *out) {
    const lw_operator *op = p->callees[scatter].op;

    text_format(out, "%s, uint%d_t, ", dtype_of(op->dtype)->c_name, 8 * dtype_of(op->dtype)->size);
    generate_function_name(op->combine, op->dtype, out);
    text_format(out, ", identity%d()", scatter);
}

// Bins stand for the elements from the destination's first one on. One more takes those that have
// no place.
static void add_scattered_element(const part *here, value i) {
    const lw_operator *op = here->pass->callees[i].op;
    const char *type = type_of(here, i);
    text *out = here->out;

    if (op && here->variant->scatters == SCATTER_INTO_BINS) {
        text_format(out, "int64_t offset = to - (n->data[%d] + n->offsets[%d]);\n",
                    operand_of(here, i), operand_of(here, i));
        text_format(out, "            %s *at = (%s *)(n->scratch + (is_there ? offset : spare));\n",
                    type, type);
    } else {
        text_format(
            out, "if (!is_there) continue;\n            LW_GLOBAL %s *at = (LW_GLOBAL %s *)to;\n",
            type, type);
    }

    if (!op) {
        text_format(out, "            LW_RACING_STORE(at, strip%d[i]);\n", i);
    } else if (here->variant->scatters == SCATTER_ATOMICALLY) {
        text_add(out, "            COMBINE_ATOMICALLY(");
        add_combining(here->pass, i, out);
        text_format(out, ", at, strip%d[i])\n", i);
    } else {
        text_add(out, "            *at = ");
        generate_function_name(op->combine, op->dtype, out);
        text_format(out, "(*at, strip%d[i]);\n", i);
    }
}

static void add_scatter(const part *here, value i) {
    const char *type = type_of(here, i);
    text *out = here->out;

    if (!here->pass->callees[i].op && access_of(here, i)->step == 0) {
        text_format(out, "        SCATTER_TO_ONE_ROW(%s, %s, ", type,
                    type_of(here, instruction_of(here, i)->inputs[1]));
        add_address(here, i, false);
        text_format(out, ", next%d, length%d, strip%d, places%d, count)\n", i, i, i, i);
        return;
    }

    text_format(
        out, "        for (int64_t i = 0, spare = n->sizes->bins * sizeof(%s); i < count; i++) {\n",
        type);
    text_format(out, "            bool is_there = IS_IN_REACH(places%d[i], length%d);\n", i, i);
    text_add(out, "            LW_GLOBAL char *to = ");
    add_address(here, i, true);
    text_format(out, " + (is_there ? places%d[i] : 0) * next%d;\n            ", i, i);
    add_scattered_element(here, i);
    text_add(out, "        }\n");
}

static void end_strip(const part *here, const move *m) {
    value i = m->owner;
    if (is_of(here, m, OP_CHECK))
        text_format(here->out, "        has_failed%d |= fails%d;\n", i, i);
    if (!waits_in_strip(here, m)) return;

    if (is_of(here, m, OP_SCATTER)) {
        add_scatter(here, i);
    } else if (access_of(here, i)->is_streamed) {
        text_format(here->out,
                    "        STREAM_OUT(%s, at%d + h * pitch%d + start * step%d, strip%d, count)\n",
                    type_of(here, i), i, i, i, i);
    } else {
        text_add(here->out, "        IN_VECTORS (i, count) ");
        add_element(here, m, true);
        text_format(here->out, " = strip%d[i];\n", i);
    }
}

// The loops

static void add_staging(const part *here, opcode code) {
    EACH_MOVE (m, here) {
        value i = m->owner;
        if (!is_of(here, m, code) || !access_of(here, i)->is_staged) continue;

        text_format(here->out, "    STAGE_%s(%s, staged%d, at%d + top * pitch%d, pitch%d, step%d, band, width)\n",
                    code == OP_LOAD ? "IN" : "OUT", type_of(here, i), i, i, i, i, i);
    }
}

static void open_rows(const part *here) {
    if (!here->has_bands) {
        text_add(here->out, "    EACH (h, height) {\n");
        return;
    }

    text_add(here->out, "    EACH_BAND (top, band, height, width) {\n");
    add_staging(here, OP_LOAD);
    text_add(here->out, "    for (int64_t h = top; h < top + band; h++) {\n");
}

static void close_rows(const part *here) {
    text_add(here->out, "    }\n");
    add_staging(here, OP_STORE);
    if (here->has_bands) text_add(here->out, "    }\n");
}

static void open_strips(const part *here) {
    if (!here->has_strips) {
        text_add(here->out, "        const int64_t start = 0, count = width; {\n");
        return;
    }

    text_add(here->out, "        EACH_STRIP (start, count, width, ");
    const move *streamed = here->moves;
    while (streamed < here->end &&
           !(is_of(here, streamed, OP_STORE) && access_of(here, streamed->owner)->is_streamed))
        streamed++;

    if (streamed == here->end) {
        text_add(here->out, "STRIP) {\n");
        return;
    }
    text_add(here->out, "first_strip(");
    add_address(here, streamed->owner, false);
    text_format(here->out, ", step%d)) {\n", streamed->owner);
}

static void add_strip(const part *here) {
    if (here->guesses) {
        text_add(here->out, "        int is_rare = 0;\n");
        add_inner_loop(here, true);
        text_add(here->out, "        if (is_rare) {\n");
    }
    add_inner_loop(here, false);
    if (here->guesses) text_add(here->out, "        }\n");
    if (here->pace_bytes) text_add(here->out, "        END_PACE();\n");
    EACH_MOVE(m, here) end_strip(here, m);
}

static void add_extents(const part *here) {
    const nest_variant *is = here->variant;
    if (is->is_flat && here->level == PER_ELEMENT)
        text_add(here->out, "    const int64_t height = 1, width = b.height * b.width;\n");
    else
        text_add(here->out, "    const int64_t height = b.height, width = b.width;\n");
}

static void add_loops(const part *here) {
    text *out = here->out;
    add_extents(here);
    text_add(out, "    uint32_t count32;\n");
    if (here->pace_bytes) text_format(out, "    DECLARE_PACE(uint%d_t);\n", 8 * here->pace_bytes);
    EACH_MOVE (m, here) declare(here, m);

    open_rows(here);
    EACH_MOVE(m, here) {
        if (is_of(here, m, OP_CHECK)) text_format(out, "        int fails%d = 0;\n", m->owner);
        if (m->kind != WRITE && !here->varies[m->owner]) add_value(here, m, false);
    }
    open_strips(here);
    if (here->is_between_folds && here->has_strips) text_add(out, "        keep_loading(n, n->sizes->span + start, count);\n");
    add_strip(here);
    text_add(out, "        }\n");
    close_rows(here);
    EACH_MOVE (m, here) {
        value i = m->owner;
        if (uses_operand(here, m) && access_of(here, i)->looks_ahead && here->variant->is_across)
            text_format(out, "    look_at_next_box(at%d, pitch%d, step%d, b);\n", i, i, i);
    }

    EACH_MOVE(m, here) {
        const instruction *in = instruction_of(here, m->owner);
        if (is_of(here, m, OP_CHECK))
            text_format(
                out,
                "    if (has_failed%d) LW_RACING_STORE(n->flag + %d, n->sizes->run.stamp + %d);\n",
                m->owner, in->word, (int)in->subject);
    }
}

void generate_loops(const nest_program *in, int32_t stage, level at, text *out) {
    move moves[MAX_MOVES];
    int32_t count = list_moves(in->pass, in->when, stage, at, moves);
    if (count == 0) return;

    part here = {in->pass, in->when, in->variant, at, moves, moves + count, .out = out};
    here.is_between_folds = at == PER_ELEMENT && stage == 1 && in->when->last_element_stage > 1;
    study(&here);
    text_format(out, "  if (stage == %d) {\n", stage);
    add_loops(&here);
    text_add(out, "  }\n");
}
