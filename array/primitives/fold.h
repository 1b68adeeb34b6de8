// What reduce and scan share: choosing the operator, and bringing the elements to its type.
#ifndef LANEWISE_ARRAY_PRIMITIVES_FOLD_H
#define LANEWISE_ARRAY_PRIMITIVES_FOLD_H

#include "array/primitives/accumulator.h"

// The predefined operator for x's elements: of the `asked` type or, for LW_INFER, of the usual one.
lw_operator *operator_for(predefined which, const lw_array *x, lw_dtype asked);

// A fold on its way. It owns both.
typedef struct fold {
    accumulator totals;
    lw_array *elements; // Of the accumulator's type.
} fold;

void fold_free(fold *work);
#define AUTO_FOLD(name) __attribute__((cleanup(fold_free))) fold name = {0}

// Converts x to the type of `op`, by any cast if that type was `asked` for, and from there to that
// of the accumulator for a fold along the `folded` axes.
lw_status fold_begin(lw_operator *op, lw_array *x, lw_dtype asked, axis_set folded, fold *out);

// Takes over the totals, which may be NULL after a failure, and gives them their final type.
lw_array *fold_end(const fold *work, lw_array *totals);

// The failure of a search for the least or greatest in rows of x that have no elements.
lw_status fail_without_elements(const lw_array *x);

// The total of no elements, as a scalar.
static inline lw_array *empty_total(const fold *work) {
    return lw_scalar(work->totals.op->dtype, work->totals.op->empty_total);
}

#endif
