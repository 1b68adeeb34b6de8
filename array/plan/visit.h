// The walk down the expression of a statement, which adds its instructions to a draft. Each step
// gives a value, or says why the draft refuses and is false.
//
// Layouts here are over the axes of the pass. Those called `elements` count the elements of an
// entry's own shape, in C order; the others count bytes. Within a piece of a join they have one
// more axis, whose index is the draft's `place`. Loads there become gathers, which are safe beyond
// the piece.
#ifndef LANEWISE_ARRAY_PLAN_VISIT_H
#define LANEWISE_ARRAY_PLAN_VISIT_H

#include "array/plan/draft.h"

// The value of an entry itself, or of the source of one of its uses.
bool visit_entry(draft *d, int32_t number, const layout *elements, value *out);
bool visit_use(draft *d, int32_t user, int32_t use, const layout *elements, value *out);

// The value of a piece of a join, for a pass that has the shape of that piece.
bool visit_piece(draft *d, int32_t join, int32_t use, const layout *elements, value *out);

// Makes a value known as that of an entry.
bool note_visit(draft *d, int32_t number, const layout *elements, value result);

// Takes back the visits after the first `count`.
void forget_visits(draft *d, int32_t count);

// The memory that a use sees in `slot`. False if strides cannot express that.
bool operand_of_use(const draft *d, int32_t user, int32_t use, int32_t slot, const layout *elements,
                    operand *out);

// Whether the pass can take another instruction, with an operand.
bool has_room(draft *d);

static inline bool refuse(draft *d, refusal reason) {
    d->refused = reason;
    return false;
}

static inline region region_of_operand(const pass *p, const operand *of) {
    return (region){p->ndim, p->shape, of->strides, of->row, of->offset, of->dtype, of->use};
}

#endif
