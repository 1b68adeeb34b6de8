// Leaves out of a file of device code the functions that a program does not need.
#ifndef LANEWISE_KERNELS_MATH_PRUNE_H
#define LANEWISE_KERNELS_MATH_PRUNE_H

#include "core/base/text.h"

// Adds `source` without the definitions that `callers` does not lead to. Both spell a function as
// `NAME(function)`, and `callers` gains the text of those that are kept. A definition has its name
// on its first line, ends there or at the next line that is "}", and calls only earlier ones.
void add_pruned(const char *source, text *callers, text *out);

#endif
