// Program and Kernel: code that the user writes whole.
#include "arguments.h"

static PyTypeObject *program_type, *kernel_type;

// Options

// The library's options, and the memory and objects that they point into.
typedef struct build {
    lw_program_options options;
    dtype_list structs;
    PyObject *template_pairs, *words;
    lw_template_argument *templates;
    double (*constants)[2]; // Room for a number of any dtype, for each template.
    const char **compiler_options;
} build;

#define BUILD __attribute__((cleanup(build_cleanup))) build

static void build_cleanup(build *own) {
    dtype_list_cleanup(&own->structs);
    Py_XDECREF(own->template_pairs);
    Py_XDECREF(own->words);
    PyMem_Free(own->templates);
    PyMem_Free(own->constants);
    PyMem_Free(own->compiler_options);
}

static bool read_template(PyObject *pair, double constant[2], lw_template_argument *out) {
    PyObject *given;
    if (!PyArg_ParseTuple(pair, "sO", &out->name, &given)) return false;

    OWNED *operand = operand_of(given, false);
    lw_array *scalar = operand ? array_of(operand) : NULL;
    if (!scalar) return !PyErr_Occurred() && as_dtype(given, &out->dtype);

    out->dtype = lw_array_dtype(scalar);
    out->value = constant;
    if (lw_dtype_kind(out->dtype) == LW_KIND_STRUCT) return expected("a number or a dtype", given);
    return succeeded(CALLING(lw_array_read(scalar, constant, lw_dtype_size(out->dtype))));
}

static bool as_templates(PyObject *given, void *out) {
    build *own = out;
    if (!PyDict_Check(given)) return expected("a dict", given);
    if (!(own->template_pairs = PyDict_Items(given))) return false;

    Py_ssize_t count = PyList_Size(own->template_pairs);
    own->templates = PyMem_Calloc((size_t)count, sizeof *own->templates);
    own->constants = PyMem_Calloc((size_t)count, sizeof *own->constants);
    if (!own->templates || !own->constants) return PyErr_NoMemory();

    own->options.template_count = (int32_t)count;
    own->options.templates = own->templates;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *pair = PyList_GetItem(own->template_pairs, i);
        if (!read_template(pair, own->constants[i], &own->templates[i])) return false;
    }
    return true;
}

static bool as_compiler_options(PyObject *given, void *out) {
    build *own = out;
    if (PyUnicode_Check(given)) return expected("a sequence of words", given);
    if (!(own->words = PySequence_Tuple(given))) return false;

    Py_ssize_t count = PyTuple_Size(own->words);
    own->compiler_options = PyMem_Calloc((size_t)count, sizeof *own->compiler_options);
    if (!own->compiler_options) return PyErr_NoMemory();

    own->options.compiler_option_count = (int32_t)count;
    own->options.compiler_options = own->compiler_options;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!as_text(PyTuple_GetItem(own->words, i), &own->compiler_options[i])) return false;
    return true;
}

static const lw_program_options *options_of(build *own) {
    own->options.size = sizeof own->options;
    own->options.struct_count = own->structs.count;
    own->options.structs = own->structs.items;
    return &own->options;
}

// Program

CONSTRUCTOR(
    Program,
    "source, /, *, name='program', device=None, native=False, structs=None, templates=None, "
    "options=None",
    "Compiles kernels: portable ones or, if `native`, those in the backend's own dialect.\n\n"
    "`structs` are the struct dtypes that the source names, `templates` a dict from names\n"
    "to dtypes or numbers, and `options` words for the compiler. Errors give `name`.") {
    const char *source, *name = "program";
    lw_device *device;
    int32_t is_native = false;
    BUILD own = {0};
    READ(TEXT(source), TEXT(name), DEVICE(device), FLAG(is_native), DTYPES(own.structs),
         PARAMETER(as_templates, build, own), PARAMETER(as_compiler_options, build, own));

    __auto_type create = is_native ? lw_program_create_native : lw_program_create;
    return WRAP(program_type, lw_program, WAITING(create(device, name, source, options_of(&own))));
}

FUNCTION(load, "binary, /, *, device=None, structs=None",
         "A Program of PTX, a cubin, or a native program's `binary`. It is code, and is trusted.") {
    PyObject *binary;
    lw_device *device;
    BUILD own = {0};
    READ(OBJECT(binary), DEVICE(device), DTYPES(own.structs));

    char *bytes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(binary, &bytes, &size) < 0) return NULL;
    return WRAP(program_type, lw_program,
                WAITING(lw_program_load(device, bytes, (uint64_t)size, options_of(&own))));
}

static PyObject *get_log(PyObject *self, UNUSED void *closure) {
    return text_object(lw_program_log(handle_of(self)));
}

static PyObject *get_binary(PyObject *self, UNUSED void *closure) {
    const void *binary;
    uint64_t size;
    if (!succeeded(lw_program_binary(handle_of(self), &binary, &size))) return NULL;
    return PyBytes_FromStringAndSize(binary, (Py_ssize_t)size);
}

METHOD(kernel, "name, signature=None, /",
       "The Kernel `name`. A native one needs its parameters: 'const float *x, int32_t n'.") {
    const char *name, *signature = NULL;
    READ(TEXT(name), TEXT(signature));
    return WRAP(kernel_type, lw_kernel,
                WAITING(lw_program_kernel(handle_of(call->self), name, signature)));
}

static lw_array *variable_as_array(lw_program *program, const char *name, lw_dtype dtype) {
    LW_AUTO(lw_device) *device = lw_program_device(program);
    LW_AUTO(lw_buffer) *buffer = lw_program_global(program, name);
    if (!buffer) return NULL;

    int64_t count = (int64_t)lw_buffer_size(buffer) / lw_dtype_size(dtype);
    return lw_array_from_buffer(device, dtype, 1, &count, NULL, buffer, 0);
}

METHOD(variable, "name, dtype, /", "A 1-d array over its constant memory or global variable.") {
    const char *name;
    lw_dtype dtype;
    READ(TEXT(name), DTYPE(dtype));
    return array_object(CALLING(variable_as_array(handle_of(call->self), name, dtype)));
}

// Kernel

static bool fill_grid(const integer_list *groups, const integer_list *group_size, lw_grid *out) {
    out->ndim = groups->count > group_size->count ? groups->count : group_size->count;
    if (out->ndim > (int32_t)COUNT_OF(out->groups))
        return PyErr_Format(PyExc_ValueError, "a grid has at most 3 axes, not %d", out->ndim);

    for (int32_t axis = 0; axis < (int32_t)COUNT_OF(out->groups); axis++) {
        out->groups[axis] = axis < groups->count ? groups->items[axis] : 1;
        out->group_size[axis] = axis < group_size->count ? group_size->items[axis] : 1;
    }
    return true;
}

SLOT_FUNCTION(Kernel, "*arguments, groups, group_size, local_bytes=0", "") {
    ARRAY_LIST arguments = {0};
    integer_list groups, group_size;
    lw_grid grid = {.size = sizeof grid};
    // A kernel may write any array, so none is made for it of a list.
    READ(PARAMETER(as_operands, array_list, arguments), EXTENTS(groups), EXTENTS(group_size),
         UNSIGNED(grid.local_bytes));
    if (!fill_grid(&groups, &group_size, &grid)) return NULL;

    lw_kernel *kernel = handle_of(call->self);
    return none_unless_failed(
        CALLING(lw_kernel_apply(kernel, &grid, arguments.count, arguments.items)));
}

METHOD(get_property, "name, /",
       "A fixed fact, such as 'max_group_size' or 'preferred_group_size'.") {
    const char *name;
    READ(TEXT(name));

    int64_t value;
    if (!succeeded(lw_kernel_property(handle_of(call->self), name, &value))) return NULL;
    return PyLong_FromLongLong(value);
}

bool add_programs(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"log", get_log, NULL, "What the compiler said."},
        {"binary", get_binary, NULL, "The code that the compiler gave."},
        {0},
    };
    static PyMethodDef program_methods[] = {
        ROW_WITH(load, METH_STATIC),
        ROW(kernel),
        ROW(variable),
        {0},
    };
    static PyType_Slot program_slots[] = {
        CONSTRUCTOR_SLOTS(Program),
        {Py_tp_getset, attributes},
        {Py_tp_methods, program_methods},
        {0},
    };
    static PyMethodDef kernel_methods[] = {ROW(get_property), {0}};
    static PyType_Slot kernel_slots[] = {
        {Py_tp_doc, "A kernel of a Program, which is launched by calling it:\n\n"
                    "    kernel(*arguments, groups, group_size, local_bytes=0)\n\n"
                    "A pointer takes an array, a value a scalar, and local memory its bytes."},
        {Py_tp_dealloc, handle_object_destroy},
        {Py_tp_call, py_Kernel_slot},
        {Py_tp_methods, kernel_methods},
        {0},
    };

    return add_type(module, "lanewise.Program", 0, program_slots, &program_type) &&
           add_type(module, "lanewise.Kernel", Py_TPFLAGS_DISALLOW_INSTANTIATION, kernel_slots,
                    &kernel_type);
}
