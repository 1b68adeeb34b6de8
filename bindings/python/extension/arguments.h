// The kinds of arguments that READ converts, each with the type of its variable.
#ifndef LANEWISE_PYTHON_ARGUMENTS_H
#define LANEWISE_PYTHON_ARGUMENTS_H

#include "api/arguments.h"
#include "signature.h"

#define PARAMETER(convert, type, variable)                                                         \
    {                                                                                              \
        convert, (type *) {                                                                        \
            &(variable)                                                                            \
        }                                                                                          \
    }

#define ADAPTED(adapter, convert, type, variable)                                                  \
    { convert, (type *){&(variable)}, .adapt = (adapter) }

#define ADAPTED_LIST(adapter, convert, variable)                                                   \
    { convert, (array_list *){&(variable)}, .adapt = (adapter), .adapts_arrays = true }

// Raises a TypeError, and gives false.
bool expected(const char *what, PyObject *given);

// Numbers and text

converter as_object, as_flag, as_integer, as_diagonal, as_unsigned, as_real, as_text,
    as_text_or_none, as_axis, as_flat_axis, as_extents, as_axes, as_capacity, as_summed_axes,
    as_common_shape, as_pairs, as_norm_order;

#define OBJECT(variable) PARAMETER(as_object, PyObject *, variable) // Borrowed.
#define FLAG(variable) PARAMETER(as_flag, int32_t, variable)
#define INTEGER(variable) PARAMETER(as_integer, int64_t, variable)
#define DIAGONAL(variable) PARAMETER(as_diagonal, int64_t, variable) // Saturates.
#define UNSIGNED(variable) PARAMETER(as_unsigned, uint64_t, variable)
#define REAL(variable) PARAMETER(as_real, double, variable)
#define TEXT(variable) PARAMETER(as_text, const char *, variable)
#define TEXT_OR_NONE(variable) PARAMETER(as_text_or_none, const char *, variable) // Or NULL.
#define AXIS(variable) PARAMETER(as_axis, int32_t, variable)
#define FLAT_AXIS(variable) PARAMETER(as_flat_axis, int32_t, variable)  // None is LW_FLATTENED.
#define EXTENTS(variable) PARAMETER(as_extents, integer_list, variable) // Or one integer.
#define COMMON_SHAPE(variable) PARAMETER(as_common_shape, integer_list, variable)
#define PAIRS(variable) PARAMETER(as_pairs, pair_list, variable)
#define SUMMED_AXES(variable) PARAMETER(as_summed_axes, summed_axes, variable)
#define NORM_ORDER(variable) PARAMETER(as_norm_order, norm_order, variable)
#define AXES(variable) PARAMETER(as_axes, axis_list, variable)
#define CAPACITY(variable) PARAMETER(as_capacity, int64_t, variable) // Never negative.

// The length of a tuple, a list, a range or any library's array with an axis; else -1.
Py_ssize_t sequence_length(PyObject *given);

// An axis that may be left out, as LW_FLATTENED, for a 1-d array only.
bool settle_axis(const lw_array *x, int32_t *axis);

// For LW_FLATTENED, `*x` becomes `*flat`, which is owned, and the axis becomes 0.
bool flatten_without_axis(lw_array **x, int32_t *axis, lw_array **flat);

// Dtypes and devices

typedef struct dtype_list {
    int32_t count;
    lw_dtype *items;
} dtype_list;

#define DTYPE_LIST __attribute__((cleanup(dtype_list_cleanup))) dtype_list
void dtype_list_cleanup(dtype_list *list);

converter as_dtype, as_dtypes, as_device, as_stream;

#define DTYPE(variable) PARAMETER(as_dtype, lw_dtype, variable)
#define DTYPES(variable) PARAMETER(as_dtypes, dtype_list, variable)
#define STREAM(variable) PARAMETER(as_stream, lw_stream *, variable) // Borrowed.

// A borrowed device. None is the default device for the first, and leaves the second as it is.
#define DEVICE(variable)                                                                           \
    { as_device, (lw_device **){&(variable)}, .converts_default = true }
#define OTHER_DEVICE(variable) PARAMETER(as_device, lw_device *, variable)

// A new reference to `chosen` or, if that is NULL, to x's device.
lw_device *device_like(lw_array *x, lw_device *chosen);

// `dtype` or, if that is LW_INFER, `usual`: in single precision where the device has no other.
lw_dtype dtype_or_usual(lw_device *device, lw_dtype dtype, lw_dtype usual);

// Arrays

typedef struct array_list {
    int32_t count;
    lw_array **items;
} array_list;

#define ARRAY_LIST __attribute__((cleanup(array_list_cleanup))) array_list
void array_list_cleanup(array_list *list);

// Gives an empty list room for `count` arrays, which are NULL.
bool array_list_reserve(array_list *list, Py_ssize_t count);

// A tuple of the list's arrays, which it takes over, or the failure raised.
PyObject *array_list_finish(array_list *list, lw_status status);

// The same as a pair of the first array and a tuple of the others.
PyObject *first_and_rest(array_list *list, lw_status status);

// The same, but a list of one gives that array.
PyObject *one_or_all(array_list *list, lw_status status);

// The same as the named tuple `type` of one of the package's modules.
PyObject *named_results(const char *module, const char *type, array_list *list, lw_status status);

// A tuple of x's views along `axis`. For NULL it raises the last failure.
PyObject *rows_tuple(lw_array *x, int32_t axis);

converter as_array, as_arrays, as_sample, as_operand, as_operands, as_bound;

// These make arrays of lists and of NumPy's arrays, on the device of the call's first array.
adapter adapt_input, adapt_indices, adapt_mask, adapt_inputs, adapt_operand, adapt_operands,
    adapt_repeats, adapt_sample;

#define ARRAY(variable) PARAMETER(as_array, lw_array *, variable) // Borrowed.
#define ARRAYS(variable) PARAMETER(as_arrays, array_list, variable)

// An input is an array that is only read, so a list, a NumPy array or a number will do too.
#define INPUT(variable) ADAPTED(adapt_input, as_array, lw_array *, variable) // Borrowed.
#define INPUTS(variable) ADAPTED_LIST(adapt_inputs, as_arrays, variable)

// Inputs for which an empty list holds integers, or bools.
#define INDICES(variable) ADAPTED(adapt_indices, as_array, lw_array *, variable)
#define MASK(variable) ADAPTED(adapt_mask, as_array, lw_array *, variable)

// An operand is an input in which a number stays a scalar, and is owned.
#define OPERAND(variable) ADAPTED(adapt_operand, as_operand, lw_array *, variable)
#define OPERANDS(variable) ADAPTED_LIST(adapt_operands, as_operands, variable)

// An operand in which an empty list holds integers.
#define REPEATS(variable) ADAPTED(adapt_repeats, as_operand, lw_array *, variable)

// The coordinates of points: a list of inputs, or one input with a row for each point.
#define SAMPLE(variable) ADAPTED(adapt_sample, as_sample, array_list, variable)

// An operand that need not be exact: an integer that no integer type holds becomes a float.
#define BOUND(variable) ADAPTED(adapt_operand, as_bound, lw_array *, variable)

// Whether it is an array or one of Python's numbers, which need no adapter.
bool is_plain_operand(PyObject *given);

// Whether it is an array and no scalar.
bool is_on_device(PyObject *given);

// adapt_operands for a function of items. Scalars alone are given the default device.
PyObject *adapt_for_map(const char *function, PyObject *arguments);

// A new reference to an Array: `given` itself, or a scalar of its value. NULL, with no exception,
// for an object that is no operand. An integer that no integer type holds becomes a float if
// `is_among_floats`.
PyObject *operand_of(PyObject *given, bool is_among_floats);

// An operand of `call` with items of `dtype`, which may be LW_INFER. A list takes that dtype, and a
// tuple is a struct's item.
bool as_item(const python_call *call, PyObject *given, lw_dtype dtype, lw_array **out);

static inline bool is_floating(lw_dtype dtype) {
    return dtype >= LW_FLOAT16 && dtype <= LW_COMPLEX128;
}

static inline bool is_integer_dtype(lw_dtype dtype) {
    return dtype >= LW_INT8 && dtype <= LW_UINT64;
}

// Whether it is an Array that is like one of NumPy's integer scalars.
static inline bool is_integer_value(PyObject *given) {
    return is_array(given) && fields_of(given)->is_element &&
           is_integer_dtype(lw_array_dtype(array_of(given)));
}

static inline bool holds_structs(const lw_array *x) {
    return lw_array_dtype(x) > LW_COMPLEX128;
}

// The operator that `given` is or, for `dtype`, names. It is owned.
bool as_operator(PyObject *given, lw_dtype dtype, lw_operator **out);

// Raises a TypeError if more than one is given.
bool check_segments(lw_array *flags, lw_array *keys, lw_array *offsets);

// A histogram's `bins` and `range`, which are NULL for their defaults: for one axis, where a
// sequence is always the edges, and for `ndim` axes.
bool as_line(const python_call *call, PyObject *bins, PyObject *range, bin_grid *out);
bool as_grid(const python_call *call, PyObject *bins, int32_t ndim, PyObject *range, bin_grid *out);

#endif
