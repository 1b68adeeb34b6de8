// Segments of an axis, however they are given.
#ifndef LANEWISE_ARRAY_PRIMITIVES_SEGMENT_H
#define LANEWISE_ARRAY_PRIMITIVES_SEGMENT_H

#include "array/primitives/fold.h"

// The element before each along `axis` or, with `looks_ahead`, the one after it; zero at that end.
lw_array *neighbours(lw_array *x, int32_t axis, bool looks_ahead);

// Takes over `marks`, bools that may be NULL after a failure, and gives them with those at the
// start of `axis` or, with `at_end`, at its end, set to `to`.
lw_array *with_edge(lw_array *marks, int32_t axis, bool at_end, bool to);

// Whether each number differs from such a neighbour. All NaNs count as equal.
lw_array *differs_from_neighbour(lw_array *keys, int32_t axis, bool looks_ahead);

// The same, but true at the end that has no neighbour.
lw_array *key_changes(lw_array *keys, int32_t axis, bool looks_ahead);

// A caller's offsets into `length` elements, as int64. Reads report those that are not in order.
lw_array *checked_offsets(lw_array *offsets, int64_t length);

// `length` bools, which are true at such offsets.
lw_array *flags_at(lw_array *offsets, int64_t length);

// Fails unless flags are bools, and keys numbers.
lw_status check_flags(const lw_array *flags);
lw_status check_keys(const lw_array *keys);

// The fold along `axis` of pairs of `plain`'s elements and the bools `heads`: see operator_lift.
lw_status fold_lift(const fold *plain, int32_t axis, lw_array *heads, fold *out);

#endif
