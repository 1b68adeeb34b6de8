#include "tests/tools/spawn.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 16 };

static void redirect(int descriptor, const char *path, int flags) {
    int file = open(path, flags, 0600);
    if (file < 0 || dup2(file, descriptor) < 0) _exit(126);
}

static void become_program(launcher how, const char *program, const char *const *arguments) {
    const char *command[MAX_ARGUMENTS] = {program};
    for (int i = 0; arguments[i] && i + 2 < MAX_ARGUMENTS; i++) command[i + 1] = arguments[i];

    redirect(STDIN_FILENO, how.input ? how.input : "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, how.output ? how.output : "output", O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, "errors", O_WRONLY);
    if (how.environment) putenv((char *)how.environment);

    execv(program, (char *const *)command);
    _exit(127);
}

outcome spawn(launcher how, const char *const *arguments) {
    static outcome last;
    const char *program = getenv(how.variable);
    if (!program) fail_msg("%s must hold the path of the program to test", how.variable);

    write_file("output", "", 0);
    write_file("errors", "", 0);
    pid_t child = fork();
    if (child == 0 && program) become_program(how, program, arguments);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));

    free(last.output);
    free(last.errors);
    last = (outcome){WEXITSTATUS(status), read_file("output", NULL), read_file("errors", NULL)};
    return last;
}

void assert_contains(const char *text, const char *fragment) {
    if (!strstr(text, fragment)) fail_msg("\"%s\" is not in:\n%s", fragment, text);
}

void assert_prints(outcome ran, const char *output) {
    assert_string_equal(ran.errors, "");
    assert_string_equal(ran.output, output);
    assert_int_equal(ran.code, 0);
}

void assert_complains(outcome ran, int code, const char *fragment) {
    assert_contains(ran.errors, fragment);
    assert_string_equal(ran.output, "");
    assert_int_equal(ran.code, code);
}
