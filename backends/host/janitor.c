#include "backends/host/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// A compiler that is ending may still make a file, so the removal gets a second try.
static const char script[] = "trap '' TERM HUP INT; while read -r line; do :; done; "
                             "kill -s TERM -- -$$; "
                             "command -p rm -rf -- \"$1\" || command -p rm -rf -- \"$1\"";

static pid_t spawn(const char *folder, int input) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    close_other_files(&files);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const char *command[] = {"/bin/sh", "-c", script, "lanewise-janitor", folder, NULL};
    pid_t child = 0;
    int failure = posix_spawn(&child, command[0], &files, &attributes, (char *const *)command,
                              (char *[]){NULL});

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure ? 0 : child;
}

janitor janitor_start(const char *folder) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return (janitor){0};

    janitor started = {spawn(folder, ends[0]), ends[1]};
    close(ends[0]);
    if (!started.process) close(ends[1]);
    return started;
}

void janitor_dismiss(const janitor *watching) {
    if (!watching->process) return;

    // The application may have reaped one that has died, and its number be another's by now.
    if (waitpid(watching->process, NULL, WNOHANG) == 0) {
        kill(watching->process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(watching->process, NULL, 0));
    }
    close(watching->lifeline);
}
