// The direct loops that take one row after another: see device/direct.h.
//
// Row `h` is a row of the fold, or a short row of a map, and `start + i` is a position along it. A
// box that is turned has its rows across, and one that is paired has a segment for each `h`.
#include "kernels/cpu/emit/box_code.h"

#include "kernels/cpu/scratch.h"

#include <stdio.h>

static bool is_fixed(const box_code *here) {
    return here->variant->fixed_height > 0;
}

static void add_tick(const box_code *here, const char *elements) {
    if (here->is_busiest && !is_fixed(here))
        text_format(here->out, "        keep_moving(n, %s);\n", elements);
}

static bool is_reduced(const move *m) {
    return m->kind == WRITE && m->site == IN_REDUCED;
}

static void add_row_values(const box_code *here, const char *row) {
    text_format(here->out, "        const int64_t h = %s;\n", row);
    EACH_MOVE (m, here)
        if (m->kind != WRITE && !here->varies[m->owner]) add_value(here, m, false);
}

// Opens a loop over the rows of a bundle.
static void open_bundle(const box_code *here) {
    text_format(here->out, "        EACH_OF_BUNDLE (k, h, %d) {\n", here->variant->bundle);
}

// Reduces

static void add_lap_write(const box_code *here, const move *m, bool is_first) {
    value i = m->owner;
    int lap = here->variant->serial_lap;

    text_format(here->out, "        place%d(totals%d[k], %d, i, ", i, i, lap);
    if (!is_first) {
        add_operator_name(here, i);
        text_format(here->out, "(take%d(totals%d[k], %d, i), ", i, i, lap);
    }
    text_format(here->out, is_first ? "v%d);\n" : "v%d));\n", m->moved);
}

// A loop over a few of those would leave them in memory.
static bool has_odd_totals(const box_code *here) {
    EACH_MOVE (m, here)
        if (is_reduced(m) && size_of(here, m->owner) & (size_of(here, m->owner) - 1)) return true;
    return false;
}

// Takes in so many elements from `start` on.
static void add_block(const box_code *here, int count, bool is_first) {
    open_bundle(here);
    if (count <= 8 && has_odd_totals(here))
        text_format(here->out, "        EACH_OF_FEW (i, 0, %d) {\n", count);
    else if (here->pace_bytes)
        text_format(here->out, "        EACH_COSTLY_ELEMENT (i, %d) { KEEP_PACE(i);\n", count);
    else
        text_format(here->out, "        EACH_ELEMENT (i, %d) {\n", count);
    EACH_MOVE (m, here) {
        if (is_reduced(m))
            add_lap_write(here, m, is_first);
        else
            add_element_move(here, m);
    }
    text_format(here->out, "        }}\n        start += %d;\n", count);
}

static void add_halving(const box_code *here, int half) {
    EACH_MOVE (m, here) {
        if (!is_reduced(m)) continue;

        open_bundle(here);
        text_add(here->out, "        HALVE_LAP(");
        add_operator_name(here, m->owner);
        text_format(here->out, ", take%d, place%d, totals%d[k], %d, %d) }\n", m->owner, m->owner,
                    m->owner, here->variant->serial_lap, half);
    }
    if (here->variant->whole_lap_stages >> here->stage & 1) return;

    text_format(here->out, "        if (width & %d) {\n", half);
    add_block(here, half, false);
    text_add(here->out, "        }\n");
}

static void add_reduced_row(const box_code *here) {
    int lap = here->variant->serial_lap;
    char elements[16];
    (void)snprintf(elements, sizeof elements, "%d", lap);

    text_add(here->out, "        int64_t start = 0;\n");
    EACH_MOVE (m, here)
        if (is_reduced(m))
            text_format(here->out, "        %s totals%d[%d][%d];\n", type_of(here, m->owner),
                        m->owner, here->variant->bundle, lap);

    add_tick(here, lap < PIECE_LENGTH ? "width" : elements);
    add_block(here, lap, true);
    text_format(here->out, "        %s while (start + %d <= width) {\n",
                is_fixed(here) ? "WRITTEN_OUT" : "NOT_UNROLLED", lap);
    if (lap >= PIECE_LENGTH) add_tick(here, elements);
    add_block(here, lap, false);
    text_add(here->out, here->pace_bytes ? "        }\n        END_PACE();\n" : "        }\n");

    for (int half = lap / 2; half > 0; half /= 2) add_halving(here, half);
    open_bundle(here);
    EACH_MOVE (m, here)
        if (is_reduced(m))
            text_format(here->out, "        put%d(n, slot%d + h, take%d(totals%d[k], %d, 0));\n",
                        m->owner, m->owner, m->owner, m->owner, lap);
    text_add(here->out, "        }\n");
}

// Scans

static void add_scanned_position(const box_code *here, bool is_first) {
    open_bundle(here);
    EACH_MOVE (m, here) {
        if (m->kind == WRITE) {
            add_write(here, m);
        } else if (m->site != IN_SCANNED) {
            add_value(here, m, false);
        } else {
            text_add(here->out, "        piece[k] = ");
            if (!is_first) add_operator_name(here, m->owner);
            text_format(here->out, is_first ? "v%d;\n" : "(piece[k], v%d);\n",
                        instruction_of(here, m->owner)->inputs[0]);
            add_prefixed(here, m->owner, "before[k]", "piece[k]");
        }
    }
    text_add(here->out, "        }}\n");
}

static void add_scanned_rows(const box_code *here, value scan) {
    const int bundle = here->variant->bundle;
    char elements[24];
    (void)snprintf(elements, sizeof elements, "count * %d", bundle);
    text *out = here->out;

    text_format(out, "        BEGIN_SEGMENT(%s, get%d, %d)\n", type_of(here, scan), scan, bundle);
    text_add(out, "        EACH_STRIP (start, count, width, PIECE_LENGTH) {\n");
    add_tick(here, elements);
    text_add(out, "        EACH_OF_FEW (i, 0, 1) {\n");
    add_scanned_position(here, true);
    text_format(out, "        EACH_%s (i, 1, count) {\n", bundle > 1 ? "IN_TURN" : "OF_FEW");
    if (bundle > 1) text_add(out, "        NOT_IN_VECTORS();\n");
    add_scanned_position(here, false);

    text_add(out, "        END_PIECE(");
    add_operator_name(here, scan);
    text_format(out, ", %d)\n        }\n", bundle);
    if (!is_fixed(here)) text_format(out, "        END_SEGMENT(put%d, %d)\n", scan, bundle);
}

// The rest of a scan whose pieces have been scanned, with `count` elements of one.
static void add_finished_piece(const box_code *here, value scan, const char *count) {
    char element[48];
    (void)snprintf(element, sizeof element, "get%d(n, slot%d + start + i)", scan, scan);

    text_format(here->out, "        const %s before = get%d(n, prefix++);\n", type_of(here, scan),
                scan);
    text_format(here->out, "        EACH_ELEMENT (i, %s) {\n", count);
    EACH_MOVE (m, here) {
        if (m->site == IN_SCANNED)
            add_prefixed(here, scan, "before", element);
        else
            add_element_move(here, m);
    }
    text_add(here->out, "        }\n");
}

// Its results go to `strip[i]`, as those of a loop that is not direct do.
static void add_straight_pieces(const box_code *here) {
    box_code plain = *here;
    plain.is_direct = plain.is_serial = false;

    text_add(here->out, "    {\n");
    add_row_values(here, "0");
    add_straight_macro(here, "IF_STRAIGHT_EACH_PIECE");
    add_finished_piece(&plain, (value)find_opcode(here->pass, OP_SCAN), "PIECE_LENGTH");
    add_straight_macro(here, "SEND_PART");
    text_add(here->out, "        }\n        return;\n        }\n    }\n");
}

static void add_finished_row(const box_code *here, value scan) {
    text_add(here->out, "        int64_t start = 0, prefix = b.in_segment;\n");
    text_add(here->out, "        for (; start + PIECE_LENGTH <= width; start += PIECE_LENGTH) {\n");
    add_finished_piece(here, scan, "PIECE_LENGTH");
    text_add(here->out, "        }\n        if (start < width) {\n");
    add_finished_piece(here, scan, "width - start");
    text_add(here->out, "        }\n");
}

// Maps

static void add_mapped_row(const box_code *here) {
    text_add(here->out, "        const int64_t start = 0;\n        EACH_OF_FEW (i, 0, width) {\n");
    EACH_MOVE (m, here) add_element_move(here, m);
    text_add(here->out, "        }\n");
}

// Bands of rows

static void add_extents(const box_code *here) {
    const nest_variant *is = here->variant;
    if (is->fixed_height)
        text_format(here->out, "    const int64_t height = b.width, width = %d;\n",
                    is->fixed_height);
    else if (is->is_turned)
        text_add(here->out, "    const int64_t height = b.width, width = b.height;\n");
    else
        text_add(here->out, "    const int64_t height = 1, width = b.width;\n");
}

static void add_row(const box_code *here) {
    value scan = (value)find_opcode(here->pass, OP_SCAN);
    if (scans_directly(here->program)) {
        add_scanned_rows(here, scan);
        return;
    }

    add_row_values(here, "row");
    if (here->when->scan_count)
        add_finished_row(here, scan);
    else if (here->when->reduce_count)
        add_reduced_row(here);
    else
        add_mapped_row(here);
}

// gcc would take several in a vector, by more shuffles than they have elements.
static bool has_long_reversed_rows(const box_code *here) {
    enum { LONG_ROW_BYTES = 64 };
    EACH_MOVE (m, here)
        if (instruction_of(here, m->owner)->opcode == OP_LOAD &&
            access_of(here, m->owner)->pitch == -1 &&
            here->variant->fixed_height * size_of(here, m->owner) >= LONG_ROW_BYTES)
            return true;
    return false;
}

void add_serial_loops(const box_code *here) {
    text *out = here->out;
    add_extents(here);
    declare_moves(here);
    if (here->straight) add_straight_pieces(here);

    text_format(out, "    EACH_STRIP (top, band, height, %sSERIAL_BAND) {\n",
                is_fixed(here) ? "SHORT_" : "");
    if (here->is_busiest && is_fixed(here)) text_add(out, "    keep_moving(n, band * width);\n");
    EACH_MOVE (m, here) take_room(here, m, "band * width");

    text_format(out, "    %s for (int64_t row = top; row < top + band; row += %d) {\n",
                is_fixed(here) ? "INDEPENDENT" : "", here->variant->bundle);
    if (is_fixed(here) && has_long_reversed_rows(here)) text_add(out, "    NOT_IN_VECTORS();\n");
    add_row(here);
    text_add(out, "    }\n");

    EACH_MOVE (m, here) send_outbox(here, m);
    text_add(out, "    }\n");
}
