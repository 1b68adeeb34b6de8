#include "fold.h"

#include <lanewise/elementwise.h>

void fold_free(fold *work) {
    lw_operator_release(work->op);
    lw_array_release(work->items);
}

lw_array *converted(lw_array *x, lw_dtype dtype) {
    return x && lw_array_dtype(x) == dtype ? lw_array_retain(x) : lw_astype(x, dtype);
}

static lw_operator *accumulator_of(lw_operator *op) {
    static const char *const rounding[] = {"sum", "prod"};

    lw_dtype dtype = lw_operator_dtype(op);
    for (int i = 0; i < 2 && (dtype == LW_FLOAT16 || dtype == LW_BFLOAT16); i++) {
        LW_AUTO(lw_operator) *predefined = lw_operator_find(rounding[i], dtype);
        if (lw_operator_fingerprint(predefined) == lw_operator_fingerprint(op))
            return lw_operator_find(rounding[i], LW_FLOAT32);
    }
    return lw_operator_retain(op);
}

void fold_begin(collective *call, lw_operator *op, lw_array *part, lw_dtype asked, fold *out) {
    state_array(call, part, true);
    state_operator(call, op);

    // A reduce that is never evaluated checks that the operator takes the items.
    const lw_reduce_options *options = LW_OPTIONS(lw_reduce_options, .dtype = asked);
    LW_AUTO(lw_array) *trial = lw_reduce(op, part, 0, NULL, options);
    if (!note(call, status_of(trial))) return;

    out->result = lw_operator_dtype(op);
    out->op = accumulator_of(op);
    LW_AUTO(lw_array) *items = converted(part, out->result);
    out->items = converted(items, lw_operator_dtype(out->op));
    note(call, status_of(out->items));
}
