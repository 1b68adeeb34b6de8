#include "backends/opencl/devices.h"

#include "backends/container.h"
#include "backends/opencl/pocl.h"
#include "backends/plugin.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 128 };

// PoCL installs 15 signal handlers as soon as it is asked for devices, of whatever type. So the
// list grows in two steps, of which the first leaves PoCL alone and finds the others' GPUs.
static pthread_once_t first_step = PTHREAD_ONCE_INIT;
static pthread_once_t second_step = PTHREAD_ONCE_INIT;

static lw_status start_status;
static lw_driver_error start_error;
static cl_platform_id platforms[MAX_PLATFORMS];
static cl_uint platform_count;
static listed_device devices[MAX_DEVICES];
static int32_t first_step_count;
static int32_t listed_count;

static platform_maker maker_of(cl_platform_id platform) {
    char name[256] = "";
    opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);

    if (strstr(name, "Portable Computing Language")) return MAKER_POCL;
    return strstr(name, "NVIDIA CUDA") ? MAKER_NVIDIA : MAKER_OTHER;
}

// A simulator may answer to every type.
static bool is_listed(cl_device_id id) {
    for (int32_t i = 0; i < listed_count; i++)
        if (devices[i].id == id) return true;
    return false;
}

// A platform that fails has no devices, and must not hide those of the others.
static void list_devices(cl_platform_id platform, cl_device_type type) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (opencl.clGetDeviceIDs(platform, type, MAX_DEVICES, ids, &count) != CL_SUCCESS) return;

    for (cl_uint i = 0; i < count && listed_count < MAX_DEVICES; i++)
        if (!is_listed(ids[i]))
            devices[listed_count++] = (listed_device){platform, ids[i], maker_of(platform)};
}

static lw_status list_platforms(lw_driver_error *error) {
    TRY(opencl_load(error));

    cl_int code = opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && platform_count == 0))
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "the ICD loader found no OpenCL platform: install a GPU's driver, or PoCL");

    if (platform_count > MAX_PLATFORMS) platform_count = MAX_PLATFORMS;
    return opencl_check(code, "clGetPlatformIDs", error);
}

static void list_gpus_but_pocls(void) {
    start_status = list_platforms(&start_error);
    if (start_status != LW_OK) return;

    for (cl_uint i = 0; i < platform_count; i++)
        if (maker_of(platforms[i]) != MAKER_POCL) list_devices(platforms[i], CL_DEVICE_TYPE_GPU);
    first_step_count = listed_count;
}

// PoCL starts a thread for each processor of the machine, and only a variable tells it otherwise.
static void limit_pocls_threads(void) {
    uint64_t processors = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t allowed = container_processors(processors);
    if (allowed == processors) return;

    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, allowed);
    setenv("POCL_MAX_PTHREAD_COUNT", number, false);
}

static void list_the_rest(void) {
    for (cl_uint i = 0; i < platform_count; i++) {
        if (maker_of(platforms[i]) != MAKER_POCL) continue;

        limit_pocls_threads();
        list_devices(platforms[i], CL_DEVICE_TYPE_GPU);
    }

    for (cl_uint i = 0; i < platform_count; i++) {
        list_devices(platforms[i], CL_DEVICE_TYPE_CPU);
        list_devices(platforms[i], CL_DEVICE_TYPE_ACCELERATOR);
    }
}

lw_status devices_count(int32_t gpus_only, int32_t *count, lw_driver_error *error) {
    *count = 0;
    if (gpus_only && pocl_is_alone()) return LW_OK;

    pthread_once(&first_step, list_gpus_but_pocls);
    if (start_status != LW_OK) {
        *error = start_error;
        return start_status;
    }

    if (!gpus_only) pthread_once(&second_step, list_the_rest);
    *count = gpus_only ? first_step_count : listed_count;
    return LW_OK;
}

lw_status devices_get(int32_t index, listed_device *device, lw_driver_error *error) {
    int32_t count = 0;
    TRY(devices_count(true, &count, error));
    if (index >= count) TRY(devices_count(false, &count, error));
    if (index < 0 || index >= count)
        return FAIL(error, LW_ERROR_UNAVAILABLE, "there is no OpenCL device %d", index);

    *device = devices[index];
    return LW_OK;
}

#define QUERY(device, name, place)                                                                 \
    opencl_check(opencl.clGetDeviceInfo((device)->id, name, sizeof(place), &(place), NULL),        \
                 "clGetDeviceInfo(" #name ")", error)

static lw_status describe_names(const listed_device *device, lw_capabilities *known,
                                lw_driver_error *error) {
    char name[1024];
    char driver[1024];
    char platform[1024];
    TRY(QUERY(device, CL_DEVICE_NAME, name));
    TRY(QUERY(device, CL_DRIVER_VERSION, driver));
    TRY(CALL(error, clGetPlatformInfo, device->platform, CL_PLATFORM_VERSION, sizeof platform,
             platform, NULL));

    snprintf(known->model, sizeof known->model, "%.127s", name);
    snprintf(known->identity, sizeof known->identity, "%.160s; driver %.100s; %.220s", name, driver,
             platform);
    return LW_OK;
}

static lw_status describe_memory(const listed_device *device, lw_capabilities *known,
                                 lw_driver_error *error) {
    size_t argument_bytes = 0;
    cl_uint alignment_bits = 0;
    TRY(QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, known->memory_bytes));
    TRY(QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, known->max_buffer_bytes));
    TRY(QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, known->local_memory_bytes));
    TRY(QUERY(device, CL_DEVICE_MAX_PARAMETER_SIZE, argument_bytes));
    TRY(QUERY(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, known->constant_bytes));
    TRY(QUERY(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits));

    known->max_argument_bytes = argument_bytes;
    known->offset_alignment = alignment_bits / 8;
    return LW_OK;
}

static lw_status describe_groups(const listed_device *device, lw_capabilities *known,
                                 lw_driver_error *error) {
    cl_uint compute_units = 0;
    cl_uint address_bits = 0;
    size_t group_size = 0;
    size_t group_extents[16] = {0};
    TRY(QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, compute_units));
    TRY(QUERY(device, CL_DEVICE_ADDRESS_BITS, address_bits));
    TRY(QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, group_size));
    TRY(QUERY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, group_extents));

    known->compute_units = compute_units;
    known->max_group_size = group_size < group_extents[0] ? group_size : group_extents[0];
    for (int axis = 0; axis < 3; axis++) known->max_group_extents[axis] = group_extents[axis];

    // OpenCL limits only the threads of a grid, to the device's size_t. These are NVIDIA's limits.
    bool narrow = address_bits < 64 && group_size > 1;
    known->max_groups[0] = narrow ? UINT32_MAX / group_size : INT32_MAX;
    known->max_groups[1] = UINT16_MAX;
    known->max_groups[2] = UINT16_MAX;
    return LW_OK;
}

static lw_status describe_kind(const listed_device *device, lw_capabilities *known,
                               lw_driver_error *error) {
    cl_device_type type = 0;
    TRY(QUERY(device, CL_DEVICE_TYPE, type));
    known->memory_barriers = 1;
    known->gpu = (type & CL_DEVICE_TYPE_CPU) == 0;
    snprintf(known->family, sizeof known->family, "%s", known->gpu ? "gpu" : "cpu");

    cl_device_fp_config doubles = 0;
    known->float64 = QUERY(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles) == LW_OK && doubles != 0;

    char extensions[16384];
    known->atomics64 = QUERY(device, CL_DEVICE_EXTENSIONS, extensions) == LW_OK &&
                       strstr(extensions, "cl_khr_int64_base_atomics") &&
                       strstr(extensions, "cl_khr_int64_extended_atomics");
    return LW_OK;
}

// NVIDIA's compiler takes inline PTX, and its groups are scheduled as CUDA's are.
static lw_status describe_nvidia(const listed_device *device, lw_capabilities *known,
                                 lw_driver_error *error) {
    cl_uint major = 0;
    cl_uint minor = 0;
    TRY(QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major));
    TRY(QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor));

    snprintf(known->family, sizeof known->family, "sm_%u%u-opencl", major, minor);
    known->shuffle_lanes = 32;
    known->groups_keep_running = 1;
    return LW_OK;
}

static void fit_container(lw_capabilities *known) {
    known->memory_bytes = container_memory_bytes(known->memory_bytes);
    known->compute_units = container_processors(known->compute_units);
    if (known->max_buffer_bytes > known->memory_bytes)
        known->max_buffer_bytes = known->memory_bytes;
}

lw_status device_describe(const listed_device *device, lw_capabilities *capabilities,
                          lw_driver_error *error) {
    lw_capabilities known = {.max_product_extent = INT32_MAX, .dlpack_type = LW_DLPACK_OPENCL};
    TRY(describe_names(device, &known, error));
    TRY(describe_memory(device, &known, error));
    TRY(describe_groups(device, &known, error));
    TRY(describe_kind(device, &known, error));
    if (!known.gpu) fit_container(&known);
    if (!known.gpu && device->maker == MAKER_POCL) TRY(pocl_check_linker(device->platform, error));
    if (device->maker == MAKER_NVIDIA) TRY(describe_nvidia(device, &known, error));

    publish_capabilities(capabilities, &known);
    return LW_OK;
}

bool device_rounds_correctly(const listed_device *device) {
    cl_device_fp_config floats = 0;
    opencl.clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    return (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

cl_uint device_nvidia_generation(const listed_device *device) {
    cl_uint major = 0;
    opencl.clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major,
                           NULL);
    return major;
}
