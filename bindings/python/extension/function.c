// Functions of items: the user's, the built-in ones, and formulas of them.
#include "arguments.h"
#include "array/operators.h"
#include "recipes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

PyTypeObject *function_type;

static PyObject *function_recipe(const char *name, const char *source, const dtype_list *structs) {
    OWNED *dtypes = PyTuple_New(structs->count);
    for (int32_t i = 0; dtypes && i < structs->count; i++) {
        PyObject *dtype = dtype_object(structs->items[i]);
        if (!dtype || PyTuple_SetItem(dtypes, i, dtype) < 0) return NULL;
    }
    return dtypes ? CONVERT("function_recipe", "ssO", name, source, dtypes) : NULL;
}

CONSTRUCTOR(Function, "name, source, /, *, structs=None",
            "The function `name` that `source` defines, in the snippet language, a subset of C:\n\n"
            "    gate = Function('gate', 'float gate(float x) { return x > 0.5f ? x : 0; }')\n\n"
            "Calling it maps it over arrays and scalars, and fuses as a built-in function does.\n"
            "`structs` are the struct dtypes that the source names.") {
    const char *name, *source;
    DTYPE_LIST structs = {0};
    READ(TEXT(name), TEXT(source), DTYPES(structs));

    PyObject *made = WRAP(function_type, lw_function,
                          lw_function_create(name, source, structs.count, structs.items));
    return made ? with_recipe(made, function_recipe(name, source, &structs)) : NULL;
}

static PyObject *map(lw_function *function, const char *name, PyObject *arguments) {
    ARRAY_LIST operands = {0};
    OWNED *adapted = adapt_for_map(name, arguments);
    if (!adapted || !as_operands(adapted, &operands)) return NULL;

    int32_t arity = lw_function_arity(function);
    if (operands.count != arity)
        return PyErr_Format(PyExc_TypeError, "the function takes %d arguments, not %d", arity,
                            operands.count);
    return array_object(CALLING(lw_map(function, operands.count, operands.items)));
}

static PyObject *function_call(PyObject *self, PyObject *positional, PyObject *keywords) {
    if (keywords && PyDict_Size(keywords) > 0)
        return PyErr_Format(PyExc_TypeError, "a Function takes no keyword arguments");

    return map(handle_of(self), "Function", positional);
}

static PyObject *get_dtype(PyObject *self, UNUSED void *closure) {
    return dtype_object(lw_function_dtype(handle_of(self)));
}

// Each built-in function is the state of a module of its own. Python shows and pickles a C function
// as a plain one, and not as a method, only if its `self` is a module.
typedef struct builtin {
    operation op;
    PyMethodDef definition;
    char doc[256];
} builtin;

static PyObject *call_builtin(PyObject *holder, PyObject *const *arguments, Py_ssize_t count,
                              PyObject *keywords) {
    const operation *op = &((const builtin *)PyModule_GetState(holder))->op;
    if (keywords && Py_SIZE(keywords) > 0)
        return PyErr_Format(PyExc_TypeError, "%s() takes no keyword arguments", op->name);

    PyObject *made = apply_directly(op, count, arguments);
    if (made || PyErr_Occurred()) return made;

    OWNED *given = tuple_of(count, arguments);
    return given ? map(op->function, op->name, given) : NULL;
}

static bool add_builtin(PyObject *module, const char *name) {
    static PyModuleDef holders = {PyModuleDef_HEAD_INIT, "builtin", .m_size = sizeof(builtin)};
    static const char *const signatures[] = {"", "x", "x1, x2", "x1, x2, x3"};

    OWNED *module_name = PyModule_GetNameObject(module);
    OWNED *holder = module_name ? PyModule_Create(&holders) : NULL;
    if (!holder) return false;

    builtin *own = PyModule_GetState(holder);
    lw_function *function = lw_function_find(name);
    bool gives_view = strcmp(name, "real") == 0 || strcmp(name, "imag") == 0;
    own->op = (operation){name, lw_function_arity(function), !gives_view, .function = function};
    own->definition = (PyMethodDef){name, (PyCFunction)(void (*)(void))call_builtin,
                                    METH_FASTCALL | METH_KEYWORDS, own->doc};

    const char *signature = signatures[own->op.arity];
    if (strcmp(name, "where") == 0) signature = "condition, x1, x2";
    snprintf(own->doc, sizeof own->doc,
             "%s(%s, /)\n--\n\n`%s`, item by item. Operands are broadcast and promoted together. "
             "Numbers,\nlists and NumPy's arrays will do.",
             name, signature, name);

    // The function reads its definition as it is freed, so the holder must outlive it.
    OWNED *made = PyCFunction_NewEx(&own->definition, Py_NewRef(holder), module_name);
    return made && PyModule_AddObjectRef(module, name, made) == 0;
}

static lw_array *highest_of(lw_dtype dtype) {
    if (dtype == LW_BOOL) return lw_bool(true);
    return is_floating(dtype) ? lw_float(INFINITY) : lw_uint(UINT64_MAX);
}

static lw_array *clip(lw_array *x, lw_array *low, lw_array *high) {
    if (!low && !high) return lw_copy(x);
    if (high) return lw_clip(x, low ? low : x, high);

    LW_AUTO(lw_array) *highest = highest_of(lw_array_dtype(x));
    return lw_clip(x, low, highest);
}

FUNCTION(clip, "x, /, min=None, max=None", "x's items, held between the bounds, in x's dtype.") {
    lw_array *x;
    LW_AUTO(lw_array) *low = NULL, *high = NULL;
    READ(INPUT(x), BOUND(low), BOUND(high));
    return array_object(CALLING(clip(x, low, high)));
}

FUNCTION(_astype, "x, dtype, /", "A new array of x's items, converted.") {
    lw_array *x;
    lw_dtype dtype;
    READ(INPUT(x), DTYPE(dtype));
    return array_object(CALLING(lw_astype(x, dtype)));
}

static bool as_room_for_each(PyObject *given, void *out) {
    return array_list_reserve(out, PyTuple_Size(given));
}

FUNCTION(zip, "dtype, /, *fields", "An array of structs, from an operand for each field.") {
    lw_dtype dtype;
    ARRAY_LIST fields = {0};
    READ(DTYPE(dtype), PARAMETER(as_room_for_each, array_list, fields));

    // Python's numbers must fit their fields. lw_zip refuses an operand that has no field.
    bool is_struct = lw_dtype_kind(dtype) == LW_KIND_STRUCT;
    for (int32_t i = 0; i < fields.count; i++) {
        lw_field field = {.dtype = LW_INFER};
        if (is_struct && i < lw_dtype_field_count(dtype)) lw_dtype_field(dtype, i, &field, NULL);

        PyObject *given = call->arguments[1 + i];
        if (!as_item(call, given, field.dtype, &fields.items[i])) return NULL;
    }
    return array_object(CALLING(lw_zip(dtype, fields.count, fields.items)));
}

FUNCTION(_formula, "text, device, names, operands, /", "formula, with a tuple of names.") {
    const char *text;
    lw_device *device;
    PyObject *given;
    ARRAY_LIST operands = {0};
    READ(TEXT(text), DEVICE(device), OBJECT(given), OPERANDS(operands));
    if (!PyTuple_Check(given) || PyTuple_Size(given) != operands.count)
        return expected("a tuple with a name for each operand", given), NULL;

    const char **names = PyMem_Calloc((size_t)operands.count, sizeof *names);
    if (!names) return PyErr_NoMemory();

    bool is_read = true;
    for (int32_t i = 0; is_read && i < operands.count; i++)
        is_read = as_text(PyTuple_GetItem(given, i), &names[i]);

    lw_array *value =
        is_read ? CALLING(lw_eval(device, text, operands.count, names, operands.items)) : NULL;
    PyMem_Free(names);
    return is_read ? array_object(value) : NULL;
}

bool add_functions(PyObject *module) {
    static PyGetSetDef attributes[] = {{"dtype", get_dtype, NULL, "What it returns."}, {0}};
    static PyType_Slot slots[] = {
        CONSTRUCTOR_SLOTS(Function),
        {Py_tp_call, function_call},
        {Py_tp_getset, attributes},
        {Py_tp_methods, recipe_methods},
        {0},
    };
    static PyMethodDef functions[] = {ROW(clip), ROW(_astype), ROW(zip), ROW(_formula), {0}};

    if (!add_type(module, "lanewise.Function", 0, slots, &function_type)) return false;
    for (int32_t i = 0; i < lw_builtin_count(); i++)
        if (!add_builtin(module, lw_builtin_name(i))) return false;

    // This clip, whose bounds are optional, replaces the table's.
    return PyModule_AddFunctions(module, functions) == 0;
}
