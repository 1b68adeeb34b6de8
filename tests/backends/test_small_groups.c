// A device whose kernels take smaller groups than it does, as Mali's do once they need many
// registers. PoCL runs a GPU's kernels here, behind a driver that lowers their limits.
#include "tests/backends/rig.h"
#include "tests/support/arrays.h"

#include <stdlib.h>

enum { LENGTH = 100003 };

// Of the kernels that are loaded from now on.
static uint64_t kernel_limit;

static lw_status find_limited(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                              lw_driver_limits *limits, lw_driver_error *error) {
    lw_status status = driver.kernel_find(module, name, kernel, limits, error);
    limits->max_group_size = kernel_limit;
    return status;
}

static int register_limited(__attribute__((unused)) void **state) {
    setenv("LANEWISE_CAPABILITIES",
           "gpu=1,groups_keep_running=0,max_group_size=384,local_memory_bytes=32768", 1);
    setenv("LANEWISE_BACKEND", "limited", 1);
    rig_load("opencl");

    lw_driver limited = driver;
    limited.name = "limited";
    limited.kernel_find = find_limited;
    return lw_backend_register(&limited) == LW_OK ? 0 : -1;
}

static int set_up(void **state) {
    kernel_limit = 192;
    return open_device(state);
}

static int tear_down(void **state) {
    return release_kept(state) + close_device(state);
}

#define LIMITED_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

static int32_t *small_numbers(void) {
    uint32_t *words = random_words(LENGTH);
    for (int i = 0; i < LENGTH; i++) words[i] = (words[i] >> 8) % 100;
    return (int32_t *)words;
}

// CLBlast cannot plan again, and wants groups of 64 here.
ISOLATED_TEST(a_product_that_clblast_cannot_launch_goes_to_a_generated_kernel) {
    setenv("POCL_MAX_WORK_GROUP_SIZE", "16", 1);
    unsetenv("LANEWISE_CAPABILITIES");
    device = lw_device_open("opencl");

    lw_array *x = keep(lw_reshape(FLOAT32S(1, 2, 3, 4), SHAPE(2, 2)));
    assert_elements(keep(lw_matmul(x, x, NULL)), float, 7, 10, 15, 22);
    assert_int_equal(counter("library_products"), 0);
}

LIMITED_TEST(a_map_in_place_runs_once) {
    int32_t *elements = small_numbers();
    lw_array *x = vector_of(LW_INT32, LENGTH, elements);
    assert_ok(lw_assign(x, formula("x + 1", x, NULL)));

    for (int i = 0; i < LENGTH; i++) elements[i]++;
    assert_elements_at(x, elements, sizeof(int32_t[LENGTH]));
}

LIMITED_TEST(long_rows_are_reduced_and_scanned) {
    int32_t *elements = small_numbers();
    lw_array *x = vector_of(LW_INT32, LENGTH, elements);
    for (int i = 1; i < LENGTH; i++) elements[i] += elements[i - 1];

    assert_elements(formula("sum(x, dtype=int32)", x, NULL), int32_t, elements[LENGTH - 1]);
    assert_elements_at(formula("cumsum(x, dtype=int32)", x, NULL), elements,
                       sizeof(int32_t[LENGTH]));
}

LIMITED_TEST(a_row_that_filled_the_larger_tile_is_still_held_whole) {
    enum { ROW = 16000 };
    int32_t *elements = small_numbers();
    lw_array *x = vector_of(LW_INT32, ROW, elements);

    int32_t total = 0;
    for (int i = 0; i < ROW; i++) total += elements[i];
    for (int i = 0; i < ROW; i++) elements[i] -= total;
    assert_elements_at(formula("x - sum(x, dtype=int32)", x, NULL), elements, sizeof(int32_t[ROW]));
    assert_int_equal(counter("launches"), 1);
}

LIMITED_TEST(a_scatter_counts_each_element_once) {
    int32_t *elements = small_numbers();
    int64_t counts[100] = {0};
    for (int i = 0; i < LENGTH; i++) counts[elements[i]]++;

    lw_array *x = vector_of(LW_INT32, LENGTH, elements);
    assert_elements_at(keep(lw_bincount(x, COUNT_OF(counts), NULL)), counts, sizeof counts);
}

static int compare(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

LIMITED_TEST(short_and_long_rows_are_sorted) {
    const int64_t lengths[] = {1000, LENGTH};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int32_t *elements = small_numbers();
        lw_array *x = vector_of(LW_INT32, lengths[i], elements);

        qsort(elements, (size_t)lengths[i], sizeof *elements, compare);
        assert_elements_at(keep(lw_sort(x, 0, NULL)), elements,
                           (size_t)lengths[i] * sizeof *elements);
    }
}

LIMITED_TEST(one_kernels_limit_changes_no_bits_of_another) {
    const uint32_t *words = random_words(LENGTH);
    float *elements = scratch(LENGTH, sizeof *elements);
    for (int i = 0; i < LENGTH; i++) elements[i] = (float)words[i];
    lw_array *x = vector_of(LW_FLOAT32, LENGTH, elements);

    kernel_limit = 384;
    const float *before = elements_of(formula("cumsum(x)", x, NULL));
    kernel_limit = 48;
    assert_elements(formula("max(x) > 0", x, NULL), bool, true);
    assert_elements_at(formula("cumsum(x)", x, NULL), before, sizeof(float[LENGTH]));
}

int main(void) {
    return run_all_tests(register_limited, NULL);
}
