// The predefined reduces and scans.
#include "arguments.h"

typedef lw_array *reduce_function(lw_array *x, int32_t axis_count, const int32_t *axes,
                                  const lw_reduce_options *options);
typedef lw_array *spread_function(lw_array *x, int32_t axis_count, const int32_t *axes,
                                  double correction, const lw_reduce_options *options);
typedef lw_array *scan_function(lw_array *x, int32_t axis, const lw_scan_options *options);

// The parameters that a signature lacks are its last, and are not read.
static PyObject *reduce(const python_call *call, reduce_function *function) {
    lw_array *x;
    axis_list axes = {LW_ALL_AXES};
    lw_reduce_options options = {.size = sizeof options};
    READ(INPUT(x), AXES(axes), FLAG(options.keepdims), DTYPE(options.dtype));
    return array_object(READING(function(x, axes.count, axes.items, &options)));
}

static PyObject *spread(const python_call *call, spread_function *function) {
    lw_array *x;
    axis_list axes = {LW_ALL_AXES};
    double correction = 0;
    lw_reduce_options options = {.size = sizeof options};
    READ(INPUT(x), AXES(axes), REAL(correction), FLAG(options.keepdims));
    return array_object(READING(function(x, axes.count, axes.items, correction, &options)));
}

static PyObject *scan(const python_call *call, scan_function *function) {
    lw_array *x;
    int32_t axis = LW_FLATTENED, include_initial = false;
    lw_scan_options options = {.size = sizeof options};
    READ(INPUT(x), AXIS(axis), DTYPE(options.dtype), FLAG(include_initial));
    if (!settle_axis(x, &axis)) return NULL;

    options.flags = include_initial ? LW_SCAN_INCLUDE_INITIAL : 0;
    return array_object(READING(function(x, axis, &options)));
}

#define PLAIN "x, /, *, axis=None, keepdims=False"
#define TYPED PLAIN ", dtype=None"
#define SPREAD "x, /, *, axis=None, correction=0.0, keepdims=False"
#define RUNNING "x, /, *, axis=None, dtype=None, include_initial=False"

// ENTRY(name, how it is called, signature, doc)
#define EACH_STATISTIC(ENTRY)                                                                      \
    ENTRY(sum, reduce, TYPED,                                                                      \
          "The sum. Bools and integers widen to 64 bits, unless told a dtype.")                    \
    ENTRY(prod, reduce, TYPED, "The product, which widens as a sum does.")                         \
    ENTRY(mean, reduce, TYPED, "The mean. Bools and integers give float64, unless told a dtype.")  \
    ENTRY(min, reduce, PLAIN, "The least item. A NaN wins.")                                       \
    ENTRY(max, reduce, PLAIN, "The greatest item. A NaN wins.")                                    \
    ENTRY(argmin, reduce, PLAIN, "The index of the first least item. A NaN wins.")                 \
    ENTRY(argmax, reduce, PLAIN, "The index of the first greatest item. A NaN wins.")              \
    ENTRY(any, reduce, PLAIN, "Whether any item is other than zero.")                              \
    ENTRY(all, reduce, PLAIN, "Whether every item is other than zero.")                            \
    ENTRY(count_nonzero, reduce, PLAIN, "How many items are other than zero.")                     \
    ENTRY(var, spread, SPREAD, "The variance. A correction of 1 gives that of a sample.")          \
    ENTRY(std, spread, SPREAD, "The square root of var.")                                          \
    ENTRY(cumulative_sum, scan, RUNNING, "The running sums, which widen as a sum does.")           \
    ENTRY(cumulative_prod, scan, RUNNING, "The running products, which widen as a sum does.")      \
    ENTRY(cumulative_min, scan, RUNNING, "The running least item. A NaN wins from there on.")      \
    ENTRY(cumulative_max, scan, RUNNING, "The running greatest item. A NaN wins from there on.")

#define DEFINE_STATISTIC(name, caller, signature, doc)                                             \
    FUNCTION(name, signature, doc) {                                                               \
        return caller(call, lw_##name);                                                            \
    }
EACH_STATISTIC(DEFINE_STATISTIC)

typedef lw_status extreme_function(lw_array *x, int32_t axis_count, const int32_t *axes,
                                   const lw_reduce_options *options, lw_array **item,
                                   lw_array **index);

static PyObject *extreme(const python_call *call, extreme_function *function) {
    lw_array *x, *item, *index;
    axis_list axes = {LW_ALL_AXES};
    lw_reduce_options options = {.size = sizeof options};
    READ(INPUT(x), AXES(axes), FLAG(options.keepdims));

    lw_status status = READING(function(x, axes.count, axes.items, &options, &item, &index));
    return succeeded(status) ? array_tuple(LW_ARRAYS(item, index)) : NULL;
}

FUNCTION(min_and_index, PLAIN, "(min, argmin), from one pass.") {
    return extreme(call, lw_min_and_index);
}

FUNCTION(max_and_index, PLAIN, "(max, argmax), from one pass.") {
    return extreme(call, lw_max_and_index);
}

#define STATISTIC_ROW(name, caller, signature, doc) ROW(name),

bool add_statistics(PyObject *module) {
    static PyMethodDef functions[] = {ROW(min_and_index), ROW(max_and_index),
                                      EACH_STATISTIC(STATISTIC_ROW){0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
