#include "fold.h"

#include <lanewise/elementwise.h>

void fold_free(fold *work) {
    lw_operator_release(work->op);
    lw_array_release(work->elements);
}

void fold_begin(collective *call, lw_operator *op, lw_array *part, lw_dtype asked, fold *out) {
    state_array(call, part, true);
    state_operator(call, op);

    // A reduce that is never evaluated checks that the operator takes the elements.
    const lw_reduce_options *options = LW_OPTIONS(lw_reduce_options, .dtype = asked);
    LW_AUTO(lw_array) *trial = lw_reduce(op, part, 0, NULL, options);
    if (!note(call, status_of(trial))) return;

    lw_dtype dtype = lw_operator_dtype(op);
    LW_AUTO(lw_array) *elements =
        lw_array_dtype(part) == dtype ? lw_array_retain(part) : lw_astype(part, dtype);
    *out = (fold){op, lw_operator_accumulator(op), lw_to_accumulator(op, elements)};
    note(call, status_of(out->op));
    note(call, status_of(out->elements));
}
