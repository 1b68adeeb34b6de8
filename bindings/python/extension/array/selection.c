#include "selection.h"

#include "bindings/python/extension/arguments.h"

#include <string.h>

// A selection keeps all of x alive. So it is realised once its thread has made MOST_RECENT later
// ones, or FEWEST_RECENT and more than RECENT_BYTES of them. Those that are gone count too, since
// no release may change a result.
enum { FEWEST_RECENT = 4, MOST_RECENT = 64, RECENT_BYTES = 128 << 20 };

static LIST_HEAD(, selection) recent;
static _Thread_local selection_clock clock_of_thread;

lw_array *selection_values(PyObject *selected) {
    return array_of(selection_of(selected)->values);
}

lw_array *mask_over(lw_array *mask, const lw_array *values) {
    int32_t ndim = lw_array_ndim(values);
    if (lw_array_ndim(mask) == ndim) return lw_array_retain(mask);

    int32_t added[LW_MAX_DIMS];
    int32_t count = ndim - lw_array_ndim(mask);
    for (int32_t i = 0; i < count; i++) added[i] = -1 - i;
    return lw_expand_dims(mask, count, added);
}

// Realising

static void forget_age(selection *own) {
    if (own->is_recent) LIST_REMOVE(own, among_recent);
    own->is_recent = false;
}

void selection_drop(PyObject *selected) {
    selection *own = selection_of(selected);
    fields_of(selected)->selection = NULL;
    forget_age(own);

    Py_DECREF(own->values);
    Py_XDECREF(own->mask);
    PyMem_Free(own);
}

// Other threads may get at a selection whenever the GIL is given up.
static bool still_has(PyObject *selected, PyObject *values) {
    return selection_of(selected) && selection_of(selected)->values == values;
}

// A function of selections by several masks is computed on their compact elements or on all, as
// the masks are known or not. A filter leaves spare room, which must not tell later folds which.
static lw_array *chosen_elements(lw_array *all, lw_array *mask, bool may_have_room) {
    LW_AUTO(lw_array) *chosen = lw_get(all, 1, &(lw_subscript){LW_SUBSCRIPT_ARRAY, .array = mask});
    return may_have_room ? lw_array_retain(chosen) : lw_copy(chosen);
}

// These two give false with the library's failure not yet raised, or with an exception.
static bool compact(PyObject *selected) {
    for (selection *own; (own = selection_of(selected)) && own->mask;) {
        own->sums_in_place = false;
        OWNED *values = Py_NewRef(own->values);
        OWNED *mask = Py_NewRef(own->mask);

        lw_array *all = array_of(values), *choosing = array_of(mask);
        bool may_have_room = !own->is_mixed;
        lw_array *chosen = CALLING(chosen_elements(all, choosing, may_have_room));
        OWNED *made = chosen ? array_object(chosen) : NULL;
        if (!made) return false;
        if (!still_has(selected, values)) continue;

        own->values = Py_NewRef(made);
        own->mask = NULL;
        Py_DECREF(values);
        Py_DECREF(mask);
    }
    return true;
}

// The result is evaluated, so that what later calls know of it is the same however it came about.
static bool try_to_realise(PyObject *selected) {
    while (compact(selected)) {
        if (!selection_of(selected)) return true;

        OWNED *values = Py_NewRef(selection_of(selected)->values);
        lw_array *elements = array_of(values);
        if (CALLING(lw_evaluate(1, &elements)) != LW_OK) return false;
        if (!still_has(selected, values)) continue;

        fields_of(selected)->handle = lw_array_retain(elements);
        selection_drop(selected);
    }
    return false;
}

static void *raise_unless_raised(void) {
    if (PyErr_Occurred()) return NULL;
    if (!is_within_record() || lw_error_status() != LW_ERROR_ARGUMENT) return raise_failure();

    return PyErr_Format(PyExc_ValueError,
                        "this use of x[mask] needs its length, which cannot be recorded: "
                        "use where(mask, x, y), or filter with a capacity");
}

lw_array *realise(PyObject *selected) {
    return try_to_realise(selected) ? fields_of(selected)->handle : raise_unless_raised();
}

PyObject *compact_elements(PyObject *array) {
    if (!compact(array)) return raise_unless_raised();

    return Py_NewRef(selection_of(array) ? selection_of(array)->values : array);
}

// Ageing

bool is_of_this_thread(const selection *each) {
    return each->made_at.thread == clock_of_thread.thread;
}

static bool is_old(const selection *each) {
    uint64_t later = clock_of_thread.count - each->made_at.count;
    bool is_outweighed = clock_of_thread.bytes - each->made_at.bytes > RECENT_BYTES;
    return is_of_this_thread(each) &&
           (later > MOST_RECENT || (later > FEWEST_RECENT && is_outweighed));
}

// A failure is left for the call that needs the elements.
static void realise_each(bool (*is_due)(const selection *)) {
    for (selection *each = LIST_FIRST(&recent); each;) {
        if (!is_due(each)) {
            each = LIST_NEXT(each, among_recent);
            continue;
        }

        forget_age(each);
        PyObject *selected = Py_NewRef(each->owner);
        if (!try_to_realise(selected)) PyErr_Clear();
        Py_DECREF(selected);
        each = LIST_FIRST(&recent);
    }
}

void realise_recent_selections(void) {
    realise_each(is_of_this_thread);
}

static void start_ageing(selection *own) {
    static uint64_t thread_count;

    if (!clock_of_thread.thread) clock_of_thread.thread = ++thread_count;
    clock_of_thread.count++;
    clock_of_thread.bytes += own->bytes;
    own->made_at = clock_of_thread;
    own->is_recent = true;
    LIST_INSERT_HEAD(&recent, own, among_recent);
}

// Making one

PyObject *selection_object(lw_array *values, const selection *like) {
    OWNED *held = array_object(values);
    OWNED *made = held ? array_object_without_elements() : NULL;
    if (!made) return NULL;

    selection *own = fields_of(made)->selection = PyMem_Malloc(sizeof *own);
    if (!own) return PyErr_NoMemory();

    *own = *like;
    own->owner = made;
    own->values = Py_NewRef(held);
    Py_XINCREF(own->mask);

    start_ageing(own);
    realise_each(is_old);
    return Py_NewRef(made);
}

static bool are_on_one_device(const lw_array *a, const lw_array *b) {
    LW_AUTO(lw_device) *first = lw_array_device(a);
    LW_AUTO(lw_device) *second = lw_array_device(b);
    return lw_device_equal(first, second);
}

bool can_select(lw_array *x, lw_array *mask) {
    int32_t ndim = lw_array_ndim(mask);
    if (lw_array_dtype(mask) != LW_BOOL || ndim == 0 || ndim > lw_array_ndim(x)) return false;

    return memcmp(lw_array_shape(mask), lw_array_shape(x), (size_t)ndim * sizeof(int64_t)) == 0 &&
           lw_array_size(x) > 0 && !holds_structs(x) && are_on_one_device(x, mask);
}

PyObject *select_lazily(lw_array *x, lw_array *mask) {
    OWNED *kept_mask = array_object(CALLING(lw_copy(mask)));
    if (!kept_mask) return NULL;

    selection like = {
        .mask = kept_mask,
        .ndim = lw_array_ndim(x) - lw_array_ndim(mask) + 1,
        .bytes = (uint64_t)(lw_array_size(x) * lw_dtype_size(lw_array_dtype(x))),
        .sums_in_place = true,
    };
    return selection_object(CALLING(lw_copy(x)), &like);
}
