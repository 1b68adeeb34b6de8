#include "kernels/ir/parameters.h"

size_t tail_bytes(const pass *p, bool has_places) {
    size_t per_operand = (1 + (size_t)p->ndim) * sizeof(int64_t) + has_places * sizeof(reach);
    return (size_t)p->operand_count * per_operand + (size_t)p->scalar_bytes;
}

void generate_parameters(const pass *p, extras has, text *out) {
    int number = 0;

    text_add(out, "\n#define PARAMETERS(ONE, AND)");
    for (int i = 0; i < p->operand_count; i++)
        if (!p->operands[i].is_index)
            text_format(out, " ONE(%d, LW_GLOBAL char *, data%d) AND()", number++, i);
    if (has.has_flag) text_format(out, " ONE(%d, LW_GLOBAL char *, flag) AND()", number++);
    if (has.has_signals)
        text_format(out, " ONE(%d, LW_GLOBAL uint64_t *, signals) AND()", number++);
    if (has.arguments_in_memory) {
        text_format(out, " ONE(%d, LW_GLOBAL char *, uploaded) AND()", number++);
        text_format(out, " ONE(%d, uint64_t, start)\n", number);
    } else {
        text_format(out, " ONE(%d, const pass_arguments, given)\n", number);
    }

    text_add(out, "#define BIND_BUFFERS(t)");
    for (int i = 0; i < p->operand_count; i++)
        if (!p->operands[i].is_index) text_format(out, " t.data[%d] = data%d;", i, i);
    text_add(out, "\n\n");
}
