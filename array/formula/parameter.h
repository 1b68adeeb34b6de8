// Reads a formula's arguments, for the kinds of parameters in api/kinds.py.
#ifndef LANEWISE_ARRAY_FORMULA_PARAMETER_H
#define LANEWISE_ARRAY_FORMULA_PARAMETER_H

#include "array/formula/literal.h"
#include "array/formula/signature.h"

// Into an owned array. A number stays a weak scalar, but for the first two.
argument_reader read_array, read_copy, read_operand, read_indices, read_weak;

// Into an array_list. A sample is a list of coordinates, or an array with a row for each point.
argument_reader read_arrays, read_sample;

argument_reader read_integer, read_count, read_saturated, read_unsigned, read_real, read_flag;
argument_reader read_integers, read_shapes, read_axis, read_flat_axis, read_axes, read_summed_axes;
argument_reader read_pairs, read_word, read_sort_kind, read_dtype, read_as_written;
argument_reader read_norm_order;

// The rest need other arguments too, and so run when all have been read. `given` and `name` are
// NULL for a default.

// Values that are written into elements of `dtype`. The integers of a list must fit in it.
lw_status read_item(const formula_call *call, const formula_value *given, lw_dtype dtype,
                    lw_array **out);

lw_status read_integer_or(const formula_value *given, int64_t usual, int64_t *out);

// For LW_FLATTENED these flatten `*x`, and the axis is then 0. The second takes only a 1-d array.
lw_status flatten_without_axis(lw_array **x, int32_t *axis);
lw_status settle_axis(lw_array **x, int32_t *axis);

// Makes two axes of `*x` its last ones.
lw_status move_last(lw_array **x, int32_t axis1, int32_t axis2);

lw_status check_segments(lw_array *flags, lw_array *keys, lw_array *offsets);

lw_status find_operator(const char *name, lw_dtype dtype, lw_operator **out);

// For LW_INFER it has the dtype that the function of its name gives for x.
lw_status find_wide_operator(const char *name, lw_array *x, lw_dtype dtype, lw_operator **out);

// A histogram's `bins` and `range`: for one axis, where a list is always the edges, and for `ndim`.
lw_status read_line(const formula_call *call, const formula_value *bins, const formula_value *range,
                    bin_grid *out);
lw_status read_grid(const formula_call *call, const formula_value *bins, int32_t ndim,
                    const formula_value *range, bin_grid *out);

#endif
