// Reduces, statistics and scans, whole or in segments.
#include "array/formula/functions/callable.h"

#include <string.h>

#define REDUCE_OPTIONS(given)                                                                      \
    LW_OPTIONS(lw_reduce_options, .keepdims = (given)->keepdims, .dtype = (given)->dtype)

// Reduces

static lw_array *make_reduce(const call *given) {
    return given->function->reduce(given->x, given->axes.count, given->axes.items,
                                   REDUCE_OPTIONS(given));
}

static lw_array *make_spread(const call *given) {
    return given->function->spread(given->x, given->axes.count, given->axes.items,
                                   given->correction, REDUCE_OPTIONS(given));
}

static lw_status give_mean_and_var(const call *given, formula_value *out) {
    LW_AUTO(lw_array) *mean = NULL;
    LW_AUTO(lw_array) *var = NULL;
    TRY(lw_mean_and_var(given->x, given->axes.count, given->axes.items, given->correction,
                        REDUCE_OPTIONS(given), &mean, &var));
    return make_results(2, (lw_array *[]){mean, var}, out);
}

static lw_status give_extreme(const call *given, formula_value *out) {
    LW_AUTO(lw_array) *item = NULL;
    LW_AUTO(lw_array) *index = NULL;
    TRY(given->function->extreme(given->x, given->axes.count, given->axes.items,
                                 REDUCE_OPTIONS(given), &item, &index));
    return make_results(2, (lw_array *[]){item, index}, out);
}

// Reduces of segments

// The operator `op` in the dtype that the function of its name would give.
static lw_operator *segment_operator(const call *given) {
    lw_dtype dtype = lw_array_dtype(given->x);
    lw_kind kind = lw_dtype_kind(dtype);
    bool widens = strcmp(given->choice, "sum") == 0 || strcmp(given->choice, "prod") == 0;
    if (widens && kind < LW_KIND_FLOAT) dtype = kind == LW_KIND_UNSIGNED ? LW_UINT64 : LW_INT64;

    return lw_operator_find(given->choice, given->dtype == LW_INFER ? dtype : given->dtype);
}

static lw_array *make_reduce_by_offsets(const call *given) {
    LW_AUTO(lw_operator) *op = segment_operator(given);
    return lw_reduce_by_offsets(op, given->x, given->axis, given->offsets);
}

static lw_array *make_reduce_by_flags(const call *given) {
    LW_AUTO(lw_operator) *op = segment_operator(given);
    return lw_reduce_by_flags(op, given->x, given->axis, given->flags, given->capacity, NULL);
}

static lw_status give_reduce_by_key(const call *given, formula_value *out) {
    LW_AUTO(lw_operator) *op = segment_operator(given);
    LW_AUTO(lw_array) *keys = NULL;
    LW_AUTO(lw_array) *totals = NULL;
    TRY(lw_reduce_by_key(op, given->x, given->axis, given->keys, given->capacity, &keys, &totals,
                         NULL));
    return make_results(2, (lw_array *[]){keys, totals}, out);
}

// Scans

static lw_array *make_scan(const call *given) {
    if (!!given->flags + !!given->keys + !!given->offsets > 1)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "give only one of flags, keys and offsets");

    lw_scan_options options = {sizeof options, .carry = given->initial, .dtype = given->dtype};
    options.segments = given->flags ? given->flags : given->keys ? given->keys : given->offsets;

    if (given->exclusive) options.flags |= LW_SCAN_EXCLUSIVE;
    if (given->reverse) options.flags |= LW_SCAN_REVERSE;
    if (given->include_initial) options.flags |= LW_SCAN_INCLUDE_INITIAL;
    if (given->initial) options.flags |= LW_SCAN_CARRY;
    if (given->flags) options.flags |= LW_SCAN_BY_FLAGS;
    if (given->keys) options.flags |= LW_SCAN_BY_KEYS;
    if (given->offsets) options.flags |= LW_SCAN_BY_OFFSETS;
    return given->function->scan(given->x, given->axis, &options);
}

#define TOTAL "(x, axis=None, dtype=None, *, keepdims=False)"
#define SEARCH "(x, axis=None, *, keepdims=False)"
#define SPREAD "(x, axis=None, dtype=None, *, ddof=0, keepdims=False)"
#define SEGMENTS "op='sum', axis=0, dtype=None"
#define SCAN                                                                                       \
    "(x, axis=None, dtype=None, *, include_initial=False, exclusive=False, reverse=False, "        \
    "initial=None, flags=None, keys=None, offsets=None)"

const callable fold_functions[] = {
    {"sum" TOTAL, make_reduce, .reduce = lw_sum},
    {"prod" TOTAL, make_reduce, .reduce = lw_prod},
    {"mean" TOTAL, make_reduce, .reduce = lw_mean},
    {"min" SEARCH, make_reduce, .reduce = lw_min},
    {"max" SEARCH, make_reduce, .reduce = lw_max},
    {"argmin" SEARCH, make_reduce, .reduce = lw_argmin},
    {"argmax" SEARCH, make_reduce, .reduce = lw_argmax},
    {"any" SEARCH, make_reduce, .reduce = lw_any},
    {"all" SEARCH, make_reduce, .reduce = lw_all},
    {"count_nonzero" SEARCH, make_reduce, .reduce = lw_count_nonzero},
    {"var" SPREAD, make_spread, .spread = lw_var},
    {"std" SPREAD, make_spread, .spread = lw_std},
    {"mean_and_var" SPREAD, .give = give_mean_and_var},
    {"min_and_index" SEARCH, .give = give_extreme, .extreme = lw_min_and_index},
    {"max_and_index" SEARCH, .give = give_extreme, .extreme = lw_max_and_index},

    {"reduce_by_offsets(x, offsets, " SEGMENTS ")", make_reduce_by_offsets, ONE_AXIS},
    {"reduce_by_flags(x, flags, " SEGMENTS ", *, capacity=None)", make_reduce_by_flags, ONE_AXIS},
    {"reduce_by_key(x, keys, " SEGMENTS ", *, capacity=None)", .axis_rule = ONE_AXIS,
     .give = give_reduce_by_key},

    {"cumulative_sum" SCAN, make_scan, AXIS_OR_1D, .scan = lw_cumulative_sum},
    {"cumulative_prod" SCAN, make_scan, AXIS_OR_1D, .scan = lw_cumulative_prod},
    {"cumulative_min" SCAN, make_scan, AXIS_OR_1D, .scan = lw_cumulative_min},
    {"cumulative_max" SCAN, make_scan, AXIS_OR_1D, .scan = lw_cumulative_max},
    {"cumsum" SCAN, make_scan, AXIS_OR_FLAT, .scan = lw_cumulative_sum},
    {"cumprod" SCAN, make_scan, AXIS_OR_FLAT, .scan = lw_cumulative_prod},
    {0},
};
