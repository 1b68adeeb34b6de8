#include "kernels/cpu/emit/traffic.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/parameters.h"

#include "straight.text.h"
#include "traffic.text.h"

#include <stdio.h>

// One or two outboxes each have room for most spans.
enum { SPAN_BYTES = 128 << 10 };

int32_t busiest_stage(const nest_program *in) {
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (calls_elementary(in->pass, i) && in->when->of[i].level == PER_ELEMENT)
            return in->when->of[i].stage;
    if (in->when->scan_count == 0) return 0;
    return scans_directly(in) ? 1 : BUSY_SCANNING;
}

// Only the loops that scan pieces leave memory idle for long enough.
bool is_sent_later(const nest_program *in, value store) {
    return in->when->of[store].level == PER_ELEMENT && busiest_stage(in) == BUSY_SCANNING;
}

const nest_access *access_at(const nest_program *in, int32_t i) {
    static const nest_access none = {0};
    const instruction *own = &in->pass->instructions[i];
    return own->opcode == OP_LOAD || own->opcode == OP_STORE ? &in->variant->accesses[own->subject]
                                                             : &none;
}

static int size_at(const nest_program *in, int32_t i) {
    return dtype_of(in->pass->instructions[i].dtype)->size;
}

int unit_at(const nest_program *in, int32_t i) {
    return dtype_of(in->pass->instructions[i].dtype)->alignment % 4 == 0 ? 4 : 1;
}

static int outboxes_before(const nest_program *in, int32_t end) {
    int count = 0;
    for (int32_t i = 0; i < end; i++) count += has_outbox(access_at(in, i));
    return count;
}

void add_outbox_call(const nest_program *in, value store, const char *function,
                     const char *arguments, text *out) {
    text_format(out, "%s(n, %d, %s%s%d);\n", function, outboxes_before(in, store), arguments,
                *arguments ? ", " : "", unit_at(in, store));
}

static void define_aim(const nest_program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void aim_cursors(const nest *n, const int64_t *corner) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (access_at(in, i)->cursor)
            text_format(out, "    aim_cursor(n, %d, %d, corner);\n", access_at(in, i)->cursor - 1,
                        (int)in->pass->instructions[i].subject);
    text_add(out, "}\n");
}

// An element that is staged comes by at least twice.
static void define_keep_moving(const nest_program *in, text *out) {
    const int turns = stages_elements(in->variant) ? 2 : 1;
    text_add(out, "\nLW_FUNCTION void keep_moving(const nest *n, int64_t elements) {\n");
    for (value i = 0; i < in->pass->instruction_count; i++) {
        const nest_access *access = access_at(in, i);
        char lines[48];
        (void)snprintf(lines, sizeof lines, "lines_in(elements * %d / %d)", size_at(in, i), turns);

        if (access->cursor)
            text_format(out, "    fetch_lines(n, %d, %s);\n", access->cursor - 1, lines);
        if (!has_outbox(access) || !is_sent_later(in, i)) continue;

        text_add(out, "    ");
        add_outbox_call(in, i, "send_lines", lines, out);
    }
    text_format(out, "}\n\n#define keep_scan_moving(n, elements) %s\n",
                busiest_stage(in) == BUSY_SCANNING ? "keep_moving(n, elements)" : "(void)0");
}

static void define_end(const nest_program *in, text *out) {
    bool streams = false;
    text_add(out, "\nLW_FUNCTION void end_traffic(const nest *n) {\n");
    for (value i = 0; i < in->pass->instruction_count; i++) {
        streams |= access_at(in, i)->is_streamed;
        if (!has_outbox(access_at(in, i))) continue;

        text_add(out, "    ");
        add_outbox_call(in, i, "empty_outbox", "", out);
    }
    text_add(out, streams ? "    lw_stream_fence();\n}\n" : "}\n");
}

void generate_traffic(const nest_program *in, text *out) {
    int outboxes = outboxes_before(in, in->pass->instruction_count);
    define("OUTBOXES", outboxes, out);
    define("OUTBOX_BYTES", (outboxes > 2 ? MOST_STREAMED_AT_ONCE : SPAN_BYTES) + PAGE_BYTES, out);
    text_add(out, traffic_text);
    text_add(out, straight_text);

    define_aim(in, out);
    define_keep_moving(in, out);
    define_end(in, out);
}
