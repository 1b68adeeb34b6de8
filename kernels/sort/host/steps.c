#include "kernels/sort/host/steps.h"

#include "kernels/ir/sizes.h"
#include "kernels/sort/host/serial.h"

#include <string.h>

// A job, with its memory from the start of one row on.
typedef struct row {
    const sort_job *job;
    const sort_format *format;
    span given, sorted, spare;
    bucket_map *map;
    int64_t *places;
} row;

// Room on the stack, which stays in the cache from one span to the next.
typedef struct room {
    uint64_t keys[MOST_CACHED], values[MOST_CACHED];
} room;

static span span_of(const sort_format *format, room *own) {
    return (span){(char *)own->keys, format->value_bytes ? (char *)own->values : NULL};
}

static void *part_of(void *const *arguments, sort_buffer which, int64_t offset) {
    return *(char **)arguments[which] + offset;
}

static void *part_if_used(void *const *arguments, sort_buffer which, int64_t offset) {
    const sort_job *job = arguments[SORT_BUFFER_COUNT];
    return job->is_used[which] ? part_of(arguments, which, offset) : NULL;
}

static row row_at(void *const *arguments, int64_t number) {
    const sort_job *job = arguments[SORT_BUFFER_COUNT];
    int64_t keys = number * job->length * job->format.key_bytes;
    int64_t values = number * job->length * job->format.value_bytes;
    int64_t maps = job->buckets ? number : 0;
    int64_t places = number * job->blocks * job->buckets;

    return (row){
        job,
        &job->format,
        {part_of(arguments, GIVEN_KEYS, keys), part_if_used(arguments, GIVEN_VALUES, values)},
        {part_if_used(arguments, SORTED_KEYS, keys),
         part_if_used(arguments, SORTED_VALUES, values)},
        {part_if_used(arguments, SPARE_KEYS, keys), part_if_used(arguments, SPARE_VALUES, values)},
        part_of(arguments, BUCKET_MAPS, maps * (int64_t)sizeof(bucket_map)),
        part_of(arguments, BUCKET_PLACES, places * (int64_t)sizeof(int64_t)),
    };
}

static void sort_rows(const row *first, int64_t count, room *spare) {
    uint64_t unwanted_keys[MOST_CACHED];
    const sort_format *format = first->format;
    int64_t length = first->job->length;

    span from = first->given, to = first->sorted;
    for (int64_t i = 0; i < count; i++) {
        if (!first->sorted.keys) to.keys = (char *)unwanted_keys;
        from.index = 0;
        sort_span(format, from, to, span_of(format, spare), length);

        from = span_from(format, from, length);
        to = span_from(format, to, length);
    }
}

int64_t take_sample(const char *keys, int64_t length, int64_t size, char *sample) {
    int64_t count = least(length / KEYS_PER_SAMPLE, MOST_SAMPLES), stretch = length / count;

    for (int64_t i = 0; i < count; i++) {
        uint64_t scrambled = (uint64_t)(i * i) * 0x9E3779B97F4A7C15U >> 32;
        int64_t place = i * stretch + (int64_t)(scrambled % (uint64_t)stretch);
        memcpy(sample + i * size, keys + place * size, (size_t)size);
    }
    return count;
}

// Gives each bin buckets in proportion to its share of the sample.
static void map_buckets(const row *own, room *spare) {
    const sort_format *format = own->format;
    int64_t count =
        take_sample(own->given.keys, own->job->length, format->key_bytes, (char *)spare->keys);
    order_range range = format->loops->range(format->by, spare->keys, count);
    format->loops->orders(format->by, spare->keys, count, spare->values);

    bucket_map *map = own->map;
    *map = (bucket_map){range.low, range.high, __builtin_clzll((range.high - range.low) | 1)};
    for (int64_t i = 0; i < count; i++)
        map->bins[(spare->values[i] - map->low) << map->spare_bits >> (64 - BIN_BITS)]++;

    int64_t last_step = own->job->buckets * STEPS_PER_BUCKET - 1, seen = 0, step = 0;
    for (int i = 0; i < BINS; i++) {
        seen += map->bins[i];
        int64_t next = map->bins[i] ? seen * last_step / count : step;
        map->bins[i] = (uint32_t)(step << 16 | (next - step));
        step = next;
    }
}

static int64_t block_start(const sort_job *job, int64_t block) {
    return least(block * divide_up(job->length, job->blocks), job->length);
}

static void count_block(const row *own, int64_t block) {
    int64_t first = block_start(own->job, block), end = block_start(own->job, block + 1);
    int64_t counts[MOST_BUCKETS];
    size_t bytes = (size_t)own->job->buckets * sizeof *counts;

    memset(counts, 0, bytes);
    count_digits(own->format, span_from(own->format, own->given, first), end - first,
                 (digit_rule){.map = own->map}, counts);
    memcpy(own->places + block * own->job->buckets, counts, bytes);
}

static void add_counts(const row *own) {
    int64_t place = 0;
    for (int64_t bucket = 0; bucket < own->job->buckets; bucket++) {
        for (int64_t block = 0; block < own->job->blocks; block++) {
            int64_t *entry = &own->places[block * own->job->buckets + bucket], count = *entry;
            *entry = place;
            place += count;
        }
    }
}

static void split_block(const row *own, int64_t block) {
    int64_t first = block_start(own->job, block), end = block_start(own->job, block + 1);
    int64_t cursors[MOST_BUCKETS];

    memcpy(cursors, own->places + block * own->job->buckets,
           (size_t)own->job->buckets * sizeof *cursors);
    deal_by_digit(own->format, span_from(own->format, own->given, first), own->sorted, end - first,
                  (digit_rule){.map = own->map}, cursors, true);
}

static void sort_bucket(const row *own, int64_t bucket, room *near) {
    int64_t first = own->places[bucket];
    int64_t end = bucket + 1 < own->job->buckets ? own->places[bucket + 1] : own->job->length;

    span all = span_from(own->format, own->sorted, first);
    span spare = end - first <= MOST_CACHED ? span_of(own->format, near)
                                            : span_from(own->format, own->spare, first);
    sort_span(own->format, all, all, spare, end - first);
}

void run_sort_step(__attribute__((unused)) const void *data, void *const *arguments,
                   uint64_t first_group, uint64_t end_group) {
    const sort_job *job = arguments[SORT_BUFFER_COUNT];
    int64_t parts = groups_per_row(job);
    room spare;

    for (int64_t group = (int64_t)first_group; group < (int64_t)end_group; group++) {
        int64_t number = group / parts * job->rows_per_group, part = group % parts;
        row own = row_at(arguments, number);

        switch (job->step) {
        case STEP_SORT_ROWS:
            sort_rows(&own, least(job->rows_per_group, job->rows - number), &spare);
            break;
        case STEP_SAMPLE: map_buckets(&own, &spare); break;
        case STEP_COUNT: count_block(&own, part); break;
        case STEP_ADD_COUNTS: add_counts(&own); break;
        case STEP_SPLIT: split_block(&own, part); break;
        case STEP_SORT_BUCKETS: sort_bucket(&own, part, &spare); break;
        }
    }
}
