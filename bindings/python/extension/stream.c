// Stream and Event.
#include "arguments.h"

PyTypeObject *stream_type, *event_type;

bool as_stream(PyObject *given, void *out) {
    if (!Py_IS_TYPE(given, stream_type)) return expected("a Stream", given);

    *(lw_stream **)out = handle_of(given);
    return true;
}

static bool as_event(PyObject *given, void *out) {
    if (!Py_IS_TYPE(given, event_type)) return expected("an Event", given);

    *(lw_event **)out = handle_of(given);
    return true;
}

#define EVENT(variable) PARAMETER(as_event, lw_event *, variable)

CONSTRUCTOR(Stream, "device=None",
            "A new stream, whose work runs in order. Work on other streams that uses the same\n"
            "arrays is ordered with it without being asked.") {
    lw_device *device;
    READ(DEVICE(device));
    return WRAP(stream_type, lw_stream, WAITING(lw_stream_create(device)));
}

FUNCTION(from_native, "handle, /, *, device=None",
         "A Stream over another library's CUstream or cl_command_queue, given as an int, such as\n"
         "PyTorch's `stream.cuda_stream`. That must outlive it, and the arrays that are on it.") {
    uint64_t handle;
    lw_device *device;
    READ(UNSIGNED(handle), DEVICE(device));

    void *native = (void *)(uintptr_t)handle;
    return WRAP(stream_type, lw_stream, WAITING(lw_stream_from_native(device, native)));
}

static PyObject *get_device(PyObject *self, UNUSED void *closure) {
    return device_object(lw_stream_device(handle_of(self)));
}

static PyObject *get_native(PyObject *self, UNUSED void *closure) {
    void *native;
    if (!succeeded(lw_stream_native(handle_of(self), &native))) return NULL;
    return PyLong_FromVoidPtr(native);
}

static PyObject *stream_repr(PyObject *self) {
    OWNED *device = get_device(self, NULL);
    return device ? PyUnicode_FromFormat("<Stream %p of %S>", handle_of(self), device) : NULL;
}

static Py_hash_t stream_hash(PyObject *self) {
    return (Py_hash_t)((uintptr_t)handle_of(self) / sizeof(void *));
}

static PyObject *stream_compare(PyObject *self, PyObject *other, int op) {
    if (!Py_IS_TYPE(other, stream_type) || (op != Py_EQ && op != Py_NE)) Py_RETURN_NOTIMPLEMENTED;

    return PyBool_FromLong((handle_of(self) == handle_of(other)) == (op == Py_EQ));
}

METHOD(synchronize, "/", "Waits for the work on it. Deferred work is not among that.") {
    READ({0});
    return none_unless_failed(WAITING(lw_stream_synchronize(handle_of(call->self))));
}

METHOD(record, "/", "An Event at the end of the work that is on it now.") {
    READ({0});
    return WRAP(event_type, lw_event, WAITING(lw_event_record(handle_of(call->self))));
}

METHOD(wait, "event, /", "Makes its later work start after `event`.") {
    lw_event *event;
    READ(EVENT(event));
    return none_unless_failed(WAITING(lw_stream_wait(handle_of(call->self), event)));
}

static PyObject *event_synchronize(PyObject *self, UNUSED PyObject *nothing) {
    return none_unless_failed(WAITING(lw_event_synchronize(handle_of(self))));
}

METHOD(query, "/", "Whether it has been reached. Never waits.") {
    READ({0});

    int32_t reached;
    if (!succeeded(lw_event_query(handle_of(call->self), &reached))) return NULL;
    return PyBool_FromLong(reached);
}

METHOD(seconds_since, "start, /", "Waits for both events, and gives the device's time between.") {
    lw_event *start;
    READ(EVENT(start));

    double seconds;
    if (!succeeded(WAITING(lw_event_elapsed(start, handle_of(call->self), &seconds)))) return NULL;
    return PyFloat_FromDouble(seconds);
}

bool add_streams(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"device", get_device, NULL, "Its device, which makes arrays on this stream."},
        {"native", get_native, NULL, "Its CUstream or cl_command_queue, as an int."},
        {0},
    };
    static PyMethodDef stream_methods[] = {
        ROW_WITH(from_native, METH_STATIC), ROW(synchronize), ROW(record), ROW(wait), {0},
    };
    static PyType_Slot stream_slots[] = {
        CONSTRUCTOR_SLOTS(Stream),
        {Py_tp_getset, attributes},
        {Py_tp_methods, stream_methods},
        {Py_tp_hash, stream_hash},
        {Py_tp_richcompare, stream_compare},
        {Py_tp_repr, stream_repr},
        {0},
    };
    static PyMethodDef event_methods[] = {
        {"synchronize", event_synchronize, METH_NOARGS,
         "synchronize($self, /)\n--\n\nWaits until it has been reached."},
        ROW(query),
        ROW(seconds_since),
        {0},
    };
    static PyType_Slot event_slots[] = {
        {Py_tp_doc, "A point in a stream's work. Stream.record makes one."},
        {Py_tp_dealloc, handle_object_destroy},
        {Py_tp_methods, event_methods},
        {0},
    };

    return add_type(module, "lanewise.Stream", 0, stream_slots, &stream_type) &&
           add_type(module, "lanewise.Event", Py_TPFLAGS_DISALLOW_INSTANTIATION, event_slots,
                    &event_type);
}
