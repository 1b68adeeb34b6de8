// Chooses the operands that wait in arrays: see device/staging.h.
#ifndef LANEWISE_KERNELS_CPU_STAGING_H
#define LANEWISE_KERNELS_CPU_STAGING_H

#include "kernels/cpu/variant.h"

// Whether all operands that need it can be staged, for a plan that `is_joined`.
bool can_join_layers(const pass *p, const schedule *when, const nest_plan *planned);

// Whether its operands that have an element for each row take even steps through the layers.
bool can_join_rows(const pass *p, const schedule *when, const nest_plan *planned);

// Sets the members of the `accesses` that are about staging.
void choose_staging(const pass *p, const schedule *when, const nest_plan *planned,
                    nest_access *accesses);

// Whether the elements of a box follow each other row by row.
bool is_dense_across(const operand *of, const nest_plan *planned);

// The same, with rows so short that several should go at once.
bool has_short_dense_rows(const operand *of, const nest_plan *planned);

#endif
