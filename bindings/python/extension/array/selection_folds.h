// Reduces of all the elements of a selection, which need not know how many there are.
#ifndef LANEWISE_PYTHON_ARRAY_SELECTION_FOLDS_H
#define LANEWISE_PYTHON_ARRAY_SELECTION_FOLDS_H

#include "bindings/python/extension/arguments.h"

// Reads the array that a call reduces, in `dtype` or else in its own. `*x` and `*chosen` are owned.
// `*chosen` is NULL, or says which elements of `*x` count, and all axes are then to be reduced.
bool as_reduced(const python_call *call, PyObject *given, const axis_list *axes, bool keeps_dims,
                lw_dtype dtype, lw_array **x, lw_array **chosen);

// Each is the function of its name, for such a pair.
lw_array *masked_sum(lw_array *x, lw_array *chosen, lw_dtype dtype);
lw_array *masked_mean(lw_array *x, lw_array *chosen, lw_dtype dtype);
lw_array *masked_any(lw_array *x, lw_array *chosen);
lw_array *masked_all(lw_array *x, lw_array *chosen);
lw_array *masked_count_nonzero(lw_array *x, lw_array *chosen);

#endif
