#include "kernels/cpu/emit/loops.h"

#include "kernels/cpu/emit/box_code.h"
#include "kernels/cpu/emit/traffic.h"

#include <stdio.h>

// The totals of a direct fold start with the elements of the first lap, or the first position.
static void add_direct_fold(const box_code *here, const move *m, bool is_first) {
    const value i = m->owner, element = instruction_of(here, i)->inputs[0];

    text_format(here->out, "        const %s total%d = ", type_of(here, i), i);
    if (!is_first) {
        add_operator_name(here, i);
        text_format(here->out, "(get%d(n, totals + i), ", i);
    }
    text_format(here->out, is_first ? "v%d;\n" : "v%d);\n", element);
    text_format(here->out, "        put%d(n, totals + i, total%d);\n", i, i);
    if (m->site != IN_SCANNED) return;

    char before[48], total[16];
    (void)snprintf(before, sizeof before, "get%d(n, b.in_span + start + i)", i);
    (void)snprintf(total, sizeof total, "total%d", i);
    add_prefixed(here, i, before, total);
}

static void add_direct_loop(const box_code *here, bool is_first) {
    text_add(here->out, "        EACH_ELEMENT (i, count) {\n");
    EACH_MOVE (m, here) {
        if (m->site == IN_REDUCED || m->site == IN_SCANNED)
            add_direct_fold(here, m, is_first);
        else
            add_element_move(here, m);
    }
    text_add(here->out, "        }\n");
}

static void add_direct_loops(const box_code *here) {
    const char *finder = here->when->scan_count   ? "FIND_PIECE"
                         : here->variant->is_flat ? "FIND_FLAT_LAP"
                                                  : "FIND_LAP";
    text_format(here->out, "        %s(totals, is_first);\n        if (is_first) {\n", finder);
    add_direct_loop(here, true);
    text_add(here->out, "        } else {\n");
    add_direct_loop(here, false);
    text_add(here->out, "        }\n");
}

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
    } else if (is_streamed(here, m)) {
        send_outbox(here, m);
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

static void add_stack_staging(const box_code *here, opcode code) {
    EACH_MOVE (m, here)
        if (is_of(here, m, code) && access_of(here, m->owner)->is_stack_staged)
            text_format(here->out, "    STAGE_STACK_%1$s(%2$s, at%3$d, step%3$d)\n",
                        code == OP_LOAD ? "IN" : "OUT", type_of(here, m->owner), m->owner);
}

static void open_rows(const box_code *here) {
    add_stack_staging(here, OP_LOAD);
    if (!here->staged_size) {
        text_add(here->out, "    EACH (h, height) {\n");
        return;
    }

    text_format(here->out, "    EACH_BAND (top, band, height, width, %d) {\n", here->staged_size);
    add_staging(here, OP_LOAD);
    text_add(here->out, "    for (int64_t h = top; h < top + band; h++) {\n");
}

static void close_rows(const box_code *here) {
    text_add(here->out, "    }\n");
    add_staging(here, OP_STORE);
    if (here->staged_size) text_add(here->out, "    }\n");
    add_stack_staging(here, OP_STORE);
}

static void open_strips(const box_code *here) {
    EACH_MOVE (m, here)
        if (is_streamed(here, m) && here->level == PER_ELEMENT)
            text_format(
                here->out,
                "        look_at_ends(at%1$d + h * pitch%1$d, pitch%1$d, width * step%1$d);\n",
                m->owner);

    if (here->is_direct && here->variant->is_flat)
        text_add(here->out, "        EACH_STRIP (start, count, width, lap * rows_of(n)) {\n");
    else if (here->has_strips)
        text_add(here->out, "        EACH_STRIP (start, count, width, STRIP) {\n");
    else
        text_add(here->out, "        const int64_t start = 0, count = width; {\n");

    if (here->is_busiest)
        text_format(here->out, "        keep_moving(n, count%s);\n",
                    here->staged_size || stages_stack(here->variant) ? " / 2" : "");
    EACH_MOVE (m, here) take_room(here, m, "count");
}

static void add_strip(const box_code *here) {
    if (here->guesses) {
        text_add(here->out, "        int is_rare = 0;\n");
        add_inner_loop(here, true);
        text_add(here->out, "        if (is_rare) {\n");
    }
    if (here->is_direct)
        add_direct_loops(here);
    else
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
    if (here->is_direct) text_add(here->out, "    const int64_t lap = lap_for(n, b.length);\n");
}

static void end_box(const box_code *here, const move *m) {
    value i = m->owner;
    const instruction *in = instruction_of(here, i);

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
    add_strip(here);
    text_add(out, "        }\n");
    close_rows(here);
    EACH_MOVE (m, here) end_box(here, m);
}

static void add_stage(box_code *here, int32_t stage) {
    here->is_busiest = here->level == PER_ELEMENT && stage == busiest_stage(here->program);
    shape_loops(here);

    text_format(here->out, "  if (stage == %d) {\n", stage);
    if (here->is_serial)
        add_serial_loops(here);
    else
        add_loops(here);
    text_add(here->out, "  }\n");
}

void generate_loops(const nest_program *in, int32_t stage, level at, text *out) {
    move moves[MAX_MOVES];
    int32_t count = list_moves(in, stage, at, moves);
    if (count > 0)
        add_stage(
            &(box_code){in, in->pass, in->when, in->variant, at, moves, moves + count, .out = out},
            stage);
}

void generate_direct_loops(const nest_program *in, int32_t stage, text *out) {
    move moves[MAX_MOVES];
    int32_t count = scans_directly(in) ? list_moves_through_scan(in, stage, moves)
                                       : list_moves(in, stage, PER_ELEMENT, moves);

    add_stage(&(box_code){in, in->pass, in->when, in->variant, PER_ELEMENT, moves, moves + count,
                          .is_direct = true, .is_serial = in->variant->serial_lap > 0, .out = out},
              stage);
}
