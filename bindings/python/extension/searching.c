// Sorting items, looking them up and counting them into bins.
#include "arguments.h"

typedef lw_array *sort_function(lw_array *x, int32_t axis, const lw_sort_options *options);

static PyObject *sort(const python_call *call, sort_function *function) {
    lw_array *x;
    int32_t axis = -1, stable;
    lw_sort_options options = {.size = sizeof options};
    READ(INPUT(x), AXIS(axis), FLAG(options.descending), FLAG(stable));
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
    READ(INPUT(keys), INPUT(values), AXIS(axis), FLAG(options.descending));

    lw_status status = READING(lw_sort_by_key(keys, axis, values, &options, sorted, sorted + 1));
    return succeeded(status) ? array_tuple(2, sorted) : NULL;
}

FUNCTION(searchsorted, "x1, x2, /, *, side='left', sorter=None",
         "Where each of x2 could be inserted into x1, which is in order, or is when it is taken\n"
         "at `sorter`: to the left or to the right of the items that equal it.") {
    lw_array *sorted, *sorter = NULL;
    LW_AUTO(lw_array) *values = NULL;
    const char *side = "left";
    READ(INPUT(sorted), OPERAND(values), TEXT(side), INDICES(sorter));

    int is_right = choose("side", side, "left", "right");
    if (is_right < 0) return NULL;

    lw_searchsorted_options options = {sizeof options, is_right ? LW_SEARCH_RIGHT : 0, sorter};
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
    READ(INPUT(x), FLAG(wanted[0]), FLAG(wanted[1]), FLAG(wanted[2]));

    lw_array *results[4], **places[3] = {0};
    int count = 1;
    for (int i = 0; i < 3; i++)
        if (wanted[i]) places[i] = &results[count++];

    lw_status status =
        READING(lw_unique(x, LW_FIT, results, places[0], places[1], places[2], NULL));
    return succeeded(status) ? array_tuple(count, results) : NULL;
}

static lw_histogram_options weighted_by(lw_array *weights) {
    return (lw_histogram_options){sizeof(lw_histogram_options), .weights = weights};
}

FUNCTION(bincount, "x, /, *, weights=None, minlength=0, length=None",
         "How often each of 0, 1, 2 and so on occurs, or the sum of its weights.\n\n"
         "It waits to find the greatest. With a `length` it does not, and drops greater ones.") {
    lw_array *x, *weights = NULL;
    int64_t least = 0, length = LW_FIT;
    READ(INDICES(x), INPUT(weights), CAPACITY(least), CAPACITY(length));

    lw_histogram_options options = weighted_by(weights);
    options.minimum_bins = least;
    return array_object(READING(lw_bincount(x, length, &options)));
}

static PyObject *histogram_by_edges(const python_call *call, lw_array *x, PyObject *given,
                                    const lw_histogram_options *options) {
    lw_array *edges;
    OWNED *own = adapt_input(given, "histogram", call->positional);
    if (!own || !as_array(own, &edges)) return NULL;

    PyObject *counts = array_object(READING(lw_histogram_by_edges(x, edges, options)));
    return counts ? Py_BuildValue("NO", counts, own) : NULL;
}

static bool as_range(PyObject *given, void *out) {
    if (PyTuple_Size(given) != 2)
        return PyErr_Format(PyExc_TypeError, "expected (low, high), not %zd numbers",
                            PyTuple_Size(given));

    array_list *ends = out;
    return array_list_reserve(ends, 2) && as_bound(PyTuple_GetItem(given, 0), &ends->items[0]) &&
           as_bound(PyTuple_GetItem(given, 1), &ends->items[1]);
}

FUNCTION(histogram, "x, /, bins=10, *, range=None, weights=None",
         "(counts, edges), for a sequence of edges or for a number of even bins over `range`,\n"
         "which is (low, high); without one it waits to find the items' own. A bin holds its\n"
         "lower edge, and the last one its upper edge too.") {
    lw_array *x, *weights = NULL;
    PyObject *bins = NULL;
    ARRAY_LIST range = {0};
    READ(INPUT(x), OBJECT(bins), ADAPTED(adapt_operands, as_range, array_list, range),
         INPUT(weights));

    lw_histogram_options options = weighted_by(weights);
    if (bins && sequence_length(bins) >= 0)
        return range.count
                   ? PyErr_Format(PyExc_TypeError, "histogram() takes edges or a range, not both")
                   : histogram_by_edges(call, x, bins, &options);

    int64_t count = 10;
    if (bins && !as_capacity(bins, &count)) return NULL;

    lw_array *results[2];
    lw_status status =
        READING(lw_histogram_with_edges(x, count, range.items, &options, results, results + 1));
    return succeeded(status) ? array_tuple(2, results) : NULL;
}

bool add_searching(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(sort),         ROW(argsort),   ROW(sort_by_key),
        ROW(searchsorted), ROW(isin),      ROW(_unique),
        ROW(bincount),     ROW(histogram), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
