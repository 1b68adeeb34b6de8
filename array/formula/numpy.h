// What the rows of api/functions call where a formula follows NumPy and the C library does not.
// An array that was left out is NULL.
#ifndef LANEWISE_ARRAY_FORMULA_NUMPY_H
#define LANEWISE_ARRAY_FORMULA_NUMPY_H

#include "array/formula/value.h"

// `copy` is negative where the array itself or a copy will do.
lw_array *numpy_asarray(lw_device *device, const formula_value *object, lw_dtype dtype,
                        int32_t copy);

// The bounds take part in the dtype.
lw_array *numpy_clip(lw_array *x, lw_array *low, lw_array *high);

lw_array *numpy_round(lw_array *x, int64_t decimals);

// Weights give float64.
lw_array *numpy_bincount(lw_array *x, lw_array *weights, int64_t minimum, lw_dtype dtype,
                         int64_t capacity);

// With a condition alone, it is nonzero.
lw_status numpy_where(lw_array *condition, lw_array *if_true, lw_array *if_false,
                      formula_value *out);

lw_status numpy_result_type(lw_device *device, const formula_value *entries, formula_value *out);

lw_status length_of(const formula_value *object, formula_value *out);

// `x[index] = values`, where the index stands after a `:` for each axis before `axis`.
lw_status set_from_axis(lw_device *device, lw_array *x, int32_t axis, const formula_value *index,
                        lw_array *values, const lw_scatter_options *options);

// The results of lw_unique, in its order. A set of them has a bit for each.
enum { VALUES, INDICES, INVERSE, COUNTS, PART_COUNT };
enum { WITH_INDICES = 1 << INDICES, WITH_INVERSE = 1 << INVERSE, WITH_COUNTS = 1 << COUNTS };

// The distinct values alone, or a tuple of them and the `wanted` parts, whose entries have names.
lw_status unique_parts(lw_array *x, int64_t capacity, uint32_t wanted, formula_value *out);

// The same with one NaN at most.
lw_status numpy_unique(lw_array *x, bool indices, bool inverse, bool counts, formula_value *out);

#endif
