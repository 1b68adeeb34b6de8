// The order of a fold, which decides its bits, and its tiles, which do not.
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"
#include "kernels/cpu/tiling/runs.h"
#include "kernels/cpu/tiling/tiling.h"
#include "kernels/ir/sizes.h"

enum { SHORTEST_SEGMENT = PIECE_LENGTH, LAPS = 16, LARGEST_SEGMENT_BYTES = 32 << 10 };

// Rows up to this size are taken across, since folding each by itself would cost more.
enum { LONGEST_SHORT_ROW_BYTES = 384, FEWEST_SHORT_ROWS = 4 };

// A tile that goes across has at least so many rows. Direct loops hold little, and can have more.
enum { FAR_ROWS = 32, DIRECT_RUN_BYTES = 4 << 10 };

// Interleaved layers are read in runs, but written in longer ones.
enum { WIDTH_PER_LAYER = 6 };

// What a thread should hold of a relayed span.
enum { RELAYED_BYTES = 128 << 10 };

// Without a relay, the scan of a few rows is split if they are longer than any that can be whole.
enum { FEW_ROWS = 8, SHORTEST_SPLIT_SCAN = MOST_SCRATCH_BYTES };

// The order of folds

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

    int64_t along = out->in.extents[ALONG];
    out->lap = along <= LAPS ? 1 : most(1, least(out->segment / LAPS, power_below(along / 2)));
}

static int64_t row_count(const nest_plan *planned) {
    return planned->in.extents[OUTER] * planned->in.extents[INNER];
}

static void choose_chunk(const problem *task, nest_plan *out) {
    int64_t along = out->in.extents[ALONG];
    int64_t usual =
        most(out->segment * (int64_t)out->tuned.chunk_segments, (int64_t)out->tuned.segment);
    bool is_split =
        task->when->reduce_count > 0 || (!task->device->groups_keep_running &&
                                         along > SHORTEST_SPLIT_SCAN && row_count(out) < FEW_ROWS);

    out->chunk = is_split ? least(usual, along) : along;
    bool is_whole = task->when->needs_whole_rows || task->when->scan_count == 0;
    out->span = is_whole ? out->chunk : least(out->segment, along);
    if (task->when->needs_whole_rows && out->chunk < along) out->can_run = false;
}

// The rows of a tile

// Narrower elements count as floats, whose rows are long enough.
static int64_t widest_fold(const pass *p) {
    int64_t widest = sizeof(float);
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count; in++)
        if (is_fold(in)) widest = most(widest, dtype_of(in->dtype)->size);
    return widest;
}

static void go_along(const pass *p, nest_plan *out) {
    int32_t last_along = out->in.axes[OUTER] + out->in.axes[ALONG] - 1;
    out->width_axis = last_along;
    out->height_axis = out->in.axes[ALONG] > 1 ? last_along - 1 : -1;
    for (int32_t axis = 0; axis < p->ndim; axis++) out->tile_extents[axis] = 1;
}

// The results of a scan are better written in order than its elements read in order.
static void prefer_stored_axis(const pass *p, tile_axes *kept) {
    const operand *last = &p->operands[p->operand_count - 1];
    if (kept->count > 1 && last->written && crossing_axis_of(p, last) == kept->at[1] &&
        p->shape[kept->at[1]] >= LONG_LOOP)
        *kept = (tile_axes){2, {kept->at[1], kept->at[0]}};
}

// Boxes go across where some operand has short runs without that, or where the rows are short.
static void choose_direction(const pass *p, const schedule *when, nest_plan *out) {
    const roles *in = &out->in;
    int64_t *extents = out->tile_extents;
    int32_t last_outer = in->axes[OUTER] - 1, last_along = last_outer + in->axes[ALONG];
    bool has_short_rows =
        p->shape[last_along] <=
        (in->axes[ALONG] == 1 ? LONGEST_SHORT_ROW_BYTES / widest_fold(p) : LONG_LOOP);

    tile_axes left = {1, {last_along}};
    if (in->axes[INNER]) left.at[left.count++] = p->ndim - 1;
    if (!in->axes[INNER] && has_short_rows && last_outer >= 0 &&
        p->shape[last_outer] >= FEWEST_SHORT_ROWS)
        left.at[left.count++] = last_outer;
    if (nest_is_large(out)) find_runs(p, &left, extents);
    if (left.count == 2 && in->axes[INNER] > 1 && p->shape[p->ndim - 1] < SHORT_LOOP)
        left.at[left.count++] = p->ndim - 2;

    tile_axes kept = {0};
    for (int32_t i = 0; i < left.count; i++)
        if (!has_axis(p->folded, left.at[i])) kept.at[kept.count++] = left.at[i];
    out->is_across = kept.count > 0;
    if (!out->is_across) {
        go_along(p, out);
        return;
    }

    out->height_axis = last_along;
    prefer_longer_loop(p, &kept);
    if (when->scan_count > 0) prefer_stored_axis(p, &kept);
    out->width_axis = take_loop(p, &kept);
    out->stack_axis = take_loop(p, &kept);
    if (out->stack_axis > out->width_axis && p->shape[out->stack_axis] < 2 * (int64_t)LONG_LOOP)
        extents[out->stack_axis] = p->shape[out->stack_axis];

    // A reduce has room for one segment, and a scan that is split starts with a reduce.
    bool only_scans = when->reduce_count == 0 && out->chunk == in->extents[ALONG];
    if (only_scans && !when->needs_whole_rows && crossing_axis(p) == last_along) {
        int64_t run = least(extents[last_along], LARGEST_SEGMENT_BYTES / widest_fold(p));
        out->stretch = divide_up(run, out->segment) * out->segment;
        out->span = least(out->stretch, in->extents[ALONG]);
    }
}

static int64_t scratch_bytes(const problem *task, const nest_plan *planned) {
    nest_sizes sizes;
    lay_out_scratch(task->pass, task->when, planned, &sizes, NULL);
    return sizes.scratch_bytes;
}

// The tile has several rows.
static void halve_rows(nest_plan *out) {
    int64_t *extents = out->tile_extents, layers = extent_or_one(extents, out->stack_axis);
    int64_t weight = out->is_interleaved ? WIDTH_PER_LAYER : 1;
    bool is_deep = layers > 1 && layers * weight > extents[out->width_axis];

    int32_t axis = is_deep ? out->stack_axis : out->width_axis;
    extents[axis] = (extents[axis] + 1) / 2;
}

// Fewer rows make more tiles for the threads, and need less scratch memory.
static void choose_rows(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int64_t *width = &out->tile_extents[out->width_axis], extent = p->shape[out->width_axis];
    int64_t layers = extent_or_one(out->tile_extents, out->stack_axis);
    int64_t bytes = task->when->scan_count ? NEAR_BYTES / 2 : NEAR_BYTES; // A scan also writes.
    int64_t near = bytes / widest_fold(p) / least(out->stretch, out->in.extents[ALONG]) / layers;

    int64_t others =
        row_count(out) / extent / layers * divide_up(out->in.extents[ALONG], out->chunk);
    int64_t shares = out->direct_stages == BOTH_STAGES && task->when->scan_count ? 1 : 2;
    int64_t shared = divide_up(extent * others, (int64_t)task->device->compute_units * shares);
    int64_t worthwhile = most(task->group_elements / out->chunk, (int64_t)2 * FAR_ROWS);
    int64_t wanted = most(most(near, *width), out->stack_axis < 0 ? FAR_ROWS : LONG_LOOP);
    if (out->direct_stages && !out->is_turned && out->stretch == out->segment &&
        (uint64_t)(nest_elements(out) * widest_fold(p)) >= out->tuned.cached_bytes)
        wanted = most(wanted, DIRECT_RUN_BYTES / widest_fold(p) / least(layers, SHORT_LOOP));
    *width = even_part(extent, least(wanted, most(shared, worthwhile)));

    if (crossing_axis(p) >= 0) keep_lines_near(p, out);

    while (nest_rows(out) > 1 && scratch_bytes(task, out) > MOST_SCRATCH_BYTES) halve_rows(out);
}

// Results that lie along the rows should all have room to be collected.
static void limit_stretch(const pass *p, nest_plan *out) {
    int64_t room = (COLLECTED_BYTES / nest_rows(out) - 2 * (int64_t)LINE_BYTES) / widest_fold(p);
    if (out->stretch <= most(room, out->segment)) return;

    out->stretch = most(1, room / out->segment) * out->segment;
    out->span = least(out->stretch, out->in.extents[ALONG]);
}

// A relay has a direct scan do its work twice.
static int64_t enough_tiles(int64_t threads, const nest_plan *planned) {
    return planned->direct_stages == BOTH_STAGES ? threads / 2 + 1 : TILES_PER_THREAD * threads;
}

// Threads share the rows of a scan where these are too few to go round.
static void consider_relay(const problem *task, nest_plan *out) {
    int64_t threads = (int64_t)task->device->compute_units, along = out->in.extents[ALONG];
    if (task->when->scan_count == 0 || task->when->needs_whole_rows || threads == 1 ||
        !task->device->groups_keep_running || calls_loops(task->pass) ||
        divide_up(row_count(out), nest_rows(out)) >= enough_tiles(threads, out))
        return;

    nest_plan relayed = *out;
    int64_t stretches = most(1, RELAYED_BYTES / scratch_bytes(task, out));
    int64_t worthwhile = 2 * task->group_elements / (out->stretch * nest_rows(out));
    relayed.is_relayed = true;
    adapt_direct_loops_to_relay(&relayed);
    relayed.chunk = relayed.span = out->stretch * most(1, least(stretches, worthwhile));

    int64_t tiles = nest_elements(out) / (relayed.chunk * nest_rows(out));
    if (along > 2 * relayed.chunk && tiles < MOST_GROUPS &&
        scratch_bytes(task, &relayed) <= MOST_SCRATCH_BYTES)
        *out = relayed;
}

// Wide layers are fetched a position ahead. A scan that takes a piece at a time needs no more than
// the runs of its operands.
static void choose_foresight(const problem *task, nest_plan *out) {
    out->foresight = task->when->needs_whole_rows ? out->span : out->stretch;
    if (out->is_interleaved && crossing_axis(task->pass) != out->height_axis &&
        nest_rows(out) * widest_fold(task->pass) >= DIRECT_RUN_BYTES) {
        out->foresight = 1;
        return;
    }
    if (task->when->scan_count == 0 || out->direct_stages != BOTH_STAGES || !out->is_across ||
        out->is_turned || crossing_axis(task->pass) < 0)
        return;

    int64_t run = power_above(most(out->tile_extents[out->height_axis], PIECE_LENGTH));
    if (run < out->segment) out->foresight = run;
}

void tile_fold(const problem *task, nest_plan *out) {
    choose_segment(task->pass, out);
    choose_chunk(task, out);

    out->stretch = out->segment;
    choose_direction(task->pass, task->when, out);
    choose_direct_loops(task->pass, task->when, out);
    if (out->is_across) choose_rows(task, out);
    limit_stretch(task->pass, out);
    consider_relay(task, out);
    choose_foresight(task, out);

    out->chunks = divide_up(out->in.extents[ALONG], out->chunk);
    if (scratch_bytes(task, out) > MOST_SCRATCH_BYTES) out->can_run = false;
}
