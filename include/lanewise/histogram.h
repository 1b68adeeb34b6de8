// Counting the elements of an array of any shape into bins, or summing their weights there.
#ifndef LANEWISE_HISTOGRAM_H
#define LANEWISE_HISTOGRAM_H

#include <lanewise/fold.h>

enum {
    LW_HISTOGRAM_WEIGHTS = 1,   // There must be `weights`: NULL ones fail.
    LW_HISTOGRAM_UNORDERED = 2, // Faster for float weights, whose sums may then vary between runs.
};

typedef struct lw_histogram_options {
    uint32_t size;
    uint32_t flags;    // Any of LW_HISTOGRAM_*.
    lw_array *weights; // If set, what each element adds in place of 1. Broadcasts to their shape.
    lw_dtype dtype;    // Of the result. Counts are int64, and weights widen as in lw_sum.

    // The least number of bins. LW_FIT grows to it, and a smaller count of bins is an error.
    int64_t minimum_bins;
} lw_histogram_options;

// How often each of 0 to `bin_count` - 1 occurs among the integers or bools of x. Greater ones are
// dropped. With LW_FIT for `bin_count` it waits, and the bins reach to the greatest. If an element
// is negative, each read of what is computed from the result fails with LW_ERROR_INDEX.
LW_API lw_array *lw_bincount(lw_array *x, int64_t bin_count, const lw_histogram_options *options);

// Counts real numbers into `bin_count` even bins from `low` to `high`. A bin holds its lower edge,
// and the last one its upper edge too. Elements outside of them, and NaNs, are dropped.
// On a device without float64 the edges are uploaded, which may wait.
LW_API lw_array *lw_histogram(lw_array *x, int64_t bin_count, double low, double high,
                              const lw_histogram_options *options);

// The `bin_count` + 1 edges by which lw_histogram sorts x. They are NumPy's for a range of Python's
// floats, and are held as float32 for floats of up to 32 bits, and else as float64. An empty range
// is widened by 0.5 either way.
LW_API lw_array *lw_histogram_edges(lw_array *x, int64_t bin_count, double low, double high);

// NumPy's histogram: both of the above. `range` is two scalars or 0-d arrays, or NULL for the least
// and the greatest element of x; the call waits for those that are on a device. As in NumPy the
// edges are computed in the type of the range, so float32 elements get other ones without a range
// than with the same range as doubles. Either output may be NULL.
LW_API lw_status lw_histogram_with_edges(lw_array *x, int64_t bin_count, lw_array *const *range,
                                         const lw_histogram_options *options, lw_array **counts,
                                         lw_array **edges);

// lw_histogram for the bins between `edges`, which are 1-d. If these decrease, each read of what is
// computed from the result fails.
LW_API lw_array *lw_histogram_by_edges(lw_array *x, lw_array *edges,
                                       const lw_histogram_options *options);

// As a count of bins: those between `edges`.
enum { LW_BY_EDGES = -2 };

// The bins along one axis, as the calls above take them.
typedef struct lw_bins {
    int64_t count;
    double low, high; // Of even bins.
    lw_array *edges;  // If set, `count` is LW_BY_EDGES or 0.
} lw_bins;

// Counts points into a grid of `ndim` axes. For each of these, `coordinates` has an array and
// `bins` an entry. The arrays are broadcast together.
LW_API lw_array *lw_histogramdd(int32_t ndim, lw_array *const *coordinates, const lw_bins *bins,
                                const lw_histogram_options *options);

// The bins along one axis, as NumPy names them: those between `edges` if that is set, and else
// `count` even ones. These reach from `low` to `high`, which are scalars or 0-d arrays, or if both
// are NULL from the least to the greatest coordinate. The call waits for ends that are on a device.
typedef struct lw_axis_bins {
    int64_t count;
    lw_array *low;
    lw_array *high;
    lw_array *edges;
} lw_axis_bins;

// NumPy's histogramdd: the counts, and in the list `edges` an array for each of the `ndim` axes.
// As in NumPy the coordinates are promoted to one dtype, and even edges are computed in the type of
// their range. Either output may be NULL, and both hold NULLs after a failure.
LW_API lw_status lw_histogramdd_with_edges(int32_t ndim, lw_array *const *coordinates,
                                           const lw_axis_bins *bins,
                                           const lw_histogram_options *options, lw_array **counts,
                                           lw_array **edges);

// The same for two axes, so `bins` and `edges` have two entries.
LW_API lw_status lw_histogram2d(lw_array *x1, lw_array *x2, const lw_axis_bins *bins,
                                const lw_histogram_options *options, lw_array **counts,
                                lw_array **edges);

#endif
