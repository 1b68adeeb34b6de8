// Device, and what concerns a device as a whole.
#include "arguments.h"

#include <pthread.h>
#include <string.h>
#include <strings.h>

PyTypeObject *device_type;

// A device stays open once it has been named, so that its pool and its kernels last.
static PyObject *opened_by_name;

// A forked child may have lost what a name stood for. No object can be released at this point.
static void forget_names(void) {
    opened_by_name = NULL;
}

PyObject *device_object(lw_device *device) {
    return WRAP(device_type, lw_device, device);
}

// Borrowed. `name` is a str, or None for the default device.
static PyObject *open_device(PyObject *name) {
    const char *text = NULL;
    if (name != Py_None && !as_text(name, &text)) return NULL;

    if (!opened_by_name && !(opened_by_name = PyDict_New())) return NULL;

    PyObject *known = PyDict_GetItem(opened_by_name, name);
    if (known) return known;

    // Another thread may be first meanwhile, and have lent its object.
    OWNED *made = device_object(WAITING(lw_device_open(text)));
    OWNED *kept = made ? PyObject_CallMethod(opened_by_name, "setdefault", "OO", name, made) : NULL;
    return kept;
}

bool as_device(PyObject *given, void *out) {
    bool is_name = given == Py_None || PyUnicode_Check(given);
    if (!is_name && !Py_IS_TYPE(given, device_type)) return expected("a Device or its name", given);

    PyObject *own = is_name ? open_device(given) : given;
    if (own) *(lw_device **)out = handle_of(own);
    return own != NULL;
}

lw_device *device_like(lw_array *x, lw_device *chosen) {
    return chosen ? lw_device_retain(chosen) : lw_array_device(x);
}

lw_dtype dtype_or_usual(lw_device *device, lw_dtype dtype, lw_dtype usual) {
    if (dtype != LW_INFER) return dtype;

    int64_t has_float64 = 1;
    lw_device_property(device, "float64", &has_float64);
    if (has_float64) return usual;
    return usual == LW_FLOAT64 ? LW_FLOAT32 : usual == LW_COMPLEX128 ? LW_COMPLEX64 : usual;
}

CONSTRUCTOR(Device, "name=None, /",
            "A device, such as 'cuda' or 'opencl:1', with the stream on which its work runs.\n\n"
            "Without a name it is the one that LANEWISE_BACKEND names, or else the best there is.\n"
            "Devices are equal whatever their streams. A name serves wherever a Device does.") {
    lw_device *device;
    READ(DEVICE(device));
    return device_object(lw_device_retain(device));
}

static PyObject *get_name(PyObject *self, UNUSED void *closure) {
    return text_object(lw_device_name(handle_of(self)));
}

static PyObject *get_model(PyObject *self, UNUSED void *closure) {
    return text_object(lw_device_model(handle_of(self)));
}

static PyObject *get_stream(PyObject *self, UNUSED void *closure) {
    return WRAP(stream_type, lw_stream, lw_device_stream(handle_of(self)));
}

static PyObject *device_str(PyObject *self) {
    return get_name(self, NULL);
}

static PyObject *device_repr(PyObject *self) {
    return PyUnicode_FromFormat("Device('%s')", lw_device_name(handle_of(self)));
}

static Py_hash_t device_hash(PyObject *self) {
    OWNED *name = device_str(self);
    return name ? PyObject_Hash(name) : -1;
}

// Reads the name without opening a device: "CUDA" is "cuda:0".
static bool is_called(const lw_device *device, const char *name) {
    const char *own = lw_device_name(device);
    size_t length = strlen(name);
    if (strncasecmp(own, name, length) != 0) return false;

    return own[length] == '\0' || strcmp(own + length, ":0") == 0;
}

static PyObject *device_compare(PyObject *self, PyObject *other, int op) {
    if (op != Py_EQ && op != Py_NE) Py_RETURN_NOTIMPLEMENTED;
    if (Py_IS_TYPE(other, device_type))
        return PyBool_FromLong(lw_device_equal(handle_of(self), handle_of(other)) == (op == Py_EQ));
    if (!PyUnicode_Check(other)) Py_RETURN_NOTIMPLEMENTED;

    const char *name;
    if (!as_text(other, &name)) return NULL;
    return PyBool_FromLong(is_called(handle_of(self), name) == (op == Py_EQ));
}

METHOD(__reduce__, "/", "How to pickle it: by name, without its stream.") {
    return Py_BuildValue("O(N)", device_type, device_str(call->self));
}

METHOD(get_property, "name, /", "A fixed fact, such as 'gpu', 'float64' or 'memory_bytes'.") {
    const char *name;
    READ(TEXT(name));

    int64_t value;
    if (!succeeded(lw_device_property(handle_of(call->self), name, &value))) return NULL;
    return PyLong_FromLongLong(value);
}

METHOD(trim, "/", "Gives back the memory that the pool holds and no array uses.") {
    READ({0});
    return none_unless_failed(WAITING(lw_pool_trim(handle_of(call->self))));
}

METHOD(set_memory_limit, "limit, /", "The most bytes that the pool may hold; 0 for all.") {
    uint64_t limit;
    READ(UNSIGNED(limit));
    return none_unless_failed(WAITING(lw_pool_set_limit(handle_of(call->self), limit)));
}

FUNCTION(synchronize, "device=None",
         "Waits for the work on all the streams of a device. Deferred work is not among it: call\n"
         "evaluate first.") {
    lw_device *device;
    READ(DEVICE(device));
    return none_unless_failed(WAITING(lw_device_synchronize(device)));
}

FUNCTION(counters, "device=None",
         "What a device has counted, by name: 'launches', 'compiles', 'live_bytes' and more.") {
    lw_device *device;
    READ(DEVICE(device));

    OWNED *counts = PyDict_New();
    for (int32_t i = 0; counts && i < lw_counter_count(); i++) {
        int64_t value;
        if (!succeeded(lw_device_counter(device, lw_counter_name(i), &value))) return NULL;

        OWNED *count = PyLong_FromLongLong(value);
        if (!count || PyDict_SetItemString(counts, lw_counter_name(i), count) < 0) return NULL;
    }
    return Py_XNewRef(counts);
}

// Gives the bytes of a path, or NULL.
static PyObject *encode_path(PyObject *given) {
    PyObject *bytes = NULL;
    return PyUnicode_FSConverter(given, &bytes) ? bytes : NULL;
}

FUNCTION(save_kernels, "folder, /, *, processors=None",
         "Adds each kernel that the process comes to use to a folder, for use_saved_kernels.\n\n"
         "Call it before any device is used. `processors` lists those that the host's kernels are\n"
         "for, as in 'x86-64-v4,x86-64'. By default they serve all of this architecture.") {
    PyObject *folder;
    const char *processors;
    READ(OBJECT(folder), TEXT_OR_NONE(processors));

    OWNED *path = encode_path(folder);
    return path ? none_unless_failed(lw_save_kernels(PyBytes_AsString(path), processors)) : NULL;
}

FUNCTION(use_saved_kernels, "folder, /",
         "Loads kernels from a folder that save_kernels or `lanewise ship` has filled, so that no\n"
         "compiler is needed for them. Call it before any device is used.") {
    PyObject *folder;
    READ(OBJECT(folder));

    OWNED *path = encode_path(folder);
    return path ? none_unless_failed(lw_use_saved_kernels(PyBytes_AsString(path))) : NULL;
}

FUNCTION(_backends, "", "The names of the backends, usable or not.") {
    PyObject *names = PyList_New(0);
    for (int32_t i = 0; names && i < lw_backend_count(); i++) {
        OWNED *name = text_object(lw_backend_name(i));
        if (!name || PyList_Append(names, name) < 0) Py_CLEAR(names);
    }
    return names;
}

FUNCTION(_device_count, "backend, /", "The number of its devices; 0 if it is unusable.") {
    const char *backend;
    READ(TEXT(backend));

    int32_t count;
    return PyLong_FromLong(WAITING(lw_backend_device_count(backend, &count)) == LW_OK ? count : 0);
}

bool add_devices(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"name", get_name, NULL, "The name that opens it, such as 'cuda:0'."},
        {"model", get_model, NULL, "Its maker's name for it."},
        {"stream", get_stream, NULL, "The stream of the arrays that are made on it."},
        {0},
    };
    static PyMethodDef methods[] = {
        ROW(get_property), ROW(trim), ROW(set_memory_limit), ROW(__reduce__), {0},
    };
    static PyType_Slot slots[] = {
        CONSTRUCTOR_SLOTS(Device), {Py_tp_getset, attributes},
        {Py_tp_methods, methods},  {Py_tp_str, device_str},
        {Py_tp_repr, device_repr}, {Py_tp_richcompare, device_compare},
        {Py_tp_hash, device_hash}, {0},
    };
    static PyMethodDef functions[] = {
        ROW(synchronize),
        ROW(counters),
        ROW(save_kernels),
        ROW(use_saved_kernels),
        ROW(_backends),
        ROW(_device_count),
        {0},
    };

    pthread_atfork(NULL, NULL, forget_names);
    return PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise.Device", 0, slots, &device_type);
}
