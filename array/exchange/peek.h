// Single elements of stored arrays, which a loop may read one after the other. A trip to the device
// costs the same for some thousand bytes, so a node keeps the neighbours on the host.
#ifndef LANEWISE_ARRAY_EXCHANGE_PEEK_H
#define LANEWISE_ARRAY_EXCHANGE_PEEK_H

#include "array/array.h"

// Reads an array of one element, if that lies in a buffer of ours, or is a pending copy of one.
lw_status peek_at_element(const lw_array *x, void *destination, bool *is_read);

#endif
