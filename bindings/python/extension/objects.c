// Python objects for the library's handles and lists.
#include "binding.h"

PyObject *handle_object_create(PyTypeObject *type, void *handle, void (*release)(void *)) {
    if (!handle) return raise_failure();

    handle_object *made = (handle_object *)PyType_GenericAlloc(type, 0);
    if (!made) {
        if (release) release(handle);
        return NULL;
    }

    made->handle = lw_keep(handle); // A program that embeds Python may have a scope open.
    made->release = release;
    return (PyObject *)made;
}

void handle_object_destroy(PyObject *self) {
    handle_object *own = (handle_object *)self;
    if (own->release) WAITING(own->release(own->handle));
    Py_XDECREF(own->recipe);

    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

bool add_type(PyObject *module, const char *name, unsigned flags, PyType_Slot *slots,
              PyTypeObject **out) {
    PyType_Spec spec = {name, sizeof(handle_object), 0, Py_TPFLAGS_IMMUTABLETYPE | flags, slots};
    *out = (PyTypeObject *)PyType_FromSpec(&spec);
    return *out && PyModule_AddType(module, *out) == 0;
}

PyObject *array_tuple(Py_ssize_t count, lw_array *const *arrays) {
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!tuple) {
            lw_array_release(arrays[i]);
            continue;
        }

        PyObject *item = array_object(arrays[i]);
        if (!item || PyTuple_SetItem(tuple, i, item) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *integer_tuple(int32_t count, const int64_t *integers) {
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple && i < count; i++) {
        PyObject *item = PyLong_FromLongLong(integers[i]);
        if (!item || PyTuple_SetItem(tuple, i, item) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}
