// The host backend in unusual processes.
#include "tests/backends/rig.h"

#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void assert_kernels_work(void) {
    assert_int_equal(rig_result(rig_build(STORE_KERNEL("value * 2")), 21), 42);
}

static int thread_count(void) {
    struct dirent **entries = NULL;
    int count = scandir("/proc/self/task", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count - 2;
}

static void assert_faulty_source_fails_with_a_log(void) {
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    assert_slot_fails(LW_ERROR_COMPILE, "could not build", compile, rig_device, PORTABLE("?"),
                      &binary, &log);
    assert_true(log.size > 0);
    free(log.data);
}

static void launch_groups(rig_kernel built, uint32_t groups) {
    lw_driver_memory *out = NULL;
    assert_slot(memory_allocate, rig_device, groups * sizeof(int32_t), &out);
    assert_int_equal(rig_store(rig_stream, built.kernel, groups, out, 0), LW_OK);
    driver.memory_free(rig_device, out);
}

ISOLATED_TEST(a_missing_compiler_only_fails_compiles) {
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};

    unsetenv("LANEWISE_CC");
    setenv("PATH", "/nonexistent::", 1);
    rig_open("host");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "install gcc or clang", compile, rig_device,
                      PORTABLE(""), &binary, &log);

    setenv("LANEWISE_CC", "absent-cc", 1);
    rig_open("host");
    assert_slot_fails(LW_ERROR_UNAVAILABLE, "\"absent-cc\"", compile, rig_device, PORTABLE(""),
                      &binary, &log);
}

ISOLATED_TEST(a_compiler_found_by_a_relative_path_outlasts_a_change_of_folder) {
    char *path = NULL;
    assert_true(asprintf(&path, "usr/bin:%s", getenv("PATH")) > 0);
    setenv("PATH", path, 1);
    unsetenv("LANEWISE_CC");

    assert_int_equal(chdir("/"), 0);
    rig_open("host");
    assert_int_equal(chdir("/proc"), 0);
    assert_kernels_work();
}

ISOLATED_TEST(an_odd_temporary_folder_works_and_is_left_empty) {
    char folder[] = "/tmp/lanewise ü 数 'a\" $b;-XXXXXX";
    assert_non_null(mkdtemp(folder));
    setenv("TMPDIR", folder, 1);
    setenv("LANEWISE_CFLAGS", "-MD", 1); // The compiler then writes a file of its own.
    rig_open("host");
    assert_kernels_work();
    assert_faulty_source_fails_with_a_log();
    assert_int_equal(rmdir(folder), 0);
}

ISOLATED_TEST(a_missing_temporary_folder_is_passed_over) {
    setenv("TMPDIR", "/nonexistent", 1);
    rig_open("host");
    assert_kernels_work();
}

ISOLATED_TEST(compiling_works_with_sigchld_ignored) {
    signal(SIGCHLD, SIG_IGN);
    rig_open("host");
    assert_kernels_work();
    assert_faulty_source_fails_with_a_log();
}

ISOLATED_TEST(compiling_works_without_standard_input_and_output) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    rig_open("host");
    assert_kernels_work();
}

static void *build_and_check(void *number) {
    char source[256];
    snprintf(source, sizeof source, STORE_KERNEL("%d"), *(int *)number);
    assert_int_equal(rig_result(rig_build(source), 0), *(int *)number);
    return NULL;
}

ISOLATED_TEST(several_threads_compile_at_once) {
    rig_open("host");

    int numbers[] = {3, 5, 7, 11};
    pthread_t threads[COUNT_OF(numbers)];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, build_and_check, &numbers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) pthread_join(threads[i], NULL);
}

ISOLATED_TEST(loaded_modules_hold_no_file_descriptors) {
    rig_open("host");
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    assert_slot(compile, rig_device, PORTABLE("int probe;"), &binary, &log);

    struct rlimit few = {64, 64};
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &few), 0);

    lw_driver_module *previous = NULL;
    for (int i = 0; i < 200; i++) {
        lw_driver_module *module = NULL;
        assert_slot(module_load, rig_device, binary.data, binary.size, &module);
        assert_ptr_not_equal(module, previous);
        previous = module;
    }
}

ISOLATED_TEST(bytes_that_are_no_library_are_refused) {
    rig_open("host");
    lw_driver_module *module = NULL;
    assert_slot_fails(LW_ERROR_DRIVER, "dlopen", module_load, rig_device, "text", 4, &module);
}

ISOLATED_TEST(extra_flags_reach_the_compiler_and_the_identity) {
    rig_open("host");
    lw_capabilities plain = capabilities;

    setenv("LANEWISE_CFLAGS", " -DFIRST=40\t-DSECOND=2 ", 1);
    rig_open("host");
    assert_string_not_equal(capabilities.identity, plain.identity);
    assert_int_equal(rig_result(rig_build(STORE_KERNEL("FIRST + SECOND")), 0), 42);
}

ISOLATED_TEST(a_senseless_thread_count_is_refused) {
    static const char *const settings[] = {"0", "-1", "many", "4 ", "99999999999999999999"};
    rig_load("host");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        setenv("LANEWISE_THREADS", settings[i], 1);
        assert_slot_fails(LW_ERROR_ARGUMENT, "LANEWISE_THREADS", device_open, 0, &rig_device,
                          &capabilities);
    }
}

ISOLATED_TEST(threads_start_when_a_launch_needs_them) {
    int threads_before = thread_count();
    setenv("LANEWISE_THREADS", "5", 1);
    rig_open("host");
    assert_int_equal(capabilities.compute_units, 5);

    rig_kernel built = rig_build(STORE_KERNEL("value"));
    launch_groups(built, 1);
    assert_int_equal(thread_count(), threads_before);
    launch_groups(built, 1000);
#ifdef __SANITIZE_THREAD__
    threads_before++; // The sanitizer starts one of its own with the program's first.
#endif
    assert_int_equal(thread_count(), threads_before + 4);
}

ISOLATED_TEST(workers_take_no_signals) {
    setenv("LANEWISE_THREADS", "3", 1);
    rig_open("host");
    launch_groups(rig_build(STORE_KERNEL("value")), 1000);

    // A worker that took the signal would end the process.
    sigset_t user_signal;
    sigemptyset(&user_signal);
    sigaddset(&user_signal, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &user_signal, NULL);
    kill(getpid(), SIGUSR1);
    assert_int_equal(sigtimedwait(&user_signal, NULL, &(struct timespec){10, 0}), SIGUSR1);
}

static void *check_deep_kernel(void *built) {
    assert_int_equal(rig_result(*(rig_kernel *)built, 7), 7);
    return NULL;
}

ISOLATED_TEST(a_thread_with_a_small_stack_may_launch_a_kernel_with_a_large_one) {
    setenv("LANEWISE_THREADS", "1", 1);
    rig_open("host");
    rig_kernel built = rig_build("static int32_t deep(int32_t value) {\n"
                                 "    volatile int32_t elements[1 << 18];\n"
                                 "    for (int i = 0; i < 1 << 18; i++) elements[i] = i;\n"
                                 "    return elements[value];\n"
                                 "}\n" STORE_KERNEL("deep(value)"));

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    assert_int_equal(pthread_create(&thread, &attributes, check_deep_kernel, &built), 0);
    pthread_join(thread, NULL);
}

ISOLATED_TEST(the_callers_rounding_mode_neither_reaches_a_kernel_nor_is_lost) {
    rig_open("host");
    rig_kernel built = rig_build(STORE_KERNEL("(int32_t)(float)value"));

    fesetround(FE_UPWARD);
    assert_int_equal(rig_result(built, (1 << 24) + 1), 1 << 24);
    assert_int_equal(fegetround(), FE_UPWARD);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
