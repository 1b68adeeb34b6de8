// Matrices and their products.
#include "arguments.h"

FUNCTION(matmul, "x1, x2, /, *, allow_tf32=False",
         "`x1 @ x2`. `allow_tf32` lets a GPU round float32 operands to 11 bits, for speed.") {
    lw_array *x1, *x2;
    lw_matmul_options options = {.size = sizeof options};
    READ(INPUT(x1), INPUT(x2), FLAG(options.allow_tf32));
    return array_object(READING(lw_matmul(x1, x2, &options)));
}

// The axes that a product sums over: those that are listed or, if none are, the first's count.
typedef struct summed_axes {
    bool are_listed;
    axis_list first, second;
} summed_axes;

static bool as_summed_axes(PyObject *given, void *out) {
    summed_axes *axes = out;
    if (sequence_length(given) < 0) return as_axis(given, &axes->first.count);

    OWNED *pair = PySequence_Tuple(given);
    if (!pair) return false;
    if (PyTuple_Size(pair) != 2) return expected("an int or two sequences of axes", given);

    axes->are_listed = true;
    if (!as_axes(PyTuple_GetItem(pair, 0), &axes->first) ||
        !as_axes(PyTuple_GetItem(pair, 1), &axes->second))
        return false;
    if (axes->first.count == axes->second.count) return true;

    return PyErr_Format(PyExc_ValueError, "%d axes cannot be paired with %d", axes->first.count,
                        axes->second.count);
}

FUNCTION(tensordot, "x1, x2, /, *, axes=2",
         "The sums of products over the last `axes` of x1 and the first of x2, or over the axes\n"
         "that two sequences pair.") {
    lw_array *x1, *x2;
    summed_axes axes = {.first.count = 2};
    READ(INPUT(x1), INPUT(x2), PARAMETER(as_summed_axes, summed_axes, axes));

    const int32_t *first = axes.are_listed ? axes.first.items : NULL;
    const int32_t *second = axes.are_listed ? axes.second.items : NULL;
    return array_object(READING(lw_tensordot(x1, x2, axes.first.count, first, second, NULL)));
}

FUNCTION(vecdot, "x1, x2, /, *, axis=-1", "The sums of conj(x1) * x2 along an axis.") {
    lw_array *x1, *x2;
    int32_t axis = -1;
    READ(INPUT(x1), INPUT(x2), AXIS(axis));
    return array_object(READING(lw_vecdot(x1, x2, axis)));
}

FUNCTION(matrix_transpose, "x, /", "A view with the last two axes swapped.") {
    lw_array *x;
    READ(INPUT(x));
    return array_object(lw_matrix_transpose(x));
}

FUNCTION(diagonal, "x, /, *, offset=0", "A view of a diagonal of each matrix in the last axes.") {
    lw_array *x;
    int64_t offset = 0;
    READ(INPUT(x), DIAGONAL(offset));
    return array_object(lw_diagonal(x, offset));
}

bool add_linalg(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(matmul), ROW(tensordot), ROW(vecdot), ROW(matrix_transpose), ROW(diagonal), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
