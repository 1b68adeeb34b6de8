#include "core/driver/capabilities.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/settings.h"

#include <inttypes.h>

#define VARIABLE "LANEWISE_CAPABILITIES"

// So that sizes can be rounded up and added without overflow.
#define MAX_MEMORY_BYTES (UINT64_C(1) << 60)

// Far more than a program's inner loops use, and far fewer than a process can map.
enum { LOADED_MODULES = 512 };

// Far less than a compile takes, since that mostly runs on an idle processor and serves later
// processes too.
enum { HOT_MICROSECONDS = 4000 };

static lw_status read_overrides(lw_capabilities *capabilities, test_switches *switches) {
    const setting settings[] = {
        {"gpu", &capabilities->gpu},
        {"float64", &capabilities->float64},
        {"shuffle_lanes", &capabilities->shuffle_lanes},
        {"groups_keep_running", &capabilities->groups_keep_running},
        {"memory_barriers", &capabilities->memory_barriers},
        {"addresses", &capabilities->addresses},
        {"compute_units", &capabilities->compute_units},
        {"memory_bytes", &capabilities->memory_bytes},
        {"max_buffer_bytes", &capabilities->max_buffer_bytes},
        {"max_group_size", &capabilities->max_group_size},
        {"max_groups", &capabilities->max_groups[0]},
        {"local_memory_bytes", &capabilities->local_memory_bytes},
        {"serial_group_bytes", &capabilities->serial_group_bytes},
        {"max_argument_bytes", &capabilities->max_argument_bytes},
        {"max_product_extent", &capabilities->max_product_extent},
        {"allocation_offset", &switches->allocation_offset},
        {"epoch_limit", &switches->epoch_limit},
        {"exact_blocks", &switches->exact_blocks},
        {"loaded_modules", &switches->loaded_modules},
        {"hot_microseconds", &switches->hot_microseconds},
        {"interpreted_launches", &switches->interpreted_launches},
    };
    TRY(settings_read(VARIABLE, COUNT_OF(settings), settings));

    if (switches->allocation_offset % 8 != 0 || switches->allocation_offset > UINT32_MAX) {
        return FAIL(LW_ERROR_ARGUMENT,
                    VARIABLE ": allocation_offset is %" PRIu64 ", not a multiple of 8 below 2^32",
                    switches->allocation_offset);
    }
    return LW_OK;
}

static void settle_limit(uint64_t *limit, uint64_t if_zero, uint64_t most) {
    if (*limit == 0) *limit = if_zero;
    if (*limit > most) *limit = most;
}

// A plugin may have been built when this number was the only way to say these things.
static void add_what_dlpack_type_implies(lw_capabilities *capabilities) {
    capabilities->host_memory |= capabilities->dlpack_type == LW_DLPACK_CPU;
    capabilities->cuda_memory |= capabilities->dlpack_type == LW_DLPACK_CUDA;
    capabilities->numbered_streams |= capabilities->dlpack_type == LW_DLPACK_CUDA;
}

lw_status capabilities_settle(lw_capabilities *capabilities, test_switches *switches) {
    *switches = (test_switches){0};
    TRY(read_overrides(capabilities, switches));
    add_what_dlpack_type_implies(capabilities);

    capabilities->model[sizeof capabilities->model - 1] = '\0';
    capabilities->identity[sizeof capabilities->identity - 1] = '\0';
    capabilities->family[sizeof capabilities->family - 1] = '\0';
    capabilities->gpu = capabilities->gpu != 0;
    capabilities->float64 = capabilities->float64 != 0;

    settle_limit(&capabilities->compute_units, 1, UINT32_MAX);
    settle_limit(&capabilities->memory_bytes, UINT64_C(1) << 30, MAX_MEMORY_BYTES);
    settle_limit(&capabilities->max_buffer_bytes, MAX_MEMORY_BYTES, capabilities->memory_bytes);
    settle_limit(&capabilities->max_group_size, 1, UINT32_MAX);
    for (int i = 0; i < 3; i++) settle_limit(&capabilities->max_groups[i], 65535, UINT32_MAX);
    settle_limit(&capabilities->max_argument_bytes, 1024, UINT32_MAX);
    settle_limit(&capabilities->max_product_extent, 0, INT64_MAX);
    settle_limit(&switches->epoch_limit, UINT32_MAX, UINT32_MAX);
    settle_limit(&switches->loaded_modules, LOADED_MODULES, UINT32_MAX);
    settle_limit(&switches->hot_microseconds, HOT_MICROSECONDS, UINT32_MAX);
    return LW_OK;
}
