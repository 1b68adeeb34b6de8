// Chooses how the loops of a nest reach each operand.
#ifndef LANEWISE_KERNELS_CPU_ACCESSES_H
#define LANEWISE_KERNELS_CPU_ACCESSES_H

#include "kernels/cpu/variant.h"

// Sets `accesses`, `has_places` and `can_fault`, with no cursors or outboxes.
void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out);

// Adds those, once `is_flat` is known.
void choose_traffic(const pass *p, const schedule *when, const nest_plan *planned,
                    nest_variant *out);

#endif
