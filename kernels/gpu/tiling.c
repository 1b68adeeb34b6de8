#include "kernels/gpu/tiling.h"

#include "core/types/dtype.h"
#include "kernels/gpu/sizes.h"

// A GPU unrolls a lane's loops and gives each element a register, however small. So small elements
// and short packs may multiply the tuned counts only this far.
enum { MAX_GPU_PACKS = 16, REGISTER_BYTES = 4 };

// A walk this short is cheaper than the second launch that splitting it would take.
enum { SHORTEST_WALK = 4 };

// What the members of a group's memory may lose to their alignment.
enum { LOCAL_PADDING = 64 };

// A pack that crosses from row to row is short, since some operands move its elements one by one.
enum { LONGEST_CROSSING_PACK = 4 };

// A CPU reads a transposed operand much faster in runs of this many elements.
enum { LONG_CROSSED_COLUMN = 256 };

// A scatter holds a place beside each element.
enum { SPREAD_SLOTS = 8 };

typedef struct problem {
    const pass *pass;
    const schedule *when;
    const space *space;
    const lw_capabilities *device;
    const tuning *tuned;

    bool spreads;          // Neighbouring elements go to neighbouring lanes, not into packs.
    int64_t widest_access; // The largest element that is loaded or stored at each position.
    int64_t held_bytes;    // What a lane must hold for each element.
    int64_t parked_bytes;  // The part of that which waits during a scan.
    int64_t fold_bytes;    // The sizes of all folds' types.
} problem;

int32_t chain_levels(int64_t chunks, int32_t lanes) {
    int32_t levels = 1;
    for (int64_t leaves = lanes; leaves < chunks; leaves *= lanes) levels++;
    return levels;
}

// Values that wait during a fold count in full. Those that only pass through count in part, since
// the compiler need not hold them all at once.
static void measure(problem *task) {
    int64_t waiting = 0;
    int64_t loaded = 0;
    int64_t widest = 1;

    for (int32_t i = 0; i < task->pass->instruction_count; i++) {
        const instruction *in = &task->pass->instructions[i];
        int64_t size = dtype_of(in->dtype)->size;
        bool per_element = task->when->of[i].level == PER_ELEMENT;

        widest = most(widest, size);
        if (is_fold(in)) task->fold_bytes += size;
        if (in->opcode == OP_REDUCE ? !task->pass->callees[i].op->commutes
                                    : is_held(task->when, i) && !task->when->of[i].is_replayed)
            waiting += size;
        if (is_parked(task->when, i)) task->parked_bytes += size;
        if (per_element && (in->opcode == OP_LOAD || in->opcode == OP_GATHER)) loaded += size;
        if (per_element && (in->opcode == OP_LOAD || in->opcode == OP_STORE))
            task->widest_access = most(task->widest_access, size);
    }

    if (waiting > 0 && loaded > waiting) waiting += (loaded - waiting) * 3 / 4;
    if (task->widest_access == 0) task->widest_access = widest;
    task->held_bytes = most(most(task->widest_access, waiting), most(loaded / 2, widest / 4));
}

// The stores of a scatter fall on fewer cache lines when each takes the lanes' elements in order.
// But a scan then crosses lanes for every element, which only votes are quick enough for.
static bool should_spread(const problem *task, int32_t bins) {
    const pass *p = task->pass;
    int32_t scan = find_opcode(p, OP_SCAN);
    if (!task->device->gpu || bins || find_opcode(p, OP_SCATTER) < 0) return false;

    return scan < 0 || (counts_bools(p, scan) && task->device->shuffle_lanes);
}

static bool has_flat_operand(const pass *p) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index && each->strides[p->ndim - 1] != 0 && is_flat(p, each)) return true;
    return false;
}

// A pack stays within the last axis. Only where that is a whole role may its end cut a pack, and a
// GPU allows even that only once, because the rows after a cut pack are misaligned. But where all
// axes make one row, packs may run across them, for the sake of the operands that are flat.
static int64_t fitting_pack(const problem *task, int64_t wanted) {
    const pass *p = task->pass;
    int64_t extent = p->shape[p->ndim - 1];
    if (p->ndim == 1) return wanted;

    role last = task->space->axes[INNER] ? INNER : ALONG;
    if (!task->device->gpu && task->space->axes[last] == 1)
        return least(wanted, power_above(extent));

    int64_t within = least(wanted, extent & -extent);
    bool may_cross =
        task->device->gpu && task->space->axes[ALONG] == p->ndim && has_flat_operand(p);
    return may_cross ? most(within, least(wanted, LONGEST_CROSSING_PACK)) : within;
}

// Deals the tile's elements out to the roles. What no role needs goes to the outermost one.
static void shape_box(const problem *task, int64_t most_inner, tile_shape *tile) {
    const space *in = task->space;
    int64_t elements = tile_elements(tile);
    int64_t inner = in->axes[INNER] ? least(power_above(in->extents[INNER]),
                                            most(tile->pack, least(most_inner, elements / 2)))
                                    : 1;
    int64_t along = least(power_above(in->extents[ALONG]), elements / inner);

    if (in->is_crossed) {
        int64_t row =
            most((int64_t)task->tuned->crossed_row, elements / power_above(in->extents[OUTER]));
        along = least(along, most(tile->pack, row));
    }
    inner = least(power_above(in->extents[INNER]), elements / along);
    if (!in->axes[OUTER]) along = elements / inner;

    tile->extents[OUTER] = (int32_t)(elements / along / inner);
    tile->extents[ALONG] = (int32_t)along;
    tile->extents[INNER] = (int32_t)inner;
}

// One element of as many rows as there is room for.
static void shape_line(tile_shape *tile) {
    tile->extents[OUTER] = tile->extents[ALONG] = 1;
    tile->extents[INNER] = (int32_t)tile_elements(tile);
}

// A band of whole columns, no wider than a warp's packs, along one long row.
static void shape_band(const problem *task, int64_t most_inner, tile_shape *tile) {
    int64_t band = (int64_t)task->tuned->bands[least(task->widest_access / 4, BAND_SIZES - 1)];
    int64_t columns = least(most_inner, band);
    int64_t widest = most(tile->pack, least(columns, (int64_t)tile->pack * tile->lanes));
    int64_t inner = least(power_above(task->space->extents[INNER]), widest);

    tile->extents[OUTER] = 1;
    tile->extents[ALONG] = (int32_t)(tile_elements(tile) / inner);
    tile->extents[INNER] = (int32_t)inner;
}

static tile_shape shape_tile(const problem *task, tile_kind kind, int64_t lanes, tile_tuning size) {
    int64_t pack_bytes = (int64_t)task->tuned->pack_bytes;
    int64_t most_packs = most(MAX_GPU_PACKS, (int64_t)size.packs);
    int64_t slots = (int64_t)size.packs * pack_bytes / task->held_bytes;
    if (task->device->gpu) slots = least(slots, most_packs * pack_bytes / REGISTER_BYTES);

    int64_t pack = fitting_pack(task, power_below(least(slots, pack_bytes / task->widest_access)));
    int64_t packs = most(1, task->device->gpu ? least(slots / pack, most_packs) : slots / pack);
    if (task->spreads) {
        packs = least(SPREAD_SLOTS, packs * pack);
        pack = 1;
    }

    tile_shape tile = {(int32_t)pack, (int32_t)lanes, (int32_t)packs, 1, (int32_t)size.warps};
    if (kind == CHAIN_TILE) {
        tile.rounds = (int32_t)size.rounds;
        shape_band(task, (int64_t)size.inner, &tile);
        return tile;
    }

    tile.packs = (int32_t)power_below(packs);
    if (task->space->has_lane_rows)
        shape_line(&tile);
    else
        shape_box(task, (int64_t)size.inner, &tile);
    return tile;
}

static bool can_chain(const problem *task, const tile_shape *tile) {
    return task->device->gpu && task->device->groups_keep_running && tile->lanes > 1 &&
           !task->space->has_lane_rows && task->when->scan_count == 1 &&
           !task->when->needs_whole_rows;
}

// No less than group_memory in kernels/gpu/device/tile.h takes.
static int64_t local_bytes(const problem *task, const tile_shape *tile) {
    int64_t rows = (int64_t)tile->extents[OUTER] * tile->extents[INNER];
    int64_t warp_elements = (int64_t)tile->pack * tile->lanes * tile->packs * tile->rounds;
    int64_t warps_along =
        least(tile->extents[ALONG],
              divide_up((int64_t)tile->extents[ALONG] * tile->extents[INNER], warp_elements));
    bool chained = can_chain(task, tile) && task->space->extents[ALONG] > tile->extents[ALONG];

    int64_t elements = 4;
    if ((uint64_t)tile->lanes != task->device->shuffle_lanes)
        elements += (int64_t)tile->lanes * tile->warps;
    if (warps_along > 1 || chained) elements += warps_along * rows;
    if (chained) elements += most_chain_parts(tile->lanes) * rows;

    int64_t parked = tile_elements(tile) / tile->rounds * (tile->rounds - 1);
    return elements * task->fold_bytes + parked * task->parked_bytes + LOCAL_PADDING;
}

// The tuned tile, made smaller until the device can run it.
static tile_shape choose_tile(const problem *task, tile_kind kind) {
    int64_t group_size = power_below((int64_t)task->device->max_group_size);
    int64_t lanes = most(1, least((int64_t)task->tuned->lanes, group_size));
    tile_tuning size = task->tuned->tiles[kind];
    size.warps = (uint64_t)least((int64_t)size.warps, group_size / lanes);

    for (;;) {
        tile_shape tile = shape_tile(task, kind, lanes, size);
        if (lanes * tile.warps == 1 ||
            local_bytes(task, &tile) <= (int64_t)task->device->local_memory_bytes)
            return tile;

        if (tile.rounds > 1)
            size.rounds--;
        else if (size.inner > 1)
            size.inner /= 2;
        else if (size.warps > 1)
            size.warps /= 2;
        else
            lanes /= 2;
    }
}

// A larger tile than `usual` for longer rows, if they must fit or if a scan can fill the device.
static tile_shape enlarge(const problem *task, tile_shape usual) {
    const int64_t *extents = task->space->extents;
    if (extents[ALONG] <= usual.extents[ALONG]) return usual;
    if (task->when->needs_whole_rows) return choose_tile(task, LARGE_TILE);
    if (!can_chain(task, &usual)) return usual;

    tile_shape large = choose_tile(task, LARGE_TILE);
    if (extents[ALONG] > large.extents[ALONG]) large = choose_tile(task, CHAIN_TILE);

    int64_t tiles = extents[OUTER] * extents[ALONG] * extents[INNER] / tile_elements(&large);
    bool fills_device = tiles >= 2 * (int64_t)task->device->compute_units;
    return fills_device && can_chain(task, &large) ? large : usual;
}

static int64_t choose_walk(const problem *task, const tiling *so_far) {
    const int64_t *tiles = so_far->tiles;
    int64_t longest = least((int64_t)task->tuned->walk, tiles[ALONG]);
    uint64_t per_unit =
        so_far->bins.count ? task->tuned->bin_groups_per_unit : task->tuned->groups_per_unit;
    int64_t groups = (int64_t)(per_unit * task->device->compute_units);
    if (groups == 0 || task->space->has_lane_rows) return longest;

    return least(longest, most(SHORTEST_WALK, tiles[OUTER] * tiles[ALONG] * tiles[INNER] / groups));
}

bool suits_lane_rows(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned) {
    if (!tuned->rows_per_unit || when->needs_whole_rows || !in->axes[INNER]) return false;

    int64_t rows = in->extents[OUTER] * in->extents[INNER];
    return in->extents[ALONG] <= (int64_t)tuned->walk &&
           in->extents[INNER] >= (int64_t)tuned->lanes / 4 &&
           rows >= (int64_t)(tuned->rows_per_unit * device->compute_units) && !has_crossed_rows(p);
}

static tile_kind kind_of(const problem *task, const tiling *so_far) {
    const schedule *when = task->when;
    const space *in = task->space;
    if (!task->device->gpu && in->is_crossed && in->extents[OUTER] >= LONG_CROSSED_COLUMN)
        return LARGE_TILE;
    if (in->has_lane_rows) return MAP_TILE;
    if (when->scan_count) return SCAN_TILE;
    return when->reduce_count || so_far->bins.count ? REDUCE_TILE : MAP_TILE;
}

tiling tiling_choose(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned) {
    problem task = {p, when, in, device, tuned};
    measure(&task);

    tiling out = {.space = *in, .bins = bins_choose(p, in, device, tuned)};
    task.spreads = should_spread(&task, out.bins.count);
    out.tile = enlarge(&task, choose_tile(&task, kind_of(&task, &out)));

    for (role each = 0; each < ROLE_COUNT; each++)
        out.tiles[each] = divide_up(in->extents[each], out.tile.extents[each]);

    // Rows that fit a tile still get the kernel that walks, so that fewer kernels serve all sizes.
    bool chains = can_chain(&task, &out.tile);
    out.walks = !p->folded ? !device->gpu || out.bins.count
                           : !chains && !when->needs_whole_rows && out.tile.extents[OUTER] == 1;
    out.walk = out.walks ? choose_walk(&task, &out) : 1;
    out.chunks = divide_up(out.tiles[ALONG], out.walk);
    out.chained = chains && out.chunks > 1;
    return out;
}

tiling tiling_with_fewer_lanes(const tiling *from, uint64_t group_limit) {
    tiling out = *from;
    for (tile_shape *tile = &out.tile; tile_group_size(tile) > group_limit; tile->packs *= 2) {
        if (tile->warps > 1)
            tile->warps /= 2;
        else
            tile->lanes /= 2;
    }
    return out;
}
