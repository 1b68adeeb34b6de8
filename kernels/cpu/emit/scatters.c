// The code of a scatter, which follows each strip so that the loop before it can vectorise.
#include "kernels/cpu/emit/box_code.h"
#include "kernels/cpu/emit/loops.h"
#include "kernels/math/declarations.h"

void add_combining(const pass *p, int32_t scatter, text *out) {
    const lw_operator *op = p->callees[scatter].op;

    text_format(out, "%s, uint%d_t, ", dtype_of(op->dtype)->c_name, 8 * dtype_of(op->dtype)->size);
    generate_function_name(op->combine, op->dtype, out);
    text_format(out, ", identity%d()", scatter);
}

// Bins stand for the elements from the destination's first one on. One more takes those that have
// no place.
static void add_scattered_element(const box_code *here, value i) {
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

void add_scatter(const box_code *here, value i) {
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
