// An array of one element as one of Python's numbers.
#include "bindings/python/extension/arguments.h"
#include "operators.h"

// The common dtypes are unpacked here, since loops read indices and conditions one by one.
static PyObject *only_element(PyObject *self, lw_array *x) {
    union {
        uint64_t whole; // Hosts are little-endian, so a narrower integer is its first bytes.
        float as_float32;
        double as_float64;
    } element = {0};

    lw_dtype dtype = lw_array_dtype(x);
    bool is_common = dtype == LW_FLOAT32 || dtype == LW_FLOAT64 || dtype <= LW_UINT64;
    if (!is_common) return CONVERT("only_element", "(O)", self);

    uint64_t size = (uint64_t)lw_dtype_size(dtype);
    if (!succeeded(CALLING(lw_array_read(x, &element, size)))) return NULL;

    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    switch (lw_dtype_kind(dtype)) {
    case LW_KIND_BOOL: return PyBool_FromLong(element.whole != 0);
    case LW_KIND_UNSIGNED: return PyLong_FromUnsignedLongLong(element.whole);
    case LW_KIND_SIGNED: return PyLong_FromLongLong((int64_t)((element.whole ^ sign) - sign));
    default:
        return PyFloat_FromDouble(dtype == LW_FLOAT32 ? element.as_float32 : element.as_float64);
    }
}

static const char *dtype_name_of(const lw_array *x) {
    return lw_dtype_name(lw_array_dtype(x));
}

PyObject *array_item(PyObject *self, UNUSED PyObject *nothing) {
    lw_array *x = array_of(self);
    if (!x) return NULL;
    if (lw_array_size(x) == 1) return only_element(self, x);

    OWNED *shape = integer_tuple(lw_array_ndim(x), lw_array_shape(x));
    if (!shape) return NULL;

    return PyErr_Format(PyExc_ValueError, "an array of shape %R has %lld elements, not one", shape,
                        (long long)lw_array_size(x));
}

PyObject *array_number(PyObject *self, UNUSED PyObject *nothing) {
    lw_array *x = array_of(self);
    if (!x) return NULL;
    if (lw_array_ndim(x) == 0 && !holds_structs(x)) return only_element(self, x);

    OWNED *shape = integer_tuple(lw_array_ndim(x), lw_array_shape(x));
    if (!shape) return NULL;

    return PyErr_Format(PyExc_TypeError, "a %s array of shape %R is not one number",
                        dtype_name_of(x), shape);
}

int array_bool(PyObject *self) {
    lw_array *x = array_of(self);
    if (!x) return -1;

    OWNED *element = NULL;
    if (lw_array_size(x) != 1)
        PyErr_Format(PyExc_ValueError,
                     "an array of %lld elements is not true or false: use any or all",
                     (long long)lw_array_size(x));
    else if (holds_structs(x))
        PyErr_Format(PyExc_TypeError, "a %s is not true or false: test one of its fields",
                     dtype_name_of(x));
    else
        element = only_element(self, x);
    return element ? PyObject_IsTrue(element) : -1;
}

PyObject *array_int(PyObject *self) {
    OWNED *number = array_number(self, NULL);
    return number ? PyNumber_Long(number) : NULL;
}

PyObject *array_float(PyObject *self) {
    OWNED *number = array_number(self, NULL);
    return number ? PyNumber_Float(number) : NULL;
}

PyObject *array_index(PyObject *self) {
    lw_array *x = array_of(self);
    if (!x) return NULL;

    lw_kind kind = lw_dtype_kind(lw_array_dtype(x));
    if (kind == LW_KIND_SIGNED || kind == LW_KIND_UNSIGNED) return array_number(self, NULL);

    return PyErr_Format(PyExc_TypeError, "a %s array is not an index", dtype_name_of(x));
}
