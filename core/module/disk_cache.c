#include "core/module/disk_cache.h"

#include "core/module/cache_files.h"
#include "core/module/entry_file.h"
#include "core/module/environment.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool join(char path[PATH_MAX], const char *start, const char *end) {
    return snprintf(path, PATH_MAX, "%s%s", start, end) < PATH_MAX;
}

static bool find_folder(char path[PATH_MAX]) {
    const char *chosen = environment_get("LANEWISE_CACHE_DIR");
    if (chosen) return chosen[0] != '\0' && join(path, chosen, "");

    const char *cache_home = environment_get("XDG_CACHE_HOME");
    if (cache_home && cache_home[0] == '/') return join(path, cache_home, "/lanewise");

    const char *home = environment_get("HOME");
    return home && home[0] == '/' && join(path, home, "/.cache/lanewise");
}

static bool is_private(const struct stat *facts) {
    return facts->st_uid == geteuid() && (facts->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Entries are reached through this descriptor, so the folder that was checked is the one used.
static int open_folder(bool create) {
    char path[PATH_MAX];
    if (!find_folder(path)) return -1;
    if (create) create_folders(path, S_IRWXU);

    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return -1;

    struct stat facts;
    if (fstat(folder, &facts) == 0 && is_private(&facts)) return folder;

    close(folder);
    return -1;
}

bool disk_cache_load(digest key, lw_driver_bytes *binary) {
    int folder = open_folder(false);
    if (folder < 0) return false;

    char name[CACHE_NAME_SIZE];
    cache_name_entry(key, name);
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0) return false;

    // The time of a file's last change stands for that of its last use.
    struct stat facts;
    bool is_hit = fstat(file, &facts) == 0 && is_private(&facts) &&
                  entry_file_read(file, &facts, key, binary);
    if (is_hit) futimens(file, NULL);
    close(file);
    return is_hit;
}

void disk_cache_store(digest key, const lw_driver_bytes *binary) {
    int folder = open_folder(true);
    if (folder < 0) return;

    if (cache_make_room(folder, key, entry_file_size(binary)))
        entry_file_store(folder, key, binary, S_IRUSR | S_IWUSR);
    close(folder);
}
