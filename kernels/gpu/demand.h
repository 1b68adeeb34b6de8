// What a pass asks of its tile. The choice of a tile reads this and not the pass, so a fold with a
// fixed order can ask for the same whatever is fused with it.
#ifndef LANEWISE_KERNELS_GPU_DEMAND_H
#define LANEWISE_KERNELS_GPU_DEMAND_H

#include "kernels/ir/schedule.h"

typedef struct demand {
    int32_t reduce_count, scan_count;
    bool needs_whole_rows;
    bool is_fixed; // It is that of one fold, which knows neither the operands nor their axes.
    bool may_need_whole_rows; // Nor does it know that.

    int64_t widest_access; // The largest element that is loaded or stored at each position.
    int64_t held_bytes;    // What a lane must hold for each element.
    int64_t parked_bytes;  // The part of that which waits during a scan.
    int64_t fold_bytes;    // The sizes of all folds' types.
    int64_t code_size;     // Of the work on one element, where a built-in function counts 1.

    int64_t last_extent;   // Of the last axis.
    bool has_flat_operand; // One that moves, and whose axes would all merge.
    bool scatters;
    bool scans_bools; // Its first scan counts_bools.
} demand;

// `p` has been arranged.
demand demand_of_pass(const pass *p, const schedule *when);

// Of instruction `fold`, from its operator and an order alone.
demand demand_of_fold(const pass *p, int32_t fold, const fold_order *order);

#endif
