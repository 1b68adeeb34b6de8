#include "kernels/tuning.h"

#include "core/error.h"
#include "core/settings.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const tuning cpu = {
    .pack_bytes = 64,
    .lanes = 1,
    .tiles = {[MAP_TILE] = {1, 16, 1},
              [REDUCE_TILE] = {1, 16, 128},
              [SCAN_TILE] = {1, 16, 128},
              [LARGE_TILE] = {1, 256, 16}},
    .crossed_row = 16,
    .whole_rows = 16,
    .walk = 64,
};

// The last row serves every GPU that has none of its own.
static const tuning gpus[] = {
    {
        .family = "sm_90",
        .pack_bytes = 16,
        .lanes = 32,
        .tiles = {[MAP_TILE] = {8, 2, 1},
                  [REDUCE_TILE] = {8, 4, 256},
                  [SCAN_TILE] = {8, 4, 32},
                  [LARGE_TILE] = {16, 16, 32}},
        .crossed_row = 32,
        .walk = 64,
        .groups_per_unit = 32,
        .prefetch_bytes = 4 << 20,
    },
    {
        .pack_bytes = 16,
        .lanes = 32,
        .tiles = {[MAP_TILE] = {8, 2, 1},
                  [REDUCE_TILE] = {8, 4, 256},
                  [SCAN_TILE] = {8, 4, 32},
                  [LARGE_TILE] = {8, 16, 32}},
        .crossed_row = 32,
        .walk = 64,
        .groups_per_unit = 32,
    },
};

static const tuning *row_for(const lw_capabilities *device) {
    if (!device->gpu) return &cpu;

    const tuning *row = gpus;
    while (row->family && strcmp(row->family, device->family) != 0) row++;
    return row;
}

static lw_status check_power_of_two(const char *name, uint64_t number, uint64_t least) {
    if (number >= least && number <= 4096 && (number & (number - 1)) == 0) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "LANEWISE_TUNING: %s must be a power of two from %" PRIu64 " to 4096, not %" PRIu64,
                name, least, number);
}

// "warps", "packs" and "inner" stand for those of every kind of tile.
static lw_status override(tuning *out) {
    for (tile_tuning *tile = out->tiles; tile < out->tiles + TILE_KIND_COUNT; tile++) {
        const setting settings[] = {
            {"pack_bytes", &out->pack_bytes},
            {"lanes", &out->lanes},
            {"warps", &tile->warps},
            {"packs", &tile->packs},
            {"inner", &tile->inner},
            {"crossed_row", &out->crossed_row},
            {"walk", &out->walk},
            {"groups_per_unit", &out->groups_per_unit},
            {"prefetch_bytes", &out->prefetch_bytes},
            {"wide_index", &out->wide_index},
        };
        enum { SIZE_COUNT = 6 };

        TRY(settings_read("LANEWISE_TUNING", sizeof settings / sizeof *settings, settings));
        for (int i = 0; i < SIZE_COUNT; i++)
            TRY(check_power_of_two(settings[i].name, *settings[i].value, 1));
    }
    return check_power_of_two("walk", out->walk, 2);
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
