// Python's and NumPy's numbers as operands, without a call into Python.
#ifndef LANEWISE_PYTHON_ARRAY_SCALARS_H
#define LANEWISE_PYTHON_ARRAY_SCALARS_H

#include "bindings/python/extension/binding.h"

// A new reference to a scalar Array of a number's value. NULL, with no exception, for any other
// object, and for an integer beyond int64. `partner` is NULL, or the only other operand.
PyObject *scalar_object(PyObject *given, PyObject *partner);

// The same, but an Array is its own operand.
static inline PyObject *direct_operand(PyObject *given, PyObject *partner) {
    return is_array(given) ? Py_NewRef(given) : scalar_object(given, partner);
}

// The dtype of one of NumPy's scalars, or LW_INFER for any other object.
lw_dtype numpy_scalar_dtype(PyObject *given);

#endif
