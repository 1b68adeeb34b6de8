#include "operators.h"

#include "arguments.h"

#include <string.h>

typedef lw_array *binary_function(lw_array *a, lw_array *b);

// One of the two is an array. NULL, with no exception, if the other is no operand.
static lw_array *operand_beside(PyObject *given, PyObject *other) {
    return operand_of(given, is_array(other) && is_floating(lw_array_dtype(handle_of(other))));
}

static PyObject *declined(void) {
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
}

static PyObject *apply(binary_function *function, PyObject *left, PyObject *right) {
    LW_AUTO(lw_array) *a = operand_beside(left, right);
    LW_AUTO(lw_array) *b = a ? operand_beside(right, left) : NULL;
    return b ? array_object(READING(function(a, b))) : declined();
}

static lw_status update(binary_function *function, lw_array *x, lw_array *operand) {
    LW_AUTO(lw_array) *result = function(x, operand);
    return lw_assign(x, result);
}

static PyObject *apply_in_place(binary_function *function, PyObject *self, PyObject *right) {
    LW_AUTO(lw_array) *operand = operand_beside(right, self);
    if (!operand) return declined();

    return succeeded(WRITING(update(function, handle_of(self), operand))) ? Py_NewRef(self) : NULL;
}

#define DEFINE_UNARY(slot, function)                                                               \
    PyObject *array_##slot(PyObject *self) {                                                       \
        return array_object(READING(lw_##function(handle_of(self))));                              \
    }

#define DEFINE_BINARY(slot, function)                                                              \
    PyObject *array_##slot(PyObject *left, PyObject *right) {                                      \
        return apply(lw_##function, left, right);                                                  \
    }                                                                                              \
    PyObject *array_inplace_##slot(PyObject *self, PyObject *right) {                              \
        return apply_in_place(lw_##function, self, right);                                         \
    }

EACH_UNARY_OPERATOR(DEFINE_UNARY)
EACH_BINARY_OPERATOR(DEFINE_BINARY)

PyObject *array_power(PyObject *left, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply(lw_pow, left, right) : declined();
}

PyObject *array_inplace_power(PyObject *self, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply_in_place(lw_pow, self, right) : declined();
}

static lw_array *multiply_matrices(lw_array *a, lw_array *b) {
    return lw_matmul(a, b, NULL);
}

PyObject *array_matrix_multiply(PyObject *left, PyObject *right) {
    return apply(multiply_matrices, left, right);
}

static bool have_one_shape(const lw_array *a, const lw_array *b) {
    size_t size = (size_t)lw_array_ndim(a) * sizeof(int64_t);
    return lw_array_ndim(a) == lw_array_ndim(b) &&
           memcmp(lw_array_shape(a), lw_array_shape(b), size) == 0;
}

// An assignment would broadcast a smaller product.
PyObject *array_inplace_matrix_multiply(PyObject *self, PyObject *right) {
    OWNED *product = array_matrix_multiply(self, right);
    if (!product || !is_array(product)) return Py_XNewRef(product);
    if (!have_one_shape(handle_of(self), handle_of(product)))
        return PyErr_Format(PyExc_ValueError, "a product in place must keep the array's shape");

    lw_status status = WRITING(lw_assign(handle_of(self), handle_of(product)));
    return succeeded(status) ? Py_NewRef(self) : NULL;
}

PyObject *array_compare(PyObject *self, PyObject *other, int op) {
    static binary_function *const comparisons[] = {
        [Py_LT] = lw_less,      [Py_LE] = lw_less_equal, [Py_EQ] = lw_equal,
        [Py_NE] = lw_not_equal, [Py_GT] = lw_greater,    [Py_GE] = lw_greater_equal,
    };
    return apply(comparisons[op], self, other);
}
