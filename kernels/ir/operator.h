// Operators: what reduce and scan combine elements with.
#ifndef LANEWISE_KERNELS_IR_OPERATOR_H
#define LANEWISE_KERNELS_IR_OPERATOR_H

#include "kernels/ir/function.h"

#include <lanewise/fold.h>

typedef enum predefined { SUM, PROD, MIN, MAX, PREDEFINED_COUNT } predefined;

struct lw_operator {
    references references;
    lw_function *combine;
    lw_dtype dtype;
    bool commutes;
    bool is_exact;        // Every grouping of the elements gives the same bits.
    bool is_predefined;   // It is never freed, and so not counted.
    uint64_t fingerprint; // Stands for the operator in a kernel's key.

    // The total of no elements. It equals the identity, but for a float sum: only -0 leaves every
    // element unchanged, and nobody expects to see it.
    const void *empty_total;
    uint32_t identity[]; // Padding is zero, up to a whole word.
};

lw_operator *operator_create(lw_function *combine, lw_dtype dtype, const void *identity,
                             bool commutes);

// The operator over structs of `value`, an element of `op`, and `heads`, an integer that
// counts the segments which have begun. It combines the values from the latest head on.
lw_operator *operator_lift(const lw_operator *op, lw_dtype heads);

// Fails unless `dtype` is a number type.
lw_operator *operator_predefined(predefined which, lw_dtype dtype);

// Which of those `op` is, or PREDEFINED_COUNT for any other.
predefined predefined_of(const lw_operator *op);

#endif
