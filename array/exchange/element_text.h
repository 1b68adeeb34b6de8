// One element of any dtype as text, in Python's notation.
#ifndef LANEWISE_ARRAY_EXCHANGE_ELEMENT_TEXT_H
#define LANEWISE_ARRAY_EXCHANGE_ELEMENT_TEXT_H

#include "core/base/text.h"

#include <lanewise/array.h>

// An abridged list shows this many entries at each end, around "...".
enum { EDGE_ENTRIES = 3 };

// The thread must be in the C locale.
void text_add_element(text *out, lw_dtype dtype, const char *bytes, const lw_text_options *options);

#endif
