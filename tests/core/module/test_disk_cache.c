#include "core/module/disk_cache.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int set_up(void **state) {
    if (open_lazy_device(state) != 0 || create_scratch(state) != 0) return -1;
    return setenv("LANEWISE_CACHE_DIR", scratch_path("cache"), 1);
}

static int tear_down(void **state) {
    return remove_scratch(state) | close_lazy_device(state);
}

#define CACHE_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

// Gets a kernel from a freshly opened device, as a new process would.
static bool compiles(const char *source) {
    close_device(NULL);
    assert_int_equal(open_device(NULL), 0);

    kernel *found = NULL;
    assert_ok(kernel_of(device, source, "pass", &found));
    assert_int_equal(counter("compiles") + counter("disk_cache_hits"), 1);
    return counter("compiles") == 1;
}

static void assert_cache_works(void) {
    assert_true(compiles("source"));
    assert_false(compiles("source"));
}

static void assert_cache_is_unused(void) {
    assert_true(compiles("source"));
    assert_true(compiles("source"));
}

static int is_visible(const struct dirent *file) {
    return file->d_name[0] != '.';
}

static const char *only_entry(void) {
    struct dirent **files = NULL;
    assert_int_equal(scandir(scratch_path("cache"), &files, is_visible, NULL), 1);

    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "cache/%s", files[0]->d_name);
    free(files[0]);
    free(files);
    return scratch_path(name);
}

static struct stat facts_of(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts;
}

static void flip_byte(const char *path, off_t offset) {
    int file = open(path, O_RDWR);
    unsigned char byte = 0;
    assert_int_equal(pread(file, &byte, 1, offset), 1);
    byte ^= 1;
    assert_int_equal(pwrite(file, &byte, 1, offset), 1);
    close(file);
}

CACHE_TEST(an_entry_is_private_and_has_a_hex_name) {
    assert_cache_works();
    assert_int_equal(facts_of(scratch_path("cache")).st_mode & ACCESSPERMS, S_IRWXU);
    assert_int_equal(facts_of(only_entry()).st_mode & ACCESSPERMS, S_IRUSR | S_IWUSR);

    const char *name = strrchr(only_entry(), '/') + 1;
    assert_string_equal(name + strspn(name, "0123456789abcdef"), ".lanewise");
}

CACHE_TEST(another_source_or_device_misses) {
    assert_cache_works();
    assert_true(compiles("another source"));

    lazy.identity = "a newer compiler";
    assert_cache_works();

    lazy.identity = "";
    assert_cache_is_unused();
}

CACHE_TEST(a_damaged_entry_costs_one_compile) {
    assert_cache_works();
    off_t size = facts_of(only_entry()).st_size;

    const off_t wrong_sizes[] = {0, size / 2, size - 1, size + 1};
    for (size_t i = 0; i < COUNT_OF(wrong_sizes); i++) {
        assert_int_equal(truncate(only_entry(), wrong_sizes[i]), 0);
        assert_cache_works();
    }
    for (off_t offset = 0; offset < size; offset++) {
        flip_byte(only_entry(), offset);
        assert_cache_works();
    }
}

CACHE_TEST(an_entry_that_is_no_file_is_a_miss) {
    assert_cache_works();
    const char *entry = only_entry();
    assert_int_equal(unlink(entry), 0);
    assert_int_equal(mkfifo(entry, S_IRUSR | S_IWUSR), 0);
    assert_cache_works();

    assert_int_equal(unlink(entry), 0);
    assert_int_equal(mkdir(entry, S_IRWXU), 0);
    assert_cache_is_unused();
    assert_true(S_ISDIR(facts_of(only_entry()).st_mode));
}

CACHE_TEST(a_binary_that_the_driver_refuses_is_a_miss_and_no_error) {
    assert_cache_works();
    lw_dtype_find("earlier");

    lazy.loads_to_refuse = 1;
    assert_cache_works();
    assert_error(true, LW_ERROR_DTYPE, "earlier");
}

CACHE_TEST(a_folder_that_others_can_write_is_not_used) {
    assert_cache_works();
    assert_int_equal(chmod(scratch_path("cache"), S_IRWXU | S_IWGRP), 0);
    assert_cache_is_unused();
}

CACHE_TEST(a_folder_of_another_user_is_not_used) {
    assert_cache_works();
    if (chown(scratch_path("cache"), geteuid() + 1, (gid_t)-1) != 0) {
        print_message("skipped: only root can give a folder away\n");
        skip();
    }
    assert_cache_is_unused();
}

CACHE_TEST(the_folder_comes_from_the_first_variable_that_is_set) {
    setenv("HOME", scratch_path("home"), 1);
    setenv("XDG_CACHE_HOME", scratch_path("xdg"), 1);
    setenv("LANEWISE_CACHE_DIR", "", 1);
    assert_cache_is_unused();

    unsetenv("LANEWISE_CACHE_DIR");
    assert_cache_works();
    facts_of(scratch_path("xdg/lanewise"));

    setenv("XDG_CACHE_HOME", "", 1);
    assert_cache_works();
    facts_of(scratch_path("home/.cache/lanewise"));
}

CACHE_TEST(an_unusable_home_only_costs_compiles) {
    unsetenv("LANEWISE_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    assert_cache_is_unused();

    setenv("HOME", "", 1);
    assert_cache_is_unused();

    close(creat(scratch_path("file"), S_IRUSR));
    setenv("HOME", scratch_path("file"), 1);
    assert_cache_is_unused();
}

static bool store_and_load(int number) {
    const digest key = {1, 2};
    char own[10000];
    memset(own, number, sizeof own);

    for (int i = 0; i < 20; i++) {
        disk_cache_store(key, &(lw_driver_bytes){own, sizeof own});

        lw_driver_bytes loaded;
        if (!disk_cache_load(key, &loaded)) return false;
        free(loaded.data);
    }
    return true;
}

CACHE_TEST(a_reader_always_finds_a_whole_entry_among_writers) {
    run_on_threads(8, store_and_load);
    only_entry();
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
