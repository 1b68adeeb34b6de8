// lanewise._core: the library's public functions, for Python.
#include "binding.h"

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "lanewise._core",
    .m_doc = "The part of lanewise that calls the C library.",
    .m_size = -1,
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static module_part *const parts[] = {
        add_calls,       add_dtypes,    add_devices,       add_streams,
        add_arrays,      add_functions, add_operator_type, add_array_functions,
        add_host_memory, add_foreign,   add_dlpack,        add_programs,
        add_files,       add_flatten,   add_recordings,    add_shortcuts,
    };

    OWNED *module = PyModule_Create(&definition);
    if (!module || PyModule_AddStringConstant(module, "_version", lw_version()) < 0) return NULL;

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i](module)) return NULL;
    return Py_NewRef(module);
}
