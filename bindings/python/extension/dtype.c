// DType, of which there is one object for each dtype, and the questions about dtypes.
#include "arguments.h"

PyTypeObject *dtype_type;

static PyObject *objects_by_number;

static lw_dtype number_of(PyObject *self) {
    return (lw_dtype)(intptr_t)handle_of(self);
}

PyObject *dtype_object(lw_dtype dtype) {
    if (dtype == LW_DTYPE_FAILED) return raise_failure();

    OWNED *number = PyLong_FromLong(dtype);
    if (!number) return NULL;

    PyObject *known = PyDict_GetItem(objects_by_number, number);
    if (known) return Py_NewRef(known);

    OWNED *made = handle_object_create(dtype_type, (void *)(intptr_t)dtype, NULL);
    return made && PyDict_SetItem(objects_by_number, number, made) == 0 ? Py_NewRef(made) : NULL;
}

// Classes such as `float` and `numpy.float32` are found again without a call of Python.
static PyObject *dtype_for(PyObject *given) {
    enum { MOST_CLASSES = 48 };
    static struct { PyObject *given, *dtype; } classes[MOST_CLASSES];
    static int count;

    for (int i = 0; i < count; i++)
        if (classes[i].given == given) return Py_NewRef(classes[i].dtype);

    PyObject *found = CONVERT("dtype", "(O)", given);
    if (found && PyType_Check(given) && count < MOST_CLASSES) {
        classes[count].given = Py_NewRef(given);
        classes[count++].dtype = Py_NewRef(found);
    }
    return found;
}

bool as_dtype(PyObject *given, void *out) {
    OWNED *own = Py_IS_TYPE(given, dtype_type) ? Py_NewRef(given) : dtype_for(given);
    if (own) *(lw_dtype *)out = number_of(own);
    return own != NULL;
}

void dtype_list_cleanup(dtype_list *list) {
    PyMem_Free(list->items);
}

bool as_dtypes(PyObject *given, void *out) {
    dtype_list *list = out;
    OWNED *tuple = PySequence_Tuple(given);
    if (!tuple) return false;

    list->count = (int32_t)PyTuple_Size(tuple);
    list->items = PyMem_Calloc((size_t)list->count, sizeof(lw_dtype));
    if (!list->items) return PyErr_NoMemory();

    for (int32_t i = 0; i < list->count; i++)
        if (!as_dtype(PyTuple_GetItem(tuple, i), &list->items[i])) return false;
    return true;
}

static bool as_dtype_or_array(PyObject *given, void *out) {
    if (!is_array(given)) return as_dtype(given, out);

    *(lw_dtype *)out = lw_array_dtype(stand_in_for(given));
    return true;
}

#define DTYPE_OR_ARRAY(variable) PARAMETER(as_dtype_or_array, lw_dtype, variable)

static PyObject *get_name(PyObject *self, UNUSED void *closure) {
    return text_object(lw_dtype_name(number_of(self)));
}

static PyObject *get_itemsize(PyObject *self, UNUSED void *closure) {
    return PyLong_FromLongLong(lw_dtype_size(number_of(self)));
}

static PyObject *get_fields(PyObject *self, UNUSED void *closure) {
    int32_t count = lw_dtype_field_count(number_of(self));
    PyObject *fields = PyTuple_New(count);
    for (int32_t i = 0; fields && i < count; i++) {
        lw_field field;
        int64_t offset;
        lw_dtype_field(number_of(self), i, &field, &offset);

        PyObject *item = CONVERT("Field", "sNiL", field.name, dtype_object(field.dtype),
                                 field.length, (long long)offset);
        if (!item || PyTuple_SetItem(fields, i, item) < 0) Py_CLEAR(fields);
    }
    return fields;
}

static PyObject *get_declaration(PyObject *self, UNUSED void *closure) {
    return take_text(lw_dtype_declaration(number_of(self)));
}

static PyObject *get_numpy_dtype(PyObject *self, UNUSED void *closure) {
    return CONVERT("to_numpy", "(O)", self);
}

static PyObject *get_kind(PyObject *self, UNUSED void *closure) {
    static const char letters[] = {
        [LW_KIND_BOOL] = 'b',  [LW_KIND_SIGNED] = 'i',  [LW_KIND_UNSIGNED] = 'u',
        [LW_KIND_FLOAT] = 'f', [LW_KIND_COMPLEX] = 'c', [LW_KIND_STRUCT] = 'V',
    };
    return PyUnicode_FromOrdinal(letters[lw_dtype_kind(number_of(self))]);
}

// The closure names an attribute of NumPy's dtype.
static PyObject *get_as_numpy(PyObject *self, void *name) {
    OWNED *dtype = get_numpy_dtype(self, NULL);
    return dtype ? PyObject_GetAttrString(dtype, name) : NULL;
}

// xarray and Dask take nothing but NumPy's dtypes, which they tell by `isinstance`.
static PyObject *get_class(PyObject *self, UNUSED void *closure) {
    return CONVERT("apparent_class", "(O)", self);
}

#define AS_NUMPY(name)                                                                             \
    { name, get_as_numpy, NULL, "As for NumPy's dtype.", name }

static PyObject *dtype_repr(PyObject *self) {
    return CONVERT("dtype_repr", "(O)", self);
}

static PyObject *dtype_str(PyObject *self) {
    return get_name(self, NULL);
}

static Py_hash_t dtype_hash(PyObject *self) {
    OWNED *name = get_name(self, NULL);
    return name ? PyObject_Hash(name) : -1;
}

// It equals whatever dtype() takes for it. Python finds all else unequal.
static PyObject *dtype_compare(PyObject *self, PyObject *other, int op) {
    if (Py_IS_TYPE(other, dtype_type) || (op != Py_EQ && op != Py_NE)) Py_RETURN_NOTIMPLEMENTED;

    OWNED *is_same = CONVERT("is_spelled", "OO", self, other);
    if (is_same == Py_False) Py_RETURN_NOTIMPLEMENTED;
    return is_same ? PyBool_FromLong(op == Py_EQ) : NULL;
}

METHOD(__reduce__, "/", "How to pickle it.") {
    return CONVERT("dtype_recipe", "(O)", call->self);
}

FUNCTION(_find_dtype, "name, /", "The number type of this name.") {
    const char *name;
    READ(TEXT(name));
    return dtype_object(lw_dtype_find(name));
}

// The field's name lasts as long as `given`.
static bool read_field(PyObject *given, lw_field *out) {
    if (!PyTuple_Check(given)) return expected("a tuple", given);

    PyObject *name, *dtype;
    return PyArg_ParseTuple(given, "OOi", &name, &dtype, &out->length) &&
           as_text(name, &out->name) && as_dtype(dtype, &out->dtype);
}

FUNCTION(_struct_dtype, "name, fields, /", "A struct, from a tuple of (name, dtype, length).") {
    const char *name;
    PyObject *given;
    READ(TEXT(name), OBJECT(given));
    if (!PyTuple_Check(given)) return expected("a tuple", given), NULL;

    Py_ssize_t count = PyTuple_Size(given);
    lw_field *fields = PyMem_Calloc((size_t)count, sizeof *fields);
    if (!fields) return PyErr_NoMemory();

    bool is_read = true;
    for (Py_ssize_t i = 0; is_read && i < count; i++)
        is_read = read_field(PyTuple_GetItem(given, i), &fields[i]);

    PyObject *made = is_read ? dtype_object(lw_dtype_struct(name, (int32_t)count, fields)) : NULL;
    PyMem_Free(fields);
    return made;
}

FUNCTION(_finfo, "type, /", "The fields of a FloatInfo.") {
    lw_dtype dtype;
    READ(DTYPE_OR_ARRAY(dtype));

    lw_float_info info = {.size = sizeof info};
    if (!succeeded(lw_finfo(dtype, &info))) return NULL;
    return Py_BuildValue("iddddN", info.bits, info.eps, info.max, info.min, info.smallest_normal,
                         dtype_object(info.dtype));
}

FUNCTION(_iinfo, "type, /", "The fields of an IntegerInfo.") {
    lw_dtype dtype;
    READ(DTYPE_OR_ARRAY(dtype));

    lw_integer_info info = {.size = sizeof info};
    if (!succeeded(lw_iinfo(dtype, &info))) return NULL;
    return Py_BuildValue("iKLN", info.bits, (unsigned long long)info.max, (long long)info.min,
                         dtype_object(dtype));
}

static PyObject *answer_object(int32_t answer) {
    return answer < 0 ? raise_failure() : PyBool_FromLong(answer);
}

FUNCTION(_is_kind, "dtype, kind, /", "isdtype for one kind.") {
    lw_dtype dtype;
    const char *kind;
    READ(DTYPE(dtype), TEXT(kind));
    return answer_object(lw_isdtype(dtype, kind));
}

FUNCTION(can_cast, "from_, to, /", "Whether a dtype, or that of an array, promotes to `to`.") {
    lw_dtype from, to;
    READ(DTYPE_OR_ARRAY(from), DTYPE(to));
    return answer_object(lw_can_cast(from, to));
}

FUNCTION(_result_type, "operands, /", "result_type for arrays and scalars.") {
    ARRAY_LIST operands = {0};
    READ(OPERANDS(operands));
    return dtype_object(lw_result_type(operands.count, operands.items));
}

bool add_dtypes(PyObject *module) {
    static PyGetSetDef attributes[] = {
        {"name", get_name, NULL, "Such as 'float32', or the name of a struct."},
        {"itemsize", get_itemsize, NULL, "The bytes of one item."},
        {"fields", get_fields, NULL, "A Field for each field of a struct. A number has none."},
        {"declaration", get_declaration, NULL, "A struct's declaration, for native source."},
        {"kind", get_kind, NULL, "NumPy's letter: b, i, u, f, c, or V for a struct."},
        AS_NUMPY("type"),
        AS_NUMPY("str"),
        AS_NUMPY("char"),
        AS_NUMPY("names"),
        AS_NUMPY("shape"),
        AS_NUMPY("ndim"),
        AS_NUMPY("byteorder"),
        AS_NUMPY("isnative"),
        AS_NUMPY("hasobject"),
        AS_NUMPY("metadata"),
        {"__class__", get_class, NULL, "That of NumPy's dtype, if that is loaded and has it."},
        {"__numpy_dtype__", get_numpy_dtype, NULL, "What numpy.dtype gives, from NumPy 2.4 on."},
        {0},
    };
    static PyMethodDef methods[] = {ROW(__reduce__), {0}};
    static PyType_Slot slots[] = {
        {Py_tp_doc, "The type of an array's items. dtype() and struct_dtype() give one."},
        {Py_tp_getset, attributes},
        {Py_tp_methods, methods},
        {Py_tp_repr, dtype_repr},
        {Py_tp_str, dtype_str},
        {Py_tp_hash, dtype_hash},
        {Py_tp_richcompare, dtype_compare},
        {0},
    };
    static PyMethodDef functions[] = {
        ROW(_find_dtype), ROW(_struct_dtype), ROW(_finfo),       ROW(_iinfo),
        ROW(_is_kind),    ROW(can_cast),      ROW(_result_type), {0},
    };

    objects_by_number = PyDict_New();
    return objects_by_number && PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise.DType", Py_TPFLAGS_DISALLOW_INSTANTIATION, slots,
                    &dtype_type);
}
