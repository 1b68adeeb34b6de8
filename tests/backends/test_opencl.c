// The OpenCL backend with PoCL as its only platform, and with none.
#include "backends/opencl/log.h"
#include "tests/backends/rig.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int signal_handler_count(void) {
    int count = 0;
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0) continue;
        count += action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    }
    return count;
}

ISOLATED_TEST(no_platform_is_a_reason_and_other_backends_work) {
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    unsetenv("OCL_ICD_FILENAMES");

    assert_error(!lw_device_open("opencl"), LW_ERROR_UNAVAILABLE, "no OpenCL platform");
    assert_made(lw_device_open("host"));
}

ISOLATED_TEST(counting_gpus_leaves_pocl_alone) {
    int handlers = signal_handler_count();
    int32_t count = -1;
    rig_load("opencl");

    assert_slot(device_count, true, &count);
    assert_int_equal(count, 0);
    assert_int_equal(signal_handler_count(), handlers);

    assert_slot(device_count, false, &count);
    assert_true(count > 0);
}

ISOLATED_TEST(the_default_search_installs_no_signal_handler) {
    int handlers = signal_handler_count();
    unsetenv("LANEWISE_BACKEND");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);

    lw_device *found = lw_device_open(NULL);
    assert_made(found);
    assert_string_equal(lw_device_name(found), "host:0");
    assert_int_equal(signal_handler_count(), handlers);
}

ISOLATED_TEST(pocl_is_a_cpu_that_tells_its_true_group_size) {
    setenv("POCL_MAX_WORK_GROUP_SIZE", "128", 1);
    rig_open("opencl:0");

    assert_string_equal(capabilities.family, "cpu");
    assert_false(capabilities.gpu || capabilities.shuffle_lanes || capabilities.addresses);
    assert_int_equal(capabilities.max_group_size, 128);
}

// This is the way that every other platform takes.
ISOLATED_TEST(without_its_own_cache_pocl_gives_binaries_that_load) {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    rig_open("opencl:0");

    const char *source = "__kernel void nothing(void) {}";
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    assert_slot(compile, rig_device, PORTABLE(source), &binary, &log);
    assert_true(binary.size > strlen(source));

    assert_int_equal(rig_result(rig_build(STORE_KERNEL("value + 1")), 1), 2);
}

static void read_build_options(lw_driver_kernel *kernel, size_t size, char *options) {
    enum { KERNEL_PROGRAM = 0x1194, PROGRAM_BUILD_OPTIONS = 0x1182 }; // Those of CL/cl.h.
    void *opencl = dlopen("libOpenCL.so.1", RTLD_NOW);
    int (*ask_kernel)(void *, unsigned, size_t, void *, size_t *) =
        dlsym(opencl, "clGetKernelInfo");
    int (*ask_build)(void *, void *, unsigned, size_t, void *, size_t *) =
        dlsym(opencl, "clGetProgramBuildInfo");

    void *context, *id, *program;
    driver.device_native(rig_device, &context, &id);
    assert_false(
        ask_kernel(driver.kernel_native(kernel), KERNEL_PROGRAM, sizeof program, &program, NULL));
    assert_false(ask_build(program, id, PROGRAM_BUILD_OPTIONS, size, options, NULL));
}

// What other options than its own do to a binary is up to the vendor.
ISOLATED_TEST(a_native_binary_is_built_again_with_no_options) {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    rig_open("opencl:0");

    lw_driver_source source = {sizeof source, "__kernel void nothing(void) {}", .native = true};
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    lw_driver_module *module = NULL;
    lw_driver_kernel *kernel = NULL;
    assert_slot(compile, rig_device, &source, &binary, &log);
    assert_slot(module_load, rig_device, binary.data, binary.size, &module);
    assert_slot(kernel_find, module, "nothing", &kernel,
                &(lw_driver_limits){sizeof(lw_driver_limits)});

    char options[256] = "";
    read_build_options(kernel, sizeof options, options);
    assert_string_equal(options, "");
}

ISOLATED_TEST(a_failure_names_the_call_and_the_code) {
    rig_open("opencl:0");

    lw_driver_memory *memory = NULL;
    char bytes[16];
    assert_slot(memory_allocate, rig_device, 8, &memory);
    assert_slot_fails(LW_ERROR_DRIVER, "clEnqueueReadBuffer failed with CL_INVALID_VALUE (-30)",
                      memory_read, rig_stream, memory, 0, bytes, sizeof bytes);
}

ISOLATED_TEST(an_index_past_the_last_device_is_refused) {
    rig_load("opencl");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "no OpenCL device 99", device_open, 99, &rig_device,
                      &capabilities);
}

TEST(physical_lines_in_a_log_become_those_of_the_directives) {
    const char *source = "prelude\n"
                         "#line 1 \"broken\"\n"
                         "first\n"
                         "second\n"
                         "#line 40\n"
                         "fortieth\n"
                         "#line 1 \"lanewise\"\n"
                         "last";
    char *log = log_translate("<kernel>:1:2: note: before any directive\n"
                              "<kernel>:4:16: error: use of undeclared identifier 'missing'\n"
                              "    quoted <kernel>:4:\n"
                              "<kernel>:6:1: error: under the same name\n"
                              "other.h:4:1: note: in another file\n"
                              "<kernel>: without a line\n"
                              "<kernel>:8:3: error: at the end",
                              source);

    assert_string_equal(log, "<kernel>:1:2: note: before any directive\n"
                             "broken:2:16: error: use of undeclared identifier 'missing'\n"
                             "    quoted <kernel>:4:\n"
                             "broken:40:1: error: under the same name\n"
                             "other.h:4:1: note: in another file\n"
                             "<kernel>: without a line\n"
                             "lanewise:1:3: error: at the end");
    free(log);
}

ISOLATED_TEST(pocl_without_a_linker_is_refused_or_works) {
    setenv("PATH", "", 1);
    setenv("POCL_KERNEL_CACHE", "0", 1);
    LW_AUTO(lw_device) *opened = lw_device_open("opencl:0");
    if (!opened) {
        assert_error(true, LW_ERROR_UNAVAILABLE, "install binutils");
        return;
    }

    rig_open("opencl:0");
    assert_int_equal(rig_result(rig_build(STORE_KERNEL("value * 2")), 21), 42);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
