// `x[key]` and `x[key] = values`.
#include "bindings/python/extension/arguments.h"
#include "operators.h"
#include "scalars.h"
#include "selection.h"
#include "selection_maps.h"

// Each axis may be indexed away, and a new one added for it.
enum { MAX_SUBSCRIPTS = 2 * LW_MAX_DIMS + 1 };

typedef struct subscript_list {
    int32_t count, array_count, integer_count;
    int32_t value_count; // The arrays that are like NumPy's integer scalars.
    lw_subscript items[MAX_SUBSCRIPTS];
} subscript_list;

// Leaves the items uncleared.
#define SUBSCRIPT_LIST(name)                                                                       \
    __attribute__((cleanup(subscript_list_cleanup))) subscript_list name;                          \
    (name).count = (name).array_count = (name).integer_count = (name).value_count = 0

static void subscript_list_cleanup(subscript_list *list) {
    for (int32_t i = 0; list->array_count > 0 && i < list->count; i++)
        lw_array_release(list->items[i].array);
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
    if (!is_array(given) && is_integer_dtype(numpy_scalar_dtype(given)))
        return read_integer(given, out);
    if (PyErr_Occurred()) return false;

    OWNED *own = is_array(given) ? Py_NewRef(given) : CONVERT("subscript", "OO", given, self);
    if (!own) return false;
    if (!is_array(own)) return read_integer(own, out);

    *out = (lw_subscript){LW_SUBSCRIPT_ARRAY, .array = lw_array_retain(array_of(own))};
    return out->array != NULL;
}

static bool read_key(PyObject *self, PyObject *key, subscript_list *out) {
    bool is_one = PyLong_CheckExact(key) || PySlice_Check(key);
    bool is_tuple = PyTuple_CheckExact(key) || (!is_one && PyTuple_Check(key));
    Py_ssize_t count = is_tuple ? Py_SIZE(key) : 1;
    if (count > MAX_SUBSCRIPTS)
        return PyErr_Format(PyExc_IndexError, "%zd subscripts are too many for any array", count);

    for (; out->count < count; out->count++) {
        lw_subscript *next = &out->items[out->count];
        PyObject *given = is_tuple ? PyTuple_GetItem(key, out->count) : key;
        if (!read_subscript(self, given, next)) return false;

        out->value_count += next->kind == LW_SUBSCRIPT_ARRAY && is_integer_value(given);
        out->array_count += next->kind == LW_SUBSCRIPT_ARRAY;
        out->integer_count += next->kind == LW_SUBSCRIPT_INTEGER;
    }
    return true;
}

// Whatever is wrong with the subscripts themselves is an IndexError, as in NumPy.
static PyObject *raise_subscript_failure(void) {
    bool is_of_key = lw_error_status() == LW_ERROR_SHAPE || lw_error_status() == LW_ERROR_DTYPE;
    return is_of_key ? raise_failure_as(PyExc_IndexError) : raise_failure();
}

// An element of x, as NumPy gives it. A number is a read-only value, which later writes do not
// change. A struct stays a view, so that `x[0]["a"] = 1` writes x, and its fields are elements too.
static PyObject *get_element(lw_array *x, const subscript_list *key) {
    int64_t indices[LW_MAX_DIMS];
    for (int32_t i = 0; i < key->count; i++) indices[i] = key->items[i].index;

    PyObject *made =
        array_object(CALLING(holds_structs(x) ? lw_get(x, key->count, key->items)
                                              : lw_get_element(x, key->count, indices)));
    if (made) fields_of(made)->is_element = true;
    return made;
}

static PyObject *field_of(PyObject *self, PyObject *key) {
    const char *name;
    lw_array *x = array_of(self);
    if (!x || !as_text(key, &name)) return NULL;

    lw_array *field = lw_array_field(x, name);
    return field ? array_object(field) : raise_failure_as(PyExc_ValueError);
}

static PyObject *get_field(PyObject *self, PyObject *key) {
    OWNED *field = field_of(self, key);
    if (!field) return NULL;

    bool is_element = fields_of(self)->is_element && lw_array_ndim(array_of(field)) == 0;
    return is_element ? get_element(array_of(field), &(subscript_list){0}) : Py_NewRef(field);
}

static bool is_selecting(lw_array *x, const subscript_list *key) {
    return key->count == 1 && key->array_count == 1 && can_select(x, key->items[0].array);
}

static bool names_field(PyObject *key) {
    return !PyTuple_CheckExact(key) && PyUnicode_Check(key);
}

// Waits for them.
static bool turn_values_into_integers(subscript_list *key) {
    for (lw_subscript *each = key->items; each < key->items + key->count; each++) {
        if (each->kind != LW_SUBSCRIPT_ARRAY) continue;

        OWNED *value = array_object(lw_array_retain(each->array));
        lw_subscript integer;
        if (!value || !read_integer(value, &integer)) return false;

        lw_array_release(each->array);
        *each = integer;
    }
    key->integer_count += key->value_count;
    key->array_count = key->value_count = 0;
    return true;
}

static PyObject *get_part(lw_array *x, const subscript_list *key) {
    lw_array *part = CALLING(lw_get(x, key->count, key->items));
    return part ? array_object(part) : raise_subscript_failure();
}

static PyObject *get_by_integers(lw_array *x, const subscript_list *key) {
    bool is_element = key->integer_count == key->count && key->count == lw_array_ndim(x);
    return is_element ? get_element(x, key) : get_part(x, key);
}

// Such indices give what integers give. Only for a view must their values be known. A recording
// cannot wait for those, and gets a copy that refuses writes.
static PyObject *get_by_values(lw_array *x, subscript_list *key) {
    bool is_number = key->integer_count + key->value_count == key->count &&
                     key->count == lw_array_ndim(x) && !holds_structs(x);
    if (is_number) return made_value(get_part(x, key));
    if (!is_within_record()) return turn_values_into_integers(key) ? get_by_integers(x, key) : NULL;

    OWNED *copy = get_part(x, key);
    return copy ? array_object(lw_read_only(array_of(copy))) : NULL;
}

PyObject *array_get(PyObject *self, PyObject *key) {
    if (names_field(key)) return get_field(self, key);

    SUBSCRIPT_LIST(subscripts);
    lw_array *x = array_of(self);
    if (!x || !read_key(self, key, &subscripts)) return NULL;

    // No write to a part of a value changes that.
    bool is_value = fields_of(self)->is_element && !holds_structs(x) && subscripts.count > 0;
    OWNED *copy = is_value ? array_object(CALLING(lw_copy(x))) : NULL;
    if (is_value && !(x = copy ? array_of(copy) : NULL)) return NULL;

    if (subscripts.array_count == 0) return get_by_integers(x, &subscripts);
    if (subscripts.array_count == subscripts.value_count) return get_by_values(x, &subscripts);
    return is_selecting(x, &subscripts) ? select_lazily(x, subscripts.items[0].array)
                                        : get_part(x, &subscripts);
}

static PyObject *read_operand(PyObject *self, PyObject *given) {
    PyObject *direct = direct_operand(given, self);
    if (direct || PyErr_Occurred()) return direct;

    bool is_number = PyLong_Check(given) || PyFloat_Check(given) || PyComplex_Check(given);
    return is_number ? operand_of(given, is_floating(lw_array_dtype(stand_in_for(self))))
                     : CONVERT("values", "OO", given, self);
}

static bool is_of_higher_kind(lw_dtype dtype, lw_dtype than) {
    return is_floating(dtype) ? !is_floating(than) : than == LW_BOOL && dtype != LW_BOOL;
}

// The library lowers no kind unasked, where NumPy's assignments do.
static PyObject *read_values(PyObject *self, PyObject *given) {
    OWNED *own = read_operand(self, given);
    if (!own ||
        !is_of_higher_kind(lw_array_dtype(stand_in_for(own)), lw_array_dtype(stand_in_for(self))))
        return Py_XNewRef(own);

    return CONVERT("lowered_values", "OOO", given, own, self);
}

int array_set(PyObject *self, PyObject *key, PyObject *values) {
    if (!values) {
        PyErr_SetString(PyExc_TypeError, "an array's items cannot be deleted");
        return -1;
    }
    if (names_field(key)) {
        OWNED *field = field_of(self, key);
        return field ? array_set(field, Py_Ellipsis, values) : -1;
    }

    SUBSCRIPT_LIST(subscripts);
    lw_array *x = array_of(self);
    OWNED *own = x && read_key(self, key, &subscripts) ? read_values(self, values) : NULL;
    if (own && selection_of(own) && is_selecting(x, &subscripts))
        return assign_selection(x, subscripts.items[0].array, own) ? 0 : -1;

    lw_array *source = own ? array_of(own) : NULL;
    if (!source) return -1;

    return succeeded(CALLING(lw_set(x, subscripts.count, subscripts.items, source, NULL))) ? 0 : -1;
}
