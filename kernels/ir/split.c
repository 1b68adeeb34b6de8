#include "kernels/ir/split.h"

#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/ir/axes.h"

#include <string.h>

// Copies parts of one pass into another, each instruction once.
typedef struct importer {
    const pass *from;
    pass *into;
    bool is_known[MAX_INSTRUCTIONS];
    value known[MAX_INSTRUCTIONS];
} importer;

static value substitute(importer *copy, value original, value replacement) {
    copy->is_known[original] = true;
    return copy->known[original] = replacement;
}

// It does not recurse, since an expression may be as deep as a pass is long.
static value import(importer *copy, value which) {
    const instruction *all = copy->from->instructions;
    bool is_needed[MAX_INSTRUCTIONS];
    memset(is_needed, false, which);
    is_needed[which] = true;
    for (int32_t i = which; i >= 0; i--) {
        is_needed[i] &= !copy->is_known[i];
        for (int k = 0; k < all[i].count; k++) is_needed[all[i].inputs[k]] |= is_needed[i];
    }

    for (value i = 0; i <= which; i++) {
        if (!is_needed[i]) continue;

        value inputs[LW_MAX_ARITY];
        for (int k = 0; k < all[i].count; k++) inputs[k] = copy->known[all[i].inputs[k]];
        substitute(copy, i, pass_import(copy->into, copy->from, i, inputs));
    }
    return copy->known[which];
}

static void import_stores(importer *copy, const schedule *when, level stored) {
    for (int32_t i = 0; i < copy->from->instruction_count; i++)
        if (is_write(&copy->from->instructions[i]) && when->of[i].level == stored)
            import(copy, (value)i);
}

static pass *pass_like(const pass *whole) {
    pass *p = pass_create();
    if (!p) return NULL;

    p->ndim = whole->ndim;
    p->folded = whole->folded;
    memcpy(p->shape, whole->shape, sizeof p->shape);
    return p;
}

// The same rows, with an element for each chunk.
static pass *pass_over_chunks(const pass *whole, int64_t chunks) {
    pass *p = pass_like(whole);
    if (!p) return NULL;

    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(p->folded, axis)) p->shape[axis] = has_axis(p->folded, axis + 1) ? 1 : chunks;

    p->order = order_of_totals(whole);
    return p;
}

// A new contiguous operand of the pass over chunks.
static lw_status make_partials(const pass *over_chunks, lw_dtype dtype, slot_list *slots,
                               operand *out) {
    layout where;
    TRY(layout_contiguous(over_chunks->ndim, over_chunks->shape, dtype_of(dtype)->size, &where));
    for (int32_t axis = 0; axis < where.ndim; axis++)
        if (where.shape[axis] == 1) where.strides[axis] = 0;

    int32_t number;
    TRY(add_new_slot(slots, layout_size(&where) * dtype_of(dtype)->size, &number));
    describe_operand(slots, number, dtype, &where, out);
    return LW_OK;
}

static operand per_chunk(operand partials) {
    partials.per_chunk = true;
    return partials;
}

// Has `first` store each chunk's total of a fold, and gives those totals as a value of `second`.
static lw_status hand_over(importer *first, importer *second, value fold, slot_list *slots,
                           value *totals) {
    lw_operator *op = first->from->callees[fold].op;
    operand partials;
    TRY(make_partials(second->into, op->dtype, slots, &partials));

    value elements = import(first, first->from->instructions[fold].inputs[0]);
    operand stored = per_chunk(partials);
    pass_store(first->into, &stored, pass_reduce(first->into, op, elements));
    *totals = pass_load(second->into, &partials);
    return LW_OK;
}

static lw_status split_reduces(const pass *whole, const schedule *when, slot_list *slots,
                               split *out) {
    importer first = {whole, out->chunks};
    importer second = {whole, out->partials};

    for (int32_t i = 0; i < whole->instruction_count; i++) {
        if (whole->instructions[i].opcode != OP_REDUCE) continue;

        value totals;
        TRY(hand_over(&first, &second, (value)i, slots, &totals));
        substitute(&second, (value)i, pass_reduce(out->partials, whole->callees[i].op, totals));
    }

    import_stores(&first, when, PER_ELEMENT);
    import_stores(&second, when, PER_ROW);
    return LW_OK;
}

static lw_status split_scan(const pass *whole, const schedule *when, slot_list *slots, split *out) {
    value scan = (value)find_opcode(whole, OP_SCAN);
    const instruction *in = &whole->instructions[scan];
    lw_operator *op = whole->callees[scan].op;

    importer first = {whole, out->chunks};
    importer second = {whole, out->partials};
    importer third = {whole, out->rescan};
    value inputs[2];
    operand carries;
    TRY(hand_over(&first, &second, scan, slots, &inputs[0]));
    TRY(make_partials(out->partials, op->dtype, slots, &carries));

    if (in->count == 2) inputs[1] = import(&second, in->inputs[1]);
    pass_store(out->partials, &carries, pass_scan(out->partials, op, true, in->count, inputs));

    operand loaded = per_chunk(carries);
    inputs[0] = import(&third, in->inputs[0]);
    inputs[1] = pass_load(out->rescan, &loaded);
    substitute(&third, scan, pass_scan(out->rescan, op, in->exclusive, 2, inputs));
    import_stores(&third, when, PER_ELEMENT);
    return LW_OK;
}

lw_status split_pass(const pass *whole, const schedule *when, int64_t chunks, slot_list *slots,
                     split *out) {
    out->chunks = pass_like(whole);
    out->partials = pass_over_chunks(whole, chunks);
    if (!out->chunks || !out->partials) return lw_error_status();
    if (when->scan_count == 0) return split_reduces(whole, when, slots, out);

    out->rescan = pass_like(whole);
    return out->rescan ? split_scan(whole, when, slots, out) : lw_error_status();
}

void split_free(split *parts) {
    pass_release(parts->chunks);
    pass_release(parts->partials);
    pass_release(parts->rescan);
}
