// Results whose length depends on the data: see LW_FIT in lanewise/fold.h.
#ifndef LANEWISE_ARRAY_OPS_CAPACITY_H
#define LANEWISE_ARRAY_OPS_CAPACITY_H

#include "array/array.h"

enum { MAX_KEPT = 2 }; // The most sources of one call.

// Packs together the elements along `axis` of each of `sources` for which `mask` is true, in one
// pass for those that are 1-d. `ranks` gives each such element its place, counting from 1, and its
// last element is the count. Both are 1-d and as long as the axis; `ranks` may be NULL, for the
// running sum of the mask. A 1-d source lies along its only axis. Each of `results` and `count` may
// be NULL, and a source whose result is NULL is not read. Checks `capacity`.
lw_status keep_marked(lw_array *mask, lw_array *ranks, int32_t axis, int64_t capacity,
                      int32_t source_count, lw_array *const *sources, lw_array **const *results,
                      lw_array **count);

#endif
