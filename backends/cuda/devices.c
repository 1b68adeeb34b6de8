#include "backends/cuda/devices.h"

#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

// Later drivers take more, but not 12.0.
enum { MAX_ARGUMENT_BYTES = 4096 };

lw_status devices_get(int32_t index, listed_device *device, lw_driver_error *error) {
    TRY(cuda_start(error));
    TRY(CALL(error, cuDriverGetVersion, &device->driver_version));
    TRY(CALL(error, cuDeviceGet, &device->id, index));

    int major = 0;
    int minor = 0;
    TRY(CALL(error, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
             device->id));
    TRY(CALL(error, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
             device->id));
    device->architecture = 10 * major + minor;

    device->tool = compiler_find(device->driver_version, device->architecture);
    return LW_OK;
}

lw_status devices_count_for_saved(UNUSED int32_t gpus_only, int32_t *count,
                                  lw_driver_error *error) {
    TRY(cuda_start(error));
    return CALL(error, cuDeviceGetCount, count);
}

lw_status devices_count(int32_t gpus_only, int32_t *count, lw_driver_error *error) {
    TRY(devices_count_for_saved(gpus_only, count, error));

    lw_status status = LW_OK;
    for (int32_t index = 0; index < *count; index++) {
        listed_device device;
        status = devices_get(index, &device, error);
        if (status == LW_OK && !is_found(&device.tool))
            status = FAIL(error, LW_ERROR_UNAVAILABLE, "%s", device.tool.why_not.message);
        if (status == LW_OK) break;
    }
    return status;
}

static void add_target(char *list, size_t size, int architecture, int major) {
    size_t length = strlen(list);
    snprintf(list + length, size - length, "%ssm_%d-cuda%d", length > 0 ? " " : "", architecture,
             major);
}

// A driver takes the code of each toolkit up to its own major version.
void device_list_targets(const listed_device *device, lw_driver_targets *out) {
    int newest = device->driver_version / 1000;
    for (int major = newest; major >= OLDEST_MAJOR; major--)
        add_target(out->runnable, sizeof out->runnable, device->architecture, major);

    add_target(out->saved, sizeof out->saved, device->architecture,
               is_found(&device->tool) ? device->tool.major : newest);
    out->missing_compiler = device->tool.why_not;
}

static lw_status describe_limits(CUdevice id, lw_capabilities *known, lw_driver_error *error) {
    const struct {
        CUdevice_attribute attribute;
        uint64_t *field;
    } limits[] = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &known->compute_units},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &known->max_group_size},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, &known->max_group_extents[2]},
        {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, &known->constant_bytes},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &known->max_groups[0]},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, &known->max_groups[1]},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, &known->max_groups[2]},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, &known->local_memory_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        int value = 0;
        TRY(CALL(error, cuDeviceGetAttribute, &value, limits[i].attribute, id));
        *limits[i].field = (uint64_t)value;
    }

    size_t memory_bytes = 0;
    TRY(CALL(error, cuDeviceTotalMem, &memory_bytes, id));
    known->memory_bytes = memory_bytes;
    known->max_buffer_bytes = memory_bytes;
    return LW_OK;
}

lw_status device_describe(const listed_device *device, lw_capabilities *capabilities,
                          lw_driver_error *error) {
    lw_capabilities known = {
        .gpu = 1,
        .float64 = 1,
        .shuffle_lanes = 32,
        .groups_keep_running = 1,
        .addresses = 1,
        .atomics64 = 1,
        .memory_barriers = 1,
        .max_argument_bytes = MAX_ARGUMENT_BYTES,
        .max_product_extent = INT32_MAX,
        .dlpack_type = LW_DLPACK_CUDA,
        .cuda_memory = 1,
        .numbered_streams = 1,
    };
    TRY(describe_limits(device->id, &known, error));
    TRY(CALL(error, cuDeviceGetName, known.model, sizeof known.model - 1, device->id));

    snprintf(known.family, sizeof known.family, "sm_%d", device->architecture);
    snprintf(known.identity, sizeof known.identity, "%s; driver %d; NVRTC %d.%d %s", known.model,
             device->driver_version, device->tool.major, device->tool.minor, device->tool.target);

    publish_capabilities(capabilities, &known);
    return LW_OK;
}
