// What a cursor fetches of an operand: see device/traffic.h.
#ifndef LANEWISE_KERNELS_CPU_FOOTPRINT_H
#define LANEWISE_KERNELS_CPU_FOOTPRINT_H

#include "kernels/cpu/scratch.h"

// That of a map's tile, or of the `foresight` of a fold's. False if it has no runs or is too large.
bool find_footprint(const pass *p, const nest_plan *planned, const operand *of, footprint *out);

#endif
