// The folder has a subfolder VERSION+BACKEND+TARGET for each kind of code, so a miss can say what
// there is instead. That holds an entry for each program, and an empty file COUNT.units for each
// number of compute units that it was saved with.
//
// Files are reached through descriptors, so what was checked is what is used.
#include "core/module/saved_kernels.h"

#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/base/text.h"
#include "core/module/cache_files.h"
#include "core/module/entry_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define UNITS_SUFFIX ".units"

enum { FOLDER_MODE = 0755, FILE_MODE = 0644, NAME_SIZE = NAME_MAX + 1 };

bool take_target(const char **list, char target[TARGET_SIZE]) {
    *list += strspn(*list, " ");
    int length = (int)strcspn(*list, " ");
    (void)snprintf(target, TARGET_SIZE, "%.*s", length, *list);
    *list += length;
    return length > 0;
}

static void name_subfolder(const connection *device, const char *target, char name[NAME_SIZE]) {
    (void)snprintf(name, NAME_SIZE, "%s+%s+%s", lw_version(), device->driver->name, target);
}

// With this, an entry that is copied to another subfolder is not taken for one of its own.
static digest key_of(const connection *device, const char *target, digest source) {
    char name[NAME_SIZE];
    name_subfolder(device, target, name);

    const digest parts[] = {digest_bytes(name, strlen(name)), source};
    return digest_bytes(parts, sizeof parts);
}

// Opening

// A file or a folder, and its path for messages.
typedef struct place {
    int descriptor;
    struct stat facts;
    text path;
    bool is_absent;
} place;

static void place_close(place *over) {
    if (over->descriptor >= 0) close(over->descriptor);
    text_free(&over->path);
}

#define AUTO_PLACE(name) __attribute__((cleanup(place_close))) place name = {.descriptor = -1}

// These users can choose the process's code anyway. One who starts a privileged program cannot.
static bool is_trusted(uid_t owner) {
    if (owner == 0 || (owner == geteuid() && !getauxval(AT_SECURE))) return true;

    struct stat program;
    return stat("/proc/self/exe", &program) == 0 && program.st_uid == owner;
}

static lw_status check_writers(const place *opened) {
    const char *path = text_string(&opened->path);
    if (!is_trusted(opened->facts.st_uid))
        return FAIL(LW_ERROR_FILE,
                    "%s belongs to user %u, and saved kernels must belong to root, to the "
                    "program's owner or to the user who runs it",
                    path, opened->facts.st_uid);
    if (opened->facts.st_mode & (S_IWGRP | S_IWOTH))
        return FAIL(LW_ERROR_FILE,
                    "%s can be written by other users, which saved kernels must not: use "
                    "chmod -R go-w",
                    path);
    return LW_OK;
}

static lw_status fail_at(const place *failed, const char *verb) {
    int reason = errno;
    AUTO_TEXT(what);
    text_format(&what, "cannot %s saved kernels at %s", verb, text_string(&failed->path));
    return fail_with_errno(reason, text_string(&what));
}

// `parent` may be NULL.
static lw_status place_open(const place *parent, const char *name, int flags, place *out) {
    if (parent) text_format(&out->path, "%s/", text_string(&parent->path));
    text_add(&out->path, name);

    out->descriptor = openat(parent ? parent->descriptor : AT_FDCWD, name,
                             O_RDONLY | O_NONBLOCK | O_CLOEXEC | flags);
    out->is_absent = out->descriptor < 0 && errno == ENOENT;
    if (out->descriptor < 0 || fstat(out->descriptor, &out->facts) != 0)
        return fail_at(out, "open");
    return check_writers(out);
}

static lw_status open_subfolder(const connection *device, const char *target, bool create,
                                place *out) {
    AUTO_PLACE(top);
    TRY(place_open(NULL, device->shipped.folder, O_DIRECTORY, &top));

    char name[NAME_SIZE];
    name_subfolder(device, target, name);
    if (create && mkdirat(top.descriptor, name, FOLDER_MODE) != 0 && errno != EEXIST)
        return fail_at(&top, "write");
    return place_open(&top, name, O_DIRECTORY, out);
}

lw_status saved_kernels_check(shipping *chosen) {
    if (chosen->is_saving) create_folders(chosen->folder, FOLDER_MODE);

    AUTO_PLACE(top);
    TRY(place_open(NULL, chosen->folder, O_DIRECTORY, &top));

    char absolute[PATH_MAX];
    if (!realpath(chosen->folder, absolute)) return fail_at(&top, "open");
    memcpy(chosen->folder, absolute, strlen(absolute) + 1);
    return LW_OK;
}

// Misses

static int is_subfolder(const struct dirent *file) {
    return strchr(file->d_name, '+') != NULL;
}

// For a folder that has no subfolder for the device.
static lw_status fail_as_foreign(const connection *device) {
    const char *folder = device->shipped.folder;
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_subfolder, alphasort);

    AUTO_TEXT(present);
    bool has_version = false;
    size_t length = strlen(lw_version());
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        has_version |= strncmp(name, lw_version(), length) == 0 && name[length] == '+';
        text_add_item(&present, name);
        free(files[i]);
    }
    free(files);

    if (count <= 0) return FAIL(LW_ERROR_UNAVAILABLE, "no kernels are saved in %s", folder);
    if (!has_version)
        return FAIL(
            LW_ERROR_UNAVAILABLE,
            "the kernels in %s were saved by another version of Lanewise than %s: it has %s",
            folder, lw_version(), text_string(&present));
    return FAIL(LW_ERROR_UNAVAILABLE,
                "the kernels in %s were saved for another device: it has %s, and %s runs code for "
                "one of: %s",
                folder, text_string(&present), device->name, device->targets.runnable);
}

static lw_status check_any_subfolder_suits(const connection *device) {
    char target[TARGET_SIZE];
    for (const char *rest = device->targets.runnable; take_target(&rest, target);) {
        AUTO_PLACE(subfolder);
        lw_status status = open_subfolder(device, target, false, &subfolder);
        if (!subfolder.is_absent) return status;
    }
    return fail_as_foreign(device);
}

// Entries

// `is_absent` says whether a failure is only that.
static lw_status read_entry(const connection *device, const char *target, digest source,
                            lw_driver_bytes *code, bool *is_absent) {
    digest key = key_of(device, target, source);
    char name[CACHE_NAME_SIZE];
    cache_name_entry(key, name);

    AUTO_PLACE(subfolder);
    AUTO_PLACE(entry);
    lw_status status = open_subfolder(device, target, false, &subfolder);
    if (status == LW_OK) status = place_open(&subfolder, name, 0, &entry);
    *is_absent = subfolder.is_absent || entry.is_absent;
    TRY(status);

    if (entry_file_read(entry.descriptor, &entry.facts, key, code)) return LW_OK;
    if (errno != EBADMSG) return fail_at(&entry, "read");
    return FAIL(LW_ERROR_FILE, "the saved kernel %s is damaged: install it again",
                text_string(&entry.path));
}

lw_status saved_kernel_read(const connection *device, digest source, lw_driver_bytes *code) {
    AUTO_TEXT(trouble);
    char target[TARGET_SIZE];
    for (const char *rest = device->targets.runnable; take_target(&rest, target);) {
        bool is_absent = false;
        if (read_entry(device, target, source, code, &is_absent) == LW_OK) return LW_OK;
        if (!is_absent && trouble.length == 0) text_add(&trouble, error_cause());
    }
    if (trouble.length > 0) return FAIL(LW_ERROR_UNAVAILABLE, "%s", text_string(&trouble));

    if (check_any_subfolder_suits(device) != LW_OK)
        return FAIL(LW_ERROR_UNAVAILABLE, "%s", error_cause());
    return FAIL(LW_ERROR_UNAVAILABLE,
                "this kernel was not saved in %s: add a run with these operations, dtypes and "
                "sizes by `lanewise ship`",
                device->shipped.folder);
}

bool saved_kernel_exists(const connection *device, const char *target, digest source) {
    lw_driver_bytes code = {0};
    saved_error before = error_save();
    bool exists = read_entry(device, target, source, &code, &(bool){false}) == LW_OK;
    error_restore(before);

    free(code.data);
    return exists;
}

lw_status saved_kernel_store(const connection *device, const char *target, digest source,
                             const lw_driver_bytes *code) {
    AUTO_PLACE(subfolder);
    TRY(open_subfolder(device, target, true, &subfolder));

    digest key = key_of(device, target, source);
    bool is_stored = entry_file_store(subfolder.descriptor, key, code, FILE_MODE);
    return is_stored ? LW_OK : fail_at(&subfolder, "write");
}

// Compute units

lw_status saved_kernels_note_units(const connection *device, const char *target) {
    AUTO_PLACE(subfolder);
    TRY(open_subfolder(device, target, false, &subfolder));

    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "%" PRIu64 UNITS_SUFFIX, device->capabilities.compute_units);
    int file = openat(subfolder.descriptor, name, O_RDONLY | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (file < 0) return fail_at(&subfolder, "write");

    close(file);
    return LW_OK;
}

// Zero for a file of any other kind.
static uint64_t units_named(const char *name) {
    size_t digits = strcspn(name, ".");
    uint64_t units = 0;
    bool is_note = strcmp(name + digits, UNITS_SUFFIX) == 0 && number_parse(name, digits, &units);
    return is_note && units <= UINT32_MAX ? units : 0;
}

// The fewest that keep all `present` units busy, or else the most. Zero stands for none.
static uint64_t better_units(uint64_t present, uint64_t a, uint64_t b) {
    uint64_t fewer = a < b ? a : b;
    return fewer >= present ? fewer : a + b - fewer;
}

// Which kernels a plan takes depends on the number of compute units, so a device that cannot
// compile plans for a number that was saved.
static void take_saved_units(connection *device) {
    uint64_t *units = &device->capabilities.compute_units;
    uint64_t best = 0;

    char target[TARGET_SIZE];
    for (const char *rest = device->targets.runnable; take_target(&rest, target);) {
        AUTO_PLACE(subfolder);
        if (open_subfolder(device, target, false, &subfolder) != LW_OK) continue;

        DIR *files = fdopendir(subfolder.descriptor);
        if (!files) continue;

        subfolder.descriptor = -1;
        for (const struct dirent *file; (file = readdir(files));)
            best = better_units(*units, best, units_named(file->d_name));
        closedir(files);
    }
    if (best > 0) *units = best;
}

// Devices

static lw_status make_do_without_compiler(connection *device) {
    const char *lack = device->targets.missing_compiler.message;
    bool interprets = device->driver->function_wrap;
    if (!uses_saved_kernels(device))
        return interprets
                   ? LW_OK
                   : FAIL(LW_ERROR_UNAVAILABLE, "device %s is unusable: %s", device->name, lack);

    if (!interprets && check_any_subfolder_suits(device) != LW_OK)
        return FAIL(LW_ERROR_UNAVAILABLE, "device %s is unusable: %s; and %s", device->name,
                    error_cause(), lack);

    take_saved_units(device);
    return LW_OK;
}

lw_status saved_kernels_attach(connection *device) {
    if (uses_saved_kernels(device)) TRY(saved_kernels_check(&device->shipped));
    if (has_compiler(device)) return LW_OK;

    saved_error before = error_save();
    return error_settle(before, make_do_without_compiler(device));
}
