// The types that both formulas and Python read arguments into.
#ifndef LANEWISE_API_ARGUMENTS_H
#define LANEWISE_API_ARGUMENTS_H

#include <lanewise/lanewise.h>

#include <stdbool.h>

typedef struct integer_list {
    int32_t count;
    int64_t items[LW_MAX_DIMS];
} integer_list;

typedef struct axis_list {
    int32_t count; // LW_ALL_AXES for None.
    int32_t items[LW_MAX_DIMS];
} axis_list;

// Two numbers for each axis, or for all.
typedef struct pair_list {
    int32_t count;
    int64_t items[2 * LW_MAX_DIMS];
} pair_list;

// The axes that a product sums over: those that are listed or, if none are, the first's count.
typedef struct summed_axes {
    bool are_listed;
    axis_list first, second;
} summed_axes;

// The order of a norm: a word, a number or, if it is zeroed, None.
typedef struct norm_order {
    const char *word;
    bool is_number;
    double number;
} norm_order;

// The bins along each axis of a histogram, whose arrays it owns.
typedef struct bin_grid {
    lw_axis_bins axes[LW_MAX_DIMS];
} bin_grid;

enum { USUAL_BIN_COUNT = 10 };

static inline void bin_grid_free(bin_grid *grid) {
    for (lw_axis_bins *bins = grid->axes; bins < grid->axes + LW_MAX_DIMS; bins++) {
        lw_array_release(bins->low);
        lw_array_release(bins->high);
        lw_array_release(bins->edges);
    }
}

#endif
