// Stable sorts, top-k and partitions, along any axis, of bools, integers and real floats. They run
// at their call, and do not wait. The two zeros are equal, and so are all NaNs, which count as the
// greatest numbers.
#ifndef LANEWISE_SORT_H
#define LANEWISE_SORT_H

#include <lanewise/array.h>

typedef struct lw_sort_options {
    uint32_t size;
    int32_t descending; // Nonzero: the greatest first. Equal keys still keep their order.

    // For unsigned keys: only `bit_count` bits from `first_bit` on decide, which saves passes.
    // A count of 0 stands for all the bits from there.
    int32_t first_bit;
    int32_t bit_count;
} lw_sort_options;

// x's elements in order along `axis`, each with the very bits that it had.
LW_API lw_array *lw_sort(lw_array *x, int32_t axis, const lw_sort_options *options);

// The int64 indices along `axis` that would sort x.
LW_API lw_array *lw_argsort(lw_array *x, int32_t axis, const lw_sort_options *options);

// The int64 indices along `axis` that sort by the last of `keys`, where that ties by the one before
// it, and so on. There are one or more keys, of one shape.
LW_API lw_array *lw_lexsort(int32_t count, lw_array *const *keys, int32_t axis);

// Sorts `keys`, and moves `values` with them. These have any dtype, and broadcast to the shape of
// the keys. Either output may be NULL, and is NULL after a failure.
LW_API lw_status lw_sort_by_key(lw_array *keys, int32_t axis, lw_array *values,
                                const lw_sort_options *options, lw_array **sorted_keys,
                                lw_array **sorted_values);

typedef struct lw_top_k_options {
    uint32_t size;
    int32_t smallest; // Nonzero: the least elements, and the least of them first.
    int32_t unsorted; // Nonzero: in the order that they have in x, which saves a sort.
} lw_top_k_options;

// The k greatest elements along `axis`, the greatest first, and their int64 indices. Of equal
// elements, those of lower index are taken. Either output may be NULL, and is NULL after a failure.
LW_API lw_status lw_top_k(lw_array *x, int32_t axis, int64_t k, const lw_top_k_options *options,
                          lw_array **elements, lw_array **indices);

// x's elements along `axis`, such that each of the `count` indices `kth` has the one that lw_sort
// puts there, with none greater before it and none less after it. A negative index counts from the
// end. With one index, the elements on either side keep their order; several take a whole sort.
LW_API lw_array *lw_partition(lw_array *x, int32_t axis, int32_t count, const int64_t *kth);

// The int64 indices along `axis` that would partition x in that way.
LW_API lw_array *lw_argpartition(lw_array *x, int32_t axis, int32_t count, const int64_t *kth);

#endif
