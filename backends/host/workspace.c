#include "backends/host/workspace.h"

#include "backends/host/load.h"
#include "backends/plugin.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// About what the files of a small kernel take together.
enum { BUILD_BYTES = 1 << 18 };

enum { WATCH_NANOSECONDS = 1000 * 1000 };

static bool create_folder_in(const char *parent, workspace *space) {
    char absolute[PATH_MAX];
    if (!parent || !realpath(parent, absolute)) return false;

    int length = snprintf(space->folder, sizeof space->folder, "%s/lanewise-XXXXXX", absolute);
    return length < (int)sizeof space->folder && mkdtemp(space->folder);
}

static bool sets(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

// As secure_getenv would.
static const char *chosen_parent(const char *const *environment) {
    for (; environment && *environment && !getauxval(AT_SECURE); environment++)
        if (sets(*environment, "TMPDIR")) return strchr(*environment, '=') + 1;
    return NULL;
}

lw_status workspace_create(const lw_driver_source *source, workspace *space,
                           lw_driver_error *error) {
    space->environment = GIVEN(source, environment);
    if (!space->environment) space->environment = (const char *const *)environ;

    if (!create_folder_in(chosen_parent(space->environment), space) &&
        !create_folder_in("/tmp", space))
        return FAIL(error, LW_ERROR_FILE, "the compiler needs a folder in TMPDIR or /tmp: %s",
                    strerror(errno));

    snprintf(space->source, sizeof space->source, "%s/kernel.c", space->folder);
    snprintf(space->binary, sizeof space->binary, "%s/kernel.so", space->folder);
    snprintf(space->log, sizeof space->log, "%s/log", space->folder);
    space->janitor = janitor_start(space->folder);
    return LW_OK;
}

// The known files go first, as that needs neither memory nor a descriptor.
static void remove_folder(const workspace *space) {
    unlink(space->source);
    unlink(space->binary);
    unlink(space->log);
    if (rmdir(space->folder) == 0) return;

    DIR *folder = opendir(space->folder);
    if (!folder) return;

    for (const struct dirent *file; (file = readdir(folder));)
        unlinkat(dirfd(folder), file->d_name, 0);
    closedir(folder);
    rmdir(space->folder);
}

void workspace_remove(const workspace *space) {
    remove_folder(space);
    janitor_dismiss(&space->janitor);
}

// Neither of these two uses stdio, whose buffers the exit of a forked child would flush.

static bool write_file(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return false;

    bool written = write_all(file, text, strlen(text));
    return close(file) == 0 && written;
}

// Leaves `bytes` alone if the file is missing or empty. A zero follows the last byte.
static lw_status read_file(const char *path, lw_driver_bytes *bytes, lw_driver_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return errno == ENOMEM ? OUT_OF_HOST_MEMORY(error) : LW_OK;

    struct stat facts;
    size_t size = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0;
    char *data = calloc(size + 1, 1);
    bool whole = data && size > 0 && TEMP_FAILURE_RETRY(read(file, data, size)) == (ssize_t)size;
    close(file);
    if (!data) return OUT_OF_HOST_MEMORY(error);

    if (whole) {
        *bytes = (lw_driver_bytes){data, size};
    } else {
        free(data);
    }
    return LW_OK;
}

// The `given` environment, but with `temporary` for TMPDIR and with messages in plain ASCII.
static const char **compiler_environment(const char *const *given, const char *temporary) {
    size_t count = 0;
    while (given && given[count]) count++;

    const char **variables = calloc(count + 3, sizeof *variables);
    if (!variables) return NULL;

    const char **next = variables;
    *next++ = temporary;
    *next++ = "LC_ALL=C";
    for (size_t i = 0; i < count; i++)
        if (!sets(given[i], "TMPDIR") && !sets(given[i], "LC_ALL")) *next++ = given[i];
    return variables;
}

// Returns 0, or an errno.
static int spawn(const char *const *command, const workspace *space, pid_t *child) {
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "TMPDIR=%s", space->folder);
    const char **environment = compiler_environment(space->environment, temporary);
    if (!environment) return ENOMEM;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, space->source, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, space->log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    close_other_files(&files);

    // What Ctrl-C means is for the application to say, so the compiler is in another process
    // group, and blocks a SIGINT that comes before it has. If it inherited an ignored SIGCHLD, it
    // could not wait for its own children.
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setpgroup(&attributes, space->janitor.process);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);

    int failure = posix_spawn(child, command[0], &files, &attributes, (char *const *)command,
                              (char *const *)environment);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

// The child's wait status. Where the application ignores SIGCHLD or reaps children itself, this
// still waits but learns nothing and gives 0: the binary's presence then tells what happened.
static int wait_for(pid_t child) {
    int outcome = 0;
    return TEMP_FAILURE_RETRY(waitpid(child, &outcome, 0)) < 0 ? 0 : outcome;
}

static bool is_running(pid_t child) {
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid;
}

// Returns when the child has ended, or has been killed with its own children for an interrupt.
static lw_status watch(pid_t child, pid_t group, lw_driver_check *is_interrupted,
                       lw_driver_error *error) {
    while (is_interrupted && is_running(child)) {
        if (is_interrupted()) {
            kill(-group, SIGKILL);
            wait_for(child);
            return INTERRUPTED(error);
        }
        nanosleep(&(struct timespec){.tv_nsec = WATCH_NANOSECONDS}, NULL);
    }
    return LW_OK;
}

// The compiler says so in its log, unless there is no room for that either.
static bool has_run_out_of_room(const workspace *space, const lw_driver_bytes *log) {
    const char *said = log->data ? log->data : "";
    if (strstr(said, "No space left") || strstr(said, "quota exceeded")) return true;

    struct statvfs disk;
    return statvfs(space->folder, &disk) == 0 && disk.f_bavail * disk.f_frsize < BUILD_BYTES;
}

static lw_status fail_writing(const workspace *space, int code, lw_driver_error *error) {
    if (code == ENOMEM) return OUT_OF_HOST_MEMORY(error);
    return FAIL(error, LW_ERROR_FILE,
                "%s in %s, where the compiler works; set TMPDIR to another folder", strerror(code),
                space->folder);
}

lw_status workspace_build(const workspace *space, const char *const *command,
                          const lw_driver_source *source, lw_driver_bytes *binary,
                          lw_driver_bytes *log, lw_driver_error *error) {
    if (!write_file(space->source, source->text)) return fail_writing(space, errno, error);

    pid_t child = 0;
    int failure = spawn(command, space, &child);
    if (failure == ENOMEM) return OUT_OF_HOST_MEMORY(error);
    if (failure)
        return FAIL(error, LW_ERROR_DRIVER, "posix_spawn of %s failed: %s", command[0],
                    strerror(failure));

    pid_t group = space->janitor.process ? space->janitor.process : child;
    TRY(watch(child, group, GIVEN(source, is_interrupted), error));
    int outcome = wait_for(child);
    TRY(read_file(space->log, log, error));
    if (WIFSIGNALED(outcome))
        return FAIL(error, LW_ERROR_DRIVER, "%s was ended by signal %d", command[0],
                    WTERMSIG(outcome));

    *binary = (lw_driver_bytes){0};
    if (outcome == 0) TRY(read_file(space->binary, binary, error));
    if (binary->data) return LW_OK;

    if (has_run_out_of_room(space, log)) return fail_writing(space, ENOSPC, error);
    return FAIL(error, LW_ERROR_COMPILE, "%s could not build the kernel", command[0]);
}
