// Loading .npy files, as NumPy and others write them, and as they get damaged.
#include "tests/support/describe.h"
#include "tests/support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DICT(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape ", }"

static const int16_t six[] = {0, 1, 2, 3, 4, 5};

static lw_array *load(const char *dict, const void *data, size_t size) {
    write_npy("a.npy", 1, dict, data, size);
    return lw_load(device, "a.npy");
}

static void assert_loads_as(const char *dict, const void *data, size_t size, const char *expected) {
    LW_AUTO(lw_array) *array = load(dict, data, size);
    assert_string_equal(describe(array), expected);
}

static void assert_field(lw_array *records, const char *name, const char *expected) {
    LW_AUTO(lw_array) *field = lw_array_field(records, name);
    assert_string_equal(describe(field), expected);
}

FILE_TEST(all_three_versions_load) {
    for (int version = 1; version <= 3; version++) {
        write_npy("a.npy", version, DICT("'<i2'", "(2, 3)"), six, sizeof six);
        LW_AUTO(lw_array) *array = lw_load(device, "a.npy");
        assert_string_equal(describe(array), "int16[2,3] 0 1 2 3 4 5");
    }
}

FILE_TEST(the_header_is_read_as_python_would) {
    static const char *const dicts[] = {
        "{'shape': (2, 3), 'fortran_order': False, 'descr': '<i2'}",
        "{u'descr': u'<i2', u'fortran_order': False, u'shape': (2L, 3L), }   ",
        "{\"descr\":\"=i2\",\"fortran_order\":False,\"shape\":(2,3,)}",
        " { 'descr' : 'i2' ,\n 'fortran_order' : False , 'shape' : ( 2 , 3 ) }",
    };
    for (size_t i = 0; i < COUNT_OF(dicts); i++)
        assert_loads_as(dicts[i], six, sizeof six, "int16[2,3] 0 1 2 3 4 5");
}

FILE_TEST(a_shape_may_have_no_axes_or_no_elements) {
    assert_loads_as(DICT("'<i2'", "()"), six + 5, 2, "int16[] 5");
    assert_loads_as(DICT("'<f4'", "(0, 3)"), six, 0, "float32[0,3]");
}

FILE_TEST(fortran_order_becomes_strides) {
    LW_AUTO(lw_array) *array =
        load("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3)}", six, sizeof six);
    assert_string_equal(describe(array), "int16[2,3] 0 2 4 1 3 5");
    assert_memory_equal(lw_array_strides(array), ((int64_t[]){2, 4}), 2 * sizeof(int64_t));
}

FILE_TEST(big_endian_numbers_are_swapped) {
    assert_loads_as(DICT("'>u2'", "(2,)"), "\x01\x02\x00\x03", 4, "uint16[2] 258 3");
    assert_loads_as(DICT("'>f8'", "(1,)"), "\x3f\xf8\0\0\0\0\0\0", 8, "float64[1] 1.5");
}

static void assert_holds(lw_array *array, lw_dtype dtype, const void *expected, size_t size) {
    char elements[32];
    assert_int_equal(lw_array_dtype(array), dtype);
    assert_ok(lw_array_read(array, elements, size));
    assert_memory_equal(elements, expected, size);
}

FILE_TEST(float16_and_each_part_of_a_complex_number_are_swapped) {
    LW_AUTO(lw_array) *half = load(DICT("'>f2'", "(1,)"), "\x3c\x01", 2);
    LW_AUTO(lw_array) *wide = load(DICT("'<c16'", "()"), (double[]){1.5, -2}, 16);
    LW_AUTO(lw_array) *records = load(DICT("[('h', '<f2'), ('z', '>c8', (2,))]", "()"),
                                      "\0\x3c\x3f\xc0\0\0\xc0\0\0\0\x40\x40\0\0\x40\x80\0\0", 18);
    LW_AUTO(lw_array) *z = lw_array_field(records, "z");

    assert_holds(half, LW_FLOAT16, &(uint16_t){0x3c01}, 2);
    assert_holds(wide, LW_COMPLEX128, (double[]){1.5, -2}, 16);
    assert_holds(z, LW_COMPLEX64, (float[]){1.5F, -2, 3, 4}, 16);
}

FILE_TEST(any_nonzero_byte_is_true) {
    assert_loads_as(DICT("'|b1'", "(3,)"), "\x00\x02\xff", 3, "bool[3] 0 1 1");
}

FILE_TEST(packed_records_get_the_layout_of_c) {
    LW_AUTO(lw_array) *records = load(DICT("[('a', '|u1'), (('title', 'b'), '>i4')]", "(2,)"),
                                      "\x01\0\0\0\x02\x03\0\0\x01\0", 10);
    assert_int_equal(lw_dtype_size(lw_array_dtype(records)), 8);
    assert_field(records, "a", "uint8[2] 1 3");
    assert_field(records, "b", "int32[2] 2 256");
}

FILE_TEST(records_may_have_padding_arrays_and_records) {
    LW_AUTO(lw_array) *records =
        load(DICT("[('', '|V2'), ('at', [('x', '<i2'), ('', '|V2')], (2,)), ('n', '<i2')]", "(1,)"),
             six, sizeof six);
    LW_AUTO(lw_array) *at = lw_array_field(records, "at");

    assert_string_equal(lw_dtype_name(lw_array_dtype(at)), "record_at");
    assert_field(at, "x", "int16[1,2] 1 3");
    assert_field(records, "n", "int16[1] 5");
}

FILE_TEST(arrays_can_follow_one_another_in_a_pipe) {
    size_t size = 0;
    write_npy("a.npy", 1, DICT("'<i2'", "(2,)"), six, 4);
    char *bytes = read_file("a.npy", &size);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    assert_int_equal(write(ends[1], bytes, size - 1), size - 1);

    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    LW_AUTO(lw_array) *first = lw_load(device, path);
    assert_string_equal(describe(first), "int16[2] 0 1");

    close(ends[1]);
    assert_error(!lw_load(device, path), LW_ERROR_FORMAT, "truncated");
    close(ends[0]);
    free(bytes);
}

FILE_TEST(a_pipe_that_claims_more_than_it_holds_gets_no_memory_for_it) {
    size_t size = 0;
    write_npy("a.npy", 1, DICT("'<i2'", "(1000000000000,)"), six, sizeof six);
    char *bytes = read_file("a.npy", &size);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    close(ends[1]);

    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    int64_t before = counter("allocated_bytes");
    assert_error(!lw_load(device, path), LW_ERROR_FORMAT,
                 "2000000000000 bytes of data, and it has 12");
    assert_in_range(counter("allocated_bytes") - before, 0, 10 << 20);
    close(ends[0]);
    free(bytes);
}

FILE_TEST(raw_bytes_load_as_the_dtype_that_is_given) {
    const lw_reader_options *options = LW_OPTIONS(lw_reader_options, .raw_dtype = LW_BFLOAT16);
    write_npy("a.npy", 1, DICT("'<V2'", "(2,)"), six + 1, 4);
    write_npy("b.npy", 1, DICT("[('', '|V2'), ('w', '|V2')]", "()"), six + 1, 4);
    write_npy("c.npy", 1, DICT("'|V4'", "()"), six, 4);

    LW_AUTO(lw_reader) *plain = lw_reader_open("a.npy", options),
                       *record = lw_reader_open("b.npy", options);
    LW_AUTO(lw_array) *whole = lw_reader_load(device, plain, NULL);
    LW_AUTO(lw_array) *again = lw_reader_load_rows(device, plain, NULL, 1, 1);
    LW_AUTO(lw_array) *element = lw_reader_load(device, record, NULL),
                      *w = lw_array_field(element, "w");
    assert_holds(whole, LW_BFLOAT16, six + 1, 4);
    assert_holds(again, LW_BFLOAT16, six + 2, 2);
    assert_holds(w, LW_BFLOAT16, six + 2, 2);
    assert_error(!lw_reader_open("c.npy", options), LW_ERROR_DTYPE, "of their size");
}

FILE_TEST(a_file_cut_off_anywhere_is_refused) {
    size_t size = 0;
    write_npy("a.npy", 2, DICT("'<i2'", "(6,)"), six, sizeof six);
    char *bytes = read_file("a.npy", &size);

    for (size_t kept = 0; kept < size; kept++) {
        write_file("a.npy", bytes, kept);
        assert_error(!lw_load(device, "a.npy"), LW_ERROR_FORMAT, kept ? "truncated" : "empty");
    }
    free(bytes);
}

FILE_TEST(bad_headers_are_refused_before_anything_is_allocated) {
    static const struct {
        const char *dict;
        lw_status status;
        const char *fragment;
    } cases[] = {
        {DICT("'|O'", "(1,)"), LW_ERROR_DTYPE, "Python objects"},
        {DICT("'<f16'", "(1,)"), LW_ERROR_DTYPE, "astype(np.float32)"},
        {DICT("'<c32'", "(1,)"), LW_ERROR_DTYPE, "astype(np.complex128)"},
        {DICT("'<U3'", "(1,)"), LW_ERROR_DTYPE, "strings"},
        {DICT("'<M8[ns]'", "(1,)"), LW_ERROR_DTYPE, "dates"},
        {DICT("'<V2'", "(1,)"), LW_ERROR_DTYPE, "how ml_dtypes, JAX and Lanewise save bfloat16"},
        {DICT("'<i3'", "(1,)"), LW_ERROR_DTYPE, "not supported"},
        {DICT("[]", "(1,)"), LW_ERROR_DTYPE, "0 fields"},
        {DICT("[('my field', '<U2')]", "(1,)"), LW_ERROR_DTYPE, "field \"my field\": dtype"},
        {DICT("[('\\x00', '<i2')]", "(1,)"), LW_ERROR_FORMAT, "another character"},
        {DICT("[('\\ud800', '<i2')]", "(1,)"), LW_ERROR_DTYPE, "not UTF-8"},
        {DICT("[('a', '<i2', (2, 3))]", "(1,)"), LW_ERROR_DTYPE, "several axes"},
        {DICT("[('a', '<i2', (2000000,))]", "(1,)"), LW_ERROR_DTYPE, "too large"},
        {DICT("'<i2'", "(-1,)"), LW_ERROR_FORMAT, "negative"},
        {DICT("'<i2'", "(1000000000000,)"), LW_ERROR_FORMAT, "needs 2000000000000 bytes"},
        {DICT("'<i2'", "(4294967296, 4294967296)"), LW_ERROR_OVERFLOW, "too many items"},
        {DICT("'<i2'", "(99999999999999999999,)"), LW_ERROR_OVERFLOW, "64 bits"},
        {DICT("'<i2'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"),
         LW_ERROR_SHAPE, "32 dimensions"},
        {"{'descr': '<i2', 'shape': (1,)}", LW_ERROR_FORMAT, "lacks 'fortran_order'"},
        {"{'shape': (1,), 'shape': (1,)}", LW_ERROR_FORMAT, "twice"},
        {"{'order': 'C'}", LW_ERROR_FORMAT, "unknown key"},
        {"{'descr': '<i2", LW_ERROR_FORMAT, "malformed"},
        {DICT("'<i2'", "(1,)") "x", LW_ERROR_FORMAT, "malformed"},
    };

    int64_t before = counter("allocated_bytes");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(!load(cases[i].dict, six, sizeof six), cases[i].status, cases[i].fragment);
    assert_int_equal(counter("allocated_bytes"), before);
}

FILE_TEST(other_files_are_named_for_what_they_are) {
    write_file("a.npz", "PK\3\4....", 8);
    write_file("a.csv", "1,2,3\n4,5,6\n", 12);
    write_npy("a.npy", 4, DICT("'<i2'", "(1,)"), six, 2);

    assert_error(!lw_load(device, "a.npz"), LW_ERROR_FORMAT, "the archive is damaged");
    assert_error(!lw_load(device, "a.csv"), LW_ERROR_FORMAT, "\"a.csv\": this is not a .npy file");
    assert_error(!lw_load(device, "a.npy"), LW_ERROR_FORMAT, "version is 4.0");
    assert_error(!lw_load(device, "."), LW_ERROR_FILE, "directory");
    assert_error(!lw_load(device, "b.npy"), LW_ERROR_FILE, "\"b.npy\": No such file");
    assert_int_equal(lw_error_errno(), ENOENT);
    assert_error(!lw_load(device, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_int_equal(lw_error_errno(), 0);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
