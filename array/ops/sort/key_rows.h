// Brings arrays to the packed rows that the radix sort and select take, and their results back.
#ifndef LANEWISE_ARRAY_OPS_SORT_KEY_ROWS_H
#define LANEWISE_ARRAY_OPS_SORT_KEY_ROWS_H

#include "array/direct.h"
#include "kernels/sort/radix.h"

// x, evaluated and packed, with `axis` and its last axis exchanged.
lw_array *to_rows(lw_array *x, int32_t axis);

// The same for keys, which order by their bits: bools become 0 or 1.
lw_array *to_key_rows(lw_array *keys, int32_t axis);

// Undoes the exchange. It does nothing if `out` is NULL.
lw_status from_rows(lw_array *packed, int32_t axis, lw_array **out);

// `packed` may be NULL.
static inline radix_elements elements_of(const lw_array *packed) {
    return packed ? (radix_elements){buffer_of(packed), packed->layout.offset}
                  : (radix_elements){0};
}

#endif
