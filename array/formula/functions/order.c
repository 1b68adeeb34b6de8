// Sorting, distinct numbers and looking numbers up.
#include "array/formula/functions/callable.h"

#include <string.h>

// Sorting

// A number of bits that is too large stays so.
static int32_t as_bits(int64_t count) {
    return count < INT16_MAX ? (int32_t)count : INT16_MAX;
}

static lw_sort_options sort_options(const call *given) {
    return (lw_sort_options){sizeof(lw_sort_options), given->descending, as_bits(given->first_bit),
                             as_bits(given->count)};
}

// The one sort, which is stable, does for each of NumPy's kinds.
static lw_status check_kind(const char *kind) {
    static const char *const kinds[] = {"", "quicksort", "mergesort", "heapsort", "stable"};

    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(kinds[i], kind) == 0) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "'%s' must be 'quicksort', 'mergesort', 'heapsort' or 'stable'",
                kind);
}

static lw_array *make_sort(const call *given) {
    TRY_NULL(check_kind(given->choice));

    lw_sort_options options = sort_options(given);
    return given->function->sort(given->x, given->axis, &options);
}

static lw_status give_sort_by_key(const call *given, formula_value *out) {
    lw_sort_options options = sort_options(given);
    LW_AUTO(lw_array) *keys = NULL;
    LW_AUTO(lw_array) *values = NULL;
    TRY(lw_sort_by_key(given->keys, given->axis, given->values, &options, &keys, &values));
    return make_results(2, (lw_array *[]){keys, values}, out);
}

// Distinct numbers

// The results of lw_unique, in its order. A set of them has a bit for each.
enum { VALUES, INDICES, INVERSE, COUNTS, PART_COUNT };
enum { WITH_INDICES = 1 << INDICES, WITH_INVERSE = 1 << INVERSE, WITH_COUNTS = 1 << COUNTS };

static lw_status find_unique(const call *given, uint32_t wanted, array_list *parts) {
    TRY(new_array_list(PART_COUNT, parts));

    lw_array **items = parts->items;
    return lw_unique(given->x, given->capacity, &items[VALUES],
                     wanted & WITH_INDICES ? &items[INDICES] : NULL,
                     wanted & WITH_INVERSE ? &items[INVERSE] : NULL,
                     wanted & WITH_COUNTS ? &items[COUNTS] : NULL, NULL);
}

// The values alone, or a tuple of the parts that there are.
static lw_status give_parts(const array_list *parts, formula_value *out) {
    static const char *const names[PART_COUNT] = {"values", "indices", "inverse_indices", "counts"};

    lw_array *present[PART_COUNT];
    int32_t count = 0;
    for (int i = 0; i < PART_COUNT; i++)
        if (parts->items[i]) present[count++] = parts->items[i];
    if (count == 1) return set_array(out, lw_array_retain(present[0]));

    TRY(make_results(count, present, out));
    for (int i = 0, place = 0; i < PART_COUNT; i++)
        if (parts->items[i]) out->sequence->entries[place++].label = names[i];
    return LW_OK;
}

static lw_status give_unique_parts(const call *given, formula_value *out) {
    AUTO_ARRAYS(parts);
    TRY(find_unique(given, given->function->variant, &parts));
    return give_parts(&parts, out);
}

// Part `which` when all from `last` on, which are NaNs, count as one.
static lw_array *merge_tail(lw_array *part, int which, int64_t last) {
    if (which == VALUES || which == INDICES) return lw_slice(part, 0, 0, last + 1, 1);

    LW_AUTO(lw_array) *limit = lw_int(last);
    if (which == INVERSE) return lw_minimum(part, limit);

    LW_AUTO(lw_array) *head = lw_slice(part, 0, 0, last, 1);
    LW_AUTO(lw_array) *tail = lw_slice(part, 0, last, INT64_MAX, 1);
    LW_AUTO(lw_array) *total =
        lw_sum(tail, LW_ALL_AXES, NULL, LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    return lw_concat(2, (lw_array *[]){head, total}, 0);
}

static lw_status merge_nans(array_list *parts) {
    LW_AUTO(lw_array) *is_nan = lw_isnan(parts->items[VALUES]);
    LW_AUTO(lw_array) *counted = lw_count_nonzero(is_nan, LW_ALL_AXES, NULL, NULL);
    int64_t nans = 0;
    TRY(lw_array_read(counted, &nans, sizeof nans));

    int64_t last = lw_array_size(is_nan) - nans;
    for (int i = 0; i < PART_COUNT && nans > 1; i++) {
        LW_AUTO(lw_array) *part = parts->items[i];
        if (!part) continue;

        parts->items[i] = merge_tail(part, i, last);
        if (!parts->items[i]) return fail_earlier();
    }
    return LW_OK;
}

// NumPy's own function, unlike the standard's, keeps one NaN.
static lw_status give_unique(const call *given, formula_value *out) {
    uint32_t wanted = (given->return_index ? WITH_INDICES : 0) |
                      (given->return_inverse ? WITH_INVERSE : 0) |
                      (given->return_counts ? WITH_COUNTS : 0);
    AUTO_ARRAYS(parts);
    TRY(find_unique(given, wanted, &parts));
    if (lw_dtype_kind(lw_array_dtype(given->x)) == LW_KIND_FLOAT) TRY(merge_nans(&parts));
    return give_parts(&parts, out);
}

// Looking up

static lw_array *make_searchsorted(const call *given) {
    bool is_right = false;
    TRY_NULL(read_choice(given, "left", "right", &is_right));

    uint32_t flags = is_right ? LW_SEARCH_RIGHT : 0;
    return lw_searchsorted(
        given->x, given->x2,
        LW_OPTIONS(lw_searchsorted_options, .flags = flags, .sorter = given->indices));
}

static lw_array *make_isin(const call *given) {
    return lw_isin(given->x, given->x2, LW_OPTIONS(lw_isin_options, .invert = given->invert));
}

#define ORDER "descending=False, first_bit=0, bit_count=0)"
#define SORT "(x, axis=-1, kind=None, *, stable=None, " ORDER
#define UNIQUE "(x, *, capacity=None)"

const callable order_functions[] = {
    {"sort" SORT, make_sort, AXIS_OR_FLAT, .sort = lw_sort},
    {"argsort" SORT, make_sort, AXIS_OR_FLAT, .sort = lw_argsort},
    {"sort_by_key(keys, values, axis=-1, *, " ORDER, .axis_rule = ONE_AXIS,
     .give = give_sort_by_key},
    {"unique(x, return_index=False, return_inverse=False, return_counts=False)",
     .give = give_unique},
    {"unique_values" UNIQUE, .give = give_unique_parts},
    {"unique_counts" UNIQUE, .give = give_unique_parts, .variant = WITH_COUNTS},
    {"unique_inverse" UNIQUE, .give = give_unique_parts, .variant = WITH_INVERSE},
    {"unique_all" UNIQUE, .give = give_unique_parts,
     .variant = WITH_INDICES | WITH_INVERSE | WITH_COUNTS},
    {"searchsorted(x1, x2, side='left', sorter=None)", make_searchsorted},
    {"isin(x1, x2, assume_unique=False, invert=False)", make_isin},
    {0},
};
