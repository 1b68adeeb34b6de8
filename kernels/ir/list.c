#include "kernels/ir/list.h"

// A longer list takes longer to compile than it saves.
enum { MOST_LISTED_OPERANDS = 48, MOST_LISTED_INSTRUCTIONS = 256 };

// The first instruction of a list. Threads beyond the end of a pass gather zeros and store nothing.
enum { THREAD_NUMBER = 0 };

bool can_be_listed(const pass *p) {
    if (p->ndim != 1 || p->folded || p->shape[0] > MAX_GROUP_ELEMENTS) return false;

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        const lw_function *function = p->callees[i].function;
        if (has_places(in) || can_fault(in) || (function && !is_builtin(function))) return false;
    }
    return p->operand_count < MOST_LISTED_OPERANDS / 2 &&
           p->instruction_count < MOST_LISTED_INSTRUCTIONS / 2;
}

bool list_has_room(const pass *list, const pass *added) {
    return list->operand_count + added->operand_count < MOST_LISTED_OPERANDS &&
           list->instruction_count + added->instruction_count < MOST_LISTED_INSTRUCTIONS &&
           list->scalar_bytes + added->scalar_bytes <= MAX_SCALAR_BYTES;
}

// The operand of a load or a store, as one row.
static operand as_row(const pass *p, const instruction *in) {
    operand row = p->operands[in->subject];
    row.row = (reach){row.strides[0], p->shape[0]};
    row.strides[0] = 0;
    return row;
}

void list_append(pass *list, const pass *added) {
    if (list->instruction_count == 0) {
        list->ndim = 1;
        list->shape[0] = 1;
        pass_index(list, &(operand){NO_SLOT, 0, NO_USE, LW_INT32, .strides = {1}});
    } else {
        pass_barrier(list);
    }
    if (added->shape[0] > list->shape[0]) list->shape[0] = added->shape[0];

    value copies[MOST_LISTED_INSTRUCTIONS];
    for (int32_t i = 0; i < added->instruction_count; i++) {
        const instruction *in = &added->instructions[i];
        value inputs[LW_MAX_ARITY] = {0};
        for (int k = 0; k < in->count; k++) inputs[k] = copies[in->inputs[k]];

        if (in->opcode == OP_STORE)
            pass_scatter(list, (operand[]){as_row(added, in)}, NULL, inputs[0], THREAD_NUMBER);
        else if (in->opcode == OP_LOAD)
            copies[i] = pass_gather(list, (operand[]){as_row(added, in)}, THREAD_NUMBER);
        else
            copies[i] = pass_import(list, added, (value)i, inputs);
    }
}
