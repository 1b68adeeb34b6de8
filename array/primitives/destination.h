// Makes way for a write to an array, so that it does not change what earlier operations read.
#ifndef LANEWISE_ARRAY_PRIMITIVES_DESTINATION_H
#define LANEWISE_ARRAY_PRIMITIVES_DESTINATION_H

#include "array/array.h"

lw_status check_writable(const lw_array *destination);

// Whether the array views every element of its storage.
bool covers_storage(const lw_array *destination);

typedef enum write_extent {
    WRITE_PART,
    WRITE_ALL,
    WRITE_ALL_JOINTLY, // With other writes, whose sources should not be run before it.
} write_extent;

// A node with a buffer, which nothing pending reads, for a write to the storage of `destination`.
// It is the storage's own node or a new one, which for a part has the old elements and faults. The
// caller releases it.
node *begin_write(lw_array *destination, write_extent extent);

// After the write has succeeded, makes that node the storage's.
void end_write(lw_array *destination, node *written);

#endif
