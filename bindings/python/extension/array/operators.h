// The slots behind an array's operators, subscripts and conversions to numbers.
#ifndef LANEWISE_PYTHON_ARRAY_OPERATORS_H
#define LANEWISE_PYTHON_ARRAY_OPERATORS_H

#include "bindings/python/extension/binding.h"

enum { MAX_OPERANDS = 3 };

// A built-in function or a product. An operator has a C function, which its failures then name.
typedef struct operation {
    const char *name;
    int32_t arity;
    bool is_map; // It makes a new array, element by element.
    lw_array *(*unary)(lw_array *x);
    lw_array *(*binary)(lw_array *a, lw_array *b);
    lw_function *function;
} operation;

static inline lw_array *operation_run(const operation *op, lw_array *const *operands) {
    if (op->binary) return op->binary(operands[0], operands[1]);
    return op->unary ? op->unary(operands[0]) : lw_map(op->function, op->arity, operands);
}

// Its result for Arrays and numbers, of which one is on a device. NULL, with no exception, for
// arguments that need adapting first, or are too few or too many.
PyObject *apply_directly(const operation *op, Py_ssize_t count, PyObject *const *arguments);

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

PyObject *array_ufunc(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                      PyObject *keywords);

PyObject *array_get(PyObject *self, PyObject *key);
int array_set(PyObject *self, PyObject *key, PyObject *values);

PyObject *array_item(PyObject *self, PyObject *nothing);
PyObject *array_number(PyObject *self, PyObject *nothing);
int array_bool(PyObject *self);
PyObject *array_int(PyObject *self);
PyObject *array_float(PyObject *self);
PyObject *array_index(PyObject *self);

#endif
