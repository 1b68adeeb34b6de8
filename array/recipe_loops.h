// The loops of the library's own snippets, at each vector level. recipe_loops.py writes the lists.
#ifndef LANEWISE_ARRAY_RECIPE_LOOPS_H
#define LANEWISE_ARRAY_RECIPE_LOOPS_H

#include "kernels/cpu/loops/loops.h"

typedef struct recipe_loop {
    const char
        *key; // The function, and those of its aliases that are numbers: "bisect bool int32".
    element_loop *loop;
} recipe_loop;

// Each ends with a zeroed entry.
extern const recipe_loop recipe_loops_baseline[], recipe_loops_avx2[], recipe_loops_avx512[];

#endif
