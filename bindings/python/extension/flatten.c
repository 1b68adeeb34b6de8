// Takes the arguments of a recorded function apart into its arrays and a key for all the rest.
#include "arguments.h"

#include <string.h>

// Three lists. Each value adds its type to the key, and then what tells it from others of that
// type.
typedef struct flattened {
    PyObject *key, *arrays, *objects;
} flattened;

static bool flatten(PyObject *value, bool is_attribute, const flattened *out);

// Takes over `token`, which is NULL after an exception.
static bool add_token(PyObject *token, const flattened *out) {
    OWNED *own = token;
    return own && PyList_Append(out->key, own) == 0;
}

// By its bits, since 0.0 equals -0.0 and a NaN equals nothing.
static bool flatten_float(PyObject *value, const flattened *out) {
    double number = PyFloat_AsDouble(value);
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return add_token(PyLong_FromLongLong(bits), out);
}

static bool flatten_array(PyObject *value, const flattened *out) {
    lw_array *x = array_of(value);
    return x && PyList_Append(out->arrays, value) == 0 &&
           add_token(PyLong_FromLong(2 * lw_array_writable(x) + fields_of(value)->is_element), out);
}

// Takes over `entries`.
static bool flatten_tuple(PyObject *entries, bool is_attribute, const flattened *out) {
    OWNED *own = entries;
    if (!own || !add_token(PyLong_FromSsize_t(Py_SIZE(own)), out)) return false;
    if (Py_EnterRecursiveCall(" in the arguments of a recorded function")) return false;

    bool is_done = true;
    for (Py_ssize_t i = 0; is_done && i < Py_SIZE(own); i++)
        is_done = flatten(PyTuple_GetItem(own, i), is_attribute, out);
    Py_LeaveRecursiveCall();
    return is_done;
}

static bool flatten_dict(PyObject *value, bool is_attribute, const flattened *out) {
    if (PyDict_Size(value) == 0) return add_token(Py_NewRef(Py_None), out);

    OWNED *values = PyMapping_Values(value);
    return values && flatten_tuple(PySequence_Tuple(value), is_attribute, out) &&
           flatten_tuple(PySequence_Tuple(values), is_attribute, out);
}

static Py_ssize_t place_among(PyObject *list, const PyObject *value) {
    Py_ssize_t place = 0;
    while (place < PyList_Size(list) && PyList_GetItem(list, place) != value) place++;
    return place;
}

// Objects may refer to each other, so one that has been met stands as its place.
static bool flatten_object(PyObject *value, bool is_attribute, const flattened *out) {
    Py_ssize_t place = place_among(out->objects, value);
    if (place < PyList_Size(out->objects)) return add_token(PyLong_FromSsize_t(place), out);

    PyObject *token, *attributes;
    int by_identity;
    OWNED *described = CONVERT("describe_argument", "Oi", value, is_attribute);
    if (!described || !PyArg_ParseTuple(described, "OpO", &token, &by_identity, &attributes))
        return false;

    return add_token(Py_NewRef(token), out) &&
           (!by_identity || PyList_Append(out->objects, value) == 0) &&
           flatten(attributes, true, out);
}

static bool flatten(PyObject *value, bool is_attribute, const flattened *out) {
    if (!add_token(Py_NewRef((PyObject *)Py_TYPE(value)), out)) return false;

    if (is_on_device(value)) return flatten_array(value, out);
    if (PyFloat_CheckExact(value)) return flatten_float(value, out);
    if (value == Py_None || PyBool_Check(value) || PyLong_CheckExact(value) ||
        PyUnicode_CheckExact(value))
        return add_token(Py_NewRef(value), out);
    if (PyTuple_Check(value) || PyList_Check(value))
        return flatten_tuple(PySequence_Tuple(value), is_attribute, out);
    return (PyDict_Check(value) ? flatten_dict : flatten_object)(value, is_attribute, out);
}

FUNCTION(_flatten, "positional, keywords, /",
         "A key, a list of the arrays, and a list of the objects that the key knows by their id.") {
    PyObject *positional, *keywords;
    READ(OBJECT(positional), OBJECT(keywords));

    OWNED *key = PyList_New(0);
    OWNED *arrays = key ? PyList_New(0) : NULL;
    OWNED *objects = arrays ? PyList_New(0) : NULL;
    flattened out = {key, arrays, objects};
    if (!objects || !flatten(positional, false, &out) || !flatten(keywords, false, &out))
        return NULL;

    OWNED *hashable = PyList_AsTuple(key);
    return hashable ? PyTuple_Pack(3, hashable, arrays, objects) : NULL;
}

bool add_flatten(PyObject *module) {
    static PyMethodDef functions[] = {ROW(_flatten), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
