// The slots behind an array's operators and subscripts.
#ifndef LANEWISE_PYTHON_OPERATORS_H
#define LANEWISE_PYTHON_OPERATORS_H

#include "binding.h"

// ROW(Python's name for the slot, the library's for the function)
#define EACH_UNARY_OPERATOR(ROW)                                                                   \
    ROW(negative, negative)                                                                        \
    ROW(positive, positive)                                                                        \
    ROW(absolute, abs)                                                                             \
    ROW(invert, bitwise_invert)

#define EACH_BINARY_OPERATOR(ROW)                                                                  \
    ROW(add, add)                                                                                  \
    ROW(subtract, subtract)                                                                        \
    ROW(multiply, multiply)                                                                        \
    ROW(true_divide, divide)                                                                       \
    ROW(floor_divide, floor_divide)                                                                \
    ROW(remainder, remainder)                                                                      \
    ROW(and, bitwise_and)                                                                          \
    ROW(or, bitwise_or)                                                                            \
    ROW(xor, bitwise_xor)                                                                          \
    ROW(lshift, bitwise_left_shift)                                                                \
    ROW(rshift, bitwise_right_shift)

#define DECLARE_UNARY(slot, function) PyObject *array_##slot(PyObject *self);
#define DECLARE_BINARY(slot, function)                                                             \
    PyObject *array_##slot(PyObject *left, PyObject *right);                                       \
    PyObject *array_inplace_##slot(PyObject *self, PyObject *right);

EACH_UNARY_OPERATOR(DECLARE_UNARY)
EACH_BINARY_OPERATOR(DECLARE_BINARY)
DECLARE_BINARY(matrix_multiply, matmul)

PyObject *array_power(PyObject *left, PyObject *right, PyObject *modulus);
PyObject *array_inplace_power(PyObject *self, PyObject *right, PyObject *modulus);
PyObject *array_compare(PyObject *self, PyObject *other, int op);

PyObject *array_get(PyObject *self, PyObject *key);
int array_set(PyObject *self, PyObject *key, PyObject *values);

#endif
