// DLPack's tensors in Python's capsules. A consumer renames the capsule whose tensor it takes.
#include "arguments.h"

static const char versioned_name[] = "dltensor_versioned", legacy_name[] = "dltensor";
static const char used_versioned_name[] = "used_dltensor_versioned";
static const char used_legacy_name[] = "used_dltensor";

static void delete_versioned(void *tensor) {
    lw_dlpack_delete(tensor);
}

static void delete_legacy(void *tensor) {
    lw_dlpack_delete_legacy(tensor);
}

static void delete_unless_taken(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, versioned_name))
        WAITING(delete_versioned(PyCapsule_GetPointer(capsule, versioned_name)));
    else if (PyCapsule_IsValid(capsule, legacy_name))
        WAITING(delete_legacy(PyCapsule_GetPointer(capsule, legacy_name)));
}

// The protocol names BufferError for what cannot be exchanged.
static PyObject *raise_exchange_failure(void) {
    if (lw_error_status() != LW_ERROR_UNSUPPORTED) return raise_failure();

    return PyErr_Format(PyExc_BufferError, "%s", lw_error_message());
}

FUNCTION(_to_capsule, "x, stream, /, *, versioned, is_copy",
         "Exports x, ordered before `stream`.") {
    lw_array *x;
    int64_t stream;
    int32_t versioned, is_copy;
    READ(ARRAY(x), INTEGER(stream), FLAG(versioned), FLAG(is_copy));

    void *tensor =
        WAITING(versioned ? (void *)lw_to_dlpack(x, stream) : lw_to_dlpack_legacy(x, stream));
    if (!tensor) return raise_exchange_failure();
    if (versioned && is_copy) lw_dlpack_mark_copy(tensor);

    const char *name = versioned ? versioned_name : legacy_name;
    PyObject *capsule = PyCapsule_New(tensor, name, delete_unless_taken);
    if (!capsule) WAITING((versioned ? delete_versioned : delete_legacy)(tensor));
    return capsule;
}

FUNCTION(_from_capsule, "capsule, device, /", "Imports a tensor that is on `device`.") {
    PyObject *capsule;
    lw_device *device;
    READ(OBJECT(capsule), DEVICE(device));

    bool versioned = PyCapsule_IsValid(capsule, versioned_name);
    const char *name = versioned ? versioned_name : legacy_name;
    if (!PyCapsule_IsValid(capsule, name))
        return PyErr_Format(PyExc_BufferError, "%R is no unused capsule of DLPack's", capsule);

    // It is taken while the GIL is held, so that no other thread takes it too.
    void *tensor = PyCapsule_GetPointer(capsule, name);
    PyCapsule_SetName(capsule, versioned ? used_versioned_name : used_legacy_name);
    lw_array *made =
        WAITING(versioned ? lw_from_dlpack(device, tensor) : lw_from_dlpack_legacy(device, tensor));
    if (made) return array_object(made);

    PyCapsule_SetName(capsule, name);
    return raise_exchange_failure();
}

FUNCTION(_dlpack_device, "device, /", "DLPack's (type, id, stream) for a device.") {
    lw_device *device;
    READ(DEVICE(device));

    int32_t type, id;
    int64_t stream;
    if (lw_dlpack_device(device, &type, &id, &stream) != LW_OK) return raise_exchange_failure();
    return Py_BuildValue("iiL", type, id, (long long)stream);
}

bool add_dlpack(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(_to_capsule),
        ROW(_from_capsule),
        ROW(_dlpack_device),
        {0},
    };
    return PyModule_AddFunctions(module, functions) == 0 &&
           PyModule_AddIntConstant(module, "_DLPACK_CPU", LW_DLPACK_CPU) == 0 &&
           PyModule_AddIntConstant(module, "_DLPACK_CUDA", LW_DLPACK_CUDA) == 0 &&
           PyModule_AddIntConstant(module, "_DLPACK_PINNED", LW_DLPACK_PINNED) == 0 &&
           PyModule_AddIntConstant(module, "_DLPACK_OPENCL", LW_DLPACK_OPENCL) == 0 &&
           PyModule_AddIntConstant(module, "_DLPACK_MANAGED", LW_DLPACK_MANAGED) == 0;
}
