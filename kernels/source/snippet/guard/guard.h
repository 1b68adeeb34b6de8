// Gives a user's source one meaning on every backend. Where C leaves a result undefined, or C, C++
// and OpenCL C disagree, the source gets a guard: a cast or a call that decides the matter. What no
// guard can mend is refused. docs/snippets.md has the rules.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_GUARD_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_GUARD_H

#include "kernels/source/snippet/outline.h"

// Edits the tokens of a checked outline, and adds the functions that the edits call to `helpers`.
// A source that is not valid C gets no edits but a flaw, so that the device's compiler, whose
// messages are better, explains it.
lw_status guard_source(outline *in, const char *suffix, text *helpers);

#endif
