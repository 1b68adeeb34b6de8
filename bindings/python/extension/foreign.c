// Arrays whose memory other code uses too: lending theirs, and borrowing other code's.
#include "arguments.h"

#include <stdlib.h>

// The bytes that items cover before and from the start of the first.
typedef struct span {
    int64_t before, after;
} span;

// False if they are more than an address can reach.
static bool measure(int32_t ndim, const int64_t *shape, const int64_t *strides, int64_t item_size,
                    span *out) {
    *out = (span){0};
    for (int32_t axis = 0; axis < ndim; axis++)
        if (shape[axis] <= 0) return true;

    out->after = item_size;
    for (int32_t axis = 0; axis < ndim; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach)) return false;
        if (reach < 0 ? __builtin_sub_overflow(out->before, reach, &out->before)
                      : __builtin_add_overflow(out->after, reach, &out->after))
            return false;
    }
    return out->before <= INT64_MAX - out->after;
}

// Lending

static PyTypeObject *loan_type;

// An array is foreign while this lasts. It holds an export or else a mapping.
typedef struct loan {
    lw_array *array;
    lw_buffer *exported;
    bool is_mapped, is_to_host;
    char *first_item;
    span bytes;
} loan;

static void loan_release(loan *own) {
    lw_buffer_release(own->exported);
    lw_array_release(own->array);
    free(own);
}

static void loan_destroy(PyObject *self) {
    loan *own = handle_of(self);
    if (own->is_mapped) WAITING(lw_array_unmap(own->array));
    handle_object_destroy(self);
}

static lw_status export_address(loan *own) {
    uint64_t offset, start;
    void *memory;
    own->exported = lw_keep(lw_array_buffer(own->array, &offset));
    lw_status status = lw_buffer_native(own->exported, &memory, &start);
    if (status == LW_OK) status = lw_buffer_expose(own->exported);
    if (status != LW_OK) return status;

    if (lw_array_size(own->array) > 0) own->first_item = (char *)memory + start + offset;

    // All streams then follow the work on it, since some consumers ignore the one that they are
    // told.
    LW_AUTO(lw_device) *device = lw_array_device(own->array);
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    return lw_buffer_touch(own->exported, stream);
}

static lw_status map_address(loan *own) {
    lw_status status = lw_array_map(own->array, (void **)&own->first_item);
    own->is_mapped = status == LW_OK;
    return status;
}

static bool is_on_host(lw_array *x) {
    int64_t answer;
    LW_AUTO(lw_device) *device = lw_array_device(x);
    return lw_device_property(device, "host_memory", &answer) == LW_OK && answer;
}

CONSTRUCTOR(_Loan, "x, /, *, to_host",
            "Keeps x's memory in place, for its device or for the host. A loan to the host is a\n"
            "buffer of all the bytes that x's items span.") {
    lw_array *x;
    int32_t to_host;
    READ(ARRAY(x), FLAG(to_host));
    bool mapped = to_host && !is_on_host(x);

    loan *own = calloc(1, sizeof *own);
    if (!own) return PyErr_NoMemory();

    own->array = lw_array_retain(x);
    own->is_to_host = to_host;
    measure(lw_array_ndim(x), lw_array_shape(x), lw_array_strides(x),
            lw_dtype_size(lw_array_dtype(x)), &own->bytes);

    OWNED *made = WRAP(loan_type, loan, own);
    if (!made || !succeeded(WAITING(mapped ? map_address(own) : export_address(own)))) return NULL;
    return Py_NewRef(made);
}

static PyObject *get_address(PyObject *self, UNUSED void *closure) {
    return PyLong_FromVoidPtr(((loan *)handle_of(self))->first_item);
}

static PyObject *get_offset(PyObject *self, UNUSED void *closure) {
    return PyLong_FromLongLong(((loan *)handle_of(self))->bytes.before);
}

static int loan_buffer(PyObject *self, Py_buffer *out, int flags) {
    static char no_items;
    loan *own = handle_of(self);
    if (!own->is_to_host) {
        out->obj = NULL;
        PyErr_SetString(PyExc_BufferError, "the memory is not lent to the host");
        return -1;
    }

    char *start = own->first_item ? own->first_item - own->bytes.before : &no_items;
    return PyBuffer_FillInfo(out, self, start, own->bytes.before + own->bytes.after,
                             !lw_array_writable(own->array), flags);
}

// Borrowing

// Any thread may call it. What an interpreter that is gone owned is left alone.
static void release_owner(void *owner) {
    if (!Py_IsInitialized()) return;

    PyGILState_STATE state = enter_python();
    Py_DECREF((PyObject *)owner);
    PyGILState_Release(state);
}

typedef struct borrowed {
    PyObject *owner;
    uint64_t address;
    lw_dtype dtype;
    integer_list shape, strides;
    lw_device *device;
    int32_t on_host, read_only;
} borrowed;

// Takes over a reference to the owner, unless it fails.
static lw_buffer *wrap(const borrowed *memory, span bytes) {
    void *start = (void *)(uintptr_t)(memory->address - (uint64_t)bytes.before);
    uint64_t size = (uint64_t)(bytes.before + bytes.after);
    return memory->on_host
               ? lw_buffer_wrap_host(memory->device, start, size, release_owner, memory->owner)
               : lw_buffer_from_native(memory->device, start, 0, size, release_owner,
                                       memory->owner);
}

// Takes over the buffer.
static lw_array *array_over(lw_buffer *given, const borrowed *memory, span bytes) {
    LW_AUTO(lw_buffer) *buffer = given;
    if (!memory->on_host && lw_buffer_expose(buffer) != LW_OK) return NULL;

    LW_AUTO(lw_array) *made =
        lw_array_from_buffer(memory->device, memory->dtype, memory->shape.count,
                             memory->shape.items, memory->strides.items, buffer, bytes.before);
    return memory->read_only ? lw_read_only(made) : lw_array_retain(made);
}

FUNCTION(_borrow, "owner, address, dtype, shape, strides, device, /, *, on_host, read_only",
         "An array over memory that lasts as long as `owner`, with its first item at `address`.") {
    borrowed memory;
    READ(OBJECT(memory.owner), UNSIGNED(memory.address), DTYPE(memory.dtype), EXTENTS(memory.shape),
         EXTENTS(memory.strides), DEVICE(memory.device), FLAG(memory.on_host),
         FLAG(memory.read_only));

    span bytes;
    if (memory.strides.count != memory.shape.count ||
        !measure(memory.shape.count, memory.shape.items, memory.strides.items,
                 lw_dtype_size(memory.dtype), &bytes))
        return PyErr_Format(PyExc_ValueError, "the strides do not fit the shape");

    Py_INCREF(memory.owner);
    lw_buffer *buffer = WAITING(wrap(&memory, bytes));
    if (!buffer) Py_DECREF(memory.owner);
    return array_object(WAITING(array_over(buffer, &memory, bytes)));
}

FUNCTION(_address, "memory, /", "Where the first item of a memoryview is.") {
    PyObject *memory;
    READ(OBJECT(memory));

    Py_buffer buffer;
    if (PyObject_GetBuffer(memory, &buffer, PyBUF_RECORDS_RO) < 0) return NULL;

    PyObject *address = PyLong_FromVoidPtr(buffer.buf);
    PyBuffer_Release(&buffer);
    return address;
}

FUNCTION(_locate, "backend, address, /", "The index of the backend's device that has the memory.") {
    const char *backend;
    uint64_t address;
    READ(TEXT(backend), UNSIGNED(address));

    int32_t index = 0;
    if (!succeeded(WAITING(lw_backend_locate(backend, (void *)(uintptr_t)address, &index))))
        return NULL;
    return PyLong_FromLong(index);
}

// Promises

FUNCTION(freeze, "x, /",
         "Promises that other code will not write x, whose memory it shares. Operations on x are\n"
         "then deferred and fused again, until it is thawed.") {
    lw_array *x;
    READ(ARRAY(x));
    return none_unless_failed(WAITING(lw_array_freeze(x)));
}

FUNCTION(thaw, "x, /", "Takes back the promise of freeze. Pending results keep their values.") {
    lw_array *x;
    READ(ARRAY(x));
    return none_unless_failed(WAITING(lw_array_thaw(x)));
}

FUNCTION(to_shared, "x, /, *, device=None",
         "A copy of x, by default on its device, in memory that numpy.asarray uses as it is.") {
    lw_array *x;
    lw_device *chosen = NULL;
    READ(ARRAY(x), OTHER_DEVICE(chosen));

    LW_AUTO(lw_device) *device = device_like(x, chosen);
    return array_object(WAITING(lw_to_shared(x, device)));
}

bool add_foreign(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"address", get_address, NULL, "Where the first item is; 0 if there is none."},
        {"offset", get_offset, NULL, "Where the first item is in the buffer."},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, py__Loan_slot},     {Py_tp_doc, (void *)py__Loan_doc},
        {Py_tp_dealloc, loan_destroy},  {Py_tp_getset, attributes},
        {Py_bf_getbuffer, loan_buffer}, {0},
    };
    static PyMethodDef functions[] = {
        ROW(_borrow), ROW(_address), ROW(_locate), ROW(freeze), ROW(thaw), ROW(to_shared), {0},
    };

    return PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise._core._Loan", 0, slots, &loan_type);
}
