// Runs the manual's fragments of C, and checks what their pages say of them.
#include "tests/support/arrays.h"
#include "tests/support/files.h"

#include "fragments.h"

#include <math.h>
#include <stdio.h>

// The guide opens a device of its own.
#pragma GCC diagnostic ignored "-Wshadow"

ARRAY_TEST(the_guide_gives_the_values_in_its_comments) {
#include "guide_1.fragment"
    assert_memory_equal(totals, ((double[]){12, 30}), sizeof totals);
#include "guide_2.fragment"
    assert_elements(y, float, 3, 7, 13, 21, 31, 43);
#include "guide_3.fragment"
    assert_elements(x, float, 3, 2, 1, 4, 5, 6);
    assert_elements(negated, float, -1, -2, -3, -4, -5, -6);
#include "guide_4.fragment"
    assert_elements(t, float, 2, 10, 56);
#include "guide_5.fragment"
    assert_elements(run_totals, float, 12, 56, 0, 0);
    assert_elements(count, int64_t, 2);
#include "guide_6.fragment"
    assert_elements(roots, float, sqrtf(3), sqrtf(2), 1, 2, sqrtf(5), sqrtf(6));
}

FILE_TEST(a_file_is_loaded_and_saved) {
    LW_AUTO(lw_array) *squares = lw_from_host(device, LW_FLOAT32, SHAPE(2), (float[]){4, 9});
    assert_ok(lw_save(squares, "x.npy"));
#include "files_1.fragment"
    assert_elements(keep(lw_load(device, "y.npy")), float, 2, 3);
#include "files_2.fragment"
    assert_elements(loaded, float, 2, 3);
    release_kept(NULL);
}

ARRAY_TEST(a_formula_gives_distances) {
    lw_array *x = counting(SHAPE(2, 2)), *y = INT32S(1, 1);
    LW_SCOPE;
#include "formulas_1.fragment"
    assert_elements(distances, int64_t, 1, 5);
}

ARRAY_TEST(subscripts_are_numpys) {
    lw_array *x = counting(SHAPE(2, 3, 2)), *rows = INT32S(2, 0);
#include "indexing_1.fragment"
    assert_elements(y, int32_t, 5, 1, 11, 7);
}

ARRAY_TEST(a_sort_puts_the_best_first) {
    lw_array *scores = INT32S(5, 9, 7);
#include "sorting_1.fragment"
    assert_elements(best_first, int64_t, 1, 2, 0);
}

ARRAY_TEST(normals_are_summed_without_being_stored) {
    uint64_t seed = 1;
    int64_t before = counter("allocated_bytes");
#include "random_1.fragment"
    assert_true(fabsf(*(float *)elements_of(total)) < 5 * sqrtf(1e7F));
    assert_true(counter("allocated_bytes") - before < 1000000);
}

ARRAY_TEST(snippets_map_elements_and_read_whole_arrays) {
    lw_array *x = FLOAT32S(-200, 30);
#include "snippets_1.fragment"
    assert_elements(y, float, 0, 30);

    LW_AUTO(lw_function) *count_below = lw_function_create("count_below", SNIPPETS_2_TEXT, 0, NULL);
    assert_elements(keep(lw_map(count_below, ARRAYS(x, FLOAT32S(1, 2, 40)))), int64_t, 0, 2);
}

ARRAY_TEST(a_snippet_computes_with_complex_numbers) {
    LW_AUTO(lw_function) *step = lw_function_create("step", SNIPPETS_3_TEXT, 0, NULL);
    lw_array *z = vector_of(LW_COMPLEX64, 1, (float[]){1, 2});
    assert_elements(keep(lw_map(step, ARRAYS(z, FLOAT32S(0)))), float, -1, 4);
}

static lw_buffer *buffer_of(const void *bytes, uint64_t size, lw_stream *stream) {
    lw_buffer *made = lw_buffer_create(device, size);
    assert_ok(lw_buffer_write(made, 0, bytes, size, stream));
    return made;
}

static float float_at(lw_buffer *buffer, uint64_t index, lw_stream *stream) {
    float element;
    assert_ok(lw_buffer_read(buffer, index * sizeof element, &element, sizeof element, stream));
    return element;
}

ARRAY_TEST(a_raw_kernel_is_launched) {
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *x = buffer_of((float[]){1, 2}, 8, stream);
    LW_AUTO(lw_buffer) *y = buffer_of((float[]){10, 20}, 8, stream);
    float a = 3;
    int64_t n = 2;
#include "kernels_1.fragment"
    assert_ok(status);
    assert_true(float_at(y, 1, stream) == 26);
}

ARRAY_TEST(a_group_sums_its_values) {
    LW_AUTO(lw_program) *program = lw_program_create(device, "normalize", KERNELS_2_TEXT, NULL);
    LW_AUTO(lw_kernel) *normalize = lw_program_kernel(program, "normalize", NULL);

    lw_array *x = FLOAT32S(1, 3, 4);
    lw_grid grid = {.size = sizeof grid, .groups = {1}, .group_size = {5}};
    assert_ok(lw_kernel_apply(normalize, &grid, ARRAYS(x, keep(lw_int(3)))));
    assert_elements(x, float, 0.125f, 0.375f, 0.5f);
}

ARRAY_TEST(a_signature_is_pasted) {
    const char *source = "#if defined(__OPENCL_VERSION__)\n"
                         "kernel\n"
                         "#elif defined(__CUDACC__)\n"
                         "__global__\n"
                         "#endif\n"
                         "void blend() {}";
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "blend", source, NULL);
#include "kernels_4.fragment"
    assert_int_equal(lw_kernel_parameter_count(blend), 3);
    lw_kernel_release(blend);
}

ARRAY_TEST(templates_name_a_type_and_a_size) {
#include "kernels_3.fragment"
    const char *source = "lw_kernel void f(T *x) { T row[TILE] = {0}; x[0] = sizeof row; }";
    LW_AUTO(lw_program) *program = lw_program_create(device, "f", source, &options);
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "f", NULL);

    lw_array *size = FLOAT32S(0);
    lw_grid grid = {.size = sizeof grid, .groups = {1}, .group_size = {1}};
    assert_ok(lw_kernel_apply(kernel, &grid, 1, &size));
    assert_elements(size, float, 64);
}

ARRAY_TEST(a_box_is_cut_from_a_matrix) {
    static float matrix[20][1000];
    int row = 2, column = 100;
    matrix[row + 15][column + 63] = 7;

    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *tile = lw_buffer_create(device, sizeof(float[16][64]));
#include "memory_1.fragment"
    assert_ok(status);
    assert_true(float_at(tile, 16 * 64 - 1, stream) == 7);
}

static float total_processed;

static void read_chunk(float *next, void *address) {
    *(float *)address = (*next)++;
}

static void process(lw_buffer *chunk, lw_stream *stream) {
    total_processed += float_at(chunk, 0, stream);
}

ARRAY_TEST(chunks_pass_through_two_pinned_buffers) {
    int chunks = 5;
    uint64_t size = sizeof(float);
    float *file = &(float){1};
    lw_stream *streams[] = {lw_stream_create(device), lw_stream_create(device)};
    lw_buffer *inside[] = {lw_buffer_create(device, size), lw_buffer_create(device, size)};
    lw_buffer *pinned[] = {lw_buffer_create_pinned(device, size),
                           lw_buffer_create_pinned(device, size)};
#include "memory_2.fragment"
    assert_true(total_processed == 15);

    for (int i = 0; i < 2; i++) {
        lw_stream_release(streams[i]);
        lw_buffer_release(inside[i]);
        lw_buffer_release(pinned[i]);
    }
}

// On the host, memory is an address, and work runs at once.
static void queue_own_work(void *memory, uint64_t offset, __attribute__((unused)) lw_stream *on) {
    *(float *)((char *)memory + offset) *= 2;
}

ARRAY_TEST(own_work_uses_a_buffers_native_memory) {
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_buffer) *x = buffer_of(&(float){4}, sizeof(float), stream);
#include "memory_3.fragment"
    assert_true(float_at(x, 0, stream) == 8);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
