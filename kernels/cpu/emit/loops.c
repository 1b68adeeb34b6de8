#include "kernels/cpu/emit/loops.h"

#include "kernels/cpu/emit/box_code.h"
#include "kernels/math/declarations.h"

static void add_inner_loop(const box_code *here, bool guesses) {
    EACH_MOVE (m, here)
        if (is_of(here, m, OP_CHECK) && here->varies[m->owner])
            text_format(here->out, "        fails%d = 0;\n", m->owner);

    text_format(here->out, "        EACH_%sELEMENT (i, count) {\n",
                here->pace_bytes ? "COSTLY_" : "");
    if (here->pace_bytes) text_add(here->out, "        KEEP_PACE(i);\n");
    EACH_MOVE (m, here) {
        if (m->kind == WRITE)
            add_write(here, m);
        else if (here->varies[m->owner])
            add_value(here, m, guesses);
    }
    text_add(here->out, "        }\n");
}

static void end_strip(const box_code *here, const move *m) {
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

static void add_staging(const box_code *here, opcode code) {
    EACH_MOVE (m, here) {
        value i = m->owner;
        if (!is_of(here, m, code) || !access_of(here, i)->is_staged) continue;

        text_format(
            here->out,
            "    STAGE_%s(%s, staged%d, at%d + top * pitch%d, pitch%d, step%d, band, width)\n",
            code == OP_LOAD ? "IN" : "OUT", type_of(here, i), i, i, i, i, i);
    }
}

static void open_rows(const box_code *here) {
    if (!here->has_bands) {
        text_add(here->out, "    EACH (h, height) {\n");
        return;
    }

    text_add(here->out, "    EACH_BAND (top, band, height, width) {\n");
    add_staging(here, OP_LOAD);
    text_add(here->out, "    for (int64_t h = top; h < top + band; h++) {\n");
}

static void close_rows(const box_code *here) {
    text_add(here->out, "    }\n");
    add_staging(here, OP_STORE);
    if (here->has_bands) text_add(here->out, "    }\n");
}

static void open_strips(const box_code *here) {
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

static void add_strip(const box_code *here) {
    if (here->guesses) {
        text_add(here->out, "        int is_rare = 0;\n");
        add_inner_loop(here, true);
        text_add(here->out, "        if (is_rare) {\n");
    }
    add_inner_loop(here, false);
    if (here->guesses) text_add(here->out, "        }\n");
    if (here->pace_bytes) text_add(here->out, "        END_PACE();\n");
    EACH_MOVE (m, here) end_strip(here, m);
}

static void add_extents(const box_code *here) {
    const nest_variant *is = here->variant;
    if (is->is_flat && here->level == PER_ELEMENT)
        text_add(here->out, "    const int64_t height = 1, width = b.height * b.width;\n");
    else
        text_add(here->out, "    const int64_t height = b.height, width = b.width;\n");
}

static void end_box(const box_code *here, const move *m) {
    value i = m->owner;
    const instruction *in = instruction_of(here, i);

    if (uses_operand(here, m) && access_of(here, i)->looks_ahead && here->variant->is_across)
        text_format(here->out, "    look_at_next_box(at%d, pitch%d, step%d, b);\n", i, i, i);
    if (is_of(here, m, OP_CHECK))
        text_format(
            here->out,
            "    if (has_failed%d) LW_RACING_STORE(n->flag + %d, n->sizes->run.stamp + %d);\n", i,
            in->word, (int)in->subject);
}

static void add_loops(const box_code *here) {
    text *out = here->out;
    add_extents(here);
    text_add(out, "    uint32_t count32;\n");
    if (here->pace_bytes) text_format(out, "    DECLARE_PACE(uint%d_t);\n", 8 * here->pace_bytes);
    EACH_MOVE (m, here) declare_move(here, m);

    open_rows(here);
    EACH_MOVE (m, here) {
        if (is_of(here, m, OP_CHECK)) text_format(out, "        int fails%d = 0;\n", m->owner);
        if (m->kind != WRITE && !here->varies[m->owner]) add_value(here, m, false);
    }
    open_strips(here);
    if (here->is_between_folds && here->has_strips)
        text_add(out, "        keep_loading(n, n->sizes->span + start, count);\n");
    add_strip(here);
    text_add(out, "        }\n");
    close_rows(here);
    EACH_MOVE (m, here) end_box(here, m);
}

void generate_loops(const nest_program *in, int32_t stage, level at, text *out) {
    move moves[MAX_MOVES];
    int32_t count = list_moves(in->pass, in->when, stage, at, moves);
    if (count == 0) return;

    box_code here = {in->pass, in->when, in->variant, at, moves, moves + count, .out = out};
    here.is_between_folds = at == PER_ELEMENT && stage == 1 && in->when->last_element_stage > 1;
    shape_loops(&here);
    text_format(out, "  if (stage == %d) {\n", stage);
    add_loops(&here);
    text_add(out, "  }\n");
}

// Eighths

static void add_eighths_total(const box_code *here, value fold) {
    const lw_operator *op = here->pass->callees[fold].op;

    text_format(
        here->out,
        "        put%d(n, slot%d + row * (is_across ? rows_of(n) : run) + i, TOTAL_OF_EIGHT(", fold,
        fold);
    generate_function_name(op->combine, op->dtype, here->out);
    text_format(here->out, ", eight%d));\n", fold);
}

void generate_eighths(const nest_program *in, text *out) {
    move moves[MAX_MOVES];
    int32_t count = list_moves(in->pass, in->when, 0, PER_ELEMENT, moves);
    box_code code = {in->pass, in->when,      in->variant, PER_ELEMENT,
                     moves,    moves + count, .out = out};
    const box_code *here = &code;
    shape_loops(&code);

    add_extents(here);
    text_add(out, "    uint32_t count32;\n");
    EACH_MOVE (m, here) declare_move(here, m);

    text_format(out, "    EACH_EIGHTH (row, i, %d) {\n",
                in->variant->eighths == NEIGHBOURING_EIGHTHS);
    EACH_MOVE (m, here)
        if (m->kind == WRITE)
            text_format(out, "        %s eight%d[8];\n", type_of(here, m->owner), m->owner);
    text_add(out, "        EACH_OF_EIGHT (k) {\n        FIND_EIGHTH(row, k);\n");
    EACH_MOVE (m, here) {
        if (m->kind == WRITE)
            text_format(out, "        eight%d[k] = v%d;\n", m->owner, m->moved);
        else
            add_value(here, m, false);
    }
    text_add(out, "        }\n");
    EACH_MOVE (m, here)
        if (m->kind == WRITE) add_eighths_total(here, m->owner);
    text_add(out, "    }}\n");
    if (in->variant->eighths == FAR_EIGHTHS) text_add(out, "    keep_loading(n, width, width);\n");
    EACH_MOVE (m, here) end_box(here, m);
}
