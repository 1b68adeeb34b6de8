// Arrays that come from no other.
#include "arguments.h"

typedef lw_array *create_function(lw_device *device, lw_dtype dtype, int32_t ndim,
                                  const int64_t *shape);

static PyObject *create(const python_call *call, create_function *function) {
    extents shape;
    lw_dtype dtype = LW_INFER;
    lw_device *device;
    READ(EXTENTS(shape), DTYPE(dtype), DEVICE(device));

    dtype = dtype_or_usual(device, dtype, LW_FLOAT64);
    return array_object(READING(function(device, dtype, shape.count, shape.items)));
}

static PyObject *create_like(const python_call *call, create_function *function) {
    lw_array *x;
    lw_dtype dtype = LW_INFER;
    lw_device *chosen = NULL;
    READ(INPUT(x), DTYPE(dtype), OTHER_DEVICE(chosen));

    LW_AUTO(lw_device) *device = device_like(x, chosen);
    if (dtype == LW_INFER) dtype = lw_array_dtype(x);
    return array_object(READING(function(device, dtype, lw_array_ndim(x), lw_array_shape(x))));
}

#define SHAPED "shape, *, dtype=None, device=None"
#define LIKE "x, /, *, dtype=None, device=None"

FUNCTION(empty, SHAPED, "An array whose items are unspecified.") {
    return create(call, lw_empty);
}

FUNCTION(zeros, SHAPED, "An array of zeros.") {
    return create(call, lw_zeros);
}

FUNCTION(ones, SHAPED, "An array of ones.") {
    return create(call, lw_ones);
}

FUNCTION(empty_shared, SHAPED, "empty, in memory that numpy.asarray uses without a copy.") {
    return create(call, lw_empty_shared);
}

FUNCTION(zeros_shared, SHAPED, "zeros, in memory that numpy.asarray uses without a copy.") {
    return create(call, lw_zeros_shared);
}

FUNCTION(empty_like, LIKE, "empty, with x's shape and by default its dtype and device.") {
    return create_like(call, lw_empty);
}

FUNCTION(zeros_like, LIKE, "zeros, with x's shape and by default its dtype and device.") {
    return create_like(call, lw_zeros);
}

FUNCTION(ones_like, LIKE, "ones, with x's shape and by default its dtype and device.") {
    return create_like(call, lw_ones);
}

FUNCTION(full, "shape, fill_value, *, dtype=None, device=None", "An array of one value.") {
    extents shape;
    PyObject *given;
    lw_dtype dtype = LW_INFER;
    lw_device *device;
    READ(EXTENTS(shape), OBJECT(given), DTYPE(dtype), DEVICE(device));

    LW_AUTO(lw_array) *filling = NULL;
    if (!as_item(call, given, dtype, &filling)) return NULL;

    dtype = dtype_or_usual(device, dtype, lw_array_dtype(filling));
    return array_object(READING(lw_full(device, dtype, shape.count, shape.items, filling)));
}

FUNCTION(full_like, "x, /, fill_value, *, dtype=None, device=None",
         "full, with x's shape and by default its dtype and device.") {
    lw_array *x;
    PyObject *given;
    lw_dtype dtype = LW_INFER;
    lw_device *chosen = NULL;
    READ(INPUT(x), OBJECT(given), DTYPE(dtype), OTHER_DEVICE(chosen));
    if (dtype == LW_INFER) dtype = lw_array_dtype(x);

    LW_AUTO(lw_array) *filling = NULL;
    if (!as_item(call, given, dtype, &filling)) return NULL;

    LW_AUTO(lw_device) *device = device_like(x, chosen);
    return array_object(
        READING(lw_full(device, dtype, lw_array_ndim(x), lw_array_shape(x), filling)));
}

FUNCTION(arange, "start, /, stop=None, step=1, *, dtype=None, device=None",
         "start, start + step and so on, short of `stop`. One number alone is the stop.") {
    LW_AUTO(lw_array) *start = NULL, *stop = NULL, *step = NULL;
    lw_dtype dtype = LW_INFER;
    lw_device *device;
    READ(OPERAND(start), OPERAND(stop), OPERAND(step), DTYPE(dtype), DEVICE(device));

    if (!step) step = lw_int(1);
    if (!stop) {
        stop = start;
        start = lw_int(0);
    }
    if (is_floating(lw_result_type(LW_ARRAYS(start, stop, step))))
        dtype = dtype_or_usual(device, dtype, LW_FLOAT64);
    return array_object(READING(lw_arange(device, dtype, start, stop, step)));
}

FUNCTION(linspace, "start, stop, /, num, *, dtype=None, device=None, endpoint=True",
         "`num` evenly spaced numbers, of which the last is `stop` if `endpoint` is true.") {
    LW_AUTO(lw_array) *start = NULL, *stop = NULL;
    int64_t count;
    lw_dtype dtype = LW_INFER;
    lw_device *device;
    int32_t endpoint = true;
    READ(BOUND(start), BOUND(stop), INTEGER(count), DTYPE(dtype), DEVICE(device), FLAG(endpoint));

    bool is_complex = lw_dtype_kind(lw_result_type(LW_ARRAYS(start, stop))) == LW_KIND_COMPLEX;
    dtype = dtype_or_usual(device, dtype, is_complex ? LW_COMPLEX128 : LW_FLOAT64);
    return array_object(READING(lw_linspace(device, dtype, start, stop, count, endpoint)));
}

FUNCTION(eye, "n_rows, n_cols=None, /, *, k=0, dtype=None, device=None",
         "A matrix with ones on diagonal k, where column - row is k, and zeros elsewhere.") {
    int64_t rows, columns, k = 0;
    PyObject *given_columns = NULL;
    lw_dtype dtype = LW_INFER;
    lw_device *device;
    READ(INTEGER(rows), OBJECT(given_columns), DIAGONAL(k), DTYPE(dtype), DEVICE(device));

    columns = rows;
    if (given_columns && !as_integer(given_columns, &columns)) return NULL;

    dtype = dtype_or_usual(device, dtype, LW_FLOAT64);
    return array_object(READING(lw_eye(device, dtype, rows, columns, k)));
}

static PyObject *triangle(const python_call *call, lw_array *function(lw_array *x, int64_t k)) {
    lw_array *x;
    int64_t k = 0;
    READ(INPUT(x), DIAGONAL(k));
    return array_object(READING(function(x, k)));
}

FUNCTION(tril, "x, /, *, k=0", "The matrices in the last two axes, with zeros above diagonal k.") {
    return triangle(call, lw_tril);
}

FUNCTION(triu, "x, /, *, k=0", "The matrices in the last two axes, with zeros below diagonal k.") {
    return triangle(call, lw_triu);
}

FUNCTION(meshgrid, "*arrays, indexing='xy'",
         "Each 1-d array, repeated over the grid that they span. With 'ij', array i lies along\n"
         "axis i; with 'xy', the first two axes are swapped.") {
    ARRAY_LIST arrays = {0}, grids = {0};
    const char *name = "xy";
    READ(INPUTS(arrays), TEXT(name));

    int is_ij = choose("indexing", name, "xy", "ij");
    if (is_ij < 0 || !array_list_reserve(&grids, arrays.count)) return NULL;

    lw_grid_indexing indexing = is_ij ? LW_GRID_IJ : LW_GRID_XY;
    return array_list_finish(
        &grids, READING(lw_meshgrid(arrays.count, arrays.items, indexing, grids.items)));
}

bool add_creation(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(empty),
        ROW(zeros),
        ROW(ones),
        ROW(empty_shared),
        ROW(zeros_shared),
        ROW(empty_like),
        ROW(zeros_like),
        ROW(ones_like),
        ROW(full),
        ROW(full_like),
        ROW(arange),
        ROW(linspace),
        ROW(eye),
        ROW(tril),
        ROW(triu),
        ROW(meshgrid),
        {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
