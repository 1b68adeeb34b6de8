// lanewise ship: runs a program, and saves the kernels that it uses.
#include "tools/command.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static exit_code run_to_its_end(char **program) {
    (void)signal(SIGXFSZ, SIG_DFL); // The program would inherit that this is ignored.

    pid_t child = 0;
    int status = 0;
    int reason = posix_spawnp(&child, program[0], NULL, NULL, program, environ);
    if (reason == 0 && waitpid(child, &status, 0) < 0) reason = errno;
    if (reason != 0) return report_failure("cannot run %s: %s", program[0], strerror(reason));

    if (WIFSIGNALED(status))
        return report_failure("%s was ended by the signal %d, so kernels may be missing",
                              program[0], WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return report_failure("%s failed with the status %d, so kernels may be missing", program[0],
                              WEXITSTATUS(status));
    return EXIT_OK;
}

// Counts the entries of each subfolder. The standard output is left to the program.
static exit_code summarize(const char *folder, const char *program) {
    glob_t entries;
    if (chdir(folder) != 0 || glob("*/*.lanewise", 0, NULL, &entries) != 0)
        return report_failure("%s used no kernel, so %s has none", program, folder);

    char **paths = entries.gl_pathv;
    for (size_t first = 0, end = 0; first < entries.gl_pathc; first = end) {
        size_t length = strcspn(paths[first], "/");
        while (end < entries.gl_pathc && strncmp(paths[end], paths[first], length + 1) == 0) end++;

        (void)fprintf(stderr, "%s/%.*s has %zu kernel%s\n", folder, (int)length, paths[first],
                      end - first, end - first == 1 ? "" : "s");
    }
    globfree(&entries);
    return EXIT_OK;
}

static exit_code ship(const char *folder, const char *processors, char **program) {
    unsetenv("LANEWISE_SAVE_KERNELS");
    if (lw_save_kernels(folder, processors) != LW_OK) return report_library_failure();

    // The program may change its working folder.
    char absolute[PATH_MAX];
    if (!realpath(folder, absolute) || setenv("LANEWISE_SAVE_KERNELS", absolute, true) != 0 ||
        (processors && setenv("LANEWISE_PROCESSORS", processors, true) != 0))
        return report_failure("cannot save kernels in \"%s\": %s", folder, strerror(errno));

    exit_code code = run_to_its_end(program);
    return code == EXIT_OK ? summarize(folder, program[0]) : code;
}

static exit_code run_ship(int count, char **arguments) {
    const char *folder = NULL, *processors = NULL;
    int i = 0;
    for (; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "--processors") == 0 && i + 1 < count)
            processors = arguments[++i];
        else if (strncmp(arguments[i], "--", 2) == 0)
            return report_usage(&ship_command, "cannot take \"%s\"", arguments[i]);
        else if (folder)
            return report_usage(&ship_command, "put -- before the program \"%s\"", arguments[i]);
        else
            folder = arguments[i];
    }
    if (!folder) return report_usage(&ship_command, "a folder is missing");
    if (i + 1 >= count) return report_usage(&ship_command, "a program is missing");

    return ship(folder, processors, arguments + i + 1);
}

const command ship_command = {
    .name = "ship",
    .arguments = "FOLDER [--processors LIST] -- PROGRAM [ARGUMENT...]",
    .help = "Runs a program, and adds the kernels that it uses to a folder.\n"
            "With LANEWISE_KERNELS=FOLDER, the program then runs where there is no compiler.\n\n"
            "  --processors LIST   those that the host's kernels are for, parted by commas:\n"
            "                      x86-64, x86-64-v2, x86-64-v3, x86-64-v4, armv8-a or native.\n"
            "                      By default x86-64-v3,x86-64 or armv8-a\n\n"
            "For example:\n\n"
            "  lanewise ship kernels -- python program.py\n"
            "  LANEWISE_KERNELS=kernels python program.py",
    .run = run_ship,
};
