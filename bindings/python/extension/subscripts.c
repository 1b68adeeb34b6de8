// `x[key]` and `x[key] = values`.
#include "arguments.h"
#include "operators.h"

// Each axis may be indexed away, and a new one added for it.
enum { MAX_SUBSCRIPTS = 2 * LW_MAX_DIMS + 1 };

typedef struct subscript_list {
    int32_t count;
    lw_subscript items[MAX_SUBSCRIPTS];
} subscript_list;

#define SUBSCRIPT_LIST __attribute__((cleanup(subscript_list_cleanup))) subscript_list

static void subscript_list_cleanup(subscript_list *list) {
    for (int32_t i = 0; i < list->count; i++) lw_array_release(list->items[i].array);
}

static bool read_slice(PyObject *given, lw_subscript *out) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(given, &start, &stop, &step) < 0) return false;

    *out = (lw_subscript){LW_SUBSCRIPT_SLICE, .start = start, .stop = stop, .step = step};
    return true;
}

static bool read_integer(PyObject *given, lw_subscript *out) {
    *out = (lw_subscript){LW_SUBSCRIPT_INTEGER, PyNumber_AsSsize_t(given, PyExc_IndexError)};
    return out->index != -1 || !PyErr_Occurred();
}

static bool read_subscript(PyObject *self, PyObject *given, lw_subscript *out) {
    if (PyLong_CheckExact(given)) return read_integer(given, out);
    if (PySlice_Check(given)) return read_slice(given, out);
    if (given == Py_None || given == Py_Ellipsis) {
        *out = (lw_subscript){given == Py_None ? LW_SUBSCRIPT_NEW_AXIS : LW_SUBSCRIPT_ELLIPSIS};
        return true;
    }

    OWNED *own = is_array(given) ? Py_NewRef(given) : CONVERT("subscript", "OO", given, self);
    if (!own) return false;
    if (!is_array(own)) return read_integer(own, out);

    *out = (lw_subscript){LW_SUBSCRIPT_ARRAY, .array = lw_array_retain(handle_of(own))};
    return true;
}

static bool read_key(PyObject *self, PyObject *key, subscript_list *out) {
    Py_ssize_t count = PyTuple_Check(key) ? PyTuple_Size(key) : 1;
    if (count > MAX_SUBSCRIPTS)
        return PyErr_Format(PyExc_IndexError, "%zd subscripts are too many for any array", count);

    for (; out->count < count; out->count++) {
        PyObject *given = PyTuple_Check(key) ? PyTuple_GetItem(key, out->count) : key;
        if (!read_subscript(self, given, &out->items[out->count])) return false;
    }
    return true;
}

// Whatever is wrong with the subscripts themselves is an IndexError, as in NumPy.
static PyObject *raise_subscript_failure(void) {
    bool is_of_key = lw_error_status() == LW_ERROR_SHAPE || lw_error_status() == LW_ERROR_DTYPE;
    return is_of_key ? raise_failure_as(PyExc_IndexError) : raise_failure();
}

static lw_array *value_of(lw_array *view) {
    LW_AUTO(lw_array) *copy = lw_copy(view);
    return lw_read_only(copy);
}

// An element of `self`, as NumPy gives it. A number is a read-only value, which later writes do not
// change. A struct stays a view, so that `x[0]["a"] = 1` writes x, and its fields are elements too.
static PyObject *element_object(PyObject *self, lw_array *view) {
    bool is_value = lw_dtype_kind(lw_array_dtype(view)) != LW_KIND_STRUCT && is_on_device(self);
    OWNED *made = array_object(is_value ? READING(value_of(view)) : lw_array_retain(view));
    if (!made || PyObject_SetAttrString(made, "_is_element", Py_True) < 0) return NULL;
    return Py_NewRef(made);
}

static lw_array *field_of(PyObject *self, PyObject *key) {
    const char *name;
    if (!as_text(key, &name)) return NULL;

    lw_array *field = lw_array_field(handle_of(self), name);
    if (!field) raise_failure_as(PyExc_ValueError);
    return field;
}

static PyObject *get_field(PyObject *self, PyObject *key) {
    LW_AUTO(lw_array) *field = field_of(self, key);
    if (!field) return NULL;

    return lw_array_ndim(field) == 0 && is_element(self) ? element_object(self, field)
                                                         : array_object(lw_array_retain(field));
}

static bool names_element(const lw_array *x, const subscript_list *key) {
    for (int32_t i = 0; i < key->count; i++)
        if (key->items[i].kind != LW_SUBSCRIPT_INTEGER) return false;
    return key->count == lw_array_ndim(x);
}

PyObject *array_get(PyObject *self, PyObject *key) {
    if (PyUnicode_Check(key)) return get_field(self, key);

    SUBSCRIPT_LIST subscripts;
    subscripts.count = 0;
    if (!read_key(self, key, &subscripts)) return NULL;

    lw_array *x = handle_of(self);
    LW_AUTO(lw_array) *items = READING(lw_get(x, subscripts.count, subscripts.items));
    if (!items) return raise_subscript_failure();

    return names_element(x, &subscripts) ? element_object(self, items)
                                         : array_object(lw_array_retain(items));
}

static bool read_values(PyObject *self, PyObject *given, lw_array **out) {
    bool is_number = PyLong_Check(given) || PyFloat_Check(given) || PyComplex_Check(given);
    OWNED *own =
        is_number || is_array(given) ? Py_NewRef(given) : CONVERT("values", "OO", given, self);
    return own && (is_floating(lw_array_dtype(handle_of(self))) ? as_bound : as_operand)(own, out);
}

int array_set(PyObject *self, PyObject *key, PyObject *values) {
    if (!values) {
        PyErr_SetString(PyExc_TypeError, "an array's items cannot be deleted");
        return -1;
    }
    if (PyUnicode_Check(key)) {
        lw_array *view = field_of(self, key);
        OWNED *field = view ? array_object(view) : NULL;
        return field ? array_set(field, Py_Ellipsis, values) : -1;
    }

    SUBSCRIPT_LIST subscripts;
    subscripts.count = 0;
    LW_AUTO(lw_array) *source = NULL;
    if (!read_key(self, key, &subscripts) || !read_values(self, values, &source)) return -1;

    lw_array *x = handle_of(self);
    return succeeded(WRITING(lw_set(x, subscripts.count, subscripts.items, source, NULL))) ? 0 : -1;
}
