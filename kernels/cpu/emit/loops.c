#include "kernels/cpu/emit/loops.h"

#include "kernels/cpu/emit/box_code.h"
#include "kernels/cpu/emit/traffic.h"
#include "kernels/cpu/scratch.h"

#include <stdio.h>

enum { JAMMED_POSITIONS = 4, SHORTEST_STRIP = 16, FETCHED_AT_ONCE = 1 << 10 };

static bool is_direct_fold(const move *m) {
    return m->site == IN_REDUCED || m->site == IN_SCANNED;
}

// The totals of a direct fold start with the elements of the first lap, or the first position.
static void add_direct_fold(const box_code *here, const move *m, bool is_first) {
    const value i = m->owner, element = instruction_of(here, i)->inputs[0];

    text_format(here->out, "        total%d = ", i);
    if (!is_first) {
        add_operator_name(here, i);
        text_format(here->out, "(total%d, ", i);
    }
    text_format(here->out, is_first ? "v%d;\n" : "v%d);\n", element);
    if (m->site != IN_SCANNED) return;

    char total[16];
    (void)snprintf(total, sizeof total, "total%d", i);
    add_prefixed(here, i, "before", total);
}

static void add_direct_position(const box_code *here, int offset, bool is_first) {
    text_format(here->out, "        { const int64_t h = top + %d;\n", offset);
    EACH_MOVE (m, here) {
        if (is_direct_fold(m))
            add_direct_fold(here, m, is_first);
        else if (m->kind == WRITE)
            add_write(here, m);
        else
            add_value(here, m, false);
    }
    text_add(here->out, "        }\n");
}

// Takes so many `positions` from `top` on, with the totals in registers.
static void add_direct_loop(const box_code *here, int positions, bool is_first) {
    text *out = here->out;
    text_add(out, "        EACH_ELEMENT (i, count) {\n");
    EACH_MOVE (m, here) {
        if (!is_direct_fold(m)) continue;

        const char *type = type_of(here, m->owner);
        text_format(out,
                    is_first ? "        %1$s total%2$d;\n"
                             : "        %1$s total%2$d = get%2$d(n, totals + i);\n",
                    type, m->owner);
        if (m->site == IN_SCANNED)
            text_format(out, "        const %s before = get%d(n, b.in_span + start + i);\n", type,
                        m->owner);
    }

    for (int k = 0; k < positions; k++) add_direct_position(here, k, is_first && k == 0);
    EACH_MOVE (m, here)
        if (is_direct_fold(m))
            text_format(out, "        put%1$d(n, totals + i, total%1$d);\n", m->owner);
    text_add(out, "        }\n");
}

// With `sends_part`, each branch stores its own results, so that they can stay in registers.
static void add_direct_loops(const box_code *here, int positions, bool sends_part) {
    const char *finder = here->when->scan_count   ? "FIND_PIECE"
                         : here->variant->is_flat ? "FIND_FLAT_LAP"
                                                  : "FIND_LAP";
    text_format(here->out, "        %s(totals, is_first);\n        if (is_first) {\n", finder);
    for (int is_first = 1; is_first >= 0; is_first--) {
        add_direct_loop(here, positions, is_first);
        if (sends_part) add_straight_macro(here, "SEND_PART");
        text_add(here->out, is_first ? "        } else {\n" : "        }\n");
    }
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

static bool has_outboxes(const box_code *here) {
    EACH_MOVE (m, here)
        if (is_streamed(here, m)) return true;
    return false;
}

// A processor drops the prefetches that it has no room for, so each strip asks for only a few.
static int64_t strip_length(const box_code *here, int positions) {
    int64_t bytes = 0;
    for (value i = 0; i < here->pass->instruction_count && here->is_busiest; i++)
        if (access_at(here->program, i)->cursor) bytes += (int64_t)size_of(here, i) * positions;
    if (bytes == 0 || here->pace_bytes) return STRIP;

    return least(STRIP, most(SHORTEST_STRIP, power_below(FETCHED_AT_ONCE / bytes)));
}

static void open_lined_strips(const box_code *here) {
    const value i = here->straight->owner;
    text_format(here->out,
                "        EACH_LINED_STRIP (start, count, width, %d, at%d + h * pitch%d, %d) {\n",
                (int)strip_length(here, 1), i, i, size_of(here, i));
}

static void add_straight_loop(const box_code *here) {
    add_straight_macro(here, "IF_STRAIGHT_EACH_PART");
    if (here->is_direct) {
        add_direct_loops(here, 1, true);
    } else {
        add_inner_loop(here, false);
        add_straight_macro(here, "SEND_PART");
    }
    text_add(here->out, "        }\n        continue;\n        }\n");
}

static void open_strips(const box_code *here, int positions) {
    text *out = here->out;
    EACH_MOVE (m, here)
        if (is_streamed(here, m) && here->level == PER_ELEMENT)
            text_format(
                out, "        look_at_ends(at%1$d + h * pitch%1$d, pitch%1$d, width * step%1$d);\n",
                m->owner);

    if (here->straight)
        open_lined_strips(here);
    else if (here->is_direct && here->variant->is_flat)
        text_add(out, "        EACH_STRIP (start, count, width, lap * rows_of(n)) {\n");
    else if (here->has_strips && !(positions > 1 && has_outboxes(here)))
        text_format(out, "        EACH_STRIP (start, count, width, %d) {\n",
                    (int)strip_length(here, positions));
    else
        text_add(out, "        const int64_t start = 0, count = width; {\n");

    char elements[16];
    (void)snprintf(elements, sizeof elements, "%d * count", positions);
    if (here->is_busiest) text_format(out, "        keep_moving(n, %s);\n", elements);
    if (here->straight) add_straight_loop(here);
    EACH_MOVE (m, here) take_room(here, m, elements);
}

static void add_strip(const box_code *here, int positions) {
    if (here->guesses) {
        text_add(here->out, "        int is_rare = 0;\n");
        add_inner_loop(here, true);
        text_add(here->out, "        if (is_rare) {\n");
    }
    if (here->is_direct)
        add_direct_loops(here, positions, false);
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

// The rows of a box from `top` on, so many at a time while there are enough.
static void add_rows(const box_code *here, int positions) {
    text *out = here->out;
    text_format(out, "    NOT_UNROLLED for (; top + %1$d <= height; top += %1$d) {\n", positions);
    text_add(out, "        const int64_t h = top;\n");
    EACH_MOVE (m, here) {
        if (is_of(here, m, OP_CHECK)) text_format(out, "        int fails%d = 0;\n", m->owner);
        if (m->kind != WRITE && !here->varies[m->owner] && !here->is_direct)
            add_value(here, m, false);
    }
    open_strips(here, positions);
    add_strip(here, positions);
    text_add(out, "        }\n    }\n");
}

static void add_loops(const box_code *here) {
    text *out = here->out;
    add_extents(here);
    declare_moves(here);

    text_add(out, "    int64_t top = 0;\n");
    if (here->is_direct && here->variant->is_jammed) add_rows(here, JAMMED_POSITIONS);
    add_rows(here, 1);
    EACH_MOVE (m, here) end_box(here, m);
}

static void add_stage(box_code *here, int32_t stage) {
    here->stage = stage;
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
