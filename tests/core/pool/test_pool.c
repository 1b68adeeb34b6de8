#include "core/memory/buffer.h"
#include "core/pool/size_class.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <string.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

// Leaves a block of this size in the pool, with a write still queued.
static void use_and_release(uint64_t size, lw_stream *stream) {
    LW_AUTO(lw_device) *on_stream = lw_stream_device(stream);
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(on_stream, size);
    assert_ok(lw_buffer_write(buffer, 0, &(int32_t){1}, sizeof(int32_t), stream));
}

LAZY_TEST(the_counters_follow_the_pool_and_a_trim_empties_its_cache) {
    LW_AUTO(lw_buffer) *kept = lw_buffer_create(device, 1024);
    assert_made(kept);
    lw_buffer_release(buffer_of_words(4096, 1, stream_of(device)));
    assert_int_equal(counter("pool_bytes"), 5120);
    assert_int_equal(counter("pool_cached_bytes"), 4096);

    assert_ok(lw_pool_trim(device));
    assert_int_equal(lazy.bytes, 1024);
    assert_int_equal(counter("pool_bytes"), 1024);
    assert_int_equal(counter("pool_cached_bytes"), 0);
    assert_int_equal(counter("pool_peak_bytes"), 5120);
}

LAZY_TEST(a_limit_trims_the_pool_and_bounds_it_until_it_is_lifted) {
    LW_AUTO(lw_buffer) *kept = lw_buffer_create(device, 1024);
    assert_made(kept);
    lw_buffer_release(lw_buffer_create(device, 8192));
    assert_ok(lw_pool_set_limit(device, 4096));
    assert_int_equal(lazy.bytes, 1024);

    uint64_t available = 0;
    lw_buffer_release(lw_buffer_create(device, 2048));
    assert_ok(lw_pool_available(device, &available));
    assert_int_equal(available, 3072);
    assert_error(!lw_buffer_create(device, 3073), LW_ERROR_MEMORY, "limit of 4096");
    LW_AUTO(lw_buffer) *rest = lw_buffer_create(device, 3072);
    assert_made(rest);

    assert_ok(lw_pool_set_limit(device, 0));
    assert_int_equal(counter("pool_limit_bytes"), LAZY_MEMORY_BYTES);
}

TEST(size_classes_follow_one_another_and_waste_at_most_a_ninth) {
    int index = 0;
    for (uint64_t smallest = 1; smallest <= INT64_MAX; index++) {
        size_class class = size_class_of(smallest);
        assert_int_equal(class.index, index);
        assert_int_equal(size_class_of(class.size).index, index);
        assert_true(class.size - smallest < 128 || class.size - smallest <= class.size / 9);
        smallest = class.size + 1;
    }
    assert_true(index <= SIZE_CLASS_COUNT);
}

LAZY_TEST(a_released_block_serves_a_similar_size) {
    use_and_release(100000, stream_of(device));
    use_and_release(100100, stream_of(device));
    assert_int_equal(counter("driver_allocations"), 1);

    use_and_release(50000, stream_of(device));
    assert_int_equal(counter("driver_allocations"), 2);
}

LAZY_TEST(the_counters_give_the_sizes_that_were_asked_for) {
    LW_AUTO(lw_buffer) *kept = lw_buffer_create(device, 10);
    assert_made(kept);
    use_and_release(1001, stream_of(device));

    assert_int_equal(counter("allocated_bytes"), 1011);
    assert_int_equal(counter("live_bytes"), 10);
}

LAZY_TEST(an_empty_buffer_never_reaches_the_driver) {
    LW_AUTO(lw_buffer) *empty = lw_buffer_create(device, 0);
    assert_made(empty);
    assert_ok(lw_buffer_write(empty, 0, NULL, 0, stream_of(device)));
    assert_ok(lw_buffer_read(empty, 0, NULL, 0, stream_of(device)));
    assert_ok(lw_buffer_copy(empty, 0, empty, 0, 0, stream_of(device)));
    fill_words(empty, 1, stream_of(device));

    assert_int_equal(lazy.bytes + lazy.operations, 0);
}

LAZY_TEST(a_reused_block_is_written_after_the_work_of_its_last_owner) {
    LW_AUTO(lw_stream) *slow = lw_stream_create(device);
    use_and_release(KIB, slow);

    LW_AUTO(lw_device) *on_slow = lw_stream_device(slow);
    LW_AUTO(lw_buffer) *reused = lw_buffer_create(on_slow, KIB);
    assert_int_equal(counter("driver_allocations"), 1);

    fill_words(reused, 2, stream_of(device));
    assert_ok(lw_stream_synchronize(stream_of(device)));
    assert_ok(lw_stream_synchronize(slow));
    assert_int_equal(first_word(reused, stream_of(device)), 2);
}

LAZY_TEST(independent_streams_do_not_wait_for_each_other_through_the_pool) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    for (int i = 0; i < 100; i++) {
        use_and_release(KIB, stream_of(device));
        use_and_release(KIB, other);
    }

    assert_int_equal(lazy.events, 0);
    assert_int_equal(counter("driver_allocations"), 2);
}

LAZY_TEST(a_pipeline_between_two_streams_holds_few_blocks) {
    LW_AUTO(lw_stream) *consumer = lw_stream_create(device);
    for (int32_t i = 0; i < 100; i++) {
        LW_AUTO(lw_buffer) *batch = buffer_of_words(KIB, i, stream_of(device));
        fill_words(batch, 0, consumer);
    }

    assert_in_range(counter("driver_allocations"), 1, 5);
    assert_int_equal(lazy.host_waits, 0);
}

LAZY_TEST_WITH(ever_growing_sizes_do_not_pile_up, "memory_bytes=134217728") {
    for (uint64_t size = MIB; size < 8 * (uint64_t)MIB; size += size / 16) {
        use_and_release(size, stream_of(device));
        assert_true((uint64_t)lazy.bytes < 7 * size / 2);
    }
}

LAZY_TEST(a_steady_loop_of_several_sizes_stops_allocating) {
    for (int round = 0; round < 10; round++) {
        for (uint64_t size = MIB; size <= 3 * (uint64_t)MIB; size += MIB) {
            use_and_release(size, stream_of(device));
        }
    }

    assert_int_equal(counter("driver_allocations"), 3);
    assert_int_equal(lazy.host_waits, 0);
}

LAZY_TEST(a_large_share_of_a_cpus_memory_goes_back_at_its_release) {
    lw_buffer *large = lw_buffer_create(device, LAZY_MEMORY_BYTES / 2);
    first_word(large, stream_of(device));
    lw_buffer_release(large);

    assert_int_equal(lazy.bytes, 0);
}

LAZY_TEST(a_full_driver_gets_the_cached_blocks_back_and_no_error_remains) {
    lazy.free_bytes = MIB;
    use_and_release(MIB / 2, stream_of(device));
    lw_dtype_find("earlier");

    LW_AUTO(lw_buffer) *large = lw_buffer_create(device, MIB);
    assert_made(large);
    assert_error(true, LW_ERROR_DTYPE, "earlier");

    assert_error(!lw_buffer_create(device, 8), LW_ERROR_MEMORY,
                 "lazy:0 is out of memory and cannot give 8 bytes: lazyAllocate: LAZY_FULL");
}

LAZY_TEST_WITH(the_devices_memory_can_be_used_to_its_last_byte_and_no_further,
               "memory_bytes=100000") {
    lw_buffer *most = lw_buffer_create(device, 99000);
    LW_AUTO(lw_buffer) *rest = lw_buffer_create(device, 1000);
    assert_made(most);
    assert_made(rest);
    assert_error(!lw_buffer_create(device, 1), LW_ERROR_MEMORY, "100000 of its 100000 bytes");

    lw_buffer_release(most);
    use_and_release(98000, stream_of(device));
}

LAZY_TEST(a_block_of_an_exact_size_serves_no_larger_one) {
    lazy.free_bytes = 100000;
    use_and_release(99000, stream_of(device));

    lazy.free_bytes = 0;
    lw_buffer_release(buffer_of_words(100000, 1, stream_of(device)));
    assert_int_equal(counter("driver_allocations"), 2);
}

LAZY_TEST_WITH(a_buffer_beyond_the_largest_is_refused_with_the_figures, "max_buffer_bytes=5000") {
    LW_AUTO(lw_buffer) *largest = lw_buffer_create(device, 5000);
    assert_made(largest);
    assert_int_equal(lazy.bytes, 5000);

    assert_error(!lw_buffer_create(device, 5001), LW_ERROR_MEMORY, "5001 bytes");
    assert_non_null(strstr(lw_error_message(), "5000"));
    assert_error(!lw_buffer_create(device, UINT64_MAX), LW_ERROR_MEMORY, "18446744073709551615");
}

LAZY_TEST_WITH(an_allocation_offset_moves_every_transfer, "allocation_offset=24") {
    LW_AUTO(lw_buffer) *source = buffer_of_words(KIB, 3, stream_of(device));
    LW_AUTO(lw_buffer) *copy = lw_buffer_create(device, KIB);
    assert_ok(lw_buffer_copy(copy, 0, source, 0, KIB, stream_of(device)));

    assert_int_equal(buffer_start(copy), 24);
    assert_int_equal(first_word(copy, stream_of(device)), 3);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
