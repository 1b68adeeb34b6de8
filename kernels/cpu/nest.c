#include "kernels/cpu/nest.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/tiling.h"
#include "kernels/ir/sizes.h"

// A long group has so many times the least work that is worth one.
enum { LONG_GROUP = 32, GROUPS_PER_THREAD = 32, RELAYED_TILES_PER_GROUP = 16 };

// The elements of a group, if each may take any time.
enum { MOST_LOOPING_ELEMENTS = 512 };

// Atomic operations are so slow that fewer threads than this do better to leave the work to one.
enum { FEWEST_ATOMIC_THREADS = 8 };

enum { VECTOR_BYTES = 32, SCALAR_WORK = 32, COSTLY_WORK = 24, DIVISION_WORK = 4 };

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
    return most(1, calls_loops(p) ? least(elements, MOST_LOOPING_ELEMENTS) : elements);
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

// A group starts with nothing fetched, and ends by waiting for its stores. So it should be long,
// while each thread still has enough of them to even out the work.
static int64_t count_groups(const problem *task, const nest_plan *planned) {
    int64_t groups = least(most(1, nest_elements(planned) / task->group_elements), MOST_GROUPS);
    int64_t enough = (int64_t)task->device->compute_units * GROUPS_PER_THREAD;
    return calls_loops(task->pass) ? groups : least(groups, most(enough, groups / LONG_GROUP));
}

static void choose_groups(const problem *task, nest_plan *out) {
    int64_t groups = count_groups(task, out);
    if (count_combining_scatters(task->pass) > 0) {
        if (out->is_relayed)
            out->scatters = SCATTER_ATOMICALLY;
        else
            groups = choose_scatter_way(task, groups, out);
    }
    if (out->is_relayed) {
        int64_t shares = (int64_t)task->device->compute_units * TILES_PER_THREAD;
        groups = most(shares, 1 + out->tiles / RELAYED_TILES_PER_GROUP);
    }
    out->tiles_per_group = divide_up(out->tiles, groups);
}

void nest_choose(const pass *p, const schedule *when, const roles *in,
                 const lw_capabilities *device, nest_plan *out) {
    const problem task = {p, when, device, elements_per_group(p, &out->tuned)};

    out->in = *in;
    out->is_across = out->is_relayed = out->is_turned = out->is_joined = false;
    out->direct_stages = 0;
    out->stack_axis = -1;
    out->quickest_axis = p->ndim - 1;
    out->segment = out->lap = out->block = out->stretch = 1;
    out->span = out->chunk = out->chunks = 1;
    out->scatters = SCATTER_ALONE;
    out->bins = 0;
    out->can_run = !when->has_barriers && !(p->folded && scatters_in_order(p));
    for (int32_t axis = 0; axis < p->ndim; axis++) out->tile_extents[axis] = 1;

    if (p->folded) {
        order_fold(&task, out);
        tile_fold(&task, out);
    } else {
        tile_map(&task, out);
    }
    count_tiles(p, out);
    choose_groups(&task, out);
}
