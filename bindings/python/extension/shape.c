// Views, and joining, repeating and shifting arrays.
#include "arguments.h"

typedef lw_array *axes_function(lw_array *x, int32_t axis_count, const int32_t *axes);

static PyObject *view_by_axes(const python_call *call, axes_function *function) {
    lw_array *x;
    axis_list axes = {LW_ALL_AXES};
    READ(INPUT(x), AXES(axes));
    return array_object(function(x, axes.count, axes.items));
}

FUNCTION(expand_dims, "x, /, axis",
         "A view with new axes of extent 1, numbered as in the result.") {
    return view_by_axes(call, lw_expand_dims);
}

FUNCTION(squeeze, "x, /, axis", "A view without these axes, whose extent is 1.") {
    return view_by_axes(call, lw_squeeze);
}

FUNCTION(flip, "x, /, *, axis=None", "A view with the items reversed along these axes, or all.") {
    return view_by_axes(call, lw_flip);
}

FUNCTION(permute_dims, "x, /, axes", "A view whose axis i is axis axes[i] of x.") {
    return view_by_axes(call, lw_permute_dims);
}

FUNCTION(moveaxis, "x, source, destination, /", "A view with some axes moved to new places.") {
    lw_array *x;
    axis_list from, to;
    READ(INPUT(x), AXES(from), AXES(to));
    if (from.count != to.count)
        return PyErr_Format(PyExc_ValueError, "%d axes cannot move to %d places", from.count,
                            to.count);

    return array_object(lw_moveaxis(x, from.count, from.items, to.items));
}

FUNCTION(broadcast_to, "x, /, shape", "A view that repeats x, and is read-only if it does.") {
    lw_array *x;
    extents shape;
    READ(INPUT(x), EXTENTS(shape));
    return array_object(lw_broadcast_to(x, shape.count, shape.items));
}

FUNCTION(broadcast_arrays, "*arrays", "Each array, broadcast to their common shape.") {
    ARRAY_LIST arrays = {0}, views = {0};
    READ(INPUTS(arrays));
    if (!array_list_reserve(&views, arrays.count)) return NULL;

    return array_list_finish(&views, lw_broadcast_arrays(arrays.count, arrays.items, views.items));
}

static bool as_common_shape(PyObject *shapes, void *out) {
    extents *common = out;
    for (Py_ssize_t i = 0; i < PyTuple_Size(shapes); i++) {
        extents before = *common, next;
        if (!as_extents(PyTuple_GetItem(shapes, i), &next)) return false;

        int32_t ndims[] = {before.count, next.count};
        const int64_t *pair[] = {before.items, next.items};
        if (!succeeded(lw_broadcast_shapes(2, ndims, pair, &common->count, common->items)))
            return false;
    }
    return true;
}

FUNCTION(broadcast_shapes, "*shapes", "The shape to which they all broadcast.") {
    extents common = {0};
    READ(PARAMETER(as_common_shape, extents, common));
    return integer_tuple(common.count, common.items);
}

static lw_array *reshaped_copy(lw_array *x, int32_t ndim, const int64_t *shape) {
    LW_AUTO(lw_array) *copy = lw_copy(x);
    return lw_reshape(copy, ndim, shape);
}

FUNCTION(reshape, "x, /, shape, *, copy=None",
         "The items in C order under a new shape, in which one extent may be -1. It is a view\n"
         "where that is possible, unless `copy` says which it must be.") {
    lw_array *x;
    extents shape;
    int32_t copy = -1;
    READ(INPUT(x), EXTENTS(shape), FLAG(copy));

    __auto_type function = copy < 0 ? lw_reshape : copy ? reshaped_copy : lw_reshape_view;
    return array_object(READING(function(x, shape.count, shape.items)));
}

FUNCTION(concat, "arrays, /, *, axis=0", "The arrays, joined along an axis, or flat for None.") {
    ARRAY_LIST arrays = {0};
    int32_t axis = 0;
    READ(INPUTS(arrays), FLAT_AXIS(axis));
    return array_object(READING(lw_concat(arrays.count, arrays.items, axis)));
}

FUNCTION(stack, "arrays, /, *, axis=0", "Arrays of one shape, joined along a new axis.") {
    ARRAY_LIST arrays = {0};
    int32_t axis = 0;
    READ(INPUTS(arrays), AXIS(axis));
    return array_object(READING(lw_stack(arrays.count, arrays.items, axis)));
}

FUNCTION(unstack, "x, /, *, axis=0", "A view for each index along an axis.") {
    lw_array *x;
    int32_t axis = 0;
    READ(INPUT(x), AXIS(axis));

    LW_AUTO(lw_array) *rows = lw_moveaxis(x, 1, &axis, (int32_t[]){0});
    if (!rows) return raise_failure();

    ARRAY_LIST parts = {0};
    if (!array_list_reserve(&parts, lw_array_shape(rows)[0])) return NULL;
    return array_list_finish(&parts, lw_unstack(rows, 0, parts.count, parts.items));
}

FUNCTION(tile, "x, repetitions, /", "The whole of x, repetitions[i] times along axis i.") {
    lw_array *x;
    extents times;
    READ(INPUT(x), EXTENTS(times));
    return array_object(READING(lw_tile(x, times.count, times.items)));
}

static PyObject *adapt_repeats(PyObject *given, const char *function, PyObject *arguments) {
    return (sequence_length(given) == 0 ? adapt_indices : adapt_operand)(given, function,
                                                                         arguments);
}

FUNCTION(repeat, "x, repeats, /, *, axis=None",
         "Each item `repeats` times in a row, along an axis or flat. It waits for an array.") {
    lw_array *x;
    LW_AUTO(lw_array) *repeats = NULL;
    int32_t axis = LW_FLATTENED;
    READ(INPUT(x), ADAPTED(adapt_repeats, as_operand, lw_array *, repeats), AXIS(axis));
    return array_object(READING(lw_repeat(x, axis, repeats, LW_FIT, NULL)));
}

FUNCTION(roll, "x, /, shift, *, axis=None",
         "The items moved up along the axes, or flat. Those that leave enter at the other end.") {
    lw_array *x;
    extents shifts;
    axis_list axes = {LW_ALL_AXES};
    READ(INPUT(x), EXTENTS(shifts), AXES(axes));

    int32_t needed = axes.count == LW_ALL_AXES ? 1 : axes.count;
    if (shifts.count != 1 && shifts.count != needed)
        return PyErr_Format(PyExc_ValueError, "there are %d shifts for %d axes", shifts.count,
                            needed);

    for (int32_t i = shifts.count; i < needed; i++) shifts.items[i] = shifts.items[0];
    return array_object(READING(lw_roll(x, axes.count, axes.items, shifts.items)));
}

FUNCTION(diff, "x, /, *, axis=-1, n=1, prepend=None, append=None",
         "x[i + 1] - x[i] along an axis, n times over, after joining the two ends to x.") {
    lw_array *x;
    int32_t axis = -1;
    int64_t n = 1;
    LW_AUTO(lw_array) *prepend = NULL, *append = NULL;
    READ(INPUT(x), AXIS(axis), INTEGER(n), OPERAND(prepend), OPERAND(append));

    uint32_t flags = (prepend ? LW_DIFF_PREPEND : 0) | (append ? LW_DIFF_APPEND : 0);
    lw_diff_options options = {sizeof options, flags, prepend, append};
    return array_object(READING(lw_diff(x, axis, n, &options)));
}

bool add_shapes(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(expand_dims),
        ROW(squeeze),
        ROW(flip),
        ROW(permute_dims),
        ROW(moveaxis),
        ROW(broadcast_to),
        ROW(broadcast_arrays),
        ROW(broadcast_shapes),
        ROW(reshape),
        ROW(concat),
        ROW(stack),
        ROW(unstack),
        ROW(tile),
        ROW(repeat),
        ROW(roll),
        ROW(diff),
        {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
