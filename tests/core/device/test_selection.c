// The choice of a device, among stand-ins for the three standard backends.
#include "tests/core/lazy_driver.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct machine {
    int32_t cuda_devices;
    int32_t opencl_gpus;
    int32_t opencl_cpus;
    bool has_compiler;
    bool started_opencl_cpus;
} machine;

static machine present;

static lw_status count_or_lack(int32_t devices, const char *lacking, int32_t *count,
                               lw_driver_error *error) {
    *count = devices;
    (void)snprintf(error->message, sizeof error->message, "%s was not found", lacking);
    return devices > 0 ? LW_OK : LW_ERROR_UNAVAILABLE;
}

static lw_status count_cuda(__attribute__((unused)) int32_t gpus_only, int32_t *count,
                            lw_driver_error *error) {
    return count_or_lack(present.cuda_devices, "libcuda.so.1", count, error);
}

static lw_status count_opencl(int32_t gpus_only, int32_t *count,
                              __attribute__((unused)) lw_driver_error *error) {
    if (!gpus_only) present.started_opencl_cpus = true;
    *count = present.opencl_gpus + (gpus_only ? 0 : present.opencl_cpus);
    return LW_OK;
}

static lw_status count_host(int32_t gpus_only, int32_t *count, lw_driver_error *error) {
    *count = 0;
    return gpus_only ? LW_OK : count_or_lack(present.has_compiler, "cc", count, error);
}

static int register_stand_ins(__attribute__((unused)) void **state) {
    lw_driver drivers[] = {lazy_driver("cuda"), lazy_driver("opencl"), lazy_driver("host")};
    drivers[0].device_count = count_cuda;
    drivers[1].device_count = count_opencl;
    drivers[2].device_count = count_host;
    for (size_t i = 0; i < COUNT_OF(drivers); i++) assert_ok(lw_backend_register(&drivers[i]));
    return 0;
}

static int start_without_gpu(__attribute__((unused)) void **state) {
    unsetenv("LANEWISE_BACKEND");
    unsetenv("LANEWISE_CAPABILITIES");
    unsetenv("LANEWISE_PLUGIN_PATH");
    present = (machine){.opencl_cpus = 1, .has_compiler = true};
    return 0;
}

#define SELECTION_TEST(name) FIXTURE_TEST(name, start_without_gpu, NULL)

static void assert_opens(const char *name, const char *expected) {
    LW_AUTO(lw_device) *opened = lw_device_open(name);
    assert_made(opened);
    assert_string_equal(lw_device_name(opened), expected);
}

SELECTION_TEST(the_default_is_cuda_then_an_opencl_gpu_then_the_host_then_an_opencl_cpu) {
    present.cuda_devices = present.opencl_gpus = 1;
    assert_opens(NULL, "cuda:0");

    present.cuda_devices = 0;
    assert_opens("", "opencl:0");

    present.opencl_gpus = 0;
    assert_opens(NULL, "host:0");
    assert_false(present.started_opencl_cpus);

    present.has_compiler = false;
    assert_opens(NULL, "opencl:0");
}

SELECTION_TEST(without_any_device_each_backend_gives_its_reason) {
    present = (machine){0};
    assert_error(!lw_device_open(NULL), LW_ERROR_UNAVAILABLE, "libcuda.so.1 was not found");
    assert_non_null(strstr(lw_error_message(), "cc was not found"));
    assert_non_null(strstr(lw_error_message(), "\"opencl\" has no device"));
}

SELECTION_TEST(a_search_that_succeeds_leaves_the_last_error_alone) {
    lw_dtype_find("earlier");
    assert_opens(NULL, "host:0");
    assert_error(true, LW_ERROR_DTYPE, "earlier");
}

SELECTION_TEST(the_variable_stands_in_for_a_missing_name) {
    setenv("LANEWISE_BACKEND", "OpenCL", 1);
    assert_opens(NULL, "opencl:0");
    assert_opens("HOST:0", "host:0");

    setenv("LANEWISE_BACKEND", "", 1);
    assert_opens(NULL, "host:0");

    setenv("LANEWISE_BACKEND", "metal", 1);
    assert_error(!lw_device_open(NULL), LW_ERROR_UNAVAILABLE,
                 "LANEWISE_BACKEND: there is no backend \"metal\". Usable: host:0");
}

SELECTION_TEST(a_named_backend_that_is_unusable_is_an_error_and_no_fallback) {
    present.opencl_gpus = 1;
    assert_null(lw_device_open("cuda"));
    assert_string_equal(lw_error_message(), "lw_device_open: backend \"cuda\" is unusable: "
                                            "libcuda.so.1 was not found. Usable: opencl:0, host:0");
    assert_false(present.started_opencl_cpus);
}

SELECTION_TEST(opencl_cpus_are_offered_when_nothing_else_works) {
    present.has_compiler = false;
    assert_error(!lw_device_open("host"), LW_ERROR_UNAVAILABLE, "Usable: opencl:0");
}

SELECTION_TEST(an_opencl_gpu_opens_without_starting_the_cpus) {
    present.opencl_gpus = 1;
    assert_opens("opencl:0", "opencl:0");
    assert_false(present.started_opencl_cpus);

    assert_opens("opencl:1", "opencl:1");
}

SELECTION_TEST(an_index_beyond_the_devices_is_refused) {
    assert_error(!lw_device_open("host:9"), LW_ERROR_UNAVAILABLE,
                 "has 1 device, so there is no host:9. Usable: host:0");
    assert_error(!lw_device_open("host:4294967296"), LW_ERROR_UNAVAILABLE, "no host:4294967296");
}

SELECTION_TEST(a_malformed_name_is_refused_with_the_form_it_should_have) {
    const char *bad_indices[] = {"cuda:", "cuda:x", "cuda:-1", "cuda:0 ", "cuda:0:0"};
    for (size_t i = 0; i < COUNT_OF(bad_indices); i++) {
        assert_error(!lw_device_open(bad_indices[i]), LW_ERROR_ARGUMENT,
                     "as in cuda:0. Usable: host:0");
    }

    const char *bad_names[] = {"../x", ":0", "cuda,host",
                               "a_name_that_is_far_too_long_for_a_backend"};
    for (size_t i = 0; i < COUNT_OF(bad_names); i++) {
        assert_error(!lw_device_open(bad_names[i]), LW_ERROR_ARGUMENT,
                     "BACKEND:INDEX. Usable: host:0");
    }

    assert_error(!lw_device_open(" host"), LW_ERROR_ARGUMENT, "no spaces");
}

SELECTION_TEST(counting_devices_gives_all_of_them_or_the_reason) {
    int32_t count = -1;
    assert_ok(lw_backend_device_count("OPENCL", &count));
    assert_int_equal(count, 1);

    assert_error(lw_backend_device_count("cuda", &count), LW_ERROR_UNAVAILABLE, "libcuda.so.1");
    assert_int_equal(count, 0);

    present.opencl_cpus = 0;
    assert_error(lw_backend_device_count("opencl", &count), LW_ERROR_UNAVAILABLE, "no device");
}

int main(void) {
    return run_all_tests(register_stand_ins, NULL);
}
