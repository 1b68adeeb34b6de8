// Saving .npy files: the bytes that NumPy expects, and no harm to what was there.
#include "tests/support/describe.h"
#include "tests/support/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_FILE_SIZE = 128 + 3 };

static lw_status save_small(const char *path) {
    LW_AUTO(lw_array) *array = lw_from_host(device, LW_UINT8, 1, (int64_t[]){3}, "\1\2\3");
    return lw_save(array, path);
}

static void assert_holds_small(const char *path) {
    LW_AUTO(lw_array) *array = lw_load(device, path);
    assert_string_equal(describe(array), "uint8[3] 1 2 3");
}

static void assert_saved_as(lw_array *array, const char *dict, const void *data, size_t data_size) {
    size_t size = 0;
    assert_ok(lw_save(array, "a.npy"));
    char *bytes = read_file("a.npy", &size);

    size_t start = size - data_size;
    size_t dict_end = 10 + strlen(dict);
    assert_int_equal(start % 64, 0);
    assert_memory_equal(bytes, "\x93NUMPY\1\0", 8);
    assert_memory_equal(bytes + 8, &(uint16_t){start - 10}, 2);
    assert_memory_equal(bytes + 10, dict, strlen(dict));
    assert_int_equal(dict_end + strspn(bytes + dict_end, " "), start - 1);
    assert_int_equal(bytes[start - 1], '\n');
    assert_memory_equal(bytes + start, data, data_size);
    free(bytes);
}

static mode_t mode_of(const char *path) {
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts.st_mode;
}

FILE_TEST(a_view_is_saved_in_c_order) {
    LW_AUTO(lw_array) *array =
        lw_from_host(device, LW_INT16, 2, (int64_t[]){2, 3}, (int16_t[]){0, 1, 2, 3, 4, 5});
    LW_AUTO(lw_array) *view = lw_permute_dims(array, LW_ALL_AXES, NULL);
    assert_saved_as(view, "{'descr': '<i2', 'fortran_order': False, 'shape': (3, 2), }",
                    (int16_t[]){0, 3, 1, 4, 2, 5}, 12);
}

FILE_TEST(scalars_and_empty_arrays_are_saved) {
    LW_AUTO(lw_array) *scalar = lw_float(1.5);
    LW_AUTO(lw_array) *empty = lw_empty(device, LW_BOOL, 1, (int64_t[]){0});

    assert_saved_as(scalar, "{'descr': '<f8', 'fortran_order': False, 'shape': (), }",
                    &(double){1.5}, 8);
    assert_saved_as(empty, "{'descr': '|b1', 'fortran_order': False, 'shape': (0,), }", "", 0);
}

FILE_TEST(float16_and_complex_are_saved_and_bfloat16_is_raw_bytes) {
    lw_dtype holder = lw_dtype_struct("holder", 1, &(lw_field){"weight", LW_BFLOAT16});
    LW_AUTO(lw_array) *half = lw_scalar(LW_FLOAT16, &(uint16_t){0x3c01});
    LW_AUTO(lw_array) *wide = lw_scalar(LW_COMPLEX128, (double[]){1.5, -2});
    LW_AUTO(lw_array) *brain = lw_scalar(LW_BFLOAT16, &(uint16_t){0x3f80});
    LW_AUTO(lw_array) *held = lw_scalar(holder, &(uint16_t){0x3f80});

    assert_saved_as(half, "{'descr': '<f2', 'fortran_order': False, 'shape': (), }", "\x01\x3c", 2);
    assert_saved_as(wide, "{'descr': '<c16', 'fortran_order': False, 'shape': (), }",
                    (double[]){1.5, -2}, 16);
    assert_saved_as(brain, "{'descr': '<V2', 'fortran_order': False, 'shape': (), }", "\x80\x3f",
                    2);
    assert_saved_as(held, "{'descr': [('weight', '<V2')], 'fortran_order': False, 'shape': (), }",
                    "\x80\x3f", 2);
}

FILE_TEST(a_structs_padding_is_declared_and_zero) {
    lw_dtype inner = lw_dtype_struct("inner", 2, (lw_field[]){{"b", LW_INT16}, {"c", LW_INT8}});
    lw_dtype outer = lw_dtype_struct("outer", 2, (lw_field[]){{"a", LW_INT8}, {"in", inner, 2}});
    LW_AUTO(lw_array) *array = lw_from_host(device, outer, 0, NULL, "a?bbc?BBC?");

    assert_saved_as(array,
                    "{'descr': [('a', '|i1'), ('', '|V1'), "
                    "('in', [('b', '<i2'), ('c', '|i1'), ('', '|V1')], (2,))], "
                    "'fortran_order': False, 'shape': (), }",
                    "a\0bbc\0BBC\0", 10);
}

typedef struct span {
    struct {
        int32_t x;
    } ends[2];
} span;

static lw_dtype span_dtype(const char *name, lw_field coordinate) {
    lw_dtype point = lw_dtype_struct("point", 1, &coordinate);
    return lw_dtype_struct(name, 1, (lw_field[]){{"ends", point, 2}});
}

static lw_array *lengths_of(lw_array *spans, lw_array *less) {
    lw_dtype dtype = span_dtype("span", (lw_field){"x", LW_INT32});
    LW_AUTO(lw_function) *length = lw_function_create(
        "length", "int length(span a, span b) { return a.ends[1].x - b.ends[0].x; }", 1, &dtype);
    return lw_map(length, 2, (lw_array *[]){spans, less});
}

static void assert_lengths(lw_array *spans, lw_array *less, const char *expected) {
    LW_AUTO(lw_array) *lengths = lengths_of(spans, less);
    assert_string_equal(describe(lengths), expected);
}

FILE_TEST(a_loaded_struct_passes_for_the_one_that_was_saved) {
    const span elements[] = {{{{1}, {4}}}, {{{2}, {9}}}};
    lw_dtype dtype = span_dtype("span", (lw_field){"x", LW_INT32});
    LW_AUTO(lw_array) *saved = lw_from_host(device, dtype, 1, (int64_t[]){2}, elements);
    assert_ok(lw_save(saved, "a.npy"));
    LW_AUTO(lw_array) *loaded = lw_load(device, "a.npy");

    int64_t launches = counter("launches");
    assert_lengths(loaded, loaded, "int32[2] 3 7");
    assert_int_equal(counter("launches"), launches + 1);

    LW_AUTO(lw_array) *pending = lw_copy(loaded);
    LW_AUTO(lw_array) *scalar = lw_scalar(lw_array_dtype(loaded), &elements[1]);
    assert_lengths(pending, scalar, "int32[2] 2 7");

    LW_AUTO(lw_array) *flipped = lw_flip(loaded, LW_ALL_AXES, NULL);
    LW_AUTO(lw_array) *cast = lw_astype(loaded, dtype);
    assert_int_equal(lw_array_dtype(cast), dtype);
    assert_ok(lw_assign(saved, flipped));
    assert_lengths(saved, cast, "int32[2] 8 2");
}

FILE_TEST(a_struct_with_other_fields_passes_for_no_other) {
    const lw_field others[] = {{"y", LW_INT32}, {"x", LW_UINT32}, {"x", LW_INT32, 1}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        LW_AUTO(lw_array) *x = lw_zeros(device, span_dtype("other", others[i]), 0, NULL);
        assert_error(!lengths_of(x, x), LW_ERROR_DTYPE, "length takes span, not other");
    }
}

FILE_TEST(a_large_view_passes_through_in_pieces) {
    enum { COLUMNS = 2500001, COUNT = 2 * COLUMNS };
    static int32_t elements[COUNT];
    for (int32_t i = 0; i < COUNT; i++) elements[i] = i;

    LW_AUTO(lw_array) *array = lw_from_host(device, LW_INT32, 2, (int64_t[]){2, COLUMNS}, elements);
    LW_AUTO(lw_array) *flipped = lw_flip(array, LW_ALL_AXES, NULL);
    assert_ok(lw_save(flipped, "a.npy"));

    LW_AUTO(lw_array) *loaded = lw_load(device, "a.npy");
    assert_ok(lw_array_read(loaded, elements, sizeof elements));
    for (int32_t i = 0; i < COUNT; i++)
        if (elements[i] != COUNT - 1 - i) fail_msg("element %d is %d", i, elements[i]);
}

FILE_TEST(a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode) {
    mode_t earlier = umask(027);
    assert_ok(save_small("a.npy"));
    assert_int_equal(mode_of("a.npy"), S_IFREG | 0640);

    assert_int_equal(chmod("a.npy", 0604), 0);
    assert_ok(save_small("a.npy"));
    assert_int_equal(mode_of("a.npy"), S_IFREG | 0604);
    assert_int_equal(count_entries("."), 1);
    umask(earlier);
}

FILE_TEST(links_are_followed_and_stay) {
    assert_int_equal(mkdir("data", 0700), 0);
    assert_int_equal(symlink("data/near", "far"), 0);
    assert_int_equal(symlink("a.npy", "data/near"), 0);

    assert_ok(save_small("far"));
    assert_ok(save_small("far"));
    assert_holds_small("data/a.npy");
    assert_true(S_ISLNK(mode_of("far")) && S_ISLNK(mode_of("data/near")));

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_error(save_small("loop"), LW_ERROR_FILE, "symbolic links");
}

FILE_TEST(a_fifo_is_written_and_not_replaced) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    assert_ok(save_small("fifo"));

    char bytes[2 * SMALL_FILE_SIZE];
    assert_int_equal(read(reader, bytes, sizeof bytes), SMALL_FILE_SIZE);
    assert_true(S_ISFIFO(mode_of("fifo")));
    close(reader);
}

FILE_TEST(an_open_file_is_written_through_its_descriptor) {
    int file = open("gone", O_RDWR | O_CREAT, 0600);
    assert_int_equal(unlink("gone"), 0);

    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    assert_ok(save_small(path));
    assert_holds_small(path);
    assert_int_equal(count_entries("."), 0);
    close(file);
}

FILE_TEST(a_read_only_file_is_refused) {
    write_file("a.npy", "old", 3);
    assert_int_equal(chmod("a.npy", 0444), 0);

    assert_error(save_small("a.npy"), LW_ERROR_FILE, "read-only");
    assert_file_holds("a.npy", "old");
}

FILE_TEST(a_failed_write_leaves_the_old_file_and_no_litter) {
    write_file("a.npy", "old", 3);
    struct rlimit earlier;
    getrlimit(RLIMIT_FSIZE, &earlier);
    signal(SIGXFSZ, SIG_IGN);

    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SMALL_FILE_SIZE - 1, earlier.rlim_max});
    lw_status status = save_small("a.npy");
    setrlimit(RLIMIT_FSIZE, &earlier);

    assert_error(status, LW_ERROR_FILE, "cannot save \"a.npy\": File too large");
    assert_file_holds("a.npy", "old");
    assert_int_equal(count_entries("."), 1);
}

FILE_TEST(a_path_that_cannot_be_a_file_is_refused) {
    assert_int_equal(mkdir("folder", 0700), 0);

    assert_error(save_small("folder"), LW_ERROR_FILE, "Is a directory");
    assert_error(save_small("folder/"), LW_ERROR_FILE, "Is a directory");
    assert_error(save_small("missing/a.npy"), LW_ERROR_FILE, "its folder");
    assert_error(save_small(""), LW_ERROR_FILE, "No such file");
    assert_error(save_small(NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_int_equal(count_entries("."), 1);
}

FILE_TEST(rows_are_saved_into_a_file_and_loaded_from_it) {
    LW_AUTO(lw_array) *rows = lw_from_host(device, LW_UINT8, 2, (int64_t[]){2, 2}, "\1\2\3\4");
    assert_ok(lw_npy_create("a.npy", LW_UINT8, 2, (int64_t[]){4, 2}));
    assert_ok(lw_save_rows(rows, "a.npy", 1));

    LW_AUTO(lw_array) *whole = lw_load(device, "a.npy");
    LW_AUTO(lw_array) *last = lw_load_rows(device, "a.npy", 2, 2);
    assert_string_equal(describe(whole), "uint8[4,2] 0 0 1 2 3 4 0 0");
    assert_string_equal(describe(last), "uint8[2,2] 3 4 0 0");
}

static int observer;
static struct flock seen;

static void note_lock(__attribute__((unused)) int number) {
    seen = (struct flock){.l_type = F_WRLCK};
    fcntl(observer, F_OFD_GETLK, &seen);
}

// A limit on file sizes raises a signal in the midst of the write.
FILE_TEST(rows_are_locked_while_they_are_written) {
    LW_AUTO(lw_array) *rows = lw_from_host(device, LW_UINT8, 2, (int64_t[]){2, 2}, "\1\2\3\4");
    assert_ok(lw_npy_create("a.npy", LW_UINT8, 2, (int64_t[]){4, 2}));
    observer = open("a.npy", O_RDWR);

    struct rlimit earlier;
    getrlimit(RLIMIT_FSIZE, &earlier);
    signal(SIGXFSZ, note_lock);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, earlier.rlim_max});
    lw_status status = lw_save_rows(rows, "a.npy", 1);
    setrlimit(RLIMIT_FSIZE, &earlier);

    assert_error(status, LW_ERROR_FILE, "File too large");
    assert_true(seen.l_type == F_WRLCK && seen.l_start == 128 + 2 && seen.l_len == 4);
    note_lock(0);
    assert_int_equal(seen.l_type, F_UNLCK);
    close(observer);
}

FILE_TEST(rows_are_loaded_from_fortran_order_and_not_saved_to_it) {
    write_npy("a.npy", 1, "{'descr': '|u1', 'fortran_order': True, 'shape': (4, 2)}",
              "\0\1\2\3\4\5\6\7", 8);
    LW_AUTO(lw_array) *rows = lw_load_rows(device, "a.npy", 1, 2);
    assert_string_equal(describe(rows), "uint8[2,2] 1 5 2 6");
    assert_error(lw_save_rows(rows, "a.npy", 0) != LW_OK, LW_ERROR_FORMAT, "load and save it");
}

FILE_TEST(rows_that_do_not_fit_a_file_are_refused) {
    LW_AUTO(lw_array) *pair = lw_from_host(device, LW_UINT8, 1, (int64_t[]){2}, "\7\7");
    LW_AUTO(lw_array) *matrix = lw_reshape(pair, 2, (int64_t[]){2, 1});
    LW_AUTO(lw_array) *signed_pair = lw_from_host(device, LW_INT8, 1, (int64_t[]){2}, "\7\7");
    assert_ok(save_small("a.npy"));

    assert_error(lw_save_rows(pair, "a.npy", 2) != LW_OK, LW_ERROR_INDEX, "it has 3 rows");
    assert_error(lw_save_rows(matrix, "a.npy", 0) != LW_OK, LW_ERROR_SHAPE, "another shape");
    assert_error(lw_save_rows(signed_pair, "a.npy", 0) != LW_OK, LW_ERROR_DTYPE, "not int8");
    assert_error(!lw_load_rows(device, "a.npy", -1, 1), LW_ERROR_INDEX, "it has 3 rows");
    assert_holds_small("a.npy");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
