// The order of a fold, which decides its bits.
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/tiling.h"
#include "kernels/ir/sizes.h"

enum { SHORTEST_SEGMENT = PIECE_LENGTH, LAPS = 16, LARGEST_SEGMENT_BYTES = 32 << 10 };

// An exact scan whose operands lie two ways has short segments, to have room for more rows.
enum { CROSSED_SEGMENT = 64 };

// Without a relay, the scan of a few rows is split if they are longer than any that can be whole.
enum { FEW_ROWS = 8, SHORTEST_SPLIT_SCAN = MOST_SCRATCH_BYTES };

static int64_t segment_for(const nest_plan *planned, int64_t element_size) {
    int64_t usual = (int64_t)planned->tuned.segment;
    int64_t positions = usual / power_above(planned->in.extents[INNER]);
    return least(most(positions, least(SHORTEST_SEGMENT, usual)),
                 power_below(LARGEST_SEGMENT_BYTES / element_size));
}

// All folds take the shortest segment that any wants, which only an exact one does not mind.
static void choose_segment(const pass *p, nest_plan *out) {
    int64_t longest_fixed = 0;
    out->segment = segment_for(out, 1);
    for (int32_t i = 0; i < p->instruction_count; i++) {
        if (!is_fold(&p->instructions[i])) continue;

        const lw_operator *op = p->callees[i].op;
        int64_t own = segment_for(out, dtype_of(op->dtype)->size);
        out->segment = least(out->segment, own);
        if (op->is_exact) continue;

        longest_fixed = most(longest_fixed, own);
        if (op->commutes && out->in.is_unsorted) out->can_run = false;
    }
    if (longest_fixed > out->segment) out->can_run = false;
    if (!longest_fixed && find_opcode(p, OP_REDUCE) < 0 && crossing_axis(p) >= 0)
        out->segment = least(out->segment, CROSSED_SEGMENT);

    int64_t along = out->in.extents[ALONG];
    out->lap = along <= LAPS ? 1 : most(1, least(out->segment / LAPS, power_below(along / 2)));
}

static void choose_chunk(const problem *task, nest_plan *out) {
    int64_t along = out->in.extents[ALONG];
    int64_t usual =
        most(out->segment * (int64_t)out->tuned.chunk_segments, (int64_t)out->tuned.segment);
    bool is_split = task->when->reduce_count > 0 ||
                    (!task->device->groups_keep_running && along > SHORTEST_SPLIT_SCAN &&
                     nest_row_count(out) < FEW_ROWS);

    out->chunk = is_split ? least(usual, along) : along;
    bool is_whole = task->when->needs_whole_rows || task->when->scan_count == 0;
    out->span = is_whole ? out->chunk : least(out->segment, along);
    if (task->when->needs_whole_rows && out->chunk < along) out->can_run = false;
}

void order_fold(const problem *task, nest_plan *out) {
    choose_segment(task->pass, out);
    choose_chunk(task, out);
    out->stretch = out->segment;
}
