#include "array/formula/formula_functions.h"

#include "core/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define REDUCE_OPTIONS(given)                                                                      \
    LW_OPTIONS(lw_reduce_options, .keepdims = (given)->keepdims, .dtype = (given)->dtype)

static lw_array *make_sum(const call *given) {
    return lw_sum(given->x, given->axis_count, given->axes, REDUCE_OPTIONS(given));
}

static lw_array *make_prod(const call *given) {
    return lw_prod(given->x, given->axis_count, given->axes, REDUCE_OPTIONS(given));
}

static lw_array *make_min(const call *given) {
    return lw_min(given->x, given->axis_count, given->axes, REDUCE_OPTIONS(given));
}

static lw_array *make_max(const call *given) {
    return lw_max(given->x, given->axis_count, given->axes, REDUCE_OPTIONS(given));
}

static lw_array *make_ravel(const call *given) {
    return lw_reshape(given->x, 1, (int64_t[]){lw_array_size(given->x)});
}

typedef lw_array *scan_function(lw_array *x, int32_t axis, const lw_scan_options *options);

// Without an axis, NumPy's own names scan the flattened array, and the standard's refuse to.
static lw_array *make_scan(scan_function *scan, bool flattens, const call *given) {
    bool has_axis = given->axis_count != LW_ALL_AXES;
    if (has_axis && given->axis_count != 1)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "a scan runs along one axis, not %d",
                         given->axis_count);
    if (!has_axis && !flattens && lw_array_ndim(given->x) > 1)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "a %d-d array needs axis=", lw_array_ndim(given->x));

    LW_AUTO(lw_array) *items = has_axis ? lw_array_retain(given->x) : make_ravel(given);
    return scan(items, has_axis ? given->axes[0] : 0,
                LW_OPTIONS(lw_scan_options, .dtype = given->dtype,
                           .flags = given->include_initial ? LW_SCAN_INCLUDE_INITIAL : 0));
}

static lw_array *make_cumulative_sum(const call *given) {
    return make_scan(lw_cumulative_sum, false, given);
}

static lw_array *make_cumulative_prod(const call *given) {
    return make_scan(lw_cumulative_prod, false, given);
}

static lw_array *make_cumsum(const call *given) {
    return make_scan(lw_cumulative_sum, true, given);
}

static lw_array *make_cumprod(const call *given) {
    return make_scan(lw_cumulative_prod, true, given);
}

static lw_array *make_astype(const call *given) {
    return lw_astype(given->x, given->dtype);
}

static lw_array *make_reshape(const call *given) {
    return lw_reshape(given->x, given->shape.count, given->shape.integers);
}

static lw_array *make_broadcast_to(const call *given) {
    return lw_broadcast_to(given->x, given->shape.count, given->shape.integers);
}

static lw_array *make_permute_dims(const call *given) {
    return lw_permute_dims(given->x, given->axis_count, given->axes);
}

static lw_array *make_flip(const call *given) {
    return lw_flip(given->x, given->axis_count, given->axes);
}

static lw_array *make_expand_dims(const call *given) {
    return lw_expand_dims(given->x, given->axis_count, given->axes);
}

static lw_array *make_squeeze(const call *given) {
    return lw_squeeze(given->x, given->axis_count, given->axes);
}

static const callable callables[] = {
    {"sum", make_sum, {AXIS, DTYPE, KEEPDIMS}, 0, 2},
    {"prod", make_prod, {AXIS, DTYPE, KEEPDIMS}, 0, 2},
    {"min", make_min, {AXIS, KEEPDIMS}, 0, 1},
    {"max", make_max, {AXIS, KEEPDIMS}, 0, 1},
    {"cumulative_sum", make_cumulative_sum, {AXIS, DTYPE, INCLUDE_INITIAL}, 0, 2},
    {"cumulative_prod", make_cumulative_prod, {AXIS, DTYPE, INCLUDE_INITIAL}, 0, 2},
    {"cumsum", make_cumsum, {AXIS, DTYPE, INCLUDE_INITIAL}, 0, 2},
    {"cumprod", make_cumprod, {AXIS, DTYPE, INCLUDE_INITIAL}, 0, 2},
    {"astype", make_astype, {DTYPE}, 1, 1},
    {"reshape", make_reshape, {SHAPE}, 1, 1},
    {"ravel", make_ravel, {NO_PARAMETER}, 0, 0},
    {"broadcast_to", make_broadcast_to, {SHAPE}, 1, 1},
    {"permute_dims", make_permute_dims, {AXES}, 0, 1},
    {"flip", make_flip, {AXIS}, 0, 1},
    {"expand_dims", make_expand_dims, {AXIS}, 1, 1},
    {"squeeze", make_squeeze, {AXIS}, 0, 1},
};

static const struct {
    const char *numpy;
    const char *standard;
} aliases[] = {
    {"absolute", "abs"},
    {"amax", "max"},
    {"amin", "min"},
    {"arccos", "acos"},
    {"arccosh", "acosh"},
    {"arcsin", "asin"},
    {"arcsinh", "asinh"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"arctanh", "atanh"},
    {"around", "round"},
    {"bitwise_not", "bitwise_invert"},
    {"flatten", "ravel"},
    {"invert", "bitwise_invert"},
    {"left_shift", "bitwise_left_shift"},
    {"mod", "remainder"},
    {"power", "pow"},
    {"right_shift", "bitwise_right_shift"},
    {"transpose", "permute_dims"},
    {"true_divide", "divide"},
};

const char *standard_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].numpy, name) == 0) return aliases[i].standard;
    return name;
}

const callable *find_callable(const char *name) {
    for (size_t i = 0; i < COUNT_OF(callables); i++)
        if (strcmp(callables[i].name, name) == 0) return &callables[i];
    return NULL;
}

void list_callables(text *out) {
    for (size_t i = 0; i < COUNT_OF(callables); i++) text_format(out, "%s, ", callables[i].name);
}
