// Callables that spare the plainest calls of lanewise.numpy a function in Python.
#include "arguments.h"
#include "array/operators.h"
#include "array/scalars.h"

#include <stddef.h>
#include <structmember.h>

// The stable ABI has these from Python 3.12 on, and they are the same in 3.11.
#define HAS_VECTORCALL (1UL << 11)
#define COUNT_IN(counted) ((Py_ssize_t)((counted) & (SIZE_MAX >> 1)))
typedef PyObject *vector_call(PyObject *self, PyObject *const *arguments, size_t counted,
                              PyObject *keywords);

typedef struct shortcut {
    PyObject ob_base;
    vector_call *enter;
    PyObject *attributes, *weak_references;

    PyObject *general; // Takes any call.
    PyObject *plain;   // One of this module's functions, or None.
    call_entry *plain_entry;
    PyObject *plain_self;
    Py_ssize_t count;   // The positional arguments of a call that `plain` may take,
    PyObject *keywords; // and a tuple of the keywords that it may have.
    Py_ssize_t leading; // So many of those, from the first on, may also come by position.
    int32_t gives_values;
} shortcut;

// By the ufunc of NumPy's that each stands for.
static PyObject *own_ufuncs;

// Calls

static bool has_keyword(const shortcut *own, Py_ssize_t first, PyObject *name) {
    for (Py_ssize_t i = first; i < Py_SIZE(own->keywords); i++)
        if (PyUnicode_Compare(PyTuple_GetItem(own->keywords, i), name) == 0) return true;
    return false;
}

// The plain function would give a view of a value, where NumPy's gives a copy.
static bool is_plain_call(const shortcut *own, PyObject *const *arguments, Py_ssize_t count,
                          PyObject *keywords) {
    if (!own->plain_entry || count < own->count || count > own->count + own->leading) return false;
    if (!own->gives_values && count > 0 && is_array(arguments[0]) &&
        fields_of(arguments[0])->is_element)
        return false;

    for (Py_ssize_t i = 0; keywords && i < Py_SIZE(keywords); i++)
        if (!has_keyword(own, count - own->count, PyTuple_GetItem(keywords, i))) return false;
    return true;
}

static PyObject *call_plain(const shortcut *own, PyObject *const *arguments, Py_ssize_t count,
                            PyObject *keywords) {
    if (count == own->count) return own->plain_entry(own->plain_self, arguments, count, keywords);

    OWNED *first = PyTuple_GetSlice(own->keywords, 0, count - own->count);
    OWNED *names = first && keywords ? PySequence_Concat(first, keywords) : Py_XNewRef(first);
    return names ? own->plain_entry(own->plain_self, arguments, own->count, names) : NULL;
}

static PyObject *call_with_keywords(PyObject *function, PyObject *const *arguments,
                                    Py_ssize_t count, PyObject *keywords) {
    OWNED *positional = tuple_of(count, arguments);
    OWNED *named = positional && keywords ? PyDict_New() : NULL;
    if (!positional || (keywords && !named)) return NULL;

    for (Py_ssize_t i = 0; keywords && i < Py_SIZE(keywords); i++)
        if (PyDict_SetItem(named, PyTuple_GetItem(keywords, i), arguments[count + i]) < 0)
            return NULL;
    return PyObject_Call(function, positional, named);
}

// NumPy takes more types of arguments than the plain function does, and an axis of a 0-d array.
static PyObject *shortcut_entry(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                                PyObject *keywords) {
    const shortcut *own = (shortcut *)self;
    if (is_plain_call(own, arguments, count, keywords)) {
        PyObject *made = call_plain(own, arguments, count, keywords);
        if (made) return own->gives_values && is_array(made) ? made_value(made) : made;
        if (!PyErr_ExceptionMatches(PyExc_TypeError) && !PyErr_ExceptionMatches(PyExc_IndexError))
            return NULL;

        PyErr_Clear();
    }
    return call_with_keywords(own->general, arguments, count, keywords);
}

static PyObject *call_with_vector(PyObject *self, PyObject *const *arguments, size_t counted,
                                  PyObject *keywords) {
    return shortcut_entry(self, arguments, COUNT_IN(counted), keywords);
}

static PyObject *call_with_tuple(PyObject *self, PyObject *positional, PyObject *keywords) {
    return enter_with_tuple(shortcut_entry, self, positional, keywords);
}

// As a method.
static PyObject *bind(PyObject *self, PyObject *instance, UNUSED PyObject *owner) {
    return instance ? CONVERT("bound_method", "OO", self, instance) : Py_NewRef(self);
}

// The objects

static bool as_plain(PyObject *given, void *out) {
    bool has_entry =
        PyCFunction_Check(given) && PyCFunction_GetFlags(given) == (METH_FASTCALL | METH_KEYWORDS);
    *(PyObject **)out = given;
    return has_entry || given == Py_None || expected("a function of this module", given);
}

SLOT_FUNCTION(_Shortcut, "general, plain, count, keywords, leading, gives_values, /",
              "Calls `plain` where that has `count` positional arguments and only such keywords,\n"
              "and `general` otherwise, or if `plain` refuses a type or an axis.") {
    PyObject *general, *plain, *keywords;
    int64_t count, leading;
    int32_t gives_values;
    READ(OBJECT(general), PARAMETER(as_plain, PyObject *, plain), INTEGER(count), OBJECT(keywords),
         INTEGER(leading), FLAG(gives_values));
    if (!PyTuple_CheckExact(keywords)) return expected("a tuple", keywords), NULL;

    shortcut *made = (shortcut *)PyType_GenericAlloc((PyTypeObject *)call->self, 0);
    if (!made) return NULL;

    made->enter = call_with_vector;
    made->general = Py_NewRef(general);
    made->plain = Py_NewRef(plain);
    if (plain != Py_None) {
        made->plain_entry = (call_entry *)(void (*)(void))PyCFunction_GetFunction(plain);
        made->plain_self = PyCFunction_GetSelf(plain);
    }
    made->count = count;
    made->keywords = Py_NewRef(keywords);
    made->leading = leading;
    made->gives_values = gives_values;
    return (PyObject *)made;
}

static void shortcut_destroy(PyObject *self) {
    shortcut *own = (shortcut *)self;
    if (own->weak_references) PyObject_ClearWeakRefs(self);
    Py_XDECREF(own->attributes);
    Py_DECREF(own->general);
    Py_DECREF(own->plain);
    Py_DECREF(own->keywords);

    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

// NumPy's ufuncs

static bool are_arrays_or_scalars(Py_ssize_t count, PyObject *const *inputs) {
    for (Py_ssize_t i = 0; i < count; i++)
        if (!is_array(inputs[i]) && numpy_scalar_dtype(inputs[i]) == LW_INFER) return false;
    return true;
}

// An operator with one of NumPy's scalars on its left comes this way, so that must be quick.
PyObject *array_ufunc(UNUSED PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                      PyObject *keywords) {
    PyObject *own = count > 2 && !keywords ? PyDict_GetItem(own_ufuncs, arguments[0]) : NULL;
    if (own && PyUnicode_Check(arguments[1]) &&
        PyUnicode_CompareWithASCIIString(arguments[1], "__call__") == 0 &&
        are_arrays_or_scalars(count - 2, arguments + 2))
        return shortcut_entry(own, arguments + 2, count - 2, NULL);
    if (PyErr_Occurred()) return NULL;

    return call_with_keywords(PyDict_GetItemString(conversions, "call_ufunc"), arguments, count,
                              keywords);
}

FUNCTION(_stand_for, "own, original, /", "Has NumPy's ufunc call this one, for Arrays.") {
    PyObject *own, *original;
    READ(OBJECT(own), OBJECT(original));
    if (PyType_GetSlot(Py_TYPE(own), Py_tp_dealloc) != (void *)shortcut_destroy)
        return expected("a ufunc of this package", own), NULL;

    return PyDict_SetItem(own_ufuncs, original, own) == 0 ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(_as_value, "x, /", "x, or if that is 0-d, a value such as an element is.") {
    PyObject *given;
    READ(OBJECT(given));
    if (!is_array(given)) return expected("an Array", given), NULL;
    if (!is_single(given)) return Py_NewRef(given);

    return made_value(array_object(lw_array_retain(array_of(given))));
}

// A subclass would not be called with a vector in Python 3.11, so there are two types. The package
// adds their methods. Only functions are bound to an object, when they serve as its methods.
static bool add_shortcut_type(PyObject *module, const char *name, const char *public_name,
                              bool is_function) {
    static PyMemberDef members[] = {
        {"__vectorcalloffset__", T_PYSSIZET, offsetof(shortcut, enter), READONLY},
        {"__weaklistoffset__", T_PYSSIZET, offsetof(shortcut, weak_references), READONLY},
        {"__dictoffset__", T_PYSSIZET, offsetof(shortcut, attributes), READONLY},
        {0},
    };
    static PyGetSetDef attributes[] = {{"__dict__", PyObject_GenericGetDict}, {0}};
    PyType_Slot slots[] = {
        {Py_tp_new, py__Shortcut_slot},
        {Py_tp_doc, (void *)py__Shortcut_doc},
        {Py_tp_dealloc, shortcut_destroy},
        {Py_tp_call, call_with_tuple},
        {Py_tp_members, members},
        {Py_tp_getset, attributes},
        {is_function ? Py_tp_descr_get : 0, bind},
        {0},
    };

    unsigned flags = Py_TPFLAGS_BASETYPE | HAS_VECTORCALL;
    if (is_function) flags |= Py_TPFLAGS_METHOD_DESCRIPTOR;
    OWNED *type = PyType_FromSpec(&(PyType_Spec){public_name, sizeof(shortcut), 0, flags, slots});
    return type && PyModule_AddObjectRef(module, name, type) == 0;
}

bool add_shortcuts(PyObject *module) {
    static PyMethodDef functions[] = {ROW(_stand_for), ROW(_as_value), {0}};
    own_ufuncs = PyDict_New();
    return own_ufuncs && add_shortcut_type(module, "_Shortcut", "lanewise._core._Shortcut", true) &&
           add_shortcut_type(module, "_UFuncBase", "lanewise.numpy.ufunc", false) &&
           PyModule_AddFunctions(module, functions) == 0;
}
