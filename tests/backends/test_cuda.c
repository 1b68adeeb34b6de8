// The CUDA backend and the real NVRTC, against the mock driver.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/backends/rig.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail_in(const char *call, CUresult code) {
    mock.failing_call = call;
    mock.failing_code = (int)code;
}

// The mock refuses each of these calls unless the primary context is current.
static void use_every_slot(void) {
    rig_open("cuda");
    rig_kernel built = rig_build(STORE_KERNEL("value"));

    lw_driver_memory *memory = NULL;
    uint64_t word = 5;
    assert_slot(memory_allocate, rig_device, 16, &memory);
    assert_slot(memory_fill, rig_stream, memory, 0, &word, sizeof word, 16);
    assert_slot(memory_write, rig_stream, memory, 0, &word, sizeof word);
    assert_slot(memory_copy, rig_stream, memory, 8, memory, 0, 8);
    assert_slot(memory_read, rig_stream, memory, 8, &word, sizeof word);
    assert_int_equal(rig_store(rig_stream, built.kernel, 1, memory, 0), LW_OK);

    lw_driver_event *event = NULL;
    double seconds = 0;
    assert_slot(event_record, rig_stream, &event);
    assert_slot(stream_wait, rig_stream, event);
    assert_slot(event_synchronize, event);
    assert_slot(event_elapsed, event, event, &seconds);

    driver.event_destroy(event);
    driver.memory_free(rig_device, memory);
    driver.module_unload(built.module);
    rig_close();
    assert_int_equal(mock.live_objects, 0);
}

ISOLATED_TEST(a_thread_without_a_context_is_left_without_one) {
    use_every_slot();
    assert_null(mock_current_context());
}

ISOLATED_TEST(the_callers_own_context_is_restored) {
    static int own_context;
    mock_push_context(&own_context);
    use_every_slot();
    assert_ptr_equal(mock_current_context(), &own_context);
}

ISOLATED_TEST(a_context_that_is_current_is_not_pushed_again) {
    mock_push_context(mock_primary_context());
    use_every_slot();
    assert_int_equal(mock.contexts_pushed, 0);
}

ISOLATED_TEST(the_capabilities_are_those_of_the_gpu) {
    rig_open("cuda");
    assert_string_equal(capabilities.model, "Mock H100");
    assert_string_equal(capabilities.family, "sm_90");
    assert_non_null(strstr(capabilities.identity, "NVRTC"));
    assert_true(capabilities.gpu && capabilities.groups_keep_running && capabilities.addresses);
    assert_int_equal(capabilities.shuffle_lanes, 32);
    assert_int_equal(capabilities.compute_units, 132);
    assert_int_equal(capabilities.max_groups[0], INT32_MAX);
    assert_int_equal(capabilities.local_memory_bytes, 48 << 10);
}

ISOLATED_TEST(a_known_gpu_gets_cubin_which_an_older_driver_takes) {
    mock.refuses_ptx = true;
    rig_open("cuda");
    rig_build(STORE_KERNEL("value"));
    assert_int_equal(mock.cubins_loaded, 1);
}

ISOLATED_TEST(a_gpu_newer_than_nvrtc_gets_ptx_without_contraction) {
    mock.architecture = 990;
    rig_open("cuda");

    char *source = rig_source(STORE_KERNEL("(float)value * (float)out[1] + (float)out[2]"));
    lw_driver_bytes ptx = {0};
    lw_driver_bytes log = {0};
    assert_slot(compile, rig_device, PORTABLE(source), &ptx, &log);
    assert_non_null(strstr(ptx.data, "mul.rn.f32"));
    assert_null(strstr(ptx.data, "fma."));
    free(source);

    lw_driver_module *module = NULL;
    assert_slot(module_load, rig_device, ptx.data, ptx.size, &module);
    assert_int_equal(mock.ptx_loaded, 1);
}

ISOLATED_TEST(code_that_does_not_load_names_both_versions) {
    mock.refuses_ptx = true;
    rig_open("cuda");

    char versions[64];
    snprintf(versions, sizeof versions, ", with a driver for CUDA %d.", CUDA_VERSION / 1000);
    lw_driver_module *module = NULL;
    assert_slot_fails(LW_ERROR_DRIVER,
                      "CUDA_ERROR_UNSUPPORTED_PTX_VERSION (222) on code from NVRTC", module_load,
                      rig_device, ".target", 7, &module);
    assert_non_null(strstr(failure.message, versions));
}

ISOLATED_TEST(an_nvrtc_of_a_later_major_version_is_not_used) {
    int32_t count = 0;
    mock.driver_version = 11080;
    rig_load("cuda");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "libnvrtc.so.11 was not found", device_count, true,
                      &count);
}

ISOLATED_TEST(a_gpu_older_than_nvrtc_is_a_reason) {
    int32_t count = 0;
    mock.architecture = 20;
    rig_load("cuda");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "cannot compile for sm_20", device_count, true, &count);
}

ISOLATED_TEST(a_driver_without_a_gpu_is_a_reason) {
    int32_t count = 0;
    fail_in("cuInit", CUDA_ERROR_NO_DEVICE);
    rig_load("cuda");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "cuInit failed with CUDA_ERROR_NO_DEVICE (100)",
                      device_count, true, &count);
}

ISOLATED_TEST(a_failure_names_the_call_and_the_code_and_leaves_nothing_behind) {
    rig_open("cuda");

    lw_driver_memory *memory = NULL;
    assert_slot_fails(LW_ERROR_MEMORY, "cuMemAlloc failed with CUDA_ERROR_OUT_OF_MEMORY (2)",
                      memory_allocate, rig_device, 1ULL << 40, &memory);

    lw_driver_event *event = NULL;
    fail_in("cuEventRecord", CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_slot_fails(LW_ERROR_DRIVER, "cuEventRecord failed with CUDA_ERROR_ILLEGAL_ADDRESS (700)",
                      event_record, rig_stream, &event);

    rig_close();
    assert_int_equal(mock.live_objects, 0);
    assert_null(mock_current_context());
}

ISOLATED_TEST(a_fill_of_eight_bytes_sets_its_range_and_no_more) {
    enum { COUNT = 50001 };
    static uint64_t elements[COUNT + 2];
    const uint64_t pattern = 0x0123456789abcdef;

    rig_open("cuda");
    lw_driver_memory *memory = NULL;
    assert_slot(memory_allocate, rig_device, sizeof elements, &memory);
    assert_slot(memory_fill, rig_stream, memory, 8, &pattern, 8, COUNT * sizeof pattern);
    assert_slot(memory_read, rig_stream, memory, 0, elements, sizeof elements);

    for (size_t i = 0; i < COUNT_OF(elements); i++)
        assert_int_equal(elements[i], i >= 1 && i <= COUNT ? pattern : 0);
}

static struct {
    unsigned groups[3];
    unsigned group_size[3];
    char *address;
    int32_t value;
} launched;

static void note_launch(const unsigned groups[3], const unsigned group_size[3], void **arguments) {
    memcpy(launched.groups, groups, sizeof launched.groups);
    memcpy(launched.group_size, group_size, sizeof launched.group_size);
    launched.address = *(char **)arguments[0];
    launched.value = *(int32_t *)arguments[1];
}

ISOLATED_TEST(a_launch_reaches_the_driver_as_it_was_asked_for) {
    mock.on_launch = note_launch;
    rig_open("cuda");
    rig_kernel built = rig_build(STORE_KERNEL("value"));
    lw_driver_memory *memory = NULL;
    assert_slot(memory_allocate, rig_device, 64, &memory);

    lw_driver_argument arguments[] = {{.memory = memory, .offset = 12}, {&(int32_t){-3}, 4}};
    lw_driver_launch launch = {sizeof launch, {7, 5, 3}, {8, 4, 2}, COUNT_OF(arguments), arguments};
    assert_slot(launch, rig_stream, built.kernel, &launch);

    assert_memory_equal(launched.groups, launch.groups, sizeof launch.groups);
    assert_memory_equal(launched.group_size, launch.group_size, sizeof launch.group_size);
    assert_ptr_equal(launched.address, (char *)memory + 12);
    assert_int_equal(launched.value, -3);
}

ISOLATED_TEST(a_faulty_source_is_explained_in_the_log) {
    rig_open("cuda");
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    assert_slot_fails(LW_ERROR_COMPILE, "nvrtcCompileProgram failed with NVRTC_ERROR_COMPILATION",
                      compile, rig_device, PORTABLE("int f() { return absent; }"), &binary, &log);
    assert_non_null(memmem(log.data, log.size, "\"absent\"", strlen("\"absent\"")));
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
