#include "tests/array/ops/sort/sort_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const lw_sort_options descending = {sizeof descending, .descending = 1};

static const int fraction_bits[LW_FLOAT64 + 1] = {
    [LW_FLOAT16] = 10, [LW_BFLOAT16] = 7, [LW_FLOAT32] = 23, [LW_FLOAT64] = 52};

static size_t size_of(lw_dtype dtype) {
    return (size_t)lw_dtype_size(dtype);
}

static uint64_t next_random(void) {
    static uint64_t state = 88172645463325252;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static uint64_t random_bits(lw_dtype dtype) {
    if (dtype == LW_BOOL) return next_random() & 1;
    if (next_random() % 16) return next_random();

    uint64_t sign = (uint64_t)1 << (8 * size_of(dtype) - 1);
    uint64_t infinity = (sign - 1) >> fraction_bits[dtype] << fraction_bits[dtype];
    uint64_t edges[] = {0, 1, infinity, infinity + 1, sign - 1};
    return edges[next_random() % COUNT_OF(edges)] ^ (next_random() & sign);
}

lw_array *random_elements(lw_dtype dtype, int64_t rows, int64_t length) {
    size_t size = size_of(dtype), count = (size_t)(rows * length);
    char *elements = malloc(count * size);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = random_bits(dtype);
        if (i > 8 && next_random() % 2) memcpy(&bits, elements + (i - 1 - bits % 8) * size, size);
        memcpy(elements + i * size, &bits, size);
    }

    lw_array *array = lw_from_host(device, dtype, SHAPE(rows, length), elements);
    free(elements);
    return keep(array);
}

// A float key has only a `number`, and an integer only its two halves.
typedef struct entry {
    double number;
    int64_t high, low;
    int64_t index;
} entry;

static double float_of(uint64_t bits, int width, int fraction) {
    int top = (1 << (width - 1 - fraction)) - 1, exponent = (int)(bits >> fraction) & top;
    uint64_t one = (uint64_t)1 << fraction, rest = bits % one;

    double magnitude = exponent == top ? (rest ? NAN : INFINITY)
                                       : ldexp((double)(exponent ? one + rest : 2 * rest),
                                               exponent - top / 2 - fraction);
    return bits >> (width - 1) ? -magnitude : magnitude;
}

static entry entry_of(lw_dtype dtype, uint64_t bits, const lw_sort_options *options) {
    int width = 8 * (int)size_of(dtype);
    if (fraction_bits[dtype]) return (entry){float_of(bits, width, fraction_bits[dtype])};
    if (dtype >= LW_INT8 && dtype <= LW_INT64)
        return (entry){.high = (int64_t)(bits << (64 - width))};

    bits >>= options->first_bit;
    if (options->bit_count) bits &= UINT64_MAX >> (64 - options->bit_count);
    return (entry){.high = (int64_t)(bits >> 32), .low = (uint32_t)bits};
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int direction;

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    int order = COMPARE(!!isnan(a->number), !!isnan(b->number));
    if (!order) order = COMPARE(a->number, b->number);
    if (!order) order = COMPARE(a->high, b->high);
    if (!order) order = COMPARE(a->low, b->low);
    return order ? direction * order : COMPARE(a->index, b->index);
}

int64_t *expected_indices(lw_array *keys, const lw_sort_options *options) {
    lw_sort_options given = options ? *options : (lw_sort_options){0};
    lw_dtype dtype = lw_array_dtype(keys);
    size_t count = (size_t)lw_array_size(keys), length = (size_t)lw_array_shape(keys)[1];
    const char *elements = elements_of(keys);

    entry *entries = malloc(count * sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, elements + i * size_of(dtype), size_of(dtype));
        entries[i] = entry_of(dtype, bits, &given);
        entries[i].index = (int64_t)(i % length);
    }

    direction = given.descending ? -1 : 1;
    for (size_t i = 0; i < count; i += length)
        qsort(entries + i, length, sizeof *entries, compare_entries);

    int64_t *indices = scratch((int64_t)count, sizeof *indices);
    for (size_t i = 0; i < count; i++) indices[i] = entries[i].index;
    free(entries);
    return indices;
}

static void check_moved(lw_array *sorted, lw_array *original, const int64_t *indices) {
    size_t size = size_of(lw_array_dtype(original));
    size_t count = (size_t)lw_array_size(original), length = (size_t)lw_array_shape(original)[1];
    const char *elements = elements_of(original);

    char *expected = scratch((int64_t)count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(expected + i * size, elements + (i - i % length + (size_t)indices[i]) * size, size);
    assert_int_equal(lw_array_dtype(sorted), lw_array_dtype(original));
    assert_elements_at(sorted, expected, count * size);
}

void check_sort(lw_array *keys, const lw_sort_options *options) {
    check_moved(keep(lw_sort(keys, 1, options)), keys, expected_indices(keys, options));
}

void check_argsort(lw_array *keys, const lw_sort_options *options) {
    assert_elements_at(keep(lw_argsort(keys, 1, options)), expected_indices(keys, options),
                       (size_t)lw_array_size(keys) * sizeof(int64_t));
}

void check_sort_by_key(lw_array *keys, lw_array *values, const lw_sort_options *options) {
    lw_array *sorted_keys, *sorted_values;
    assert_ok(lw_sort_by_key(keys, 1, values, options, &sorted_keys, &sorted_values));

    const int64_t *indices = expected_indices(keys, options);
    check_moved(keep(sorted_keys), keys, indices);
    check_moved(keep(sorted_values), values, indices);
}
