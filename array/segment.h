// Segments of an axis, however they are given.
#ifndef LANEWISE_ARRAY_SEGMENT_H
#define LANEWISE_ARRAY_SEGMENT_H

#include "array/array.h"

// Whether each number along `axis` differs from the one before it or, with `looks_ahead`, the one
// after it. The item at that end does. All NaNs count as equal. Evaluates the keys when it runs.
lw_array *key_changes(lw_array *keys, int32_t axis, bool looks_ahead);

#endif
