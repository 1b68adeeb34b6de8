#include "operators.h"

#include "arguments.h"

#include <string.h>

typedef lw_array *binary_function(lw_array *a, lw_array *b);

typedef struct operation {
    binary_function *function;
    const char *name;
} operation;

#define OPERATION(name) ((operation){lw_##name, #name})

// One of the two is an array. NULL, with no exception, if the other is no operand.
static lw_array *operand_beside(PyObject *given, PyObject *other) {
    return operand_of(given, is_array(other) && is_floating(lw_array_dtype(handle_of(other))));
}

static PyObject *declined(void) {
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
}

static PyObject *apply_plainly(binary_function *function, PyObject *left, PyObject *right) {
    LW_AUTO(lw_array) *a = operand_beside(left, right);
    LW_AUTO(lw_array) *b = a ? operand_beside(right, left) : NULL;
    return b ? array_object(READING(function(a, b))) : declined();
}

static PyObject *apply(operation op, PyObject *left, PyObject *right) {
    bool are_plain = is_plain_operand(left) && is_plain_operand(right);
    if (are_plain && (is_on_device(left) || is_on_device(right)))
        return apply_plainly(op.function, left, right);

    OWNED *declines = CONVERT("has_own_operators", "(O)", is_array(left) ? right : left);
    if (declines != Py_False) return declined();

    OWNED *given = PyTuple_Pack(2, left, right);
    OWNED *pair = given ? adapt_for_map(op.name, given) : NULL;
    if (!pair) return NULL;

    return apply_plainly(op.function, PyTuple_GetItem(pair, 0), PyTuple_GetItem(pair, 1));
}

static PyObject *refuse_in_place(PyObject *given) {
    if (!PyErr_Occurred()) expected("an Array (asarray makes one) or a number", given);
    return NULL;
}

static lw_status update(binary_function *function, lw_array *x, lw_array *operand) {
    LW_AUTO(lw_array) *result = function(x, operand);
    return lw_assign(x, result);
}

// An unknown operand gets no turn: Python would bind its result to the name, and write no item.
// That is just what is wanted of an element, which is a value.
static PyObject *apply_in_place(operation op, PyObject *self, PyObject *right) {
    if (is_element(self)) return apply(op, self, right);

    OWNED *given = PyTuple_Pack(2, self, right);
    OWNED *adapted = given ? adapt_operand(right, op.name, given) : NULL;
    LW_AUTO(lw_array) *operand = adapted ? operand_beside(adapted, self) : NULL;
    if (!operand) return refuse_in_place(right);

    lw_status status = WRITING(update(op.function, handle_of(self), operand));
    return succeeded(status) ? Py_NewRef(self) : NULL;
}

#define DEFINE_UNARY(slot, function)                                                               \
    PyObject *array_##slot(PyObject *self) {                                                       \
        return array_object(READING(lw_##function(handle_of(self))));                              \
    }

#define DEFINE_BINARY(slot, function)                                                              \
    PyObject *array_##slot(PyObject *left, PyObject *right) {                                      \
        return apply(OPERATION(function), left, right);                                            \
    }                                                                                              \
    PyObject *array_inplace_##slot(PyObject *self, PyObject *right) {                              \
        return apply_in_place(OPERATION(function), self, right);                                   \
    }

EACH_UNARY_OPERATOR(DEFINE_UNARY)
EACH_BINARY_OPERATOR(DEFINE_BINARY)

PyObject *array_power(PyObject *left, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply(OPERATION(pow), left, right) : declined();
}

PyObject *array_inplace_power(PyObject *self, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply_in_place(OPERATION(pow), self, right) : declined();
}

static lw_array *multiply_matrices(lw_array *a, lw_array *b) {
    return lw_matmul(a, b, NULL);
}

PyObject *array_matrix_multiply(PyObject *left, PyObject *right) {
    return apply((operation){multiply_matrices, "matmul"}, left, right);
}

static bool have_one_shape(const lw_array *a, const lw_array *b) {
    size_t size = (size_t)lw_array_ndim(a) * sizeof(int64_t);
    return lw_array_ndim(a) == lw_array_ndim(b) &&
           memcmp(lw_array_shape(a), lw_array_shape(b), size) == 0;
}

// An assignment would broadcast a smaller product.
PyObject *array_inplace_matrix_multiply(PyObject *self, PyObject *right) {
    OWNED *product = array_matrix_multiply(self, right);
    if (!product || !is_array(product)) return refuse_in_place(right);
    if (!have_one_shape(handle_of(self), handle_of(product)))
        return PyErr_Format(PyExc_ValueError, "a product in place must keep the array's shape");

    lw_status status = WRITING(lw_assign(handle_of(self), handle_of(product)));
    return succeeded(status) ? Py_NewRef(self) : NULL;
}

PyObject *array_compare(PyObject *self, PyObject *other, int op) {
    const operation comparisons[] = {
        [Py_LT] = OPERATION(less),    [Py_LE] = OPERATION(less_equal),
        [Py_EQ] = OPERATION(equal),   [Py_NE] = OPERATION(not_equal),
        [Py_GT] = OPERATION(greater), [Py_GE] = OPERATION(greater_equal),
    };
    OWNED *answer = apply(comparisons[op], self, other);
    if (answer != Py_NotImplemented || (op != Py_EQ && op != Py_NE)) return Py_XNewRef(answer);

    return CONVERT("compare_with_object", "OOs", self, other, op == Py_EQ ? "__eq__" : "__ne__");
}
