#include "scalars.h"

#include "bindings/python/extension/arguments.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

// Loops use a few constants many times, so the scalars that were made last are kept.

typedef struct number {
    lw_dtype dtype;
    bool is_weak;
    union {
        uint64_t words[2];
        int64_t whole;
        double parts[2];
    };
} number;

enum { KEPT_BITS = 8 };

static struct kept_scalar {
    number value;
    PyObject *scalar;
} kept_scalars[1 << KEPT_BITS];

static bool are_same(const number *a, const number *b) {
    return a->words[0] == b->words[0] && a->words[1] == b->words[1] && a->dtype == b->dtype &&
           a->is_weak == b->is_weak;
}

static struct kept_scalar *place_for(const number *value) {
    uint64_t mixed = value->words[0] + 3 * value->words[1] + (uint64_t)value->dtype * 0x10001;
    mixed = (mixed ^ mixed >> 32) * 2 + value->is_weak;
    return &kept_scalars[mixed * 0x9e3779b97f4a7c15 >> (64 - KEPT_BITS)];
}

// A float that meets only float32 is rounded once here, and not by each operation. That is left to
// the library where the thread's floating-point mode could show.
static lw_array *single_scalar(double real) {
    bool is_normal = real == 0 || (fabs(real) >= FLT_MIN && fabs(real) <= FLT_MAX);
    bool is_safe = is_normal && fegetround() == FE_TONEAREST;
    return is_safe ? lw_scalar(LW_FLOAT32, &(float){(float)real}) : lw_float(real);
}

static lw_array *make_scalar(const number *value) {
    if (!value->is_weak) return lw_scalar(value->dtype, value->words);

    switch (value->dtype) {
    case LW_BOOL: return lw_bool(value->whole != 0);
    case LW_INT64: return lw_int(value->whole);
    case LW_FLOAT32: return single_scalar(value->parts[0]);
    case LW_FLOAT64: return lw_float(value->parts[0]);
    default: return lw_complex(value->parts[0], value->parts[1]);
    }
}

static PyObject *scalar_for(const number *value) {
    struct kept_scalar *kept = place_for(value);
    if (kept->scalar && are_same(&kept->value, value)) return Py_NewRef(kept->scalar);

    PyObject *made = array_object(make_scalar(value));
    if (!made) return NULL;

    PyObject *replaced = kept->scalar;
    *kept = (struct kept_scalar){*value, Py_NewRef(made)};
    Py_XDECREF(replaced);
    return made;
}

// NumPy's scalars

// NumPy has a few more types than dtypes, such as both `long` and `long long`.
enum { MAX_SCALAR_TYPES = 32 };

static struct {
    PyTypeObject *type;
    lw_dtype dtype;
} scalar_types[MAX_SCALAR_TYPES];
static int scalar_type_count;

static lw_dtype learn_scalar_type(PyTypeObject *type) {
    lw_dtype dtype = LW_INFER;
    OWNED *found = CONVERT("dtype_of_scalar_type", "(O)", type);
    if (!found || found == Py_None || !as_dtype(found, &dtype)) return LW_INFER;

    if (scalar_type_count < MAX_SCALAR_TYPES) {
        scalar_types[scalar_type_count].type = (PyTypeObject *)Py_NewRef((PyObject *)type);
        scalar_types[scalar_type_count++].dtype = dtype;
    }
    return dtype;
}

lw_dtype numpy_scalar_dtype(PyObject *given) {
    for (int i = 0; i < scalar_type_count; i++)
        if (Py_IS_TYPE(given, scalar_types[i].type)) return scalar_types[i].dtype;

    bool may_be_one = PyObject_CheckBuffer(given) && !PySequence_Check(given);
    return may_be_one ? learn_scalar_type(Py_TYPE(given)) : LW_INFER;
}

static PyObject *numpy_scalar(PyObject *given, lw_dtype dtype) {
    Py_buffer bytes;
    if (PyObject_GetBuffer(given, &bytes, PyBUF_SIMPLE) < 0) return NULL;

    number value = {dtype};
    bool fits = (size_t)bytes.len <= sizeof value.words;
    if (fits) memcpy(value.words, bytes.buf, (size_t)bytes.len);
    PyBuffer_Release(&bytes);
    return fits ? scalar_for(&value) : NULL;
}

// Python's numbers

static lw_dtype dtype_of_partner(PyObject *partner) {
    return partner && is_array(partner) ? lw_array_dtype(stand_in_for(partner)) : LW_INFER;
}

static PyObject *float_scalar(double real, lw_dtype beside) {
    return scalar_for(&(number){beside == LW_FLOAT32 ? beside : LW_FLOAT64, true, .parts = {real}});
}

// Beside floats, an integer that a float64 holds promotes as that float does.
static PyObject *integer_scalar(PyObject *given, lw_dtype beside) {
    static const int64_t exact_limit = (int64_t)1 << 53;

    int overflow;
    int64_t whole = PyLong_AsLongLongAndOverflow(given, &overflow);
    if (overflow) return NULL;

    bool is_exact = -exact_limit <= whole && whole <= exact_limit;
    if (is_exact && is_floating(beside)) return float_scalar((double)whole, beside);
    return scalar_for(&(number){LW_INT64, true, .words = {(uint64_t)whole}});
}

PyObject *scalar_object(PyObject *given, PyObject *partner) {
    if (PyFloat_CheckExact(given))
        return float_scalar(PyFloat_AsDouble(given), dtype_of_partner(partner));
    if (PyBool_Check(given))
        return scalar_for(&(number){LW_BOOL, true, .words = {given == Py_True}});
    if (PyLong_CheckExact(given) || PyLong_Check(given))
        return integer_scalar(given, dtype_of_partner(partner));
    if (PyComplex_CheckExact(given))
        return scalar_for(
            &(number){LW_COMPLEX128, true,
                      .parts = {PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given)}});

    lw_dtype dtype = numpy_scalar_dtype(given);
    return dtype == LW_INFER ? NULL : numpy_scalar(given, dtype);
}
