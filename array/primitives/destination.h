// Destinations, and the calls that write to their buffers themselves: transfers and raw kernels.
#ifndef LANEWISE_ARRAY_PRIMITIVES_DESTINATION_H
#define LANEWISE_ARRAY_PRIMITIVES_DESTINATION_H

#include "array/array.h"

lw_status check_writable(const lw_array *destination);

// Whether the array views every element of its storage.
bool covers_storage(const lw_array *destination);

// Zeroed, it has not begun. Other threads' writes to the storage wait from its beginning to its
// end.
typedef struct direct_write {
    storage *storage;

    // It has a buffer, which nothing pending reads. It is the storage's own node or a new one,
    // which has the old elements and faults unless the write covers them.
    node *node;
} direct_write;

// A caller that begins several does so in the order of their storages' addresses.
lw_status begin_write(lw_array *destination, bool covers, direct_write *out);

// After the write has been queued, makes its node the storage's. NULL keeps the faults.
void commit_write(const direct_write *made, const faults *raised, bool keeps_bools_plain);

void end_write(direct_write *over);

#endif
