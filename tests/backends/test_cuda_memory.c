// Which of the driver's calls the CUDA backend makes for memory, as the mock driver sees them.
#include "array/exchange/dlpack/structs.h"
#include "tests/backends/mock/mock_cuda.h"
#include "tests/support/harness.h"

#include <cuda.h>

enum { SIZE = 4096 };

static lw_stream *stream;

static void fail_in(const char *call, CUresult code) {
    mock.failing_call = call;
    mock.failing_code = (int)code;
}

static int set_up(void **state) {
    mock.context_waits = mock.context_follows = mock.context_leads = 0;
    int status = open_device(state);
    stream = lw_device_stream(device);
    return status;
}

static int tear_down(void **state) {
    mock.failing_call = NULL;
    mock.lacks_managed_access = false;
    lw_stream_release(stream);
    close_device(state);
    return mock.live_objects == 0 && !mock_current_context() ? 0 : -1;
}

#define MOCK_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

MOCK_TEST(copies_of_pinned_memory_wait_only_while_it_is_mapped) {
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, SIZE);
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, SIZE);
    fail_in("cuStreamSynchronize", CUDA_ERROR_ILLEGAL_ADDRESS);

    assert_ok(lw_buffer_copy(inside, 0, pinned, 0, SIZE, stream));
    assert_ok(lw_buffer_copy_box(pinned, 0, (uint64_t[]){16, 0}, inside, 0, NULL,
                                 (uint64_t[]){8, 8, 1}, stream));

    // A mapping waits for the copy's event, and not for the rest of its stream.
    void *address = NULL;
    assert_ok(lw_buffer_map(pinned, &address));
    assert_error(lw_buffer_copy(inside, 0, pinned, 0, SIZE, stream), LW_ERROR_DRIVER,
                 "cuStreamSynchronize");
}

MOCK_TEST(many_copies_of_pinned_memory_keep_one_event) {
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, SIZE);
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, SIZE);
    int objects = mock.live_objects;

    for (int i = 0; i < 100000; i++) {
        assert_ok(lw_buffer_copy(inside, 0, pinned, 0, 4, stream));
        assert_ok(lw_buffer_fill(inside, 0, &i, 4, 4, stream));
    }
    assert_int_equal(mock.live_objects, objects + 1);
}

MOCK_TEST(a_box_that_the_driver_refuses_goes_row_by_row) {
    LW_AUTO(lw_buffer) *inside = lw_buffer_create(device, 4);
    const uint64_t pitches[] = {3, 0};
    const uint64_t extent[] = {2, 2, 1};
    char text[5] = "";

    fail_in("cuMemcpy3DAsync", CUDA_ERROR_INVALID_VALUE);
    assert_ok(lw_buffer_write_box(inside, 0, NULL, "ab.cd", pitches, extent, stream));
    assert_ok(lw_buffer_read(inside, 0, text, 4, stream));
    assert_string_equal(text, "abcd");

    fail_in("cuMemcpy3DAsync", CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_error(lw_buffer_write_box(inside, 0, NULL, "ab.cd", pitches, extent, stream),
                 LW_ERROR_DRIVER, "cuMemcpy3DAsync failed with CUDA_ERROR_ILLEGAL_ADDRESS");
}

MOCK_TEST(shared_memory_is_managed_only_where_the_host_can_use_it_beside_kernels) {
    LW_AUTO(lw_buffer) *managed = lw_buffer_create_shared(device, SIZE);
    fail_in("cuMemPrefetchAsync", CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_error(lw_buffer_prefetch(managed, 0, stream), LW_ERROR_DRIVER, "cuMemPrefetchAsync");

    fail_in("cuMemAllocManaged", CUDA_ERROR_OUT_OF_MEMORY);
    assert_error(!lw_buffer_create_shared(device, SIZE), LW_ERROR_MEMORY, "cuMemAllocManaged");

    mock.lacks_managed_access = true;
    LW_AUTO(lw_buffer) *mirrored = lw_buffer_create_shared(device, SIZE);
    assert_ok(lw_buffer_prefetch(mirrored, 0, stream));
}

MOCK_TEST(an_event_that_is_not_ready_is_no_failure) {
    LW_AUTO(lw_event) *event = lw_event_record(stream);
    int32_t reached = 1;

    fail_in("cuEventQuery", CUDA_ERROR_NOT_READY);
    assert_ok(lw_event_query(event, &reached));
    assert_int_equal(reached, 0);
}

MOCK_TEST(null_stands_for_the_legacy_stream) {
    LW_AUTO(lw_stream) *legacy = lw_stream_from_native(device, NULL);
    void *native = NULL;
    assert_ok(lw_stream_native(legacy, &native));
    assert_ptr_equal(native, CU_STREAM_LEGACY);
}

MOCK_TEST(a_released_stream_of_the_applications_is_never_used_again) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, SIZE);
    lw_stream *borrowed = lw_stream_from_native(device, NULL);
    assert_ok(lw_buffer_fill(buffer, 0, "a", 1, SIZE, borrowed));
    lw_stream_release(borrowed);

    fail_in("cuEventRecord", CUDA_ERROR_INVALID_HANDLE);
    assert_ok(lw_buffer_fill(buffer, 0, "b", 1, SIZE, stream));
}

static lw_array *four_bytes(void) {
    return lw_from_host(device, LW_UINT8, 1, (int64_t[]){4}, "abcd");
}

// As a consumer does whose work may still be queued.
static void export_and_delete(lw_array *x) {
    dlpack_versioned *tensor = lw_to_dlpack(x, LW_DLPACK_LEGACY_STREAM);
    assert_non_null(tensor);
    tensor->deleter(tensor);
}

MOCK_TEST(the_next_owner_of_exported_memory_follows_the_whole_context) {
    lw_array *x = four_bytes();
    export_and_delete(x);
    lw_array_release(x);
    assert_int_equal(mock.context_follows, 0);

    LW_AUTO(lw_array) *next = four_bytes();
    assert_int_equal(counter("driver_allocations"), 1);
    assert_int_equal(mock.context_follows, 1);

    assert_ok(lw_array_write(next, "efgh", 4));
    assert_int_equal(mock.context_follows + mock.context_leads + mock.context_waits, 1);
}

MOCK_TEST(the_next_owner_of_memory_whose_address_was_taken_does_so_too) {
    lw_buffer *buffer = lw_buffer_create(device, 4);
    assert_ok(lw_buffer_native(buffer, &(void *){NULL}, &(uint64_t){0}));
    lw_buffer_release(buffer);

    LW_AUTO(lw_array) *next = four_bytes();
    assert_made(next);
    assert_int_equal(mock.context_follows, 1);
}

MOCK_TEST(the_first_read_after_an_export_follows_the_context_for_all_streams) {
    LW_AUTO(lw_array) *x = four_bytes();
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_array) *same = lw_array_with_stream(x, other);
    export_and_delete(x);

    assert_ok(lw_array_read(x, (char[4]){0}, 4));
    assert_ok(lw_array_read(same, (char[4]){0}, 4));
    assert_int_equal(mock.context_follows, 1);
}

MOCK_TEST(each_use_of_exchanged_memory_follows_and_leads_the_context) {
    LW_AUTO(lw_array) *x = four_bytes();
    LW_AUTO(lw_array) *imported = lw_from_dlpack(device, lw_to_dlpack(x, LW_DLPACK_NO_STREAM));
    mock.context_follows = mock.context_leads = 0;

    LW_AUTO(lw_array) *sum = lw_add(x, imported);
    assert_made(sum);
    assert_ok(lw_array_write(imported, "efgh", 4));
    assert_int_equal(mock.context_follows, 2);
    assert_int_equal(mock.context_leads, 2);
    assert_int_equal(mock.context_waits, 0);
}

MOCK_TEST(exported_memory_goes_back_to_the_driver_only_after_the_whole_context) {
    lw_array *x = four_bytes();
    export_and_delete(x);
    lw_array_release(x);

    assert_ok(lw_pool_trim(device));
    assert_int_equal(mock.context_waits, 1);
}

MOCK_TEST(the_host_maps_memory_that_was_exported_only_after_the_whole_context) {
    LW_AUTO(lw_array) *x = lw_zeros_shared(device, LW_UINT8, 1, (int64_t[]){4});
    export_and_delete(x);

    assert_ok(lw_array_map(x, &(void *){NULL}));
    assert_int_equal(mock.context_waits, 1);
    assert_ok(lw_array_unmap(x));
}

static void *give_own(void *memory, __attribute__((unused)) uint64_t size) {
    return memory;
}

static void take_back(__attribute__((unused)) void *context, __attribute__((unused)) void *memory,
                      __attribute__((unused)) uint64_t size) {
}

MOCK_TEST(the_first_use_of_an_allocators_memory_follows_the_whole_context) {
    LW_AUTO(lw_buffer) *own = lw_buffer_create(device, SIZE);
    lw_allocator allocator = {sizeof allocator, .allocate = give_own, .release = take_back};
    assert_ok(lw_buffer_native(own, &allocator.context, &(uint64_t){0}));
    assert_ok(lw_pool_set_allocator(device, &allocator));

    LW_AUTO(lw_array) *x = four_bytes();
    assert_made(x);
    assert_int_equal(mock.context_follows, 1);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
