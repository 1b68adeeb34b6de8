// Random permutations and choices of indices. docs/random.md defines their values, which no float
// sum takes part in, since its last bits would depend on the device.
#include "array/ops/operands.h"
#include "array/ops/random/draw.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/base/options.h"

#include "shuffle.text.h"

#include <lanewise/elementwise.h>
#include <lanewise/indexing.h>
#include <lanewise/select.h>
#include <lanewise/sets.h>
#include <lanewise/sort.h>
#include <lanewise/statistics.h>

#include <inttypes.h>
#include <math.h>

// The same request for a 1-d array.
static random_request line_of(const random_request *r, lw_dtype dtype, const int64_t *length) {
    return (random_request){r->device, dtype, 1, length, r->seed, r->options};
}

// The number of bits in `count`, which is not negative.
static int32_t bits_in(int64_t count) {
    return count ? 64 - __builtin_clzll((uint64_t)count) : 0;
}

static lw_status check_count(int64_t count) {
    if (count >= 0) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "the count of indices must be 0 or more, not %" PRId64, count);
}

// Permutations

// The first `length` indices of the permutation. See shuffle.kernel.
static lw_array *permuted(const random_request *r, int64_t count, int64_t length) {
    int32_t index_bits = bits_in(count) > 32 ? bits_in(count) : 32;
    LW_AUTO(lw_array) *mask = lw_scalar(LW_UINT64, &(uint64_t){UINT64_MAX >> (64 - index_bits)});

    random_request all = line_of(r, LW_UINT64, &count);
    LW_AUTO(lw_array) *words =
        draw(&all, RECIPE(shuffle_text, "sorted_word", {"T", LW_UINT64}), 1, &mask);
    LW_AUTO(lw_array) *sorted =
        lw_sort(words, 0, LW_OPTIONS(lw_sort_options, .first_bit = index_bits));

    random_request wanted = line_of(r, LW_INT64, &length);
    LW_AUTO(lw_array) *end = lw_int(count);
    return draw(&wanted, RECIPE(shuffle_text, "untied", {"T", LW_UINT64}),
                LW_ARRAYS(mask, sorted, end));
}

lw_array *lw_random_permutation(lw_device *device, int64_t count, uint64_t seed,
                                const lw_random_options *options) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_count(count));

    return permuted(&(random_request){device, .seed = seed, .options = options}, count, count);
}

// Choices without weights

static lw_array *integers_below(const random_request *r, lw_array *limit) {
    LW_AUTO(lw_array) *zero = lw_scalar(LW_UINT64, &(uint64_t){0});
    return draw_integers(r, zero, limit);
}

static lw_array *indices_below(const random_request *r, int64_t count) {
    LW_AUTO(lw_array) *limit = lw_scalar(LW_UINT64, &(uint64_t){(uint64_t)count});
    return integers_below(r, limit);
}

// A sample of at most one in SPARSE indices needs no permutation of them all. A draw then repeats
// one of the sample with a probability below 1/16, so twice as many draws and SPARE_DRAWS more have
// too few distinct ones with a probability below 2^-192.
enum { SPARSE = 16, SPARE_DRAWS = 64 };

static lw_array *first_distinct(const random_request *r, int64_t count, int64_t length) {
    int64_t tries = 2 * length + SPARE_DRAWS;
    random_request all = line_of(r, LW_INT64, &tries);
    LW_AUTO(lw_array) *draws = indices_below(&all, count);

    // The room that is left holds zeros, and draw 0 is the first of its value too.
    LW_AUTO(lw_array) *firsts = NULL;
    TRY_NULL(lw_unique(draws, tries, NULL, &firsts, NULL, NULL, NULL));

    LW_AUTO(lw_array) *is_first = lw_zeros(r->device, LW_BOOL, 1, &tries);
    LW_AUTO(lw_array) *yes = lw_bool(true);
    TRY_NULL(lw_scatter(is_first, 0, firsts, yes,
                        LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_UNORDERED)));
    return lw_filter(draws, 0, is_first, length, NULL);
}

// Choices by weights

// Each read of the result fails unless `least` of the weights are positive.
static lw_array *usable_weights(lw_device *device, lw_array *given, int64_t count, lw_dtype dtype,
                                int64_t least) {
    LW_AUTO(lw_array) *weights = checked_weights(device, given, count, dtype);
    LW_AUTO(lw_array) *positive = lw_count_nonzero(weights, LW_ALL_AXES, NULL, NULL);
    LW_AUTO(lw_array) *are_enough = with_integer(lw_greater_equal, positive, least);
    return insist(weights, are_enough, FAULT_NO_WEIGHT);
}

// The weights become integers, as large as their total allows. Each index takes that many of the
// integers below the total.
static lw_array *by_shares(const random_request *r, int64_t count, lw_array *given) {
    lw_dtype real = computed_dtype(float_for(given->dtype));
    LW_AUTO(lw_array) *weights = usable_weights(r->device, given, count, real, 1);
    LW_AUTO(lw_array) *greatest = lw_max(weights, LW_ALL_AXES, NULL, NULL);
    LW_AUTO(lw_array) *fractions = lw_divide(weights, greatest);
    LW_AUTO(lw_array) *scaled = with_float(lw_multiply, fractions, ldexp(1, 63 - bits_in(count)));
    LW_AUTO(lw_array) *shares = lw_astype(scaled, LW_UINT64);

    LW_AUTO(lw_array) *ends = lw_cumulative_sum(shares, 0, NULL);
    LW_AUTO(lw_array) *total = lw_index(ends, 0, -1);
    LW_AUTO(lw_array) *inner_ends = lw_slice(ends, 0, 0, -1, 1);

    random_request of_words = *r;
    of_words.dtype = LW_UINT64;
    LW_AUTO(lw_array) *points = integers_below(&of_words, total);
    return lw_searchsorted(inner_ends, points,
                           LW_OPTIONS(lw_searchsorted_options, .flags = LW_SEARCH_RIGHT));
}

// Each index arrives after an exponential time, whose rate is its weight, and the earliest are
// taken. The logarithm of that time cannot overflow.
static lw_array *by_arrival(const random_request *r, int64_t count, int64_t length,
                            lw_array *given) {
    if (widest_float(r->device) != LW_FLOAT64)
        return FAIL_NULL(LW_ERROR_UNSUPPORTED,
                         "%s has no float64, which weights without replacement need: choose on "
                         "another device",
                         lw_device_name(r->device));

    LW_AUTO(lw_array) *uniforms =
        lw_random_uniform(r->device, LW_FLOAT64, 1, &count, r->seed, r->options);
    LW_AUTO(lw_array) *negated = lw_negative(uniforms);
    LW_AUTO(lw_array) *logarithms = lw_log1p(negated);
    LW_AUTO(lw_array) *exponentials = lw_negative(logarithms);
    LW_AUTO(lw_array) *log_exponentials = lw_log(exponentials);

    LW_AUTO(lw_array) *weights = usable_weights(r->device, given, count, LW_FLOAT64, length);
    LW_AUTO(lw_array) *log_weights = lw_log(weights);
    LW_AUTO(lw_array) *log_times = lw_subtract(log_exponentials, log_weights);
    LW_AUTO(lw_array) *order = lw_argsort(log_times, 0, NULL);
    LW_AUTO(lw_array) *earliest = lw_slice(order, 0, 0, length, 1);
    return lw_copy(earliest);
}

// The call

static lw_array *choose(const random_request *r, int64_t count, int64_t length,
                        const lw_choice_options *options) {
    lw_array *weights = options->weights;
    if (length == 0) return lw_empty(r->device, r->dtype, r->ndim, r->shape);
    if (!options->without_replacement)
        return weights ? by_shares(r, count, weights) : indices_below(r, count);

    LW_AUTO(lw_array) *line = weights                    ? by_arrival(r, count, length, weights)
                              : length <= count / SPARSE ? first_distinct(r, count, length)
                                                         : permuted(r, count, length);
    return lw_reshape(line, r->ndim, r->shape);
}

lw_array *lw_random_choice(lw_device *device, int64_t count, int32_t ndim, const int64_t *shape,
                           uint64_t seed, const lw_choice_options *options) {
    ENTER();
    layout where;
    lw_choice_options own;
    TRY_NULL(check_new_array(device, LW_INT64, ndim, shape, &where));
    TRY_NULL(options_read(&own, sizeof own, options));
    TRY_NULL(check_flagged_arrays(own.flags, LW_ARRAYS(own.weights)));
    TRY_NULL(check_count(count));
    if (own.weights) TRY_NULL(check_weights(own.weights, count));

    int64_t length = layout_size(&where);
    if (length > count && (own.without_replacement || count == 0))
        return FAIL_NULL(LW_ERROR_ARGUMENT, "%" PRId64 " cannot be chosen from %" PRId64 "%s",
                         length, count, count ? " without replacement" : "");

    lw_random_options position = {sizeof position, own.sequence, own.first_item};
    random_request r = {device, LW_INT64, ndim, shape, seed, &position};
    return AS_ONE_CALL(choose(&r, count, length, &own));
}
