// The generated functions that move the blocks of staged operands: see device/staging.h.
#ifndef LANEWISE_KERNELS_CPU_EMIT_STAGING_H
#define LANEWISE_KERNELS_CPU_EMIT_STAGING_H

#include "core/base/text.h"
#include "kernels/cpu/variant.h"

// stage_loads and stage_stores, and `staging7()` if instruction 7 is staged.
void generate_staging(const nest_program *in, text *out);

#endif
