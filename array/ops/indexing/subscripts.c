#include "array/ops/indexing/subscripts.h"

#include "array/view.h"
#include "core/base/error.h"

#include <lanewise/select.h>

void subscripted_cleanup(subscripted *parts) {
    lw_array_release(parts->view);
    for (int32_t i = 0; i < parts->array_count; i++) lw_array_release(parts->arrays[i]);
}

// How many of x's axes a subscript uses up. An ellipsis takes those that the others leave.
static int32_t axes_used_by(const lw_subscript *subscript) {
    switch (subscript->kind) {
    case LW_SUBSCRIPT_NEW_AXIS:
    case LW_SUBSCRIPT_ELLIPSIS: return 0;
    case LW_SUBSCRIPT_ARRAY:
        return subscript->array->dtype == LW_BOOL ? subscript->array->layout.ndim : 1;
    default: return 1;
    }
}

static bool lacks_its_kind(const lw_subscript *given) {
    bool has_numbers = given->index || given->start || given->stop || given->step;
    return (given->kind == LW_SUBSCRIPT_ALL && has_numbers) ||
           (given->kind != LW_SUBSCRIPT_ARRAY && given->array);
}

static lw_status check_subscripts(lw_array *x, int32_t count, const lw_subscript *subscripts,
                                  int32_t *axes_left) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of subscripts is %d", count);
    if (count > 0 && !subscripts) return FAIL(LW_ERROR_ARGUMENT, "the subscripts are NULL");

    int64_t used = 0;
    int32_t ellipses = 0;
    for (const lw_subscript *each = subscripts; count--; each++) {
        if (each->kind < LW_SUBSCRIPT_ALL || each->kind > LW_SUBSCRIPT_ARRAY)
            return FAIL(LW_ERROR_ARGUMENT, "the kind %d is none of LW_SUBSCRIPT_*", each->kind);
        if (lacks_its_kind(each))
            return FAIL(LW_ERROR_ARGUMENT,
                        "subscript %d has fields that its kind ignores: set the kind to "
                        "LW_SUBSCRIPT_INTEGER, _SLICE or _ARRAY",
                        (int)(each - subscripts));
        if (each->kind == LW_SUBSCRIPT_ARRAY) {
            TRY(require_device(1, &x, &(lw_device *){NULL}));
            TRY(check_operands(2, (lw_array *[]){x, each->array}, &(lw_device *){NULL}));
        }
        used += axes_used_by(each);
        ellipses += each->kind == LW_SUBSCRIPT_ELLIPSIS;
    }

    if (ellipses > 1) return FAIL(LW_ERROR_INDEX, "only one subscript may be an ellipsis");
    if (used > x->layout.ndim)
        return FAIL(LW_ERROR_INDEX, "there are subscripts for %lld axes, and shape %s has %d",
                    (long long)used, SHAPE_TEXT(&x->layout), x->layout.ndim);

    *axes_left = x->layout.ndim - (int32_t)used;
    return LW_OK;
}

// The state of the walk along the subscripts.
typedef struct reader {
    lw_array *x;
    int32_t next_axis;
    int32_t ellipsis_axes;

    layout view;      // The axes so far, in the order of the subscripts.
    axis_set indexed; // Those of them that arrays index.
    subscripted *out;
} reader;

static lw_status add_axis(reader *at, int64_t extent, int64_t stride) {
    if (at->view.ndim == LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "the subscripts make more than %d dimensions", LW_MAX_DIMS);

    at->view.shape[at->view.ndim] = extent;
    at->view.strides[at->view.ndim++] = stride;
    return LW_OK;
}

static lw_status keep_axes(reader *at, int32_t count) {
    for (; count > 0; count--, at->next_axis++)
        TRY(add_axis(at, at->x->layout.shape[at->next_axis], at->x->layout.strides[at->next_axis]));
    return LW_OK;
}

static lw_status read_integer(reader *at, int64_t index) {
    return index_axis(&at->x->layout, at->next_axis++, index, &at->view.offset);
}

static lw_status read_slice(reader *at, const lw_subscript *slice) {
    int64_t extent = at->x->layout.shape[at->next_axis];
    int64_t stride = at->x->layout.strides[at->next_axis++];
    TRY(slice_axis(slice->start, slice->stop, slice->step, &extent, &stride, &at->view.offset));
    return add_axis(at, extent, stride);
}

// The standard lets an extent of 0 stand against any other.
static lw_status add_masked_axes(reader *at, const layout *mask) {
    const layout *whole = &at->x->layout;
    if (mask->ndim == 0) return add_axis(at, 1, 0);

    for (int32_t i = 0; i < mask->ndim; i++)
        if (mask->shape[i] != 0 && mask->shape[i] != whole->shape[at->next_axis + i])
            return FAIL(LW_ERROR_INDEX, "a mask of shape %s does not fit shape %s from axis %d on",
                        SHAPE_TEXT(mask), SHAPE_TEXT(whole), at->next_axis);

    for (int32_t i = 0; i < mask->ndim; i++)
        TRY(add_axis(at, mask->shape[i], whole->strides[at->next_axis++]));
    return LW_OK;
}

static lw_status read_array(reader *at, lw_array *array) {
    bool is_mask = array->dtype == LW_BOOL;
    int32_t first = at->view.ndim;
    TRY(is_mask ? add_masked_axes(at, &array->layout) : keep_axes(at, 1));
    at->indexed |= only_axis(at->view.ndim) - only_axis(first);

    LW_AUTO(lw_array) *on_device =
        array->device ? lw_array_retain(array) : lw_to_device(array, at->x->device);
    lw_array *kept = is_mask ? lw_reshape(on_device, at->view.ndim - first, at->view.shape + first)
                             : lw_array_retain(on_device);
    if (!kept) return fail_earlier();

    at->out->arrays[at->out->array_count++] = kept;
    return LW_OK;
}

static lw_status read_one(reader *at, const lw_subscript *subscript) {
    switch (subscript->kind) {
    case LW_SUBSCRIPT_INTEGER: return read_integer(at, subscript->index);
    case LW_SUBSCRIPT_SLICE: return read_slice(at, subscript);
    case LW_SUBSCRIPT_NEW_AXIS: return add_axis(at, 1, 0);
    case LW_SUBSCRIPT_ELLIPSIS: return keep_axes(at, at->ellipsis_axes);
    case LW_SUBSCRIPT_ARRAY: return read_array(at, subscript->array);
    default: return keep_axes(at, 1);
    }
}

static bool is_index(const lw_subscript *subscript) {
    return subscript->kind == LW_SUBSCRIPT_INTEGER || subscript->kind == LW_SUBSCRIPT_ARRAY;
}

static bool indices_are_neighbours(int32_t count, const lw_subscript *subscripts) {
    int32_t runs = 0;
    for (int32_t i = 0; i < count; i++)
        runs += is_index(&subscripts[i]) && (i == 0 || !is_index(&subscripts[i - 1]));
    return runs <= 1;
}

static layout with_axes_first(const layout *in, axis_set axes) {
    layout out = layout_without(in, ~axes);
    layout others = layout_without(in, axes);
    for (int32_t i = 0; i < others.ndim; i++) {
        out.shape[out.ndim] = others.shape[i];
        out.strides[out.ndim++] = others.strides[i];
    }
    return out;
}

lw_status read_subscripts(lw_array *x, int32_t count, const lw_subscript *subscripts,
                          subscripted *out) {
    reader at; // Too large to clear for each view.
    at.x = x;
    at.out = out;
    at.next_axis = at.view.ndim = 0;
    at.view.offset = x->layout.offset;
    at.indexed = 0;
    TRY(check_subscripts(x, count, subscripts, &at.ellipsis_axes));

    for (int32_t i = 0; i < count; i++) TRY(read_one(&at, &subscripts[i]));
    TRY(keep_axes(&at, x->layout.ndim - at.next_axis));

    if (at.indexed) {
        out->axis_count = __builtin_popcountll(at.indexed);
        if (indices_are_neighbours(count, subscripts))
            out->first_axis = __builtin_ctzll(at.indexed);
        else
            at.view = with_axes_first(&at.view, at.indexed);
    }

    out->view = array_view(x, &at.view);
    return out->view ? LW_OK : fail_earlier();
}

lw_status replace_masks(subscripted *parts) {
    AUTO_SUBSCRIPTED(given);
    given = *parts;
    lw_array_retain(parts->view);
    parts->array_count = 0;

    for (int32_t i = 0; i < given.array_count; i++) {
        lw_array *array = given.arrays[i];
        if (array->dtype != LW_BOOL) {
            parts->arrays[parts->array_count++] = lw_array_retain(array);
            continue;
        }

        LW_AUTO(lw_array) *indices = lw_nonzero(array, LW_FIT, NULL);
        for (int32_t axis = 0; axis < array->layout.ndim; axis++) {
            lw_array *along = lw_index(indices, 0, axis);
            if (!along) return fail_earlier();

            parts->arrays[parts->array_count++] = along;
        }
    }
    return LW_OK;
}
