#include "array/array.h"

#include "array/evaluate.h"
#include "array/search.h"
#include "core/device.h"
#include "core/dtype.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static lw_status check_float64(const lw_device *device, bool is_needed) {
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

static void storage_release(storage *shared) {
    if (!reference_drop(&shared->references)) return;

    node_release(shared->node);
    free(shared);
}

lw_array *array_view(const lw_array *x, const layout *where) {
    lw_array *made = allocate(sizeof *made);
    if (!made) return NULL;

    made->references = 1;
    made->storage = x->storage;
    made->device = x->device ? lw_device_retain(x->device) : NULL;
    made->dtype = x->dtype;
    made->is_read_only = x->is_read_only || (layout_repeats(where) && layout_size(where) > 0);
    made->layout = *where;
    reference_add(&x->storage->references);
    return made;
}

lw_array *array_of_node(node *n, const layout *where) {
    if (!n) return NULL;

    storage *own = allocate(sizeof *own);
    lw_array whole = {.storage = own,
                      .device = n->is.device,
                      .dtype = n->is.dtype,
                      .is_read_only = !n->is.device};
    lw_array *made = own ? array_view(&whole, where) : NULL;
    if (!made) {
        node_release(n);
        free(own);
        return NULL;
    }

    own->node = n;
    return made;
}

static lw_status lighten(node *n) {
    while (!weigh(n)) {
        LW_AUTO(node) *heaviest = heaviest_input(n);
        if (!heaviest && weigh(n)) break; // Another thread has stored the inputs.
        if (!heaviest)
            return FAIL(
                LW_ERROR_ARGUMENT,
                "the scalars are too large for one call: put some on the device with lw_to_device");

        TRY(evaluate_nodes(1, (node *[]){heaviest}));
    }
    return LW_OK;
}

// LANEWISE_FUSE is read once.
static bool is_fusing(void) {
    static atomic_int known = -1;

    if (known < 0) {
        const char *setting = getenv("LANEWISE_FUSE");
        known = !setting || strcmp(setting, "0") != 0;
    }
    return known;
}

static bool needs_float64(const operation *is, int32_t count, const view *inputs) {
    for (int32_t i = 0; i < count; i++)
        if (dtype_of(inputs[i].node->is.dtype)->has_float64) return true;

    const lw_function *function = is->calls.op ? is->calls.op->combine : is->calls.function;
    if (function && function->lifted) function = function->lifted;
    return function && function->snippet && function->snippet->has_float64;
}

static _Thread_local int open_calls;

void defer_foreign_reads(void) {
    open_calls++;
}

void resume_foreign_reads(void) {
    open_calls--;
}

static bool must_run_now(const lw_array *made) {
    return made->storage->node->reads_foreign && open_calls == 0;
}

lw_array *end_one_call(lw_array *result) {
    resume_foreign_reads();
    if (!result || !must_run_now(result) || lw_evaluate(1, &result) == LW_OK) return result;

    lw_array_release(result);
    return NULL;
}

lw_array *defer_on_views(const operation *is, const layout *domain, const layout *result,
                         int32_t count, view *inputs) {
    layout where;
    TRY_NULL(check_new_array(is->device, is->dtype, result->ndim, result->shape, &where));
    TRY_NULL(check_float64(is->device, needs_float64(is, count, inputs)));

    for (int32_t i = 0; i < count; i++) {
        layout own = inputs[i].layout;
        TRY_NULL(layout_broadcast(&own, domain, &inputs[i].layout));
    }

    int64_t bytes = layout_size(&where) * dtype_of(is->dtype)->size;
    if (bytes == 0) return lw_empty(is->device, is->dtype, where.ndim, where.shape);

    LW_AUTO(lw_array) *made = array_of_node(node_of_operation(is, bytes, count, inputs), &where);
    if (!made) return NULL;

    TRY_NULL(lighten(made->storage->node));
    if (!is_fusing() || must_run_now(made)) TRY_NULL(lw_evaluate(1, &made));
    return lw_array_retain(made);
}

lw_array *array_defer(const operation *is, const layout *domain, const layout *result,
                      int32_t count, lw_array *const *inputs) {
    view views[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) views[i] = view_of(inputs[i]);
    return defer_on_views(is, domain, result, count, views);
}

static lw_status check_list(int32_t count, lw_array *const *arrays) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of arrays is %d", count);
    if (count > 0 && !arrays) return FAIL(LW_ERROR_ARGUMENT, "the list of arrays is NULL");

    for (int32_t i = 0; i < count; i++)
        if (!arrays[i]) return fail_earlier();
    return check_not_forked();
}

lw_status check_operands(int32_t count, lw_array *const *arrays, lw_device **device) {
    TRY(check_list(count, arrays));

    *device = NULL;
    for (int32_t i = 0; i < count; i++) {
        lw_device *own = arrays[i]->device;
        if (!*device) *device = own;
        if (own && !lw_device_equal(own, *device))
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

lw_status report_faults(const lw_array *x) {
    return faults_report(&x->storage->node->faults, x->device);
}

int64_t array_bytes(const lw_array *x) {
    return layout_size(&x->layout) * dtype_of(x->dtype)->size;
}

lw_array *lw_array_retain(lw_array *array) {
    if (array) reference_add(&array->references);
    return array;
}

void lw_array_release(lw_array *array) {
    if (!array || !reference_drop(&array->references)) return;

    storage_release(array->storage);
    lw_device_release(array->device);
    free(array);
}

lw_dtype lw_array_dtype(const lw_array *array) {
    ENTER();
    return array ? array->dtype : (fail_earlier(), LW_DTYPE_FAILED);
}

int32_t lw_array_ndim(const lw_array *array) {
    ENTER();
    return array ? array->layout.ndim : (fail_earlier(), -1);
}

const int64_t *lw_array_shape(const lw_array *array) {
    ENTER();
    return array ? array->layout.shape : (fail_earlier(), NULL);
}

const int64_t *lw_array_strides(const lw_array *array) {
    ENTER();
    return array ? array->layout.strides : (fail_earlier(), NULL);
}

int64_t lw_array_size(const lw_array *array) {
    ENTER();
    return array ? layout_size(&array->layout) : (fail_earlier(), -1);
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
    LW_AUTO(lw_device) *rebound = lw_device_with_stream(device, stream);
    if (!rebound) return NULL;

    lw_array moved = {.storage = array->storage,
                      .device = rebound,
                      .dtype = array->dtype,
                      .is_read_only = array->is_read_only};
    return array_view(&moved, &array->layout);
}

// The nodes of the arrays that are not scalars, which the caller frees. Updates `count`.
static node **list_nodes(int32_t *count, lw_array *const *arrays) {
    TRY_NULL(check_list(*count, arrays));
    node **nodes = allocate(((size_t)*count + 1) * sizeof(node *));
    if (!nodes) return NULL;

    int32_t listed = 0;
    for (int32_t i = 0; i < *count; i++)
        if (arrays[i]->device) nodes[listed++] = arrays[i]->storage->node;
    *count = listed;
    return nodes;
}

lw_status lw_evaluate(int32_t count, lw_array *const *arrays) {
    ENTER();
    node **nodes = list_nodes(&count, arrays);
    lw_status status = nodes ? evaluate_nodes(count, nodes) : lw_error_status();
    free(nodes);
    return status;
}

char *lw_explain(int32_t count, lw_array *const *arrays) {
    ENTER();
    node **nodes = list_nodes(&count, arrays);
    char *explained = nodes ? explain_nodes(count, nodes) : NULL;
    free(nodes);
    return explained;
}
