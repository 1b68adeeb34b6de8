// The arguments of a loop nest that come before those of its operands: its nest_sizes and the first
// of the lists that follow them.
#ifndef LANEWISE_KERNELS_CPU_ARGUMENTS_H
#define LANEWISE_KERNELS_CPU_ARGUMENTS_H

#include "kernels/cpu/variant.h"

size_t nest_head_bytes(const pass *p, const schedule *when);

// Gives the bytes of signals that the launch needs.
uint64_t nest_write_head(const pass *p, const schedule *when, const nest_plan *planned,
                         const nest_variant *is, void *head);

#endif
