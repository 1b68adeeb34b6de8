// The declarations and statements of single moves.
#include "kernels/cpu/emit/box_code.h"

#include "kernels/cpu/emit/traffic.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/truths.h"
#include "kernels/math/declarations.h"

#include <stdio.h>

// Before the loops

static void declare_stride(const box_code *here, value i, const char *name, int elements,
                           int axis) {
    const instruction *in = instruction_of(here, i);

    text_format(here->out, "    const int64_t %s%d = ", name, i);
    if (access_of(here, i)->is_staged)
        text_format(here->out, "staged_pitch(n, staging%d(), %d) * %d;\n", i, axis,
                    size_of(here, i));
    else if (elements == ANY_STEP)
        text_format(here->out, "stride_of(n, %d, %d);\n", operand_of(here, i), axis);
    else
        text_format(here->out, "%d;\n",
                    elements * (in->opcode == OP_INDEX ? 1 : dtype_of(in->dtype)->size));
}

static void declare_operand(const box_code *here, value i) {
    const instruction *in = instruction_of(here, i);
    const nest_access *access = access_of(here, i);
    int number = operand_of(here, i), size = dtype_of(in->dtype)->size;

    if (in->opcode == OP_INDEX)
        text_format(here->out, "    const int64_t at%d = offset_of(n, %d);\n", i, number);
    else if (access->is_staged)
        text_format(here->out, "    char *at%d = staged_box(n, staging%d());\n", i, i);
    else
        text_format(here->out, "    LW_GLOBAL char *at%d = n->data[%d] + offset_of(n, %d);\n", i,
                    number, number);

    bool is_turned = here->is_serial && here->variant->is_turned;
    declare_stride(here, i, is_turned ? "pitch" : "step", access->step, here->variant->width_axis);
    if (here->is_serial && is_paired(here->variant))
        text_format(here->out, "    const int64_t pitch%1$d = b.apart * step%1$d;\n", i);
    else
        declare_stride(here, i, is_turned ? "step" : "pitch", access->pitch,
                       here->variant->height_axis);

    if (has_places(in)) {
        text_format(here->out, "    const int64_t length%d = row_length_of(n, %d), next%d = ", i,
                    number, i);
        text_format(here->out, access->has_dense_rows ? "%d;\n" : "row_step_of(n, %d);\n",
                    access->has_dense_rows ? size : number);
    }
    if (in->opcode == OP_GATHER)
        text_format(here->out, "    const %s zero%d = {0};\n", type_of(here, i), i);
}

static void declare_home(const box_code *here, const move *m) {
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
static void declare_wholes(const box_code *here, value call) {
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

static void declare_move(const box_code *here, const move *m) {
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

    if (waits_in_strip(here, m) && !is_streamed(here, m))
        text_format(here->out, "    %s strip%d[STRIP];\n", type, m->owner);
    if (is_of(here, m, OP_SCATTER))
        text_format(here->out, "    %s places%d[STRIP];\n",
                    type_of(here, instruction_of(here, m->owner)->inputs[1]), m->owner);
}

void declare_moves(const box_code *here) {
    text_add(here->out, "    uint32_t count32;\n");
    if (here->pace_bytes)
        text_format(here->out, "    DECLARE_PACE(uint%d_t);\n", 8 * here->pace_bytes);
    EACH_MOVE (m, here) declare_move(here, m);
}

// Within them

void add_address(const box_code *here, value i, bool varies) {
    text_format(here->out,
                varies ? "at%d + h * pitch%d + (start + i) * step%d" : "at%d + h * pitch%d", i, i,
                i);
}

static void add_slot(const box_code *here, const move *m, bool varies) {
    if (m->site == IN_ROWS && here->is_serial) {
        text_format(here->out, "slot%d + h", m->owner);
        return;
    }
    text_format(here->out, "slot%d%s%s", m->owner,
                m->site == IN_ROWS ? "" : " + h * slot_pitch(n, b)", varies ? " + start + i" : "");
}

static bool is_at_fold(const box_code *here, const move *m) {
    return m->site >= IN_SPAN && is_fold(instruction_of(here, m->owner));
}

void add_element(const box_code *here, const move *m, bool varies) {
    value i = m->owner;
    if (m->site != IN_OPERAND) {
        text_format(here->out, is_at_fold(here, m) ? "get%d(n, " : "home%d[", i);
        add_slot(here, m, varies);
        text_add(here->out, is_at_fold(here, m) ? ")" : "]");
    } else {
        text_format(here->out, "*(%s%s *)(", access_of(here, i)->is_staged ? "" : "LW_GLOBAL ",
                    type_of(here, i));
        add_address(here, i, varies);
        text_add(here->out, ")");
    }
}

// An index of 32 bits is computed in 32 bits, which vectors do much better.
static void add_index(const box_code *here, value i) {
    int bits = dtype_of(instruction_of(here, i)->dtype)->size == 8 ? 64 : 32;

    text_format(here->out, "(%s)((uint%d_t)(at%d + h * pitch%d)", type_of(here, i), bits, i, i);
    if (here->varies[i])
        text_format(here->out, " + ((uint%d_t)start + count%d) * (uint%d_t)step%d", bits, bits,
                    bits, i);
    text_add(here->out, ")");
}

static void add_read(const box_code *here, const move *m) {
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
static void add_gather(const box_code *here, value i) {
    value place = instruction_of(here, i)->inputs[0];

    text_format(here->out, "is_there%d = IS_IN_REACH(v%d, length%d);\n", i, place, i);
    text_format(here->out, "        const %s found%d = *(LW_GLOBAL %s *)(", type_of(here, i), i,
                type_of(here, i));
    add_address(here, i, here->varies[i]);
    text_format(here->out, " + (is_there%d ? v%d : 0) * next%d);\n        const ", i, place, i);
}

static void add_argument(const void *context, int32_t call, int k, text *out) {
    const box_code *here = context;
    value given = instruction_of(here, (value)call)->inputs[k];
    if (instruction_of(here, given)->opcode == OP_WHOLE)
        text_format(out, "whole%d_%d", call, k);
    else
        text_format(out, "v%d", given);
}

static void add_guess(const box_code *here, value i) {
    const char *name = here->pass->callees[i].function->name;
    const instruction *in = instruction_of(here, i);
    const char *dtype = dtype_of(in->dtype)->name;

    text_format(here->out, "lw_%s_usual_%s(v%d));\n", name, dtype, in->inputs[0]);
    text_format(here->out, "        is_rare |= (lw_%s_is_rare_%s(v%d)", name, dtype, in->inputs[0]);
}

void add_value(const box_code *here, const move *m, bool guesses) {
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

void add_write(const box_code *here, const move *m) {
    text_add(here->out, "        ");
    if (is_at_fold(here, m)) {
        text_format(here->out, "put%d(n, ", m->owner);
        add_slot(here, m, true);
        text_format(here->out, ", v%d);\n", m->moved);
        return;
    }

    if (is_streamed(here, m) && here->is_serial)
        text_format(here->out,
                    "*(%s *)((char *)strip%d + (h - top) * pitch%d + (start + i) * step%d)",
                    type_of(here, m->owner), m->owner, m->owner, m->owner);
    else if (waits_in_strip(here, m))
        text_format(here->out, here->is_direct ? "strip%d[(h - top) * count + i]" : "strip%d[i]",
                    m->owner);
    else
        add_element(here, m, true);
    text_format(here->out, " = v%d;\n", m->moved);

    if (is_of(here, m, OP_SCATTER))
        text_format(here->out, "        places%d[i] = v%d;\n", m->owner,
                    instruction_of(here, m->owner)->inputs[1]);
}

void add_element_move(const box_code *here, const move *m) {
    if (m->kind == WRITE)
        add_write(here, m);
    else if (here->varies[m->owner])
        add_value(here, m, false);
}

void add_operator_name(const box_code *here, value fold) {
    const lw_operator *op = here->pass->callees[fold].op;
    generate_function_name(op->combine, op->dtype, here->out);
}

void add_prefixed(const box_code *here, value scan, const char *before, const char *in_piece) {
    text_format(here->out, "        const %s v%d = ", type_of(here, scan), scan);
    add_operator_name(here, scan);
    text_format(here->out, "(%s, %s);\n", before, in_piece);
}

// Outboxes

void take_room(const box_code *here, const move *m, const char *count) {
    if (!is_streamed(here, m)) return;

    const value i = m->owner;
    const char *type = type_of(here, i);
    char arguments[256];
    (void)snprintf(arguments, sizeof arguments,
                   here->is_serial ? "at%1$d + top * pitch%1$d, %2$s * %3$d"
                                   : "at%1$d + h * pitch%1$d + start * step%1$d, %2$s * %3$d",
                   i, count, size_of(here, i));

    text_format(here->out, "        %s *strip%d = (%s *)", type, i, type);
    add_outbox_call(here->program, i, "room_for", arguments, here->out);
}

void send_outbox(const box_code *here, const move *m) {
    if (!is_streamed(here, m) || is_sent_later(here->program, m->owner)) return;

    text_add(here->out, "        ");
    add_outbox_call(here->program, m->owner, "send_batch", "", here->out);
}

void add_straight_macro(const box_code *here, const char *name) {
    const value i = here->straight->owner;
    text_format(here->out, "        %1$s(%2$s, strip%3$d, at%3$d + h * pitch%3$d);\n", name,
                type_of(here, i), i);
}
