#include "kernels/cpu/nest.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/cpu/direct.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// A loop shorter than the first fills no vector, and one of the second length repays its start.
enum { SHORT_LOOP = 8, LONG_LOOP = 16 };

// A pass with no more elements than the first stays in the cache in any order. The tile of a larger
// one should have about the second number of bytes of an operand.
enum { CACHED_ELEMENTS = 1 << 14, TILE_BYTES = 96 << 10 };

// Memory gives runs of the first length at full speed. Those that are written should be longer.
enum { RUN_BYTES = 256, WRITTEN_RUN_BYTES = 2048 };

// The runs of an operand that has one element for each row of this length do not matter.
enum { LONG_ROW = 256 };

// A loop along a far axis takes so many elements, whose cache lines the nearer axes then use up.
enum { FAR_LOOP = 512, FAR_ROWS = 32 };

// Rows up to this size are taken across, since folding each by itself would cost more.
enum { LONGEST_SHORT_ROW_BYTES = 384, FEWEST_SHORT_ROWS = 4 };

enum { SHORTEST_SEGMENT = PIECE_LENGTH, LAPS = 16, LARGEST_SEGMENT_BYTES = 32 << 10 };

// What a thread should hold: of one fold's segment, and of a relayed span.
enum { NEAR_BYTES = 32 << 10, RELAYED_BYTES = 128 << 10 };

// Direct loops hold little, and so can have long runs.
enum { DIRECT_RUN_BYTES = 4 << 10 };

// Without a relay, the scan of a few rows is split if they are longer than any that can be whole.
enum { FEW_ROWS = 8, SHORTEST_SPLIT_SCAN = MOST_SCRATCH_BYTES };

enum { TILES_PER_THREAD = 4, RELAYED_TILES_PER_GROUP = 16, MOST_GROUPS = 1 << 24 };

// Atomic operations are so slow that fewer threads than this do better to leave the work to one.
enum { FEWEST_ATOMIC_THREADS = 8 };

enum { VECTOR_BYTES = 32, SCALAR_WORK = 32, COSTLY_WORK = 24, DIVISION_WORK = 4 };

typedef struct problem {
    const pass *pass;
    const schedule *when;
    const lw_capabilities *device;
    int64_t group_elements; // The fewest that are worth a group.
} problem;

// Work

// The operations on VECTOR_BYTES elements.
static int64_t work_of(const pass *p, int32_t i) {
    const instruction *in = &p->instructions[i];
    const lw_function *function = callee_function(p->callees[i]);
    int64_t size = dtype_of(in->dtype)->size;

    if (has_places(in) || in->opcode == OP_SCAN) return size + SCALAR_WORK;
    if (!function) return in->opcode == OP_SCALAR ? 0 : size;
    if (!is_builtin(function)) return size * COSTLY_WORK;

    if (is_elementary(function) || function->rule == MODULAR) return size * COSTLY_WORK;
    return size * (function->rule == DIVISION || function->rule == FLOATING ? DIVISION_WORK : 1);
}

// A user's loop may take any time, so each few elements should be a group.
static int64_t elements_per_group(const pass *p, const cpu_tuning *tuned) {
    int64_t work = 1;
    for (int32_t i = 0; i < p->instruction_count; i++) work += work_of(p, i);

    int64_t elements = (int64_t)tuned->group_work * VECTOR_BYTES / work;
    return most(1, calls_loops(p) ? least(elements, FAR_LOOP) : elements);
}

// The length of the parts, of at most about `wanted`, that cut an extent most evenly.
static int64_t even_part(int64_t extent, int64_t wanted) {
    int64_t part = divide_up(extent, divide_up(extent, most(1, wanted)));
    return least(extent, part < LONG_LOOP ? part : divide_up(part, LONG_LOOP) * LONG_LOOP);
}

// Runs

// Those of a tile, beyond the first. Only three of them can be loops.
typedef struct tile_axes {
    int32_t count;
    int32_t at[3];
} tile_axes;

static bool has_tile_axis(const tile_axes *chosen, int32_t axis) {
    for (int32_t i = 0; i < chosen->count; i++)
        if (chosen->at[i] == axis) return true;
    return false;
}

// Widens the tile along an operand's closest axis that is not `used`, if it is not to leave most of
// each cache line untouched. Gives the bytes of its runs if it has taken the whole axis.
static int64_t lengthen_run(const pass *p, const operand *of, int64_t run, axis_set *used,
                            tile_axes *chosen, int64_t *extents) {
    int32_t axis = closest_axis(p, of->strides, (only_axis(p->ndim) - 1) & ~*used);
    int64_t stride = axis < 0 ? 0 : llabs(of->strides[axis]);
    if (stride == 0 || stride > most(2 * run, LINE_BYTES)) return RUN_BYTES;
    if (!has_tile_axis(chosen, axis)) {
        if (chosen->count == COUNT_OF(chosen->at)) return RUN_BYTES;
        chosen->at[chosen->count++] = axis;
    }

    int64_t wanted = of->written ? WRITTEN_RUN_BYTES : RUN_BYTES;
    *used |= only_axis(axis);
    extents[axis] = most(extents[axis], least(p->shape[axis], divide_up(wanted, stride)));
    return extents[axis] * stride;
}

static bool has_long_rows(const pass *p, const operand *of) {
    int64_t row = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(p->folded, axis) && of->strides[axis] == 0) row *= p->shape[axis];
    return row >= LONG_ROW;
}

// Has the tile's extents give each large operand long runs. Those that are written come first.
static void find_runs(const pass *p, tile_axes *chosen, int64_t *extents) {
    for (const operand *each = p->operands + p->operand_count - 1; each >= p->operands; each--) {
        if (each->is_index || operand_span(p, each) < TILE_BYTES || has_long_rows(p, each)) continue;

        axis_set used = 0;
        for (int64_t run = 0; run < RUN_BYTES;)
            run = lengthen_run(p, each, run, &used, chosen, extents);
    }
}

static int64_t widest_element(const pass *p) {
    int64_t widest = 1;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        widest = most(widest, each->is_index ? 1 : dtype_of(each->dtype)->size);
    return widest;
}

// Takes the first of the axes that is long enough for a loop, or else the longest; or gives -1.
static int32_t take_loop(const pass *p, tile_axes *left) {
    if (left->count == 0) return -1;

    int32_t best = 0;
    for (int32_t i = 1; i < left->count && p->shape[left->at[best]] < SHORT_LOOP; i++)
        if (p->shape[left->at[i]] > p->shape[left->at[best]]) best = i;

    int32_t axis = left->at[best];
    for (left->count--; best < left->count; best++) left->at[best] = left->at[best + 1];
    return axis;
}

// Maps

static int64_t extent_or_one(const int64_t *extents, int32_t axis) {
    return axis < 0 ? 1 : extents[axis];
}

static void widen(const pass *p, int32_t axis, int64_t wanted, int64_t *extents) {
    if (axis >= 0) extents[axis] = even_part(p->shape[axis], most(extents[axis], wanted));
}

// The last two axes serve, unless the last is short or an operand lies the other way.
static void tile_map(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int64_t *extents = out->tile_extents;
    int32_t last = p->ndim - 1;
    bool is_crossed = nest_elements(out) > CACHED_ELEMENTS && crossing_axis(p) >= 0;
    bool is_plain = !is_crossed && p->shape[last] >= SHORT_LOOP;

    tile_axes left = {1, {last}};
    if (is_crossed) find_runs(p, &left, extents);
    for (int32_t axis = last - 1; axis >= 0 && left.count < (is_plain || is_crossed ? 2 : 3);
         axis--)
        left.at[left.count++] = axis;

    out->width_axis = take_loop(p, &left);
    out->height_axis = take_loop(p, &left);
    out->stack_axis = take_loop(p, &left);
    if (!is_plain && !is_crossed)
        for (int32_t axis = out->width_axis + 1; axis <= last; axis++)
            extents[axis] = p->shape[axis];

    int64_t elements = is_plain ? task->group_elements : TILE_BYTES / widest_element(p);
    int64_t others =
        extent_or_one(extents, out->height_axis) * extent_or_one(extents, out->stack_axis);
    widen(p, out->width_axis, is_plain ? elements : least(FAR_LOOP, elements / others), extents);

    others = extents[out->width_axis] * extent_or_one(extents, out->stack_axis);
    widen(p, out->height_axis,
          (is_crossed ? elements : least(elements, task->group_elements)) / others, extents);
    choose_direct_loops(p, task->when, out);
}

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
    if (nest_elements(out) > CACHED_ELEMENTS) find_runs(p, &left, extents);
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
    if (kept.count > 1 && p->shape[kept.at[0]] < 2 * (int64_t)LONG_LOOP &&
        p->shape[kept.at[1]] > p->shape[kept.at[0]])
        kept = (tile_axes){kept.count, {kept.at[1], kept.at[0], kept.at[2]}};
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

// Fewer rows make more tiles for the threads, and need less scratch memory.
static void choose_rows(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int64_t *width = &out->tile_extents[out->width_axis], extent = p->shape[out->width_axis];
    int64_t layers = extent_or_one(out->tile_extents, out->stack_axis);
    int64_t bytes = task->when->scan_count ? NEAR_BYTES / 2 : NEAR_BYTES; // A scan also writes.
    int64_t near = bytes / widest_fold(p) / least(out->stretch, out->in.extents[ALONG]) / layers;

    int64_t others =
        row_count(out) / extent / layers * divide_up(out->in.extents[ALONG], out->chunk);
    int64_t shared = extent * others / ((int64_t)task->device->compute_units * 2);
    int64_t worthwhile = most(task->group_elements / out->chunk, (int64_t)2 * FAR_ROWS);
    int64_t wanted = most(most(near, *width), out->stack_axis < 0 ? FAR_ROWS : LONG_LOOP);
    if (out->direct_stages && !out->is_turned && layers == 1 && out->stretch == out->segment &&
        (uint64_t)(nest_elements(out) * widest_fold(p)) >= out->tuned.cached_bytes)
        wanted = most(wanted, DIRECT_RUN_BYTES / widest_fold(p));
    *width = even_part(extent, least(wanted, most(shared, worthwhile)));

    while (nest_rows(out) > 1 && scratch_bytes(task, out) > MOST_SCRATCH_BYTES) {
        int64_t *longer = extent_or_one(out->tile_extents, out->stack_axis) > *width
                              ? &out->tile_extents[out->stack_axis]
                              : width;
        *longer = (*longer + 1) / 2;
    }
}

// Threads share the rows of a scan where these are too few to go round.
static void consider_relay(const problem *task, nest_plan *out) {
    int64_t threads = (int64_t)task->device->compute_units, along = out->in.extents[ALONG];
    if (task->when->scan_count == 0 || task->when->needs_whole_rows || threads == 1 ||
        !task->device->groups_keep_running || calls_loops(task->pass) ||
        row_count(out) / nest_rows(out) >= TILES_PER_THREAD * threads)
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

static void tile_fold(const problem *task, nest_plan *out) {
    choose_segment(task->pass, out);
    choose_chunk(task, out);

    out->stretch = out->segment;
    choose_direction(task->pass, task->when, out);
    choose_direct_loops(task->pass, task->when, out);
    if (out->is_across) choose_rows(task, out);
    consider_relay(task, out);

    out->chunks = divide_up(out->in.extents[ALONG], out->chunk);
    if (scratch_bytes(task, out) > MOST_SCRATCH_BYTES) out->can_run = false;
}

// Groups

static void count_tiles(const pass *p, nest_plan *out) {
    out->tiles = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++) {
        int64_t chunks = axis == out->in.axes[OUTER] ? out->chunks : 1;
        out->tile_counts[axis] =
            has_axis(p->folded, axis) ? chunks : divide_up(p->shape[axis], out->tile_extents[axis]);
        out->tiles *= out->tile_counts[axis];
    }
}

static bool scatters_in_order(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const lw_operator *op = p->callees[i].op;
        if (p->instructions[i].opcode == OP_SCATTER && op && !op->commutes) return true;
    }
    return false;
}

static int32_t count_combining_scatters(const pass *p) {
    int32_t count = 0;
    for (int32_t i = 0; i < p->instruction_count; i++)
        count += p->instructions[i].opcode == OP_SCATTER && p->callees[i].op;
    return count;
}

// The bins that a group would need, or 0 if it cannot have them.
static int64_t count_bins(const pass *p) {
    int32_t last = p->instruction_count - 1;
    if (p->folded || count_combining_scatters(p) > 1 || !p->callees[last].op) return 0;

    const operand *to = &p->operands[p->instructions[last].subject];
    int64_t needed = elements_spanned(p, to);
    return needed < MOST_SCRATCH_BYTES / dtype_of(to->dtype)->size ? needed : 0;
}

// Gives the groups that there should be, of at most `groups`.
static int64_t choose_scatter_way(const problem *task, int64_t groups, nest_plan *out) {
    int64_t threads = (int64_t)task->device->compute_units;
    if (groups == 1 || threads == 1 || scatters_in_order(task->pass)) return 1;

    int64_t bins = count_bins(task->pass);
    int64_t binned = bins ? least(groups, nest_elements(out) / (bins * SCALAR_WORK)) : 0;
    if (binned > 1) {
        out->scatters = SCATTER_INTO_BINS;
        out->bins = bins;
        return least(binned, threads * TILES_PER_THREAD * TILES_PER_THREAD);
    }
    if (threads < FEWEST_ATOMIC_THREADS && !calls_loops(task->pass)) return 1;

    out->scatters = SCATTER_ATOMICALLY;
    return groups;
}

static void choose_groups(const problem *task, nest_plan *out) {
    int64_t groups = least(most(1, nest_elements(out) / task->group_elements), MOST_GROUPS);
    if (count_combining_scatters(task->pass) > 0) {
        if (out->is_relayed)
            out->scatters = SCATTER_ATOMICALLY;
        else
            groups = choose_scatter_way(task, groups, out);
    }
    if (out->is_relayed) {
        int64_t shares = (int64_t)task->device->compute_units * TILES_PER_THREAD;
        groups = most(shares, out->tiles / RELAYED_TILES_PER_GROUP);
    }
    out->tiles_per_group = divide_up(out->tiles, groups);
}

void nest_choose(const pass *p, const schedule *when, const roles *in,
                 const lw_capabilities *device, nest_plan *out) {
    const problem task = {p, when, device, elements_per_group(p, &out->tuned)};

    out->in = *in;
    out->is_across = out->is_relayed = out->is_turned = false;
    out->direct_stages = 0;
    out->stack_axis = -1;
    out->segment = out->lap = out->stretch = out->span = out->chunk = out->chunks = 1;
    out->scatters = SCATTER_ALONE;
    out->bins = 0;
    out->can_run = !when->has_barriers && !(p->folded && scatters_in_order(p));
    for (int32_t axis = 0; axis < p->ndim; axis++) out->tile_extents[axis] = 1;

    if (p->folded)
        tile_fold(&task, out);
    else
        tile_map(&task, out);
    count_tiles(p, out);
    choose_groups(&task, out);
}
