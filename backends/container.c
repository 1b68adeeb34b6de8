#include "backends/container.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNLIMITED UINT64_MAX

// The folder of a control group.
typedef struct group {
    bool is_v2;
    size_t mount_length; // The start of `folder` that is the topmost group in sight.
    char folder[PATH_MAX];
} group;

// A group's files

// The number that is word `position` of a file or, with a `label`, the word after that one.
// UNLIMITED for "max", for -1 and for a missing file.
static uint64_t read_number(const group *in, const char *name, const char *label, int position) {
    char path[PATH_MAX + NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", in->folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return UNLIMITED;

    char word[64];
    bool is_read = true;
    while (label && (is_read = fscanf(file, "%63s", word) == 1) && strcmp(word, label) != 0)
        continue;
    for (int i = 0; i <= position && is_read; i++) is_read = fscanf(file, "%63s", word) == 1;
    fclose(file);

    return is_read && word[0] >= '0' && word[0] <= '9' ? strtoull(word, NULL, 10) : UNLIMITED;
}

static uint64_t memory_of(const group *in) {
    return read_number(in, in->is_v2 ? "memory.max" : "memory.limit_in_bytes", NULL, 0);
}

static uint64_t available_memory_of(const group *in) {
    uint64_t limit = memory_of(in);
    if (limit == UNLIMITED) return UNLIMITED;

    uint64_t used =
        read_number(in, in->is_v2 ? "memory.current" : "memory.usage_in_bytes", NULL, 0);
    uint64_t cached =
        read_number(in, "memory.stat", in->is_v2 ? "inactive_file" : "total_inactive_file", 0);
    if (used == UNLIMITED) return limit;

    if (cached <= used) used -= cached;
    return used < limit ? limit - used : 0;
}

static uint64_t processors_of(const group *in) {
    uint64_t quota = read_number(in, in->is_v2 ? "cpu.max" : "cpu.cfs_quota_us", NULL, 0);
    if (quota == UNLIMITED || quota == 0) return UNLIMITED;

    uint64_t period = in->is_v2 ? read_number(in, "cpu.max", NULL, 1)
                                : read_number(in, "cpu.cfs_period_us", NULL, 0);
    return period == UNLIMITED || period == 0 ? UNLIMITED : 1 + (quota - 1) / period;
}

// Finding the group

static bool lists(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ',') && strchr(", ", at[length])) return true;
    return false;
}

// Sets `folder` to the group's path within its hierarchy. The lines are "ID:CONTROLLERS:PATH", and
// a controller that none of them names is in v2.
static bool find_path(const char *controller, group *out) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return false;

    bool is_found = false;
    char *line = NULL;
    for (size_t capacity = 0; (!is_found || out->is_v2) && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !lists(controllers, controller))) continue;

        out->is_v2 = !*controllers;
        is_found = snprintf(out->folder, PATH_MAX, "%s", strsep(&rest, "\n")) < PATH_MAX;
    }

    free(line);
    fclose(file);
    return is_found;
}

// A blank or a backslash in a mount's path is spelled as a backslash and three octal digits.
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        int code = is_escape ? (from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7) : *from;
        *to++ = (char)code;
        if (is_escape) from += 3;
    }
    *to = '\0';
    return path;
}

// Turns the group's path into its folder, if this mount shows it. The line is
// "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS".
static bool find_in_mount(char *line, const char *controller, group *in) {
    line[strcspn(line, "\n")] = '\0';
    if (!strstr(line, in->is_v2 ? " - cgroup2 " : " - cgroup ")) return false;
    if (!in->is_v2 && !lists(strrchr(line, ' ') + 1, controller)) return false;

    char *fields[5];
    for (int i = 0; i < 5; i++) fields[i] = strsep(&line, " ");
    if (!line) return false;

    const char *root = unescape(fields[3]);
    const char *mount_point = unescape(fields[4]);
    size_t root_length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(in->folder, root, root_length) != 0 || !strchr("/", in->folder[root_length]))
        return false;

    char folder[PATH_MAX];
    if (snprintf(folder, PATH_MAX, "%s%s", mount_point, in->folder + root_length) >= PATH_MAX)
        return false;

    memcpy(in->folder, folder, sizeof folder);
    in->mount_length = strlen(mount_point);
    return true;
}

static bool find_group(const char *controller, group *out) {
    FILE *file = find_path(controller, out) ? fopen("/proc/self/mountinfo", "re") : NULL;
    if (!file) return false;

    bool is_found = false;
    char *line = NULL;
    for (size_t capacity = 0; !is_found && getline(&line, &capacity, file) > 0;)
        is_found = find_in_mount(line, controller, out);

    free(line);
    fclose(file);
    return is_found;
}

static bool go_to_parent(group *in) {
    char *slash = strrchr(in->folder + in->mount_length, '/');
    if (slash) *slash = '\0';
    return slash != NULL;
}

static uint64_t tightest(const char *controller, uint64_t (*limit_of)(const group *),
                         uint64_t least) {
    group each = {0};
    for (bool exists = find_group(controller, &each); exists; exists = go_to_parent(&each)) {
        uint64_t limit = limit_of(&each);
        if (limit < least) least = limit;
    }
    return least;
}

uint64_t container_memory_bytes(uint64_t of_machine) {
    return tightest("memory", memory_of, of_machine);
}

uint64_t container_available_bytes(uint64_t of_machine) {
    return tightest("memory", available_memory_of, of_machine);
}

uint64_t container_processors(uint64_t of_machine) {
    return tightest("cpu", processors_of, of_machine);
}
