// The language of portable raw kernels.
#include "tests/kernels/source/raw_fixtures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

ARRAY_TEST(ids_count_threads_and_groups_in_three_dimensions) {
    LW_AUTO(lw_kernel) *f = kernel_of(
        "#define ID(axis) lw_global_id(axis)\n"
        "static int64_t place(void);\n"
        "int32_t digits(int axis) { return 10 * (int32_t)lw_group_id(axis) + lw_item_id(axis); }\n"
        "lw_kernel void f(int32_t *out) {\n"
        "    out[place()] = 10000 * digits(2) + 100 * digits(1) + digits(0);\n"
        "}\n"
        "static int64_t place(void) {\n"
        "    return (ID(2) * lw_global_size(1) + ID(1)) * lw_global_size(0) + ID(0);\n"
        "}",
        NULL);

    int32_t expected[4][6][8];
    for (int z = 0; z < 4; z++)
        for (int y = 0; y < 6; y++)
            for (int x = 0; x < 8; x++)
                expected[z][y][x] =
                    10000 * (z / 2 * 10 + z % 2) + 100 * (y / 2 * 10 + y % 2) + x / 4 * 10 + x % 4;

    LW_AUTO(lw_buffer) *out = zeroed(sizeof expected);
    const lw_grid *grid =
        LW_OPTIONS(lw_grid, .ndim = 3, .groups = {2, 3, 2}, .group_size = {4, 2, 2});
    assert_ok(lw_kernel_launch(f, stream, grid, WITH(LW_BUFFER(out, 0))));
    assert_holds_at(out, expected, sizeof expected);
}

// The sine is of a huge angle, whose reduction reads a table.
ARRAY_TEST(a_kernel_has_the_elementary_functions) {
    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(float *x) {\n"
                                      "    x[0] = lw_cbrt(x[0]);\n"
                                      "    lw_barrier();\n"
                                      "    x[1] = lw_sin(x[1]);\n"
                                      "}",
                                      NULL);

    LW_AUTO(lw_buffer) *x = HOLDING(float, -27, 0x1p100F);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, 1), WITH(LW_BUFFER(x, 0))));
    assert_holds(x, float, -3, (float)sin(0x1p100));
}

static const char reverse_thrice[] =
    "void trade(lw_local int32_t *tile, int32_t *mine) {\n"
    "    tile[lw_item_id(0)] = *mine;\n"
    "    lw_barrier();\n"
    "    *mine = tile[lw_group_size(0) - 1 - lw_item_id(0)];\n"
    "}\n"
    "lw_kernel void f(int32_t *out, lw_local uint8_t *odd, lw_local int32_t *a, lw_local int32_t "
    "*b) {\n"
    "    lw_local int32_t fixed[256];\n"
    "    int32_t i = lw_item_id(0), mine = (int32_t)lw_global_id(0);\n"
    "    if (i < 3) odd[i] = 1;\n"
    "    trade(fixed, &mine);\n"
    "    trade(a, &mine);\n"
    "    mine += 1000;\n"
    "    trade(b, &mine);\n"
    "    out[lw_global_id(0)] = mine + odd[0] + a[i] - fixed[lw_group_size(0) - 1 - i];\n"
    "}";

ARRAY_TEST(a_group_shares_static_and_dynamic_local_memory) {
    LW_AUTO(lw_kernel) *f = kernel_of(reverse_thrice, NULL);
    int32_t size = 256;
    assert_true(kernel_property(f, "max_group_size") >= size);

    int32_t expected[2 * 256];
    for (int32_t i = 0; i < 2 * size; i++)
        expected[i] = i / size * size + size - 1 - i % size + 1001;

    // The second launch takes nearly all that there is, which CUDA gives only when asked.
    int64_t most = kernel_property(f, "max_dynamic_local_bytes");
    for (int round = 0; round < 2; round++) {
        LW_AUTO(lw_buffer) *out = zeroed(sizeof expected);
        uint64_t first = round == 0 ? 3 : (uint64_t)most - 4096;
        assert_ok(lw_kernel_launch(f, stream, GRID(2, size),
                                   WITH(LW_BUFFER(out, 0), LW_LOCAL_BYTES(first),
                                        LW_LOCAL_BYTES(1024), LW_LOCAL_BYTES(1024))));
        assert_holds_at(out, expected, 2 * (size_t)size * sizeof *expected);
    }

    LW_AUTO(lw_buffer) *out = zeroed(4);
    assert_error(lw_kernel_launch(f, stream, GRID(1, 1),
                                  WITH(LW_BUFFER(out, 0), LW_LOCAL_BYTES(most), LW_LOCAL_BYTES(4),
                                       LW_LOCAL_BYTES(4))),
                 LW_ERROR_ARGUMENT, "bytes of dynamic local memory");
}

static lw_kernel *atomics_of(lw_dtype integer, lw_dtype real) {
    const lw_template_argument types[] = {{"T", integer}, {"F", real}};
    return kernel_of(
        "lw_kernel void f(T *cells, F *sum) {\n"
        "    T i = (T)lw_global_id(0);\n"
        "    lw_atomic_add(&cells[0], 1);\n"
        "    lw_atomic_min(&cells[1], i - 5);\n"
        "    lw_atomic_max(&cells[2], i - 5);\n"
        "    lw_atomic_and(&cells[3], ~((T)1 << i % 4));\n"
        "    lw_atomic_or(&cells[4], 1 << i % 8);\n"
        "    lw_atomic_xor(&cells[5], i + 1);\n"
        "    lw_atomic_add(&cells[7], lw_atomic_exchange(&cells[6], 2));\n"
        "    if (lw_atomic_compare_exchange(&cells[8], 0, 7) == 0) lw_atomic_add(&cells[9], 1);\n"
        "    lw_atomic_add(sum, 0.5f);\n"
        "}",
        LW_OPTIONS(lw_program_options, .template_count = 2, .templates = types));
}

#define CHECK_ATOMICS(T, integer, F, real, least, most)                                            \
    do {                                                                                           \
        LW_AUTO(lw_kernel) *f = atomics_of(integer, real);                                         \
        LW_AUTO(lw_buffer) *cells = HOLDING(T, 0, 9, 0, 255, 0, 0, 0, 0, 0, 0);                    \
        LW_AUTO(lw_buffer) *sum = HOLDING(F, 1);                                                   \
        assert_ok(lw_kernel_launch(f, stream, GRID(64, 64),                                        \
                                   WITH(LW_BUFFER(cells, 0), LW_BUFFER(sum, 0))));                 \
        assert_holds(cells, T, 4096, least, most, 240, 255, 4096, 2, 8190, 7, 1);                  \
        assert_holds(sum, F, 2049);                                                                \
    } while (0)

ARRAY_TEST(atomics_lose_no_update_and_follow_the_sign_of_their_type) {
    CHECK_ATOMICS(int32_t, LW_INT32, float, LW_FLOAT32, -5, 4090);
    CHECK_ATOMICS(uint32_t, LW_UINT32, float, LW_FLOAT32, 0, UINT32_MAX);
    CHECK_ATOMICS(int64_t, LW_INT64, double, LW_FLOAT64, -5, 4090);
    CHECK_ATOMICS(uint64_t, LW_UINT64, float, LW_FLOAT32, 0, UINT64_MAX);
}

ARRAY_TEST(atomics_work_in_local_memory) {
    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(float *out) {\n"
                                      "    lw_local uint32_t count;\n"
                                      "    lw_local float sum;\n"
                                      "    if (lw_item_id(0) == 0) sum = count = 0;\n"
                                      "    lw_barrier();\n"
                                      "    lw_atomic_add(&count, 1);\n"
                                      "    lw_atomic_add(&sum, 2);\n"
                                      "    lw_barrier();\n"
                                      "    if (lw_item_id(0) == 0) *out = sum + count;\n"
                                      "}",
                                      NULL);
    int64_t size = kernel_property(f, "preferred_group_size");
    LW_AUTO(lw_buffer) *out = zeroed(4);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, size), WITH(LW_BUFFER(out, 0))));
    assert_holds(out, float, 3 * size);
}

ARRAY_TEST(template_constants_keep_their_type_and_every_bit) {
    const lw_template_argument constants[] = {
        {"N", LW_INT8, &(int8_t){-3}},
        {"LEAST", LW_INT64, &(int64_t){INT64_MIN}},
        {"TENTH", LW_FLOAT32, &(float){-0.1F}},
        {"FAR", LW_FLOAT32, &(float){-INFINITY}},
    };
    LW_AUTO(lw_kernel) *f = kernel_of(
        "lw_kernel void f(float *out) {\n"
        "    int table[-N];\n"
        "    out[0] = sizeof table + sizeof N; out[1] = LEAST; out[2] = TENTH; out[3] = FAR;\n"
        "}",
        LW_OPTIONS(lw_program_options, .template_count = 4, .templates = constants));

    LW_AUTO(lw_buffer) *out = zeroed(16);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, 1), WITH(LW_BUFFER(out, 0))));
    assert_holds(out, float, 13, -0x1p63F, -0.1F, -INFINITY);
}

static const char weighing[] =
    "enum { SIDE = 2 };\n"
    "lw_constant int32_t weights[SIDE][SIDE + 1];\n"
    "lw_constant int32_t bias;\n"
    "lw_constant float unused[5];\n"
    "int32_t weight(int64_t i) { return weights[i / 3][i % 3] + bias; }\n"
    "lw_kernel void f(int32_t *out) { out[lw_global_id(0)] = weight(lw_global_id(0)); }";

ARRAY_TEST(each_program_has_constant_memory_of_its_own) {
    LW_AUTO(lw_program) *filled = lw_program_create(device, "test", weighing, NULL);
    LW_AUTO(lw_program) *blank = lw_program_create(device, "test", weighing, NULL);
    LW_AUTO(lw_buffer) *weights = lw_program_global(filled, "weights");
    LW_AUTO(lw_buffer) *bias = lw_program_global(filled, "bias");
    assert_made(bias);
    assert_int_equal(lw_buffer_size(weights), 24);
    assert_error(!lw_program_global(filled, "SIDE"), LW_ERROR_ARGUMENT, "it has weights, bias");

    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    assert_ok(lw_buffer_write(weights, 0, (int32_t[]){1, 2, 3, 4, 5, 6}, 24, other));
    assert_ok(lw_buffer_fill(bias, 0, &(int32_t){10}, 4, 4, other));

    LW_AUTO(lw_buffer) *out = zeroed(24);
    LW_AUTO(lw_kernel) *f = lw_program_kernel(filled, "f", NULL);
    assert_ok(lw_kernel_launch(f, stream, GRID(6, 1), WITH(LW_BUFFER(out, 0))));
    assert_holds(out, int32_t, 11, 12, 13, 14, 15, 16);

    LW_AUTO(lw_kernel) *g = lw_program_kernel(blank, "f", NULL);
    assert_ok(lw_kernel_launch(g, stream, GRID(6, 1), WITH(LW_BUFFER(out, 0))));
    assert_holds(out, int32_t, 0, 0, 0, 0, 0, 0);
}

ARRAY_TEST(a_constants_buffer_outlives_its_program) {
    lw_program *program = lw_program_create(device, "test", weighing, NULL);
    LW_AUTO(lw_buffer) *bias = lw_program_global(program, "bias");
    lw_program_release(program);

    assert_ok(lw_buffer_write(bias, 0, &(int32_t){7}, 4, stream));
    assert_holds(bias, int32_t, 7);
}

ARRAY_TEST(kernels_take_short_floats_and_complex_numbers) {
    const lw_template_argument types[] = {{"T", LW_FLOAT16}};
    LW_AUTO(lw_kernel) *f =
        kernel_of("lw_kernel void f(T *out, lw_complex64 z, lw_bfloat16 scale) {\n"
                  "    out[0] = lw_float16_from_float(z.real * lw_bfloat16_to_float(scale));\n"
                  "    out[1] = lw_float16_from_float(z.imag);\n"
                  "}",
                  LW_OPTIONS(lw_program_options, .template_count = 1, .templates = types));

    float z[] = {0.5f, -2};
    uint16_t three = 0x4040;
    LW_AUTO(lw_buffer) *out = zeroed(4);
    assert_ok(lw_kernel_launch(
        f, stream, GRID(1, 1),
        WITH(LW_BUFFER(out, 0), LW_VALUE(LW_COMPLEX64, z), LW_VALUE(LW_BFLOAT16, &three))));
    assert_holds(out, uint16_t, 0x3e00, 0xc000);
}

ARRAY_TEST(kernels_draw_random_numbers) {
    LW_AUTO(lw_kernel) *f =
        kernel_of("lw_kernel void f(uint32_t *out) {\n"
                  "    float normals[4];\n"
                  "    lw_random_normal_block_float32(5, 6, 0, normals);\n"
                  "    out[0] = lw_random_uint32(0, 0, 1);\n"
                  "    out[1] = normals[3] == lw_random_normal_float32(5, 6, 3);\n"
                  "}",
                  NULL);
    LW_AUTO(lw_buffer) *out = zeroed(8);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, 1), WITH(LW_BUFFER(out, 0))));
    assert_holds(out, uint32_t, 0xe169c58d, 1);
}

ARRAY_TEST(a_program_is_compiled_once) {
    lw_program_release(lw_program_create(device, "test", weighing, NULL));
    int64_t compiles = counter("compiles");
    int64_t on_disk = counter("disk_cache_hits");
    int64_t in_memory = counter("memory_cache_hits");

    LW_AUTO(lw_program) *first = lw_program_create(device, "test", weighing, NULL);
    LW_AUTO(lw_program) *second = lw_program_create(device, "test", weighing, NULL);
    assert_true(first && second);
    assert_int_equal(counter("compiles"), compiles);
    assert_int_equal(counter("disk_cache_hits"), on_disk + 1);
    assert_int_equal(counter("memory_cache_hits"), in_memory + 1);
}

ARRAY_TEST(a_compile_error_shows_the_users_own_line) {
    const char *source = "lw_constant float k;\n"
                         "lw_kernel void f(float *x,\n"
                         "                 int32_t n) {\n"
                         "    x[n] = k * absent;\n"
                         "}";
    assert_error(!lw_program_create(device, "mine.c", source, NULL), LW_ERROR_COMPILE,
                 is_backend("cuda") ? "mine.c(4)" : "mine.c:4");
}

ARRAY_TEST(what_would_not_work_everywhere_is_refused) {
    static const char *const cases[][2] = {
        {"void f(float *x) {}", "there is no `lw_kernel"},
        {"lw_kernel int f(float *x) {}", "write a kernel as"},
        {"lw_kernel void f(void) {}", "at least one parameter"},
        {"lw_kernel void f(float **x) {}", "memory holds no pointers"},
        {"lw_kernel void f(float x[4]) {}", "not an array"},
        {"lw_kernel void f(lw_local float x) {}", "must be a pointer"},
        {"lw_kernel void f(thing *x) {}", "`thing` in the signature is no dtype"},
        {"lw_kernel void f(int *x) {\n if (*x) { lw_local int y; } }", "line 2: declare local"},
        {"lw_kernel void f(int *x) { lw_constant int y; }", "at file scope"},
        {"lw_constant int y = 1; lw_kernel void f(int *x) {}", "which the host then fills"},
        {"lw_kernel void g(int *x) {} lw_kernel void f(int *x) { g(x); }", "`g` is a kernel"},
        {"lw_kernel void f(int *x) { atomicAdd(x, 1); }", "lw_atomic_add"},
        {"lw_kernel void f(lw_items(int) x) {}", "is no dtype"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(!lw_program_create(device, "test", cases[i][0], NULL), LW_ERROR_SYNTAX,
                     cases[i][1]);
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
