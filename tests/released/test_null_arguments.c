// Every exported function, with NULL for each of its handles and pointers in turn. null_calls.py
// writes the calls from the headers, so a new function is among them at once.
#include "tests/support/harness.h"

#include <lanewise/driver.h>
#include <lanewise/lanewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const char earlier[] = "an earlier failure";
static int wrong_count;

static void judge(const char *call, bool has_failed, bool is_message_right) {
    if (has_failed && is_message_right) return;

    print_error("%s: %s\n", call, has_failed ? lw_error_message() : "no failure");
    wrong_count++;
}

static void judge_passing_on(const char *call, bool has_failed) {
    judge(call, has_failed,
          lw_error_status() == LW_ERROR_FORMAT && strcmp(lw_error_message(), earlier) == 0);
}

// The message names the call, which is what `call` starts with.
static void judge_refusal(const char *call, bool has_failed) {
    const char *message = lw_error_message();
    judge(call, has_failed,
          lw_error_status() == LW_ERROR_ARGUMENT && strstr(message, "NULL") &&
              strncmp(message, call, strcspn(call, "(")) == 0);
}

#define AFTER_A_FAILURE(...) (lw_error_set(LW_ERROR_FORMAT, earlier), (__VA_ARGS__))
#define PASSES_ON(...) judge_passing_on(#__VA_ARGS__, AFTER_A_FAILURE(__VA_ARGS__))
#define REFUSES(...) judge_refusal(#__VA_ARGS__, AFTER_A_FAILURE(__VA_ARGS__))

// Zeros, which serve as any output.
#define ROOM ((void *)(int64_t[LW_MAX_DIMS]){0})

TEST(a_null_handle_keeps_the_earlier_error_and_a_null_pointer_is_named) {
    const int64_t shape[] = {1};
    const lw_grid grid = {sizeof grid, 1, {1}, {1}};
    const lw_dtype pair = lw_dtype_struct("pair", 1, (lw_field[]){{"first", LW_FLOAT32}});
    const char *source = "lw_kernel void first(float *x) { x[0] = 1; }";

    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_event) *event = lw_event_record(stream);
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, 64);
    LW_AUTO(lw_buffer) *shared = lw_buffer_create_shared(device, 64);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *array = lw_empty(device, LW_FLOAT32, 1, shape);
    LW_AUTO(lw_array) *shared_array = lw_empty_shared(device, LW_FLOAT32, 1, shape);
    LW_AUTO(lw_operator) *op = lw_operator_find("sum", LW_FLOAT32);
    LW_AUTO(lw_function) *function =
        lw_function_create("first", "float first(float a, float b) { return a; }", 0, NULL);
    LW_AUTO(lw_program) *program = lw_program_create(device, "first", source, NULL);
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "first", NULL);
    LW_AUTO(lw_launch) *launch = lw_launch_create(kernel, &grid, 1, &LW_BUFFER(buffer, 0));
    LW_AUTO(lw_recording) *recording = lw_record_begin(1, &array);
    assert_ok(lw_record_end(recording, 0, NULL));

    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", memfd_create("array", MFD_CLOEXEC));
    assert_ok(lw_save(one, path));
    LW_AUTO(lw_reader) *reader = lw_reader_open(path, NULL);
    assert_string_equal(lw_error_message(), "");

#include "null_calls.h"

    assert_int_equal(wrong_count, 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
