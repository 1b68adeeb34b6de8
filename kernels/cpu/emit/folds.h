// The generated functions that work on the homes of folds.
#ifndef LANEWISE_KERNELS_CPU_EMIT_FOLDS_H
#define LANEWISE_KERNELS_CPU_EMIT_FOLDS_H

#include "core/base/text.h"
#include "kernels/cpu/variant.h"

// For fold 7, `get7(n, slot)` and `put7(n, slot, element)` at its home, and `take7` and `place7` in
// any array; and for each operator, `identity7()`. Then the functions on slots that tier.h
// declares.
void generate_folds(const nest_program *in, text *out);

#endif
