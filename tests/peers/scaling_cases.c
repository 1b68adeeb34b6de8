#include "tests/peers/scaling_cases.h"

#include <lanewise/lanewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST = 40000, LENGTH = 4, NAME_SIZE = 16 };

// Text

static char text[1 << 20];
static size_t text_length;

// Adds a part `times` times. Its format may take the count so far, and then that plus one.
static void add(const char *part, int times) {
    for (int i = 0; i < times; i++)
        text_length += snprintf(text + text_length, sizeof text - text_length, part, i, i + 1);
}

static const char *take_text(void) {
    text_length = 0;
    return text;
}

static const char *name_of(int number) {
    static char names[MOST][NAME_SIZE];
    (void)snprintf(names[number], NAME_SIZE, "x%d", number);
    return names[number];
}

// Arrays

static lw_array *arrays[MOST];

static lw_array *vector(lw_device *device) {
    return lw_empty(device, LW_FLOAT32, 1, (int64_t[]){LENGTH});
}

static void make_vectors(lw_device *device, int count) {
    for (int i = 0; i < count; i++) arrays[i] = vector(device);
}

static void release_arrays(int count) {
    for (int i = 0; i < count; i++) lw_array_release(arrays[i]);
}

// Formulas

static void evaluate_text(lw_device *device, int name_count) {
    static const char *names[MOST];
    for (int i = 0; i < name_count; i++) names[i] = name_of(i);
    make_vectors(device, name_count);

    LW_AUTO(lw_array) *result = lw_eval(device, take_text(), name_count, names, arrays);
    lw_evaluate(1, &result);
    release_arrays(name_count);
}

static void formula_length(lw_device *device, int size) {
    add("x0+", size);
    add("1", 1);
    evaluate_text(device, 1);
}

static void formula_depth(lw_device *device, int size) {
    add("abs(", size);
    add("x0", 1);
    add(")", size);
    evaluate_text(device, 1);
}

static void formula_list(lw_device *device, int size) {
    add("[", 1);
    add("1,", size);
    add("]", 1);
    evaluate_text(device, 0);
}

static void formula_names(lw_device *device, int size) {
    add("x%d+", size);
    add("1", 1);
    evaluate_text(device, size);
}

// Structs and files

static lw_dtype struct_of_bytes(const char *name, int count) {
    static lw_field fields[MOST];
    for (int i = 0; i < count; i++) fields[i] = (lw_field){name_of(i), LW_UINT8};
    return lw_dtype_struct(name, count, fields);
}

static void struct_fields(__attribute__((unused)) lw_device *device, int size) {
    lw_string_release(lw_dtype_declaration(struct_of_bytes("wide", size)));
}

static void struct_dtypes(__attribute__((unused)) lw_device *device, int size) {
    for (int i = 0; i < size; i++) struct_of_bytes(name_of(i), 1);
}

static void npy_header(lw_device *device, int size) {
    add("{'shape': (0,), 'fortran_order': False, 'descr': [", 1);
    add("('', '|V0'),", size);
    add("('x%d', '|u1'),", size / 100 + 1);
    add("]}", 1);

    int file = memfd_create("header", MFD_CLOEXEC);
    const uint8_t *length = (const uint8_t *)&text_length;
    dprintf(file, "\x93NUMPY%c%c%c%c%c%c", 2, 0, length[0], length[1], length[2], length[3]);
    dprintf(file, "%s", take_text());

    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    lw_array_release(lw_load(device, path));
    close(file);
}

// Snippets

static void read_function(int struct_count, const lw_dtype *structs) {
    lw_function_release(lw_function_create("f", take_text(), struct_count, structs));
}

static void snippet_length(__attribute__((unused)) lw_device *device, int size) {
    add("float f(float x) {", 1);
    add("x = x * x + 1;\n", size);
    add("return x; }", 1);
    read_function(0, NULL);
}

static void snippet_definitions(__attribute__((unused)) lw_device *device, int size) {
    add("int g0(int x) { return x; }", 1);
    add("int g%2$d(int x) { return g%1$d(x); }\n", size);
    add("int f(int x) { return x; }", 1);
    read_function(0, NULL);
}

static void snippet_macro(__attribute__((unused)) lw_device *device, int size) {
    add("#define ALL(", 1);
    add("a%d, ", size / 200);
    add("b) ", 1);
    add("b + ", size);
    add("1\nint f(int x) { return x; }", 1);
    read_function(0, NULL);
}

static void snippet_structs(__attribute__((unused)) lw_device *device, int size) {
    static lw_dtype structs[MOST];
    for (int i = 0; i < size; i++) structs[i] = struct_of_bytes(name_of(i), 16);

    add("int f(x0 x) { return ", 1);
    add("x.x15 + x.other + ", 50 * size);
    add("1; }", 1);
    read_function(size, structs);
}

// Each helper is called before its definition, and only the last says that they all need the ids.
static void program_helpers(lw_device *device, int size) {
    add("int g%d(void);\n", size + 1);
    add("lw_kernel void f(int *out) { *out = g0(); }", 1);
    add("int g%d(void) { return g%d(); }\n", size);
    text_length += sprintf(text + text_length, "int g%d(void) { return lw_item_id(0); }", size);
    lw_program_release(lw_program_create(device, "helpers", take_text(), NULL));
}

static void program_kernels(lw_device *device, int size) {
    add("lw_kernel void k%d(int *out) { *out = 1; }\n", size);
    LW_AUTO(lw_program) *program = lw_program_create(device, "kernels", take_text(), NULL);
    lw_kernel_release(lw_program_kernel(program, "k0", NULL));
}

// Pending work

static void pending_chain(lw_device *device, int size) {
    LW_AUTO(lw_array) *x = vector(device);
    LW_AUTO(lw_array) *total = vector(device);
    for (int i = 0; i < size; i++) {
        LW_AUTO(lw_array) *earlier = total;
        total = lw_add(earlier, x);
    }
    lw_evaluate(1, &total);
}

// A write runs the readers that are smaller than what they read, and leaves the others pending.
static void pending_readers(lw_device *device, int size) {
    LW_AUTO(lw_array) *x = vector(device);
    for (int i = 0; i < size; i++)
        arrays[i] = i % 2 ? lw_negative(x) : lw_sum(x, LW_ALL_AXES, NULL, NULL);

    lw_array_write(x, (float[LENGTH]){0}, sizeof(float[LENGTH]));
    release_arrays(size);
}

static void evaluated_together(lw_device *device, int size) {
    LW_AUTO(lw_array) *x = vector(device);
    for (int i = 0; i < size; i++) arrays[i] = lw_negative(x);
    lw_evaluate(size, arrays);
    release_arrays(size);
}

static void assigned_together(lw_device *device, int size) {
    make_vectors(device, 2 * size);
    lw_assign_all(size, arrays, arrays + size);
    release_arrays(2 * size);
}

static void concat(lw_device *device, int size) {
    make_vectors(device, size);
    lw_array_release(lw_concat(size, arrays, 0));
    release_arrays(size);
}

// Live handles

static void live_arrays(lw_device *device, int size) {
    make_vectors(device, size);
    release_arrays(size);
}

static void live_exports(lw_device *device, int size) {
    static lw_buffer *exports[MOST];
    make_vectors(device, size);
    for (int i = 0; i < size; i++) exports[i] = lw_array_buffer(arrays[i], &(uint64_t){0});

    for (int i = 0; i < size; i++) lw_buffer_release(exports[i]);
    release_arrays(size);
}

static void live_imports(lw_device *device, int size) {
    static float elements[MOST][LENGTH];
    for (int i = 0; i < size; i++) {
        LW_AUTO(lw_buffer) *wrap =
            lw_buffer_wrap_host(device, elements[i], sizeof *elements, NULL, NULL);
        arrays[i] = lw_array_from_buffer(device, LW_FLOAT32, 1, (int64_t[]){LENGTH}, NULL, wrap, 0);
    }
    release_arrays(size);
}

#define CASE(run, size)                                                                            \
    { #run, run, size }

// clang-format off
const scaling_case scaling_cases[] = {
    CASE(formula_length, 10000),
    CASE(formula_depth, 190),
    CASE(formula_list, 16000),
    CASE(formula_names, 5000),
    CASE(struct_fields, 1000),
    CASE(struct_dtypes, 15000),
    CASE(npy_header, 80000),
    CASE(snippet_length, 17000),
    CASE(snippet_definitions, 4000),
    CASE(snippet_macro, 50000),
    CASE(snippet_structs, 250),
    CASE(program_helpers, 2000),
    CASE(program_kernels, 4000),
    CASE(pending_chain, 100000),
    CASE(pending_readers, 20000),
    CASE(evaluated_together, 20000),
    CASE(assigned_together, 20000),
    CASE(concat, 20000),
    CASE(live_arrays, 40000),
    CASE(live_exports, 20000),
    CASE(live_imports, 20000),
    {0},
};
// clang-format on
