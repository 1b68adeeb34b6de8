// An entry of the disk cache, in the folder that LANEWISE_CACHE_DIR names.
#include "core/module/cache_files.h"
#include "core/module/disk_cache.h"
#include "tests/fuzz/target.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const digest key = {1, 2};

static int open_entry(void) {
    const char *folder = getenv("LANEWISE_CACHE_DIR");
    REQUIRE(folder && folder[0]);

    char name[CACHE_NAME_SIZE];
    char path[PATH_MAX];
    cache_name_entry(key, name);
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static bool entry_is(const char *bytes, size_t size) {
    int file = open_entry();
    char *found = malloc(size + 1);
    bool is_same = read(file, found, size + 1) == (ssize_t)size && memcmp(found, bytes, size) == 0;
    free(found);
    close(file);
    return is_same;
}

// A file is a hit only if a store would have written just those bytes.
static void load_as_entry(const char *input, size_t size) {
    int file = open_entry();
    REQUIRE(write(file, input, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    close(file);

    lw_driver_bytes binary;
    if (!disk_cache_load(key, &binary)) return;

    disk_cache_store(key, &binary);
    free(binary.data);
    REQUIRE(entry_is(input, size));
}

void fuzz(__attribute__((unused)) lw_device *device, const char *input, size_t size) {
    load_as_entry(input, size);
    REQUIRE(lw_error_status() == LW_OK);
}
