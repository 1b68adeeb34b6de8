// Reduce and scan, with any operator, along any axis of any view.
//
// Elements are grouped as a tree whose shape never depends on timing, so a program gives the same
// bits on every run on one device.
#ifndef LANEWISE_FOLD_H
#define LANEWISE_FOLD_H

#include <lanewise/function.h>
#include <lanewise/view.h>

// An associative function of two elements, with its identity. An operator belongs to no device.
typedef struct lw_operator lw_operator;

LW_API lw_operator *lw_operator_retain(lw_operator *op);
LW_API void lw_operator_release(lw_operator *op);
LW_DEFINE_AUTO(lw_operator)

// A promise that combine(a, b) equals combine(b, a), which allows a faster reduce.
enum { LW_COMMUTATIVE = 1 };

// `combine` is a user's function `T combine(T a, T b)`, in which `a` is always the earlier element.
// `identity` points at one T that leaves every element unchanged, from either side. `combine` sees
// only elements, the identity and its own results. `flags` is 0 or LW_COMMUTATIVE.
LW_API lw_operator *lw_operator_create(lw_function *combine, const void *identity, uint32_t flags);

// The predefined operator "sum", "prod", "min" or "max" over a number type.
LW_API lw_operator *lw_operator_find(const char *name, lw_dtype dtype);

// The dtype of the elements that `op` combines.
LW_API lw_dtype lw_operator_dtype(const lw_operator *op);

// A hash of what `op` is made of: its source, dtype, identity and flags. All processes of one
// release agree on it, so they can tell whether they have the same operator. 0 for NULL.
LW_API uint64_t lw_operator_fingerprint(const lw_operator *op);

// For a fold that you put together from parts, such as batches or ranks. Partial results may need a
// wider type than the elements: the predefined operators take 16-bit floats as float32, and a
// product of floats carries its exponent apart. These give the operator over that type, elements as
// partial results, and those as results. For any other operator they change nothing, and an array
// may then be the very one that was given.
LW_API lw_operator *lw_operator_accumulator(lw_operator *op);
LW_API lw_array *lw_to_accumulator(lw_operator *op, lw_array *x);
LW_API lw_array *lw_from_accumulator(lw_operator *op, lw_array *partial);

typedef struct lw_reduce_options {
    uint32_t size;
    int32_t keepdims; // Nonzero: the reduced axes stay, with extent 1.
    lw_dtype dtype;   // The elements are cast to this first. For lw_reduce it is the operator's.
} lw_reduce_options;

// Combines the elements along `axes`, in C order; `axis_count` may be LW_ALL_AXES. The elements are
// converted to the operator's type, which must not lower their kind. No elements give the identity.
LW_API lw_array *lw_reduce(lw_operator *op, lw_array *x, int32_t axis_count, const int32_t *axes,
                           const lw_reduce_options *options);

// Unless told a dtype, sum and prod widen bool and signed integers to int64, and unsigned ones to
// uint64. A NaN wins min and max, which refuse to reduce no elements. A product of floats overflows
// or underflows only if its result does.
LW_API lw_array *lw_sum(lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options);
LW_API lw_array *lw_prod(lw_array *x, int32_t axis_count, const int32_t *axes,
                         const lw_reduce_options *options);
LW_API lw_array *lw_min(lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options);
LW_API lw_array *lw_max(lw_array *x, int32_t axis_count, const int32_t *axes,
                        const lw_reduce_options *options);

enum {
    LW_SCAN_EXCLUSIVE = 1,       // Each result leaves out its own element.
    LW_SCAN_REVERSE = 2,         // From the end of the axis: "earlier" means a higher index.
    LW_SCAN_INCLUDE_INITIAL = 4, // One more result: an exclusive scan, and then its total.
    LW_SCAN_CARRY = 8,           // Start from `carry`, not from the identity.

    // One of these has the scan start afresh at each segment. A carry enters the one that the scan
    // meets first, unless the scan runs forward and a flag or an offset marks index 0.
    LW_SCAN_BY_FLAGS = 16,   // `segments` are bools, true at each segment's lowest index.
    LW_SCAN_BY_KEYS = 32,    // `segments` are numbers, and a segment is a run of equal ones.
    LW_SCAN_BY_OFFSETS = 64, // `segments` are the lowest indices, 1-d and in order.
};

typedef struct lw_scan_options {
    uint32_t size;
    uint32_t flags;  // Any of LW_SCAN_*.
    lw_array *carry; // For LW_SCAN_CARRY. Broadcasts to x's shape without the axis.
    lw_dtype dtype;  // The elements are cast to this first. For lw_scan it is the operator's.

    // Need one of LW_SCAN_BY_*. Flags and keys have x's dimensions and broadcast to its shape,
    // or are 1-d along the axis.
    lw_array *segments;

    // Unless NULL, receives what each row ends with: the carry for a scan that continues this one.
    // It is a deferred reduce, whose last bits may differ from those of the last running total.
    lw_array **total;
} lw_scan_options;

// The running totals along `axis`. The elements are converted as by lw_reduce.
LW_API lw_array *lw_scan(lw_operator *op, lw_array *x, int32_t axis,
                         const lw_scan_options *options);

// These widen as lw_sum does. A running sum of positive floats may step down in its last bit.
LW_API lw_array *lw_cumulative_sum(lw_array *x, int32_t axis, const lw_scan_options *options);
LW_API lw_array *lw_cumulative_prod(lw_array *x, int32_t axis, const lw_scan_options *options);

// The running least and greatest element. A NaN wins from there on.
LW_API lw_array *lw_cumulative_min(lw_array *x, int32_t axis, const lw_scan_options *options);
LW_API lw_array *lw_cumulative_max(lw_array *x, int32_t axis, const lw_scan_options *options);

// A call whose results have a length that depends on the data takes a `capacity`. With LW_FIT it
// waits, and the results have just that length. With 0 or more it never waits: the results have
// room for so many elements, those that do not fit are dropped, and room that is left holds zeros.
// Unless NULL, `count` receives the true length either way, as a 0-d int64 array.
//
// Outputs that are given through pointers may each be NULL, and are NULL after a failure.
enum { LW_FIT = -1 };

// One total for each segment along `axis`: segment i has the elements from offsets[i] up to
// offsets[i + 1], and the identity if those are none. `offsets` is 1-d. If they decrease or leave
// the axis, each read of what is computed from the result fails with LW_ERROR_INDEX.
LW_API lw_array *lw_reduce_by_offsets(lw_operator *op, lw_array *x, int32_t axis,
                                      lw_array *offsets);

// One total for each segment along `axis`, of which a new one starts at the first element and at
// each for which `flags`, a 1-d bool array as long as the axis, is true.
LW_API lw_array *lw_reduce_by_flags(lw_operator *op, lw_array *x, int32_t axis, lw_array *flags,
                                    int64_t capacity, lw_array **count);

// One key and one total for each run of equal `keys`, which are 1-d and as long as the axis. All
// NaNs count as equal.
LW_API lw_status lw_reduce_by_key(lw_operator *op, lw_array *x, int32_t axis, lw_array *keys,
                                  int64_t capacity, lw_array **run_keys, lw_array **totals,
                                  lw_array **count);

#endif
