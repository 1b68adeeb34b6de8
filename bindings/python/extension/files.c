// Arrays in files, for lanewise._files. A file is a path, or a tuple of a Python file object, its
// name and whether it may be asked to seek.
#include "arguments.h"

#include <string.h>

// Python's file objects as an lw_io

// Ends a callback: gives `count`, or -1 if Python has raised an exception, which stays set.
static int64_t leave_python(PyGILState_STATE state, int64_t count) {
    if (PyErr_Occurred()) {
        lw_error_set(LW_ERROR_FILE, "the file object has raised an exception");
        count = -1;
    }
    PyGILState_Release(state);
    return count;
}

static int64_t read_into(PyObject *file, void *buffer, uint64_t size) {
    OWNED *bytes = PyObject_CallMethod(file, "read", "K", (unsigned long long)size);
    Py_buffer got;
    if (!bytes || PyObject_GetBuffer(bytes, &got, PyBUF_SIMPLE) < 0) return -1;

    int64_t count = got.len;
    memcpy(buffer, got.buf, (uint64_t)count < size ? (uint64_t)count : size);
    PyBuffer_Release(&got);
    return count;
}

// Many a file object that is not raw gives no count.
static int64_t write_from(PyObject *file, const void *buffer, uint64_t size) {
    OWNED *count = PyObject_CallMethod(file, "write", "y#", buffer, (Py_ssize_t)size);
    return !count ? -1 : count == Py_None ? (int64_t)size : PyLong_AsLongLong(count);
}

static int64_t seek_in(PyObject *file, int64_t offset, int32_t whence) {
    OWNED *moved = PyObject_CallMethod(file, "seek", "Li", (long long)offset, whence);
    OWNED *position = moved ? PyObject_CallMethod(file, "tell", NULL) : NULL;
    return position ? PyLong_AsLongLong(position) : -1;
}

static int64_t read_object(void *file, void *buffer, uint64_t size) {
    PyGILState_STATE state = enter_python();
    return leave_python(state, read_into(file, buffer, size));
}

static int64_t write_object(void *file, const void *buffer, uint64_t size) {
    PyGILState_STATE state = enter_python();
    return leave_python(state, write_from(file, buffer, size));
}

static int64_t seek_object(void *file, int64_t offset, int32_t whence) {
    PyGILState_STATE state = enter_python();
    return leave_python(state, seek_in(file, offset, whence));
}

// Borrows from the argument that it was read from.
typedef struct file_argument {
    const char *path; // NULL for a file object.
    lw_io io;
} file_argument;

static bool as_file(PyObject *given, void *out) {
    file_argument *file = out;
    *file = (file_argument){.io = {sizeof(lw_io), .read = read_object, .write = write_object}};
    if (!PyTuple_Check(given)) return PyArg_Parse(given, "y", &file->path);

    int seeks;
    if (!PyArg_ParseTuple(given, "Oyp", &file->io.context, &file->io.name, &seeks)) return false;
    if (seeks) file->io.seek = seek_object;
    return true;
}

#define FILE_ARGUMENT(variable) PARAMETER(as_file, file_argument, variable)

// What a file object has raised comes before the library's failure.
static PyObject *fail(void) {
    return PyErr_Occurred() ? NULL : raise_failure();
}

// Loading. A reader is a capsule, whose context is the file.

static const char reader_name[] = "lanewise.reader";

static void destroy_reader(PyObject *capsule) {
    lw_reader_release(PyCapsule_GetPointer(capsule, reader_name));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static bool as_reader(PyObject *given, void *out) {
    return (*(lw_reader **)out = PyCapsule_GetPointer(given, reader_name)) != NULL;
}

#define READER(variable) PARAMETER(as_reader, lw_reader *, variable)

FUNCTION(_open_reader, "file, raw_dtype=None, /", "A reader of a .npy or .npz file.") {
    PyObject *given;
    file_argument file;
    lw_reader_options options = {sizeof options};
    READ(OBJECT(given), DTYPE(options.raw_dtype));
    if (!as_file(given, &file)) return NULL;

    LW_AUTO(lw_reader) *reader = WAITING(file.path ? lw_reader_open(file.path, &options)
                                                   : lw_reader_open_io(&file.io, &options));
    PyObject *capsule = reader ? PyCapsule_New(reader, reader_name, destroy_reader) : fail();
    if (!capsule) return NULL;

    lw_reader_retain(reader);
    PyCapsule_SetContext(capsule, Py_NewRef(given));
    return capsule;
}

FUNCTION(_archive_names, "reader, /", "The names in an archive, or None for a .npy file.") {
    lw_reader *reader;
    READ(READER(reader));
    if (!lw_reader_is_archive(reader)) Py_RETURN_NONE;

    PyObject *names = PyList_New(lw_reader_count(reader));
    for (int64_t i = 0; names && i < lw_reader_count(reader); i++) {
        PyObject *name = PyBytes_FromString(lw_reader_name(reader, i));
        if (!name || PyList_SetItem(names, i, name) < 0) Py_CLEAR(names);
    }
    return names;
}

// It uses no array that another thread can reach, so none need wait for a slow pipe.
FUNCTION(_load, "reader, index, device, /", "The array with this index among the names.") {
    lw_reader *reader;
    int64_t index;
    lw_device *device;
    READ(READER(reader), INTEGER(index), DEVICE(device));

    const char *name = lw_reader_name(reader, index);
    lw_array *array = name ? WAITING(lw_reader_load(device, reader, name)) : NULL;
    return array ? array_object(array) : fail();
}

// Saving

FUNCTION(_save, "file, x, /", "Saves x as a .npy file.") {
    file_argument file;
    lw_array *x;
    READ(FILE_ARGUMENT(file), ARRAY(x));

    lw_status status = WAITING(file.path ? lw_save(x, file.path) : lw_save_to(x, &file.io));
    return status == LW_OK ? Py_NewRef(Py_None) : fail();
}

static lw_status save_archive(const file_argument *file, const char *const *names,
                              const array_list *arrays, int32_t compressed) {
    const lw_archive_options *options = LW_OPTIONS(lw_archive_options, .compressed = compressed);
    return file->path ? lw_save_archive(arrays->count, names, arrays->items, file->path, options)
                      : lw_save_archive_to(arrays->count, names, arrays->items, &file->io, options);
}

FUNCTION(_save_archive, "file, names, arrays, compressed, /", "Saves the arrays as a .npz file.") {
    file_argument file;
    PyObject *given;
    ARRAY_LIST arrays = {0};
    int32_t compressed;
    READ(FILE_ARGUMENT(file), OBJECT(given), ARRAYS(arrays), FLAG(compressed));

    const char **names = PyMem_Calloc((size_t)arrays.count + 1, sizeof *names);
    if (!names) return PyErr_NoMemory();

    bool is_done = true;
    for (int32_t i = 0; is_done && i < arrays.count; i++) {
        PyObject *name = PyTuple_GetItem(given, i);
        is_done = name && as_text(name, &names[i]);
    }
    is_done = is_done && WAITING(save_archive(&file, names, &arrays, compressed)) == LW_OK;

    PyMem_Free(names);
    return is_done ? Py_NewRef(Py_None) : fail();
}

bool add_files(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(_open_reader), ROW(_archive_names), ROW(_load), ROW(_save), ROW(_save_archive), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
