// Converting a histogram's points, bins and ranges.
#include "arguments.h"

#include "api/calls.h"

bool as_sample(PyObject *given, void *out) {
    if (PyTuple_Check(given)) return as_arrays(given, out);

    lw_array *points;
    if (!as_array(given, &points) || !succeeded(check_sample(points))) return false;

    OWNED *columns = lw_array_ndim(points) == 1 ? PyTuple_Pack(1, given) : rows_tuple(points, 1);
    return columns && as_arrays(columns, out);
}

static bool as_edges(const python_call *call, PyObject *given, lw_axis_bins *out) {
    lw_array *edges;
    OWNED *own = adapt_input(given, "histogram", positional_of(call));
    if (!own || !as_array(own, &edges)) return false;

    out->edges = lw_array_retain(edges);
    return true;
}

static bool as_range(const python_call *call, PyObject *given, lw_axis_bins *out) {
    if (sequence_length(given) != 2) return expected("a range of (low, high)", given);

    OWNED *ends = adapt_operands(given, "histogram", positional_of(call));
    PyObject *low, *high;
    return ends && PyArg_UnpackTuple(ends, "range", 2, 2, &low, &high) &&
           as_bound(low, &out->low) && as_bound(high, &out->high);
}

static bool are_edges(PyObject *bins) {
    return bins && sequence_length(bins) >= 0;
}

static bool as_bins(const python_call *call, PyObject *bins, PyObject *range, lw_axis_bins *out) {
    if (are_edges(bins)) return as_edges(call, bins, out);

    out->count = USUAL_BIN_COUNT;
    if (bins && !as_capacity(bins, &out->count)) return false;
    return !range || range == Py_None || as_range(call, range, out);
}

bool as_line(const python_call *call, PyObject *bins, PyObject *range, bin_grid *out) {
    if (!are_edges(bins) || !range) return as_bins(call, bins, range, out->axes);

    PyErr_SetString(PyExc_TypeError, "a histogram takes edges or a range, not both");
    return false;
}

// An axis's own entry of a sequence that has one for each, and else the whole. It is a new
// reference, or NULL for NULL or after an exception.
static PyObject *share_of(PyObject *whole, int32_t ndim, int32_t axis) {
    if (!whole || sequence_length(whole) != ndim) return Py_XNewRef(whole);

    OWNED *entries = PySequence_Tuple(whole);
    return entries ? Py_XNewRef(PyTuple_GetItem(entries, axis)) : NULL;
}

// The histogram itself refuses too many axes.
bool as_grid(const python_call *call, PyObject *bins, int32_t ndim, PyObject *range,
             bin_grid *out) {
    for (int32_t axis = 0; axis < ndim && axis < LW_MAX_DIMS; axis++) {
        OWNED *own_bins = share_of(bins, ndim, axis);
        if (PyErr_Occurred()) return false;

        OWNED *own_range = share_of(range, ndim, axis);
        if (PyErr_Occurred() || !as_bins(call, own_bins, own_range, &out->axes[axis])) return false;
    }
    return true;
}
