// Copies between arrays and Python's buffers.
#include "arguments.h"

#define BUFFER __attribute__((cleanup(buffer_cleanup))) Py_buffer

static void buffer_cleanup(Py_buffer *buffer) {
    if (buffer->obj) PyBuffer_Release(buffer);
}

static bool as_bytes(PyObject *given, void *out) {
    return PyObject_GetBuffer(given, out, PyBUF_SIMPLE) == 0;
}

static bool as_writable_bytes(PyObject *given, void *out) {
    return PyObject_GetBuffer(given, out, PyBUF_WRITABLE) == 0;
}

FUNCTION(_scalar, "dtype, item, /", "A typed scalar, from its bytes.") {
    lw_dtype dtype;
    BUFFER item = {0};
    READ(DTYPE(dtype), PARAMETER(as_bytes, Py_buffer, item));
    if (item.len != lw_dtype_size(dtype))
        return PyErr_Format(PyExc_ValueError, "%zd bytes are no %s", item.len,
                            lw_dtype_name(dtype));

    return array_object(lw_scalar(dtype, item.buf));
}

static lw_array *upload(lw_device *device, lw_dtype dtype, const integer_list *shape,
                        const Py_buffer *items) {
    LW_AUTO(lw_array) *made = lw_empty(device, dtype, shape->count, shape->items);
    return lw_array_write(made, items->buf, (uint64_t)items->len) == LW_OK ? lw_array_retain(made)
                                                                           : NULL;
}

FUNCTION(_upload, "items, dtype, shape, device, /", "A new array of the bytes, in C order.") {
    BUFFER items = {0};
    lw_dtype dtype;
    integer_list shape;
    lw_device *device;
    READ(PARAMETER(as_bytes, Py_buffer, items), DTYPE(dtype), EXTENTS(shape), DEVICE(device));
    return array_object(CALLING(upload(device, dtype, &shape, &items)));
}

FUNCTION(_download, "x, items, /", "Copies x's bytes, in C order, into a buffer of their size.") {
    lw_array *x;
    BUFFER items = {0};
    READ(ARRAY(x), PARAMETER(as_writable_bytes, Py_buffer, items));
    return none_unless_failed(CALLING(lw_array_read(x, items.buf, (uint64_t)items.len)));
}

bool add_host_memory(PyObject *module) {
    static PyMethodDef functions[] = {ROW(_scalar), ROW(_upload), ROW(_download), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
