#include "kernels/gpu/demand.h"

#include "core/types/dtype.h"
#include "kernels/gpu/space.h"
#include "kernels/ir/sizes.h"

// An operand's address and guards take this much more code than a built-in function.
enum { OPERAND_CODE_SIZE = 3 };

// Values that wait during a fold count in full. Those that only pass through count in part, since
// the compiler need not hold them all at once.
static int64_t passing_share(int64_t bytes) {
    return bytes * 3 / 4;
}

static void measure(const pass *p, const schedule *when, demand *out) {
    int64_t waiting = 0;
    int64_t loaded = 0;
    int64_t widest = 1;

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        int64_t size = dtype_of(in->dtype)->size;

        widest = most(widest, size);
        if (is_fold(in)) out->fold_bytes += size;
        if (in->opcode == OP_REDUCE ? !p->callees[i].op->commutes
                                    : is_held(when, i) && !when->of[i].is_replayed)
            waiting += size;
        if (when->of[i].level != PER_ELEMENT) continue;

        if (is_parked(when, i)) out->parked_bytes += size;
        if (in->opcode == OP_LOAD || in->opcode == OP_GATHER) loaded += size;
        if (in->opcode == OP_LOAD || in->opcode == OP_STORE)
            out->widest_access = most(out->widest_access, size);
        out->code_size += has_operand(in) ? OPERAND_CODE_SIZE : 1;
        out->scatters |= in->opcode == OP_SCATTER;
    }

    if (waiting > 0 && loaded > waiting) waiting += passing_share(loaded - waiting);
    if (out->widest_access == 0) out->widest_access = widest;
    out->held_bytes = most(most(out->widest_access, waiting), most(loaded / 2, widest / 4));
}

static bool has_flat_operand(const pass *p) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index && each->strides[p->ndim - 1] != 0 && is_flat(p, each, 0)) return true;
    return false;
}

demand demand_of_pass(const pass *p, const schedule *when) {
    demand out = {
        .reduce_count = when->reduce_count,
        .scan_count = when->scan_count,
        .needs_whole_rows = when->needs_whole_rows,
        .last_extent = p->shape[p->ndim - 1],
        .has_flat_operand = has_flat_operand(p),
        .scans_bools = when->scan_count > 0 && counts_bools(p, find_opcode(p, OP_SCAN)),
    };
    measure(p, when, &out);
    return out;
}

// A scan's result is often stored in half of its type: without the heads of segments, or rounded
// to 16 bits. A commuting reduce holds few of its elements at once, which lets a sum and a variance
// share a tile.
demand demand_of_fold(const pass *p, int32_t fold, const fold_order *order) {
    const lw_operator *op = p->callees[fold].op;
    bool scans = p->instructions[fold].opcode == OP_SCAN;
    int64_t size = dtype_of(op->dtype)->size;
    int64_t widest = most(order->widest ? order->widest : size, scans ? size / 2 : 1);
    int64_t held = most(widest, scans || !op->commutes ? size : size / 8);
    if (scans && order->has_several_sources) held += passing_share(widest);

    return (demand){
        .reduce_count = !scans,
        .scan_count = scans,
        .is_fixed = true,
        .may_need_whole_rows = !order->is_of_totals,
        .widest_access = widest,
        .held_bytes = held,
        .parked_bytes = scans ? size : 0,
        .fold_bytes = size,
    };
}
