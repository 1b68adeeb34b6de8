// How threads share a fold that has few tiles: they cut its rows finer, or take turns along them.
#ifndef LANEWISE_KERNELS_CPU_TILING_SHARING_H
#define LANEWISE_KERNELS_CPU_TILING_SHARING_H

#include "kernels/cpu/tiling/tiling.h"

// Whether a relay of these tiles would be quicker than narrower ones.
bool prefers_relay(const problem *task, const nest_plan *planned);

// Cuts the rows of a tile until each thread has as many tiles as any other, or all have several.
void share_rows(const problem *task, nest_plan *out);

// Makes a relay of a scan whose tiles are too few to go round.
void consider_relay(const problem *task, nest_plan *out);

#endif
