#include "selection_maps.h"

#include "selection.h"

#include <string.h>

// A mask may choose few elements, so a long chain of functions is not worth computing for all.
enum { MAX_DEPTH = 48 };

// References to the Arrays that a call reads, which another thread may take from their selections.
typedef struct held_arrays {
    PyObject *values[MAX_OPERANDS];
    PyObject *mask;
} held_arrays;

#define HELD_ARRAYS __attribute__((cleanup(held_arrays_cleanup))) held_arrays

static void held_arrays_cleanup(held_arrays *held) {
    for (int i = 0; i < MAX_OPERANDS; i++) Py_XDECREF(held->values[i]);
    Py_XDECREF(held->mask);
}

// Other operands must not reach the axis that the mask chooses along.
static bool plan_result(int32_t count, PyObject *const *operands, selection *out) {
    int32_t first = 0;
    while (first < count - 1 && !selection_of(operands[first])) first++;
    *out = *selection_of(operands[first]);

    for (int32_t i = 0; i < count; i++) {
        const selection *each = selection_of(operands[i]);
        if (each ? each->ndim != out->ndim : lw_array_ndim(array_of(operands[i])) >= out->ndim)
            return false;
        if (!each) continue;
        if (!is_of_this_thread(each)) return false;

        out->sums_in_place &= each->sums_in_place && each->mask == out->mask;
        if (each->depth > out->depth) out->depth = each->depth;
    }
    out->is_mixed = !out->sums_in_place;
    return ++out->depth <= MAX_DEPTH;
}

static bool is_chosen_by(const selection *own, const lw_array *mask) {
    return own->mask &&
           (array_of(own->mask) == mask || lw_array_identical(array_of(own->mask), mask) == 1);
}

static bool are_chosen_by(int32_t count, PyObject *const *operands, const lw_array *mask) {
    for (int32_t i = 0; i < count; i++)
        if (selection_of(operands[i]) && !is_chosen_by(selection_of(operands[i]), mask))
            return false;
    return true;
}

static lw_array *run_on(const operation *op, const held_arrays *held) {
    lw_array *arrays[MAX_OPERANDS] = {0};
    for (int32_t i = 0; i < op->arity; i++) arrays[i] = array_of(held->values[i]);
    return CALLING(operation_run(op, arrays));
}

// NULL, with no exception, if the shapes do not fit: the message should have the compact ones.
static PyObject *map_in_place(const operation *op, PyObject *const *operands,
                              const selection *like) {
    HELD_ARRAYS held = {.mask = Py_NewRef(like->mask)};
    for (int32_t i = 0; i < op->arity; i++)
        held.values[i] =
            Py_NewRef(selection_of(operands[i]) ? selection_of(operands[i])->values : operands[i]);

    lw_array *values = run_on(op, &held);
    return values || lw_error_status() != LW_ERROR_SHAPE ? selection_object(values, like) : NULL;
}

static PyObject *map_compactly(const operation *op, PyObject *const *operands, selection *like) {
    HELD_ARRAYS held = {0};
    for (int32_t i = 0; i < op->arity; i++)
        if (!(held.values[i] = compact_elements(operands[i]))) return NULL;

    like->mask = NULL;
    like->sums_in_place = false;
    return selection_object(run_on(op, &held), like);
}

// Built-in functions are defined for every input, so the elements that are not chosen do no harm.
PyObject *map_selections(const operation *op, PyObject *const *operands) {
    selection like;
    if (!op->is_map || !plan_result(op->arity, operands, &like)) return NULL;

    for (int32_t i = 0; i < op->arity && !like.sums_in_place; i++)
        if (selection_of(operands[i])) selection_of(operands[i])->sums_in_place = false;

    bool shares_mask = like.mask && are_chosen_by(op->arity, operands, array_of(like.mask));
    PyObject *made = shares_mask ? map_in_place(op, operands, &like) : NULL;
    return made || PyErr_Occurred() ? made : map_compactly(op, operands, &like);
}

// Their masks, if they have any, are known to be the same.
static bool have_one_form(const selection *a, const selection *b) {
    const lw_array *first = array_of(a->values), *second = array_of(b->values);
    size_t size = (size_t)lw_array_ndim(first) * sizeof(int64_t);
    return !a->mask == !b->mask && lw_array_dtype(first) == lw_array_dtype(second) &&
           lw_array_ndim(first) == lw_array_ndim(second) &&
           memcmp(lw_array_shape(first), lw_array_shape(second), size) == 0;
}

// A selection has no views, so it can simply trade its values for the result's.
bool update_selection(const operation *op, PyObject *selected, PyObject *operand) {
    int32_t depth = selection_of(selected)->depth;
    OWNED *made = op->arity == 2 ? map_selections(op, (PyObject *[]){selected, operand}) : NULL;
    selection *own = selection_of(selected);
    selection *result = made ? selection_of(made) : NULL;
    if (!own || !result || own->depth != depth || !have_one_form(own, result)) return false;

    PyObject *old_values = own->values;
    own->values = result->values;
    own->depth = result->depth;
    own->is_mixed = result->is_mixed;
    result->values = old_values;
    return true;
}

static lw_status assign_where(lw_array *x, lw_array *mask, lw_array *values) {
    LW_AUTO(lw_array) *chosen = mask_over(mask, x);
    return lw_set(x, 0, NULL, values,
                  LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_MASK, .mask = chosen));
}

bool assign_selection(lw_array *x, lw_array *mask, PyObject *selected) {
    selection_of(selected)->sums_in_place = false;

    // A selection has a copy of its mask, which is laid out as another copy is, but not as a view.
    OWNED *copy = array_object(CALLING(lw_copy(mask)));
    if (!copy) return false;

    const selection *own = selection_of(selected);
    if (own && is_chosen_by(own, array_of(copy)) &&
        lw_array_ndim(array_of(own->values)) == lw_array_ndim(x)) {
        OWNED *held = Py_NewRef(own->values);
        lw_array *values = array_of(held);
        lw_status status = CALLING(assign_where(x, mask, values));
        if (status != LW_ERROR_SHAPE) return succeeded(status);
    }

    OWNED *held = compact_elements(selected);
    lw_array *values = held ? array_of(held) : NULL;
    lw_subscript by_mask = {LW_SUBSCRIPT_ARRAY, .array = mask};
    return values && succeeded(CALLING(lw_set(x, 1, &by_mask, values, NULL)));
}
