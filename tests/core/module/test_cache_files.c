// The bound on the disk cache's size.
#include "core/module/cache_files.h"
#include "core/module/disk_cache.h"
#include "tests/core/fixtures.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A small entry takes one block. In a cache of few blocks, each store trims.
enum { BLOCK = 4096, SMALL = 100, MINUTE = 60, DAY = 24 * 60 * MINUTE };

static int set_up(void **state) {
    if (create_scratch(state) != 0) return -1;
    return setenv("LANEWISE_CACHE_DIR", scratch_path(""), 1);
}

#define CACHE_TEST(name) FIXTURE_TEST(name, set_up, remove_scratch)

static void limit_blocks(int count) {
    char bytes[32];
    (void)snprintf(bytes, sizeof bytes, "%d", count * BLOCK);
    setenv("LANEWISE_CACHE_BYTES", bytes, 1);
}

static digest key_of(int number) {
    return digest_bytes(&number, sizeof number);
}

static void store(int number, size_t size) {
    char *bytes = malloc(size);
    memset(bytes, number, size);
    disk_cache_store(key_of(number), &(lw_driver_bytes){bytes, size});
    free(bytes);
}

static bool hits(int number) {
    lw_driver_bytes loaded;
    if (!disk_cache_load(key_of(number), &loaded)) return false;

    free(loaded.data);
    return true;
}

static void set_age(const char *name, int seconds) {
    struct timespec then = {time(NULL) - seconds};
    const struct timespec times[] = {then, then};
    assert_int_equal(utimensat(AT_FDCWD, scratch_path(name), times, AT_SYMLINK_NOFOLLOW), 0);
}

static void create_aged(const char *name, int seconds) {
    int file = creat(scratch_path(name), S_IRUSR | S_IWUSR);
    assert_int_equal(ftruncate(file, 100 * BLOCK), 0);
    close(file);
    set_age(name, seconds);
}

static bool exists(const char *name) {
    return faccessat(AT_FDCWD, scratch_path(name), F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static int count_files(void) {
    DIR *files = opendir(scratch_path(""));
    int count = 0;
    for (const struct dirent *file; (file = readdir(files));) count += file->d_name[0] != '.';
    closedir(files);
    return count;
}

CACHE_TEST(the_entries_that_were_used_longest_ago_go_first) {
    limit_blocks(4);
    for (int number = 0; number < 3; number++) {
        char name[CACHE_NAME_SIZE];
        cache_name_entry(key_of(number), name);
        store(number, SMALL);
        set_age(name, (3 - number) * DAY);
    }

    assert_true(hits(0));
    store(3, SMALL);
    assert_false(hits(1));
    assert_true(hits(0) && hits(2) && hits(3));
}

CACHE_TEST(a_large_cache_stays_within_its_limit_though_few_stores_trim_it) {
    limit_blocks(512);
    int trims = 0;
    for (int number = 0, before = 0; number < 800; number++) {
        store(number, SMALL);

        int now = count_files();
        assert_in_range(now, number < 384 ? number + 1 : 384, 512);
        trims += now <= before;
        before = now;
    }
    assert_in_range(trims, 30, 80);
}

CACHE_TEST(an_entry_that_cannot_fit_is_not_stored_and_evicts_nothing) {
    limit_blocks(4);
    store(0, SMALL);
    store(1, 3 * BLOCK);
    assert_true(hits(0));
    assert_false(hits(1));

    limit_blocks(0);
    store(2, SMALL);
    assert_true(hits(0));
    assert_false(hits(2));
}

CACHE_TEST(a_limit_that_is_no_number_is_the_default) {
    const char *const limits[] = {"", "1G", "-1", "99999999999999999999"};
    for (int i = 0; i < (int)COUNT_OF(limits); i++) {
        setenv("LANEWISE_CACHE_BYTES", limits[i], 1);
        store(i, 10 * BLOCK);
        assert_int_equal(count_files(), i + 1);
    }
}

CACHE_TEST(a_draft_is_removed_only_once_it_is_abandoned) {
    char abandoned[CACHE_NAME_SIZE];
    cache_name_draft(abandoned);
    create_aged(abandoned, DAY);

    char recent[CACHE_NAME_SIZE];
    cache_name_draft(recent);
    create_aged(recent, MINUTE);

    limit_blocks(4);
    store(0, SMALL);
    assert_false(exists(abandoned));
    assert_true(exists(recent));
}

CACHE_TEST(files_that_are_not_the_caches_own_stay_and_do_not_count) {
    const char *const names[] = {
        "notes.txt",
        "notes.lanewise",
        "notes.lanewise-draft",
        "0123456789abcdef0123456789abcdef",
        "0123456789abcdef0123456789abcdef.tmp",
        "0123456789abcdef0123456789abcdef.lanewise~",
        "0123456789abcdef0123456789abcdef0.lanewise",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) create_aged(names[i], DAY);

    char link[CACHE_NAME_SIZE];
    cache_name_entry(key_of(-1), link);
    assert_int_equal(symlink(names[0], scratch_path(link)), 0);
    set_age(link, DAY);

    limit_blocks(4);
    for (int number = 0; number < 10; number++) store(number, SMALL);
    for (size_t i = 0; i < COUNT_OF(names); i++) assert_true(exists(names[i]));
    assert_true(exists(link));
    assert_int_equal(count_files(), COUNT_OF(names) + 1 + 3);
}

static bool store_and_load_many(int thread) {
    bool is_right = true;
    for (int number = 50 * thread; number < 50 * (thread + 1); number++) {
        store(number, SMALL);

        lw_driver_bytes loaded;
        if (!disk_cache_load(key_of(number), &loaded)) continue;

        is_right &= loaded.size == SMALL && *(const uint8_t *)loaded.data == (uint8_t)number;
        free(loaded.data);
    }
    return is_right;
}

CACHE_TEST(writers_that_trim_at_once_keep_the_limit_and_read_whole_entries) {
    limit_blocks(32);
    run_on_threads(8, store_and_load_many);
    assert_in_range(count_files(), 1, 32);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
