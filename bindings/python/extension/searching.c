// Sorting items, looking them up and counting them into bins.
#include "arguments.h"

typedef lw_array *sort_function(lw_array *x, int32_t axis, const lw_sort_options *options);

static PyObject *sort(const python_call *call, sort_function *function) {
    lw_array *x;
    int32_t axis = -1, stable;
    lw_sort_options options = {.size = sizeof options};
    READ(ARRAY(x), AXIS(axis), FLAG(options.descending), FLAG(stable));
    return array_object(READING(function(x, axis, &options)));
}

#define SORT "x, /, *, axis=-1, descending=False, stable=True"

FUNCTION(sort, SORT, "The items in order along an axis, always stably. NaNs are the greatest.") {
    return sort(call, lw_sort);
}

FUNCTION(argsort, SORT, "The indices that would sort x.") {
    return sort(call, lw_argsort);
}

FUNCTION(sort_by_key, "keys, values, /, *, axis=-1, descending=False",
         "(keys, values), with the keys sorted and the values moved with them.") {
    lw_array *keys, *values, *sorted[2];
    int32_t axis = -1;
    lw_sort_options options = {.size = sizeof options};
    READ(ARRAY(keys), ARRAY(values), AXIS(axis), FLAG(options.descending));

    lw_status status = READING(lw_sort_by_key(keys, axis, values, &options, sorted, sorted + 1));
    return succeeded(status) ? array_tuple(2, sorted) : NULL;
}

FUNCTION(searchsorted, "x1, x2, /, *, side='left', sorter=None",
         "Where each of x2 could be inserted into x1, which is in order, or is when it is taken\n"
         "at `sorter`: to the left or to the right of the items that equal it.") {
    lw_array *sorted, *sorter = NULL;
    LW_AUTO(lw_array) *values = NULL;
    const char *side = "left";
    READ(ARRAY(sorted), OPERAND(values), TEXT(side), ARRAY(sorter));

    int is_right = choose("side", side, "left", "right");
    if (is_right < 0) return NULL;

    uint32_t flags = (is_right ? LW_SEARCH_RIGHT : 0) | (sorter ? LW_SEARCH_SORTER : 0);
    lw_searchsorted_options options = {sizeof options, flags, sorter};
    return array_object(READING(lw_searchsorted(sorted, values, &options)));
}

FUNCTION(isin, "x1, x2, /, *, invert=False", "Whether each item of x1 equals any of x2.") {
    LW_AUTO(lw_array) *x = NULL, *members = NULL;
    lw_isin_options options = {.size = sizeof options};
    READ(OPERAND(x), OPERAND(members), FLAG(options.invert));
    return array_object(READING(lw_isin(x, members, &options)));
}

FUNCTION(_unique, "x, /, *, indices=False, inverse=False, counts=False",
         "The distinct values, and those of the other three that are asked for.") {
    lw_array *x;
    int32_t wanted[3] = {0};
    READ(ARRAY(x), FLAG(wanted[0]), FLAG(wanted[1]), FLAG(wanted[2]));

    lw_array *results[4], **places[3] = {0};
    int count = 1;
    for (int i = 0; i < 3; i++)
        if (wanted[i]) places[i] = &results[count++];

    lw_status status =
        READING(lw_unique(x, LW_FIT, results, places[0], places[1], places[2], NULL));
    return succeeded(status) ? array_tuple(count, results) : NULL;
}

static lw_histogram_options weighted_by(lw_array *weights) {
    return (lw_histogram_options){sizeof(lw_histogram_options), weights ? LW_HISTOGRAM_WEIGHTS : 0,
                                  weights};
}

FUNCTION(bincount, "x, /, *, weights=None, minlength=0, length=None",
         "How often each of 0, 1, 2 and so on occurs, or the sum of its weights.\n\n"
         "It waits to find the greatest. With a `length` it does not, and drops greater ones.") {
    lw_array *x, *weights = NULL;
    int64_t least = 0, length = LW_FIT;
    READ(ARRAY(x), ARRAY(weights), CAPACITY(least), CAPACITY(length));

    lw_histogram_options options = weighted_by(weights);
    options.minimum_bins = least;
    return array_object(READING(lw_bincount(x, length, &options)));
}

static PyObject *histogram_by_edges(lw_array *x, PyObject *edges,
                                    const lw_histogram_options *options) {
    PyObject *counts = array_object(READING(lw_histogram_by_edges(x, handle_of(edges), options)));
    return counts ? Py_BuildValue("NO", counts, edges) : NULL;
}

// From the least item to the greatest, or from 0 to 1 if there are none.
static PyObject *range_of(lw_array *x) {
    if (lw_array_size(x) == 0) return Py_BuildValue("ii", 0, 1);

    OWNED *low = array_object(READING(lw_min(x, LW_ALL_AXES, NULL, NULL)));
    OWNED *high = low ? array_object(READING(lw_max(x, LW_ALL_AXES, NULL, NULL))) : NULL;
    return high ? PyTuple_Pack(2, low, high) : NULL;
}

FUNCTION(
    histogram, "x, bins, /, *, range=None, weights=None",
    "(counts, edges), for an array of edges or for a number of even bins over `range`, which\n"
    "is (low, high); without one it waits to find the items' own. A bin holds its lower edge,\n"
    "and the last one its upper edge too.") {
    lw_array *x, *weights = NULL;
    PyObject *bins, *given_range = NULL;
    READ(ARRAY(x), OBJECT(bins), OBJECT(given_range), ARRAY(weights));
    if (is_array(bins) && given_range)
        return PyErr_Format(PyExc_TypeError, "histogram() takes edges or a range, not both");

    lw_histogram_options options = weighted_by(weights);
    if (is_array(bins)) return histogram_by_edges(x, bins, &options);

    int64_t count;
    double low, high;
    OWNED *range = given_range ? Py_NewRef(given_range) : range_of(x);
    if (!range || !as_capacity(bins, &count) || !PyArg_Parse(range, "(dd)", &low, &high))
        return NULL;

    OWNED *counts = array_object(READING(lw_histogram(x, count, low, high, &options)));
    OWNED *edges = counts ? array_object(READING(lw_histogram_edges(x, count, low, high))) : NULL;
    return edges ? PyTuple_Pack(2, counts, edges) : NULL;
}

bool add_searching(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(sort),         ROW(argsort),   ROW(sort_by_key),
        ROW(searchsorted), ROW(isin),      ROW(_unique),
        ROW(bincount),     ROW(histogram), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
