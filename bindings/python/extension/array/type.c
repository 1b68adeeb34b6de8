// The type Array, to which lanewise._array adds methods, and running what is deferred.
#include "bindings/python/extension/arguments.h"
#include "operators.h"
#include "selection.h"

#include <stddef.h>
#include <structmember.h>

PyTypeObject *array_type;
PyObject *conversions;

// Arrays come and go with each operation, so they are kept from the garbage collector. Nothing that
// they hold can lead back to them.
PyObject *array_object_without_elements(void) {
    array_fields *made = PyObject_Malloc(sizeof *made);
    if (!made) return PyErr_NoMemory();

    *made = (array_fields){0};
    return PyObject_Init((PyObject *)made, array_type);
}

PyObject *array_object(lw_array *array) {
    if (!array) return raise_failure();

    PyObject *made = array_object_without_elements();
    if (made)
        fields_of(made)->handle = lw_keep(array);
    else
        CALLING(lw_array_release(array));
    return made;
}

static void array_destroy(PyObject *self) {
    array_fields *own = fields_of(self);
    if (own->selection) selection_drop(self);
    if (own->weak_references) PyObject_ClearWeakRefs(self);

    Py_XDECREF(own->loan);
    Py_XDECREF(own->former);
    CALLING(lw_array_release(own->handle));
    PyObject_Free(self);
    Py_DECREF(array_type);
}

static PyObject *array_create(PyTypeObject *type, PyObject *positional, PyObject *keywords) {
    if (type != array_type) return PyErr_Format(PyExc_TypeError, "Array cannot be subclassed");
    return PyObject_Call(PyDict_GetItemString(conversions, "new_array"), positional, keywords);
}

FUNCTION(_set_conversions, "functions, /", "Keeps the package's conversions.") {
    PyObject *functions;
    READ(OBJECT(functions));
    if (!PyDict_Check(functions)) return expected("a dict", functions), NULL;

    return PyDict_Update(conversions, functions) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *get_dtype(PyObject *self, UNUSED void *closure) {
    return dtype_object(lw_array_dtype(stand_in_for(self)));
}

static PyObject *get_device(PyObject *self, UNUSED void *closure) {
    return device_object(lw_array_device(stand_in_for(self)));
}

static PyObject *get_ndim(PyObject *self, UNUSED void *closure) {
    const selection *lazy = selection_of(self);
    return PyLong_FromLong(lazy ? lazy->ndim : lw_array_ndim(array_of(self)));
}

static PyObject *get_shape(PyObject *self, UNUSED void *closure) {
    lw_array *x = array_of(self);
    return x ? integer_tuple(lw_array_ndim(x), lw_array_shape(x)) : NULL;
}

// A call on another thread may still use the handle that the array had, so that is kept, and serves
// again if the array returns to its shape.
static int trade_handles(PyObject *self, PyObject *view) {
    array_fields *own = fields_of(self);
    OWNED *old_shape = get_shape(self, NULL), *new_shape = get_shape(view, NULL);
    if (!old_shape || !new_shape || (!own->former && !(own->former = PyDict_New()))) return -1;
    if (PyObject_RichCompareBool(old_shape, new_shape, Py_EQ)) return 0;

    PyObject *known = PyDict_GetItem(own->former, new_shape), *other = known ? known : view;
    if (PyDict_SetItem(own->former, old_shape, other) < 0) return -1;

    lw_array *handle = fields_of(other)->handle;
    fields_of(other)->handle = own->handle;
    own->handle = handle;
    return known ? PyDict_DelItem(own->former, new_shape) : 0;
}

static int set_shape(PyObject *self, PyObject *shape, UNUSED void *closure) {
    if (!shape || fields_of(self)->is_element) {
        PyErr_SetString(PyExc_AttributeError,
                        "the shape of an element cannot be set, and none deleted");
        return -1;
    }

    integer_list extents;
    lw_array *x = as_extents(shape, &extents) ? array_of(self) : NULL;
    OWNED *view = x ? array_object(lw_reshape_view(x, extents.count, extents.items)) : NULL;
    return view ? trade_handles(self, view) : -1;
}

static PyObject *get_strides(PyObject *self, UNUSED void *closure) {
    lw_array *x = array_of(self);
    return x ? integer_tuple(lw_array_ndim(x), lw_array_strides(x)) : NULL;
}

static PyObject *get_size(PyObject *self, UNUSED void *closure) {
    lw_array *x = array_of(self);
    return x ? PyLong_FromLongLong(lw_array_size(x)) : NULL;
}

static PyObject *get_writable(PyObject *self, UNUSED void *closure) {
    return PyBool_FromLong(lw_array_writable(stand_in_for(self)));
}

static PyObject *get_is_element(PyObject *self, UNUSED void *closure) {
    return PyBool_FromLong(fields_of(self)->is_element);
}

static PyObject *get_transpose(PyObject *self, UNUSED void *closure) {
    if (fields_of(self)->is_element) return Py_NewRef(self);

    lw_array *x = array_of(self);
    return x ? array_object(lw_permute_dims(x, LW_ALL_AXES, NULL)) : NULL;
}

static PyObject *get_matrix_transpose(PyObject *self, UNUSED void *closure) {
    lw_array *x = array_of(self);
    return x ? array_object(lw_matrix_transpose(x)) : NULL;
}

static Py_ssize_t array_length(PyObject *self) {
    lw_array *x = array_of(self);
    if (!x) return -1;
    if (lw_array_ndim(x) > 0) return lw_array_shape(x)[0];

    PyErr_SetString(PyExc_TypeError, "a 0-d array has no length");
    return -1;
}

static PyObject *array_at(PyObject *self, Py_ssize_t index) {
    OWNED *key = PyLong_FromSsize_t(index);
    return key ? array_get(self, key) : NULL;
}

METHOD(with_stream, "stream, /", "A view of the same items whose work runs on `stream`.") {
    lw_stream *stream;
    READ(STREAM(stream));

    lw_array *x = array_of(call->self);
    return x ? array_object(CALLING(lw_array_with_stream(x, stream))) : NULL;
}

FUNCTION(_to_device, "x, device, /", "A copy of x on `device`.") {
    lw_array *x;
    lw_device *device;
    READ(ARRAY(x), DEVICE(device));
    return array_object(CALLING(lw_to_device(x, device)));
}

FUNCTION(_array_text, "x, indent, /",
         "x's items as nested lists, whose later lines are indented.") {
    lw_array *x;
    int64_t indent;
    READ(ARRAY(x), INTEGER(indent));

    lw_text_options options = {sizeof options, .indent = (int32_t)indent, .max_digits = 8,
                               .max_struct_entries = 32};
    return take_text(CALLING(lw_array_text(x, &options)));
}

FUNCTION(evaluate, "*arrays",
         "Hands the work that the arrays need to the device, in shared kernels where they can.\n"
         "It does not wait: synchronize does.") {
    ARRAY_LIST arrays = {0};
    READ(ARRAYS(arrays));
    return none_unless_failed(CALLING(lw_evaluate(arrays.count, arrays.items)));
}

FUNCTION(
    explain, "*arrays, source=False",
    "What evaluate would launch, in no fixed format; with `source`, the kernels' source too.") {
    ARRAY_LIST arrays = {0};
    int32_t source = 0;
    READ(ARRAYS(arrays), FLAG(source));
    return take_text(
        CALLING((source ? lw_explain_source : lw_explain)(arrays.count, arrays.items)));
}

// To iterate over a 1-d array would give values, where views are needed.
static bool as_destinations(PyObject *given, void *out) {
    if (!is_array(given)) return as_arrays(given, out);

    array_list *rows = out;
    lw_array *x = array_of(given);
    return x && array_list_reserve(rows, lw_array_ndim(x) > 0 ? lw_array_shape(x)[0] : 0) &&
           succeeded(lw_unstack(x, 0, rows->count, rows->items));
}

FUNCTION(assign, "destinations, sources, /",
         "`destination[...] = source` for each pair. All are read before any is written, in one\n"
         "kernel where they can share it.") {
    ARRAY_LIST destinations = {0}, sources = {0};
    PyObject *given;
    READ(PARAMETER(as_destinations, array_list, destinations), OBJECT(given));

    OWNED *values = PySequence_Tuple(given);
    if (!values || !array_list_reserve(&sources, PyTuple_Size(values))) return NULL;
    if (destinations.count != sources.count)
        return PyErr_Format(PyExc_ValueError, "there are %d destinations and %d sources",
                            destinations.count, sources.count);

    for (int32_t i = 0; i < sources.count; i++) {
        lw_dtype dtype = lw_array_dtype(destinations.items[i]);
        if (!as_item(call, PyTuple_GetItem(values, i), dtype, &sources.items[i])) return NULL;
    }
    return none_unless_failed(
        CALLING(lw_assign_all(sources.count, destinations.items, sources.items)));
}

#define UNARY_SLOT(slot, function) {Py_nb_##slot, array_##slot},
#define BINARY_SLOTS(slot, function)                                                               \
    {Py_nb_##slot, array_##slot}, {Py_nb_inplace_##slot, array_inplace_##slot},

bool add_arrays(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"dtype", get_dtype, NULL, "The type of its items."},
        {"device", get_device, NULL, "Its device, which carries its stream."},
        {"ndim", get_ndim, NULL, "The number of its axes."},
        {"shape", get_shape, set_shape, "The extent of each axis."},
        {"strides", get_strides, NULL, "The bytes from one item to the next along each axis."},
        {"size", get_size, NULL, "The number of its items."},
        {"writable", get_writable, NULL,
         "False for an element, a broadcast view or a read-only import."},
        {"T", get_transpose, NULL, "A view with the axes reversed."},
        {"mT", get_matrix_transpose, NULL, "A view with the last two axes swapped."},
        {"_is_element", get_is_element, NULL, "Whether it is like one of NumPy's scalars."},
        {0},
    };
    static PyMemberDef members[] = {
        {"__weaklistoffset__", T_PYSSIZET, offsetof(array_fields, weak_references), READONLY},
        {"_loan", T_OBJECT_EX, offsetof(array_fields, loan)},
        {0},
    };
    static PyMethodDef methods[] = {
        ROW(with_stream),
        {"__array_ufunc__", (PyCFunction)(void (*)(void))array_ufunc, METH_FASTCALL | METH_KEYWORDS,
         "__array_ufunc__($self, ufunc, method, /, *inputs, **keywords)\n--\n\nHow NumPy's ufuncs "
         "reach lanewise.numpy."},
        {"item", array_item, METH_NOARGS,
         "item($self, /)\n--\n\nThe only element, as tolist gives it."},
        {"_number", array_number, METH_NOARGS,
         "_number($self, /)\n--\n\nThe same for a 0-d number."},
        {0},
    };
    // clang-format off
    static PyType_Slot slots[] = {
        {Py_tp_new, array_create},
        {Py_tp_dealloc, array_destroy},
        {Py_tp_members, members},
        {Py_tp_getset, attributes},
        {Py_tp_methods, methods},
        {Py_tp_richcompare, array_compare},
        {Py_mp_subscript, array_get},
        {Py_mp_ass_subscript, array_set},
        {Py_sq_length, array_length},
        {Py_sq_item, array_at},
        {Py_nb_bool, array_bool},
        {Py_nb_int, array_int},
        {Py_nb_float, array_float},
        {Py_nb_index, array_index},
        EACH_UNARY_OPERATOR(UNARY_SLOT)
        EACH_BINARY_OPERATOR(BINARY_SLOTS)
        BINARY_SLOTS(power, pow)
        BINARY_SLOTS(matrix_multiply, matmul)
        {0},
    };
    // clang-format on
    static PyMethodDef functions[] = {
        ROW(_set_conversions),
        ROW(_to_device),
        ROW(_array_text),
        ROW(evaluate),
        ROW(explain),
        ROW(assign),
        {0},
    };

    PyType_Spec spec = {"lanewise.Array", sizeof(array_fields), 0, Py_TPFLAGS_BASETYPE, slots};
    conversions = PyDict_New();
    if (!conversions) return false;

    array_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return array_type && PyModule_AddObjectRef(module, "_ArrayBase", (PyObject *)array_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}
