// Reading and writing the elements that indices name.
//
// Indices are arrays of any integer type, and a negative one counts from the end. One that is out
// of range touches no memory: each read of the result, or of what is computed from it, then fails
// with LW_ERROR_INDEX. After a write, that holds for the destination. Any index into an empty axis
// fails at the call.
#ifndef LANEWISE_INDEXING_H
#define LANEWISE_INDEXING_H

#include <lanewise/fold.h>

// The elements of x at `indices` along `axis`, in whose place the result has the indices' shape.
LW_API lw_array *lw_take(lw_array *x, int32_t axis, lw_array *indices);

// The same with indices for each row: they have x's dimensions, and broadcast with its other axes.
LW_API lw_array *lw_take_along_axis(lw_array *x, int32_t axis, lw_array *indices);

enum {
    LW_SCATTER_MASK = 1,      // Only the values for which `mask` is true are written.
    LW_SCATTER_COMBINE = 2,   // Each element becomes op(element, value).
    LW_SCATTER_UNORDERED = 4, // Values for one element may arrive in any order, which is faster.
};

typedef struct lw_scatter_options {
    uint32_t size;
    uint32_t flags; // Any of LW_SCATTER_*.

    // For LW_SCATTER_MASK: bools that broadcast as the values do. The index of a value that is
    // masked out may be out of range.
    lw_array *mask;

    // For LW_SCATTER_COMBINE. It has the destination's dtype.
    lw_operator *op;
} lw_scatter_options;

// Write `values` where the two calls above would read, in place. They are converted as by
// lw_assign, and broadcast to the shape that those calls would give. Of several values for one
// element the last in C order wins or, with an operator, all are combined in that order.
LW_API lw_status lw_scatter(lw_array *destination, int32_t axis, lw_array *indices,
                            lw_array *values, const lw_scatter_options *options);
LW_API lw_status lw_scatter_along_axis(lw_array *destination, int32_t axis, lw_array *indices,
                                       lw_array *values, const lw_scatter_options *options);

// What can stand between the commas of NumPy's `x[...]`, and the fields that each kind reads. A
// subscript that has any field set but not its kind is refused.
typedef int32_t lw_subscript_kind;
enum {
    LW_SUBSCRIPT_ALL = 0,      // `:`
    LW_SUBSCRIPT_INTEGER = 1,  // `index`
    LW_SUBSCRIPT_SLICE = 2,    // `start:stop:step`, as lw_slice takes them.
    LW_SUBSCRIPT_NEW_AXIS = 3, // `None`
    LW_SUBSCRIPT_ELLIPSIS = 4, // `...`
    LW_SUBSCRIPT_ARRAY = 5,    // `array`: indices, or a bool mask over as many axes as it has.
};

typedef struct lw_subscript {
    lw_subscript_kind kind;
    int64_t index;
    int64_t start, stop, step;
    lw_array *array;
} lw_subscript;

// NumPy's `x[subscripts]`. Without arrays among them it is a view. Arrays are broadcast together,
// and their axes stand where the arrays do if these and the integers are all neighbours, and else
// first. A mask stands for the indices at which it is true, and the call waits to count them.
LW_API lw_array *lw_get(lw_array *x, int32_t count, const lw_subscript *subscripts);

// NumPy's `x[i, j]`, with an index for each axis: a read-only 0-d copy, which is deferred like any
// other, and which later writes to x do not change.
LW_API lw_array *lw_get_element(lw_array *x, int32_t count, const int64_t *indices);

// NumPy's `destination[subscripts] = values`, by the rules of lw_scatter. It waits as lw_get does,
// unless its only array is a mask and the values are the same for all that this chooses.
LW_API lw_status lw_set(lw_array *destination, int32_t count, const lw_subscript *subscripts,
                        lw_array *values, const lw_scatter_options *options);

#endif
