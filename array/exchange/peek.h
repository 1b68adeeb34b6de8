// Single elements, which a loop may read one after the other. A trip to the device costs the same
// for some thousand bytes, so a node keeps the neighbours on the host. And where the interpreter
// serves, a few operations on single elements are done on the spot, which is far cheaper than a
// flush. They stay pending, so nothing else changes.
#ifndef LANEWISE_ARRAY_EXCHANGE_PEEK_H
#define LANEWISE_ARRAY_EXCHANGE_PEEK_H

#include "array/array.h"

// Reads an array of one element, if it can do so without a flush.
lw_status peek_at_element(const lw_array *x, void *destination, bool *is_read);

#endif
