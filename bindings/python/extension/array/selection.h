// `x[mask]` without a wait for its length.
//
// The result is a selection: an Array that holds copies of x and of the mask, which cost nothing
// while they are deferred. Elementwise functions work on the whole copy, an assignment by the same
// mask is a `where`, and a sum is a masked one. Any other use realises it as an ordinary array.
//
// Whether two masks are known to be the same depends on what has run. If they are not, each
// selection is compacted to the elements that its mask chooses, but stays a selection. So which
// arrays are selections follows from the sequence of calls alone, and so does `sums_in_place`. That
// matters since a masked sum of floats has another order, and other bits, than a compact one.
#ifndef LANEWISE_PYTHON_ARRAY_SELECTION_H
#define LANEWISE_PYTHON_ARRAY_SELECTION_H

#include "bindings/python/extension/binding.h"

#include <sys/queue.h>

// How much a thread has made of selections.
typedef struct selection_clock {
    uint64_t thread; // A number that no other thread has had.
    uint64_t count, bytes;
} selection_clock;

typedef struct selection {
    PyObject *owner;

    // Ordinary Arrays, which nothing writes. The mask covers the first axes of the values, and is
    // NULL once they are compact.
    PyObject *values, *mask;

    int32_t ndim;       // Of the compact elements.
    int32_t depth;      // The elementwise functions behind it.
    uint64_t bytes;     // Of the x that it comes from.
    bool sums_in_place; // It comes from one `x[mask]`, and has met no other. It then has a mask.
    bool is_mixed;      // It is a function of one that does not sum in place.

    selection_clock made_at;
    bool is_recent;
    LIST_ENTRY(selection) among_recent;
} selection;

static inline selection *selection_of(PyObject *array) {
    return fields_of(array)->selection;
}

// An Array that the caller gives a handle or a selection.
PyObject *array_object_without_elements(void);

// Whether `x[mask]` can be a selection. If not, lw_get knows the result or the error.
bool can_select(lw_array *x, lw_array *mask);

PyObject *select_lazily(lw_array *x, lw_array *mask);

// A new selection of `values`, which it takes over, with all else as in `like`.
PyObject *selection_object(lw_array *values, const selection *like);

// Frees that of an Array, which has one.
void selection_drop(PyObject *selected);

// A new reference to an ordinary Array with the elements of any Array, only to be read. A selection
// stays one.
PyObject *compact_elements(PyObject *array);

// Its own thread may realise it at any time, so no other may let a result depend on its being one.
bool is_of_this_thread(const selection *each);

// Realises those that this thread has made.
void realise_recent_selections(void);

// `mask`, with axes of extent 1 added so that it broadcasts to `values`.
lw_array *mask_over(lw_array *mask, const lw_array *values);

#endif
