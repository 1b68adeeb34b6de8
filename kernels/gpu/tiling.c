#include "kernels/gpu/tiling.h"

#include "kernels/ir/sizes.h"

#include <string.h>

// A walk this short is cheaper than the second launch that splitting it would take.
enum { SHORTEST_WALK = 4, SHORTEST_SMALL_WALK = 8 };

// With more code than this for an element, guards cost little beside it.
enum { MAX_REPEATED_CODE_SIZE = 128 };

// The tiling of one problem

static tile_kind kind_of(const tile_problem *task) {
    const space *in = task->space;
    if (in->has_lane_rows) return MAP_TILE;
    if (task->has_bins) return REDUCE_TILE;
    if (in->is_small) return SMALL_TILE;
    if (task->asks.scan_count) return SCAN_TILE;
    return task->asks.reduce_count ? REDUCE_TILE : MAP_TILE;
}

static bool holds_rows(const tile_problem *task, const tile_shape *tile) {
    return task->space->extents[ALONG] <= tile->extents[ALONG];
}

// A fold with a fixed order does not know whether its rows must be whole, so it takes the tile that
// would hold them. For a reduce that has room for a second value, as softmax needs.
static tile_shape anticipate_whole_rows(const tile_problem *task, tile_shape usual) {
    tile_problem whole = *task;
    if (task->asks.reduce_count) whole.asks.held_bytes *= 2;

    tile_shape roomy = tile_choose(&whole, kind_of(task));
    if (holds_rows(task, &roomy) && holds_rows(task, &usual)) return usual;

    tile_shape large = tile_choose(&whole, LARGE_TILE);
    return holds_rows(task, &large) ? large : usual;
}

// A larger tile than `usual` for longer rows, if they must fit or if a scan can fill the device.
static tile_shape enlarge(const tile_problem *task, tile_shape usual) {
    if (task->asks.may_need_whole_rows && !task->space->has_lane_rows)
        usual = anticipate_whole_rows(task, usual);
    if (holds_rows(task, &usual)) return usual;
    if (task->asks.needs_whole_rows) return tile_choose(task, LARGE_TILE);
    if (!tile_can_chain(task, &usual) || task->space->is_small) return usual;

    tile_shape large = tile_choose(task, LARGE_TILE);
    if (!holds_rows(task, &large)) large = tile_choose(task, CHAIN_TILE);

    int64_t tiles = space_elements(task->space) / tile_elements(&large);
    bool fills_device = tiles >= 2 * (int64_t)task->device->compute_units;
    return fills_device && tile_can_chain(task, &large) ? large : usual;
}

static bool has_folds(const tile_problem *task) {
    return task->asks.reduce_count + task->asks.scan_count > 0;
}

static int64_t choose_walk(const tile_problem *task, const int64_t *tiles) {
    const tuning *tuned = task->tuned;
    if (task->space->is_small && !has_folds(task) && !task->has_bins) return tiles[ALONG];

    int64_t longest = least((int64_t)tuned->walk, tiles[ALONG]);
    uint64_t per_unit = task->has_bins ? tuned->bin_groups_per_unit : tuned->groups_per_unit;
    int64_t groups = (int64_t)(per_unit * task->device->compute_units);
    if (groups == 0 || task->space->has_lane_rows) return longest;

    int64_t shortest = task->space->is_small ? SHORTEST_SMALL_WALK : SHORTEST_WALK;
    return least(longest, most(shortest, tiles[OUTER] * tiles[ALONG] * tiles[INNER] / groups));
}

// Covers the space with a tile. Rows that fit it still get the kernel that walks, so that fewer
// kernels serve all sizes.
static tiling cover(const tile_problem *task, tile_shape tile) {
    tiling out = {.space = *task->space, .tile = tile};
    for (role each = 0; each < ROLE_COUNT; each++)
        out.tiles[each] = divide_up(out.space.extents[each], tile.extents[each]);

    bool chains = tile_can_chain(task, &tile);
    out.walks = has_folds(task)
                    ? !chains && !task->asks.needs_whole_rows && tile.extents[OUTER] == 1
                    : task->has_bins;
    out.walk = out.walks ? choose_walk(task, out.tiles) : 1;
    out.chunks = divide_up(out.tiles[ALONG], out.walk);
    out.chained = chains && out.chunks > 1;
    out.can_run = !task->asks.needs_whole_rows || out.chunks == 1;
    return out;
}

static tiling solve(const tile_problem *task) {
    return cover(task, enlarge(task, tile_choose(task, kind_of(task))));
}

static bool has_many_short_rows(const space *in, const lw_capabilities *device,
                                const tuning *tuned) {
    int64_t rows = in->extents[OUTER] * in->extents[INNER];
    return tuned->rows_per_unit && in->axes[INNER] && in->extents[ALONG] <= (int64_t)tuned->walk &&
           in->extents[INNER] >= (int64_t)tuned->lanes / 4 &&
           rows >= (int64_t)(tuned->rows_per_unit * device->compute_units);
}

// Folds with a fixed order

static bool is_fixed_fold(const pass *p, int32_t i) {
    return p->order.is_fixed && is_fold(&p->instructions[i]) && !p->callees[i].op->is_exact;
}

// The first such fold from instruction `i` on, or -1.
static int32_t next_fixed_fold(const pass *p, int32_t i) {
    for (; p->order.is_fixed && i < p->instruction_count; i++)
        if (is_fixed_fold(p, i)) return i;
    return -1;
}

// The tiling of a pass that has nothing but this fold.
static tiling solve_alone(const pass *p, int32_t fold, const fold_order *order,
                          const tile_problem *real) {
    return solve(
        &(tile_problem){demand_of_fold(p, fold, order), real->space, real->device, real->tuned});
}

// Whether the pass can take the tiling that its first fixed fold wants.
static bool suits_all_folds(const pass *p, const fold_order *order, const tile_problem *real,
                            const tiling *wanted) {
    int32_t first = next_fixed_fold(p, 0);
    for (int32_t i = first; i >= 0; i = next_fixed_fold(p, i + 1)) {
        if (p->callees[i].op->commutes && real->space->is_unsorted) return false;
        if (i == first) continue;

        tiling own = solve_alone(p, i, order, real);
        if (memcmp(&own.tile, &wanted->tile, sizeof own.tile) != 0 || own.walk != wanted->walk)
            return false;
    }
    return tile_fits_local_memory(real, &wanted->tile);
}

// The same for the passes that reduce the totals of its chunks, if it is split. Where each lane
// has rows of its own, all tiles give one tree.
static bool suits_all_totals(const pass *p, const tile_problem *real, tiling split) {
    while (split.chunks > 1 && real->asks.reduce_count > 1) {
        space totals = space_of_totals(&split.space, split.chunks, real->tuned);
        if (has_many_short_rows(&totals, real->device, real->tuned)) return true;

        fold_order order = order_of_totals(p);
        tile_problem later = *real;
        later.space = &totals;
        split = solve_alone(p, next_fixed_fold(p, 0), &order, &later);
        if (!suits_all_folds(p, &order, &later, &split)) return false;
    }
    return true;
}

// Rows that must be whole keep the tree of a walk only as the blocks of one tile. A scan
// has no blocks.
static tiling hold_whole_rows(const tile_problem *real, const tiling *walking) {
    tile_shape tile = walking->tile;
    bool can_stack = walking->tiles[ALONG] > 1 && walking->chunks == 1 &&
                     real->space->has_lane_rows && real->asks.scan_count == 0;
    if (can_stack) tile_stack(real, &walking->tile, walking->tiles[ALONG], &tile);
    return cover(real, tile);
}

static tiling keep_order(const pass *p, int32_t first, const tile_problem *real) {
    int64_t room = demand_of_fold(p, first, &p->order).held_bytes;
    bool has_room = least_widest((int32_t)real->asks.widest_access) <= room;

    tiling wanted = solve_alone(p, first, &p->order, real);
    tiling out = real->asks.needs_whole_rows ? hold_whole_rows(real, &wanted) : wanted;
    out.can_run = out.can_run && has_room && suits_all_folds(p, &p->order, real, &wanted) &&
                  suits_all_totals(p, real, wanted);
    return out;
}

// Passes with barriers

// One group has a lane for each element, in one of two sizes, since idle warps delay every barrier.
// A group that cannot be so large walks all tiles within each stage.
static tiling give_one_group(const pass *p, const tile_problem *task) {
    const lw_capabilities *device = task->device;
    int64_t elements = space_elements(task->space);
    int64_t usual = (int64_t)(task->tuned->lanes * task->tuned->tiles[SMALL_TILE].warps);
    int64_t wanted = elements <= usual ? usual : MAX_GROUP_ELEMENTS;
    int32_t size = (int32_t)most(1, least(wanted, power_below((int64_t)device->max_group_size)));
    int32_t lanes = (int32_t)most(1, least(size, (int64_t)task->tuned->lanes));

    return (tiling){
        .space = *task->space,
        .tile = {1, lanes, 1, 1, size / lanes, 1, {1, size, 1}},
        .tiles = {1, divide_up(elements, size), 1},
        .walks = size == 1 || size < wanted,
        .walk = 1,
        .chunks = 1,
        .guards_all_tiles = true,
        .can_run = p->ndim == 1 && !p->folded && elements <= MAX_GROUP_ELEMENTS &&
                   (size == 1 || device->memory_barriers),
    };
}

// The choice

bool suits_lane_rows(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned) {
    if (!has_many_short_rows(in, device, tuned)) return false;

    return next_fixed_fold(p, 0) >= 0 || (!when->needs_whole_rows && !has_crossed_rows(p));
}

tiling tiling_choose(const pass *p, const schedule *when, const space *in,
                     const lw_capabilities *device, const tuning *tuned) {
    local_bins bins = bins_choose(p, in, device, tuned);
    tile_problem task = {demand_of_pass(p, when), in, device, tuned, bins.count > 0};
    if (when->has_barriers) return give_one_group(p, &task);

    int32_t fixed = next_fixed_fold(p, 0);
    tiling out = fixed < 0 ? solve(&task) : keep_order(p, fixed, &task);
    out.bins = bins;
    out.guards_all_tiles = in->is_small || task.asks.code_size > MAX_REPEATED_CODE_SIZE;
    return out;
}

// The same tiles, for fewer lanes that each hold more packs. `from` is not chained.
static tiling with_fewer_lanes(const tiling *from, uint64_t group_limit) {
    tiling out = *from;
    for (tile_shape *tile = &out.tile; tile_group_size(tile) > group_limit; tile->packs *= 2) {
        if (tile->warps > 1)
            tile->warps /= 2;
        else
            tile->lanes /= 2;
    }
    return out;
}

// A tile that holds rows which must be whole keeps its size. A fixed fold does not know if they
// must, and so always keeps such a tile.
tiling tiling_for_smaller_groups(const pass *p, const schedule *when, const tiling *from,
                                 const lw_capabilities *device, const tuning *tuned,
                                 uint64_t group_limit) {
    if (from->tiles[ALONG] == 1 && next_fixed_fold(p, 0) >= 0)
        return with_fewer_lanes(from, group_limit);

    lw_capabilities limited = *device;
    limited.max_group_size = group_limit;
    tiling out = tiling_choose(p, when, &from->space, &limited, tuned);
    if (out.can_run) return out;
    if (!from->chained) return with_fewer_lanes(from, group_limit);

    return solve(&(tile_problem){demand_of_pass(p, when), &from->space, &limited, tuned});
}
