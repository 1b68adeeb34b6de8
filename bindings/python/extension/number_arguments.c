// Converting Python's numbers, text and sequences of integers.
#include "arguments.h"

#include "api/calls.h"

#include <string.h>

bool expected(const char *what, PyObject *given) {
    OWNED *name = PyType_GetName(Py_TYPE(given));
    if (name) PyErr_Format(PyExc_TypeError, "expected %s, not %U", what, name);
    return false;
}

bool as_object(PyObject *given, void *out) {
    *(PyObject **)out = given;
    return true;
}

bool as_flag(PyObject *given, void *out) {
    return (*(int32_t *)out = PyObject_IsTrue(given)) >= 0;
}

bool as_integer(PyObject *given, void *out) {
    return (*(int64_t *)out = PyLong_AsLongLong(given)) != -1 || !PyErr_Occurred();
}

// No matrix reaches as far as either end of int64.
bool as_diagonal(PyObject *given, void *out) {
    return (*(int64_t *)out = PyNumber_AsSsize_t(given, NULL)) != -1 || !PyErr_Occurred();
}

bool as_unsigned(PyObject *given, void *out) {
    OWNED *integer = PyNumber_Index(given);
    if (integer) *(uint64_t *)out = PyLong_AsUnsignedLongLong(integer);
    return !PyErr_Occurred();
}

bool as_capacity(PyObject *given, void *out) {
    if (!as_integer(given, out)) return false;
    if (*(int64_t *)out >= 0) return true;

    PyErr_Format(PyExc_ValueError, "there cannot be room for %R items", given);
    return false;
}

bool as_real(PyObject *given, void *out) {
    return (*(double *)out = PyFloat_AsDouble(given)) != -1 || !PyErr_Occurred();
}

bool as_text(PyObject *given, void *out) {
    if (!PyUnicode_Check(given)) return expected("a str", given);

    Py_ssize_t length;
    const char *text = *(const char **)out = PyUnicode_AsUTF8AndSize(given, &length);
    if (!text) return false;
    if (strlen(text) == (size_t)length) return true;

    PyErr_SetString(PyExc_ValueError, "the text has a null character in it");
    return false;
}

bool as_text_or_none(PyObject *given, void *out) {
    *(const char **)out = NULL;
    return given == Py_None || as_text(given, out);
}

static bool narrow_axis(int64_t axis, int32_t *out) {
    *out = (int32_t)axis;
    if (axis == *out && axis != LW_FLATTENED) return true;

    PyErr_Format(PyExc_IndexError, "no array has an axis %lld", (long long)axis);
    return false;
}

bool as_axis(PyObject *given, void *out) {
    int64_t axis;
    return as_integer(given, &axis) && narrow_axis(axis, out);
}

bool as_flat_axis(PyObject *given, void *out) {
    *(int32_t *)out = LW_FLATTENED;
    return given == Py_None || as_axis(given, out);
}

bool settle_axis(const lw_array *x, int32_t *axis) {
    if (*axis != LW_FLATTENED) return true;

    *axis = 0;
    if (lw_array_ndim(x) == 1) return true;

    PyErr_Format(PyExc_ValueError, "a %d-d array needs an axis", lw_array_ndim(x));
    return false;
}

bool flatten_without_axis(lw_array **x, int32_t *axis, lw_array **flat) {
    if (*axis != LW_FLATTENED) return true;

    *axis = 0;
    *x = *flat = CALLING(lw_ravel(*x));
    return *flat || raise_failure();
}

Py_ssize_t sequence_length(PyObject *given) {
    if (PyLong_CheckExact(given)) return -1;

    bool is_text = PyUnicode_Check(given) || PyBytes_Check(given);
    if (is_text || !PySequence_Check(given)) return -1;

    Py_ssize_t length = PyObject_Size(given);
    if (length < 0) PyErr_Clear();
    return length;
}

bool as_extents(PyObject *given, void *out) {
    integer_list *list = out;
    Py_ssize_t length = sequence_length(given);
    if (length < 0) {
        list->count = 1;
        return PyIndex_Check(given) ? as_integer(given, list->items)
                                    : expected("an int or a sequence of them", given);
    }
    if (length > LW_MAX_DIMS) {
        PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, not %zd", LW_MAX_DIMS,
                     length);
        return false;
    }

    OWNED *tuple = PySequence_Tuple(given);
    if (!tuple) return false;

    list->count = (int32_t)length;
    for (int32_t i = 0; i < list->count; i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);
        if (!item || !as_integer(item, &list->items[i])) return false;
    }
    return true;
}

bool as_axes(PyObject *given, void *out) {
    integer_list wide;
    if (!as_extents(given, &wide)) return false;

    axis_list *axes = out;
    axes->count = wide.count;
    for (int32_t i = 0; i < wide.count; i++)
        if (!narrow_axis(wide.items[i], &axes->items[i])) return false;
    return true;
}

bool as_summed_axes(PyObject *given, void *out) {
    summed_axes *axes = out;
    if (sequence_length(given) < 0) return as_axis(given, &axes->first.count);

    OWNED *pair = PySequence_Tuple(given);
    if (!pair) return false;
    if (PyTuple_Size(pair) != 2) return expected("an int or two sequences of axes", given);

    axes->are_listed = true;
    if (!as_axes(PyTuple_GetItem(pair, 0), &axes->first) ||
        !as_axes(PyTuple_GetItem(pair, 1), &axes->second))
        return false;
    if (axes->first.count == axes->second.count) return true;

    return PyErr_Format(PyExc_ValueError, "%d axes cannot be paired with %d", axes->first.count,
                        axes->second.count);
}

static bool as_one_pair(PyObject *given, pair_list *pairs) {
    integer_list numbers;
    return as_extents(given, &numbers) && succeeded(add_pair(pairs, &numbers));
}

bool as_pairs(PyObject *given, void *out) {
    if (sequence_length(given) < 0) return as_one_pair(given, out);

    OWNED *entries = PySequence_Tuple(given);
    if (!entries) return false;
    if (PyTuple_Size(entries) == 0 || sequence_length(PyTuple_GetItem(entries, 0)) < 0)
        return as_one_pair(entries, out);

    for (Py_ssize_t i = 0; i < PyTuple_Size(entries); i++)
        if (!as_one_pair(PyTuple_GetItem(entries, i), out)) return false;
    return true;
}

bool as_common_shape(PyObject *given, void *out) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(given); i++) {
        integer_list shape;
        if (!as_extents(PyTuple_GetItem(given, i), &shape)) return false;
        if (!succeeded(broadcast_with(out, &shape))) return false;
    }
    return true;
}

bool as_norm_order(PyObject *given, void *out) {
    norm_order *order = out;
    *order = (norm_order){.is_number = given != Py_None && !PyUnicode_Check(given)};
    if (given == Py_None) return true;

    return order->is_number ? as_real(given, &order->number) : as_text(given, &order->word);
}
