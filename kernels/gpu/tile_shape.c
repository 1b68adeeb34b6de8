#include "kernels/gpu/tile_shape.h"

#include "kernels/ir/sizes.h"

// A GPU unrolls a lane's loops and gives each element a register, however small. So small elements
// and short packs may multiply the tuned counts only this far.
enum { MAX_GPU_PACKS = 16, REGISTER_BYTES = 4 };

// The time to compile grows with the code of all a lane's elements. A pass with much code for each
// is bound by arithmetic, and loses nothing by taking fewer.
enum { MAX_UNROLLED_CODE_SIZE = 1024 };

// What the members of a group's memory may lose to their alignment.
enum { LOCAL_PADDING = 64 };

// A pack that crosses from row to row is short, since some operands move its elements one by one.
enum { LONGEST_CROSSING_PACK = 4 };

// A scatter holds a place beside each element.
enum { SPREAD_SLOTS = 8 };

// The tiles of small passes know only these extents: 4, 32, 256 and so on.
enum { LEAST_COARSE_EXTENT = 4, COARSE_EXTENT_GROWTH = 8 };

int32_t chain_levels(int64_t chunks, int32_t lanes) {
    int32_t levels = 1;
    for (int64_t leaves = lanes; leaves < chunks; leaves *= lanes) levels++;
    return levels;
}

static int64_t rounded_extent(const space *in, role of) {
    if (!in->is_small || !in->axes[of]) return power_above(in->extents[of]);

    int64_t coarse = LEAST_COARSE_EXTENT;
    while (coarse < in->extents[of]) coarse *= COARSE_EXTENT_GROWTH;
    return coarse;
}

// Whether neighbouring elements go to neighbouring lanes, not into packs. The stores of a scatter
// then fall on fewer cache lines. But a scan crosses lanes for every element, which only votes are
// quick enough for.
static bool should_spread(const tile_problem *task) {
    if (task->has_bins || !task->asks.scatters) return false;

    return task->asks.scan_count == 0 || (task->asks.scans_bools && task->device->shuffle_lanes);
}

// A pack stays within the last role. Its end may cut a pack, but only once,
// because the rows after a cut pack are misaligned. Packs avoid the ends of the role's axes too,
// unless those must not matter, or all axes make one row and some operand is flat.
static int64_t fitting_pack(const tile_problem *task, int64_t wanted) {
    const space *in = task->space;
    if (in->is_small) return 1;

    role last = last_role(in);
    bool is_one_axis = in->axes[last] == 1 || task->asks.is_fixed;
    if (is_one_axis && is_one_row(in)) return wanted;

    int64_t extent = is_one_axis ? in->extents[last] : task->asks.last_extent;
    int64_t within = least(wanted, extent & -extent);
    bool may_cross = is_one_row(in) && task->asks.has_flat_operand;
    return may_cross ? most(within, least(wanted, LONGEST_CROSSING_PACK)) : within;
}

// Deals the tile's elements out to the roles. What no role needs goes to the outermost one.
static void shape_box(const tile_problem *task, int64_t most_inner, tile_shape *tile) {
    const space *in = task->space;
    int64_t elements = tile_elements(tile);
    int64_t inner = in->axes[INNER] ? least(rounded_extent(in, INNER),
                                            most(tile->pack, least(most_inner, elements / 2)))
                                    : 1;
    int64_t along = least(rounded_extent(in, ALONG), elements / inner);

    if (in->is_crossed) {
        int64_t row = most((int64_t)task->tuned->crossed_row, elements / rounded_extent(in, OUTER));
        along = least(along, most(tile->pack, row));
    }
    inner = least(rounded_extent(in, INNER), elements / along);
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
static void shape_band(const tile_problem *task, int64_t most_inner, tile_shape *tile) {
    int64_t band = (int64_t)task->tuned->bands[least(task->asks.widest_access / 4, BAND_SIZES - 1)];
    int64_t columns = least(most_inner, band);
    int64_t widest = most(tile->pack, least(columns, (int64_t)tile->pack * tile->lanes));
    int64_t inner = least(power_above(task->space->extents[INNER]), widest);

    tile->extents[OUTER] = 1;
    tile->extents[ALONG] = (int32_t)(tile_elements(tile) / inner);
    tile->extents[INNER] = (int32_t)inner;
}

// A small pass on a GPU is as quick as its longest lane. So a lane takes one element, unless a
// row would then not fit the tile.
static int64_t small_gpu_slots(const tile_problem *task, int64_t lanes, tile_tuning size) {
    bool folds = task->asks.reduce_count + task->asks.scan_count > 0;
    int64_t band = rounded_extent(task->space, ALONG) *
                   least(rounded_extent(task->space, INNER), (int64_t)size.inner);
    return folds && band > lanes * (int64_t)size.warps ? (int64_t)size.packs : 1;
}

// The elements that a lane holds at once.
static int64_t count_slots(const tile_problem *task, tile_kind kind, int64_t lanes,
                           tile_tuning size) {
    int64_t pack_bytes = (int64_t)task->tuned->pack_bytes;
    int64_t slots = (int64_t)size.packs * pack_bytes / task->asks.held_bytes;
    slots = least(slots, most(MAX_GPU_PACKS, (int64_t)size.packs) * pack_bytes / REGISTER_BYTES);
    if (kind == SMALL_TILE) slots = least(slots, small_gpu_slots(task, lanes, size));
    if (kind != LARGE_TILE)
        slots = least(slots, MAX_UNROLLED_CODE_SIZE / most(1, task->asks.code_size));
    return slots;
}

static tile_shape shape_tile(const tile_problem *task, tile_kind kind, int64_t lanes,
                             tile_tuning size) {
    int64_t slots = count_slots(task, kind, lanes, size);
    int64_t full_pack = (int64_t)task->tuned->pack_bytes / task->asks.widest_access;
    int64_t pack = fitting_pack(task, power_below(least(slots, full_pack)));
    int64_t packs = most(1, slots / pack);
    if (!task->space->is_small) packs = least(packs, most(MAX_GPU_PACKS, (int64_t)size.packs));
    if (should_spread(task)) {
        packs = least(SPREAD_SLOTS, packs * pack);
        pack = 1;
    }

    tile_shape tile = {(int32_t)pack, (int32_t)lanes, (int32_t)packs, 1, (int32_t)size.warps, 1};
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

bool tile_can_chain(const tile_problem *task, const tile_shape *tile) {
    return task->device->groups_keep_running && tile->lanes > 1 && !task->space->has_lane_rows &&
           task->asks.scan_count == 1 && !task->asks.needs_whole_rows;
}

// No less than group_memory in kernels/gpu/device/tile.h takes.
static int64_t local_bytes(const tile_problem *task, const tile_shape *tile) {
    int64_t rows = (int64_t)tile->extents[OUTER] * tile->extents[INNER];
    int64_t warp_elements = (int64_t)tile->pack * tile->lanes * tile->packs * tile->rounds;
    int64_t warps_along =
        least(tile->extents[ALONG],
              divide_up((int64_t)tile->extents[ALONG] * tile->extents[INNER], warp_elements));
    bool chained = tile_can_chain(task, tile) && task->space->extents[ALONG] > tile->extents[ALONG];

    int64_t elements = 4;
    if ((uint64_t)tile->lanes != task->device->shuffle_lanes)
        elements += (int64_t)tile->lanes * tile->warps;
    if (warps_along > 1 || chained) elements += warps_along * rows;
    if (chained) elements += most_chain_parts(tile->lanes) * rows;

    int64_t parked = tile_elements(tile) / tile->rounds * (tile->rounds - 1);
    return elements * task->asks.fold_bytes + parked * task->asks.parked_bytes + LOCAL_PADDING;
}

bool tile_fits_local_memory(const tile_problem *task, const tile_shape *tile) {
    return tile_group_size(tile) == 1 ||
           local_bytes(task, tile) <= (int64_t)task->device->local_memory_bytes;
}

tile_shape tile_choose(const tile_problem *task, tile_kind kind) {
    int64_t group_size = power_below((int64_t)task->device->max_group_size);
    int64_t lanes = most(1, least((int64_t)task->tuned->lanes, group_size));
    tile_tuning size = task->tuned->tiles[kind];
    size.warps = (uint64_t)least((int64_t)size.warps, group_size / lanes);

    for (;;) {
        tile_shape tile = shape_tile(task, kind, lanes, size);
        if (tile_fits_local_memory(task, &tile)) return tile;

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

// Where there are columns, one warp takes a pack of them for each lane.
bool tile_stack(const tile_problem *task, const tile_shape *walked, int64_t count,
                tile_shape *out) {
    int64_t slots = count_slots(task, LARGE_TILE, walked->lanes, task->tuned->tiles[LARGE_TILE]);
    int64_t along = power_above(count) * walked->extents[ALONG];
    if (along > slots) return false;

    *out = *walked;
    out->blocks = (int32_t)power_above(count);
    out->packs *= out->blocks;
    out->extents[ALONG] = (int32_t)along;
    if (task->space->axes[INNER]) {
        out->pack = (int32_t)least(out->pack, power_below(slots / along));
        out->packs = (int32_t)along;
        out->warps = 1;
        out->extents[INNER] = out->pack * out->lanes;
    }
    return true;
}
