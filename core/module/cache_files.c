// Processes share no lock and no running total. Instead a store's key, which is as good as a random
// number, decides whether it trims the folder: on average one does for each 64th of the limit that
// is stored. A trim leaves a quarter of the limit free, so the chance that this fills before the
// next is e^-16, and a store looks at fewer than 64 files on average, however many there are.
//
// Any file may go at any time. A reader that has opened it reads on, and a later one misses.
#include "core/module/cache_files.h"

#include "core/base/settings.h"
#include "core/module/environment.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".lanewise"
#define DRAFT_SUFFIX ".lanewise-draft"

enum {
    DEFAULT_LIMIT = 256 << 20,
    TRIMS_PER_LIMIT = 64,
    BLOCK_BYTES = 4096,
    ABANDONED_AFTER_SECONDS = 3600,
    DIGEST_DIGITS = 32,
};

// Names

static void spell_name(digest stem, const char *suffix, char name[CACHE_NAME_SIZE]) {
    (void)snprintf(name, CACHE_NAME_SIZE, "%016" PRIx64 "%016" PRIx64 "%s", stem.high, stem.low,
                   suffix);
}

static bool is_named(const char *name, const char *suffix) {
    return strspn(name, "0123456789abcdef") == DIGEST_DIGITS &&
           strcmp(name + DIGEST_DIGITS, suffix) == 0;
}

void cache_name_entry(digest key, char name[CACHE_NAME_SIZE]) {
    spell_name(key, ENTRY_SUFFIX, name);
}

// The time sets apart processes of different containers, whose thread ids may be equal.
void cache_name_draft(char name[CACHE_NAME_SIZE]) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);

    const int64_t parts[] = {gettid(), now.tv_sec, now.tv_nsec};
    spell_name(digest_bytes(parts, sizeof parts), DRAFT_SUFFIX, name);
}

// Trimming

typedef struct entry {
    struct timespec used;
    uint64_t room;
    char name[CACHE_NAME_SIZE];
} entry;

typedef struct entry_list {
    entry *at;
    size_t count, capacity;
} entry_list;

static uint64_t room_for(uint64_t size) {
    return (size / BLOCK_BYTES + 1) * BLOCK_BYTES;
}

// An entry for which there is no memory is left to a later trim.
static void list_entry(entry_list *list, const char *name, const struct stat *facts) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 1;
        entry *grown = realloc(list->at, capacity * sizeof *grown);
        if (!grown) return;

        list->at = grown;
        list->capacity = capacity;
    }

    entry *added = &list->at[list->count++];
    *added = (entry){facts->st_mtim, room_for((uint64_t)facts->st_size)};
    memcpy(added->name, name, strlen(name));
}

// Lists an entry, and removes a draft whose writer has died.
static void visit_file(int folder, const char *name, entry_list *list) {
    bool is_entry = is_named(name, ENTRY_SUFFIX);
    if (!is_entry && !is_named(name, DRAFT_SUFFIX)) return;

    struct stat facts;
    if (fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode)) return;

    if (is_entry) {
        list_entry(list, name, &facts);
    } else if (facts.st_mtime < time(NULL) - ABANDONED_AFTER_SECONDS) {
        unlinkat(folder, name, 0);
    }
}

static void visit_files(int folder, entry_list *list) {
    int listing = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (listing < 0) return;

    DIR *files = fdopendir(listing);
    if (!files) {
        close(listing);
        return;
    }

    for (const struct dirent *file; (file = readdir(files));)
        visit_file(folder, file->d_name, list);
    closedir(files);
}

static int latest_first(const void *first, const void *second) {
    struct timespec a = ((const entry *)first)->used;
    struct timespec b = ((const entry *)second)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

// Keeps the entries that were used last, as far as they fit in `room`.
static void trim(int folder, uint64_t room) {
    entry_list list = {0};
    visit_files(folder, &list);
    if (list.count > 0) qsort(list.at, list.count, sizeof *list.at, latest_first);

    uint64_t taken = 0;
    for (size_t i = 0; i < list.count; i++) {
        taken += list.at[i].room;
        if (taken > room) unlinkat(folder, list.at[i].name, 0);
    }
    free(list.at);
}

static uint64_t read_limit(void) {
    uint64_t limit = DEFAULT_LIMIT;
    const char *chosen = environment_get("LANEWISE_CACHE_BYTES");
    if (chosen) number_parse(chosen, strlen(chosen), &limit);
    return limit;
}

bool cache_make_room(int folder, digest key, uint64_t size) {
    uint64_t limit = read_limit();
    uint64_t after_a_trim = limit / 4 * 3;
    uint64_t needed = room_for(size);
    if (needed > after_a_trim) return false;

    if (key.low % (limit / TRIMS_PER_LIMIT) < needed) trim(folder, after_a_trim - needed);
    return true;
}
