// The new contents go to a draft in the file's own folder, which is renamed over it at the end.
// Where the file system allows, the draft has no name until then, so even a killed process leaves
// nothing behind.
#include "array/exchange/npy/output_file.h"

#include "core/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_DRAFT_NAMES = 1000, NEW_FILE_MODE = 0666 };

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

// Finding the file

// Moves `file` to `path`, which it overwrites, from the folder where it is now.
static lw_status move_to(output_file *file, char *path) {
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    if (strlen(name) > NAME_MAX) return fail_with(ENAMETOOLONG);
    memcpy(file->name, name, strlen(name) + 1);

    *name = '\0';
    int from = file->folder >= 0 ? file->folder : AT_FDCWD;
    int folder = openat(from, slash ? path : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return fail_with_errno(errno, "its folder cannot be opened");

    close_descriptor(&file->folder);
    file->folder = folder;
    return file->name[0] ? LW_OK : fail_with(slash ? EISDIR : ENOENT);
}

// The links in /proc, where /dev/stdout leads, stand for open files rather than for paths.
static bool is_in_proc(const struct stat *entry) {
    struct stat proc;
    return lstat("/proc/self", &proc) == 0 && proc.st_dev == entry->st_dev;
}

// Follows links to the entry that they end at, whose mode is zero if it does not exist yet.
static lw_status locate(output_file *file, const char *path, struct stat *entry) {
    char next[PATH_MAX];
    if (snprintf(next, sizeof next, "%s", path) >= PATH_MAX) return fail_with(ENAMETOOLONG);

    for (int links = 0; links < MAX_LINKS; links++) {
        TRY(move_to(file, next));

        *entry = (struct stat){0};
        if (fstatat(file->folder, file->name, entry, AT_SYMLINK_NOFOLLOW) != 0)
            return errno == ENOENT ? LW_OK : fail_with(errno);
        if (!S_ISLNK(entry->st_mode) || is_in_proc(entry)) return LW_OK;

        ssize_t length = readlinkat(file->folder, file->name, next, sizeof next - 1);
        if (length < 0) return fail_with(errno);
        next[length] = '\0';
    }
    return fail_with(ELOOP);
}

// The draft

// Gives the draft a name of its own, and creates it if it does not exist yet.
static lw_status name_draft(output_file *file, mode_t mode) {
    static atomic_uint serial;
    char unnamed[64];
    (void)snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file->contents.descriptor);

    for (int attempt = 0; attempt < MAX_DRAFT_NAMES; attempt++) {
        (void)snprintf(file->draft, sizeof file->draft, ".lanewise-%d-%u", getpid(), serial++);

        if (file->contents.descriptor >= 0) {
            if (linkat(AT_FDCWD, unnamed, file->folder, file->draft, AT_SYMLINK_FOLLOW) == 0)
                return LW_OK;
        } else {
            file->contents.descriptor =
                openat(file->folder, file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            if (file->contents.descriptor >= 0) return LW_OK;
        }
        if (errno != EEXIST) break;
    }

    file->draft[0] = '\0';
    return fail_with_errno(errno, "no file can be made in its folder");
}

static lw_status create_draft(output_file *file, mode_t mode) {
    if (access("/proc/self/fd", X_OK) == 0)
        file->contents.descriptor =
            openat(file->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    return file->contents.descriptor >= 0 ? LW_OK : name_draft(file, mode);
}

static lw_status create_replacement(output_file *file, const struct stat *old) {
    // A rename would not ask for this permission. Root has it always, so the mode is read too.
    bool has_write_bit = old->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH);
    if (!has_write_bit || faccessat(file->folder, file->name, W_OK, AT_EACCESS) != 0)
        return FAIL(LW_ERROR_FILE, "the file is read-only");

    TRY(create_draft(file, S_IRUSR | S_IWUSR));

    // Best effort: only root gives files away, and some file systems have no owners or modes.
    (void)!fchown(file->contents.descriptor, (uid_t)-1, old->st_gid);
    (void)!fchown(file->contents.descriptor, old->st_uid, (gid_t)-1);
    (void)fchmod(file->contents.descriptor, old->st_mode & ACCESSPERMS);
    return LW_OK;
}

// Appending keeps what a shell has already sent to a redirected standard output.
static lw_status open_in_place(output_file *file) {
    TRY(open_file_at(file->folder, file->name, O_WRONLY | O_APPEND, &file->contents));
    close_descriptor(&file->folder);
    return LW_OK;
}

lw_status output_file_open(const char *path, output_file *out) {
    *out = (output_file){.contents = {-1, .is_regular = true}, .folder = -1};

    struct stat entry = {0};
    TRY(locate(out, path, &entry));

    if (entry.st_mode == 0) return create_draft(out, NEW_FILE_MODE);
    return S_ISREG(entry.st_mode) ? create_replacement(out, &entry) : open_in_place(out);
}

lw_status output_file_extend(output_file *file, int64_t size) {
    if (!file->contents.is_regular) return fail_with(ESPIPE);
    if (__builtin_add_overflow(file->contents.position, size, &file->contents.position))
        return fail_with(EFBIG);

    return ftruncate(file->contents.descriptor, file->contents.position) == 0 ? LW_OK
                                                                              : fail_with(errno);
}

lw_status output_file_commit(output_file *file) {
    if (file->folder < 0) return LW_OK;

    TRY(open_file_flush(&file->contents));
    if (!file->draft[0]) TRY(name_draft(file, 0));
    if (renameat(file->folder, file->draft, file->folder, file->name) != 0) return fail_with(errno);

    file->draft[0] = '\0';
    return LW_OK;
}

void output_file_close(output_file *file) {
    if (file->draft[0]) unlinkat(file->folder, file->draft, 0);
    open_file_close(&file->contents);
    close_descriptor(&file->folder);
}
