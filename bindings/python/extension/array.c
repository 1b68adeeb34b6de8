// The base of Array, and running what is deferred.
#include "arguments.h"
#include "operators.h"

PyTypeObject *array_type;

// Array itself, which lanewise._array derives from the base.
static PyTypeObject *derived_type;

PyObject *conversions;

PyObject *array_object(lw_array *array) {
    return WRAP(derived_type, lw_array, array);
}

FUNCTION(_set_package, "array_type, functions, /",
         "Makes every array an instance of this subclass, and keeps the package's conversions.") {
    PyObject *type, *functions;
    READ(OBJECT(type), OBJECT(functions));
    if (!PyType_Check(type) || !PyType_IsSubtype((PyTypeObject *)type, array_type))
        return expected("a subclass of _ArrayBase", type), NULL;

    derived_type = (PyTypeObject *)Py_NewRef(type);
    conversions = Py_NewRef(functions);
    Py_RETURN_NONE;
}

static PyObject *get_dtype(PyObject *self, UNUSED void *closure) {
    return dtype_object(lw_array_dtype(handle_of(self)));
}

static PyObject *get_device(PyObject *self, UNUSED void *closure) {
    return device_object(lw_array_device(handle_of(self)));
}

static PyObject *get_ndim(PyObject *self, UNUSED void *closure) {
    return PyLong_FromLong(lw_array_ndim(handle_of(self)));
}

static PyObject *get_shape(PyObject *self, UNUSED void *closure) {
    return integer_tuple(lw_array_ndim(handle_of(self)), lw_array_shape(handle_of(self)));
}

static PyObject *get_strides(PyObject *self, UNUSED void *closure) {
    return integer_tuple(lw_array_ndim(handle_of(self)), lw_array_strides(handle_of(self)));
}

static PyObject *get_size(PyObject *self, UNUSED void *closure) {
    return PyLong_FromLongLong(lw_array_size(handle_of(self)));
}

static PyObject *get_writable(PyObject *self, UNUSED void *closure) {
    return PyBool_FromLong(lw_array_writable(handle_of(self)));
}

static PyObject *get_transpose(PyObject *self, UNUSED void *closure) {
    return array_object(lw_permute_dims(handle_of(self), LW_ALL_AXES, NULL));
}

static PyObject *get_matrix_transpose(PyObject *self, UNUSED void *closure) {
    return array_object(lw_matrix_transpose(handle_of(self)));
}

METHOD(with_stream, "stream, /", "A view of the same items whose work runs on `stream`.") {
    lw_stream *stream;
    READ(STREAM(stream));
    return array_object(lw_array_with_stream(handle_of(call->self), stream));
}

FUNCTION(_to_device, "x, device, /", "A copy of x on `device`.") {
    lw_array *x;
    lw_device *device;
    READ(ARRAY(x), DEVICE(device));
    return array_object(READING(lw_to_device(x, device)));
}

FUNCTION(_array_text, "x, indent, /",
         "x's items as nested lists, whose later lines are indented.") {
    lw_array *x;
    int64_t indent;
    READ(ARRAY(x), INTEGER(indent));

    lw_text_options options = {sizeof options, .indent = (int32_t)indent, .max_digits = 8,
                               .max_struct_entries = 32};
    return take_text(READING(lw_array_text(x, &options)));
}

FUNCTION(evaluate, "*arrays",
         "Hands the work that the arrays need to the device, in shared kernels where they can.\n"
         "It does not wait: synchronize does.") {
    ARRAY_LIST arrays = {0};
    READ(ARRAYS(arrays));
    return none_unless_failed(READING(lw_evaluate(arrays.count, arrays.items)));
}

FUNCTION(explain, "*arrays", "What evaluate would launch, with its source, in no fixed format.") {
    ARRAY_LIST arrays = {0};
    READ(ARRAYS(arrays));
    return take_text(READING(lw_explain(arrays.count, arrays.items)));
}

// To iterate over a 1-d array would give values, where views are needed.
static bool as_destinations(PyObject *given, void *out) {
    if (!is_array(given)) return as_arrays(given, out);

    array_list *rows = out;
    lw_array *x = handle_of(given);
    return array_list_reserve(rows, lw_array_ndim(x) > 0 ? lw_array_shape(x)[0] : 0) &&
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
        WRITING(lw_assign_all(sources.count, destinations.items, sources.items)));
}

#define UNARY_SLOT(slot, function) {Py_nb_##slot, array_##slot},
#define BINARY_SLOTS(slot, function)                                                               \
    {Py_nb_##slot, array_##slot}, {Py_nb_inplace_##slot, array_inplace_##slot},

bool add_arrays(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"dtype", get_dtype, NULL, "The type of its items."},
        {"device", get_device, NULL, "Its device, which carries its stream."},
        {"ndim", get_ndim, NULL, "The number of its axes."},
        {"shape", get_shape, NULL, "The extent of each axis."},
        {"strides", get_strides, NULL, "The bytes from one item to the next along each axis."},
        {"size", get_size, NULL, "The number of its items."},
        {"writable", get_writable, NULL,
         "False for an element, a broadcast view or a read-only import."},
        {"T", get_transpose, NULL, "A view with the axes reversed."},
        {"mT", get_matrix_transpose, NULL, "A view with the last two axes swapped."},
        {0},
    };
    static PyMethodDef methods[] = {ROW(with_stream), {0}};
    // clang-format off
    static PyType_Slot slots[] = {
        {Py_tp_dealloc, handle_object_destroy},
        {Py_tp_getset, attributes},
        {Py_tp_methods, methods},
        {Py_tp_richcompare, array_compare},
        {Py_mp_subscript, array_get},
        {Py_mp_ass_subscript, array_set},
        EACH_UNARY_OPERATOR(UNARY_SLOT)
        EACH_BINARY_OPERATOR(BINARY_SLOTS)
        BINARY_SLOTS(power, pow)
        BINARY_SLOTS(matrix_multiply, matmul)
        {0},
    };
    // clang-format on
    static PyMethodDef functions[] = {
        ROW(_set_package),
        ROW(_to_device),
        ROW(_array_text),
        ROW(evaluate),
        ROW(explain),
        ROW(assign),
        {0},
    };

    unsigned flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
    return PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise._core._ArrayBase", flags, slots, &array_type);
}
