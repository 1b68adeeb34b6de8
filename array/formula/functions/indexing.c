// Taking, choosing and scattering items.
#include "array/axes.h"
#include "array/formula/functions/callable.h"
#include "array/formula/index.h"

static lw_array *make_take(const call *given) {
    return given->function->take(given->x, given->axis, given->indices);
}

// Choosing

static lw_array *truth_of(lw_array *x) {
    return lw_array_dtype(x) == LW_BOOL ? lw_array_retain(x) : lw_astype(x, LW_BOOL);
}

static lw_array *make_compress(const call *given) {
    LW_AUTO(lw_array) *mask = truth_of(given->mask);
    return lw_filter(given->x, given->axis, mask, given->capacity, NULL);
}

static lw_array *make_partition(const call *given) {
    return lw_partition_by_mask(given->x, given->axis, given->mask, NULL);
}

static lw_status rows_of_nonzero(lw_array *x, int64_t capacity, formula_value *out) {
    LW_AUTO(lw_array) *indices = lw_nonzero(x, capacity, NULL);
    return indices ? make_rows(indices, 0, out) : fail_earlier();
}

static lw_status give_nonzero(const call *given, formula_value *out) {
    return rows_of_nonzero(given->x, given->capacity, out);
}

static lw_array *make_flatnonzero(const call *given) {
    LW_AUTO(lw_array) *items = flatten(given->x);
    LW_AUTO(lw_array) *indices = lw_nonzero(items, given->capacity, NULL);
    return lw_index(indices, 0, 0);
}

static lw_array *make_argwhere(const call *given) {
    LW_AUTO(lw_array) *indices = lw_nonzero(given->x, given->capacity, NULL);
    return lw_matrix_transpose(indices);
}

static lw_status give_where(const call *given, formula_value *out) {
    if (given->if_true && given->if_false)
        return set_array(out, lw_where(given->mask, given->if_true, given->if_false));
    if (!given->if_true && !given->if_false) return rows_of_nonzero(given->mask, LW_FIT, out);

    return FAIL(LW_ERROR_SYNTAX, "it takes a condition and two values, or a condition alone");
}

// Scattering, into a copy

typedef lw_status scatter_function(lw_array *copy, const call *given,
                                   const lw_scatter_options *options);

static lw_array *updated_copy(scatter_function *scatter, const call *given) {
    LW_AUTO(lw_operator) *op = NULL;
    if (given->choice[0]) {
        op = lw_operator_find(given->choice, lw_array_dtype(given->x));
        if (!op) return NULL;
    }

    uint32_t flags = (op ? LW_SCATTER_COMBINE : 0) | (given->mask ? LW_SCATTER_MASK : 0);
    LW_AUTO(lw_array) *copy = lw_copy(given->x);
    TRY_NULL(
        scatter(copy, given,
                LW_OPTIONS(lw_scatter_options, .flags = flags, .mask = given->mask, .op = op)));
    return lw_array_retain(copy);
}

// The index stands after a `:` for each axis before `axis`.
static lw_status set_at_index(lw_array *copy, const call *given,
                              const lw_scatter_options *options) {
    AUTO_SUBSCRIPTS(subscripts);
    int32_t axis = given->axis;
    TRY(check_axis(&axis, lw_array_ndim(given->x)));

    subscripts.count = axis;
    TRY(add_subscripts(given->device, &given->value, &subscripts));
    return lw_set(copy, subscripts.count, subscripts.items, given->values, options);
}

static lw_status set_along_axis(lw_array *copy, const call *given,
                                const lw_scatter_options *options) {
    return lw_scatter_along_axis(copy, given->axis, given->indices, given->values, options);
}

static lw_array *make_scatter(const call *given) {
    return updated_copy(set_at_index, given);
}

static lw_array *make_scatter_along_axis(const call *given) {
    return updated_copy(set_along_axis, given);
}

const callable index_functions[] = {
    {"take(x, indices, axis=None)", make_take, AXIS_OR_FLAT, .take = lw_take},
    {"take_along_axis(x, indices, axis=-1)", make_take, AXIS_OR_FLAT, .take = lw_take_along_axis},
    {"compress(condition, x, axis=None, *, capacity=None)", make_compress, AXIS_OR_FLAT},
    {"partition_by_mask(x, mask, axis=0)", make_partition, ONE_AXIS},
    {"nonzero(x, *, capacity=None)", .give = give_nonzero},
    {"flatnonzero(x, *, capacity=None)", make_flatnonzero},
    {"argwhere(x, *, capacity=None)", make_argwhere},
    {"where(condition, if_true=None, if_false=None)", .give = give_where},
    {"scatter(x, index, values, axis=0, *, op=None, mask=None)", make_scatter, ONE_AXIS},
    {"scatter_along_axis(x, indices, values, axis=-1, *, op=None, mask=None)",
     make_scatter_along_axis, ONE_AXIS},
    {0},
};
