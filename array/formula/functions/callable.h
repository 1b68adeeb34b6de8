// A function of a formula is a row: its signature, and a maker that turns the arguments into calls
// of the public API. A parameter's name says how it is read, and into which field of `call`.
#ifndef LANEWISE_ARRAY_FORMULA_FUNCTIONS_CALLABLE_H
#define LANEWISE_ARRAY_FORMULA_FUNCTIONS_CALLABLE_H

#include "array/formula/literal.h"
#include "core/base/error.h"

#include <lanewise/lanewise.h>

enum { CHOICE_BYTES = 32 };

typedef enum copy_rule { COPY_IF_NEEDED, COPY_ALWAYS, COPY_NEVER } copy_rule;

// The arguments, with the defaults of those that are left out. None leaves a field as zeros.
typedef struct call {
    const struct callable *function;
    lw_device *device;

    // Arrays on the device.
    lw_array *x, *x2, *mask, *weights, *prepend, *append, *flags, *keys;
    array_list arrays;

    // Arrays, or weak scalars.
    lw_array *indices, *offsets, *values, *initial, *min, *max, *if_true, *if_false;

    // Weak scalars.
    lw_array *start, *stop, *step;

    int32_t axis; // Set from `axes` by the function's axis rule.
    axis_list axes, destinations;
    integer_list shape, counts;
    lw_dtype dtype;
    char choice[CHOICE_BYTES];
    copy_rule copy;

    int64_t capacity; // LW_FIT for None.
    int64_t count, k, axis1, axis2, first_bit;
    uint64_t seed, sequence, first_item;
    double correction;
    bool keepdims, include_initial, exclusive, reverse, endpoint, descending, invert, density;
    bool return_index, return_inverse, return_counts, allow_tf32;
    bool ignored; // What holds anyway, or only allows a shortcut: `stable`, `assume_unique`.

    // As they were written, for the maker to read.
    formula_value value, range, sample;
} call;

// What a function makes of its parameter `axis`.
typedef enum axis_rule {
    ANY_AXES,
    ONE_AXIS,
    AXIS_OR_FLAT, // With None, x is flattened. Without an x, the axis is then LW_FLATTENED.
    AXIS_OR_1D,   // None is only for an x that needs no flattening.
} axis_rule;

typedef struct callable {
    // As in Python, with one space after each comma. A default is None, True, False, an integer or
    // a string in single quotes.
    const char *signature;

    lw_array *(*make)(const call *given);
    axis_rule axis_rule;

    // The entries of the last argument may be given one by one: x.reshape(2, 3).
    bool spreads;

    // In place of `make`, for a result that need not be an array.
    lw_status (*give)(const call *given, formula_value *out);

    // What a maker that serves several rows does for this one.
    union {
        uint32_t variant;
        lw_array *(*plain)(lw_array *x);
        lw_array *(*like)(lw_array *x, lw_dtype dtype);
        lw_array *(*triangle)(lw_array *x, int64_t k);
        lw_array *(*view)(lw_array *x, int32_t axis_count, const int32_t *axes);
        lw_array *(*join)(int32_t count, lw_array *const *arrays, int32_t axis);
        lw_array *(*take)(lw_array *x, int32_t axis, lw_array *indices);
        lw_array *(*sort)(lw_array *x, int32_t axis, const lw_sort_options *options);
        lw_array *(*scan)(lw_array *x, int32_t axis, const lw_scan_options *options);
        lw_array *(*create)(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape);
        lw_array *(*draw)(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                          uint64_t seed, const lw_random_options *options);
        lw_array *(*reduce)(lw_array *x, int32_t axis_count, const int32_t *axes,
                            const lw_reduce_options *options);
        lw_array *(*spread)(lw_array *x, int32_t axis_count, const int32_t *axes, double correction,
                            const lw_reduce_options *options);
        lw_status (*extreme)(lw_array *x, int32_t axis_count, const int32_t *axes,
                             const lw_reduce_options *options, lw_array **item, lw_array **index);
    };
} callable;

// Each ends with a row of zeros.
extern const callable item_functions[], create_functions[], shape_functions[], fold_functions[],
    index_functions[], order_functions[], histogram_functions[], product_functions[];

// x's items along one axis.
lw_array *flatten(lw_array *x);

// Whether the call's `choice` is `second`. Fails unless it is that or `first`.
lw_status read_choice(const call *given, const char *first, const char *second, bool *out);

#endif
