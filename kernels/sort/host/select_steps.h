// What the groups of each launch of the host's select do.
//
// Short rows take one step. In a long row, a sample gives two bounds between which the key of the
// rank all but surely lies. Each block of the row collects its few keys between them, and the cut
// is found among those. Each block then counts its keys on either side of the cut, and moves them.
#ifndef LANEWISE_KERNELS_SORT_HOST_SELECT_STEPS_H
#define LANEWISE_KERNELS_SORT_HOST_SELECT_STEPS_H

#include "kernels/sort/host/key_loops.h"

// With what each has a group for.
typedef enum select_step {
    SELECT_ROWS,    // `rows_per_group` rows of up to MOST_SEARCHED keys.
    SELECT_BOUNDS,  // A row.
    SELECT_COLLECT, // A block.
    SELECT_CUT,     // A row.
    SELECT_TALLY,   // A block.
    SELECT_MOVE,    // A block.
} select_step;

// The arguments of a launch are these buffers, and then a select_job.
typedef enum select_buffer {
    ROW_KEYS,
    ROW_RANKS,
    RESULT_KEYS,
    RESULT_PLACES,
    CANDIDATES,    // As large as the keys, but mostly untouched.
    ROW_SEARCHES,  // A row_search for each row.
    BLOCK_TALLIES, // A key_tally for each block.
    SELECT_BUFFER_COUNT
} select_buffer;

typedef struct row_search {
    uint64_t low, high;
    key_cut cut;
} row_search;

typedef struct select_job {
    const key_loops *loops;
    ordering by;
    int64_t key_bytes;
    bool keeps_rest;

    select_step step;
    bool is_used[SELECT_BUFFER_COUNT];
    int64_t rows, length, width, rank;
    int64_t rows_per_group;
    int64_t blocks; // Of a long row.
    int64_t search; // Which of its ranks a long row is searched for.
} select_job;

static inline int64_t select_groups_per_row(const select_job *job) {
    return job->step == SELECT_COLLECT || job->step >= SELECT_TALLY ? job->blocks : 1;
}

// A host_function.
void run_select_step(const void *data, void *const *arguments, uint64_t first_group,
                     uint64_t end_group);

#endif
