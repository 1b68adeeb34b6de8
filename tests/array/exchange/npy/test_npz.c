// Archives, and files without a path. tests/python/test_files.py holds both against NumPy.
#include "tests/support/describe.h"
#include "tests/support/files.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define MATRIX "int16[3,2] 0 1 2 3 4 5"

static const char *const names[] = {"Größe / m", "b"};

static lw_status save_two(const char *path, const lw_io *io, bool compressed) {
    LW_AUTO(lw_array) *matrix =
        lw_from_host(device, LW_INT16, 2, (int64_t[]){3, 2}, (int16_t[]){0, 1, 2, 3, 4, 5});
    LW_AUTO(lw_array) *scalar = lw_float(1.5);
    lw_array *arrays[] = {matrix, scalar};

    const lw_archive_options *options = LW_OPTIONS(lw_archive_options, .compressed = compressed);
    return path ? lw_save_archive(2, names, arrays, path, options)
                : lw_save_archive_to(2, names, arrays, io, options);
}

static void assert_loads(lw_reader *reader, const char *name, const char *expected) {
    LW_AUTO(lw_array) *array = lw_reader_load(device, reader, name);
    assert_string_equal(describe(array), expected);
}

static void assert_holds_two(const char *path) {
    LW_AUTO(lw_reader) *reader = lw_reader_open(path, NULL);
    assert_int_equal(lw_reader_is_archive(reader), 1);
    assert_int_equal(lw_reader_count(reader), 2);
    assert_string_equal(lw_reader_name(reader, 0), names[0]);

    assert_loads(reader, "b.npy", "float64[] 1.5");
    assert_loads(reader, names[0], MATRIX);
    LW_AUTO(lw_array) *row = lw_reader_load_rows(device, reader, names[0], 1, 1);
    assert_string_equal(describe(row), "int16[1,2] 2 3");
}

FILE_TEST(arrays_are_saved_listed_and_loaded_by_name) {
    for (int compressed = 0; compressed < 2; compressed++) {
        assert_ok(save_two("a.npz", NULL, compressed));
        assert_holds_two("a.npz");
    }

    LW_AUTO(lw_reader) *reader = lw_reader_open("a.npz", NULL);
    assert_error(!lw_reader_load(device, reader, "c"), LW_ERROR_ARGUMENT, "It has: Größe / m, b");
    assert_error(!lw_reader_name(reader, 2), LW_ERROR_INDEX, "no array 2");
    assert_error(!lw_load(device, "a.npz"), LW_ERROR_FORMAT, "load one by its name");
}

FILE_TEST(an_archive_may_have_one_array_or_none) {
    LW_AUTO(lw_array) *seven = lw_int(7);
    assert_ok(lw_save_archive(1, names, &seven, "one.npz", NULL));
    assert_ok(lw_save_archive(0, NULL, NULL, "none.npz", NULL));

    LW_AUTO(lw_array) *only = lw_load(device, "one.npz");
    LW_AUTO(lw_reader) *empty = lw_reader_open("none.npz", NULL);
    assert_string_equal(describe(only), "int64[] 7");
    assert_int_equal(lw_reader_count(empty), 0);
}

static void assert_right_or_refused(const char *path) {
    LW_AUTO(lw_reader) *reader = lw_reader_open(path, NULL);
    LW_AUTO(lw_array) *array = lw_reader_load(device, reader, names[0]);
    if (array) assert_string_equal(describe(array), MATRIX);
}

FILE_TEST(no_damaged_byte_gives_a_wrong_array) {
    for (int compressed = 0; compressed < 2; compressed++) {
        size_t size = 0;
        assert_ok(save_two("a.npz", NULL, compressed));
        char *bytes = read_file("a.npz", &size);

        for (size_t i = 0; i < size; i++) {
            write_file("cut.npz", bytes, i);
            assert_right_or_refused("cut.npz");

            bytes[i] ^= 4;
            write_file("changed.npz", bytes, size);
            assert_right_or_refused("changed.npz");
            bytes[i] ^= 4;
        }
        free(bytes);
    }
}

FILE_TEST(a_wrong_checksum_spoils_only_its_array) {
    size_t size = 0;
    assert_ok(save_two("a.npz", NULL, false));
    char *bytes = read_file("a.npz", &size);
    *(char *)memmem(bytes, size, "\5\0PK", 4) = 6;
    write_file("a.npz", bytes, size);
    free(bytes);

    LW_AUTO(lw_reader) *reader = lw_reader_open("a.npz", NULL);
    assert_error(!lw_reader_load(device, reader, names[0]), LW_ERROR_FORMAT, "checksum");
    assert_error(!lw_reader_load_rows(device, reader, names[0], 0, 1), LW_ERROR_FORMAT, "checksum");
    assert_loads(reader, "b", "float64[] 1.5");
}

FILE_TEST(a_failed_save_leaves_the_old_archive_and_no_litter) {
    LW_AUTO(lw_array) *one = lw_int(1);
    write_file("a.npz", "old", 3);
    assert_error(
        lw_save_archive(2, (const char *[]){"x", "x"}, (lw_array *[]){one, one}, "a.npz", NULL),
        LW_ERROR_ARGUMENT, "two arrays are called \"x\"");

    struct rlimit earlier;
    getrlimit(RLIMIT_FSIZE, &earlier);
    signal(SIGXFSZ, SIG_IGN);
    for (rlim_t limit = 100; limit <= 400; limit += 100) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, earlier.rlim_max});
        lw_status status = save_two("a.npz", NULL, false);
        setrlimit(RLIMIT_FSIZE, &earlier);
        assert_error(status, LW_ERROR_FILE, "cannot save \"a.npz\": File too large");
    }
    assert_file_holds("a.npz", "old");
    assert_int_equal(count_entries("."), 1);
}

// These move a few bytes at a time, as a socket may.
static int64_t read_slowly(void *file, void *buffer, uint64_t size) {
    return (int64_t)fread(buffer, 1, size < 5 ? size : 5, file);
}

static int64_t write_slowly(void *file, const void *buffer, uint64_t size) {
    size_t count = fwrite(buffer, 1, size < 5 ? size : 5, file);
    return count ? (int64_t)count : (lw_error_set(LW_ERROR_FILE, "it is closed"), -1);
}

FILE_TEST(a_file_that_cannot_seek_takes_an_archive_and_gives_none) {
    FILE *file = fopen("a.npz", "w+");
    const lw_io *io =
        LW_OPTIONS(lw_io, .context = file, .read = read_slowly, .write = write_slowly);
    assert_ok(save_two(NULL, io, true));

    rewind(file);
    assert_holds_two("a.npz");
    assert_error(!lw_reader_open_io(io, NULL), LW_ERROR_FILE, "cannot be read from a pipe");
    fclose(file);
}

FILE_TEST(arrays_follow_one_another_in_a_callers_file) {
    FILE *file = tmpfile(), *closed = fopen("/dev/null", "r");
    const lw_io *io =
        LW_OPTIONS(lw_io, .context = file, .read = read_slowly, .write = write_slowly);
    LW_AUTO(lw_array) *one = lw_int(1), *two = lw_int(2);
    assert_ok(lw_save_to(one, io));
    assert_ok(lw_save_to(two, io));

    rewind(file);
    LW_AUTO(lw_reader) *first = lw_reader_open_io(io, NULL);
    assert_loads(first, NULL, "int64[] 1");
    LW_AUTO(lw_reader) *second = lw_reader_open_io(io, NULL);
    assert_loads(second, "", "int64[] 2");
    assert_error(!lw_reader_load(device, second, NULL), LW_ERROR_FILE, "read already");

    assert_error(
        lw_save_to(one, LW_OPTIONS(lw_io, .name = "log", .context = closed, .write = write_slowly)),
        LW_ERROR_FILE, "lw_save_to: cannot save \"log\": it is closed");
    fclose(file);
    fclose(closed);
}

static void *save_and_load(__attribute__((unused)) void *nothing) {
    if (save_two("a.npz", NULL, true) != LW_OK) return NULL;

    LW_AUTO(lw_reader) *reader = lw_reader_open("a.npz", NULL);
    return lw_reader_load(device, reader, names[0]);
}

FILE_TEST(an_archive_needs_no_more_than_128_kib_of_stack) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);

    pthread_t thread;
    LW_AUTO(lw_array) *loaded = NULL;
    assert_int_equal(pthread_create(&thread, &small, save_and_load, NULL), 0);
    pthread_join(thread, (void **)&loaded);
    assert_string_equal(describe(loaded), MATRIX);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
