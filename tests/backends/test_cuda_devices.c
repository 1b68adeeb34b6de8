// A machine with several GPUs, which the mock driver pretends to be.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/support/harness.h"

#include <stdlib.h>

enum { SIZE = 4096 };

static int have_three_gpus(__attribute__((unused)) void **state) {
    unsetenv("LANEWISE_BACKEND");
    mock.device_count = 3;
    mock.taken_devices = 0;
    return 0;
}

#define THREE_GPU_TEST(name) FIXTURE_TEST(name, have_three_gpus, NULL)

static void *address_of(lw_buffer *buffer) {
    void *memory = NULL;
    uint64_t offset = 0;
    assert_ok(lw_buffer_native(buffer, &memory, &offset));
    return (char *)memory + offset;
}

THREE_GPU_TEST(the_default_is_the_first_gpu_that_no_other_process_holds) {
    mock.taken_devices = 1;
    LW_AUTO(lw_device) *found = lw_device_open(NULL);
    assert_made(found);
    assert_string_equal(lw_device_name(found), "cuda:1");
}

THREE_GPU_TEST(turns_go_round_the_gpus) {
    LW_AUTO(lw_device) *unnamed = lw_device_open_in_turn(NULL, 5);
    LW_AUTO(lw_device) *named = lw_device_open_in_turn("CUDA", 4);
    LW_AUTO(lw_device) *numbered = lw_device_open_in_turn("cuda:0", 4);
    assert_string_equal(lw_device_name(unnamed), "cuda:2");
    assert_string_equal(lw_device_name(named), "cuda:1");
    assert_string_equal(lw_device_name(numbered), "cuda:0");
    assert_error(!lw_device_open_in_turn(NULL, -1), LW_ERROR_ARGUMENT, "turns start at 0");
}

THREE_GPU_TEST(memory_is_imported_on_its_own_gpu_and_not_on_a_peer_that_reaches_it) {
    LW_AUTO(lw_device) *peer = lw_device_open("cuda:0"), *owner = lw_device_open("cuda:2");
    LW_AUTO(lw_buffer) *memory = lw_buffer_create(owner, SIZE);
    void *address = address_of(memory);

    assert_error(!lw_buffer_from_native(peer, address, 0, SIZE, NULL, NULL), LW_ERROR_ARGUMENT,
                 "is on cuda:2");
    LW_AUTO(lw_buffer) *imported = lw_buffer_from_native(owner, address, 0, SIZE, NULL, NULL);
    assert_made(imported);
}

THREE_GPU_TEST(memory_is_located_without_opening_any_other_gpu) {
    LW_AUTO(lw_device) *owner = lw_device_open("cuda:2");
    LW_AUTO(lw_buffer) *memory = lw_buffer_create_shared(owner, SIZE);
    mock.taken_devices = 3;

    int32_t index = 0;
    assert_ok(lw_backend_locate("cuda", address_of(memory), &index));
    assert_int_equal(index, 2);
    assert_error(lw_backend_locate("cuda", &index, &index) != LW_OK, LW_ERROR_ARGUMENT,
                 "no CUDA device has memory");
}

THREE_GPU_TEST(managed_memory_is_imported_on_any_gpu) {
    LW_AUTO(lw_device) *peer = lw_device_open("cuda:0"), *owner = lw_device_open("cuda:2");
    LW_AUTO(lw_buffer) *memory = lw_buffer_create_shared(owner, SIZE);

    LW_AUTO(lw_buffer) *imported =
        lw_buffer_from_native(peer, address_of(memory), 0, SIZE, NULL, NULL);
    assert_made(imported);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
