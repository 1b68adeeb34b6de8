// A real backend across fork and exit.
#include "tests/core/fixtures.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Not static, so that the compiler keeps it and a leak checker finds it.
lw_buffer *kept_to_the_end;

static int exit_status_of(pid_t child) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status)) return -1;
    return WEXITSTATUS(status);
}

static int exit_with_live_handles(void) {
    device = lw_device_open(NULL);
    if (!device) return EXIT_FAILURE;

    kept_to_the_end = buffer_of_words(4096, 1, stream_of(device));
    lw_buffer_release(buffer_of_words(8192, 2, stream_of(device)));
    return first_word(kept_to_the_end, stream_of(device)) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int fork_and_then_open(void) {
    if (lw_backend_count() == 0) return EXIT_FAILURE;

    pid_t child = fork();
    if (child == 0) _exit(exit_with_live_handles());
    return exit_status_of(child);
}

// Runs this program again in one of the roles above, and checks that it succeeds in silence.
static void assert_role_is_silent(const char *role) {
    char program[PATH_MAX];
    int output[2];
    assert_non_null(realpath("/proc/self/exe", program));
    assert_int_equal(pipe(output), 0);

    pid_t child = fork();
    if (child == 0) {
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        execl(program, program, role, (char *)NULL);
        _exit(EXIT_FAILURE);
    }

    char printed[1024] = {0};
    close(output[1]);
    assert_true(read(output[0], printed, sizeof printed - 1) >= 0);
    close(output[0]);

    assert_string_equal(printed, "");
    assert_int_equal(exit_status_of(child), EXIT_SUCCESS);
}

TEST(an_exit_with_live_handles_is_silent) {
    assert_role_is_silent("exit");
}

TEST(a_child_forked_before_any_device_can_open_one) {
    assert_role_is_silent("fork");
}

static bool is_refused_for_the_fork(bool failed) {
    return failed && lw_error_status() == LW_ERROR_UNAVAILABLE &&
           strstr(lw_error_message(), "fork");
}

static bool everything_is_refused(lw_buffer *buffer) {
    int32_t word = 0;
    return is_refused_for_the_fork(lw_buffer_read(buffer, 0, &word, 4, stream_of(device))) &&
           is_refused_for_the_fork(!lw_buffer_create(device, 4)) &&
           is_refused_for_the_fork(!lw_stream_create(device)) &&
           is_refused_for_the_fork(!lw_event_record(stream_of(device))) &&
           is_refused_for_the_fork(lw_stream_synchronize(stream_of(device))) &&
           is_refused_for_the_fork(!lw_device_open(lw_device_name(device)));
}

TEST(a_child_keeps_the_host_or_gets_errors_and_the_parent_works_on) {
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(4096, 3, stream_of(device));

    pid_t child = fork();
    if (child == 0) {
        bool as_expected = strcmp(lw_device_name(device), "host:0") == 0
                               ? first_word(buffer, stream_of(device)) == 3
                               : everything_is_refused(buffer);
        lw_buffer_release(buffer);
        lw_device_release(device);
        _exit(as_expected ? EXIT_SUCCESS : EXIT_FAILURE);
    }

    assert_int_equal(exit_status_of(child), EXIT_SUCCESS);
    assert_int_equal(first_word(buffer, stream_of(device)), 3);
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "exit") == 0) return exit_with_live_handles();
    if (count > 1 && strcmp(arguments[1], "fork") == 0) return fork_and_then_open();

    return run_all_tests(open_device, close_device);
}
