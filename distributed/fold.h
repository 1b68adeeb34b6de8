// What the reduce and the scan of a split array have in common.
#ifndef LANEWISE_DISTRIBUTED_FOLD_H
#define LANEWISE_DISTRIBUTED_FOLD_H

#include "collective.h"

// As on one device, the predefined operators keep the totals of 16-bit floats in float32.
typedef struct fold {
    lw_operator *op;
    lw_array *items;
    lw_dtype result;
} fold;

#define AUTO_FOLD(name) __attribute__((cleanup(fold_free))) fold name = {0}
void fold_free(fold *work);

// States the operands, and fills `out` unless there has been a failure. `asked` is the options'.
void fold_begin(collective *call, lw_operator *op, lw_array *part, lw_dtype asked, fold *out);

// `x` in `dtype`, which is x itself if it has that already.
lw_array *converted(lw_array *x, lw_dtype dtype);

#endif
