// What every file of the extension uses: calling the library, and giving its results to Python.
#ifndef LANEWISE_PYTHON_BINDING_H
#define LANEWISE_PYTHON_BINDING_H

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "core/base/count_of.h"

#include <lanewise/lanewise.h>

#include <stdbool.h>

#define UNUSED __attribute__((unused))

// `OWNED *x = ...;` gives up a reference, or none for NULL, when x goes out of scope.
#define OWNED __attribute__((cleanup(object_cleanup))) PyObject

static inline void object_cleanup(PyObject **object) {
    Py_XDECREF(*object);
}

// Calls

// What a call has set aside, once the library has announced that it will take time.
typedef struct open_call {
    PyThreadState *thread; // NULL while the call has the GIL.
    PyObject *kind, *value, *traceback;
    struct open_call *outer, **innermost;
} open_call;

extern _Thread_local open_call *innermost_call;

void give_up_gil(void);
void take_gil_back(open_call *call);

static inline void call_open(open_call *call) {
    call->thread = NULL;
    call->innermost = &innermost_call;
    call->outer = *call->innermost;
    *call->innermost = call;
}

static inline void call_close(open_call *call) {
    *call->innermost = call->outer;
    if (call->thread) take_gil_back(call);
}

// The value of `call`, which gives up the GIL only if the library runs, compiles or waits.
#define CALLING(call)                                                                              \
    ({                                                                                             \
        __attribute__((cleanup(call_close))) open_call opened;                                     \
        call_open(&opened);                                                                        \
        (call);                                                                                    \
    })

// The same for a call that may wait without saying so, as for a file or a driver.
#define WAITING(call) CALLING((give_up_gil(), (call)))

// For a callback from within any call. PyGILState_Release ends it.
PyGILState_STATE enter_python(void);

// These raise the library's last failure, and give NULL. The first picks the class by its status.
PyObject *raise_failure(void);
PyObject *raise_failure_as(PyObject *exception);

// False, with the failure raised, unless `status` is LW_OK.
bool succeeded(lw_status status);

// None, or NULL with the failure raised.
PyObject *none_unless_failed(lw_status status);

// A str of the library's text, which need not be UTF-8. Raises the last failure for NULL.
PyObject *text_object(const char *text);

// The same for a `char *` result, which it releases.
PyObject *take_text(char *text);

// The functions that lanewise._conversions has given, by name. CONVERT calls one, with a format and
// values as for PyObject_CallFunction.
extern PyObject *conversions;
#define CONVERT(name, ...)                                                                         \
    PyObject_CallFunction(PyDict_GetItemString(conversions, name), __VA_ARGS__)

// Objects

// An object that owns one of the library's handles, and never changes.
typedef struct handle_object {
    PyObject ob_base;
    void *handle;
    void (*release)(void *handle);
    PyObject *recipe; // What __reduce__ gives, if the handle cannot tell that; else NULL.
} handle_object;

static inline void *handle_of(PyObject *object) {
    return ((handle_object *)object)->handle;
}

// Takes over `handle`. For NULL it raises the last failure.
PyObject *handle_object_create(PyTypeObject *type, void *handle, void (*release)(void *));
#define WRAP(type, c_type, handle)                                                                 \
    handle_object_create(type, (c_type *){handle}, (void (*)(void *))c_type##_release)

// The tp_dealloc of them all.
void handle_object_destroy(PyObject *self);

extern PyTypeObject *array_type, *dtype_type, *device_type, *stream_type, *event_type;
extern PyTypeObject *function_type, *operator_type;

// An Array.
typedef struct array_fields {
    PyObject ob_base;
    lw_array *handle; // NULL while it is a selection: see array/selection.h.
    struct selection *selection;
    bool is_element; // It is like NumPy's scalars, and an operator in place leaves it as it is.
    PyObject *weak_references, *loan;
    PyObject *former; // NULL, or a dict of its handles from before its shape was set, by shape.
} array_fields;

static inline bool is_array(PyObject *object) {
    return Py_IS_TYPE(object, array_type);
}

static inline array_fields *fields_of(PyObject *array) {
    return (array_fields *)array;
}

static inline bool is_single(PyObject *array) {
    return fields_of(array)->handle && lw_array_ndim(fields_of(array)->handle) == 0;
}

// Gives a new Array back, as an element if it is 0-d. Passes NULL on.
static inline PyObject *made_value(PyObject *made) {
    if (made && is_single(made)) fields_of(made)->is_element = true;
    return made;
}

lw_array *realise(PyObject *selected);

// An Array's elements, which last as long as it does, or NULL after an exception. A selection
// becomes an ordinary array here, which waits for its length.
static inline lw_array *array_of(PyObject *array) {
    return fields_of(array)->handle ? fields_of(array)->handle : realise(array);
}

lw_array *selection_values(PyObject *selected);

// An array with the same dtype and device, which is at hand also for a selection. It lasts until
// the GIL is next given up.
static inline lw_array *stand_in_for(PyObject *array) {
    return fields_of(array)->handle ? fields_of(array)->handle : selection_values(array);
}

// These take over their handles, as WRAP does.
PyObject *array_object(lw_array *array);
PyObject *array_tuple(Py_ssize_t count, lw_array *const *arrays);
PyObject *device_object(lw_device *device);

PyObject *dtype_object(lw_dtype dtype);
PyObject *integer_tuple(int32_t count, const int64_t *integers);

// Whether this thread is running a function for lanewise.record.
bool is_within_record(void);

// The module

// Makes a type of handle objects, and adds it to the module. `name` is "lanewise.NAME".
bool add_type(PyObject *module, const char *name, unsigned flags, PyType_Slot *slots,
              PyTypeObject **out);

// Each file adds its own types and functions, and gives false after an exception.
typedef bool module_part(PyObject *module);
module_part add_calls, add_dtypes, add_devices, add_streams, add_arrays, add_functions,
    add_operator_type, add_host_memory, add_foreign, add_dlpack, add_programs, add_files,
    add_flatten, add_recordings, add_shortcuts;

// This one is generated from api/functions.
module_part add_array_functions;

#endif
