// Elementwise functions of selections, and assignments from them.
#ifndef LANEWISE_PYTHON_ARRAY_SELECTION_MAPS_H
#define LANEWISE_PYTHON_ARRAY_SELECTION_MAPS_H

#include "operators.h"

// `op` of Arrays among which there is a selection, as a new selection. NULL, with no exception, if
// the operands have to be realised.
PyObject *map_selections(const operation *op, PyObject *const *operands);

// `selected op= operand`. False, perhaps with an exception, if it has to be realised for that.
bool update_selection(const operation *op, PyObject *selected, PyObject *operand);

// `x[mask] = selected`, where can_select(x, mask). False after an exception.
bool assign_selection(lw_array *x, lw_array *mask, PyObject *selected);

#endif
