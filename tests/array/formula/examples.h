// Tables of formulas over a few small arrays:
//
//     x  float32 [1, 4, 9]             m      int32 [[1, 2, 3], [4, 5, 6]]
//     k  int64 [3, 0, 3, 1, 1]         p      structs (u, v) of int8: [(1, 2), (3, 4)]
//     weak  the weak scalar 0.5        typed  the int8 scalar 3
#ifndef LANEWISE_TESTS_ARRAY_FORMULA_EXAMPLES_H
#define LANEWISE_TESTS_ARRAY_FORMULA_EXAMPLES_H

#include "tests/support/describe.h"

typedef struct example {
    const char *formula;
    const char *value;
} example;

typedef struct mistake {
    const char *formula;
    lw_status status;
    const char *fragment;
} mistake;

#define assert_examples(table) check_examples(table, COUNT_OF(table))
#define assert_mistakes(table) check_mistakes(table, COUNT_OF(table))

lw_array *evaluate(const char *formula);
void check_examples(const example *examples, size_t count);
void check_mistakes(const mistake *mistakes, size_t count);

#endif
