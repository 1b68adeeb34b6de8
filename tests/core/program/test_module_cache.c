#include "core/base/errand.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <pthread.h>
#include <string.h>

static int sources_written;

static void write_counted(__attribute__((unused)) const void *context, text *source) {
    sources_written++;
    text_add(source, "source");
}

static kernel *get(int32_t key, const char *name) {
    kernel *found = NULL;
    assert_ok(kernel_get(device, &(kernel_request){&key, sizeof key, name, write_counted}, &found));
    return found;
}

LAZY_TEST(a_known_key_builds_no_source) {
    enum { KEYS = 500 };
    kernel *kernels[KEYS];
    sources_written = 0;
    for (int32_t key = 0; key < KEYS; key++) kernels[key] = get(key, "pass");
    for (int32_t key = 0; key < KEYS; key++) assert_ptr_equal(get(key, "pass"), kernels[key]);

    assert_int_equal(sources_written, KEYS);
    assert_int_equal(counter("compiles"), KEYS);
    assert_int_equal(counter("memory_cache_hits"), KEYS);
}

LAZY_TEST(loaded_modules_are_bounded_but_for_those_in_use) {
    kernel *held = get(-1, "pass");
    for (int32_t key = 0; key < 2000; key++) {
        kernel_release(get(key, "pass"));
        kernel_release(get(-2, "pass"));
        assert_true(lazy.modules <= 512);
    }

    assert_ptr_equal(get(-1, "pass"), held);
    assert_int_equal(counter("compiles"), 2002);
}

// The lazy driver runs a launch only when it is waited for, and so only if the unloading waits.
static bool launch_many_kernels(int number) {
    LW_AUTO(lw_buffer) *source = buffer_of_words(4, number, stream_of(device));
    LW_AUTO(lw_buffer) *copy = buffer_of_words(4, -1, stream_of(device));
    const launch_argument arguments[] = {{.buffer = copy, .written = true}, {.buffer = source}};

    for (int i = 0; i < 200; i++) {
        LW_AUTO(kernel) *found = NULL;
        if (kernel_of(device, (char[]){(char)('A' + i * number % 23), 0}, "pass", &found) !=
                LW_OK ||
            launch(stream_of(device), found, &(launch_shape){{1, 1, 1}, {1, 1, 1}}, 2, arguments) !=
                LW_OK)
            return false;
    }
    return first_word(copy, stream_of(device)) == number;
}

LAZY_TEST_WITH(modules_are_unloaded_safely_beside_launches_and_other_threads, "loaded_modules=2") {
    run_on_threads(4, launch_many_kernels);
    assert_true(counter("compiles") > 23);
}

LAZY_TEST(the_kernels_of_one_program_share_a_compile) {
    kernel *first = get(1, "first");
    assert_ptr_not_equal(get(1, "second"), first);
    assert_ptr_equal(get(1, "first"), first);
    assert_int_equal(counter("compiles"), 1);
}

LAZY_TEST(a_compile_error_carries_the_whole_log) {
    AUTO_TEXT(source);
    text_format(&source, "error%20000s\n", "in the last line");

    kernel *found = NULL;
    assert_error(kernel_of(device, source.data, "pass", &found), LW_ERROR_COMPILE,
                 "LAZY_BAD_SOURCE\nerror");
    assert_non_null(strstr(lw_error_message(), "in the last line"));
    assert_int_equal(counter("compiles"), 0);
}

LAZY_TEST(a_failure_is_not_cached) {
    kernel *found = NULL;
    lazy.loads_to_refuse = 1;
    assert_error(kernel_of(device, "source", "pass", &found), LW_ERROR_DRIVER, "LAZY_BAD_BINARY");
    assert_error(kernel_of(device, "source", "missing", &found), LW_ERROR_ARGUMENT,
                 "no such kernel");
    assert_ok(kernel_of(device, "source", "pass", &found));
}

static void write_key(const void *key, text *source) {
    text_add(source, key);
}

static kernel_request request_for(const char *source) {
    return (kernel_request){source, strlen(source), "pass", write_key, source};
}

LAZY_TEST(many_kernels_come_at_once_and_equal_keys_compile_once) {
    const kernel_request requests[] = {request_for("a"), request_for("b"), request_for("a"),
                                       request_for("c"), request_for("b")};
    kernel *known = NULL, *found[COUNT_OF(requests)];
    size_t failed = 0;
    assert_ok(kernel_get(device, &requests[3], &known));
    assert_ok(kernels_get(device, COUNT_OF(requests), requests, found, &failed));

    assert_ptr_not_equal(found[0], found[1]);
    assert_ptr_equal(found[0], found[2]);
    assert_ptr_equal(found[1], found[4]);
    assert_ptr_equal(found[3], known);
    assert_int_equal(counter("compiles"), 3);
}

LAZY_TEST_WITH(the_first_failure_among_many_is_named_and_none_is_held, "loaded_modules=1") {
    const kernel_request requests[] = {request_for("a"), request_for("a"), request_for("error one"),
                                       request_for("error two")};
    kernel *found[COUNT_OF(requests)];
    size_t failed = 0;
    kernel_release(get(1, "pass"));
    assert_ok(kernel_get(device, &requests[0], &found[0]));
    kernel_release(found[0]);

    assert_error(kernels_get(device, COUNT_OF(requests), requests, found, &failed),
                 LW_ERROR_COMPILE, "error one");
    assert_int_equal(failed, 2);
    assert_null(found[0]);

    kernel_release(get(2, "pass"));
    assert_int_equal(lazy.modules, 1);
}

enum { RACERS = 4 };
static pthread_barrier_t all_compiling;

static void meet_the_others(void) {
    pthread_barrier_wait(&all_compiling);
}

static bool get_the_same_kernel(__attribute__((unused)) int number) {
    kernel *found = NULL;
    return kernel_of(device, "source", "pass", &found) == LW_OK;
}

LAZY_TEST(threads_compile_side_by_side_and_one_module_is_kept) {
    pthread_barrier_init(&all_compiling, NULL, RACERS);
    lazy.during_compile = meet_the_others;
    run_on_threads(RACERS, get_the_same_kernel);
    pthread_barrier_destroy(&all_compiling);

    assert_int_equal(lazy.modules, 1);
}

static int32_t stop(void) {
    return 1;
}

LAZY_TEST(a_compiler_that_cannot_be_stopped_is_left_to_end_by_itself) {
    pthread_barrier_init(&all_compiling, NULL, 2);
    lazy.during_compile = meet_the_others;
    lw_set_interrupt_check(stop);

    kernel *found = NULL;
    assert_error(kernel_of(device, "source", "pass", &found), LW_ERROR_INTERRUPTED, "interrupted");
    lw_set_interrupt_check(NULL);

    meet_the_others();
    errands_finish();
    pthread_barrier_destroy(&all_compiling);
    assert_int_equal(counter("compiles"), 1);
    assert_int_equal(lazy.modules, 0);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
