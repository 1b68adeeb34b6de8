#include "core/module/disk_cache.h"

#include "core/module/cache_files.h"
#include "core/module/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file is this, then the binary.
typedef struct entry_header {
    char format[16];
    digest key;
    uint64_t size;
    uint64_t checksum;
} entry_header;

static entry_header header_of(digest key, const lw_driver_bytes *binary) {
    return (entry_header){
        .format = "lanewise 1\n",
        .key = key,
        .size = binary->size,
        .checksum = hash_bytes(binary->data, binary->size),
    };
}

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

// Whether this worked shows when the folder is opened.
static void create_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

static bool is_private(const struct stat *facts) {
    return facts->st_uid == geteuid() && (facts->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Entries are reached through this descriptor, so the folder that was checked is the one used.
static int open_folder(bool create) {
    char path[PATH_MAX];
    if (!find_folder(path)) return -1;
    if (create) create_folders(path);

    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return -1;

    struct stat facts;
    if (fstat(folder, &facts) == 0 && is_private(&facts)) return folder;

    close(folder);
    return -1;
}

static bool read_exactly(int file, void *destination, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, (char *)destination + done, size - done));
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_exactly(int file, const void *source, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(file, (const char *)source + done, size - done));
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

static bool read_entry(int file, digest key, lw_driver_bytes *binary) {
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || !is_private(&facts)) return false;

    entry_header header;
    if (!read_exactly(file, &header, sizeof header)) return false;
    if (header.size == 0 || header.size != (uint64_t)facts.st_size - sizeof header) return false;

    *binary = (lw_driver_bytes){.data = malloc(header.size), .size = header.size};
    if (binary->data && read_exactly(file, binary->data, binary->size)) {
        entry_header expected = header_of(key, binary);
        if (memcmp(&header, &expected, sizeof header) == 0) return true;
    }

    free(binary->data);
    return false;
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
    bool is_hit = read_entry(file, key, binary);
    if (is_hit) futimens(file, NULL);
    close(file);
    return is_hit;
}

// Without fsync: an entry that a power cut damages fails its checksum.
static bool write_entry(int file, digest key, const lw_driver_bytes *binary) {
    entry_header header = header_of(key, binary);
    return write_exactly(file, &header, sizeof header) &&
           write_exactly(file, binary->data, binary->size);
}

static void store_in(int folder, digest key, const lw_driver_bytes *binary) {
    char draft[CACHE_NAME_SIZE];
    cache_name_draft(draft);
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return;

    bool is_written = write_entry(file, key, binary);
    bool is_closed = close(file) == 0;

    char name[CACHE_NAME_SIZE];
    cache_name_entry(key, name);
    if (is_written && is_closed && renameat(folder, draft, folder, name) == 0) return;
    unlinkat(folder, draft, 0);
}

void disk_cache_store(digest key, const lw_driver_bytes *binary) {
    int folder = open_folder(true);
    if (folder < 0) return;

    if (cache_make_room(folder, key, sizeof(entry_header) + binary->size))
        store_in(folder, key, binary);
    close(folder);
}
