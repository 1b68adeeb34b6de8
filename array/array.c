#include "array/array.h"

#include "array/schedule/log.h"
#include "core/base/error.h"
#include "core/base/fork.h"
#include "core/device/device.h"
#include "core/memory/buffer.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

lw_status check_float64(const lw_device *device, bool is_needed) {
    if (!is_needed || device_capabilities(device)->float64) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED, "%s has no float64: cast the operands to float32",
                lw_device_name(device));
}

lw_status check_new_array(const lw_device *device, lw_dtype dtype, int32_t ndim,
                          const int64_t *shape, layout *out) {
    if (!device) return fail_earlier();

    TRY(dtype_check(dtype));
    TRY(check_float64(device, dtype_of(dtype)->has_float64));
    return layout_contiguous(ndim, shape, dtype_of(dtype)->size, out);
}

// The first handle of a storage lies before it in one allocation, which lasts as long as the
// storage.
static lw_array *first_handle(storage *shared) {
    return (lw_array *)shared - 1;
}

static void array_init(storage *shared, lw_device *device, lw_dtype dtype, const layout *where,
                       lw_array *out) {
    atomic_init(&out->references, 1);
    out->storage = shared;
    out->device = device == shared->home ? device : lw_device_retain(device);
    out->dtype = dtype;
    out->is_weak = false;
    atomic_init(&out->place_in_scope, 0);
    out->argument_of = 0;
    out->twin = out->twin_of = NULL;
    bool repeats = layout_repeats(where) && layout_size(where) > 0;
    out->read_only_as = !device ? "a scalar" : repeats ? "a broadcast view" : NULL;
    layout_copy(where, &out->layout);
}

static storage *storage_create(node *n, work_log *log, lw_dtype dtype, int64_t bytes) {
    lw_array *first = allocate_uncleared(sizeof *first + sizeof(storage) + (n ? 0 : (size_t)bytes));
    if (!first) return NULL;

    storage *made = (storage *)(first + 1);
    *made = (storage){1, n, dtype, bytes, n ? n->is.device : NULL, log};
    return made;
}

static void storage_release(storage *shared) {
    if (!reference_drop_unlisted(&shared->references)) return;

    if (shared->node) node_leave_counted_storage(shared->node, shared->home_log);
    free(first_handle(shared));
}

lw_array *view_on(lw_device *device, const lw_array *x, const layout *where) {
    lw_array *made = allocate_uncleared(sizeof *made);
    if (!made) return NULL;

    array_init(x->storage, device, x->dtype, where, made);
    if (x->read_only_as) made->read_only_as = x->read_only_as;
    made->argument_of = x->argument_of;
    reference_add(&x->storage->references);
    return made;
}

lw_array *array_view(const lw_array *x, const layout *where) {
    return view_on(x->device, x, where);
}

static lw_array *array_of_counted(node *n, work_log *log, const layout *where) {
    storage *own = storage_create(n, log, n->is.dtype, n->bytes);
    if (!own) {
        node_leave_counted_storage(n, log);
        return NULL;
    }

    array_init(own, n->is.device, n->is.dtype, where, first_handle(own));
    return first_handle(own);
}

__attribute__((flatten)) lw_array *array_of_recorded(node *n, const layout *where) {
    return n ? array_of_counted(n, n->log, where) : NULL;
}

lw_array *array_of_node(node *n, const layout *where) {
    if (!n) return NULL;

    work_log *log = log_of(n->is.device);
    if (!log) {
        node_leave_storage(n);
        return NULL;
    }

    graph_lock();
    count_storage_locked(log);
    graph_unlock();
    return array_of_counted(n, log, where);
}

lw_array *array_of_storage(storage *kept) {
    const lw_array first = {.storage = kept, .dtype = kept->dtype};
    return array_view(&first, &first.layout);
}

lw_array *array_of_scalar(lw_dtype dtype, const void *element) {
    static const layout no_axes = {0};
    storage *own = storage_create(NULL, NULL, dtype, dtype_of(dtype)->size);
    if (!own) return NULL;

    memcpy(own->scalar, element, (size_t)own->bytes);
    array_init(own, NULL, dtype, &no_axes, first_handle(own));
    return first_handle(own);
}

bool is_settled(const lw_array *x) {
    if (!x->device) return false;

    graph_lock();
    bool is = x->storage->node->facts.is_settled;
    graph_unlock();
    return is;
}

lw_status check_list(int32_t count, lw_array *const *arrays) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of arrays is %d", count);
    if (count > 0 && !arrays) return FAIL(LW_ERROR_ARGUMENT, "the list of arrays is NULL");

    for (int32_t i = 0; i < count; i++)
        if (!arrays[i]) return fail_earlier();
    for (int32_t i = 0; i < count && has_lost_drivers(); i++)
        TRY(check_not_lost(arrays[i]->device));
    return LW_OK;
}

lw_status check_operands(int32_t count, lw_array *const *arrays, lw_device **device) {
    TRY(check_list(count, arrays));

    *device = NULL;
    for (int32_t i = 0; i < count; i++) {
        lw_device *own = arrays[i]->device;
        if (!*device) *device = own;
        if (own && own != *device && !lw_device_equal(own, *device))
            return FAIL(LW_ERROR_ARGUMENT,
                        "the arrays are on %s and %s: move one with lw_to_device",
                        lw_device_name(*device), lw_device_name(own));
    }
    return LW_OK;
}

lw_status require_device(int32_t count, lw_array *const *arrays, lw_device **device) {
    TRY(check_operands(count, arrays, device));
    if (*device) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "scalars alone have no device to run on: give one a device with lw_to_device");
}

// The pool's memory is aligned for every dtype, but other code's need not be.
bool is_aligned_to(const storage *of, int64_t offset, int32_t alignment) {
    graph_lock();
    uint64_t start = of->node->buffer ? buffer_start(of->node->buffer) : 0;
    graph_unlock();
    return (start | (uint64_t)offset) % (uint64_t)alignment == 0;
}

int64_t array_bytes(const lw_array *x) {
    return layout_size(&x->layout) * dtype_of(x->dtype)->size;
}

bool array_is_contiguous(const lw_array *x) {
    return layout_is_contiguous(&x->layout, dtype_of(x->dtype)->size);
}

lw_array *lw_array_retain(lw_array *array) {
    if (array) reference_add(&(array->twin_of ? array->twin_of : array)->references);
    return array;
}

__attribute__((flatten)) void lw_array_release(lw_array *array) {
    if (array && array->twin_of) array = array->twin_of;
    if (!array || !reference_drop_unlisted(&array->references)) return;

    if (array->twin) free(array->twin);
    storage *shared = array->storage;
    if (array->device != shared->home) lw_device_release(array->device);
    if (array != first_handle(shared)) free(array);
    storage_release(shared);
}

// Bindings ask for these facts all the time, so only a failure opens a call.
static void fail_without_array(const char *call) {
    __attribute__((cleanup(call_leave), unused)) public_call *entered = call_enter(call);
    fail_earlier();
}

lw_dtype lw_array_dtype(const lw_array *array) {
    return array ? array->dtype : (fail_without_array(__func__), LW_DTYPE_FAILED);
}

int32_t lw_array_ndim(const lw_array *array) {
    return array ? array->layout.ndim : (fail_without_array(__func__), -1);
}

const int64_t *lw_array_shape(const lw_array *array) {
    return array ? array->layout.shape : (fail_without_array(__func__), NULL);
}

const int64_t *lw_array_strides(const lw_array *array) {
    return array ? array->layout.strides : (fail_without_array(__func__), NULL);
}

int64_t lw_array_size(const lw_array *array) {
    return array ? layout_size(&array->layout) : (fail_without_array(__func__), -1);
}

int32_t lw_array_writable(const lw_array *array) {
    return array ? !array->read_only_as : (fail_without_array(__func__), -1);
}

lw_device *lw_array_device(const lw_array *array) {
    ENTER();
    if (!array) return FAIL_EARLIER_NULL();
    if (!array->device) return FAIL_NULL(LW_ERROR_ARGUMENT, "a scalar has no device");

    return lw_device_retain(array->device);
}

lw_array *lw_array_with_stream(lw_array *array, lw_stream *stream) {
    ENTER();
    if (!stream) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_device) *device = lw_array_device(array);
    LW_AUTO(lw_device) *rebound = lw_stream_device(stream);
    if (!device) return NULL;
    if (!lw_device_equal(device, rebound))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the array is on %s, but the stream is of %s",
                         lw_device_name(device), lw_device_name(rebound));

    return view_on(rebound, array, &array->layout);
}
