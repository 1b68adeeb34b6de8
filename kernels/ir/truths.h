// Memory from outside may hold any byte in a bool, and all but 0 are true. So each value that a
// pass reads goes through a function that leaves 0 or 1 in its bools, at any depth of a struct.
#ifndef LANEWISE_KERNELS_IR_TRUTHS_H
#define LANEWISE_KERNELS_IR_TRUTHS_H

#include "core/base/text.h"
#include "kernels/ir/pass.h"

bool holds_bool(lw_dtype dtype);

// Whether an instruction's result comes from outside, and holds a bool.
bool reads_bools(const instruction *in);

// Defines those functions.
void generate_truths(const pass *p, text *out);

// Names the one for an instruction's result, if that needs one.
void add_truths_name(const instruction *in, text *out);

#endif
