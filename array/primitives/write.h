// The scatter primitive, and plain writes. They are deferred like any other operation.
#ifndef LANEWISE_ARRAY_PRIMITIVES_WRITE_H
#define LANEWISE_ARRAY_PRIMITIVES_WRITE_H

#include "array/primitives/gather.h"

// The starts, the values and the places are broadcast together. Elements that go to one place
// arrive in no fixed order, so a caller that promises the same bits must know that it cannot show.
typedef struct array_write {
    rows to;          // Of a writable array.
    lw_array *values; // Are cast to its dtype.
    lw_array *places; // NULL to write the starts themselves, whose shape is then the whole shape.
    lw_operator *op;  // NULL to replace the old elements, or one that can_combine_atomically.
} array_write;

// Whether the device can combine an element into memory in one step. That takes an operator that
// commutes, over 4 bytes or, with 64-bit atomics, over 8. A small destination is then gathered in
// local memory first.
bool can_combine_atomically(const lw_device *device, const lw_operator *op);

// Reads all values and places, then writes. Writes to one storage take effect in order.
lw_status write_all(int32_t count, const array_write *writes);

#endif
