// The loops of the built-in functions at one vector level. builtin_loops.py writes the tables.
#ifndef LANEWISE_KERNELS_CPU_LOOPS_TABLE_H
#define LANEWISE_KERNELS_CPU_LOOPS_TABLE_H

#include "core/types/dtype.h"
#include "kernels/cpu/loops/level.h"
#include "kernels/cpu/loops/loops.h"
#include "kernels/ir/builtins.h"

// NULL where no call has these types.
typedef struct loop_table {
    element_loop *builtins[ALL_BUILTIN_COUNT][END_OF_NUMBERS]; // By the type of the inputs.
    element_loop *casts[END_OF_NUMBERS][END_OF_NUMBERS];       // From, and to.
} loop_table;

extern const loop_table loops_baseline, loops_avx2, loops_avx512;

// For a level up to the usable one.
const loop_table *loops_of_level(vector_level level);

#endif
