// Array handles. An array is a layout over a storage, which its views share, and a storage points
// at the node that is its value now. Operations capture nodes, so later writes do not show.
#ifndef LANEWISE_ARRAY_ARRAY_H
#define LANEWISE_ARRAY_ARRAY_H

#include "array/schedule/node.h"

#include <lanewise/array.h>

struct lw_array {
    references references;
    storage *storage;
    lw_device *device; // NULL for a scalar.
    lw_dtype dtype;
    bool is_weak;
    _Atomic int32_t place_in_scope; // Where to look for it among a thread's scoped handles.
    const char *read_only_as; // What it is that forbids writing, in words; NULL if nothing does.
    uint64_t argument_of;     // The recording from whose lw_recording_argument it comes, or 0.

    // A twin is a second address of a handle, which owns it and counts for both: see retain_twin.
    lw_array *twin, *twin_of;

    layout layout;
};

// Fails if float64 is needed and the device has none.
lw_status check_float64(const lw_device *device, bool is_needed);

// The shape of a new array of `dtype` on `device`, with all three checked.
lw_status check_new_array(const lw_device *device, lw_dtype dtype, int32_t ndim,
                          const int64_t *shape, layout *out);

// An array with a storage of its own. Takes over `n`, and passes on the failure if that is NULL.
lw_array *array_of_node(node *n, const layout *where);

// The same for a node from record_operation.
lw_array *array_of_recorded(node *n, const layout *where);

// A handle that only keeps a storage alive.
lw_array *array_of_storage(storage *kept);

lw_array *array_of_scalar(lw_dtype dtype, const void *element);

// A view of x's storage whose work goes to the stream that `device` carries.
lw_array *view_on(lw_device *device, const lw_array *x, const layout *where);

// Another view of x's storage.
lw_array *array_view(const lw_array *x, const layout *where);

// The pending result, of the shape of `result`, of an operation on `inputs`, which are broadcast
// to the shape of `domain`.
lw_array *array_defer(const operation *is, const layout *domain, const layout *result,
                      int32_t count, lw_array *const *inputs);

// The short way for a built-in function of floats or integers that need no promotion or
// broadcasting, as most operations in a loop are. False if the operands, which may be NULL, are not
// such.
bool defer_if_plain(lw_function *function, lw_array *const *arguments, lw_array **out);

// array_defer for views, whose layouts this broadcasts in place.
lw_array *defer_on_views(const operation *is, const layout *domain, const layout *result,
                         int32_t count, view *inputs);

// Holds no reference.
static inline void capture_view(const lw_array *x, view *out) {
    out->storage = x->storage;
    out->argument_of = x->argument_of;
    out->is_scalar = !x->device;
    out->dtype = x->dtype;
    out->has_rows = false;
    out->row = (reach){0};
    layout_copy(&x->layout, &out->layout);
}

// The value of a scalar.
static inline const void *scalar_of(const lw_array *x) {
    return x->storage->scalar + x->layout.offset;
}

// Whether x has been evaluated or written to, or never was pending: see `facts`.
bool is_settled(const lw_array *x);

// False if LANEWISE_FUSE says that each operation is to run at its call.
bool is_fusing(void);

// An operation that reads foreign memory runs at once. A call that is made of several operations
// lets them fuse by making them between the first two of these, and evaluates what comes out.
void defer_foreign_reads(void);
void resume_foreign_reads(void);
lw_array *end_one_call(lw_array *result);
#define AS_ONE_CALL(result) (defer_foreign_reads(), end_one_call(result))

// Takes over an array that has been recorded in another way, and does the same.
lw_array *run_if_foreign(lw_array *result);

lw_status check_list(int32_t count, lw_array *const *arrays);

// check_list for arrays of one device. It finds that of the first that has one, or NULL.
lw_status check_operands(int32_t count, lw_array *const *arrays, lw_device **device);

// As check_operands, but the work needs a device to run on.
lw_status require_device(int32_t count, lw_array *const *arrays, lw_device **device);

// Whether the byte at `offset` has an address that is a multiple of `alignment`, wherever the
// storage's elements lie now or later.
bool is_aligned_to(const storage *of, int64_t offset, int32_t alignment);

int64_t array_bytes(const lw_array *x);
bool array_is_contiguous(const lw_array *x);

#endif
