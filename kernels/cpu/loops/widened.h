// The built-in functions of 16-bit floats, by way of the loops for float32.
#ifndef LANEWISE_KERNELS_CPU_LOOPS_WIDENED_H
#define LANEWISE_KERNELS_CPU_LOOPS_WIDENED_H

#include "kernels/cpu/loops/loops.h"
#include "kernels/ir/builtins.h"

// An element_loop, after three more parameters. `given` is `taken` or LW_BOOL.
void run_widened(int64_t count, void *result, const void *const *inputs, builtin which,
                 lw_dtype taken, lw_dtype given);

#define WIDENED_LOOP(name, which, taken, given)                                                    \
    void name(int64_t count, void *result, const void *const *inputs) {                            \
        run_widened(count, result, inputs, which, taken, given);                                   \
    }

#endif
