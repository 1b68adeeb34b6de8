#include "backends/host/compile.h"

#include "backends/plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#if defined(__x86_64__) || defined(__i386__)
#define THIS_PROCESSOR "-march=native"
#else
#define THIS_PROCESSOR "-mcpu=native"
#endif

// The two -fno-*-math flags change no result; without them sqrt and selects do not vectorise.
// Nor do loops over a pack once gcc has unrolled them, which the parameter keeps it from doing.
static const char standard_flags[] =
    "-std=gnu11 -O3 " THIS_PROCESSOR " -ffp-contract=off -fno-math-errno -fno-trapping-math "
    "--param=max-completely-peel-times=4 "
    "-fno-strict-aliasing -fPIC -shared -pipe -Werror=implicit-function-declaration";

// Partial redundancy elimination turns a chain of selects into branches, which do not vectorise.
static const char gcc_flags[] = "-fno-tree-pre";

// Without the second, a variable such as `step` would be bound to the C library's symbol.
static const char *const native_flags[] = {"-ffp-contract=fast", "-Wl,-Bsymbolic"};

enum { MAX_FLAGS = 128 };

struct compiler {
    char path[PATH_MAX];
    uint64_t flags_hash;
    char *words; // What `flags` point into.
    size_t flag_count;
    const char *flags[MAX_FLAGS];
};

// A private folder for one compile. The source goes in on standard input, so that no path shows
// in the log or in the binary.
typedef struct workspace {
    char folder[PATH_MAX - 16];
    char source[PATH_MAX];
    char binary[PATH_MAX];
    char log[PATH_MAX];
} workspace;

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

static bool find_program(const char *name, char path[PATH_MAX]) {
    if (strchr(name, '/'))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);

    const char *folders = secure_getenv("PATH");
    if (!folders) folders = "/usr/bin:/bin";

    while (*folders) {
        int length = (int)strcspn(folders, ":");
        bool fits = snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name) < PATH_MAX;
        if (length > 0 && fits && is_program(path)) return true;
        folders += folders[length] ? length + 1 : length;
    }
    return false;
}

static lw_status choose_program(compiler *tool, lw_driver_error *error) {
    const char *chosen = secure_getenv("LANEWISE_CC");
    if (chosen && *chosen) {
        if (find_program(chosen, tool->path)) return LW_OK;
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "LANEWISE_CC names the C compiler \"%s\", which was not found", chosen);
    }

    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (find_program(names[i], tool->path)) return LW_OK;
    return FAIL(error, LW_ERROR_UNAVAILABLE,
                "no C compiler was found: put cc, gcc or clang on PATH, or set LANEWISE_CC");
}

// Going by the name saves a process. A gcc that is not recognised only makes slower code.
static bool is_gcc(const compiler *tool) {
    char target[PATH_MAX];
    return realpath(tool->path, target) && strstr(strrchr(target, '/'), "gcc");
}

static lw_status choose_flags(compiler *tool, lw_driver_error *error) {
    const char *extra_flags = secure_getenv("LANEWISE_CFLAGS");
    char *words = NULL;
    if (asprintf(&words, "%s %s %s", standard_flags, is_gcc(tool) ? gcc_flags : "",
                 extra_flags ? extra_flags : "") < 0)
        return OUT_OF_HOST_MEMORY(error);
    tool->words = words;
    tool->flags_hash = XXH64(words, strlen(words), 0);

    for (const char *word; (word = strsep(&words, " \t\n"));) {
        if (tool->flag_count == MAX_FLAGS)
            return FAIL(error, LW_ERROR_ARGUMENT, "LANEWISE_CFLAGS has too many flags");
        if (*word) tool->flags[tool->flag_count++] = word;
    }
    return LW_OK;
}

lw_status compiler_find(compiler **out, lw_driver_error *error) {
    compiler *tool = calloc(1, sizeof *tool);
    if (!tool) return OUT_OF_HOST_MEMORY(error);

    lw_status status = choose_program(tool, error);
    if (status == LW_OK) status = choose_flags(tool, error);
    if (status != LW_OK) {
        compiler_destroy(tool);
        return status;
    }

    *out = tool;
    return LW_OK;
}

void compiler_destroy(compiler *tool) {
    if (tool) free(tool->words);
    free(tool);
}

// The file's size and date stand in for its version, which it would take a process to ask for.
void compiler_identify(const compiler *tool, char *identity, size_t size) {
    struct stat file = {0};
    stat(tool->path, &file);
    snprintf(identity, size, "%.200s of %lld bytes from %lld, flags %016" PRIx64, tool->path,
             (long long)file.st_size, (long long)file.st_mtime, tool->flags_hash);
}

static bool create_folder_in(const char *parent, workspace *space) {
    char absolute[PATH_MAX];
    if (!parent || !realpath(parent, absolute)) return false;

    int length = snprintf(space->folder, sizeof space->folder, "%s/lanewise-XXXXXX", absolute);
    return length < (int)sizeof space->folder && mkdtemp(space->folder);
}

static lw_status workspace_create(workspace *space, lw_driver_error *error) {
    if (!create_folder_in(secure_getenv("TMPDIR"), space) && !create_folder_in("/tmp", space))
        return FAIL(error, LW_ERROR_FILE, "the compiler needs a folder in TMPDIR or /tmp: %s",
                    strerror(errno));

    snprintf(space->source, sizeof space->source, "%s/kernel.c", space->folder);
    snprintf(space->binary, sizeof space->binary, "%s/kernel.so", space->folder);
    snprintf(space->log, sizeof space->log, "%s/log", space->folder);
    return LW_OK;
}

static void workspace_remove(const workspace *space) {
    unlink(space->source);
    unlink(space->binary);
    unlink(space->log);
    rmdir(space->folder);
}

static bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    if (!file) return false;

    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

// Leaves `bytes` alone if the file is missing or empty. A zero follows the last byte.
static bool read_file(const char *path, lw_driver_bytes *bytes) {
    FILE *file = fopen(path, "re");
    if (!file) return false;

    struct stat facts;
    size_t size = fstat(fileno(file), &facts) == 0 ? (size_t)facts.st_size : 0;
    char *data = size > 0 ? calloc(size + 1, 1) : NULL;
    bool whole = data && fread(data, 1, size, file) == size;
    fclose(file);

    if (whole) {
        *bytes = (lw_driver_bytes){data, size};
    } else {
        free(data);
    }
    return whole;
}

// This process's environment, but with `temporary` for TMPDIR and with messages in plain ASCII.
static const char **compiler_environment(const char *temporary) {
    size_t count = 0;
    while (environ && environ[count]) count++;

    const char **variables = calloc(count + 3, sizeof *variables);
    if (!variables) return NULL;

    const char **next = variables;
    *next++ = temporary;
    *next++ = "LC_ALL=C";
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "TMPDIR=", 7) != 0 && strncmp(environ[i], "LC_ALL=", 7) != 0)
            *next++ = environ[i];
    return variables;
}

// Returns 0, or an errno.
static int spawn(const char *const *command, const workspace *space, pid_t *child) {
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "TMPDIR=%s", space->folder);
    const char **environment = compiler_environment(temporary);
    if (!environment) return ENOMEM;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, space->source, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, space->log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

    // A compiler that inherited an ignored SIGCHLD could not wait for its own children.
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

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
    while (waitpid(child, &outcome, 0) < 0)
        if (errno != EINTR) return 0;
    return outcome;
}

static lw_status compile_in(const workspace *space, const compiler *tool,
                            const lw_driver_source *source, lw_driver_bytes *binary,
                            lw_driver_bytes *log, lw_driver_error *error) {
    if (!write_file(space->source, source->text))
        return FAIL(error, LW_ERROR_FILE, "cannot write %s: %s", space->source, strerror(errno));

    if (source->option_count > MAX_FLAGS)
        return FAIL(error, LW_ERROR_ARGUMENT, "the compiler takes at most %d options", MAX_FLAGS);

    // The user's options come last, where they can name libraries too.
    const char *files[] = {"-x", "c", "-", "-x", "none", "-o", space->binary, "-lm"};
    const char *command[2 + 2 * MAX_FLAGS + COUNT_OF(native_flags) + COUNT_OF(files)] = {
        tool->path};
    const char **next = mempcpy(command + 1, tool->flags, tool->flag_count * sizeof *tool->flags);
    if (source->native) next = mempcpy(next, native_flags, sizeof native_flags);
    next = mempcpy(next, files, sizeof files);
    for (uint32_t i = 0; i < source->option_count; i++) *next++ = source->options[i];

    pid_t child = 0;
    int failure = spawn(command, space, &child);
    if (failure)
        return FAIL(error, LW_ERROR_DRIVER, "posix_spawn of %s failed: %s", tool->path,
                    strerror(failure));

    int outcome = wait_for(child);
    read_file(space->log, log);
    if (WIFSIGNALED(outcome))
        return FAIL(error, LW_ERROR_DRIVER, "%s was ended by signal %d", tool->path,
                    WTERMSIG(outcome));
    if (outcome != 0 || !read_file(space->binary, binary))
        return FAIL(error, LW_ERROR_COMPILE, "%s could not build the kernel", tool->path);
    return LW_OK;
}

lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    workspace space;
    TRY(workspace_create(&space, error));

    lw_status status = compile_in(&space, tool, source, binary, log, error);
    workspace_remove(&space);
    return status;
}
