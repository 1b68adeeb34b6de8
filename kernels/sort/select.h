// A radix select in rows that lie side by side in buffers. The rank of a key is the place that it
// would have in its row after a stable sort.
#ifndef LANEWISE_KERNELS_SORT_SELECT_H
#define LANEWISE_KERNELS_SORT_SELECT_H

#include "kernels/sort/radix.h"

// What a row of the results has.
typedef enum select_goal {
    SELECT_FIRST,     // The keys up to and with that of `rank`, in the order that they had.
    SELECT_PARTITION, // Those of lower ranks in that order, that of `rank`, and the rest in order.
    SELECT_RANKS,     // For each of the row's `ranks`, a key that compares equal to the one there.
} select_goal;

// No output overlaps anything else, and there is at least one.
typedef struct select_task {
    select_goal goal;
    int64_t rows, length; // Neither is zero.
    lw_dtype key_dtype;   // Bool, an integer or a real float.
    bool is_descending;
    int64_t rank;  // Less than `length`.
    int64_t width; // Of a row of the results, and of `ranks`. Not zero.

    // `ranks` are int64, and one outside the row stands for the last. `chosen_places` gets the
    // int64 places that the chosen keys had in their row, and is not for SELECT_RANKS.
    radix_elements keys, ranks, chosen_keys, chosen_places;
} select_task;

// How many ranks are looked for in each row.
static inline int64_t searches_per_row(const select_task *task) {
    return task->goal == SELECT_RANKS ? task->width : 1;
}

// Queues the select on the device's stream.
lw_status radix_select(lw_device *device, const select_task *task);

#endif
