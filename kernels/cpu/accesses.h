// Chooses how a compiled loop nest reaches each operand: see device/staging.h and device/traffic.h.
#ifndef LANEWISE_KERNELS_CPU_ACCESSES_H
#define LANEWISE_KERNELS_CPU_ACCESSES_H

#include "kernels/cpu/variant.h"

// Sets `accesses`, `has_places` and `can_fault`. The variant has all else.
void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out);

#endif
