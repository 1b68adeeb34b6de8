// The two loops over a box, for one level of one stage of a pass.
#ifndef LANEWISE_KERNELS_CPU_EMIT_LOOPS_H
#define LANEWISE_KERNELS_CPU_EMIT_LOOPS_H

#include "core/base/text.h"
#include "kernels/cpu/variant.h"

// Adds them as a block that sees `n`, the box `b` and `stage`, unless they have nothing to do.
void generate_loops(const nest_program *in, int32_t stage, level at, text *out);

// The same for a stage of run_directly.
void generate_direct_loops(const nest_program *in, int32_t stage, text *out);

// The arguments that the macros of boxes.h take for a scatter with an operator: its type, its bits,
// its function and its identity.
void add_combining(const pass *p, int32_t scatter, text *out);

#endif
