// Brings every pass to one form: outer x along x inner.
#ifndef LANEWISE_KERNELS_GPU_SPACE_H
#define LANEWISE_KERNELS_GPU_SPACE_H

#include "kernels/gpu/tuning.h"
#include "kernels/ir/pass.h"

// `along` is the folded axes. `inner` is the kept axes that are closer together in memory than
// those, and `outer` the others. A map has no folded axes, and lends `along` its closest ones.
typedef enum role { OUTER, ALONG, INNER, ROLE_COUNT } role;

typedef struct space {
    int32_t axes[ROLE_COUNT];    // How many axes each role has; `along` has at least one.
    int64_t extents[ROLE_COUNT]; // Their products.
    bool is_crossed;             // A map with an operand that is contiguous along `outer` instead.
    bool has_lane_rows;          // See space_give_rows_to_lanes.
    bool is_small, is_tiny;      // See `small_elements` and `tiny_elements` in tuning.h.
    bool is_unsorted; // A fold that does not commute keeps `along` out of the order of memory.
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

// Drops, orders and merges the axes of `p`, which has elements, so that the roles follow each
// other. A fixed order decides the order and the roles, and otherwise the largest operand does.
space space_arrange(pass *p, const tuning *tuned);

// The order of a pass over the totals of the `chunks` of each row of an arranged one, and what
// arranging that gives, but for the counts of its axes.
fold_order order_of_totals(const pass *whole);
space space_of_totals(const space *whole, int64_t chunks, const tuning *tuned);

// Makes all kept axes `inner`, for a fold in which each lane walks rows of its own.
space space_give_rows_to_lanes(pass *p, const space *arranged);

// Whether an operand is one for which the space is_crossed.
bool is_crossed(const pass *p, const space *in, const operand *of);

// Whether some operand that moves along the last axis lies closer along a folded one.
bool has_crossed_rows(const pass *p);

// Whether an operand's elements lie evenly apart across the axes from `first` on, as if these were
// one.
bool is_flat(const pass *p, const operand *of, int32_t first);

// The bytes from an operand's lowest element to its highest.
int64_t operand_span(const pass *p, const operand *of);

#endif
