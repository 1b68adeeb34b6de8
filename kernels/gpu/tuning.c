#include "kernels/gpu/tuning.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/settings.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A row serves the GPUs whose family starts with its name, so the last serves all others.
//
// Measured on an H200, as shares of the copy's speed. A float32 running sum has 0.94 with two
// rounds of 11 packs, which fill the local memory, and 0.88 with registers alone. Prefetching 7 to
// 9 MiB ahead beats 4 and 12. An ordered pair has 0.89 with the registers of two groups, and 0.88
// of three.
#define GPU_TILES                                                                                  \
    .pack_bytes = 16, .lanes = 32,                                                                 \
    .tiles =                                                                                       \
        {[MAP_TILE] = {8, 2, 1},    [REDUCE_TILE] = {8, 4, 256}, [SCAN_TILE] = {8, 4, 32},         \
         [SMALL_TILE] = {8, 8, 32}, [LARGE_TILE] = {16, 16, 32}, [CHAIN_TILE] = {8, 11, 64, 6}},   \
    .crossed_row = 32, .bands = {64, 32, 32, 16, 8}, .rows_per_unit = 2048, .walk = 64,            \
    .groups_per_unit = 32, .bin_bytes = 16 << 10, .bin_groups_per_unit = 16, .window = 3,          \
    .fused_products = 1 << 18, .small_elements = 1 << 15

static const tuning gpus[] = {
    {"sm_90", GPU_TILES, .prefetch_bytes = 7 << 20, .resident_groups = 2, .signal_spacing = 16},
    {"", GPU_TILES},
};

static const tuning *row_for(const lw_capabilities *device) {
    const tuning *row = gpus;
    while (strncmp(row->family, device->family, strlen(row->family)) != 0) row++;
    return row;
}

// What LANEWISE_TUNING may set a number to.
typedef struct limits {
    uint64_t least, most;
    bool is_power_of_two;
} limits;

static lw_status check_setting(const setting *given, limits allowed) {
    uint64_t number = *given->value;
    bool has_form = !allowed.is_power_of_two || (number & (number - 1)) == 0;
    if (has_form && number >= allowed.least && number <= allowed.most) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "LANEWISE_TUNING: %s must be %sfrom %" PRIu64 " to %" PRIu64 ", not %" PRIu64,
                given->name, allowed.is_power_of_two ? "a power of two " : "", allowed.least,
                allowed.most, number);
}

// "warps", "packs" and "inner" stand for those of every kind of tile, and then the names that
// start with "chain_" for the chain tile's.
static lw_status override_tile(tuning *out, tile_kind kind) {
    tile_tuning *tile = &out->tiles[kind];
    tile_tuning *chain = kind == CHAIN_TILE ? tile : &(tile_tuning){1, 1, 1, 1};
    const limits size = {1, 4096, kind != CHAIN_TILE};
    const struct {
        setting setting;
        limits limits;
    } rows[] = {
        {{"pack_bytes", &out->pack_bytes}, {1, 4096, true}},
        {{"lanes", &out->lanes}, {1, 4096, true}},
        {{"warps", &tile->warps}, size},
        {{"packs", &tile->packs}, size},
        {{"inner", &tile->inner}, {1, 4096, true}},
        {{"chain_warps", &chain->warps}, {1, 4096}},
        {{"chain_packs", &chain->packs}, {1, 4096}},
        {{"chain_rounds", &chain->rounds}, {1, 64}},
        {{"crossed_row", &out->crossed_row}, {1, 4096, true}},
        {{"resident_groups", &out->resident_groups}, {0, 64}},
        {{"rows_per_unit", &out->rows_per_unit}, {0, 1 << 20}},
        {{"small_elements", &out->small_elements}, {0, 1 << 20}},
        {{"walk", &out->walk}, {2, 4096}},
        {{"groups_per_unit", &out->groups_per_unit}, {0, 4096}},
        {{"prefetch_bytes", &out->prefetch_bytes}, {0, 1 << 30}},
        {{"bin_groups_per_unit", &out->bin_groups_per_unit}, {0, 4096}},
        {{"bin_bytes", &out->bin_bytes}, {0, 1 << 20}},
        {{"window", &out->window}, {0, MAX_WINDOW}},
        {{"signal_spacing", &out->signal_spacing}, {0, 64}},
        {{"fused_products", &out->fused_products}, {0, 1 << 30}},
        {{"wide_index", &out->wide_index}, {0, 1}},
        {{"uploads", &out->uploads}, {0, 1}},
    };
    enum { COUNT = COUNT_OF(rows) };

    setting settings[COUNT];
    for (int i = 0; i < COUNT; i++) settings[i] = rows[i].setting;
    TRY(settings_read("LANEWISE_TUNING", COUNT, settings));
    for (int i = 0; i < COUNT; i++) TRY(check_setting(&settings[i], rows[i].limits));
    return LW_OK;
}

static lw_status override(tuning *out) {
    for (tile_kind kind = 0; kind < TILE_KIND_COUNT; kind++) TRY(override_tile(out, kind));
    return LW_OK;
}

// The variable is looked for once, since a search of the environment costs as much as a plan.
static bool has_overrides(void) {
    static atomic_int known = -1;

    if (known < 0) known = getenv("LANEWISE_TUNING") != NULL;
    return known;
}

lw_status tuning_for(const lw_capabilities *device, tuning *out) {
    *out = *row_for(device);
    return has_overrides() ? override(out) : LW_OK;
}
