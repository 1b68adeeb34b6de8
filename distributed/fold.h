// What the reduce and the scan of a split array have in common.
#ifndef LANEWISE_DISTRIBUTED_FOLD_H
#define LANEWISE_DISTRIBUTED_FOLD_H

#include "collective.h"

// As on one device, partial results stay in the operator's accumulator until the end: in float32
// for 16-bit floats, and with the exponent apart for products.
typedef struct fold {
    lw_operator *given; // Borrowed.
    lw_operator *op;    // The accumulator.
    lw_array *elements; // Of its type.
} fold;

#define AUTO_FOLD(name) __attribute__((cleanup(fold_free))) fold name = {0}
void fold_free(fold *work);

// States the operands, and fills `out` unless there has been a failure. `asked` is the options'.
void fold_begin(collective *call, lw_operator *op, lw_array *part, lw_dtype asked, fold *out);

// Partial results as results.
static inline lw_array *finished(const fold *work, lw_array *partial) {
    return lw_from_accumulator(work->given, partial);
}

#endif
