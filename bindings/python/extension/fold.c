// Operator, and reducing and scanning with one.
#include "arguments.h"
#include "recipes.h"

PyTypeObject *operator_type;

CONSTRUCTOR(
    Operator, "combine, identity, /, *, commutative=False",
    "An associative Function `T combine(T a, T b)`, in which `a` is the earlier item, with\n"
    "the item that changes no other: a number, or a tuple for a struct. Saying that it is\n"
    "commutative allows a faster reduce.\n\n"
    "The names 'sum', 'prod', 'min' and 'max' serve wherever an Operator does.") {
    PyObject *combine, *given;
    int32_t commutes = false;
    READ(OBJECT(combine), OBJECT(given), FLAG(commutes));
    if (!Py_IS_TYPE(combine, function_type)) return expected("a Function", combine), NULL;

    lw_function *function = handle_of(combine);
    OWNED *identity = CONVERT("item_bytes", "ON", given, dtype_object(lw_function_dtype(function)));
    if (!identity) return NULL;

    uint32_t flags = commutes ? LW_COMMUTATIVE : 0;
    PyObject *made = WRAP(operator_type, lw_operator,
                          lw_operator_create(function, PyBytes_AsString(identity), flags));
    if (!made) return NULL;

    return with_recipe(made, CONVERT("operator_recipe", "OOi", combine, identity, commutes));
}

static PyObject *get_dtype(PyObject *self, UNUSED void *closure) {
    return dtype_object(lw_operator_dtype(handle_of(self)));
}

bool as_operator(PyObject *given, lw_dtype dtype, lw_operator **out) {
    const char *name;
    if (Py_IS_TYPE(given, operator_type))
        *out = lw_operator_retain(handle_of(given));
    else if (!PyUnicode_Check(given))
        return expected("an Operator or the name of one", given);
    else if (as_text(given, &name) && !(*out = lw_operator_find(name, dtype)))
        raise_failure();
    return *out != NULL;
}

FUNCTION(reduce, "op, x, /, *, axis=None, keepdims=False",
         "Combines the items along the axes, in order, by an Operator.") {
    PyObject *given;
    lw_array *x;
    axis_list axes = {LW_ALL_AXES};
    lw_reduce_options options = {.size = sizeof options};
    READ(OBJECT(given), INPUT(x), AXES(axes), FLAG(options.keepdims));

    LW_AUTO(lw_operator) *op = NULL;
    if (!as_operator(given, lw_array_dtype(x), &op)) return NULL;
    return array_object(READING(lw_reduce(op, x, axes.count, axes.items, &options)));
}

// The ways to give segments, of which a call takes one.
typedef struct segments {
    lw_array *flags, *keys, *offsets;
} segments;

static int ways_given(const segments *by) {
    return !!by->flags + !!by->keys + !!by->offsets;
}

FUNCTION(scan,
         "op, x, /, *, axis=None, exclusive=False, reverse=False, include_initial=False, "
         "carry=None, flags=None, keys=None, offsets=None",
         "The running totals along an axis, by an Operator, from its identity or from `carry`.\n\n"
         "It starts afresh at each segment, if there is one of: `flags`, true at each first item;\n"
         "`keys`, equal within a segment; `offsets`, the first indices in order.") {
    PyObject *given_op, *given_carry = NULL;
    lw_array *x;
    int32_t axis = LW_FLATTENED, exclusive = false, reverse = false, include_initial = false;
    segments by = {0};
    READ(OBJECT(given_op), INPUT(x), AXIS(axis), FLAG(exclusive), FLAG(reverse),
         FLAG(include_initial), OBJECT(given_carry), MASK(by.flags), INPUT(by.keys),
         INDICES(by.offsets));
    if (ways_given(&by) > 1)
        return PyErr_Format(PyExc_TypeError, "scan() takes only one of flags, keys and offsets");

    LW_AUTO(lw_operator) *op = NULL;
    LW_AUTO(lw_array) *carry = NULL;
    if (!settle_axis(x, &axis) || !as_operator(given_op, lw_array_dtype(x), &op)) return NULL;
    if (given_carry && !as_item(call, given_carry, lw_operator_dtype(op), &carry)) return NULL;

    lw_scan_options options = {
        .size = sizeof options,
        .flags = (exclusive ? LW_SCAN_EXCLUSIVE : 0) | (reverse ? LW_SCAN_REVERSE : 0) |
                 (include_initial ? LW_SCAN_INCLUDE_INITIAL : 0) | (carry ? LW_SCAN_CARRY : 0) |
                 (by.flags ? LW_SCAN_BY_FLAGS : 0) | (by.keys ? LW_SCAN_BY_KEYS : 0) |
                 (by.offsets ? LW_SCAN_BY_OFFSETS : 0),
        .carry = carry,
        .segments = by.flags  ? by.flags
                    : by.keys ? by.keys
                              : by.offsets,
    };
    return array_object(READING(lw_scan(op, x, axis, &options)));
}

// What the reduces over segments have in common.
typedef struct segmented {
    lw_operator *op;
    lw_array *x, *by;
    int32_t axis;
    int64_t capacity;
} segmented;

#define SEGMENTED __attribute__((cleanup(segmented_cleanup))) segmented

static void segmented_cleanup(segmented *own) {
    lw_operator_release(own->op);
}

static bool read_segmented(const python_call *call, segmented *out) {
    PyObject *op;
    *out = (segmented){.axis = LW_FLATTENED, .capacity = LW_FIT};
    parameter parameters[] = {OBJECT(op), INPUT(out->x), INPUT(out->by), AXIS(out->axis),
                              CAPACITY(out->capacity)};
    return read_arguments(call, parameters) && settle_axis(out->x, &out->axis) &&
           as_operator(op, lw_array_dtype(out->x), &out->op);
}

FUNCTION(reduce_by_offsets, "op, x, offsets, /, *, axis=None",
         "A total for each segment, from offsets[i] up to offsets[i + 1].") {
    SEGMENTED asked;
    if (!read_segmented(call, &asked)) return NULL;
    return array_object(READING(lw_reduce_by_offsets(asked.op, asked.x, asked.axis, asked.by)));
}

FUNCTION(reduce_by_flags, "op, x, flags, /, *, axis=None, capacity=None",
         "A total for each segment, of which one starts wherever `flags` is true.\n\n"
         "It waits to count them. With a `capacity` it does not, and gives (totals, count).") {
    SEGMENTED asked;
    if (!read_segmented(call, &asked)) return NULL;

    lw_array *count = NULL;
    lw_array *totals = READING(
        lw_reduce_by_flags(asked.op, asked.x, asked.axis, asked.by, asked.capacity, &count));
    return bounded_result(asked.capacity, totals, count);
}

FUNCTION(reduce_by_key, "op, x, keys, /, *, axis=None, capacity=None",
         "(keys, totals), with one of each for each run of equal keys.\n\n"
         "It waits to count them. With a `capacity` it does not, and also gives the count.") {
    SEGMENTED asked;
    if (!read_segmented(call, &asked)) return NULL;

    lw_array *results[3] = {0};
    bool fits = asked.capacity == LW_FIT;
    lw_status status =
        READING(lw_reduce_by_key(asked.op, asked.x, asked.axis, asked.by, asked.capacity,
                                 &results[0], &results[1], fits ? NULL : &results[2]));
    return succeeded(status) ? array_tuple(fits ? 2 : 3, results) : NULL;
}

bool add_folds(PyObject *module) {
    static PyGetSetDef attributes[] = {{"dtype", get_dtype, NULL, "What it combines."}, {0}};
    static PyType_Slot slots[] = {
        CONSTRUCTOR_SLOTS(Operator),
        {Py_tp_getset, attributes},
        {Py_tp_methods, recipe_methods},
        {0},
    };
    static PyMethodDef functions[] = {
        ROW(reduce),          ROW(scan),          ROW(reduce_by_offsets),
        ROW(reduce_by_flags), ROW(reduce_by_key), {0},
    };

    return PyModule_AddFunctions(module, functions) == 0 &&
           add_type(module, "lanewise.Operator", 0, slots, &operator_type);
}
