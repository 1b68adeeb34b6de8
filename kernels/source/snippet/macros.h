// The preprocessor of snippets: #define and #undef.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_MACROS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_MACROS_H

#include "kernels/source/snippet/outline.h"

// Expands the macros in the outline's code as C does, and drops its directives. The tokens that
// come from a macro have the line of its use.
lw_status macros_expand(outline *in);

#endif
