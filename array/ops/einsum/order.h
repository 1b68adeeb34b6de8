// The order in which an einsum multiplies its operands, two at a time.
#ifndef LANEWISE_ARRAY_OPS_EINSUM_ORDER_H
#define LANEWISE_ARRAY_OPS_EINSUM_ORDER_H

#include "array/ops/einsum/labels.h"

typedef struct operand_pair {
    int32_t first, second; // The first is the lower number.
} operand_pair;

// The two to multiply next, of two or more operands that have these labels.
operand_pair choose_pair(const equation *e, int32_t count, const label_set *operands);

#endif
