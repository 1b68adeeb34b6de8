#include "backends/host/compile.h"

#include "backends/host/targets.h"
#include "backends/host/workspace.h"
#include "backends/plugin.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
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
    "-std=gnu11 -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math "
    "--param=max-completely-peel-times=4 "
    "-fno-strict-aliasing -fPIC -shared -pipe -Werror=implicit-function-declaration";

// These keep chains of selects from becoming branches, which vectorise badly or not at all.
static const char gcc_flags[] =
    "-fno-tree-pre -fno-thread-jumps -fno-tree-loop-distribute-patterns";

// Without the second, a variable such as `step` would be bound to the C library's symbol.
static const char *const native_flags[] = {"-ffp-contract=fast", "-Wl,-Bsymbolic"};

enum { MAX_FLAGS = 128 };

struct compiler {
    bool is_found;
    lw_driver_error why_not;

    char path[PATH_MAX];
    uint64_t flags_hash;
    char *words; // What `flags` point into.
    size_t flag_count;
    const char *flags[MAX_FLAGS];
};

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

// Makes `path` absolute, as the process may change its folder. Links stay: ccache goes by its name.
static bool anchor(char path[PATH_MAX]) {
    if (path[0] == '/') return true;

    char folder[PATH_MAX];
    char relative[PATH_MAX];
    memcpy(relative, path, sizeof relative);
    return getcwd(folder, sizeof folder) &&
           snprintf(path, PATH_MAX, "%s/%s", folder, relative) < PATH_MAX;
}

static bool find_program(const char *name, char path[PATH_MAX]) {
    if (strchr(name, '/'))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && anchor(path) && is_program(path);

    const char *folders = secure_getenv("PATH");
    if (!folders) folders = "/usr/bin:/bin";

    while (*folders) {
        int length = (int)strcspn(folders, ":");
        bool fits = snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name) < PATH_MAX;
        if (length > 0 && fits && anchor(path) && is_program(path)) return true;
        folders += folders[length] ? length + 1 : length;
    }
    return false;
}

static bool choose_program(compiler *tool) {
    const char *chosen = secure_getenv("LANEWISE_CC");
    if (chosen && *chosen) {
        describe_failure(&tool->why_not,
                         "this kernel needs a C compiler, and \"%s\", which LANEWISE_CC names, was "
                         "not found",
                         chosen);
        return find_program(chosen, tool->path);
    }

    describe_failure(&tool->why_not,
                     "no C compiler was found, which snippets, raw kernels and "
                     "LANEWISE_COMPILE=always need: install gcc or clang and put it on PATH, or "
                     "name one in LANEWISE_CC");
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (find_program(names[i], tool->path)) return true;
    return false;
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

    tool->is_found = choose_program(tool);
    lw_status status = tool->is_found ? choose_flags(tool, error) : LW_OK;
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
    if (!tool->is_found) {
        snprintf(identity, size, "no compiler");
        return;
    }

    struct stat file = {0};
    stat(tool->path, &file);
    snprintf(identity, size, "%.200s of %lld bytes from %lld, flags %016" PRIx64, tool->path,
             (long long)file.st_size, (long long)file.st_mtime, tool->flags_hash);
}

const lw_driver_error *compiler_lack(const compiler *tool) {
    return tool->is_found ? NULL : &tool->why_not;
}

// A file of options may hold any.
static bool may_add_instructions(const char *flag) {
    static const char *const harmless[] = {"-mno-", "-mtune=", "-mprefer-"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (strncmp(flag, harmless[i], strlen(harmless[i])) == 0) return false;
    return strncmp(flag, "-m", 2) == 0 || flag[0] == '@';
}

static lw_status check_flags_keep_to(const char *level, const char *const *flags,
                                     lw_driver_error *error) {
    for (; *flags; flags++)
        if (may_add_instructions(*flags))
            return FAIL(error, LW_ERROR_ARGUMENT,
                        "code that is built with %s may not run on every %s processor: drop that "
                        "flag, or save kernels for the processor \"native\"",
                        *flags, level);
    return LW_OK;
}

static lw_status compile_in(const workspace *space, const compiler *tool,
                            const lw_driver_source *source, lw_driver_bytes *binary,
                            lw_driver_bytes *log, lw_driver_error *error) {
    if (source->option_count > MAX_FLAGS)
        return FAIL(error, LW_ERROR_ARGUMENT, "the compiler takes at most %d options", MAX_FLAGS);

    const char *target = GIVEN(source, target);
    char processor_flag[64] = THIS_PROCESSOR;
    if (is_level(target)) snprintf(processor_flag, sizeof processor_flag, "-march=%s", target);

    // The user's options come last, where they can name libraries too.
    const char *files[] = {"-x", "c", "-", "-x", "none", "-o", space->binary, "-lm"};
    const char *command[3 + 2 * MAX_FLAGS + COUNT_OF(native_flags) + COUNT_OF(files)] = {
        tool->path, processor_flag};
    const char **next = mempcpy(command + 2, tool->flags, tool->flag_count * sizeof *tool->flags);
    if (source->native) next = mempcpy(next, native_flags, sizeof native_flags);
    next = mempcpy(next, files, sizeof files);
    for (uint32_t i = 0; i < source->option_count; i++) *next++ = source->options[i];

    if (is_level(target)) TRY(check_flags_keep_to(target, command + 2, error));
    return workspace_build(space, command, source, binary, log, error);
}

lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    if (!tool->is_found) return FAIL(error, LW_ERROR_UNAVAILABLE, "%s", tool->why_not.message);

    workspace space;
    TRY(workspace_create(source, &space, error));

    lw_status status = compile_in(&space, tool, source, binary, log, error);
    workspace_remove(&space);
    return status;
}
