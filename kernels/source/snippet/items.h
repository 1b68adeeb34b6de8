// The whole arrays in a snippet: its uses of `lw_items(T)`.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_ITEMS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_ITEMS_H

#include "kernels/source/snippet/outline.h"

#define ITEMS_FUNCTIONS " lw_items lw_at lw_length"

// Makes each `lw_items(T)` one word, whose `element_dtype` is T: the name of a struct, which ends
// in `suffix`. Adds those structs and their accessors to `declarations`.
lw_status elements_rewrite(outline *in, const char *suffix, text *declarations);

#endif
