// Tells the loops of a source that are over at once from those that may run for any length of time.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_LOOPS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_LOOPS_H

#include "kernels/source/snippet/tokens.h"

// False if each loop is like `for (int i = 0; i < 3; i++)`, with a body that leaves its counter
// alone, and all of them together take few rounds. The macros have been expanded.
bool has_long_loops(token *code);

#endif
