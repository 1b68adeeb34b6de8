// The roles of the axes of a pass, as a GPU's tiles see them.
#ifndef LANEWISE_KERNELS_GPU_SPACE_H
#define LANEWISE_KERNELS_GPU_SPACE_H

#include "kernels/gpu/tuning.h"
#include "kernels/ir/axes.h"

typedef struct space {
    int32_t axes[ROLE_COUNT]; // These three are as in `roles`.
    int64_t extents[ROLE_COUNT];
    bool is_unsorted;

    bool is_crossed;    // A map with an operand that is contiguous along `outer` instead.
    bool has_lane_rows; // See space_give_rows_to_lanes.
    bool is_small;      // See `small_elements` in tuning.h.
} space;

// The role of the last axis, in which the packs lie.
static inline role last_role(const space *in) {
    return in->axes[INNER] ? INNER : ALONG;
}

static inline bool is_one_row(const space *in) {
    return !in->axes[OUTER] && !in->axes[INNER];
}

static inline int64_t space_elements(const space *in) {
    return in->extents[OUTER] * in->extents[ALONG] * in->extents[INNER];
}

// As arrange_axes, but a map that transposes keeps only its closest axes in `along`.
space space_arrange(pass *p, const tuning *tuned);

// What arranging a pass over the totals of the `chunks` of each row gives, but for the counts of
// its axes.
space space_of_totals(const space *whole, int64_t chunks, const tuning *tuned);

// Makes all kept axes `inner`, for a fold in which each lane walks rows of its own.
space space_give_rows_to_lanes(pass *p, const space *arranged);

// Whether an operand is one for which the space is_crossed.
bool is_crossed(const pass *p, const space *in, const operand *of);

// Whether some operand that moves along the last axis lies closer along a folded one.
bool has_crossed_rows(const pass *p);

#endif
