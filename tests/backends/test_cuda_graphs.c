// Which batches become CUDA graphs, and what is patched in them, as the mock driver sees it.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/core/program/stirring.h"

#include <cuda.h>
#include <stdlib.h>

enum { STEPS = 3 }; // Too few for a general graph.

static kernel *stir;
static lw_buffer *a, *b;
static int single_launches;

static void count_launch(__attribute__((unused)) const unsigned groups[3],
                         __attribute__((unused)) const unsigned group_size[3],
                         __attribute__((unused)) void **arguments) {
    single_launches++;
}

static int set_up(void **state) {
    mock.on_launch = count_launch;
    single_launches = 0;
    mock.early_edges = mock.patched_nodes = 0;
    setenv("LANEWISE_CAPABILITIES", "loaded_modules=2", true);
    if (open_device(state) != 0) return -1;

    a = lw_buffer_create(device, 64);
    b = lw_buffer_create(device, 64);
    return kernel_of(device, STIR_SOURCE(3), "stir", &stir) != LW_OK;
}

static int tear_down(void **state) {
    mock.failing_call = NULL;
    mock.is_capturing = false;
    mock.architecture = 90;
    kernel_release(stir);
    lw_buffer_release(a);
    lw_buffer_release(b);
    close_device(state);
    return mock.live_objects == 0 && !mock_current_context() ? 0 : -1;
}

#define MOCK_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

// Only the last launch gets `to`, `count` and `added`.
static void send_ending_in(size_t steps, lw_buffer *to, uint32_t count, uint32_t added) {
    LW_AUTO(batch) *pending = batch_create(stream_of(device));
    for (size_t i = 1; i < steps; i++) assert_ok(add_stir(pending, stir, a, b, 16, 0));
    assert_ok(add_stir(pending, stir, to, b, count, added));
    assert_true(submits_all(pending, steps));
}

static void send_often(int times, size_t steps) {
    for (int i = 0; i < times; i++) send_ending_in(steps, a, 16, 0);
}

MOCK_TEST(a_sequence_is_replayed_from_its_third_use) {
    send_often(10, STEPS);
    assert_int_equal(single_launches, 2 * STEPS);
    assert_int_equal(counter("replays"), 8);
    assert_int_equal(counter("launches"), 10 * STEPS);
    assert_int_equal(mock.early_edges, STEPS - 1);
    assert_int_equal(mock.patched_nodes, 0);
}

MOCK_TEST(only_nodes_that_change_are_patched) {
    LW_AUTO(lw_buffer) *other = lw_buffer_create(device, 64);
    send_often(3, STEPS);

    send_ending_in(STEPS, a, 16, 1);
    send_ending_in(STEPS, a, 15, 1);
    send_ending_in(STEPS, other, 15, 1);
    send_ending_in(STEPS, other, 15, 1);
    assert_int_equal(mock.patched_nodes, 3);
}

MOCK_TEST(batches_that_never_recur_share_general_graphs) {
    for (size_t steps = 40; steps < 60; steps++) send_often(1, steps);
    int objects = mock.live_objects;
    single_launches = 0;

    for (size_t steps = 60; steps < 100; steps++) send_often(1, steps);
    assert_int_equal(single_launches, 10 * (0 + 1 + 2 + 3));
    assert_int_equal(mock.live_objects, objects);
}

MOCK_TEST(single_launches_stay_plain) {
    send_often(10, 1);
    assert_int_equal(counter("replays"), 0);
}

static int set_up_older_gpu(void **state) {
    mock.architecture = 80;
    return set_up(state);
}

FIXTURE_TEST(an_older_gpu_has_plain_edges, set_up_older_gpu, tear_down) {
    send_often(3, STEPS);
    assert_int_equal(counter("replays"), 1);
    assert_int_equal(mock.early_edges, 0);
}

MOCK_TEST(a_kernel_that_does_not_wait_by_itself_has_a_plain_edge) {
    kernel_release(stir);
    assert_ok(kernel_of(device, "extern \"C\" __global__ void stir(int *, int *, int, int) {}",
                        "stir", &stir));

    send_often(3, STEPS);
    assert_int_equal(counter("replays"), 1);
    assert_int_equal(mock.early_edges, 0);
}

MOCK_TEST(a_stream_that_is_being_captured_gets_single_launches) {
    send_often(3, STEPS);
    mock.is_capturing = true;
    single_launches = 0;

    send_often(30, STEPS);
    assert_int_equal(single_launches, 30 * STEPS);
}

MOCK_TEST(any_failure_of_a_graph_falls_back_to_single_launches) {
    static const char *const calls[] = {
        "cuGraphCreate",       "cuGraphAddKernelNode",        "cuGraphAddDependencies",
        "cuStreamIsCapturing", "cuGraphInstantiateWithFlags", "cuGraphLaunch",
    };
    lw_error_set(LW_OK, NULL);
    mock.failing_code = CUDA_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        mock.failing_call = calls[i];
        send_often(20, STEPS);
    }
    assert_int_equal(single_launches, COUNT_OF(calls) * 20 * STEPS);

    mock.failing_call = "cuGraphExecKernelNodeSetParams";
    send_often(20, STEPS);
    assert_true(counter("replays") > 0);

    single_launches = 0;
    send_ending_in(STEPS, a, 16, 1);
    assert_int_equal(single_launches, STEPS);
    assert_int_equal(lw_error_status(), LW_OK);
}

MOCK_TEST(graphs_are_bounded) {
    for (size_t steps = 100; steps < 500; steps++) send_often(3, steps);
    assert_true(counter("replays") >= 400);
    assert_in_range(mock.live_objects, 1, 20000);
}

MOCK_TEST(graphs_let_go_of_kernels_that_are_to_be_unloaded) {
    send_often(3, STEPS);
    const char *const sources[] = {STIR_SOURCE(4), STIR_SOURCE(5), STIR_SOURCE(3)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        kernel_release(stir);
        assert_ok(kernel_of(device, sources[i], "stir", &stir));
        send_often(3, STEPS);
    }
    assert_int_equal(counter("memory_cache_hits"), 0);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
