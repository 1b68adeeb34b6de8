// Loops over the built-in functions and the library's own snippets, compiled with the library. They
// are made of the same device code as kernels are, so they give the same bits.
#ifndef LANEWISE_KERNELS_CPU_LOOPS_LOOPS_H
#define LANEWISE_KERNELS_CPU_LOOPS_LOOPS_H

#include <lanewise/function.h>

// Each input is `count` contiguous elements, aligned as their type is. `result` may be the very
// address of an input with elements of the same size, and overlaps nothing otherwise.
typedef void element_loop(int64_t count, void *result, const void *const *inputs);

// The input for a parameter `lw_items(T)` points at one of these. Element 0 must be readable even
// if `length` is 0. An index out of range stores `stamp` at `flag`, unless that is NULL.
typedef struct whole_row {
    const void *elements;
    int64_t length;
    uint64_t *flag;
    uint64_t stamp;
} whole_row;

// The fastest loop that this processor runs. `taken` is the dtype of the first input. Gives NULL,
// and records no failure, for a user's snippet, a lifted function, `where` and a copy of structs.
element_loop *find_loop(const lw_function *function, lw_dtype taken, lw_dtype result);

#endif
