// What kernels/gpu/device/rounds.h takes.
#include "kernels/gpu/emit/program.h"

#include "rounds.text.h"

static void define_parking(const program *in, const char *name, bool is_parking, text *out) {
    text_format(out, "\nLW_FUNCTION void %s(const tile *t, values *v, int step) {\n", name);
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        if (!is_parked(in->when, i)) continue;

        text_format(
            out,
            is_parking
                ? "    EACH(i, SLOTS) t->shared->parked%d[parked_at(t, step, i)] = v->v%d[i];\n"
                : "    EACH(i, SLOTS) v->v%d[i] = t->shared->parked%d[parked_at(t, step, i)];\n",
            i, i);
    }
    text_add(out, "}\n");
}

static void define_replay(const program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void replay(const tile *t, values *v) {\n    EACH(i, SLOTS) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (in->when->of[i].is_replayed) generate_element_statement(in, i, out);
    text_add(out, "    }\n}\n");
}

// A chained pass has a stage before its one scan, and a stage after it.
void generate_rounds(const program *in, text *out) {
    int32_t scan = find_opcode(in->pass, OP_SCAN);

    define_parking(in, "park", true, out);
    define_parking(in, "unpark", false, out);
    define_replay(in, out);
    text_add(out, "\nLW_FUNCTION void before_scan(const tile *t, values *v) {\n");
    call_part(in, 0, PER_ELEMENT, out);
    text_add(out, "}\n\nLW_FUNCTION void between_stages(const tile *t, values *v) {\n");
    call_ending(in, 0, out);
    text_add(out, "}\n\nLW_FUNCTION void after_scan(const tile *t, values *v) {\n");
    call_part(in, 1, PER_ELEMENT, out);

    text_format(out, "}\n\n#define SCAN(function) function##_%d\n", scan);
    text_format(out, "#define ELEMENTS v%d\n#define CARRIES carries%d\n", scan, scan);
    text_add(out, rounds_text);
}
