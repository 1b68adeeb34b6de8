// Makes an operation pending, and runs at its call whatever cannot wait.
#include "array/array.h"
#include "array/primitives/wide.h"
#include "array/schedule/record.h"
#include "array/tape.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// LANEWISE_FUSE is read once.
bool is_fusing(void) {
    static atomic_int known = -1;

    if (known < 0) {
        const char *setting = getenv("LANEWISE_FUSE");
        known = !setting || strcmp(setting, "0") != 0;
    }
    return known;
}

static bool needs_float64(const operation *is, int32_t count, const view *inputs) {
    for (int32_t i = 0; i < count; i++)
        if (dtype_of(inputs[i].storage->dtype)->has_float64) return true;

    const lw_function *function = callee_function(is->calls);
    if (function && function->lifted) function = function->lifted;
    return function && function->snippet && function->snippet->has_float64;
}

static bool has_wide_elements(const operation *is, int32_t count, const view *inputs) {
    for (int32_t i = 0; i < count; i++)
        if (needs_words(&inputs[i])) return true;
    return is_wide_element(is->dtype);
}

static _Thread_local int open_calls;
static _Thread_local bool has_read_foreign; // Within them.

void defer_foreign_reads(void) {
    if (open_calls++ == 0) has_read_foreign = false;
}

void resume_foreign_reads(void) {
    open_calls--;
}

static bool must_run_now(const lw_array *made) {
    if (open_calls > 0 || !made->device) return false;

    LW_AUTO(node) *n = node_of_storage(made->storage);
    return n->reads_foreign && !node_buffer(n);
}

static lw_array *unless_failed(lw_array *made, lw_status status) {
    if (status == LW_OK) return made;

    lw_array_release(made);
    return NULL;
}

lw_array *run_if_foreign(lw_array *result) {
    return result && must_run_now(result) ? unless_failed(result, lw_evaluate(1, &result)) : result;
}

lw_array *end_one_call(lw_array *result) {
    resume_foreign_reads();
    return has_read_foreign ? run_if_foreign(result) : result;
}

lw_array *defer_on_views(const operation *is, const layout *domain, const layout *result,
                         int32_t count, view *inputs) {
    layout where;
    TRY_NULL(check_new_array(is->device, is->dtype, result->ndim, result->shape, &where));
    TRY_NULL(check_float64(is->device, needs_float64(is, count, inputs)));

    for (int32_t i = 0; i < count; i++)
        TRY_NULL(layout_broadcast(&inputs[i].layout, domain, &inputs[i].layout));

    int64_t bytes = layout_size(&where) * dtype_of(is->dtype)->size;
    if (bytes == 0) return lw_empty(is->device, is->dtype, where.ndim, where.shape);
    if (has_wide_elements(is, count, inputs)) return defer_wide(is, domain, result, count, inputs);

    node *recorded = record_on_views(is, bytes, count, inputs, present_call());
    lw_array *made = array_of_node(recorded, &where);
    if (made && is_recording()) {
        recorded->taped_in = recording_number();
        tape_operation(is, count, inputs, made->storage);
    }
    if (made && recorded->reads_foreign) has_read_foreign = true;
    if (!made || (is_fusing() && !(recorded->reads_foreign && open_calls == 0))) return made;

    return unless_failed(made, lw_evaluate(1, &made));
}

// Plain arithmetic

static bool keeps_dtype(const lw_function *function, lw_dtype dtype) {
    type_rule rule = function->rule;
    if (dtype == LW_FLOAT32 || dtype == LW_FLOAT64)
        return rule == ANY_NUMBER || rule == NOT_BOOL || rule == DIVISION || rule == FLOATING;
    return is_integer(dtype) &&
           (rule == ANY_NUMBER || rule == NOT_BOOL || rule == BITS || rule == SHIFT);
}

// Hosts are little-endian, so a weak integer that a narrower type holds starts with that.
__attribute__((noinline)) static bool fits_as_it_is(const lw_array *x, lw_dtype dtype) {
    if (!x->is_weak || x->dtype != LW_INT64 || x->layout.ndim > 0 || !is_integer(dtype))
        return false;

    int64_t number;
    memcpy(&number, scalar_of(x), sizeof number);
    int bits = 8 * dtype_of(dtype)->size - (dtype_of(dtype)->kind == LW_KIND_SIGNED);
    return number >= 0 && (bits == 64 || number >> bits == 0);
}

// Whether x goes with `like`, an array on a device, just as it is or as its one element.
static inline bool is_like(const lw_array *x, const lw_array *like) {
    if (x->dtype != like->dtype) return fits_as_it_is(x, like->dtype);

    return x->storage->dtype == like->dtype && (!x->device || x->device == like->device) &&
           (x == like || x->layout.ndim == 0 || layout_has_shape_of(&x->layout, &like->layout));
}

static source_view source_of_array(const lw_array *x, lw_dtype dtype) {
    static const int64_t repeats[LW_MAX_DIMS];
    const int64_t *strides = !x->device ? NULL : x->layout.ndim ? x->layout.strides : repeats;
    return (source_view){x->storage, strides, NULL, x->layout.offset, dtype};
}

__attribute__((noinline)) static lw_array *note_foreign_read(lw_array *result) {
    has_read_foreign = true;
    return run_if_foreign(result);
}

__attribute__((flatten)) bool defer_if_plain(lw_function *function, lw_array *const *arguments,
                                             lw_array **out) {
    const lw_array *a = arguments[0], *b = arguments[function->arity - 1];
    if (!a || !b) return false;

    const lw_array *like = a->device && (a->layout.ndim > 0 || !b->device) ? a : b;
    if (!like->device || !keeps_dtype(function, like->dtype) || !is_like(a, like) ||
        !is_like(b, like) || is_recording() || !is_fusing())
        return false;

    layout where;
    int64_t bytes = dtype_of(like->dtype)->size;
    where.ndim = like->layout.ndim;
    where.offset = 0;
    for (int32_t axis = where.ndim - 1; axis >= 0; axis--) {
        where.strides[axis] = bytes;
        bytes *= where.shape[axis] = like->layout.shape[axis];
    }
    if (bytes == 0) return false;

    const source_view sources[] = {source_of_array(a, like->dtype),
                                   source_of_array(b, like->dtype)};
    node *recorded = record_operation(&(operation){NODE_MAP, like->dtype, like->device, {function}},
                                      bytes, &where, function->arity, sources, present_call());
    *out = array_of_recorded(recorded, &where);
    if (*out && recorded->reads_foreign) *out = note_foreign_read(*out);
    return true;
}

lw_array *array_defer(const operation *is, const layout *domain, const layout *result,
                      int32_t count, lw_array *const *inputs) {
    view views[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) capture_view(inputs[i], &views[i]);
    return defer_on_views(is, domain, result, count, views);
}
