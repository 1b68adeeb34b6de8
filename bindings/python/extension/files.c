// Arrays in files.
#include "arguments.h"

FUNCTION(load, "path, /, *, device=None", "The array in a .npy file.") {
    OWNED *path = NULL;
    lw_device *device;
    READ(PATH(path), DEVICE(device));

    const char *name = PyBytes_AsString(path);
    return array_object(READING(lw_load(device, name)));
}

FUNCTION(save, "path, x, /", "Saves x as a .npy file, which is replaced whole or not at all.") {
    OWNED *path = NULL;
    lw_array *x;
    READ(PATH(path), ARRAY(x));

    const char *name = PyBytes_AsString(path);
    return none_unless_failed(READING(lw_save(x, name)));
}

bool add_files(PyObject *module) {
    static PyMethodDef functions[] = {ROW(load), ROW(save), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
