#include "kernels/sort/tuning.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/settings.h"
#include "kernels/gpu/tuning.h"
#include "kernels/sort/device/arguments.h"

#include <inttypes.h>
#include <string.h>

#define VARIABLE "LANEWISE_SORT_TUNING"

// A set of lanes is one word.
enum { FULL_WARP = 32 };

// A row serves the devices whose family starts with its name, and whose warps have at least its
// lanes. The first such row counts. On an H200, pairs take 7.4 ms with these values, against 8.2
// with more groups of smaller tiles. The values for other GPUs have not been measured.
static const struct {
    const char *family;
    bool is_gpu;
    radix_tuning values;
} table[] = {
    // lanes, warps, keys, pair_keys, row_keys, compared_length, groups_per_unit, window, prefetch
    {"sm_90", true, {FULL_WARP, 10, 28, 28, 14, 64, 12, 4, 4 << 20}},
    {"", true, {FULL_WARP, 8, 16, 16, 16, 64, 8, 4, 0}},
    {"", true, {1, 2, 5, 5, 5, 6, 2, 2, 256}}, // Narrow warps are for tests, so tiles are tiny.
    {"", false, {1, 1, 1 << 15, 1 << 15, 1 << 14, 64, 4, 1, 0}},
};

static radix_tuning row_for(const lw_capabilities *device, uint64_t lanes) {
    size_t i = 0;
    while (table[i].is_gpu != (device->gpu != 0) || table[i].values.lanes > lanes ||
           strncmp(table[i].family, device->family, strlen(table[i].family)) != 0)
        i++;
    return table[i].values;
}

static lw_status override(radix_tuning *out) {
    const struct {
        setting setting;
        uint64_t least, most;
    } rows[] = {
        {{"warps", &out->warps}, 1, 32},
        {{"keys", &out->keys}, 1, 1 << 15},
        {{"pair_keys", &out->pair_keys}, 1, 1 << 15},
        {{"row_keys", &out->row_keys}, 1, 1 << 15},
        {{"compared_length", &out->compared_length}, 0, 1 << 15},
        {{"groups_per_unit", &out->groups_per_unit}, 1, 4096},
        {{"window", &out->window}, 1, TICKET_LINES},
        {{"prefetch_bytes", &out->prefetch_bytes}, 0, 1 << 30},
    };
    enum { COUNT = COUNT_OF(rows) };

    setting settings[COUNT];
    for (int i = 0; i < COUNT; i++) settings[i] = rows[i].setting;
    TRY(settings_read(VARIABLE, COUNT, settings));

    for (int i = 0; i < COUNT; i++) {
        uint64_t number = *settings[i].value;
        if (number < rows[i].least || number > rows[i].most)
            return FAIL(LW_ERROR_ARGUMENT,
                        VARIABLE ": %s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64,
                        settings[i].name, rows[i].least, rows[i].most, number);
    }
    return LW_OK;
}

lw_status radix_tuning_for(const lw_capabilities *device, radix_tuning *out) {
    tuning of_passes;
    TRY(tuning_for(device, &of_passes));

    *out = row_for(device, of_passes.lanes);
    if (device->gpu) out->lanes = of_passes.lanes < FULL_WARP ? of_passes.lanes : FULL_WARP;
    out->wide_index = of_passes.wide_index;
    return override(out);
}
