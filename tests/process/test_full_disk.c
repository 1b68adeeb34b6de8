// The host backend, its cache and files, on a file system that is really full or runs no code. It
// is a small one in memory, which only the child that mounts it can see.
#include "tests/process/children.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { KIB = 1024, ELEMENT_COUNT = 64 * KIB };

static void mount_small_disk(void) {
    EXPECT(mkdir("disk", S_IRWXU) == 0);
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("tmpfs", "disk", "tmpfs", 0, "size=1m,mode=700") != 0)
        skip_child("a file system can only be mounted with root's full rights");
}

static void leave_free(off_t bytes) {
    struct statvfs disk;
    int filler = creat("disk/filler", S_IRUSR | S_IWUSR);
    EXPECT(fstatvfs(filler, &disk) == 0);
    EXPECT(posix_fallocate(filler, 0, (off_t)(disk.f_bavail * disk.f_frsize) - bytes) == 0);
    close(filler);
}

static void caches_on_a_full_disk(void) {
    mount_small_disk();
    leave_free(4 * KIB);
    setenv("LANEWISE_CACHE_DIR", "disk/cache", 1);

    compiles_sample();
    EXPECT(count_entries("disk/cache") == 0);
}

CACHE_TEST(a_full_cache_costs_only_a_compile_and_keeps_no_litter) {
    in_child(caches_on_a_full_disk);
}

// As the room grows, it ends within the source, then the object file, and then the library.
static void compiles_on_a_full_disk(void) {
    mount_small_disk();
    setenv("TMPDIR", "disk", 1);

    LW_AUTO(lw_array) *result = sample();
    for (off_t room = 0;; room += 4 * KIB) {
        leave_free(room);
        lw_status status = lw_evaluate(1, &result);
        EXPECT(count_entries("disk") == 1);
        if (status == LW_OK && room > 0) break;

        EXPECT(failed_with(status, LW_ERROR_FILE, "No space left"));
        EXPECT(failed_with(status, LW_ERROR_FILE, "TMPDIR"));
    }
    EXPECT(is_right(result));
}

CACHE_TEST(a_full_temporary_folder_is_named_and_the_work_succeeds_once_there_is_room) {
    in_child(compiles_on_a_full_disk);
}

static void uses_a_disk_that_runs_no_code(void) {
    mount_small_disk();
    EXPECT(mount(NULL, "disk", NULL, MS_REMOUNT | MS_NOEXEC, NULL) == 0);
    setenv("TMPDIR", "disk", 1);
    setenv("LANEWISE_CACHE_DIR", "disk/cache", 1);
    compiles_sample();

    close_device(NULL);
    EXPECT(open_device(NULL) == 0);
    finds_sample_cached();
}

CACHE_TEST(the_temporary_folder_and_the_cache_may_be_mounted_noexec) {
    in_child(uses_a_disk_that_runs_no_code);
}

static void saves_on_a_full_disk(void) {
    static const uint8_t elements[ELEMENT_COUNT];
    const int64_t shape[] = {ELEMENT_COUNT};
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_UINT8, 1, shape, elements);

    mount_small_disk();
    write_file("disk/old.npy", "old", 3);
    EXPECT(lw_npy_create("disk/sparse.npy", LW_UINT8, 1, shape) == LW_OK);

    for (off_t room = 0; room <= ELEMENT_COUNT; room += ELEMENT_COUNT / 2) {
        leave_free(room);
        EXPECT(failed_with(lw_save(x, "disk/new.npy"), LW_ERROR_FILE, "No space left"));
        EXPECT(failed_with(lw_save(x, "disk/old.npy"), LW_ERROR_FILE, "No space left"));
    }

    leave_free(0);
    EXPECT(failed_with(lw_save_rows(x, "disk/sparse.npy", 0), LW_ERROR_FILE, "No space left"));
    EXPECT(
        failed_with(lw_npy_create("disk/new.npy", LW_UINT8, 1, shape), LW_ERROR_FILE, "No space"));

    struct stat old;
    EXPECT(count_entries("disk") == 3 && stat("disk/old.npy", &old) == 0 && old.st_size == 3);
}

CACHE_TEST(a_save_to_a_full_disk_fails_and_leaves_the_old_file_and_no_litter) {
    in_child(saves_on_a_full_disk);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
