// Which GPUs and drivers open without NVRTC, by the mock driver.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/shipping/folders.h"

#include <stdlib.h>
#include <string.h>

static int usual_driver;

static bool can_build(const char *name) {
    const char *source = "lw_kernel void mark(float *x) { x[0] = 1; }";
    LW_AUTO(lw_device) *gpu = lw_device_open(name);
    LW_AUTO(lw_program) *program = lw_program_create(gpu, "mark", source, NULL);
    LW_AUTO(lw_kernel) *mark = lw_program_kernel(program, "mark", NULL);
    return mark;
}

static void save_for(int architecture) {
    mock.architecture = architecture;
    unsetenv("LANEWISE_NVRTC");
    assert_ok(lw_save_kernels("kernels", "x86-64"));
    assert_true(can_build("cuda"));

    setenv("LANEWISE_NVRTC", "absent", true);
    assert_ok(lw_use_saved_kernels("kernels"));
}

static int save_for_sm_90(void **state) {
    if (enter_scratch(state) != 0) return -1;

    mock.driver_version = usual_driver;
    save_for(90);
    return 0;
}

#define GPU_TEST(name) FIXTURE_TEST(name, save_for_sm_90, leave_scratch)

GPU_TEST(without_saved_kernels_a_gpu_needs_nvrtc) {
    int32_t count = 0;
    assert_ok(lw_backend_device_count("cuda", &count));

    assert_ok(lw_use_saved_kernels(""));
    assert_error(lw_backend_device_count("cuda", &count), LW_ERROR_UNAVAILABLE, "LANEWISE_NVRTC");
    assert_error(!can_build("cuda"), LW_ERROR_UNAVAILABLE, "LANEWISE_NVRTC");
}

GPU_TEST(a_gpu_of_another_kind_opens_once_its_kernels_have_been_added) {
    mock.architecture = 80;
    int loaded = mock.cubins_loaded;
    assert_error(!can_build("cuda"), LW_ERROR_UNAVAILABLE, "saved for another device");
    assert_non_null(strstr(lw_error_message(), "+cuda+sm_90-cuda"));
    assert_non_null(strstr(lw_error_message(), "one of: sm_80-cuda"));
    assert_int_equal(mock.cubins_loaded, loaded);

    save_for(80);
    assert_true(can_build("cuda"));
    mock.architecture = 90;
    assert_true(can_build("cuda"));
}

GPU_TEST(the_default_device_is_the_gpu_only_if_it_has_kernels) {
    unsetenv("LANEWISE_BACKEND");
    for (mock.architecture = 80; mock.architecture <= 90; mock.architecture += 10) {
        LW_AUTO(lw_device) *chosen = lw_device_open(NULL);
        assert_made(chosen);
        assert_int_equal(strcmp(lw_device_name(chosen), "cuda:0") == 0, mock.architecture == 90);
    }
}

GPU_TEST(a_later_driver_takes_the_kernels_and_an_earlier_one_does_not) {
    mock.driver_version = usual_driver + 1000;
    assert_true(can_build("cuda"));

    mock.driver_version = 11080;
    assert_error(!can_build("cuda"), LW_ERROR_UNAVAILABLE, "saved for another device");
}

GPU_TEST(code_that_the_driver_refuses_is_a_miss_with_its_reason) {
    save_for(990);
    mock.refuses_ptx = true;
    assert_error(!can_build("cuda"), LW_ERROR_UNAVAILABLE, "does not load here");
    assert_non_null(strstr(lw_error_message(), "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"));
    mock.refuses_ptx = false;
}

int main(void) {
    usual_driver = mock.driver_version;
    setenv("LANEWISE_CACHE_DIR", "", true);
    return run_all_tests(NULL, NULL);
}
