// Converting arrays, scalars and lists of them.
#include "arguments.h"
#include "array/scalars.h"

bool as_array(PyObject *given, void *out) {
    if (!is_array(given)) return expected("an Array (asarray makes one)", given);

    return (*(lw_array **)out = array_of(given)) != NULL;
}

// Adapters

bool is_plain_operand(PyObject *given) {
    if (is_array(given) || PyFloat_CheckExact(given) || PyComplex_CheckExact(given)) return true;
    if (!PyLong_Check(given)) return false;

    int overflow;
    PyLong_AsLongLongAndOverflow(given, &overflow);
    if (!overflow || as_unsigned(given, &(uint64_t){0})) return true;

    PyErr_Clear();
    return false;
}

// Only scalars lack one, and all of them are read-only.
bool is_on_device(PyObject *given) {
    if (!is_array(given)) return false;
    if (lw_array_writable(stand_in_for(given))) return true;

    LW_AUTO(lw_device) *device = lw_array_device(stand_in_for(given));
    return device != NULL;
}

PyObject *adapt_input(PyObject *given, const char *function, PyObject *arguments) {
    return is_array(given) ? Py_NewRef(given)
                           : CONVERT("input_among", "OsO", given, function, arguments);
}

PyObject *adapt_indices(PyObject *given, UNUSED const char *function, PyObject *arguments) {
    return is_array(given) ? Py_NewRef(given)
                           : CONVERT("indices_among", "OsO", given, "int64", arguments);
}

PyObject *adapt_mask(PyObject *given, UNUSED const char *function, PyObject *arguments) {
    return is_array(given) ? Py_NewRef(given)
                           : CONVERT("indices_among", "OsO", given, "bool", arguments);
}

PyObject *adapt_operand(PyObject *given, const char *function, PyObject *arguments) {
    return is_plain_operand(given) ? Py_NewRef(given)
                                   : CONVERT("operand_among", "OsO", given, function, arguments);
}

static PyObject *adapt_each(adapter *adapt, PyObject *given, const char *function,
                            PyObject *arguments) {
    OWNED *entries = PySequence_Tuple(given);
    OWNED *made = entries ? PyTuple_New(PyTuple_Size(entries)) : NULL;
    for (Py_ssize_t i = 0; made && i < PyTuple_Size(entries); i++) {
        PyObject *entry = adapt(PyTuple_GetItem(entries, i), function, arguments);
        if (!entry || PyTuple_SetItem(made, i, entry) < 0) return NULL;
    }
    return Py_XNewRef(made);
}

PyObject *adapt_inputs(PyObject *given, const char *function, PyObject *arguments) {
    return adapt_each(adapt_input, given, function, arguments);
}

PyObject *adapt_operands(PyObject *given, const char *function, PyObject *arguments) {
    return adapt_each(adapt_operand, given, function, arguments);
}

PyObject *adapt_repeats(PyObject *given, const char *function, PyObject *arguments) {
    return (sequence_length(given) == 0 ? adapt_indices : adapt_operand)(given, function,
                                                                         arguments);
}

PyObject *adapt_sample(PyObject *given, const char *function, PyObject *arguments) {
    if (!PyList_Check(given) && !PyTuple_Check(given))
        return adapt_input(given, function, arguments);

    OWNED *entries = PySequence_Tuple(given);
    if (!entries) return NULL;

    // A list has an array for each coordinate, unless it is of plain numbers: points on a line.
    for (Py_ssize_t i = 0; i < PyTuple_Size(entries); i++)
        if (sequence_length(PyTuple_GetItem(entries, i)) >= 0)
            return adapt_inputs(entries, function, arguments);
    return adapt_input(entries, function, arguments);
}

PyObject *adapt_for_map(const char *function, PyObject *arguments) {
    OWNED *operands = adapt_operands(arguments, function, arguments);
    if (!operands) return NULL;

    for (Py_ssize_t i = 0; i < PyTuple_Size(operands); i++)
        if (is_on_device(PyTuple_GetItem(operands, i))) return Py_NewRef(operands);
    return CONVERT("with_one_on_device", "(O)", operands);
}

// Operands

static PyObject *wide_integer_operand(PyObject *given, bool is_among_floats) {
    uint64_t large;
    if (as_unsigned(given, &large)) return array_object(lw_uint(large));
    PyErr_Clear();

    double real;
    if (is_among_floats) return as_real(given, &real) ? array_object(lw_float(real)) : NULL;

    PyErr_SetString(PyExc_OverflowError, "the integer does not fit in 64 bits");
    return NULL;
}

PyObject *operand_of(PyObject *given, bool is_among_floats) {
    PyObject *own = direct_operand(given, NULL);
    if (own || PyErr_Occurred()) return own;
    if (PyLong_Check(given)) return wide_integer_operand(given, is_among_floats);

    OWNED *converted = CONVERT("scalar_of", "(O)", given);
    return converted && converted != Py_None ? operand_of(converted, is_among_floats) : NULL;
}

static bool require_operand(PyObject *given, bool is_among_floats, lw_array **out) {
    OWNED *own = operand_of(given, is_among_floats);
    *out = own ? lw_array_retain(array_of(own)) : NULL;
    return *out || (!PyErr_Occurred() && expected("an Array or a number", given));
}

bool as_operand(PyObject *given, void *out) {
    return require_operand(given, false, out);
}

bool as_bound(PyObject *given, void *out) {
    return require_operand(given, true, out);
}

bool as_item(const python_call *call, PyObject *given, lw_dtype dtype, lw_array **out) {
    bool is_typed = dtype != LW_INFER;
    PyObject *positional = positional_of(call);
    if (!positional) return false;

    OWNED *own = is_typed && !is_plain_operand(given)
                     ? CONVERT("items_among", "ONO", given, dtype_object(dtype), positional)
                     : adapt_operand(given, "", positional);
    return own && require_operand(own, is_typed && is_floating(dtype), out);
}

// Lists

void array_list_cleanup(array_list *list) {
    for (int32_t i = 0; i < list->count; i++) lw_array_release(list->items[i]);
    PyMem_Free(list->items);
}

bool array_list_reserve(array_list *list, Py_ssize_t count) {
    list->items = count <= INT32_MAX ? PyMem_Calloc((size_t)count, sizeof(lw_array *)) : NULL;
    if (!list->items) {
        PyErr_NoMemory();
        return false;
    }

    list->count = (int32_t)count;
    return true;
}

PyObject *array_list_finish(array_list *list, lw_status status) {
    if (!succeeded(status)) return NULL;

    int32_t count = list->count;
    list->count = 0;
    return array_tuple(count, list->items);
}

PyObject *first_and_rest(array_list *list, lw_status status) {
    OWNED *all = array_list_finish(list, status);
    if (!all) return NULL;

    return Py_BuildValue("ON", PyTuple_GetItem(all, 0), PyTuple_GetSlice(all, 1, PY_SSIZE_T_MAX));
}

PyObject *one_or_all(array_list *list, lw_status status) {
    OWNED *all = array_list_finish(list, status);
    return Py_XNewRef(all && PyTuple_Size(all) == 1 ? PyTuple_GetItem(all, 0) : all);
}

PyObject *named_results(const char *module, const char *type, array_list *list, lw_status status) {
    OWNED *all = array_list_finish(list, status);
    return all ? CONVERT("named_results", "ssO", module, type, all) : NULL;
}

PyObject *rows_tuple(lw_array *x, int32_t axis) {
    LW_AUTO(lw_array) *rows = lw_moveaxis(x, 1, &axis, (int32_t[]){0});
    if (!rows) return raise_failure();

    ARRAY_LIST parts = {0};
    if (!array_list_reserve(&parts, lw_array_shape(rows)[0])) return NULL;
    return array_list_finish(&parts, lw_unstack(rows, 0, parts.count, parts.items));
}

bool as_arrays(PyObject *given, void *out) {
    array_list *list = out;
    OWNED *tuple = PySequence_Tuple(given);
    if (!tuple || !array_list_reserve(list, PyTuple_Size(tuple))) return false;

    for (int32_t i = 0; i < list->count; i++) {
        if (!as_array(PyTuple_GetItem(tuple, i), &list->items[i])) return false;
        lw_array_retain(list->items[i]);
    }
    return true;
}

bool as_operands(PyObject *given, void *out) {
    array_list *list = out;
    OWNED *tuple = PySequence_Tuple(given);
    if (!tuple || !array_list_reserve(list, PyTuple_Size(tuple))) return false;

    bool has_floats = false;
    for (int32_t i = 0; i < list->count; i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);
        has_floats |= is_array(item) && is_floating(lw_array_dtype(stand_in_for(item)));
    }

    for (int32_t i = 0; i < list->count; i++)
        if (!require_operand(PyTuple_GetItem(tuple, i), has_floats, &list->items[i])) return false;
    return true;
}

bool check_segments(lw_array *flags, lw_array *keys, lw_array *offsets) {
    if (!!flags + !!keys + !!offsets <= 1) return true;

    PyErr_SetString(PyExc_TypeError, "give only one of flags, keys and offsets");
    return false;
}
