// Writes into arrays, without changing what earlier operations read.
#ifndef LANEWISE_ARRAY_ASSIGN_H
#define LANEWISE_ARRAY_ASSIGN_H

#include "array/array.h"

lw_status check_writable(const lw_array *destination);

// A node with a buffer, which nothing pending reads, for a write to all of `destination`. It is
// the storage's own node or a copy. The caller releases it.
node *begin_write(lw_array *destination);

// After the write has succeeded, makes that node the storage's.
void end_write(lw_array *destination, node *written);

#endif
