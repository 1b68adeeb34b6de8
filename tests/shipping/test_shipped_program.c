// `lanewise ship` saves the kernels of a program, which then runs with an empty PATH and no NVRTC.
// That program is this one, given a task. With COMPILE_ONLY, kernels do nothing.
#include "tests/shipping/folders.h"
#include "tests/tools/spawn.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The program

enum { LENGTH = 1 << 18 };

static int64_t count_of_name(const char *name) {
    int64_t value = -1;
    lw_device_counter(device, name, &value);
    return value;
}

// Has a kernel of built-in functions, one of a snippet, and a portable one.
static lw_array *compute(const char *task) {
    const char *names[] = {"x"};
    LW_AUTO(lw_array) *x = lw_eval(device, "astype(arange(1 << 18), float32) / 7", 0, NULL, NULL);
    LW_AUTO(lw_array) *waves = lw_eval(device, "sin(x) * x + 0.3", 1, names, &x);
    if (!waves || lw_evaluate(1, &waves) != LW_OK) return NULL;

    const char *snippet = strcmp(task, "usual") == 0
                              ? "float add(float a, float b) { return a + b; }"
                              : "float add(float a, float b) { return b + a; }";
    LW_AUTO(lw_function) *add = lw_function_create("add", snippet, 0, NULL);
    LW_AUTO(lw_operator) *sum = lw_operator_create(add, &(float){0}, 0);
    LW_AUTO(lw_array) *totals = lw_scan(sum, waves, 0, NULL);

    const char *source = "lw_kernel void mark(float *x) { x[lw_global_id(0)] *= 1.1f; }";
    LW_AUTO(lw_program) *program = lw_program_create(device, "mark", source, NULL);
    LW_AUTO(lw_kernel) *mark = lw_program_kernel(program, "mark", NULL);
    const lw_grid grid = {sizeof grid, 1, {4}, {1}};
    return lw_kernel_apply(mark, &grid, 1, &totals) == LW_OK ? lw_array_retain(totals) : NULL;
}

// Writes the result to the file "result", and prints where the kernels came from.
static int run_task(const char *task) {
    device = lw_device_open(NULL);
    lw_array *result = device ? compute(task) : NULL;
    bool has_worked = lw_save(result, "result") == LW_OK;
    if (has_worked)
        printf("%s, %" PRId64 " missed, %" PRId64 " compiled, %" PRId64 " interpreted\n",
               count_of_name("saved_kernel_hits") >= 3 ? "loaded" : "not loaded",
               count_of_name("saved_kernel_misses"), count_of_name("compiles"),
               count_of_name("interpreted_launches"));
    else
        (void)fprintf(stderr, "%s\n", lw_error_message());

    lw_array_release(result);
    lw_device_release(device);
    return !has_worked;
}

// The tests, which share one folder of kernels

static char self[PATH_MAX];
static const char all_loaded[] = "loaded, 0 missed, 0 compiled, 0 interpreted\n";

// Every OpenCL driver has a compiler, and PoCL's needs a linker.
static bool can_lack_compiler(void) {
    const char *backend = getenv("LANEWISE_BACKEND");
    return !backend || !strstr(backend, "opencl");
}

#define NEED_TO_LACK_COMPILER() skip_unless(can_lack_compiler(), "the driver has a compiler")
#define LANEWISE(...) spawn((launcher){"LANEWISE_CLI"}, ARGUMENTS(__VA_ARGS__))
#define WITH_SETTINGS(...) spawn((launcher){"ENV_PROGRAM"}, ARGUMENTS(__VA_ARGS__))

static outcome run_shipped(const char *task, const char *setting) {
    return WITH_SETTINGS(can_lack_compiler() ? "PATH=" : "UNUSED=", "LANEWISE_CC=",
                         "LANEWISE_NVRTC=absent", "LANEWISE_KERNELS=kernels", setting, self, task);
}

static void assert_result_is_as_expected(void) {
#ifndef COMPILE_ONLY
    size_t size = 0, expected_size = 0;
    char *found = read_file("result", &size), *expected = read_file("expected", &expected_size);
    assert_true(size == expected_size && size > LENGTH * sizeof(float));
    assert_memory_equal(found, expected, size);
    free(found);
    free(expected);
#endif
    assert_int_equal(unlink("result"), 0);
}

// The first run is an ordinary one, which also puts its kernels into the disk cache.
static int ship_program(void **state) {
    if (enter_scratch(state) != 0) return -1;

    assert_int_equal(WITH_SETTINGS("LANEWISE_CACHE_DIR=cache", self, "usual").code, 0);
    assert_int_equal(rename("result", "expected"), 0);

    outcome shipped = spawn((launcher){"LANEWISE_CLI", .environment = "LANEWISE_CACHE_DIR=cache"},
                            ARGUMENTS("ship", "kernels", "--", self, "usual"));
    assert_contains(shipped.errors, " kernels\n");
    assert_int_equal(shipped.code, 0);
    assert_result_is_as_expected();
    return 0;
}

TEST(a_shipped_program_gives_the_same_bits_from_a_read_only_folder) {
    set_modes("kernels/*", 0555);
    outcome ran = run_shipped("usual", "UNUSED=");
    set_modes("kernels/*", 0755);

    assert_prints(ran, all_loaded);
    assert_result_is_as_expected();
}

TEST(the_bits_are_the_same_on_the_oldest_processor) {
    assert_prints(run_shipped("usual", "LANEWISE_VECTORS=baseline"), all_loaded);
    assert_result_is_as_expected();
}

// With one thread, the host would scan by another kernel than with several.
TEST(other_numbers_of_compute_units_need_no_other_kernels) {
    NEED_TO_LACK_COMPILER();
    const char *const settings[] = {"LANEWISE_THREADS=1", "LANEWISE_THREADS=13",
                                    "LANEWISE_CAPABILITIES=compute_units=1"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        assert_prints(run_shipped("usual", settings[i]), all_loaded);
        assert_result_is_as_expected();
    }
}

TEST(a_kernel_that_was_not_saved_says_so_and_names_the_compiler) {
    NEED_TO_LACK_COMPILER();
    outcome ran = run_shipped("other", "UNUSED=");
    assert_complains(ran, 1, "this kernel was not saved in /");
    assert_true(strstr(ran.errors, "no C compiler was found") || strstr(ran.errors, "NVRTC"));
}

TEST(with_a_compiler_a_miss_is_counted_and_nothing_is_added) {
    size_t count = count_paths("kernels/*/*");
    outcome ran = WITH_SETTINGS("LANEWISE_KERNELS=kernels", self, "other");
    assert_int_equal(ran.code, 0);
    assert_null(strstr(ran.output, " 0 missed"));
    assert_result_is_as_expected();
    assert_int_equal(count_paths("kernels/*/*"), count);
}

TEST(a_damaged_kernel_is_named) {
    NEED_TO_LACK_COMPILER();
    for_each_path("kernels/*/*.lanewise", flip_a_bit);
    outcome ran = run_shipped("usual", "UNUSED=");
    for_each_path("kernels/*/*.lanewise", flip_a_bit);
    assert_complains(ran, 1, ".lanewise is damaged");
}

TEST(kernels_of_another_version_or_device_are_named) {
    NEED_TO_LACK_COMPILER();
    assert_int_equal(mkdir("foreign", 0755), 0);
    assert_complains(run_shipped("usual", "LANEWISE_KERNELS=foreign"), 1, "no kernels are saved");

    assert_int_equal(mkdir("foreign/0.0.1+cuda+sm_20-cuda12", 0755), 0);
    outcome ran = run_shipped("usual", "LANEWISE_KERNELS=foreign");
    assert_complains(ran, 1, "saved by another version of Lanewise");
    assert_contains(ran.errors, "it has 0.0.1+cuda+sm_20-cuda12");

    char path[64];
    (void)snprintf(path, sizeof path, "foreign/%s+cuda+sm_20-cuda12", lw_version());
    assert_int_equal(mkdir(path, 0755), 0);
    assert_complains(run_shipped("usual", "LANEWISE_KERNELS=foreign"), 1,
                     "saved for another device");
}

TEST(a_second_run_adds_its_kernels_to_the_first) {
    outcome again = LANEWISE("ship", "kernels", "--", self, "usual");
    assert_string_equal(again.output, all_loaded);

    assert_int_equal(LANEWISE("ship", "kernels", "--", self, "other").code, 0);
    assert_prints(run_shipped("other", "UNUSED="), all_loaded);
    assert_prints(run_shipped("usual", "UNUSED="), all_loaded);
}

TEST(the_command_reports_what_keeps_it_from_saving) {
    assert_complains(LANEWISE("ship"), 2, "a folder is missing");
    assert_complains(LANEWISE("ship", "new", "--"), 2, "a program is missing");
    assert_complains(LANEWISE("ship", "new", "python"), 2, "put -- before the program \"python\"");
    assert_complains(LANEWISE("ship", "new", "--", "./absent"), 1, "cannot run ./absent");
    assert_complains(LANEWISE("ship", "new", "--", "/bin/false"), 1, "failed with the status 1");
    assert_complains(LANEWISE("ship", "new", "--", "/bin/true", "", "--help"), 1, "used no kernel");
    assert_complains(LANEWISE("ship", "expected/new", "--", self), 1, "Not a directory");
}

int main(int count, char **arguments) {
    if (count == 2) return run_task(arguments[1]);
    if (!realpath("/proc/self/exe", self)) return EXIT_FAILURE;

    umask(022);
    setenv("ENV_PROGRAM", "/usr/bin/env", true);
    setenv("LANEWISE_CACHE_DIR", "", true);
    return run_all_tests(ship_program, leave_scratch);
}
