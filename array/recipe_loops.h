// The loops of the library's own snippets, at each vector level. recipe_loops.py writes the lists.
#ifndef LANEWISE_ARRAY_RECIPE_LOOPS_H
#define LANEWISE_ARRAY_RECIPE_LOOPS_H

#include "kernels/cpu/loops/loops.h"

typedef struct recipe_loop {
    // The function, its aliases that are numbers, and how many fields the others have.
    const char *key; // "winner int32 2"
    element_loop *loop;
} recipe_loop;

// Each ends with a zeroed entry.
extern const recipe_loop recipe_loops_baseline[], recipe_loops_avx2[], recipe_loops_avx512[];

#endif
