// Chooses the loops of a compiled kernel that fold straight from memory: see ../device/direct.h.
#ifndef LANEWISE_KERNELS_CPU_TILING_DIRECT_H
#define LANEWISE_KERNELS_CPU_TILING_DIRECT_H

#include "kernels/cpu/nest.h"

// The boxes of `planned` have their axes. Sets `direct_stages` and `is_turned`.
void choose_direct_loops(const pass *p, const schedule *when, nest_plan *planned);

// Whether it is a scan that would be one direct loop, if its boxes went across many rows.
bool can_scan_directly(const pass *p, const schedule *when, const nest_plan *planned);

// A relay of one row reads it once, and holds it.
void adapt_direct_loops_to_relay(nest_plan *planned);

// Whether the operand that matters most lies closer down a box than across it. That is the last one
// that is stored, or else the largest.
bool lies_downwards(const pass *p, const schedule *when, const nest_plan *planned);

// Whether it calls an elementary function for each element.
bool is_costly_stage(const pass *p, const schedule *when, int32_t stage);

// Whether one element at a time keeps up with memory.
bool is_light(const pass *p, const schedule *when);

#endif
