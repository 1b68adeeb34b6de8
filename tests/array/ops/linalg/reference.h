// Operands of small whole numbers, whose products are exact in any order, and plain loops that
// check a product of them. All of it happens on the host, so it compiles no kernel.
#ifndef LANEWISE_TESTS_ARRAY_OPS_LINALG_REFERENCE_H
#define LANEWISE_TESTS_ARRAY_OPS_LINALG_REFERENCE_H

#include "tests/support/arrays.h"

#include <complex.h>

// An array of int32, a float or a complex type, whose parts are from -3 to 3. Like all arrays here
// it lives until the end of the test.
lw_array *numbers(lw_dtype dtype, int32_t ndim, const int64_t *shape);

// The elements of an array of such a type in C order, for which a view may take a kernel.
double complex *values_of(lw_array *x);

// The view of x with its last two axes swapped.
lw_array *transposed(lw_array *x);

// What a call cost.
typedef struct cost {
    int64_t library_products, launches, allocated_bytes;
} cost;

// Checks lw_matmul of the two against loops, and gives the cost of it and its evaluation.
#define check_matmul(x1, x2) check_matmul_at(x1, x2, __FILE__, __LINE__)
cost check_matmul_at(lw_array *x1, lw_array *x2, const char *file, int line);

// Checks that the product is right and took the library so many calls and no kernel.
#define assert_direct(x1, x2, calls) check_direct(x1, x2, calls, __FILE__, __LINE__)
void check_direct(lw_array *x1, lw_array *x2, int64_t calls, const char *file, int line);

// Skips the test unless the loader finds the usual library of the device's backend.
void need_library(void);

// Opens `device` anew, with `setting` after what LANEWISE_CAPABILITIES has. Releases kept arrays.
void reopen_with(const char *setting);

#endif
