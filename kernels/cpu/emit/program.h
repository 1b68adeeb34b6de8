// Writes the program of a loop nest.
#ifndef LANEWISE_KERNELS_CPU_EMIT_PROGRAM_H
#define LANEWISE_KERNELS_CPU_EMIT_PROGRAM_H

#include "core/base/text.h"
#include "kernels/cpu/variant.h"

// The whole source, whose kernel is called "pass".
void generate_nest(const nest_program *in, text *out);

#endif
