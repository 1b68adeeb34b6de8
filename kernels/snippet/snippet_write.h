// Writes a checked source out, in a form that is safe to paste into any program.
#ifndef LANEWISE_KERNELS_SNIPPET_SNIPPET_WRITE_H
#define LANEWISE_KERNELS_SNIPPET_SNIPPET_WRITE_H

#include "kernels/snippet/snippet_outline.h"

// The text stands between #line directives and keeps its lines. Its file-scope names end in
// `suffix`, and its macros are undefined after it. The extra functions that it calls come first.
void snippet_write(const outline *in, const char *suffix, text *out);

#endif
