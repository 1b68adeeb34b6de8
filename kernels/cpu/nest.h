// Chooses the loop nest of a pass on a CPU: see kernels/cpu/device/nest.h.
//
// The length of a fold's laps, segments and chunks follows from the extents of its roles and the
// size of its elements, unless its operator is exact. All else here changes only the speed, and may
// depend on the operands and threads.
#ifndef LANEWISE_KERNELS_CPU_NEST_H
#define LANEWISE_KERNELS_CPU_NEST_H

#include "kernels/cpu/tuning.h"
#include "kernels/ir/axes.h"
#include "kernels/ir/schedule.h"
#include "kernels/ir/sizes.h"

#include <lanewise/driver.h>

// How a scatter with an operator meets those of other groups.
typedef enum scatter_way { SCATTER_ALONE, SCATTER_ATOMICALLY, SCATTER_INTO_BINS } scatter_way;

// The `direct_stages` that a scan can have, as bits. With both, it is one loop.
enum { SECOND_STAGE = 2, BOTH_STAGES = 3 };

typedef struct nest_plan {
    cpu_tuning tuned;
    roles in;
    int32_t stack_axis, height_axis, width_axis; // The first two may be -1.
    int32_t quickest_axis;                       // From one tile to the next.
    bool is_across, is_relayed;
    int64_t tile_extents[LW_MAX_DIMS], tile_counts[LW_MAX_DIMS];
    int64_t tiles, tiles_per_group;

    int64_t segment, lap, block, stretch, span, chunk; // As in nest_sizes.h.
    int64_t chunks; // In a row. Several are relayed, or else the fold must be split.

    // For a compiled kernel. A box that is turned has its inner loop go down, not across.
    uint32_t direct_stages;
    bool is_turned;
    bool is_joined; // The layers of a stack are one wide box, if its operands can be staged for it.

    scatter_way scatters;
    int64_t bins;

    // False if what its rows hold exceeds the scratch memory, if a fold or a scatter would not keep
    // its order, or if it has barriers. Loads, maps, one fold and a store of its result can always
    // run.
    bool can_run;
} nest_plan;

// `p` has been arranged into `in`, and `out` has its tuning.
void nest_choose(const pass *p, const schedule *when, const roles *in,
                 const lw_capabilities *device, nest_plan *out);

static inline int64_t nest_row_count(const nest_plan *planned) {
    return planned->in.extents[OUTER] * planned->in.extents[INNER];
}

static inline int64_t nest_elements(const nest_plan *planned) {
    return nest_row_count(planned) * planned->in.extents[ALONG];
}

// Small passes share their kernels, and stay in the cache in any order. A large one has a kernel
// that suits its steps and short extents.
static inline bool nest_is_large(const nest_plan *planned) {
    return (uint64_t)nest_elements(planned) >= planned->tuned.large_elements;
}

static inline bool calls_elementary(const pass *p, int32_t i) {
    return p->callees[i].function && is_elementary(p->callees[i].function);
}

// The most that the outer loop of a box covers, where the inner one goes across.
static inline int64_t nest_box_height(const pass *p, const nest_plan *planned) {
    return p->folded ? least(planned->segment, planned->chunk)
                     : planned->tile_extents[planned->height_axis];
}

// The most rows that a fold's tile has.
static inline int64_t nest_rows(const nest_plan *planned) {
    if (!planned->is_across) return 1;

    int64_t layers = planned->stack_axis < 0 ? 1 : planned->tile_extents[planned->stack_axis];
    return layers * planned->tile_extents[planned->width_axis];
}

// The most that the inner loop of a box covers, where it goes across.
static inline int64_t nest_box_width(const nest_plan *planned) {
    return planned->is_joined ? nest_rows(planned) : planned->tile_extents[planned->width_axis];
}

// The same, if a tile were to have all of its axes.
static inline int64_t nest_full_width(const pass *p, const nest_plan *planned) {
    return p->shape[planned->width_axis] * (planned->is_joined ? p->shape[planned->stack_axis] : 1);
}

// Whether the cache of a core cannot keep an operand.
static inline bool nest_is_far(const pass *p, const operand *of, const nest_plan *planned) {
    enum { SHARE_OF_CORE = 16 };
    return (uint64_t)operand_span(p, of) >= planned->tuned.cached_bytes / SHARE_OF_CORE;
}

// Whether no cache can keep so many bytes.
static inline bool nest_exceeds_caches(const nest_plan *planned, int64_t bytes) {
    return (uint64_t)bytes >= planned->tuned.cached_bytes;
}

#endif
