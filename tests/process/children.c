#include "tests/process/children.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

int enter_scratch_with_cache(void **state) {
    return enter_scratch(state) | setenv("LANEWISE_CACHE_DIR", "cache", 1) |
           setenv("LANEWISE_COMPILE", "always", 1);
}

pid_t start_child(void (*work)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0) return child;

    EXPECT(open_device(NULL) == 0);
    work();
    exit(EXIT_SUCCESS);
}

void assert_child_succeeds(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED) skip();
    assert_int_equal(status, 0);
}

void in_child(void (*work)(void)) {
    assert_child_succeeds(start_child(work));
}

void fail_child(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: expected %s. The last error is %d: %s\n", file, line, condition,
            lw_error_status(), lw_error_message());
    _exit(EXIT_FAILURE);
}

void skip_child(const char *reason) {
    fprintf(stderr, "skipped: %s\n", reason);
    _exit(EXIT_SKIPPED);
}

bool failed_with(bool failed, lw_status status, const char *fragment) {
    return failed && lw_error_status() == status && strstr(lw_error_message(), fragment);
}

lw_array *sample(void) {
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_FLOAT32, 1, (int64_t[]){2}, (float[]){2, 4});
    return lw_eval(device, "x * 0.25 + 1234.5", 1, (const char *[]){"x"}, &x);
}

bool is_right(lw_array *result) {
    float elements[2] = {0};
    return lw_array_read(result, elements, sizeof elements) == LW_OK && elements[0] == 1235 &&
           elements[1] == 1235.5F;
}

static void run_sample(int64_t compiles) {
    LW_AUTO(lw_array) *result = sample();
    EXPECT(is_right(result) && lw_error_status() == LW_OK);
    EXPECT(counter("compiles") == compiles && counter("disk_cache_hits") == 1 - compiles);
}

void compiles_sample(void) {
    run_sample(1);
}

void finds_sample_cached(void) {
    run_sample(0);
}
