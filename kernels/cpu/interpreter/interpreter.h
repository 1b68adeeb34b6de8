// Runs a loop nest at once, with no compiler and with the bits that its compiled kernel gives.
#ifndef LANEWISE_KERNELS_CPU_INTERPRETER_INTERPRETER_H
#define LANEWISE_KERNELS_CPU_INTERPRETER_INTERPRETER_H

#include "core/program/stand_in.h"
#include "kernels/cpu/variant.h"

// Leaves `out->run` NULL for a pass that only a compiler can run, as one with a user's snippet.
lw_status interpret_nest(const nest_program *in, stand_in *out);

// Writes the source in the very way that a stand-in does later, so that the two cannot differ.
void write_nest_source(const nest_program *in, text *source);

#endif
