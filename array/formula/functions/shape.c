// Views, and joining, splitting, repeating and shifting.
#include "array/axes.h"
#include "array/formula/functions/callable.h"

// Views

lw_array *flatten(lw_array *x) {
    return lw_reshape(x, 1, (int64_t[]){lw_array_size(x)});
}

static lw_array *flat_copy(lw_array *x) {
    LW_AUTO(lw_array) *copy = lw_copy(x);
    return flatten(copy);
}

static lw_array *make_plain(const call *given) {
    return given->function->plain(given->x);
}

static lw_array *make_view(const call *given) {
    return given->function->view(given->x, given->axes.count, given->axes.items);
}

static lw_array *make_reshape(const call *given) {
    return lw_reshape(given->x, given->shape.count, given->shape.items);
}

static lw_array *make_broadcast_to(const call *given) {
    return lw_broadcast_to(given->x, given->shape.count, given->shape.items);
}

static lw_array *make_permute_dims(const call *given) {
    axis_list axes;
    TRY_NULL(value_as_axes(&given->value, "an axis", &axes));
    return lw_permute_dims(given->x, axes.count, axes.items);
}

static lw_array *make_moveaxis(const call *given) {
    if (given->axes.count != given->destinations.count || given->axes.count == LW_ALL_AXES)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "source and destination must name equally many axes");
    return lw_moveaxis(given->x, given->axes.count, given->axes.items, given->destinations.items);
}

static lw_status read_axis_pair(const call *given, int32_t axes[2]) {
    for (int i = 0; i < 2; i++) {
        formula_value axis = integer_value(i ? given->axis2 : given->axis1);
        axis_list one;
        TRY(value_as_axes(&axis, "an axis", &one));
        axes[i] = one.items[0];
        TRY(check_axis(&axes[i], lw_array_ndim(given->x)));
    }
    return LW_OK;
}

static lw_array *make_swapaxes(const call *given) {
    int32_t axes[2];
    TRY_NULL(read_axis_pair(given, axes));
    return lw_moveaxis(given->x, axes[0] == axes[1] ? 1 : 2, axes, (int32_t[]){axes[1], axes[0]});
}

static lw_array *make_diagonal(const call *given) {
    int32_t axes[2];
    TRY_NULL(read_axis_pair(given, axes));

    LW_AUTO(lw_array) *matrices = lw_moveaxis(given->x, 2, axes, (int32_t[]){-2, -1});
    return lw_diagonal(matrices, given->k);
}

static lw_array *make_trace(const call *given) {
    LW_AUTO(lw_array) *diagonal = make_diagonal(given);
    return lw_sum(diagonal, 1, (int32_t[]){-1},
                  LW_OPTIONS(lw_reduce_options, .dtype = given->dtype));
}

static lw_status give_unstack(const call *given, formula_value *out) {
    return make_rows(given->x, given->axis, out);
}

static lw_status give_broadcast_arrays(const call *given, formula_value *out) {
    AUTO_ARRAYS(views);
    TRY(new_array_list(given->arrays.count, &views));
    TRY(lw_broadcast_arrays(views.count, given->arrays.items, views.items));
    return make_results(views.count, views.items, out);
}

// Shapes

static lw_status give_broadcast_shapes(const call *given, formula_value *out) {
    integer_list common = {0};
    for (int32_t i = 0; i < given->value.sequence->count; i++) {
        integer_list so_far = common;
        integer_list next;
        TRY(value_as_integers(&given->value.sequence->entries[i], "a shape", &next));
        TRY(lw_broadcast_shapes(2, (int32_t[]){so_far.count, next.count},
                                (const int64_t *[]){so_far.items, next.items}, &common.count,
                                common.items));
    }
    return make_shape(common.count, common.items, out);
}

static lw_status give_len(const call *given, formula_value *out) {
    const formula_value *object = &given->value;
    if (!object->sequence && (!object->array || lw_array_ndim(object->array) == 0))
        return FAIL(LW_ERROR_ARGUMENT,
                    "only a tuple, a list or an array with an axis has a length");

    *out =
        integer_value(object->array ? lw_array_shape(object->array)[0] : object->sequence->count);
    return LW_OK;
}

// New arrays

static lw_array *make_joined(const call *given) {
    return given->function->join(given->arrays.count, given->arrays.items, given->axis);
}

// vstack and hstack, whose parts get axes in front until they have two, or one.
static lw_array *make_padded_join(const call *given) {
    int32_t least_ndim = (int32_t)given->function->variant;
    AUTO_ARRAYS(parts);
    TRY_NULL(new_array_list(given->arrays.count, &parts));

    for (int32_t i = 0; i < parts.count; i++) {
        lw_array *part = given->arrays.items[i];
        int32_t missing = least_ndim - lw_array_ndim(part);
        parts.items[i] = lw_expand_dims(part, missing > 0 ? missing : 0, (int32_t[]){0, 1});
    }
    return lw_concat(parts.count, parts.items,
                     least_ndim == 1 && lw_array_ndim(parts.items[0]) > 1);
}

static lw_array *make_tile(const call *given) {
    return lw_tile(given->x, given->counts.count, given->counts.items);
}

static lw_array *make_repeat(const call *given) {
    return lw_repeat(given->x, given->axis, given->indices, given->capacity, NULL);
}

// One shift serves all the axes, and one axis all the shifts.
static lw_array *make_roll(const call *given) {
    axis_list axes = given->axes;
    integer_list shifts = given->counts;
    if (shifts.count == 1)
        while (shifts.count < axes.count) shifts.items[shifts.count++] = shifts.items[0];
    if (axes.count == 1)
        while (axes.count < shifts.count) axes.items[axes.count++] = axes.items[0];

    if (shifts.count != (axes.count == LW_ALL_AXES ? 1 : axes.count))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "give one shift, or one for each axis, not %d",
                         shifts.count);
    return lw_roll(given->x, axes.count, axes.items, shifts.items);
}

static lw_array *make_diff(const call *given) {
    uint32_t flags = (given->prepend ? LW_DIFF_PREPEND : 0) | (given->append ? LW_DIFF_APPEND : 0);
    return lw_diff(given->x, given->axis, given->count,
                   LW_OPTIONS(lw_diff_options, .flags = flags, .prepend = given->prepend,
                              .append = given->append));
}

const callable shape_functions[] = {
    {"reshape(x, shape)", make_reshape, .spreads = true},
    {"ravel(x)", make_plain, .plain = flatten},
    {"flatten(x)", make_plain, .plain = flat_copy},
    {"broadcast_to(x, shape)", make_broadcast_to},
    {"permute_dims(x, axes=None)", make_permute_dims, .spreads = true},
    {"matrix_transpose(x)", make_plain, .plain = lw_matrix_transpose},
    {"moveaxis(x, source, destination)", make_moveaxis},
    {"swapaxes(x, axis1, axis2)", make_swapaxes},
    {"flip(x, axis=None)", make_view, .view = lw_flip},
    {"expand_dims(x, axis=0)", make_view, .view = lw_expand_dims},
    {"squeeze(x, axis=None)", make_view, .view = lw_squeeze},
    {"diagonal(x, offset=0, axis1=0, axis2=1)", make_diagonal},
    {"trace(x, offset=0, axis1=0, axis2=1, dtype=None)", make_trace},
    {"unstack(x, *, axis=0)", .axis_rule = ONE_AXIS, .give = give_unstack},
    {"broadcast_arrays(*arrays)", .give = give_broadcast_arrays},
    {"broadcast_shapes(*entries)", .give = give_broadcast_shapes},
    {"len(obj)", .give = give_len},
    {"concat(arrays, axis=0)", make_joined, AXIS_OR_FLAT, .join = lw_concat},
    {"stack(arrays, axis=0)", make_joined, ONE_AXIS, .join = lw_stack},
    {"vstack(arrays)", make_padded_join, .variant = 2},
    {"hstack(arrays)", make_padded_join, .variant = 1},
    {"tile(x, reps)", make_tile},
    {"repeat(x, repeats, axis=None, *, capacity=None)", make_repeat, AXIS_OR_FLAT},
    {"roll(x, shift, axis=None)", make_roll},
    {"diff(x, n=1, axis=-1, prepend=None, append=None)", make_diff, ONE_AXIS},
    {0},
};
