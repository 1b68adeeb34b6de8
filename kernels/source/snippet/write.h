// Writes a checked source out, in a form that is safe to paste into any program.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_WRITE_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_WRITE_H

#include "kernels/source/snippet/outline.h"

// The text stands between #line directives and keeps its lines. Its file-scope names end in
// `suffix`. The extra functions that it calls come first.
void snippet_write(const outline *in, const char *suffix, text *out);

// Only the tokens from `first` to `last`, on one line.
void snippet_write_run(const outline *in, const char *suffix, const token *first, const token *last,
                       text *out);

#endif
