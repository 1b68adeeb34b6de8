// A sample of every kind of kernel compiles with one NVRTC for one GPU. The mock driver runs none.
//
// Usage: test_nvrtc_versions VERSION ARCHITECTURE, as in `12.8 120`, with that NVRTC on
// LD_LIBRARY_PATH.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/support/arrays.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static const char *wanted_version;
static int wanted_major;

static void assert_compiles(const char *text, lw_dtype dtype, int64_t length) {
    int64_t before = counter("compiles");
    lw_array *result = formula(text, keep(lw_empty(device, dtype, SHAPE(length))), NULL);
    assert_ok(lw_evaluate(1, &result));
    assert_true(counter("compiles") > before);
}

ARRAY_TEST(the_wanted_nvrtc_is_the_one_in_use) {
    char text[32];
    (void)snprintf(text, sizeof text, "libnvrtc.so.%d", wanted_major);
    void *nvrtc = dlopen(text, RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(nvrtc);

    int major = 0, minor = 0;
    ((int (*)(int *, int *))dlsym(nvrtc, "nvrtcVersion"))(&major, &minor);
    (void)snprintf(text, sizeof text, "%d.%d", major, minor);
    assert_string_equal(text, wanted_version);
}

ARRAY_TEST(maps_compile) {
    assert_compiles("2.5 * sin(x) + x", LW_FLOAT32, 1 << 20);
    assert_compiles("astype(x * x, bfloat16) + 1", LW_FLOAT16, 1 << 20);
    assert_compiles("exp(x) / x", LW_COMPLEX128, 1 << 20);
}

ARRAY_TEST(folds_compile) {
    assert_compiles("sum(x)", LW_FLOAT64, 1 << 26);
    assert_compiles("cumsum(x)", LW_FLOAT32, 1 << 26);
    assert_compiles("prod(x)", LW_COMPLEX64, 1000);
}

ARRAY_TEST(scatters_compile) {
    assert_compiles("bincount(x, 100)", LW_INT32, 1 << 20);
    assert_compiles("x[x > 0]", LW_FLOAT32, 1 << 20);
}

ARRAY_TEST(sorts_compile) {
    assert_compiles("sort(x)", LW_FLOAT32, 1000);
    assert_compiles("sort(x)", LW_FLOAT32, 1 << 20);
    assert_compiles("argsort(x)", LW_INT64, 1 << 20);
}

ARRAY_TEST(a_snippet_compiles) {
    const char *source = "typedef union { float value; int32_t bits; } pun;\n"
                         "int32_t f(int32_t x) { return (int32_t)((pun){.bits = 7 / x}).value; }";
    LW_AUTO(lw_function) *function = lw_function_create("f", source, 0, NULL);
    lw_array *x = keep(lw_empty(device, LW_INT32, SHAPE(1000)));
    assert_ok(lw_evaluate(ARRAYS(keep(lw_map(function, ARRAYS(x))))));
}

ARRAY_TEST(a_raw_kernel_compiles) {
    const char *source = "lw_kernel void f(float *total) {\n"
                         "    lw_barrier();\n"
                         "    lw_atomic_add(total, 1.0f);\n"
                         "}";
    LW_AUTO(lw_program) *program = lw_program_create(device, "sample", source, NULL);
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "f", NULL);
    assert_made(kernel);
}

// Under a driver for CUDA 13 such a GPU gets NVRTC 12, and the mock's cuBLAS may be 13.
TEST_FUNCTION(a_gpu_before_sm_75_never_gets_cublas_13) {
    lw_array *x = keep(lw_empty(device, LW_FLOAT32, SHAPE(8, 8)));
    keep(lw_matmul(x, x, NULL));
    assert_null(dlopen("libcublas.so.13", RTLD_NOW | RTLD_NOLOAD));
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    wanted_version = argv[1];
    wanted_major = (int)strtol(argv[1], NULL, 10);
    mock.architecture = (int)strtol(argv[2], NULL, 10);

    // The driver is of NVRTC's major version, unless the GPU itself rules out a later NVRTC.
    bool is_old = mock.architecture < 75;
    mock.driver_version = is_old ? 13000 : 1000 * wanted_major;

    const struct CMUnitTest old_tests[] = {
        cmocka_unit_test_teardown(a_gpu_before_sm_75_never_gets_cublas_13, release_kept)};
    return run_all_tests(open_device, close_device) +
           (is_old ? cmocka_run_group_tests(old_tests, open_device, close_device) : 0);
}
