// Each limit that docs/configuration.md states: what is at it works, and one more is refused.
#include "tests/fuzz/idle_driver.h"
#include "tests/support/files.h"

#include <stdio.h>
#include <string.h>

enum { KIB = 1024, NAME_SIZE = 16 };

static char text[8 * KIB * KIB + 2];
static size_t text_length;

// Adds a part `times` times. Its format may take the count so far.
static void add(const char *part, int times) {
    for (int i = 0; i < times; i++)
        text_length += snprintf(text + text_length, sizeof text - text_length, part, i);
}

static const char *take_text(void) {
    text_length = 0;
    return text;
}

static const char *repeated(const char *start, const char *part, int times, const char *end) {
    add(start, 1);
    add(part, times);
    add(end, 1);
    return take_text();
}

static const char *nested(const char *start, const char *opener, const char *core,
                          const char *closer, int depth, const char *end) {
    add(start, 1);
    add(opener, depth);
    return repeated(core, closer, depth, end);
}

static const char *padded(const char *start, int length) {
    return repeated(start, " ", length - (int)strlen(start), "");
}

static lw_dtype struct_of_fields(const char *name, int count) {
    static char names[64 * KIB + 1][NAME_SIZE];
    static lw_field fields[64 * KIB + 1];
    for (int i = 0; i < count; i++) {
        (void)snprintf(names[i], NAME_SIZE, "x%d", i);
        fields[i] = (lw_field){names[i], LW_UINT8};
    }
    return lw_dtype_struct(name, count, fields);
}

static lw_dtype numbered_struct(int number, lw_dtype inner) {
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "s%d", number);
    return lw_dtype_struct(name, 1, &(lw_field){"a", inner});
}

static lw_dtype nested_struct(int depth) {
    lw_dtype dtype = LW_INT8;
    for (int i = 0; i < depth; i++) dtype = numbered_struct(i, dtype);
    return dtype;
}

// Each of the following says whether something of this size is taken.

static bool is_array(lw_array *made) {
    lw_array_release(made);
    return made != NULL;
}

static bool is_formula(const char *source) {
    return is_array(lw_eval(device, source, 0, NULL, NULL));
}

static bool is_function(const char *source, int struct_count, const lw_dtype *structs) {
    LW_AUTO(lw_function) *made = lw_function_create("f", source, struct_count, structs);
    return made != NULL;
}

static bool is_program(const char *source) {
    LW_AUTO(lw_program) *made = lw_program_create(device, "tried", source, NULL);
    return made != NULL;
}

static bool is_header(const char *dict) {
    write_npy("a.npy", 2, dict, "", 1);
    return is_array(lw_load(device, "a.npy"));
}

#define FUNCTION "int f(int x) { return x; }"
#define HEADER_START "{'fortran_order': False, 'shape': (), 'descr': "

static bool dimensions(int size) {
    return is_array(lw_empty(device, LW_INT8, size, (int64_t[LW_MAX_DIMS + 1]){0}));
}

static bool element_bytes(int size) {
    return lw_dtype_struct("wide", 1, &(lw_field){"a", LW_UINT8, size}) != LW_DTYPE_FAILED;
}

static bool mapped_bytes(int size) {
    lw_dtype wide = lw_dtype_struct("wide", 1, &(lw_field){"a", LW_UINT8, size});
    LW_AUTO(lw_function) *f = lw_function_create("f", "int f(wide x) { return 1; }", 1, &wide);
    LW_AUTO(lw_array) *x = lw_empty(device, wide, 0, NULL);
    return is_array(lw_map(f, 1, &x));
}

static bool struct_depth(int size) {
    return nested_struct(size) != LW_DTYPE_FAILED;
}

static bool fields(int size) {
    return struct_of_fields("wide", size) != LW_DTYPE_FAILED;
}

static bool name_length(int size) {
    return struct_of_fields(repeated("", "n", size, ""), 1) != LW_DTYPE_FAILED;
}

static bool zipped_fields(int size) {
    LW_AUTO(lw_array) *x = lw_empty(device, LW_UINT8, 0, NULL);
    lw_array *all[LW_MAX_ARITY + 1];
    for (int i = 0; i < size; i++) all[i] = x;
    return is_array(lw_zip(struct_of_fields("zipped", size), size, all));
}

static bool arguments(int size) {
    return is_function(repeated("int f(", "int x%d, ", size - 1, "int y) { return y; }"), 0, NULL);
}

static bool snippet_bytes(int size) {
    return is_function(padded(FUNCTION, size), 0, NULL);
}

static bool snippet_definitions(int size) {
    return is_function(repeated("", "#define A%d\n", size - 1, FUNCTION), 0, NULL);
}

static bool snippet_depth(int size) {
    return is_function(nested("int f(int x) { return ", "(", "x", ")", size - 1, "; }"), 0, NULL);
}

static bool snippet_structs(int size) {
    lw_dtype structs[KIB];
    for (int i = 0; i < size; i++) structs[i] = numbered_struct(i, LW_INT8);
    return is_function(FUNCTION, size, structs);
}

static bool kernel_parameters(int size) {
    return is_program(repeated("lw_kernel void f(", "int x%d, ", size - 1, "int *y) {}"));
}

static bool kernel_constants(int size) {
    return is_program(repeated("", "lw_constant int c%d;", size, "lw_kernel void f(int *y) {}"));
}

static bool formula_bytes(int size) {
    return is_formula(padded("1", size));
}

static bool formula_depth(int size) {
    return is_formula(nested("", "(", "1", ")", size - 1, ""));
}

static bool formula_entries(int size) {
    (void)snprintf(text, sizeof text, "unstack(empty(%d, int8))[0]", size);
    return is_formula(text);
}

static bool header_bytes(int size) {
    return is_header(padded(HEADER_START "'|i1'}", size - 1));
}

static bool header_depth(int size) {
    return is_header(nested(HEADER_START, "[('a', ", "'|i1'", ")]", size, "}"));
}

static bool saved_depth(int size) {
    return lw_npy_create("a.npy", nested_struct(size), 0, NULL) == LW_OK;
}

FILE_TEST(what_is_at_a_limit_works_and_one_more_is_refused_with_the_limit) {
    static const struct {
        bool (*takes)(int size);
        int most;
        lw_status status;
        const char *message;
    } limits[] = {
        {dimensions, 32, LW_ERROR_SHAPE, "32"},
        {element_bytes, KIB * KIB, LW_ERROR_DTYPE, "an item may have 1048576"},
        {mapped_bytes, KIB, LW_ERROR_DTYPE, "at most 1024"},
        {struct_depth, 256, LW_ERROR_DTYPE, "more than 256 deep"},
        {fields, 64 * KIB, LW_ERROR_ARGUMENT, "1 to 65536"},
        {name_length, 127, LW_ERROR_ARGUMENT, "longer than 127 characters"},
        {zipped_fields, 16, LW_ERROR_ARGUMENT, "more than 16 fields"},
        {arguments, 16, LW_ERROR_SYNTAX, "more than 16 parameters"},
        {snippet_bytes, 256 * KIB, LW_ERROR_ARGUMENT, "the most is 262144"},
        {snippet_definitions, 4096, LW_ERROR_SYNTAX, "more than 4096 definitions"},
        {snippet_depth, 128, LW_ERROR_SYNTAX, "more than 128 deep"},
        {snippet_structs, 256, LW_ERROR_ARGUMENT, "at most 256 structs"},
        {kernel_parameters, 64, LW_ERROR_SYNTAX, "more than 64 parameters"},
        {kernel_constants, 8, LW_ERROR_SYNTAX, "more than 8 lw_constants"},
        {formula_bytes, 32 * KIB - 1, LW_ERROR_SYNTAX, "fewer than 32768"},
        {formula_depth, 200, LW_ERROR_SYNTAX, "more than 200 deep"},
        {formula_entries, 64 * KIB, LW_ERROR_SHAPE, "at most 65536 entries"},
        {header_bytes, 8 * KIB * KIB, LW_ERROR_FORMAT, "the most is 8388608"},
        {header_depth, 16, LW_ERROR_DTYPE, "more than 16 deep"},
        {saved_depth, 16, LW_ERROR_DTYPE, "more than 16 deep"},
    };

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (!limits[i].takes(limits[i].most)) fail_msg("row %zu: %s", i, lw_error_message());
        assert_error(!limits[i].takes(limits[i].most + 1), limits[i].status, limits[i].message);
    }
}

FILE_TEST(a_file_may_nest_structs_under_the_longest_names) {
    char opener[KIB];
    (void)snprintf(opener, sizeof opener, "%.200s", repeated("[('", "n", 127, "', "));
    assert_true(is_header(nested(HEADER_START, opener, "'|i1'", ")]", 16, "}")));
}

// This leaves no room for another struct, so it runs last.
TEST(a_full_table_of_structs_refuses_new_ones_and_still_finds_the_old) {
    lw_dtype first = numbered_struct(0, LW_BOOL);
    int count = 1;
    while (numbered_struct(count, LW_BOOL) != LW_DTYPE_FAILED) count++;

    assert_error(true, LW_ERROR_MEMORY, "only 16000 struct dtypes");
    assert_in_range(count, 15400, 16000);
    assert_int_equal(numbered_struct(0, LW_BOOL), first);
}

static int open_idle(__attribute__((unused)) void **state) {
    device = open_idle_device(KIB * KIB);
    return device ? 0 : -1;
}

int main(void) {
    return run_all_tests(open_idle, close_device);
}
