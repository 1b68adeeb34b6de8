// The copies of device files for one instruction. Those of instruction 7 define `function_7`.
#include "core/base/count_of.h"
#include "kernels/gpu/emit/program.h"

#include "core/types/dtype.h"

#include "access.text.h"
#include "chain.text.h"
#include "exchange.text.h"
#include "group.text.h"
#include "index.text.h"
#include "load.text.h"
#include "operand.text.h"
#include "operator.text.h"
#include "places.text.h"
#include "prefetch.text.h"
#include "reduce.text.h"
#include "scan.text.h"
#include "scatter.text.h"
#include "singles.text.h"
#include "statements.text.h"
#include "store.text.h"

static void begin_instance(const pass *p, int32_t i, text *out) {
    text_format(out, "\n#define T %s\n", dtype_of(p->instructions[i].dtype)->c_name);
    text_format(out, "#define NAME(function) function##_%d\n", i);
}

static void end_instance(text *out) {
    static const char *const parameters[] = {
        "T",         "NAME",     "OPERAND",    "PER_ROW",        "MOVES",      "NEXT",
        "ALIGNMENT", "PLACE",    "COMBINE",    "IDENTITY_WORDS", "COMMUTES",   "EXCLUSIVE",
        "COMBINES",  "BITS",     "ATOMIC",     "COUNTS",         "DENSE_ROWS", "SINGLE_ELEMENTS",
        "IS_WORD",   "IN_PLACE", "ZERO_FILLED"};

    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        text_format(out, "#undef %s\n", parameters[i]);
}

static void include_operator(const lw_operator *op, text *out) {
    text_add(out, "#define COMBINE ");
    generate_function_name(op->combine, op->dtype, out);
    text_add(out, "\n#define IDENTITY_WORDS");
    for (int32_t word = 0; word * 4 < dtype_of(op->dtype)->size; word++)
        text_format(out, " 0x%08xU,", op->identity[word]);
    text_add(out, "\n");
    text_add(out, operator_text);
}

// The dialect's atomic for an operator, or NULL.
static const char *atomic_for(const lw_operator *op) {
    if (op->combine == builtin_function(BUILTIN_add)) return "lw_atomic_add";
    if (dtype_of(op->dtype)->kind == LW_KIND_FLOAT) return NULL;
    if (op->combine == builtin_function(BUILTIN_minimum)) return "lw_atomic_min";
    return op->combine == builtin_function(BUILTIN_maximum) ? "lw_atomic_max" : NULL;
}

static void include_scatter(const lw_operator *op, text *out) {
    define("COMBINES", op != NULL, out);
    if (op) {
        include_operator(op, out);
        text_format(out, "#define BITS uint%d_t\n", 8 * dtype_of(op->dtype)->size);
        if (atomic_for(op)) text_format(out, "#define ATOMIC %s\n", atomic_for(op));
    }
    text_add(out, scatter_text);
}

static void include_places(const pass *p, int32_t i, text *out) {
    const instruction *in = &p->instructions[i];
    lw_dtype place = p->instructions[in->inputs[in->count - 1]].dtype;

    text_format(out, "#define PLACE %s\n", dtype_of(place)->c_name);
    text_add(out, places_text);
    if (in->opcode == OP_SCATTER) include_scatter(p->callees[i].op, out);
}

static void include_access(const variant *is, const instruction *use, text *out) {
    if ((int64_t)use->subject == is->exchanged) {
        text_add(out, exchange_text);
    } else if (is->tile.pack == 1 && !is->accesses[use->subject].alignment) {
        text_add(out, singles_text);
    } else {
        text_add(out, access_text);
        text_add(out, use->opcode == OP_LOAD ? load_text : store_text);
    }
    if (is_prefetched(is, use)) text_add(out, prefetch_text);
}

static void include_operand(const program *in, int32_t i, text *out) {
    const instruction *use = &in->pass->instructions[i];
    const access_class *access = &in->variant->accesses[use->subject];
    long long unit = use->opcode == OP_INDEX ? 1 : dtype_of(use->dtype)->size;

    begin_instance(in->pass, i, out);
    define("OPERAND", (long long)use->subject, out);
    define("PER_ROW", in->variant->per_row[use->subject], out);
    define("MOVES", access->moves, out);
    define("NEXT", access->direction * unit, out);
    define("DENSE_ROWS", access->rows != STRIDED_ROWS, out);
    define("SINGLE_ELEMENTS", access->rows == SINGLE_ELEMENTS, out);
    define("ALIGNMENT", access->alignment, out);
    define("IN_PLACE", access->is_in_place, out);
    define("ZERO_FILLED",
           access->is_in_place && !in->variant->per_row[use->subject] && fills_with_zeros(in), out);
    text_add(out, operand_text);

    if (use->opcode == OP_INDEX) text_add(out, index_text);
    if (use->opcode == OP_LOAD || use->opcode == OP_STORE) include_access(in->variant, use, out);
    if (use->opcode == OP_GATHER || use->opcode == OP_SCATTER) include_places(in->pass, i, out);
    end_instance(out);
}

static bool is_of_statements(const program *in, int32_t i) {
    opcode code = in->pass->instructions[i].opcode;
    return in->when->has_barriers &&
           (code == OP_GATHER || (code == OP_SCATTER && !in->pass->callees[i].op));
}

static void define_statement_access(const pass *p, int32_t i, text *out) {
    const instruction *in = &p->instructions[i];
    const char *type = dtype_of(in->dtype)->c_name;

    if (in->opcode == OP_GATHER)
        text_format(out, "DEFINE_GATHER(gather_%d, %s, %d)\n", i, type, (int)in->subject);
    else
        text_format(out, "DEFINE_SCATTER(scatter_%d, %s, %d, %s)\n", i, type, (int)in->subject,
                    dtype_of(p->instructions[in->inputs[1]].dtype)->c_name);
}

// What a call gets for its argument `k`, a whole row. Only a real element's reads may fault.
static void define_whole(const pass *p, int32_t call, int k, text *out) {
    value whole = p->instructions[call].inputs[k];
    const char *type = p->callees[call].function->snippet->whole_types[k];

    text_format(out, "\nLW_FUNCTION %s whole_%d_%d(const tile *t, bool is_real) {\n", type, call,
                k);
    text_format(out, "    %s elements = {(LW_GLOBAL const %s *)first_%d(t),\n", type,
                dtype_of(p->instructions[whole].dtype)->c_name, whole);
    text_format(out, "        t->arguments->rows[%d].length,\n",
                (int)p->instructions[whole].subject);
    text_format(out, "        {is_real ? t->flag + %d : 0, t->arguments->grid.run.stamp}};\n",
                p->instructions[whole].word);
    text_add(out, "    return elements;\n}\n");
}

// What a scan calls while it has no loads of its own in flight.
static void define_look_ahead(const program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void look_ahead(const tile *t) {\n");
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (is_prefetched(in->variant, &in->pass->instructions[i]))
            text_format(out, "    prefetch_%d(t);\n", i);
    text_add(out, "}\n");
}

static void include_fold(const program *in, int32_t i, text *out) {
    const instruction *fold = &in->pass->instructions[i];
    const lw_operator *op = in->pass->callees[i].op;

    begin_instance(in->pass, i, out);
    include_operator(op, out);
    define("COMMUTES", op->commutes, out);
    define("COUNTS", counts_bools(in->pass, i), out);
    define("IS_WORD", op->dtype == LW_FLOAT32 || op->dtype == LW_INT32 || op->dtype == LW_UINT32,
           out);
    define("EXCLUSIVE", fold->exclusive, out);

    text_add(out, group_text);
    if (in->variant->chained) text_add(out, chain_text);
    text_add(out, fold->opcode == OP_REDUCE ? reduce_text : scan_text);
    end_instance(out);
}

void generate_instances(const program *in, text *out) {
    if (in->when->has_barriers && in->variant->has_places) text_add(out, statements_text);

    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const instruction *each = &in->pass->instructions[i];
        if (is_of_statements(in, i))
            define_statement_access(in->pass, i, out);
        else if (has_operand(each))
            include_operand(in, i, out);
        for (int k = 0; k < each->count; k++)
            if (in->pass->instructions[each->inputs[k]].opcode == OP_WHOLE)
                define_whole(in->pass, i, k, out);
    }

    define_look_ahead(in, out);
    for (int32_t i = 0; i < in->pass->instruction_count; i++)
        if (is_fold(&in->pass->instructions[i])) include_fold(in, i, out);
}
