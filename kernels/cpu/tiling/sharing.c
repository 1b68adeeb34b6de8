#include "kernels/cpu/tiling/sharing.h"

#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"
#include "kernels/cpu/tiling/runs.h"

#include <math.h>

// What a thread should hold of a relayed span, and the most that is worth reading twice.
enum { RELAYED_BYTES = BLOCK_BYTES, MOST_RELAYED_BYTES = 3 * BLOCK_BYTES };

// Threads take turns rather than have less than this of each position, if there are enough turns.
enum { SHORTEST_SHARED_BYTES = 640, FEWEST_RELAYED_SEGMENTS = 16 };

static int64_t count_tiles(const pass *p, const nest_plan *planned) {
    int64_t tiles = divide_up(planned->in.extents[ALONG], planned->chunk);
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (!has_axis(p->folded, axis))
            tiles *= divide_up(p->shape[axis], planned->tile_extents[axis]);
    return tiles;
}

// Cutting rows

// The extent that cuts an axis into more parts than now.
static int64_t finer_part(int64_t extent, int64_t part) {
    return part <= 1 ? 1 : least(part - 1, divide_up(extent, divide_up(extent, part) + 1));
}

static float cost_of_cut(const pass *p, nest_plan *planned, int32_t axis) {
    int64_t *extents = planned->tile_extents, now = extent_or_one(extents, axis);
    if (now == 1 || (planned->is_joined && axis == planned->width_axis)) return INFINITY;

    extents[axis] = finer_part(p->shape[axis], now);
    float cost = cost_of_runs(p, extents);
    extents[axis] = now;
    return cost;
}

static bool is_shared_evenly(const problem *task, const nest_plan *planned) {
    int64_t groups = nest_elements(planned) / task->group_elements;
    int64_t threads = least((int64_t)task->device->compute_units, groups);
    int64_t tiles = count_tiles(task->pass, planned);
    return threads <= 1 || tiles % threads == 0 || tiles >= threads * TILES_PER_THREAD;
}

void share_rows(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    while (nest_rows(out) > LONG_LOOP && !is_shared_evenly(task, out)) {
        float across = cost_of_cut(p, out, out->width_axis);
        float through = cost_of_cut(p, out, out->stack_axis);
        if (isinf(across) && isinf(through)) return;

        int32_t axis = through <= across ? out->stack_axis : out->width_axis;
        out->tile_extents[axis] = finer_part(p->shape[axis], out->tile_extents[axis]);
    }
}

// Relays

// A relay has a direct scan do its work twice, so it takes more threads to repay.
static bool wants_relay(const problem *task, const nest_plan *planned) {
    int64_t threads = (int64_t)task->device->compute_units;
    int64_t enough =
        planned->direct_stages == BOTH_STAGES ? threads / 2 + 1 : TILES_PER_THREAD * threads;

    return task->when->scan_count > 0 && !task->when->needs_whole_rows && threads > 1 &&
           task->device->groups_keep_running && !calls_loops(task->pass) &&
           count_tiles(task->pass, planned) < enough;
}

bool prefers_relay(const problem *task, const nest_plan *planned) {
    const int64_t size = widest_element(task->pass);
    const int64_t share = nest_row_count(planned) * size / (int64_t)task->device->compute_units;

    return wants_relay(task, planned) && share < SHORTEST_SHARED_BYTES &&
           planned->in.extents[ALONG] > FEWEST_RELAYED_SEGMENTS * planned->segment &&
           nest_rows(planned) * planned->segment * size <= MOST_RELAYED_BYTES;
}

void consider_relay(const problem *task, nest_plan *out) {
    if (!wants_relay(task, out)) return;

    nest_sizes sizes;
    lay_out_scratch(task->pass, task->when, out, &sizes, NULL);
    int64_t stretches = RELAYED_BYTES / sizes.scratch_bytes;
    int64_t worthwhile = 2 * task->group_elements / (out->stretch * nest_rows(out));

    nest_plan relayed = *out;
    relayed.is_relayed = true;
    relayed.chunk = relayed.span = out->stretch * most(1, least(stretches, worthwhile));
    adapt_direct_loops_to_relay(&relayed);

    int64_t tiles = nest_elements(out) / (relayed.chunk * nest_rows(out));
    if (out->in.extents[ALONG] > 2 * relayed.chunk && tiles < MOST_GROUPS &&
        has_scratch_room(task->pass, task->when, &relayed))
        *out = relayed;
}
