// Recording a call of a function, and replaying it. lanewise._record decides when.
#include "arguments.h"
#include "array/selection.h"

static PyTypeObject *recording_type;
static _Thread_local lw_recording *open_recording;

bool is_within_record(void) {
    return open_recording;
}

FUNCTION(_is_recording, "", "Whether this thread is within _record.") {
    READ({0});
    return PyBool_FromLong(is_within_record());
}

FUNCTION(_own_handle, "argument, /",
         "Within _record: a view of an argument, by which the function's uses of it are told from\n"
         "those of a global with the same memory.") {
    PyObject *argument;
    lw_array *array;
    READ(OBJECT(argument));
    if (!as_array(argument, &array)) return NULL;

    PyObject *made = array_object(CALLING(lw_recording_argument(open_recording, array)));
    if (made) fields_of(made)->is_element = fields_of(argument)->is_element;
    return made;
}

// A tuple that says for each of these Arrays whether it is an element.
static PyObject *element_flags(PyObject *arrays) {
    PyObject *flags = PyTuple_New(Py_SIZE(arrays));
    for (Py_ssize_t i = 0; flags && i < Py_SIZE(arrays); i++)
        PyTuple_SetItem(flags, i,
                        PyBool_FromLong(fields_of(PyTuple_GetItem(arrays, i))->is_element));
    return flags;
}

// The object keeps the flags of the results in the place of a recipe.
static bool run_recorded(handle_object *recording, PyObject *function) {
    open_recording = recording->handle;
    OWNED *listed = PyObject_CallNoArgs(function);
    open_recording = NULL;

    ARRAY_LIST results = {0};
    OWNED *arrays = listed ? PySequence_Tuple(listed) : NULL;
    return arrays && as_arrays(arrays, &results) && (recording->recipe = element_flags(arrays)) &&
           succeeded(CALLING(lw_record_end(recording->handle, results.count, results.items)));
}

FUNCTION(_record, "function, arguments, /",
         "A recording of `function()`, which reads these arrays and gives a list of results.") {
    PyObject *function;
    ARRAY_LIST arguments = {0};
    READ(OBJECT(function), ARRAYS(arguments));

    // The function may use one, and must then see later writes to it.
    realise_recent_selections();

    OWNED *made = WRAP(recording_type, lw_recording,
                       CALLING(lw_record_begin(arguments.count, arguments.items)));
    return made && run_recorded((handle_object *)made, function) ? Py_NewRef(made) : NULL;
}

// A replay gives plain arrays, which this makes what the function gave.
static PyObject *result_object(lw_array *result, PyObject *is_element) {
    if (is_element != Py_True) return array_object(lw_array_retain(result));

    PyObject *made =
        array_object(holds_structs(result) ? lw_array_retain(result) : lw_read_only(result));
    if (made) fields_of(made)->is_element = true;
    return made;
}

METHOD(replay, "arguments, /",
       "A list of the results, or None if the arguments do not fit the recording.") {
    ARRAY_LIST arguments = {0}, results = {0};
    READ(ARRAYS(arguments));

    // As a recording does, since it may depend on other threads which of the two a call is.
    realise_recent_selections();

    PyObject *are_elements = ((handle_object *)call->self)->recipe;
    lw_recording *recording = handle_of(call->self);
    if (lw_recording_accepts(recording, arguments.count, arguments.items) != 1) Py_RETURN_NONE;
    if (!array_list_reserve(&results, Py_SIZE(are_elements)) ||
        !succeeded(CALLING(lw_replay(recording, arguments.count, arguments.items, results.items))))
        return NULL;

    OWNED *listed = PyList_New(results.count);
    for (int32_t i = 0; listed && i < results.count; i++) {
        PyObject *result = result_object(results.items[i], PyTuple_GetItem(are_elements, i));
        if (!result || PyList_SetItem(listed, i, result) < 0) return NULL;
    }
    return Py_XNewRef(listed);
}

bool add_recordings(PyObject *module) {
    static PyMethodDef methods[] = {ROW(replay), {0}};
    static PyType_Slot slots[] = {
        {Py_tp_dealloc, handle_object_destroy},
        {Py_tp_methods, methods},
        {0},
    };
    static PyMethodDef functions[] = {ROW(_is_recording), ROW(_own_handle), ROW(_record), {0}};

    return PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise._core._Recording", Py_TPFLAGS_DISALLOW_INSTANTIATION, slots,
                    &recording_type);
}
