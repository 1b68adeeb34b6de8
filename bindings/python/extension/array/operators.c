#include "operators.h"

#include "bindings/python/extension/arguments.h"
#include "scalars.h"
#include "selection_maps.h"

#include <string.h>

#define BINARY(name) (&(const operation){#name, 2, true, .binary = lw_##name})

// Declares `op`, with the lw_function that an update takes.
#define IN_PLACE(name)                                                                             \
    static operation op = {#name, 2, true, .binary = lw_##name};                                   \
    if (!op.function) op.function = lw_function_find(#name)

static bool any_is_selection(int32_t count, PyObject *const *operands) {
    for (int32_t i = 0; i < count; i++)
        if (fields_of(operands[i])->selection) return true;
    return false;
}

// `operands` are Arrays.
static PyObject *apply_to_arrays(const operation *op, int32_t count, PyObject *const *operands) {
    if (any_is_selection(count, operands)) {
        PyObject *made = map_selections(op, operands);
        if (made || PyErr_Occurred()) return made;
    }

    lw_array *arrays[MAX_OPERANDS] = {0};
    for (int32_t i = 0; i < count; i++)
        if (!(arrays[i] = array_of(operands[i]))) return NULL;
    return array_object(CALLING(operation_run(op, arrays)));
}

static bool any_is_on_device(int32_t count, PyObject *const *arguments) {
    for (int32_t i = 0; i < count; i++)
        if (is_array(arguments[i]) && is_on_device(arguments[i])) return true;
    return false;
}

PyObject *apply_directly(const operation *op, Py_ssize_t count, PyObject *const *arguments) {
    if (count != op->arity || !any_is_on_device((int32_t)count, arguments)) return NULL;

    PyObject *operands[MAX_OPERANDS] = {0};
    int32_t ready = 0;
    while (ready < count && (operands[ready] = direct_operand(
                                 arguments[ready], count == 2 ? arguments[1 - ready] : NULL)))
        ready++;

    PyObject *made = ready == count ? apply_to_arrays(op, ready, operands) : NULL;
    while (ready > 0) Py_DECREF(operands[--ready]);
    return made;
}

// One of the two is an array. NULL, with no exception, if the other is no operand.
static PyObject *operand_beside(PyObject *given, PyObject *other) {
    return operand_of(given, is_array(other) && is_floating(lw_array_dtype(stand_in_for(other))));
}

static PyObject *declined(void) {
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
}

// As for NumPy's scalars, `[0] * n` is left to the list.
static bool repeats_sequence(const operation *op, PyObject *count, PyObject *sequence) {
    return op->binary == lw_multiply && is_integer_value(count) &&
           (PyList_Check(sequence) || PyTuple_Check(sequence));
}

static PyObject *apply_adapted(const operation *op, PyObject *left, PyObject *right) {
    if (repeats_sequence(op, left, right) || repeats_sequence(op, right, left)) return declined();

    OWNED *declines = CONVERT("has_own_operators", "(O)", is_array(left) ? right : left);
    if (declines != Py_False) return declined();

    OWNED *given = PyTuple_Pack(2, left, right);
    OWNED *pair = given ? adapt_for_map(op->name, given) : NULL;
    if (!pair) return NULL;

    OWNED *a = operand_beside(PyTuple_GetItem(pair, 0), PyTuple_GetItem(pair, 1));
    OWNED *b = a ? operand_beside(PyTuple_GetItem(pair, 1), PyTuple_GetItem(pair, 0)) : NULL;
    return b ? apply_to_arrays(op, 2, (PyObject *[]){a, b}) : declined();
}

// The handle of an Array that is neither a selection nor a scalar, or else NULL.
static lw_array *plain_handle(PyObject *given) {
    if (!is_array(given) || fields_of(given)->selection) return NULL;
    return lw_array_writable(fields_of(given)->handle) ? fields_of(given)->handle : NULL;
}

static PyObject *apply_to_any(const operation *op, PyObject *left, PyObject *right) {
    lw_array *a = plain_handle(left), *b = a ? plain_handle(right) : NULL;
    if (b) return array_object(CALLING(op->binary(a, b)));

    PyObject *made = apply_directly(op, 2, (PyObject *[]){left, right});
    return made || PyErr_Occurred() ? made : apply_adapted(op, left, right);
}

// A 0-d result is like NumPy's scalars.
static PyObject *apply(const operation *op, PyObject *left, PyObject *right) {
    PyObject *made = apply_to_any(op, left, right);
    return made && is_array(made) ? made_value(made) : made;
}

static PyObject *refuse_in_place(PyObject *given) {
    if (!PyErr_Occurred()) expected("an Array (asarray makes one) or a number", given);
    return NULL;
}

static PyObject *operand_in_place(const operation *op, PyObject *self, PyObject *right) {
    PyObject *operand = direct_operand(right, self);
    if (operand || PyErr_Occurred()) return operand;

    OWNED *given = PyTuple_Pack(2, self, right);
    OWNED *adapted = given ? adapt_operand(right, op->name, given) : NULL;
    return adapted ? operand_beside(adapted, self) : NULL;
}

// An unknown operand gets no turn: Python would bind its result to the name, and write no item.
// That is just what is wanted of an element, which is a value.
static PyObject *apply_in_place(const operation *op, PyObject *self, PyObject *right) {
    if (fields_of(self)->is_element) return apply(op, self, right);

    OWNED *operand = operand_in_place(op, self, right);
    if (!operand) return refuse_in_place(right);
    if (fields_of(self)->selection && update_selection(op, self, operand)) return Py_NewRef(self);
    if (PyErr_Occurred()) return NULL;

    lw_array *x = array_of(self);
    lw_array *other = x ? array_of(operand) : NULL;
    return other && succeeded(CALLING(lw_update(op->function, x, other))) ? Py_NewRef(self) : NULL;
}

#define DEFINE_UNARY(slot, function)                                                               \
    PyObject *array_##slot(PyObject *self) {                                                       \
        return made_value(apply_to_arrays(                                                         \
            &(const operation){#function, 1, true, .unary = lw_##function}, 1, &self));            \
    }

#define DEFINE_BINARY(slot, function)                                                              \
    PyObject *array_##slot(PyObject *left, PyObject *right) {                                      \
        return apply(BINARY(function), left, right);                                               \
    }                                                                                              \
    PyObject *array_inplace_##slot(PyObject *self, PyObject *right) {                              \
        IN_PLACE(function);                                                                        \
        return apply_in_place(&op, self, right);                                                   \
    }

EACH_UNARY_OPERATOR(DEFINE_UNARY)
EACH_BINARY_OPERATOR(DEFINE_BINARY)

PyObject *array_power(PyObject *left, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply(BINARY(pow), left, right) : declined();
}

PyObject *array_inplace_power(PyObject *self, PyObject *right, PyObject *modulus) {
    IN_PLACE(pow);
    return modulus == Py_None ? apply_in_place(&op, self, right) : declined();
}

static lw_array *multiply_matrices(lw_array *a, lw_array *b) {
    return lw_matmul(a, b, NULL);
}

PyObject *array_matrix_multiply(PyObject *left, PyObject *right) {
    return apply(&(const operation){"matmul", 2, .binary = multiply_matrices}, left, right);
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

    lw_array *x = array_of(self), *result = array_of(product);
    if (!have_one_shape(x, result))
        return PyErr_Format(PyExc_ValueError, "a product in place must keep the array's shape");

    lw_status status = CALLING(lw_assign(x, result));
    return succeeded(status) ? Py_NewRef(self) : NULL;
}

PyObject *array_compare(PyObject *self, PyObject *other, int op) {
    static const operation comparisons[] = {
        [Py_LT] = {"less", 2, true, .binary = lw_less},
        [Py_LE] = {"less_equal", 2, true, .binary = lw_less_equal},
        [Py_EQ] = {"equal", 2, true, .binary = lw_equal},
        [Py_NE] = {"not_equal", 2, true, .binary = lw_not_equal},
        [Py_GT] = {"greater", 2, true, .binary = lw_greater},
        [Py_GE] = {"greater_equal", 2, true, .binary = lw_greater_equal},
    };
    OWNED *answer = apply(&comparisons[op], self, other);
    if (answer != Py_NotImplemented || (op != Py_EQ && op != Py_NE)) return Py_XNewRef(answer);

    return CONVERT("compare_with_object", "OOs", self, other, op == Py_EQ ? "__eq__" : "__ne__");
}
