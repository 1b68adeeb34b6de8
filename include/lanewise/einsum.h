// Sums of products over labelled axes, in Einstein's notation. Dtypes are as in linalg.h.
#ifndef LANEWISE_EINSUM_H
#define LANEWISE_EINSUM_H

#include <lanewise/array.h>

enum { LW_MAX_EINSUM_OPERANDS = 64 };

typedef struct lw_einsum_options {
    uint32_t size;
    lw_dtype dtype;     // The operands are converted to this, which must not lower their kind.
    int32_t allow_tf32; // As for lw_matmul.
} lw_einsum_options;

// NumPy's einsum. `subscripts`, such as "ij,jk->ik", has a letter for each axis of each operand,
// and after "->" those of the result. The products are summed along all other letters.
//
// - Without "->", the result has the letters that occur just once, in the order of ASCII.
// - A letter that an operand repeats takes its diagonal.
// - "..." stands for an operand's remaining axes, and comes first in a result without "->".
// - Axes of extent 1 are broadcast, as are those of "...".
//
// One operand that is not summed or converted gives a view. Several are multiplied two at a time,
// in the order that needs the fewest products; a greedy search first brings more than 8 down to
// that. A pair that is a product of matrices goes to lw_matmul, and all else is deferred and fuses.
LW_API lw_array *lw_einsum(const char *subscripts, int32_t count, lw_array *const *operands,
                           const lw_einsum_options *options);

#endif
