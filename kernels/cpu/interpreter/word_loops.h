// The interpreter's own loops that gain by wide vectors. They are compiled for each vector level.
#ifndef LANEWISE_KERNELS_CPU_INTERPRETER_WORD_LOOPS_H
#define LANEWISE_KERNELS_CPU_INTERPRETER_WORD_LOOPS_H

#include "kernels/cpu/loops/level.h"
#include "kernels/cpu/loops/loops.h"

// For elements of 1, 2, 4, 8 and 16 bytes.
enum { WORD_SIZES = 5 };

typedef struct word_loops {
    element_loop *fill[WORD_SIZES];   // Its input is one element.
    element_loop *choose[WORD_SIZES]; // As `where`.
} word_loops;

extern const word_loops word_loops_baseline, word_loops_avx2, word_loops_avx512;

#endif
