#include "core/driver/plugin.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/driver/table.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FILE_PREFIX "lanewise-"
#define FILE_SUFFIX ".so"

// Empty if it could not be found.
static char own_folder[PATH_MAX];

// The loader may know the library by a relative path, which holds only until the first chdir.
__attribute__((constructor)) static void find_own_folder(void) {
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(own_folder, &library) || !realpath(library.dli_fname, path)) return;

    int folder_length = (int)(strrchr(path, '/') - path);
    int length = snprintf(own_folder, sizeof own_folder, "%.*s/lanewise", folder_length, path);
    if (length >= PATH_MAX) own_folder[0] = '\0';
}

// A walk over the folders to search.
typedef struct folder_walk {
    const char *rest_of_path;
    bool reached_own_folder;
    char folder[PATH_MAX];
} folder_walk;

static folder_walk folders(void) {
    const char *path = secure_getenv("LANEWISE_PLUGIN_PATH");
    return (folder_walk){.rest_of_path = path ? path : ""};
}

static bool next_folder(folder_walk *walk) {
    while (*walk->rest_of_path) {
        const char *entry = walk->rest_of_path;
        size_t length = strcspn(entry, ":");
        walk->rest_of_path += length + (entry[length] == ':');
        if (entry[0] != '/' || length >= PATH_MAX) continue;

        memcpy(walk->folder, entry, length);
        walk->folder[length] = '\0';
        return true;
    }

    if (walk->reached_own_folder) return false;
    walk->reached_own_folder = true;
    memcpy(walk->folder, own_folder, sizeof own_folder);
    return own_folder[0] != '\0';
}

static bool find_file(const char *name, char path[PATH_MAX]) {
    for (folder_walk walk = folders(); next_folder(&walk);) {
        int length =
            snprintf(path, PATH_MAX, "%s/" FILE_PREFIX "%s" FILE_SUFFIX, walk.folder, name);
        if (length < PATH_MAX && access(path, F_OK) == 0) return true;
    }
    return false;
}

bool plugin_exists(const char *name) {
    char path[PATH_MAX];
    return find_file(name, path);
}

static int is_plugin_file(const struct dirent *file) {
    if (strncmp(file->d_name, FILE_PREFIX, strlen(FILE_PREFIX)) != 0) return false;

    const char *name = file->d_name + strlen(FILE_PREFIX);
    size_t length = strcspn(name, ".");
    return is_backend_name(name, length) && strcmp(name + length, FILE_SUFFIX) == 0;
}

static lw_status visit_folder(const char *folder, lw_status (*visit)(const char *name)) {
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_plugin_file, versionsort);

    lw_status status = LW_OK;
    for (int i = 0; i < count; i++) {
        char *name = files[i]->d_name + strlen(FILE_PREFIX);
        name[strcspn(name, ".")] = '\0';
        if (status == LW_OK) status = visit(name);
        free(files[i]);
    }

    free(files);
    return status;
}

lw_status plugins_visit(lw_status (*visit)(const char *name)) {
    for (folder_walk walk = folders(); next_folder(&walk);) TRY(visit_folder(walk.folder, visit));
    return LW_OK;
}

static lw_status fail_not_found(const char *name) {
    AUTO_TEXT(searched);
    for (folder_walk walk = folders(); next_folder(&walk);) text_add_item(&searched, walk.folder);

    return FAIL(LW_ERROR_UNAVAILABLE, FILE_PREFIX "%s" FILE_SUFFIX " was not found in %s", name,
                text_string(&searched));
}

static lw_status read_table(void *library, const char *name, lw_driver *out) {
    void (*init)(lw_driver *) = (void (*)(lw_driver *))dlsym(library, "lw_plugin_init");
    if (!init) return FAIL(LW_ERROR_UNAVAILABLE, "it does not export lw_plugin_init");

    lw_driver given = {.size = sizeof given};
    init(&given);
    TRY(driver_table_read(&given, out));

    if (strcmp(out->name, name) != 0) {
        return FAIL(LW_ERROR_UNAVAILABLE, "the driver calls itself \"%s\"", out->name);
    }
    return LW_OK;
}

lw_status plugin_load(const char *name, lw_driver *out) {
    char path[PATH_MAX];
    if (!find_file(name, path)) return fail_not_found(name);

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return FAIL(LW_ERROR_UNAVAILABLE, "%s", dlerror());

    if (read_table(library, name, out) != LW_OK) {
        return FAIL(LW_ERROR_UNAVAILABLE, "%s: %s", path, error_cause());
    }
    return LW_OK;
}
