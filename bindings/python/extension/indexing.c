// Reading and writing the items that indices or masks choose.
#include "arguments.h"

FUNCTION(take, "x, indices, /, *, axis=None",
         "The items at `indices` along an axis. An index that is out of range is an IndexError\n"
         "when the result is read.") {
    lw_array *x, *indices;
    int32_t axis = LW_FLATTENED;
    READ(INPUT(x), INDICES(indices), AXIS(axis));
    if (!settle_axis(x, &axis)) return NULL;

    return array_object(READING(lw_take(x, axis, indices)));
}

FUNCTION(take_along_axis, "x, indices, /, *, axis=-1", "take, with indices for each row.") {
    lw_array *x, *indices;
    int32_t axis = -1;
    READ(INPUT(x), INDICES(indices), AXIS(axis));
    return array_object(READING(lw_take_along_axis(x, axis, indices)));
}

typedef lw_status scatter_function(lw_array *destination, int32_t axis, lw_array *indices,
                                   lw_array *values, const lw_scatter_options *options);

static PyObject *scatter(const python_call *call, scatter_function *function, int32_t axis) {
    lw_array *x, *indices, *mask = NULL;
    PyObject *given_values, *given_op = NULL;
    int32_t unordered = false;
    READ(ARRAY(x), INDICES(indices), OBJECT(given_values), AXIS(axis), OBJECT(given_op), MASK(mask),
         FLAG(unordered));

    LW_AUTO(lw_array) *values = NULL;
    LW_AUTO(lw_operator) *op = NULL;
    if (!settle_axis(x, &axis) || !as_item(call, given_values, lw_array_dtype(x), &values))
        return NULL;
    if (given_op && !as_operator(given_op, lw_array_dtype(x), &op)) return NULL;

    uint32_t flags = (mask ? LW_SCATTER_MASK : 0) | (op ? LW_SCATTER_COMBINE : 0) |
                     (unordered ? LW_SCATTER_UNORDERED : 0);
    lw_scatter_options options = {sizeof options, flags, mask, op};
    return none_unless_failed(WRITING(function(x, axis, indices, values, &options)));
}

FUNCTION(scatter, "x, indices, values, /, *, axis=None, op=None, mask=None, unordered=False",
         "Writes `values` into x where take would read, if `mask` is true there.\n\n"
         "Of several values for one item the last wins or, with an Operator, all are combined\n"
         "with it in order. `unordered` allows any order, which is faster.") {
    return scatter(call, lw_scatter, LW_FLATTENED);
}

FUNCTION(scatter_along_axis,
         "x, indices, values, /, *, axis=-1, op=None, mask=None, unordered=False",
         "scatter, to where take_along_axis would read.") {
    return scatter(call, lw_scatter_along_axis, -1);
}

FUNCTION(filter, "x, mask, /, *, axis=None, capacity=None",
         "The items along an axis for which the 1-d mask is true.\n\n"
         "It waits to count them. With a `capacity` it does not, and gives (items, count): there\n"
         "is room for so many, and those that do not fit are dropped.") {
    lw_array *x, *mask, *count = NULL;
    int32_t axis = LW_FLATTENED;
    int64_t capacity = LW_FIT;
    READ(INPUT(x), MASK(mask), AXIS(axis), CAPACITY(capacity));
    if (!settle_axis(x, &axis)) return NULL;

    lw_array *items = READING(lw_filter(x, axis, mask, capacity, &count));
    return bounded_result(capacity, items, count);
}

FUNCTION(partition_by_mask, "x, mask, /, *, axis=None",
         "(items, count): the `count` items that the mask chooses, and then the others.") {
    lw_array *x, *mask, *count = NULL;
    int32_t axis = LW_FLATTENED;
    READ(INPUT(x), MASK(mask), AXIS(axis));
    if (!settle_axis(x, &axis)) return NULL;

    lw_array *items = READING(lw_partition_by_mask(x, axis, mask, &count));
    return items ? array_tuple(LW_ARRAYS(items, count)) : raise_failure();
}

FUNCTION(nonzero, "x, /", "For each axis, the indices of the items that are not zero. It waits.") {
    lw_array *x;
    READ(INPUT(x));

    ARRAY_LIST rows = {0};
    if (!array_list_reserve(&rows, lw_array_ndim(x))) return NULL;

    LW_AUTO(lw_array) *indices = READING(lw_nonzero(x, LW_FIT, NULL));
    return array_list_finish(&rows, lw_unstack(indices, 0, rows.count, rows.items));
}

bool add_indexing(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(take),   ROW(take_along_axis),   ROW(scatter), ROW(scatter_along_axis),
        ROW(filter), ROW(partition_by_mask), ROW(nonzero), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
