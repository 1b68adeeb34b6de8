#include "kernels/cpu/nest.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// A loop shorter than the first fills no vector, and one of the second length repays its start.
enum { SHORT_LOOP = 8, LONG_LOOP = 16 };

// A loop along a far axis takes so many elements, whose cache lines the nearer axes then use up.
enum { FAR_LOOP = 512, FAR_ROWS = 32 };

// A transposing map with more elements than the first takes square tiles.
enum { CACHED_ELEMENTS = 1 << 14, CROSSED_TILE = 128 };

// Rows up to this length are taken across, since folding each by itself would cost more.
enum { LONGEST_SHORT_ROW = 96, FEWEST_SHORT_ROWS = 4 };

enum { SHORTEST_SEGMENT = 8, LARGEST_SEGMENT_BYTES = 32 << 10 };

// What a thread should hold: of one fold's segment, and of a relayed span.
enum { NEAR_BYTES = 16 << 10, RELAYED_BYTES = 128 << 10 };

// Without a relay, the scan of a few rows is split if they are longer than any that can be whole.
enum { FEW_ROWS = 8, SHORTEST_SPLIT_SCAN = MOST_SCRATCH_BYTES };

enum { TILES_PER_THREAD = 4, MOST_GROUPS = 1 << 24 };

// Atomic operations are so slow that fewer threads than this do better to leave the work to one.
enum { FEWEST_ATOMIC_THREADS = 8 };

enum { VECTOR_BYTES = 32, SCALAR_WORK = 32, COSTLY_WORK = 24 };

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
    if (!is_builtin(function)) return size * COSTLY_WORK * (function->has_run ? 1 : 2);

    type_rule rule = function->rule;
    bool is_costly = rule == FLOATING || rule == REAL_FLOATING || rule == MODULAR ||
                     function == builtin_function(BUILTIN_pow);
    return size * (is_costly ? COSTLY_WORK : rule == DIVISION ? 4 : 1);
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

// Maps

static int32_t last_long_axis(const pass *p) {
    int32_t axis = p->ndim - 1;
    while (axis >= 0 && p->shape[axis] < LONG_LOOP) axis--;
    return axis;
}

static void tile_map(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int32_t last = p->ndim - 1;
    int32_t crossing = nest_elements(out) > CACHED_ELEMENTS ? crossing_axis(p) : -1;
    int64_t width = task->group_elements, elements = task->group_elements;

    out->width_axis = last;
    out->height_axis = last - 1;
    if (p->shape[last] < SHORT_LOOP && last_long_axis(p) >= 0) {
        out->width_axis = last_long_axis(p);
        out->height_axis = last;
        width = FAR_LOOP;
        elements = (int64_t)FAR_LOOP * 2 * SHORT_LOOP;
    } else if (crossing >= 0) {
        out->height_axis = crossing;
        width = p->shape[crossing] < LONG_LOOP ? FAR_LOOP : CROSSED_TILE;
        elements = (int64_t)CROSSED_TILE * CROSSED_TILE;
    }

    width = out->tile_extents[out->width_axis] = even_part(p->shape[out->width_axis], width);
    if (out->height_axis >= 0)
        out->tile_extents[out->height_axis] =
            even_part(p->shape[out->height_axis], elements / width);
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

// A kept axis along which some operand lies closer than along its rows, or -1.
static int32_t crossing_row_axis(const pass *p) {
    int32_t crossing = crossing_axis(p);
    return crossing >= 0 && !has_axis(p->folded, crossing) ? crossing : -1;
}

// Narrower elements count as floats, whose rows are long enough.
static int64_t widest_fold(const pass *p) {
    int64_t widest = sizeof(float);
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count; in++)
        if (is_fold(in)) widest = most(widest, dtype_of(in->dtype)->size);
    return widest;
}

// Gives the rows that a tile should have.
static int64_t choose_direction(const pass *p, nest_plan *out) {
    const roles *in = &out->in;
    int32_t last_outer = in->axes[OUTER] - 1, last_along = last_outer + in->axes[ALONG];
    int64_t near = NEAR_BYTES / widest_fold(p) / least(out->segment, in->extents[ALONG]);
    int64_t longest_short = in->axes[ALONG] == 1 ? LONGEST_SHORT_ROW : LONG_LOOP;

    out->is_across = true;
    out->height_axis = last_along;
    if (in->axes[INNER]) {
        out->width_axis = p->ndim - 1;
        return most(crossing_axis(p) >= 0 ? least(near, CROSSED_TILE) : near,
                    least(in->extents[INNER], 2 * FAR_ROWS));
    }

    out->width_axis = nest_elements(out) > CACHED_ELEMENTS ? crossing_row_axis(p) : -1;
    if (out->width_axis < 0 && p->shape[last_along] <= longest_short) out->width_axis = last_outer;
    if (out->width_axis >= 0 && p->shape[out->width_axis] >= FEWEST_SHORT_ROWS)
        return most(near, FAR_ROWS);

    out->is_across = false;
    out->width_axis = last_along;
    out->height_axis = in->axes[ALONG] > 1 ? last_along - 1 : -1;
    return 1;
}

static int64_t scratch_bytes(const problem *task, const nest_plan *planned) {
    nest_sizes sizes;
    lay_out_scratch(task->pass, task->when, planned, &sizes, NULL);
    return sizes.scratch_bytes;
}

// Fewer rows make more tiles for the threads, and need less scratch memory.
static void choose_rows(const problem *task, int64_t wanted, nest_plan *out) {
    int64_t extent = task->pass->shape[out->width_axis];
    int64_t *rows = &out->tile_extents[out->width_axis];
    int64_t others = row_count(out) / extent * divide_up(out->in.extents[ALONG], out->chunk);
    int64_t shared = extent * others / ((int64_t)task->device->compute_units * 2);
    int64_t worthwhile = most(task->group_elements / out->chunk, 2 * FAR_ROWS);

    *rows = even_part(extent, least(wanted, most(shared, worthwhile)));
    while (*rows > 1 && scratch_bytes(task, out) > MOST_SCRATCH_BYTES) *rows = (*rows + 1) / 2;
}

// Threads share the rows of a scan where these are too few to go round.
static void consider_relay(const problem *task, nest_plan *out) {
    int64_t threads = (int64_t)task->device->compute_units, along = out->in.extents[ALONG];
    if (task->when->scan_count == 0 || task->when->needs_whole_rows || threads == 1 ||
        !task->device->groups_keep_running || calls_loops(task->pass) ||
        row_count(out) / nest_rows(out) >= TILES_PER_THREAD * threads)
        return;

    nest_plan relayed = *out;
    int64_t segments = most(1, RELAYED_BYTES / scratch_bytes(task, out));
    int64_t worthwhile = 2 * task->group_elements / (out->segment * nest_rows(out));
    relayed.is_relayed = true;
    relayed.chunk = relayed.span = out->segment * most(1, least(segments, worthwhile));

    int64_t tiles = nest_elements(out) / (relayed.chunk * nest_rows(out));
    if (along > 2 * relayed.chunk && tiles < MOST_GROUPS &&
        scratch_bytes(task, &relayed) <= MOST_SCRATCH_BYTES)
        *out = relayed;
}

static void tile_fold(const problem *task, nest_plan *out) {
    choose_segment(task->pass, out);
    choose_chunk(task, out);

    int64_t rows = choose_direction(task->pass, out);
    if (out->is_across) choose_rows(task, rows, out);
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
    if (groups == 1 || threads == 1) return 1;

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
    out->tiles_per_group = out->is_relayed ? 1 : divide_up(out->tiles, groups);
}

void nest_choose(const pass *p, const schedule *when, const roles *in,
                 const lw_capabilities *device, nest_plan *out) {
    const problem task = {p, when, device, elements_per_group(p, &out->tuned)};

    out->in = *in;
    out->is_across = out->is_relayed = false;
    out->segment = out->span = out->chunk = out->chunks = 1;
    out->scatters = SCATTER_ALONE;
    out->bins = 0;
    out->can_run = !when->has_barriers;
    for (int32_t axis = 0; axis < p->ndim; axis++) out->tile_extents[axis] = 1;

    if (p->folded)
        tile_fold(&task, out);
    else
        tile_map(&task, out);
    count_tiles(p, out);
    choose_groups(&task, out);
}
