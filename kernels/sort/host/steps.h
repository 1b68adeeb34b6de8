// What the groups of each launch of the host's sort do.
//
// Short rows take one step. A long row is first split into buckets that fit a cache, with bounds
// from a sample of its keys. Each block of the row counts its keys by bucket, and then moves them
// to their buckets in the result. There each bucket is sorted on its own.
#ifndef LANEWISE_KERNELS_SORT_HOST_STEPS_H
#define LANEWISE_KERNELS_SORT_HOST_STEPS_H

#include "kernels/sort/host/moves.h"

// With what each has a group for.
typedef enum sort_step {
    STEP_SORT_ROWS,    // `rows_per_group` rows of up to MOST_CACHED elements.
    STEP_SAMPLE,       // A row.
    STEP_COUNT,        // A block.
    STEP_ADD_COUNTS,   // A row.
    STEP_SPLIT,        // A block.
    STEP_SORT_BUCKETS, // A bucket.
} sort_step;

// The arguments of a launch are these buffers, and then a sort_job.
typedef enum sort_buffer {
    GIVEN_KEYS,
    GIVEN_VALUES,
    SORTED_KEYS, // Short rows do without, if they are not wanted.
    SORTED_VALUES,
    SPARE_KEYS, // As large as the results, but touched only for buckets that outgrow the cache.
    SPARE_VALUES,
    BUCKET_MAPS,   // One for each row.
    BUCKET_PLACES, // An int64 for each bucket of each block: its count, and then its first place.
    SORT_BUFFER_COUNT
} sort_buffer;

typedef struct sort_job {
    sort_format format;
    sort_step step;
    bool is_used[SORT_BUFFER_COUNT];
    int64_t rows, length, rows_per_group;
    int64_t blocks, buckets; // Of one row.
} sort_job;

static inline int64_t groups_per_row(const sort_job *job) {
    if (job->step == STEP_COUNT || job->step == STEP_SPLIT) return job->blocks;
    return job->step == STEP_SORT_BUCKETS ? job->buckets : 1;
}

enum { MOST_SAMPLES = 1 << 14, KEYS_PER_SAMPLE = 64 };

// Takes one key of `size` bytes from each stretch of a row, at places that no period of the keys
// can follow, and counts them. The row has at least KEYS_PER_SAMPLE.
int64_t take_sample(const char *keys, int64_t length, int64_t size, char *sample);

// A host_function.
void run_sort_step(const void *data, void *const *arguments, uint64_t first_group,
                   uint64_t end_group);

#endif
